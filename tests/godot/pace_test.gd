extends SceneTree
## Switches between the usual speed and flat out, and checks that ordinary timers last as long.

const Pace := preload("res://addons/reeve/pace.gd")

const TIMERS := 20
## A timer of one second is 60 ticks. Each change of speed may add a few.
const MOST_TICKS := 75

var _pace := Pace.new()
var _failed := false


func _initialize() -> void:
	root.get_node("Reeve").free()
	for _index in TIMERS:
		var began := Engine.get_physics_frames()
		await create_timer(1.0).timeout
		var ticks := Engine.get_physics_frames() - began
		print("a timer lasted %d ticks" % ticks)
		_failed = _failed or ticks > MOST_TICKS
	print("%d timers rang" % TIMERS)
	quit(1 if _failed else 0)


func _process(_delta: float) -> bool:
	_pace.plan_frame(1.0 if Engine.get_physics_frames() % 200 < 5 else 0.0, 0)
	return false
