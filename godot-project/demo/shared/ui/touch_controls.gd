extends HBoxContainer
## A stick and buttons for a touch screen. A finger that is on neither is the mouse.
## The engine's own emulation follows only the first finger, which is often the one on the stick.

const STICK_RADIUS := 80.0
const BUTTON_SIZE := Vector2(96, 72)
const MOVES: Dictionary[StringName, Vector2] = {
	move_left = Vector2.LEFT,
	move_right = Vector2.RIGHT,
	move_forward = Vector2.UP,
	move_back = Vector2.DOWN,
}

var _stick := Control.new()
var _lean := Vector2.ZERO
var _actions: Dictionary[Control, StringName] = {}
## What each finger came down on: the stick, a button, or null.
var _fingers: Dictionary[int, Control] = {}


func _init() -> void:
	_stick.name = "Stick"
	_stick.custom_minimum_size = Vector2.ONE * STICK_RADIUS * 2.0
	_stick.size_flags_horizontal = SIZE_EXPAND
	_stick.mouse_filter = MOUSE_FILTER_IGNORE
	_stick.draw.connect(_draw_stick)
	add_child(_stick)


func _exit_tree() -> void:
	for finger: int in _fingers.keys():
		_lift(finger, Vector2.ZERO)


func _input(event: InputEvent) -> void:
	var touch := event as InputEventScreenTouch
	var drag := event as InputEventScreenDrag
	if touch and touch.pressed:
		_put_down(touch.index, touch.position)
	elif touch and _fingers.has(touch.index):
		_lift(touch.index, touch.position)
	elif drag and _fingers.has(drag.index):
		_move(drag.index, drag.position)


func add_button(action: StringName, text: String) -> void:
	var button := Button.new()
	button.name = text
	button.text = text
	button.custom_minimum_size = BUTTON_SIZE
	button.size_flags_vertical = SIZE_SHRINK_END
	button.focus_mode = FOCUS_NONE
	button.mouse_filter = MOUSE_FILTER_IGNORE
	add_child(button)
	_actions[button] = action


func _put_down(finger: int, at: Vector2) -> void:
	var touched: Control
	for control: Control in get_children():
		if visible and not get_tree().paused and control.get_global_rect().has_point(at):
			touched = control
	_fingers[finger] = touched
	_move(finger, at)
	_press(touched, at, true)


func _move(finger: int, at: Vector2) -> void:
	if _fingers[finger] == _stick:
		_set_lean((at - _stick.get_global_rect().get_center()) / STICK_RADIUS)
	elif _fingers[finger] == null:
		_send_mouse(InputEventMouseMotion.new(), at)


func _lift(finger: int, at: Vector2) -> void:
	if _fingers[finger] == _stick:
		_set_lean(Vector2.ZERO)
	_press(_fingers[finger], at, false)
	_fingers.erase(finger)


func _press(control: Control, at: Vector2, is_down: bool) -> void:
	if control == null:
		var click := InputEventMouseButton.new()
		click.button_index = MOUSE_BUTTON_LEFT
		click.pressed = is_down
		_send_mouse(click, at)
	elif control != _stick:
		var event := InputEventAction.new()
		event.action = _actions[control]
		event.pressed = is_down
		Input.parse_input_event(event)


func _send_mouse(event: InputEventMouse, at: Vector2) -> void:
	event.device = InputEvent.DEVICE_ID_EMULATION
	event.position = get_viewport().get_final_transform() * at
	event.global_position = event.position
	Input.parse_input_event(event)


func _set_lean(lean: Vector2) -> void:
	_lean = lean.limit_length()
	_stick.queue_redraw()
	for action in MOVES:
		var strength := _lean.dot(MOVES[action])
		if strength > 0.3:
			Input.action_press(action, strength)
		else:
			Input.action_release(action)


func _draw_stick() -> void:
	var middle := _stick.size / 2.0
	_stick.draw_circle(middle, STICK_RADIUS, Color(0.106, 0.129, 0.22, 0.5))
	_stick.draw_circle(middle + _lean * STICK_RADIUS * 0.6, STICK_RADIUS * 0.4, Color(1, 1, 1, 0.7))
