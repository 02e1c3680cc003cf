extends RefCounted
## What happens between two ticks: lines go out, requests are answered, and the game may be held.
##
## A pause is a wait inside the next physics step, before any node has had it. So it holds timers,
## tweens and nodes that process always, and leaves `get_tree().paused` to the game.

signal listening_changed(is_heard: bool)
signal link_changed(is_open: bool)

const Journal := preload("journal.gd")
const Link := preload("link.gd")
const Orders := preload("orders.gd")
const Pace := preload("pace.gd")

const RETRY_SECONDS := 1.0
const SILENCE_MSEC := 5000
## With this many bytes unsent, the game stops hurrying and lets Reeve catch up.
const BACKLOG := 8 << 20
## While held, Reeve's next request is most often moments away, and sleeping would miss it.
const SPIN_USEC := 200
const LONG_HOLD_USEC := 30_000
const DRAW_USEC := 16_000

var journal := Journal.new()
var orders := Orders.new(journal)
## The game's own keys for the header.
var header := {}
## The seed of a game that can be played again, or null.
var replay_seed: Variant
var is_restarting := false

var _tree: SceneTree
var _link := Link.new()
var _pace := Pace.new()
var _file: FileAccess
var _is_linked := false
var _is_heard := true
var _has_timer := false
# Godot's count of physics frames when nobody listened any more.
var _unheard_since := 0

# From a scene's leaving until the next one has said something.
var _is_between_games := true
var _is_first_game := true
var _is_header_stale := false
var _is_file_new := false
var _has_played := false
var _scene_file := ""
var _offers_replay := false

var _requests: Array[Dictionary] = []
var _is_held := false
var _was_held_long := false
var _speed := 1.0
var _until := -1
# The requests that are still to be answered, or null.
var _run_id: Variant
var _restart_id: Variant


func start(tree: SceneTree) -> void:
	_tree = tree
	_tree.physics_frame.connect(between_ticks)
	_link.try_to_open()


func stop() -> void:
	_end_game()
	_tree.physics_frame.disconnect(between_ticks)
	_tree = null
	# Closing with something unread would reset the connection, and lose our last lines.
	_link.receive()
	_link.close()
	_file = null
	_pace.restore()


func record(path: String) -> Error:
	_file = FileAccess.open(path, FileAccess.WRITE)
	_is_file_new = _file != null
	var error := FileAccess.get_open_error()
	_wake()
	return error


## Reeve learns of a new map or order only from a header, which begins a new recording.
func header_changed() -> void:
	_is_header_stale = true


## Lets the game go on, as when its window is to close.
func release() -> void:
	_is_held = false


func between_ticks() -> void:
	if _is_heard:
		_serve_listeners()
	else:
		# The ticks that nobody heard were not counted.
		journal.tick += maxi(0, Engine.get_physics_frames() - _unheard_since - 1)
		_greet_latecomers()
		_serve_reeve()
	# While the game has paused itself, no time passes for its agents.
	_has_played = not (_tree.paused or _is_between_games)
	if _has_played:
		journal.tick += 1
	if not _is_heard:
		_unheard_since = Engine.get_physics_frames()
		_tree.physics_frame.disconnect(between_ticks)
	if not _is_linked and not _has_timer:
		_retry_later()


## Call at the end of a frame, while linked.
func plan_frame() -> void:
	if _speed == 1.0 and _until < 0 and not _was_held_long:
		_pace.restore()
	elif _was_held_long:
		# Otherwise Godot would make up for the lost time with a burst of ticks.
		_pace.plan_frame(1.0, 1)
	elif _link.unsent > BACKLOG and (_speed == 0.0 or _speed > 1.0):
		_pace.plan_frame(1.0, 0)
	elif _until >= 0:
		# A frame that ends on the last tick lets _process show that tick. Reeve may be asking for
		# one tick at a time, and at a set speed one tick a frame could not keep up.
		_pace.plan_frame(_speed, maxi(1 if _speed == 0.0 else 0, _until - journal.tick))
	else:
		_pace.plan_frame(_speed, 0)
	_was_held_long = false


# With nobody listening, this timer is all that runs.
func _retry_later() -> void:
	_has_timer = true
	var seconds := RETRY_SECONDS / 10.0 if _link.is_opening() else RETRY_SECONDS
	_tree.create_timer(seconds, true, false, true).timeout.connect(_retry)


