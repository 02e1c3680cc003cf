extends Node
## Tells Reeve what the game's agents do, and lets Reeve drive the game.
##
## Add this script as an autoload named Reeve, and call it from the main thread:
## [codeblock]
## Reeve.enter(self, State.CHOP)
## Reeve.end(self, "fail", Reason.NO_AXE)
## [/codeblock]
## An agent or an object is a node, another object, a name or a number. `more` takes any keys of
## Reeve's recording format. The manual is Reeve's docs/godot.md.
# SPDX-License-Identifier: MIT

signal linked
signal unlinked

const Session := preload("session.gd")
const Journal := preload("journal.gd")
const Thing := preload("thing.gd")

# A default of {} would make a new dictionary at every call.
const NOTHING: Dictionary = {}

## Whether calls are written down. Check it before gathering something only for Reeve.
var on := false

# Null in a release export.
var _session: Session
var _journal: Journal
var _agents: Dictionary = {}
var _objects: Dictionary = {}


func _init() -> void:
	if not OS.is_debug_build() and not ProjectSettings.get_setting("reeve/in_release", false):
		return
	on = true
	_session = Session.new()
	_session.listening_changed.connect(_on_listening_changed)
	_session.link_changed.connect(_on_link_changed)
	_journal = _session.journal
	_agents = _journal.roster.agents
	_objects = _journal.roster.objects
	process_mode = PROCESS_MODE_ALWAYS
	# Last, to see what the game has done to the engine's speed in this frame.
	process_priority = 1 << 30


func _enter_tree() -> void:
	if _session != null:
		_session.start(get_tree())
		if not OS.get_environment("REEVE_RECORD").is_empty():
			record(OS.get_environment("REEVE_RECORD"))


func _ready() -> void:
	set_process(false)


func _process(_delta: float) -> void:
	_session.plan_frame()


func _exit_tree() -> void:
	if _session != null:
		_session.stop()


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_CLOSE_REQUEST and _session != null:
		_session.release()


## Adds keys to the header, such as `reasons` or `thresholds`.
func header(keys: Dictionary) -> void:
	if _session != null and _session.header.merged(keys, true) != _session.header:
		_session.header.merge(keys.duplicate(true), true)
		_session.header_changed()


## Names the numbers of a key by an enum that the agent's script does not declare.
func names(key: String, values: Dictionary) -> void:
	if _session != null:
		_journal.names.give(key, values)


## Sends a layer as the map, with any others that lie over it on the same grid.
func map(layer: TileMapLayer, over: Array[TileMapLayer] = []) -> void:
	if _session != null:
		var layers: Array[TileMapLayer] = [layer]
		layers.append_array(over)
		_journal.ground.use_layers(layers)
		_session.header_changed()


## For a game with no TileMapLayer: the ground that it covers (x and z in 3D), and a tile's side.
func area(bounds: Rect2, tile_size: float) -> void:
	if _session != null:
		_journal.ground.use_area(bounds, tile_size)
		_session.header_changed()


## Also writes the recording to a file.
func record(path: String) -> void:
	if _session != null and _session.record(path) != OK:
		push_warning("Reeve: cannot write %s." % path)


## Lets Reeve give an order. `action` gets what the order takes, in that order: "agent", "target"
## and "at". It may return false or a reason to refuse. `more` may have `label` and `targets`.
func allow_order(
	title: String, action: Callable, takes: Array = ["agent"], more: Dictionary = NOTHING
) -> void:
	if _session != null and _session.orders.allow(title, action, takes, more):
		_session.header_changed()


## Lets Reeve play this scene again. It seeds Godot's random numbers, so call it before any are
## drawn. Returns the seed, which is random if none is given, and the same in a replay.
func allow_replay(game_seed: int = randi()) -> int:
	if _session != null:
		if _session.is_restarting and _session.replay_seed != null:
			game_seed = _session.replay_seed
		_session.replay_seed = game_seed
		_session.header_changed()
	seed(game_seed)
	return game_seed


## Lets Reeve ask what might put an agent to work. `suggest` gets the agent, changes nothing, and
## returns orders such as {"do": "chop", "target": tree, "text": "Chop the oak"}.
func allow_options(suggest: Callable) -> void:
	if _session != null:
		_session.orders.suggest = suggest


