extends Node2D
## A worker that walks from tree to tree, and times its own calls to the addon.

enum State { CHOP }
enum Step { FIND_TREE, WALK, SWING, DELIVER }

const SPEED := 32.0

## Microseconds that the addon has cost.
static var spent := 0

var trees: Array[Node2D]

var _step := Step.FIND_TREE
var _ticks_left := 0
var _tree: Node2D
var _wood := 1000
var _is_unguarded := "--unguarded" in OS.get_cmdline_user_args()


func _ready() -> void:
	_tree = trees.pick_random()
	_step = Step.values().pick_random()
	_ticks_left = randi_range(1, 60)
	Reeve.enter(self, State.CHOP, _step, _tree)


func _physics_process(delta: float) -> void:
	position = position.move_toward(_tree.position, SPEED * delta)
	_ticks_left -= 1
	if _ticks_left > 0:
		return
	_ticks_left = randi_range(30, 90)
	_step = ((_step + 1) % Step.size()) as Step
	if _step == Step.FIND_TREE:
		_tree = trees.pick_random()
		_wood -= 1
	var before := Time.get_ticks_usec()
	var began := Time.get_ticks_usec()
	if _is_unguarded or Reeve.on:
		if _step == Step.FIND_TREE:
			Reeve.stock(_tree, "wood", _wood, self)
			Reeve.output(self, "wood")
			Reeve.end(self)
		Reeve.enter(self, State.CHOP, _step, _tree)
	var ended := Time.get_ticks_usec()
	spent += (ended - began) - (began - before)
