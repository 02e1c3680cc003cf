extends RefCounted
## The map, and the way between the game's positions and its tiles.
##
## Reeve's tiles are square and upright, and Godot's need not be. So Reeve is sent cells, not
## pixels, and the layer itself says which cell a position is on.

const Thing := preload("thing.gd")

const GLYPHS: Array[String] = [".", ",", "+", "#", "~"]
const CUSTOM_DATA := "reeve"
const LONGEST_SIDE := 4096
const PIXELS_A_TILE := 32.0
## Tiles around what is known, when the game gives no map.
const MARGIN := 24

var is_3d := false

var _layers: Array[TileMapLayer] = []
var _grid: TileMapLayer
var _to_grid := Transform2D.IDENTITY
var _area := Rect2()
var _tile_size := 0.0
var _first := Vector2i.ZERO
var _last := Vector2i.ZERO
var _is_measured := false


func clear() -> void:
	use_area(Rect2(), 0.0)


func use_layers(layers: Array[TileMapLayer]) -> void:
	clear()
	_layers = layers
	_grid = null if layers.is_empty() else layers[0]


func use_area(area: Rect2, tile_size: float) -> void:
	_layers = []
	_grid = null
	_area = area.abs()
	_tile_size = tile_size
	_is_measured = false


## Call once a tick, as the layer may move.
func refresh() -> void:
	if is_instance_valid(_grid) and _grid.is_inside_tree():
		_to_grid = _grid.global_transform.affine_inverse()


## The header's `map`. Its bounds stay as they are from the first call on.
func describe(things: Array[Thing], tree: SceneTree) -> Dictionary:
	refresh()
	if not _is_measured:
		_measure(things, tree)
	var size := _last - _first + Vector2i.ONE
	var map := {"origin": [_first.x, _first.y], "tile_size": 1, "size": [size.x, size.y]}
	if is_instance_valid(_grid):
		var rows := PackedStringArray()
		for y in range(_first.y, _last.y + 1):
			var row := ""
			for x in range(_first.x, _last.x + 1):
				row += glyph_at(Vector2i(x, y))
			rows.append(row)
		map["rows"] = rows
	return map


## The topmost layer that has something to say of a cell decides.
func glyph_at(cell: Vector2i) -> String:
	var glyph := "."
	for index in _layers.size():
		if not is_instance_valid(_layers[index]) or _layers[index].tile_set == null:
			continue
		var tile := _layers[index].get_cell_tile_data(cell)
		if tile == null:
			continue
		var tile_set := _layers[index].tile_set
		for physics_layer in tile_set.get_physics_layers_count():
			if tile.get_collision_polygons_count(physics_layer) > 0:
				glyph = "#"
		if tile_set.get_custom_data_layer_by_name(CUSTOM_DATA) >= 0:
			var written := str(tile.get_custom_data(CUSTOM_DATA))
			glyph = written if written in GLYPHS else glyph
	return glyph


func has_cell(cell: Vector2i) -> bool:
	return cell == cell.clamp(_first, _last)


## The tile of a vector or a node, or Vector2i.MAX if it has none. Whole vectors are cells already.
func cell_of(place: Variant) -> Vector2i:
	var cell := Vector2i.MAX
	match typeof(place):
		TYPE_VECTOR2:
			cell = _cell_at(place)
		TYPE_VECTOR3:
			cell = _cell_at(_from_above(place))
		TYPE_VECTOR2I:
			cell = place
		TYPE_VECTOR3I:
			cell = Vector2i(_from_above(place))
		TYPE_OBJECT:
			if is_instance_valid(place) and (place is Node2D or place is Node3D):
				var node: Node = place
				return cell_of(node.get("global_position")) if node.is_inside_tree() else cell
	return cell if cell == Vector2i.MAX else cell.clamp(_first, _last)


