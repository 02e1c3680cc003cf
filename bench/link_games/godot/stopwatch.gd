extends Node
## Times what the addon does of itself. Add it once the addon has found Reeve, or has not.

const Link := preload("res://addons/reeve/link.gd")

## Microseconds that the addon has cost.
var spent := 0

var _began := 0
var _spare_link := Link.new()


func _ready() -> void:
	# Listeners are called in the order in which they connected, so ours go around the addon's.
	var frame := get_tree().physics_frame
	for connection: Dictionary in frame.get_connections():
		frame.disconnect(connection["callable"])
		frame.connect(func() -> void: _began = Time.get_ticks_usec())
		frame.connect(connection["callable"])
		frame.connect(func() -> void: spent += Time.get_ticks_usec() - _began)
	set_process(Reeve.is_processing())
	Reeve.set_process(false)
	if not Reeve.on:
		_retry()


func _process(delta: float) -> void:
	_began = Time.get_ticks_usec()
	Reeve._process(delta)
	spent += Time.get_ticks_usec() - _began


# The addon's own timer is out of reach, so the same attempt to connect is made and timed here.
func _retry() -> void:
	_began = Time.get_ticks_usec()
	_spare_link.try_to_open()
	get_tree().create_timer(1.0).timeout.connect(_retry)
	spent += Time.get_ticks_usec() - _began
