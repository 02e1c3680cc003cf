extends Node2D
## A tree, which is gone once its wood is.

var wood := 0


func _ready() -> void:
	add_to_group("trees")
	Reeve.object(self, {"stock": {"wood": wood}})


func _draw() -> void:
	draw_rect(Rect2(-2, 0, 4, 14), Color("5a3d22"))
	draw_circle(Vector2(0, -3), 6.0 + sqrt(wood), Color("2c5e34"))


func cut(worker: Node2D) -> void:
	wood -= 1
	Reeve.stock(self, "wood", wood, worker)
	queue_redraw()
	if wood == 0:
		queue_free()