## An agent appears, or its `type` or `team` changes. Any other call introduces it too.
func agent(who: Variant, more: Dictionary = NOTHING) -> void:
	_describe(_meet(who, true), more)


## An object appears or changes.
func object(what: Variant, more: Dictionary = NOTHING) -> void:
	var thing := _meet(what, false)
	if thing != null and more.has("stock"):
		thing.stock.clear()
	_describe(thing, more)


## An agent begins a state, or a step within it.
func enter(who: Variant, state: Variant, step: Variant = null, target: Variant = null) -> void:
	var thing: Thing = _agents.get(who)
	if thing == null:
		thing = _meet(who, true)
		if thing == null:
			return
	thing.state = state
	thing.step = step
	thing.target = target
	if on:
		_journal.notes.append([Journal.Call.ENTER, thing, state, step, target])


## An agent's state ends in "success", "fail", "yield" or "interrupt". It is idle until the next.
func end(
	who: Variant, result: Variant = "success", reason: Variant = null, more: Dictionary = NOTHING
) -> void:
	var thing: Thing = _agents.get(who)
	if thing == null:
		thing = _meet(who, true)
		if thing == null:
			return
	thing.state = null
	thing.reason = reason
	thing.since = Engine.get_physics_frames()
	if on and reason == null and result is String and more.is_empty():
		_journal.notes.append([Journal.Call.END, thing, result])
	elif on:
		_note("end", thing, {"result": result, "reason": reason}, more)


## What an agent carries now, as units by good.
func carry(who: Variant, goods: Dictionary) -> void:
	var thing := _meet(who, true)
	if thing != null:
		thing.goods = goods
		if on:
			_note("carry", thing, {"goods": goods.duplicate()}, NOTHING)


## What an object holds of a good now, and which agent changed that.
func stock(what: Variant, good: Variant, count: float, who: Variant = null) -> void:
	var thing: Thing = _objects.get(what)
	if thing == null:
		thing = _meet(what, false)
		if thing == null:
			return
	thing.stock[good] = count
	if on:
		_journal.notes.append([Journal.Call.STOCK, thing, good, count, _meet(who, true)])


## An agent has gathered or made something.
func output(who: Variant, good: Variant, count: float = 1.0) -> void:
	if on:
		_journal.notes.append([Journal.Call.OUTPUT, null, good, count, _meet(who, true)])


## Where an agent is that is not a Node2D or a Node3D.
func move(who: Variant, at: Variant) -> void:
	var thing := _meet(who, true)
	if thing != null:
		thing.facts["at"] = at
		thing.node_2d = null
		thing.node_3d = null
		if on:
			_note("move", thing, {"at": at}, NOTHING)


## An agent or an object is gone. A node that is freed needs no such call.
func remove(what: Variant) -> void:
	var thing := _journal.roster.find(what) if _session != null else null
	if thing != null:
		_journal.roster.remove(thing)
		if on:
			_note("remove", thing, {}, NOTHING)


## A cell of the map has been changed.
func tile(cell: Vector2i) -> void:
	if on:
		_note("tile", null, {"at": cell}, NOTHING)


## Any other event of the recording format. `who` is an agent, or null.
func event(title: String, who: Variant = null, more: Dictionary = NOTHING) -> void:
	if on:
		_note(title, _meet(who, true), {}, more)


func _meet(subject: Variant, as_agent: bool) -> Thing:
	if _session == null or typeof(subject) == TYPE_NIL:
		return null
	var thing: Thing = _agents.get(subject)
	return thing if thing != null else _journal.meet(subject, as_agent)


func _describe(thing: Thing, more: Dictionary) -> void:
	if thing != null:
		thing.facts.merge(more.duplicate(true), true)
		if on:
			_note(thing.kind(), thing, {}, more)


func _note(title: String, thing: Thing, keys: Dictionary, more: Dictionary) -> void:
	if not more.is_empty():
		# A copy, as the game may change it before the tick ends.
		keys.merge(more.duplicate(true), true)
	_journal.notes.append([Journal.Call.OTHER, thing, title, keys])


func _on_listening_changed(is_heard: bool) -> void:
	on = is_heard


func _on_link_changed(is_open: bool) -> void:
	set_process(is_open)
	(linked if is_open else unlinked).emit()
