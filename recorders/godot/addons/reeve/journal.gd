extends RefCounted
## Turns the game's calls into the lines of a recording.
##
## Calls are noted during a tick and written at its end. By then a new node has its place, and at
## the start of a game the map is known, in whatever order the nodes became ready.

const Thing := preload("thing.gd")
const Roster := preload("roster.gd")
const Names := preload("names.gd")
const Ground := preload("ground.gd")

## Nodes whose position is looked at in a tick.
const FOLLOWED_A_TICK := 32
## A quiet game says this often that time has passed.
const QUIET_TICKS := 6

## The commonest calls have ways of their own to be written, which are several times as fast.
enum Call { ENTER, END, STOCK, OUTPUT, OTHER }
enum Holds { PLAIN, WORD, ID, POINT, SIZE, GOODS, REFUSALS, ENTRIES, RESULT }
const KEYS: Dictionary[String, Holds] = {
	"state": Holds.WORD, "reason": Holds.WORD, "good": Holds.WORD, "need": Holds.WORD,
	"type": Holds.WORD, "team": Holds.WORD, "schedule": Holds.WORD, "priority": Holds.WORD,
	"category": Holds.WORD, "command": Holds.WORD, "verdict": Holds.WORD,
	"agent": Holds.ID, "object": Holds.ID, "target": Holds.ID, "by": Holds.ID, "id": Holds.ID,
	"at": Holds.POINT, "to": Holds.POINT, "route": Holds.POINT, "size": Holds.SIZE,
	"goods": Holds.GOODS, "stock": Holds.GOODS, "refused": Holds.REFUSALS,
	"entries": Holds.ENTRIES, "result": Holds.RESULT,
}
const DEEPEST := 8

## The tick being played, or between ticks the last one played.
var tick := 0
var names := Names.new()
var roster := Roster.new(names)
var ground := Ground.new()
## Calls not yet written, each as [Call, thing or null, arguments...].
var notes: Array[Array] = []

var _lines := PackedStringArray()
# How every line of this tick begins.
var _start := ""


func clear() -> void:
	roster.clear()
	names.forget_scripts()
	ground.clear()
	notes.clear()
	_lines.clear()


## The thing for a node, name or number, which is added if it is new.
func meet(subject: Variant, as_agent: bool) -> Thing:
	var thing := roster.find(subject)
	if thing == null:
		return roster.add(subject, as_agent)
	if as_agent and not thing.is_agent:
		if thing.is_told:
			notes.append([Call.OTHER, null, "remove", {"object": thing.id}])
		thing.is_told = false
		roster.make_agent(thing)
	return thing


## The lines written since the last call.
func take_text() -> String:
	if _lines.is_empty():
		return ""
	_lines.append("")
	var text := "\n".join(_lines)
	_lines.clear()
	return text


func write_notes() -> void:
	_start = '{"tick":%d,"event":' % tick
	for note in notes:
		var kind: Call = note[0]
		if kind == Call.ENTER:
			_write_enter(note[1], note[2], note[3], note[4])
		elif kind == Call.END:
			_write_end(note[1], note[2])
		elif kind == Call.OTHER:
			_write_other(note[1], note[2], note[3])
		else:
			_write_count(note[1], note[2], note[3], note[4])
	notes.clear()


## Writes all that a tick has brought.
func write_tick() -> void:
	ground.refresh()
	write_notes()
	_follow(roster.take_turns(FOLLOWED_A_TICK))
	remove_freed(roster.maybe_freed(4), true)
	if _lines.is_empty() and tick % QUIET_TICKS == 0:
		_lines.append(_start + '"tick"}')


## Removes those of some things that have been freed.
func remove_freed(things: Array, is_heard: bool) -> void:
	for thing: Thing in things:
		if not thing.is_gone and thing.is_freed():
			roster.remove(thing)
			if is_heard and thing.is_told:
				_write("remove", thing, {})


## Tells the world as it is now, to a listener that has missed how it came about.
func write_present() -> void:
	write_notes()
	remove_freed(roster.by_id.values(), false)
	var things: Array[Thing] = roster.by_id.values()
	for thing in things:
		_introduce(thing)
	for thing in things:
		for good: Variant in thing.stock:
			_write_count(thing, good, thing.stock[good], null)
		if not thing.goods.is_empty():
			_write("carry", thing, {"goods": thing.goods})
		if thing.state != null:
			_write_enter(thing, thing.state, thing.step, thing.target)
		elif thing.since >= 0:
			var since := maxi(0, tick - (Engine.get_physics_frames() - 1 - thing.since))
			_write("idle", thing, {"reason": thing.reason, "since": since})


## A value as JSON can hold it. `key` says what it means, and `enums` name its numbers.
func plain(key: String, value: Variant, enums: Dictionary, depth: int = 0) -> Variant:
	var is_freed := typeof(value) == TYPE_OBJECT and not is_instance_valid(value)
	if is_freed and KEYS.get(key) == Holds.ID:
		return _id_of(value)
	if is_freed or value == null or depth > DEEPEST:
		return null
	var holds: Holds = KEYS.get(key, Holds.PLAIN)
	if typeof(value) >= TYPE_ARRAY:
		var items := []
		for item: Variant in value:
			items.append(plain(key, item, enums, depth + 1))
		return items
	if value is Dictionary:
		return _plain_members(holds, value, enums, depth + 1)
	return _plain_single(holds, key, value, enums)


func _write_other(thing: Thing, event: String, keys: Dictionary) -> void:
	if thing == null:
		if event == "tile" and not keys.has("tile") and not keys.has("danger"):
			_write_tile(keys.get("at"))
		else:
			_write(event, null, keys)
		return
	if not thing.is_told:
		_introduce(thing)
		if event == thing.kind():
			return
	if event == "object" and keys.has("size"):
		_introduce(thing)
		return
	_write(event, thing, keys)


