extends Node2D
## A woodcutter. It has a bug, for Reeve to find: see _look_for_work.

# Reeve shows these by name, as they are called after its keys.
enum State { IDLE, CHOP, DELIVER, GO }
enum Step { FIND_TREE, WALK, SWING }
enum Reason { NO_TREE, TOO_FAR }

const Land := preload("land.gd")
const Store := preload("store.gd")
const WoodTree := preload("tree.gd")

const SPEED := 110.0
const REACH := 7.0 * Land.TILE
const FULL_LOAD := 3

var _state := State.IDLE
var _step := Step.WALK
var _tree: WoodTree
var _route: Array[Vector2] = []
var _wood := 0
var _swing_left := 0.0

@onready var _work_spot := position
@onready var _land: Land = $"../Land"
@onready var _store: Store = $"../Store"


func _ready() -> void:
	Reeve.agent(self, {"type": "villager"})


func _physics_process(delta: float) -> void:
	if _state == State.IDLE:
		return
	if _state == State.CHOP and not _has_tree():
		Reeve.end(self, "yield")
		resume()
	elif not _route.is_empty():
		position = position.move_toward(_route[0], SPEED * delta)
		if position == _route[0]:
			_route.pop_front()
	elif _state == State.CHOP:
		_swing(delta)
	else:
		if _state == State.DELIVER:
			_store.put(_wood, self)
			_set_load(0)
		Reeve.end(self)
		resume()


func _draw() -> void:
	draw_circle(Vector2.ZERO, 9.0, Color("d9534f") if _state == State.IDLE else Color("f2e3c0"))
	for piece in _wood:
		draw_rect(Rect2(6, 4 - 4 * piece, 10, 3), Color("5a3d22"))
	draw_string(ThemeDB.fallback_font, Vector2(-24, -13), name, HORIZONTAL_ALIGNMENT_CENTER, 48, 13)


func resume() -> void:
	if _wood >= FULL_LOAD:
		_begin(State.DELIVER, _store.position, _store)
	else:
		_look_for_work()


## Chops this tree, and then those around it.
func chop(tree: WoodTree) -> void:
	_work_spot = tree.position
	resume()


## Returns why it cannot, or "".
func go(place: Vector2) -> String:
	if _land.route(position, place).is_empty():
		return "there is no way there"
	_begin(State.GO, place, null)
	return ""


func nearest_tree(to: Vector2) -> WoodTree:
	var nearest: WoodTree = null
	for tree: WoodTree in get_tree().get_nodes_in_group("trees"):
		if tree.wood == 0:
			continue
		if nearest == null or to.distance_to(tree.position) < to.distance_to(nearest.position):
			nearest = tree
	return nearest


# The bug: it looks around its work spot, which stays where it was, wherever the worker has gone.
func _look_for_work() -> void:
	Reeve.enter(self, State.CHOP, Step.FIND_TREE)
	_tree = nearest_tree(_work_spot)
	if _tree != null and _tree.position.distance_to(_work_spot) <= REACH:
		_begin(State.CHOP, _tree.position, _tree)
		return
	if Reeve.on and _tree != null:
		var candidates := [{"id": _tree, "refused": Reason.TOO_FAR}]
		Reeve.event("search", self, {"type": "tree", "candidates": candidates})
	Reeve.end(self, "fail", Reason.NO_TREE)
	_state = State.IDLE
	queue_redraw()


func _begin(state: State, place: Vector2, target: Node2D) -> void:
	_state = state
	_step = Step.WALK
	_route = _land.route(position, place)
	Reeve.enter(self, _state, _step, target)
	queue_redraw()


func _has_tree() -> bool:
	return is_instance_valid(_tree) and _tree.wood > 0


func _swing(delta: float) -> void:
	if _step != Step.SWING:
		_step = Step.SWING
		_swing_left = randf_range(0.5, 0.9)
		Reeve.enter(self, _state, _step, _tree)
	_swing_left -= delta
	if _swing_left > 0.0:
		return
	_swing_left = randf_range(0.5, 0.9)
	_tree.cut(self)
	Reeve.output(self, "wood")
	_set_load(_wood + 1)
	if _wood >= FULL_LOAD:
		Reeve.end(self)
		resume()


func _set_load(wood: int) -> void:
	_wood = wood
	Reeve.carry(self, {"wood": _wood})
	queue_redraw()
