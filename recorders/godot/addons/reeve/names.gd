extends RefCounted
## Finds the names of enum values, which GDScript passes as plain numbers.
##
## An enum names the key that it is called after: `State`, `States` and `WorkerState` name states.

const KEYS: Array[String] = [
	"state", "step", "reason", "result", "good", "need", "type", "team",
	"schedule", "priority", "category", "command", "verdict",
]

# The key under which a script's enums keep the paths that have been spelt with them.
const PATHS := &"paths"

const MOST_KEPT := 4096

var _given: Dictionary = {}
var _by_script: Dictionary[Script, Dictionary] = {}
# A tree and a worker must call wood the same, though only one of their scripts has the enum.
var _first_found: Dictionary = {}
var _no_script: Dictionary = {}
var _quoted: Dictionary = {}


func give(key: String, values: Dictionary) -> void:
	_given[key] = _by_value(values)
	_no_script.clear()
	for enums: Dictionary in _by_script.values():
		enums.erase(PATHS)


func forget_scripts() -> void:
	_by_script.clear()
	_first_found.clear()


## For each key, the names by value that a script or its base scripts declare.
func enums_of(script: Script) -> Dictionary:
	if script == null:
		return _no_script
	if not _by_script.has(script):
		var found := enums_of(script.get_base_script()).duplicate()
		found.erase(PATHS)
		var constants := script.get_script_constant_map()
		for title: String in constants:
			if _is_enum(constants[title]):
				for key in KEYS:
					if ("_" + title.to_snake_case()).trim_suffix("s").ends_with("_" + key):
						found[key] = _by_value(constants[title])
		_by_script[script] = found
		_first_found.merge(found)
		# Each kind of agent has states of its own.
		_first_found.erase("state")
		_first_found.erase("step")
	return _by_script[script]


## The word for a value of a key. `enums` are those of the agent or object in question.
func word(key: String, value: Variant, enums: Dictionary) -> String:
	if typeof(value) == TYPE_INT:
		var names: Variant = enums.get(key)
		if names == null:
			names = _given.get(key, _first_found.get(key))
		if names != null:
			var by_value: Dictionary = names
			return by_value.get(value, str(value))
	elif is_instance_valid(value):
		return _word_for_object(value)
	return str(value).strip_escapes()


## The same word, quoted for JSON.
func quoted(key: String, value: Variant, enums: Dictionary) -> String:
	var text: String = value if typeof(value) == TYPE_STRING else word(key, value, enums)
	var kept: Variant = _quoted.get(text)
	if kept == null:
		kept = JSON.stringify(text.strip_escapes())
		if _quoted.size() < MOST_KEPT:
			_quoted[text] = kept
	return kept


## "state/step", quoted for JSON. It is the commonest thing to write, so it is kept.
func quoted_path(state: Variant, step: Variant, enums: Dictionary) -> String:
	if typeof(state) != TYPE_INT or (typeof(step) != TYPE_INT and typeof(step) != TYPE_NIL):
		return _spell_path(state, step, enums)
	var key := Vector2i(state, Vector2i.MIN.y if step == null else step)
	var paths: Variant = enums.get(PATHS)
	if paths == null:
		paths = {}
		enums[PATHS] = paths
	elif key in paths:
		return paths[key]
	paths[key] = _spell_path(state, step, enums)
	return paths[key]


func _spell_path(state: Variant, step: Variant, enums: Dictionary) -> String:
	var path := word("state", state, enums)
	return JSON.stringify(path if step == null else path + "/" + word("step", step, enums))


# Many state machines have a node, or a script, for each state.
func _word_for_object(object: Object) -> String:
	if object is Node and not (object as Node).name.begins_with("@"):
		return (object as Node).name.to_snake_case()
	if object is Resource and not (object as Resource).is_built_in():
		return (object as Resource).resource_path.get_file().get_basename().to_snake_case()
	var script: Script = object.get_script()
	return object.get_class().to_snake_case() if script == null else _word_for_object(script)


func _is_enum(constant: Variant) -> bool:
	if constant is not Dictionary:
		return false
	var values: Dictionary = constant
	return values.values().all(func(value: Variant) -> bool: return value is int)


func _by_value(values: Dictionary) -> Dictionary:
	var names := {}
	for title: Variant in values:
		names.get_or_add(values[title], str(title).to_snake_case())
	return names
