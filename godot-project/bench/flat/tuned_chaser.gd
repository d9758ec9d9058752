extends CharacterBody2D
## The 2D form of the tuned chaser: staggered repaths, avoidance, and no slide once it has arrived.

const SPEED := 128.0
const REPATH_TICKS := 15

static var _made := 0

var target: Node2D

var _agent := NavigationAgent2D.new()
var _ticks := _made


func _init() -> void:
	_made += 1


func _ready() -> void:
	_agent.target_desired_distance = 64.0
	_agent.radius = 13.0
	_agent.neighbor_distance = 96.0
	_agent.max_speed = SPEED
	_agent.avoidance_enabled = true
	_agent.velocity_computed.connect(_slide)
	add_child(_agent)


func _physics_process(_delta: float) -> void:
	_ticks += 1
	if _ticks % REPATH_TICKS == 0:
		_agent.target_position = target.global_position
	var is_there := _agent.is_navigation_finished()
	var next := global_position if is_there else _agent.get_next_path_position()
	_agent.velocity = global_position.direction_to(next) * SPEED


func _slide(safe_velocity: Vector2) -> void:
	if safe_velocity != Vector2.ZERO:
		velocity = safe_velocity
		move_and_slide()
