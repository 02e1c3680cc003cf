extends RefCounted
## The orders that Reeve may give. It speaks in ids and tiles, and the game in nodes and vectors.

const Thing := preload("thing.gd")
const Journal := preload("journal.gd")

const PARTS: Array[String] = ["agent", "target", "at"]

## Given an agent, returns the orders that might put it to work.
var suggest: Callable

var _journal: Journal
var _actions: Dictionary[String, Callable] = {}
var _descriptions: Dictionary[String, Dictionary] = {}


func _init(journal: Journal) -> void:
	_journal = journal


## Returns whether this is news to Reeve.
func allow(title: String, action: Callable, takes: Array, more: Dictionary) -> bool:
	for part: Variant in takes:
		if part not in PARTS:
			push_error("Reeve: the order %s can take only %s, not %s." % [title, PARTS, part])
			return false
	var description := more.merged({"takes": takes}, true).duplicate(true)
	var is_news: bool = _descriptions.get(title) != description
	_actions[title] = action
	_descriptions[title] = description
	return is_news


## The header's `orders`. Those of nodes that have been freed are left out.
func describe() -> Dictionary:
	var all := {}
	for title: String in _actions.keys():
		if not _actions[title].is_valid():
			_actions.erase(title)
			_descriptions.erase(title)
			continue
		all[title] = _descriptions[title].duplicate()
		if _descriptions[title].has("targets"):
			all[title]["targets"] = _target_types(title)
	return all


## Returns why the order is refused, or "".
func give(order: Dictionary) -> String:
	var title := str(order.get("do"))
	if not _actions.has(title) or not _actions[title].is_valid():
		return "the game has no order \"%s\"" % title
	var arguments := []
	var line := {"command": title, "by": "Reeve"}
	for part: String in _descriptions[title]["takes"]:
		var argument: Variant = _point_of(order) if part == "at" else _subject_of(order, part)
		if argument == null and part == "at":
			return "the order needs a point on the map"
		if argument == null:
			return "the game has no %s \"%s\"" % [part, order.get(part, "")]
		if part == "target" and not _may_be_target(title, argument):
			return "%s cannot be the target of \"%s\"" % [order[part], title]
		arguments.append(argument)
		if part != "at":
			line[part] = argument
	var answer: Variant = _actions[title].callv(arguments)
	if answer is bool and not answer:
		return "the game refused it"
	if answer is String and answer != "":
		return answer
	# The order comes before what it brought about.
	_journal.notes.push_front([Journal.Call.OTHER, null, "order", line])
	return ""


## Null if there is no such agent.
func options_for(request: Dictionary) -> Variant:
	var agent: Variant = _subject_of(request, "agent")
	if agent == null:
		return null
	var options := []
	var suggested: Variant = suggest.call(agent)
	for option: Variant in suggested if suggested is Array else []:
		if option is Dictionary:
			options.append(_written(option, agent))
	return options


# Asking must change nothing, so a node that Reeve has not met gets no id here.
func _written(option: Dictionary, agent: Variant) -> Dictionary:
	var written := {"do": str(option.get("do"))}
	if option.has("text"):
		written["text"] = _journal.plain("text", option["text"], {})
	if option.has("at"):
		written["at"] = _journal.plain("at", option["at"], {})
	for part: String in ["agent", "target"]:
		var subject: Variant = option.get(part, agent if part == "agent" else null)
		var thing := _journal.roster.find(subject)
		if thing != null:
			written[part] = thing.id
		elif is_instance_valid(subject) and subject is Node:
			written[part] = _journal.names.word(part, subject, {})
			written[part + "_in_tree"] = _child_indices(subject)
	return written


func _subject_of(order: Dictionary, part: String) -> Variant:
	if order.get(part + "_in_tree") is Array:
		return _node_at(order[part + "_in_tree"])
	var thing: Thing = _journal.roster.by_id.get(str(order.get(part)))
	if thing == null or thing.is_freed() or (part == "agent" and not thing.is_agent):
		return null
	return thing.subject()


func _point_of(order: Dictionary) -> Variant:
	var at: Array = order["at"] if order.get("at") is Array else []
	if at.size() != 2 or at[0] is not float or at[1] is not float:
		return null
	var cell := Vector2i(Vector2(at[0], at[1]).floor().clampf(-1e9, 1e9))
	if not _journal.ground.has_cell(cell):
		return null
	var subject: Variant = _subject_of(order, "agent")
	var agent: Node3D = subject if subject is Node3D else null
	var height := agent.global_position.y if agent != null and agent.is_inside_tree() else 0.0
	return _journal.ground.middle_of(cell, height)


func _target_types(title: String) -> Array:
	var types := []
	for type: Variant in _descriptions[title].get("targets", []):
		types.append(_journal.names.word("type", type, {}))
	return types


func _may_be_target(title: String, subject: Variant) -> bool:
	var types := _target_types(title)
	var thing := _journal.roster.find(subject)
	if types.is_empty() or thing == null:
		return true
	return _journal.names.word("type", thing.facts.get("type"), thing.enums) in types


# Unlike a node's path, these are the same in a replay.
func _child_indices(node: Node) -> Array:
	if node.get_parent() == null:
		return []
	return _child_indices(node.get_parent()) + [node.get_index(true)]


func _node_at(indices: Array) -> Node:
	var node: Node = (Engine.get_main_loop() as SceneTree).root
	for index: Variant in indices:
		if index is not float or index < 0 or index >= node.get_child_count(true):
			return null
		node = node.get_child(int(index), true)
	return null if indices.is_empty() else node
