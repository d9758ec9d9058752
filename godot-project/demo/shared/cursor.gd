extends Node3D
## A point on the ground, moved by mouse, keys or stick.

signal clicked(at: Vector3)

const SPEED := 14.0

## How far it may go from the middle of the level.
@export var limits := Vector3(17.0, 0.0, 11.0)

var _is_held := false


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouse:
		var camera := get_viewport().get_camera_3d()
		var ray := camera.project_ray_normal(event.position)
		var point: Variant = Plane.PLANE_XZ.intersects_ray(camera.global_position, ray)
		if point != null:
			_move_to(point)
	# A trigger sends a press for every step of its travel.
	if event.is_action(&"fire"):
		if event.is_action_pressed(&"fire") and not _is_held:
			clicked.emit(position)
		_is_held = event.is_action_pressed(&"fire", true)


func _physics_process(delta: float) -> void:
	var stick := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	_move_to(position + Vector3(stick.x, 0.0, stick.y) * SPEED * delta)


func _move_to(point: Vector3) -> void:
	position = point.clamp(-limits, limits)
