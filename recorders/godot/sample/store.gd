extends Node2D
## Where the wood is brought.

var wood := 0


func _ready() -> void:
	Reeve.object(self, {"type": "stockpile"})


func _draw() -> void:
	draw_rect(Rect2(-14, -14, 28, 28), Color("8a6238"))
	draw_string(ThemeDB.fallback_font, Vector2(-16, 5), str(wood), HORIZONTAL_ALIGNMENT_CENTER, 32, 13)


func put(count: int, worker: Node2D) -> void:
	wood += count
	Reeve.stock(self, "wood", wood, worker)
	queue_redraw()
