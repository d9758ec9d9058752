extends Node3D
## Where the player points, by mouse or by stick, and whether they hold the trigger.

## How far away a stick points, in metres.
const STICK_REACH := 8.0

## While set, this is aimed at, whatever the mouse or the stick says.
var locked_target: Node3D
var is_firing := false

var _uses_mouse := false
var _mouse := Vector2.ZERO
var _stick := Vector2.UP


# Unhandled, so that a click on a button is not also a shot.
func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		_uses_mouse = true
		_mouse = event.position
	if event.is_action_pressed(&"fire"):
		is_firing = true
		_uses_mouse = _uses_mouse and event is not InputEventJoypadMotion


func _physics_process(_delta: float) -> void:
	var aiming := Input.get_vector(&"aim_left", &"aim_right", &"aim_forward", &"aim_back")
	var walking := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	if aiming:
		_uses_mouse = false
		_stick = aiming.normalized()
	elif walking and not is_firing:
		_stick = walking.normalized()
	# This node comes after its listeners in each tick, so they see even the shortest click.
	is_firing = is_firing and Input.is_action_pressed(&"fire")


## The point aimed at, level with this node.
func get_point() -> Vector3:
	var level := Plane(Vector3.UP, global_position)
	if is_instance_valid(locked_target):
		return level.project(locked_target.global_position)
	if _uses_mouse:
		var camera := get_viewport().get_camera_3d()
		var ray := camera.project_ray_normal(_mouse)
		var point: Variant = level.intersects_ray(camera.global_position, ray)
		if point != null:
			return point
	return global_position + Vector3(_stick.x, 0.0, _stick.y) * STICK_REACH


func get_direction() -> Vector3:
	return global_position.direction_to(get_point())