func _retry() -> void:
	_has_timer = false
	if _tree == null:
		return
	if not _is_heard:
		journal.remove_freed(journal.roster.maybe_freed(64), false)
	if _link.is_open or _link.try_to_open():
		_wake()
	else:
		_retry_later()


func _wake() -> void:
	if _tree != null and not _tree.physics_frame.is_connected(between_ticks):
		_tree.physics_frame.connect(between_ticks)


func _serve_listeners() -> void:
	if not _is_between_games:
		if _has_played:
			journal.write_tick()
		_send_lines()
		if _is_header_stale or _is_file_new or _link.is_open != _is_linked:
			_greet_latecomers()
	elif _is_first_game or _is_header_stale or not journal.notes.is_empty():
		_begin_game()
	if _is_linked:
		_serve_reeve()


func _begin_game() -> void:
	var scene := _tree.current_scene
	if scene == null and not _is_first_game:
		return
	if scene != null and not scene.tree_exited.is_connected(_end_game):
		scene.tree_exited.connect(_end_game, CONNECT_ONE_SHOT)
	if not _is_linked:
		_link.renew()
	_scene_file = scene.scene_file_path if scene != null else ""
	_offers_replay = replay_seed != null and not _scene_file.is_empty()
	var is_first := _is_first_game
	_is_first_game = false
	# Godot makes a first scene's deferred calls a tick later than a reloaded one's. So the game
	# that Reeve sees first must be a reloaded one, like its replays.
	if is_first and _offers_replay and _link.is_open and _reload():
		return
	_is_between_games = false
	is_restarting = false
	journal.tick = 0
	if _link.is_open or _file != null:
		_send_header(true, true)
		journal.write_notes()
		_send(journal.take_text(), true, true)
	journal.notes.clear()
	_is_header_stale = false
	_note_listeners()
	if _restart_id != null:
		_reply(_restart_id)
		_restart_id = null


func _end_game() -> void:
	if _is_heard and not _is_between_games:
		_send_lines()
	journal.clear()
	_is_between_games = true
	_is_header_stale = false
	if not is_restarting:
		replay_seed = null
	# The next game's first calls are kept, in case Reeve is there when it begins.
	_set_heard(true)
	_wake()


func _greet_latecomers() -> void:
	var to_link := _link.is_open and (_is_header_stale or not _is_linked)
	var to_file := _file != null and (_is_header_stale or _is_file_new)
	_is_header_stale = false
	if to_link:
		_offers_replay = false
	if to_link or to_file:
		_send_header(to_link, to_file)
		journal.write_present()
		_send(journal.take_text(), to_link, to_file)
	_note_listeners()


func _send_header(to_link: bool, to_file: bool) -> void:
	var line := {
		"tick": journal.tick,
		"event": "header",
		"version": 1,
		"name": ProjectSettings.get_setting("application/config/name"),
		"tick_rate": _pace.tick_rate(),
		"idle_states": ["idle"],
		"map": journal.ground.describe(journal.roster.by_id.values(), _tree),
	}
	line.merge(header, true)
	if to_file:
		_is_file_new = false
		_send(JSON.stringify(line, "", false) + "\n", false, true)
	if to_link and _link.is_open:
		var link := {"version": 1, "pause": true, "orders": orders.describe()}
		if _offers_replay:
			link["replay"] = true
			link["options"] = orders.suggest.is_valid()
		line["link"] = link
		_link.send(JSON.stringify(line, "", false) + "\n")
		_is_held = true
		_until = -1
		_run_id = null


func _send_lines() -> void:
	if not journal.notes.is_empty():
		journal.write_notes()
	_send(journal.take_text(), _is_linked, not _is_file_new)


func _send(text: String, to_link: bool, to_file: bool) -> void:
	if text.is_empty():
		return
	if to_link:
		_link.send(text)
	if to_file and _file != null:
		# Flushed, so that a crash loses one tick at most.
		_file.store_string(text)
		_file.flush()


func _note_listeners() -> void:
	_set_heard(_link.is_open or _file != null or _is_between_games)
	if _is_linked == _link.is_open:
		return
	_is_linked = _link.is_open
	if not _is_linked:
		_requests.clear()
		_is_held = false
		_speed = 1.0
		_until = -1
		_run_id = null
		_restart_id = null
		_pace.restore()
	link_changed.emit(_is_linked)


