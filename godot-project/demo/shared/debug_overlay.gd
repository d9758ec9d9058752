extends Node
## Switches the brains' debug_draw, including that of brains which spawn later.

## A whole horde's overlay would be unreadable, so only this many draw theirs.
const MOST_DRAWN := 60

var _drawn: Array[Node] = []
var _is_on := false


func _ready() -> void:
	get_tree().node_added.connect(_draw_if_brain)
	get_tree().node_removed.connect(_stop_drawing)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"toggle_debug"):
		_is_on = not _is_on
		for brain: Node in _drawn.duplicate():
			_stop_drawing(brain)
		for node in owner.find_children("*", "", true, false):
			_draw_if_brain(node)


func _draw_if_brain(node: Node) -> void:
	if (
		_is_on
		and _drawn.size() < MOST_DRAWN
		and &"debug_draw" in node
		and node.has_method(&"get_state")
	):
		_drawn.append(node)
		node.set(&"debug_draw", true)


func _stop_drawing(node: Node) -> void:
	if node in _drawn:
		_drawn.erase(node)
		node.set(&"debug_draw", false)
