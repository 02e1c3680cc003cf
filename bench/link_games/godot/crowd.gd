extends Node2D
## Measures what the addon costs a game of 1,000 workers, as a share of a 60 Hz frame.
##
## The load: every worker is a node that is always on the move, at two tiles a second, among 200
## trees on a TileMapLayer. It goes through four steps of one second each on average. Each step is
## an `enter`, and each round also has an `end`, a `stock` and an `output`. That is 1,750 calls a
## second, or 29 a frame, besides the positions that the addon follows.
##
## The calls are behind `if Reeve.on:`, as the manual advises for crowds. The user argument
## --unguarded makes them regardless.

const Worker := preload("worker.gd")
const Stopwatch := preload("stopwatch.gd")

const WORKERS := 1000
const TREES := 200
const SIDE := 128
const TILE := 16
const WARM_UP_TICKS := 60
const TICKS := 300
const FRAME_USEC := 1_000_000.0 / 60.0

var _ticks := 0
var _stopwatch: Stopwatch


func _ready() -> void:
	Reeve.allow_replay(1)
	Reeve.map(_make_land())
	var trees: Array[Node2D] = []
	for _index in TREES:
		var tree := Node2D.new()
		tree.position = _anywhere()
		add_child(tree)
		Reeve.object(tree, {"type": "tree"})
		trees.append(tree)
	for _index in WORKERS:
		var worker := Worker.new()
		worker.position = _anywhere()
		worker.trees = trees
		add_child(worker)


func _physics_process(_delta: float) -> void:
	_ticks += 1
	if _ticks == WARM_UP_TICKS:
		Worker.spent = 0
		_stopwatch = Stopwatch.new()
		add_child(_stopwatch)
	elif _ticks == WARM_UP_TICKS + TICKS:
		print("share=%.4f" % ((Worker.spent + _stopwatch.spent) / FRAME_USEC / TICKS))
		get_tree().quit()


func _make_land() -> TileMapLayer:
	var atlas := TileSetAtlasSource.new()
	var image := Image.create_empty(TILE, TILE, false, Image.FORMAT_RGB8)
	atlas.texture = ImageTexture.create_from_image(image)
	atlas.create_tile(Vector2i.ZERO)
	var land := TileMapLayer.new()
	land.tile_set = TileSet.new()
	land.tile_set.add_source(atlas, 0)
	for y in SIDE:
		for x in SIDE:
			land.set_cell(Vector2i(x, y), 0, Vector2i.ZERO)
	add_child(land)
	return land


func _anywhere() -> Vector2:
	return Vector2(randf(), randf()) * SIDE * TILE