## Updates the cells of things from their nodes, and returns those that have moved.
func locate(things: Array[Thing]) -> Array[Thing]:
	var moved: Array[Thing] = []
	var grid := _grid if is_instance_valid(_grid) else null
	# This loop is much of the addon's cost, so it calls no function of ours.
	for thing in things:
		var position: Vector2
		var node_2d := thing.node_2d
		if is_instance_valid(node_2d) and node_2d.is_inside_tree():
			position = node_2d.global_position
		elif is_instance_valid(thing.node_3d) and thing.node_3d.is_inside_tree():
			var in_space := thing.node_3d.global_position
			position = Vector2(in_space.x, in_space.z)
		else:
			continue
		var cell: Vector2i
		if grid != null:
			cell = grid.local_to_map(_to_grid * position)
		else:
			cell = Vector2i((position / _tile_size).floor())
		cell = (cell + thing.to_corner).clamp(_first, _last)
		if cell != thing.cell:
			thing.cell = cell
			moved.append(thing)
	return moved


## How many tiles a size covers. Whole vectors count tiles already.
func tiles_in(size: Variant) -> Vector2i:
	var is_whole := size is Vector2i or size is Vector3i
	var extent := Vector2.ONE
	if size is Vector2 or size is Vector2i:
		extent = size
	elif size is Vector3 or size is Vector3i:
		extent = _from_above(size)
	if not is_whole and is_instance_valid(_grid) and _grid.tile_set != null:
		extent *= _to_grid.get_scale().abs() / Vector2(_grid.tile_set.tile_size)
	elif not is_whole:
		extent /= _tile_size
	return Vector2i(extent.round()).maxi(1)


## The middle of a tile: a Vector2, or in 3D a Vector3 at the given height.
func middle_of(cell: Vector2i, height: float) -> Variant:
	var middle := (Vector2(cell) + Vector2(0.5, 0.5)) * _tile_size
	if is_instance_valid(_grid):
		middle = _grid.to_global(_grid.map_to_local(cell))
	if is_3d:
		return Vector3(middle.x, height, middle.y)
	return middle


func _cell_at(position: Vector2) -> Vector2i:
	if is_instance_valid(_grid):
		return _grid.local_to_map(_to_grid * position)
	return Vector2i((position / _tile_size).floor())


func _from_above(position: Vector3) -> Vector2:
	return Vector2(position.x, position.z)


func _measure(things: Array[Thing], tree: SceneTree) -> void:
	_is_measured = true
	is_3d = tree.current_scene is Node3D
	for thing in things:
		is_3d = is_3d or is_instance_valid(thing.node_3d) or thing.facts.get("at") is Vector3
	if _tile_size <= 0.0:
		_tile_size = 1.0 if is_3d else PIXELS_A_TILE
	if is_instance_valid(_grid) and _grid.tile_set == null:
		_grid = null
	var bounds := Rect2i()
	for index in _layers.size():
		var used := _layers[index].get_used_rect() if is_instance_valid(_layers[index]) else Rect2i()
		if used.has_area():
			bounds = bounds.merge(used) if bounds.has_area() else used
	if _area.has_area():
		bounds.position = _cell_at(_area.position)
		bounds.end = Vector2i((_area.end / _tile_size).ceil())
	if not bounds.has_area():
		# Agents may come later, and then most likely within the first screen.
		var screen := Vector2i.ZERO if is_3d else _cell_at(tree.root.get_visible_rect().size)
		bounds = _bounds_of(things, Rect2i(Vector2i.ZERO, screen)).grow(MARGIN)
	_first = bounds.position
	_last = _first + bounds.size.mini(LONGEST_SIDE) - Vector2i.ONE


func _bounds_of(things: Array[Thing], at_least: Rect2i) -> Rect2i:
	_first = Vector2i.MIN
	_last = Vector2i.MAX
	var bounds := at_least
	for thing in things:
		var cell := cell_of(thing.facts.get("at", thing.subject()))
		if cell != Vector2i.MAX:
			bounds = bounds.expand(cell)
	return bounds
