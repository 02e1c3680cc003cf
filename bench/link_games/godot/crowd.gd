extends Node2D
## Measures what the addon costs a game of 1,000 workers, as a share of a 60 Hz frame.
##
## The load: every worker is a node that is always on the move, at two tiles a second, among 200
## trees on a TileMapLayer. It goes through four steps of one second each on average. Each step is
## an `enter`, and each round also has an `end`, a `stock` and an `output`. That is 1,750 calls a
## second, or 29 a frame, besides the positions that the addon follows.
##
## The clock is read around each call site, around the addon's work between ticks, and around its
## _process. What reading the clock costs is measured in the same place, and taken off.

const Worker := preload("worker.gd")

const WORKERS := 1000
const TREES := 200
const SIDE := 128
const TILE := 16
const WARM_UP_TICKS := 60
const TICKS := 300
const FRAME_USEC := 1_000_000.0 / 60.0

var _ticks := 0
var _began := 0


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
	_time_the_addon()


func _process(_delta: float) -> void:
	Worker.spent += Time.get_ticks_usec() - _began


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


# Listeners of a signal are called in the order in which they connected.
func _time_the_addon() -> void:
	var frame := get_tree().physics_frame
	var of_addon: Array = frame.get_connections()
	frame.connect(_start_clock)
	for connection: Dictionary in of_addon:
		frame.disconnect(connection["callable"])
		frame.connect(connection["callable"])
	frame.connect(_end_tick)
	# Only the addon processes between this signal and our own _process.
	get_tree().process_frame.connect(_start_clock)
	process_priority = Reeve.process_priority + 1


func _start_clock() -> void:
	_began = Time.get_ticks_usec()


func _end_tick() -> void:
	Worker.spent += Time.get_ticks_usec() - _began
	_ticks += 1
	if _ticks == WARM_UP_TICKS:
		Worker.spent = 0
	elif _ticks == WARM_UP_TICKS + TICKS:
		print("share=%.4f" % (Worker.spent / FRAME_USEC / TICKS))
		get_tree().quit()
