extends CharacterBody3D
## A chaser as Godot's manual teaches it: a new target and a slide in every tick.

const SPEED := 4.0

var target: Node3D

var _agent := NavigationAgent3D.new()


func _ready() -> void:
	_agent.path_height_offset = 0.5
	add_child(_agent)


func _physics_process(delta: float) -> void:
	_agent.target_position = target.global_position
	if not _agent.is_navigation_finished():
		var run := global_position.direction_to(_agent.get_next_path_position()) * SPEED
		velocity = Vector3(run.x, 0.0 if is_on_floor() else velocity.y - 9.8 * delta, run.z)
		move_and_slide()
