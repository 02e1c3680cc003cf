extends RefCounted
## Makes ticks come faster or slower, and keeps their delta exactly as it was.
##
## Godot's physics delta is time_scale / physics_ticks_per_second, so the two are changed together.

const FLAT_OUT := 1024.0
## Godot cannot cut a frame short, so a change of speed may come this many ticks late.
const MOST_STEPS := 64
## Flat out, the window is drawn only this often.
const DRAW_MSEC := 50

# The game's own settings.
var _rate := Engine.physics_ticks_per_second
var _scale := Engine.time_scale
var _steps := Engine.max_physics_steps_per_frame
# What we last set. If the engine has something else, the game has changed it.
var _set_rate := _rate
var _set_scale := _scale
var _set_steps := _steps

var _is_flat_out := false
var _draw_at := 0
# The game's own settings, kept while it runs flat out.
var _max_fps := 0
var _sleep_usec := 0
var _draws := true


## The game's ticks a second, whatever the speed.
func tick_rate() -> int:
	return _rate if Engine.physics_ticks_per_second == _set_rate else Engine.physics_ticks_per_second


## Sets the next frame's speed, where 0 is flat out, and its most ticks, where 0 is no limit.
func plan_frame(speed: float, most_ticks: int) -> void:
	_notice_changes()
	_set_flat_out(speed == 0.0)
	# Godot carries the rest of a tick over in seconds. After a leap in speed that would be
	# hundreds of ticks, which it would take off the next _process delta and off every timer.
	var fastest := clampf(2.0 * _set_rate / _rate, 1.0, FLAT_OUT)
	var rate_before := _set_rate
	_set_speed(fastest if speed == 0.0 else minf(speed, fastest))
	_set_steps = maxi(_steps, int(minf(4.0 * speed, MOST_STEPS))) if speed > 1.0 else _steps
	# A frame for each tick, as in usual play, so that _process and its timers keep up.
	if speed == 0.0:
		_set_steps = 1
	elif most_ticks > 0:
		_set_steps = mini(_set_steps, most_ticks)
	# Room for the ticks that were carried over.
	if _set_rate > rate_before:
		_set_steps = maxi(_set_steps, 3)
	Engine.max_physics_steps_per_frame = _set_steps


func restore() -> void:
	if _is_flat_out or _set_rate != _rate or _set_steps != _steps:
		plan_frame(1.0, 0)


func _notice_changes() -> void:
	if Engine.physics_ticks_per_second != _set_rate:
		_rate = Engine.physics_ticks_per_second
	if Engine.time_scale != _set_scale:
		_scale = Engine.time_scale
	if Engine.max_physics_steps_per_frame != _set_steps:
		_steps = Engine.max_physics_steps_per_frame


# Frames stay short, and nothing is waited for between them. One that is not drawn skips V-Sync.
func _set_flat_out(is_wanted: bool) -> void:
	if is_wanted and not _is_flat_out:
		_max_fps = Engine.max_fps
		_sleep_usec = OS.low_processor_usage_mode_sleep_usec
		_draws = RenderingServer.render_loop_enabled
		Engine.max_fps = 0
		OS.low_processor_usage_mode_sleep_usec = 0
	elif _is_flat_out and not is_wanted:
		Engine.max_fps = _max_fps
		OS.low_processor_usage_mode_sleep_usec = _sleep_usec
		RenderingServer.render_loop_enabled = _draws
	_is_flat_out = is_wanted
	if _is_flat_out and _draws:
		var now := Time.get_ticks_msec()
		# Counted from the end of the last drawing, which may itself be slow.
		if RenderingServer.render_loop_enabled:
			_draw_at = now + DRAW_MSEC
		RenderingServer.render_loop_enabled = now >= _draw_at


func _set_speed(speed: float) -> void:
	var delta := 1.0 / _rate * _scale
	_set_rate = maxi(1, roundi(_rate * speed))
	_set_scale = _scale * (float(_set_rate) / _rate)
	# Rounding can change the delta's last bit, and with it a replay. Then a rate nearby serves.
	# The search ends, as the game's rate times a power of two is always exact.
	while 1.0 / _set_rate * _set_scale != delta and is_finite(delta):
		_set_rate += 1
		_set_scale = _scale * (float(_set_rate) / _rate)
	Engine.physics_ticks_per_second = _set_rate
	Engine.time_scale = _set_scale
