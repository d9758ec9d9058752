extends CharacterBody3D
## A chaser as an experienced scripter would tune it: staggered repaths four times a second,
## avoidance instead of collisions between enemies, and no slide once it has arrived.

const SPEED := 4.0
const REPATH_TICKS := 15

static var _made := 0

var target: Node3D

var _agent := NavigationAgent3D.new()
var _ticks := _made


func _init() -> void:
	_made += 1


func _ready() -> void:
	_agent.path_height_offset = 0.5
	_agent.target_desired_distance = 2.0
	_agent.radius = 0.4
	_agent.neighbor_distance = 3.0
	_agent.max_speed = SPEED
	_agent.avoidance_enabled = true
	_agent.velocity_computed.connect(_slide)
	add_child(_agent)


func _physics_process(_delta: float) -> void:
	_ticks += 1
	if _ticks % REPATH_TICKS == 0:
		_agent.target_position = target.global_position
	if _agent.is_navigation_finished():
		_agent.velocity = Vector3.ZERO
	else:
		_agent.velocity = global_position.direction_to(_agent.get_next_path_position()) * SPEED


func _slide(safe_velocity: Vector3) -> void:
	if safe_velocity != Vector3.ZERO:
		var fall := 0.0 if is_on_floor() else velocity.y - 9.8 * get_physics_process_delta_time()
		velocity = Vector3(safe_velocity.x, fall, safe_velocity.z)
		move_and_slide()
