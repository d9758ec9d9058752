@tool
extends RefCounted
## Draws the sketches of the selected 2D nodes over the 2D view, and lets their handles be dragged.

const Gizmos := preload("gizmos.gd")
const Sketch := preload("sketch.gd")
## In pixels of the screen.
const HANDLE_RADIUS := 5.0
const GRAB_DISTANCE := 10.0

var _gizmos: Gizmos
## The lines that were last drawn.
var _shown: Array[Dictionary] = []
## The node, the number of its handle, and the value before the drag.
var _dragged: Node
var _handle := 0
var _before: Variant


func _init(gizmos: Gizmos) -> void:
	_gizmos = gizmos


## It is the node itself, a child or its parent.
static func is_near_sketch(node: Node2D) -> bool:
	var is_sketched := func(other: Node) -> bool:
		return other is Node2D and Gizmos.has_sketch(other)
	return (node.get_children() + [node, node.get_parent()]).any(is_sketched)


## Whether there is something else to draw than at the last call.
func has_changed() -> bool:
	var before := _shown
	_shown = []
	for id in _flat_ids():
		_shown.append(_gizmos.sketches[id].lines)
	return _shown != before


func draw(overlay: Control) -> void:
	var to_screen := _to_screen()
	for id in _flat_ids():
		var sketch := _gizmos.sketches[id]
		for colour in sketch.lines:
			var points := PackedVector2Array()
			for point in sketch.lines[colour]:
				points.append(to_screen * Vector2(point.x, point.z))
			if points:
				overlay.draw_multiline(points, Gizmos.COLOURS[colour] as Color, 1.5)
		for handle in sketch.handles:
			overlay.draw_circle(place_on_screen(handle), HANDLE_RADIUS + 1.5, Color.WHITE)
			overlay.draw_circle(place_on_screen(handle), HANDLE_RADIUS, Color.CORAL)


func place_on_screen(handle: Dictionary) -> Vector2:
	var place: Vector3 = handle.place
	return _to_screen() * Vector2(place.x, place.z)


## Returns whether it has used the event.
func take_input(event: InputEvent) -> bool:
	var click := event as InputEventMouseButton
	var is_left := click != null and click.button_index == MOUSE_BUTTON_LEFT
	if not is_instance_valid(_dragged):
		return is_left and click.pressed and _grab(click.position)
	var handle := _gizmos.handle_of(_dragged, _handle)
	if event is InputEventMouseMotion:
		var point := _to_screen().affine_inverse() * (event as InputEventMouseMotion).position
		_gizmos.drag(_dragged, handle, Vector3(point.x, 0, point.y))
	elif click or event.is_action_pressed(&"ui_cancel"):
		var has_moved: bool = _gizmos.value_of(_dragged, handle) != _before
		_gizmos.commit(_dragged, handle, _before, not (is_left and has_moved))
		_dragged = null
	return true


func _grab(cursor: Vector2) -> bool:
	for id in _flat_ids():
		var handles := _gizmos.sketches[id].handles
		for index in handles.size():
			if place_on_screen(handles[index]).distance_to(cursor) <= GRAB_DISTANCE:
				_dragged = instance_from_id(id) as Node
				_handle = index
				_before = _gizmos.value_of(_dragged, handles[index])
				return true
	return false


func _flat_ids() -> Array[int]:
	return _gizmos.sketches.keys().filter(
		func(id: int) -> bool: return instance_from_id(id) is Node2D
	)


## From the metres of a sketch.
func _to_screen() -> Transform2D:
	var view := EditorInterface.get_editor_viewport_2d().global_canvas_transform
	return view.scaled_local(AIServer.get_pixels_per_metre())