func _set_heard(is_heard: bool) -> void:
	_is_heard = is_heard
	listening_changed.emit(is_heard)


func _serve_reeve() -> void:
	var began := Time.get_ticks_usec()
	var next_draw := began + LONG_HOLD_USEC
	_answer_requests()
	while _is_held and _link.is_open:
		var now := Time.get_ticks_usec()
		if now >= next_draw:
			_was_held_long = true
			_keep_window_alive()
			next_draw = Time.get_ticks_usec() + DRAW_USEC
		elif now - began > SPIN_USEC:
			OS.delay_usec(1000 if now - began > LONG_HOLD_USEC else 50)
		_answer_requests()
	if not _link.is_open:
		_note_listeners()


func _keep_window_alive() -> void:
	DisplayServer.process_events()
	if not _is_between_games:
		_send_lines()
	if DisplayServer.window_can_draw():
		RenderingServer.force_draw()


func _answer_requests() -> void:
	_pause_if_due()
	_requests.append_array(_link.receive())
	# What follows a restart is meant for the new game.
	while not _requests.is_empty() and not is_restarting:
		_answer(_requests.pop_front())
		_pause_if_due()
	if Time.get_ticks_msec() - _link.heard_at > SILENCE_MSEC:
		_is_held = false
		_speed = 1.0
	elif _is_between_games:
		# Godot needs its frames to load the next scene.
		_is_held = false


func _pause_if_due() -> void:
	if _until < 0 or (journal.tick < _until and not _is_between_games):
		return
	_is_held = true
	_reply(_run_id, {} if journal.tick >= _until else {"error": "the game has left its scene"})
	_until = -1
	_run_id = null


func _answer(request: Dictionary) -> void:
	var id: Variant = request.get("id")
	match request["request"]:
		"pause":
			_is_held = true
			_until = -1
			_reply(id)
		"run":
			_run(request)
		"order" when request.get("order") is Dictionary and not _is_between_games:
			var refusal := orders.give(request["order"])
			if _is_between_games:
				# The order has ended the game, and its line must not begin the next.
				journal.notes.clear()
			else:
				_send_lines()
			_reply(id, {} if refusal.is_empty() else {"error": refusal.strip_escapes()})
		"restart" when _offers_replay:
			_restart(id)
		"options" when orders.suggest.is_valid():
			var options: Variant = orders.options_for(request)
			_reply(id, {"orders": options} if options != null else {"error": "no such agent"})
		var other:
			_reply(id, {"error": "the game cannot answer \"%s\"" % str(other).strip_escapes()})


func _run(request: Dictionary) -> void:
	var speed: Variant = request.get("speed", 1.0)
	var until: Variant = request.get("until")
	if speed is not float or speed < 0.0 or (until != null and until is not float):
		_reply(request.get("id"), {"error": "\"speed\" and \"until\" must be numbers, from 0"})
		return
	_is_held = false
	_speed = speed
	_until = -1 if until == null else int(clampf(until, 0.0, 1e15))
	_run_id = request.get("id")


func _restart(id: Variant) -> void:
	if _reload():
		_restart_id = id
		_until = -1
	else:
		_reply(id, {"error": "the game could not load %s again" % _scene_file})


func _reload() -> bool:
	var scene := load(_scene_file) as PackedScene
	if scene == null or not scene.can_instantiate():
		return false
	is_restarting = true
	_end_game()
	# Not from within physics_frame, which the scene's own scripts may be awaiting.
	_swap_scene.call_deferred(scene)
	return true


func _swap_scene(scene: PackedScene) -> void:
	# Freed at once, or its awaits and deferred calls would run on into the new game.
	_tree.unload_current_scene()
	_end_game()
	_tree.paused = false
	_tree.change_scene_to_packed(scene)


func _reply(id: Variant, more: Dictionary = {}) -> void:
	# Godot reads every JSON number as a float, and would write 7 back as 7.0.
	var reply := {"reply": int(id) if id is float and id == floorf(id) else id, "tick": journal.tick}
	reply.merge(more)
	_link.send(JSON.stringify(reply, "", false) + "\n")
