extends TileMapLayer
## The ground, and the ways across it. Its tiles are made here, so that the sample needs no images.

const TILE := 32
## T is a grown tree, and t a young one.
const ROWS: Array[String] = [
	"############################",
	"#..........................#",
	"#.....~~~..........T..T.T..#",
	"#....~~~~~...........T...T.#",
	"#.....~~~..........T...T...#",
	"#..t......#####..........T.#",
	"#.........#...#.....T..T...#",
	"#.........+...+.......T..T.#",
	"#.........#...#.....T......#",
	"#...t.....#####........T.T.#",
	"#..................T.......#",
	"#.....................T.T..#",
	"#.......~~..........T....T.#",
	"#......~~~~...........T....#",
	"#..........................#",
	"############################",
]
const KINDS := ".#~+"
const COLOURS: Array[Color] = [Color("7fa65a"), Color("5b5148"), Color("4f86b8"), Color("b99a62")]

var _paths := AStarGrid2D.new()


func _ready() -> void:
	tile_set = _make_tile_set()
	_paths.region = Rect2i(0, 0, ROWS[0].length(), ROWS.size())
	_paths.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	_paths.update()
	for y in ROWS.size():
		for x in ROWS[y].length():
			set_cell(Vector2i(x, y), 0, Vector2i(maxi(0, KINDS.find(ROWS[y][x])), 0))
			_paths.set_point_solid(Vector2i(x, y), ROWS[y][x] in "#~")


## The middles of the tiles that are marked with a letter.
func places_of(letter: String) -> Array[Vector2]:
	var places: Array[Vector2] = []
	for y in ROWS.size():
		for x in ROWS[y].length():
			if ROWS[y][x] == letter:
				places.append(map_to_local(Vector2i(x, y)))
	return places


## Empty if there is no way.
func route(from: Vector2, to: Vector2) -> Array[Vector2]:
	var points: Array[Vector2] = []
	for cell in _paths.get_id_path(local_to_map(from), local_to_map(to)):
		points.append(map_to_local(cell))
	return points


func _make_tile_set() -> TileSet:
	var image := Image.create_empty(TILE * KINDS.length(), TILE, false, Image.FORMAT_RGB8)
	for kind in KINDS.length():
		image.fill_rect(Rect2i(kind * TILE, 0, TILE, TILE), COLOURS[kind])
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(image)
	atlas.texture_region_size = Vector2i(TILE, TILE)
	var tiles := TileSet.new()
	tiles.tile_size = Vector2i(TILE, TILE)
	tiles.add_source(atlas, 0)
	for kind in KINDS.length():
		atlas.create_tile(Vector2i(kind, 0))

	# Reeve takes a tile that collides for a wall.
	tiles.add_physics_layer()
	var wall := atlas.get_tile_data(Vector2i(KINDS.find("#"), 0), 0)
	var half := TILE / 2.0
	wall.add_collision_polygon(0)
	wall.set_collision_polygon_points(
		0, 0, [Vector2(-half, -half), Vector2(half, -half), Vector2(half, half), Vector2(-half, half)]
	)

	# Other terrain is told by a custom data layer.
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(0, "reeve")
	tiles.set_custom_data_layer_type(0, TYPE_STRING)
	for glyph in "~+":
		atlas.get_tile_data(Vector2i(KINDS.find(glyph), 0), 0).set_custom_data("reeve", glyph)
	return tiles
