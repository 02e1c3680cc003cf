extends RefCounted
## An agent or an object, and what a link that comes late needs to hear of it.

const NO_ENUMS: Dictionary = {}

## Its name in the recording.
var id := ""
## The same, quoted for JSON.
var quoted_id := ""
var is_agent := false
## What the roster files it under.
var key: Variant
## The game's own object, or 0 if the game gave a name or a number.
var instance_id := 0
## Set if it is a node with a position.
var node_2d: Node2D
var node_3d: Node3D
## The enums of its script, by the key that they name.
var enums: Dictionary = {}

## Whether Reeve has heard of it.
var is_told := false
var is_gone := false
## The tile on which Reeve last heard that it was.
var cell := Vector2i.MAX
## From an object's middle to its corner, in tiles.
var to_corner := Vector2i.ZERO

## The keys of its `agent` or `object` line.
var facts: Dictionary = {}
var stock: Dictionary = {}
var goods: Dictionary = {}
## Null while it does nothing.
var state: Variant
var step: Variant
var target: Variant
## Why it does nothing, and since which of Godot's physics frames: -1 until it has first stopped.
var reason: Variant
var since := -1

## The roster's list of things that may have been freed.
var leavers: Array


func kind() -> String:
	return "agent" if is_agent else "object"


## What the game called it by.
func subject() -> Variant:
	return instance_from_id(instance_id) if instance_id != 0 else key


func is_freed() -> bool:
	return instance_id != 0 and not is_instance_id_valid(instance_id)


func on_tree_exited() -> void:
	leavers.append(self)
