extends RefCounted
## The agents and objects of this game, and their ids.
##
## An id depends only on names and on the order of meeting, so a replay gives the same ones.

const Thing := preload("thing.gd")
const Names := preload("names.gd")

## Things by the node, name or number that the game calls them by.
var agents: Dictionary = {}
var objects: Dictionary = {}
var by_id: Dictionary[String, Thing] = {}

var _names: Names
var _in_turn: Array[Thing] = []
var _turn := 0
# Things whose nodes have just left the tree, and things that can be freed without a sign.
var _leavers: Array = []
var _off_tree: Dictionary[Thing, bool] = {}
var _uses: Dictionary[String, int] = {}


func _init(names: Names) -> void:
	_names = names


func clear() -> void:
	agents.clear()
	objects.clear()
	by_id.clear()
	_leavers.clear()
	_off_tree.clear()
	_in_turn.clear()
	_turn = 0
	_uses.clear()


## Null if it has not been met.
func find(subject: Variant) -> Thing:
	var thing: Thing = agents.get(subject)
	if thing != null:
		return thing
	var key: Variant = _key_of(subject)
	return objects.get(key, agents.get(key))


## Adds a thing. Null if the subject is none, or has been freed.
func add(subject: Variant, is_agent: bool) -> Thing:
	var thing := Thing.new()
	thing.is_agent = is_agent
	thing.key = _key_of(subject)
	if typeof(subject) in [TYPE_STRING, TYPE_STRING_NAME, TYPE_INT]:
		thing.id = _unused_id(str(subject))
		thing.enums = _names.enums_of(null)
	elif is_instance_valid(subject):
		_describe(thing, subject)
	else:
		return null
	thing.quoted_id = JSON.stringify(thing.id)
	(agents if is_agent else objects)[thing.key] = thing
	by_id[thing.id] = thing
	_in_turn.append(thing)
	return thing


## For what was first met as somebody's target, and then acts itself.
func make_agent(thing: Thing) -> void:
	objects.erase(thing.key)
	agents[thing.key] = thing
	thing.is_agent = true


func remove(thing: Thing) -> void:
	thing.is_gone = true
	(agents if thing.is_agent else objects).erase(thing.key)
	by_id.erase(thing.id)


## The next few things, so that each has its turn at a fixed cost a tick.
func take_turns(most: int) -> Array[Thing]:
	if _turn >= _in_turn.size():
		_turn = 0
		if _in_turn.size() > by_id.size():
			_in_turn = by_id.values()
	_turn += most
	return _in_turn.slice(_turn - most, _turn)


## Things that are worth a look, to see if they have been freed.
func maybe_freed(most_off_tree: int) -> Array:
	var things := _leavers.duplicate()
	_leavers.clear()
	var most := things.size() + most_off_tree
	for thing in _off_tree:
		if things.size() == most:
			break
		things.append(thing)
	for thing: Thing in things:
		# What is still to be watched goes to the back of the line.
		_off_tree.erase(thing)
		var node := instance_from_id(thing.instance_id) as Node
		var is_back := node != null and node.is_inside_tree()
		if not (thing.is_gone or thing.is_freed() or is_back):
			_off_tree[thing] = true
	return things


# Holding a RefCounted as a key would keep it alive.
func _key_of(subject: Variant) -> Variant:
	if is_instance_valid(subject) and subject is not Node:
		var object: Object = subject
		return object.get_instance_id()
	return subject


func _describe(thing: Thing, object: Object) -> void:
	var script: Script = object.get_script()
	var node := object as Node
	var type := _type_of(object, script)
	# Godot numbers unnamed nodes, as in "@Node2D@17", and never the same way twice.
	var is_named := node != null and not node.name.is_empty() and not node.name.begins_with("@")
	var stem := String(node.name) if is_named else type
	_uses[stem] = _uses.get(stem, 0) + 1
	thing.id = _unused_id(stem if _uses[stem] == 1 else "%s_%d" % [stem, _uses[stem]])
	thing.instance_id = object.get_instance_id()
	thing.facts["type"] = type.to_snake_case()
	thing.enums = _names.enums_of(script)
	if node != null:
		thing.node_2d = node as Node2D
		thing.node_3d = node as Node3D
		thing.leavers = _leavers
		node.tree_exited.connect(thing.on_tree_exited)
	if node == null or not node.is_inside_tree():
		_off_tree[thing] = true


func _type_of(object: Object, script: Script) -> String:
	var file := (object as Node).scene_file_path if object is Node else ""
	if file.is_empty() and script != null and not script.is_built_in():
		file = script.resource_path
	return object.get_class() if file.is_empty() else file.get_file().get_basename().to_pascal_case()


func _unused_id(wanted: String) -> String:
	var id := wanted.strip_escapes()
	while id.is_empty() or by_id.has(id):
		id += "_"
	return id
