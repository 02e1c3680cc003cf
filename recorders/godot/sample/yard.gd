extends Node2D
## A wood yard with three workers, and all that Reeve may do to it.

const Land := preload("land.gd")
const WoodTree := preload("tree.gd")
const Worker := preload("worker.gd")

const SEED := 7

@onready var _land: Land = $Land


func _enter_tree() -> void:
	Reeve.allow_replay(SEED)


func _ready() -> void:
	Reeve.map(_land)
	Reeve.header({
		"thresholds": {"problem_after": 10},
		"reasons": {"no_tree": "no tree is near the work spot"},
		"types": {"tree": {"resource": true}},
	})
	Reeve.allow_order("resume", _resume, ["agent"], {"label": "Look for work"})
	Reeve.allow_order("chop", _chop, ["agent", "target"], {"label": "Chop", "targets": ["tree"]})
	Reeve.allow_order("go", _go, ["agent", "at"], {"label": "Go here"})
	Reeve.allow_options(_options)
	if "--quit-unlinked" in OS.get_cmdline_user_args():
		Reeve.unlinked.connect(_quit_soon)

	_plant("T", 30)
	_plant("t", 3)
	for child in get_children():
		if child is Worker:
			(child as Worker).resume()


func _plant(letter: String, wood: int) -> void:
	for place in _land.places_of(letter):
		var tree := WoodTree.new()
		tree.position = place
		tree.wood = wood
		$Trees.add_child(tree)


func _resume(worker: Worker) -> void:
	worker.resume()


func _chop(worker: Worker, tree: WoodTree) -> void:
	worker.chop(tree)


func _go(worker: Worker, place: Vector2) -> String:
	return worker.go(place)


func _options(worker: Worker) -> Array[Dictionary]:
	var options: Array[Dictionary] = [{"do": "resume", "text": "Look for work again"}]
	var tree := worker.nearest_tree(worker.position)
	if tree != null:
		options.append({"do": "go", "at": tree.position, "text": "Walk to the forest"})
		options.append({"do": "chop", "target": tree, "text": "Chop the nearest tree"})
	return options


# For tests, which check that the game outlives Reeve.
func _quit_soon() -> void:
	for _tick in 5:
		await get_tree().physics_frame
	get_tree().quit()