func _write_enter(thing: Thing, state: Variant, step: Variant, target: Variant) -> void:
	if not thing.is_told:
		_introduce(thing)
	var path := names.quoted_path(state, step, thing.enums)
	var rest := "" if typeof(target) == TYPE_NIL else _quoted_id(target)
	if not rest.is_empty():
		rest = ',"target":' + rest
	_lines.append(str(_start, '"enter","agent":', thing.quoted_id, ',"path":', path, rest, "}"))


func _write_end(thing: Thing, result: String) -> void:
	if not thing.is_told:
		_introduce(thing)
	var word := names.quoted("result", result, thing.enums)
	_lines.append(str(_start, '"end","agent":', thing.quoted_id, ',"result":', word, "}"))


# An object's stock, or with no object an output.
func _write_count(object: Thing, good: Variant, count: float, agent: Thing) -> void:
	var line := _start + '"output"'
	var enums := Thing.NO_ENUMS
	if object != null:
		if not object.is_told:
			_introduce(object)
		line = str(_start, '"stock","object":', object.quoted_id)
		enums = object.enums
	if agent != null:
		if not agent.is_told:
			_introduce(agent)
		line += ',"agent":' + agent.quoted_id
		enums = agent.enums if object == null else enums
	var number := str(int(count)) if count == int(count) else str(count if is_finite(count) else 0.0)
	_lines.append(str(line, ',"good":', names.quoted("good", good, enums), ',"count":', number, "}"))


func _write(event: String, thing: Thing, keys: Dictionary) -> void:
	var line := {"tick": tick, "event": event}
	if thing != null:
		line[thing.kind()] = thing.id
	var enums := thing.enums if thing != null else Thing.NO_ENUMS
	for key: Variant in keys:
		var value: Variant = plain(str(key), keys[key], enums)
		if value != null:
			line[key] = value
	_lines.append(JSON.stringify(line, "", false))


func _write_tile(place: Variant) -> void:
	var cell := ground.cell_of(place)
	# A cell beyond the map would be taken for the one at its edge.
	if cell != Vector2i.MAX and (place is not Vector2i or place == cell):
		_write("tile", null, {"at": cell, "tile": ground.glyph_at(cell)})


func _introduce(thing: Thing) -> void:
	thing.is_told = true
	var keys := thing.facts.duplicate()
	if keys.has("size"):
		@warning_ignore("integer_division")
		thing.to_corner = -ground.tiles_in(keys["size"]) / 2
	if keys.has("at"):
		# The game says where it is, so its node is not followed.
		thing.node_2d = null
		thing.node_3d = null
	else:
		ground.locate([thing])
		keys["at"] = thing.cell
	_write(thing.kind(), thing, keys)


# Reeve knows only tiles, so a move within one is not worth a line.
func _follow(things: Array[Thing]) -> void:
	for thing in ground.locate(things):
		if thing.is_told and not thing.is_gone:
			var middle := '"move","agent":' if thing.is_agent else '"object","object":'
			var cell := thing.cell
			_lines.append(str(_start, middle, thing.quoted_id, ',"at":[', cell.x, ",", cell.y, "]}"))


func _plain_members(holds: Holds, members: Dictionary, enums: Dictionary, depth: int) -> Dictionary:
	var written := {}
	for key: Variant in members:
		if holds == Holds.GOODS or holds == Holds.REFUSALS:
			var word := names.word("good" if holds == Holds.GOODS else "reason", key, enums)
			written[word] = plain("", members[key], enums, depth)
		else:
			written[str(key)] = plain(str(key), members[key], enums, depth)
	return written


func _plain_single(holds: Holds, key: String, value: Variant, enums: Dictionary) -> Variant:
	match holds:
		Holds.WORD:
			return names.word(key, value, enums)
		Holds.REFUSALS:
			return names.word("reason", value, enums)
		Holds.ENTRIES:
			return names.word("state", value, enums)
		Holds.RESULT:
			if value is bool:
				return "success" if value else "fail"
			return names.word(key, value, enums)
		Holds.ID:
			return _id_of(value)
		Holds.POINT when value is not int and value is not float:
			var cell := ground.cell_of(value)
			if cell == Vector2i.MAX:
				return null
			return [cell.x, cell.y]
		Holds.SIZE when value is not int and value is not float:
			var tiles := ground.tiles_in(value)
			return [tiles.x, tiles.y]
	match typeof(value):
		TYPE_BOOL, TYPE_INT:
			return value
		TYPE_FLOAT:
			return value if is_finite(value) else null
		TYPE_OBJECT:
			return _id_of(value)
	# Godot's JSON would leave control characters as they are, which spoils the line.
	return str(value).replace("\n", " ").strip_escapes()


# Empty if the subject can have no id.
func _quoted_id(subject: Variant) -> String:
	var thing: Thing = roster.objects.get(subject)
	if thing != null and thing.is_told:
		return thing.quoted_id
	var id: Variant = _id_of(subject)
	return "" if id == null else JSON.stringify(id)


# A node that is new to Reeve is taken for an object.
func _id_of(subject: Variant) -> Variant:
	var thing := roster.find(subject)
	if thing == null and typeof(subject) == TYPE_OBJECT:
		thing = roster.add(subject, false)
	if thing == null:
		if typeof(subject) in [TYPE_STRING, TYPE_STRING_NAME, TYPE_INT]:
			return str(subject).strip_escapes()
		return null
	if not thing.is_told:
		_introduce(thing)
	return thing.id
