extends CharacterBody3D
## A first-person player. Enemies find it by its group, and hurt it through its AIHealth.

signal fired(hit: bool)

const WALK_SPEED := 4.5
const RUN_SPEED := 7.5
const JUMP_SPEED := 5.0
const LOOK_RADIANS_PER_PIXEL := 0.0025
const SHOT_DAMAGE := 35.0
const SHOT_INTERVAL := 0.2

var _looking := true
var _reload_left := 0.0

@onready var health: AIHealth = $AIHealth
@onready var camera: Camera3D = $Camera
@onready var _aim: RayCast3D = $Camera/Aim
@onready var _gun: Node3D = $Camera/Gun
@onready var _gun_rest := _gun.position


func _ready() -> void:
	_set_looking(true)
	health.died.connect(_fall)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	if motion and _looking and not health.is_dead():
		var turn := motion.screen_relative * LOOK_RADIANS_PER_PIXEL
		rotate_y(-turn.x)
		camera.rotation.x = clampf(camera.rotation.x - turn.y, -1.5, 1.5)
	elif event.is_action_pressed(&"ui_cancel"):
		_set_looking(false)
	elif event.is_action_pressed(&"shoot"):
		_set_looking(true)


func _physics_process(delta: float) -> void:
	var wish := Vector3.ZERO
	velocity += get_gravity() * delta
	_reload_left -= delta
	if not health.is_dead():
		var keys := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
		var speed := RUN_SPEED if Input.is_action_pressed(&"run") else WALK_SPEED
		wish = basis * Vector3(keys.x, 0.0, keys.y) * speed
		if is_on_floor() and Input.is_action_pressed(&"jump"):
			velocity.y = JUMP_SPEED
		if _reload_left <= 0.0 and Input.is_action_pressed(&"shoot"):
			_shoot()
	velocity = Vector3(wish.x, velocity.y, wish.z)
	move_and_slide()
	_gun.position = _gun.position.lerp(_gun_rest, 15.0 * delta)


func _shoot() -> void:
	_reload_left = SHOT_INTERVAL
	_gun.position.z += 0.08
	_aim.force_raycast_update()
	var body := _aim.get_collider() as Node
	var victim := body.get_node_or_null(^"AIHealth") as AIHealth if body else null
	if victim:
		victim.take_damage(SHOT_DAMAGE, self)
	fired.emit(victim != null)


func _fall() -> void:
	_gun.hide()
	var tween := create_tween().set_parallel()
	tween.tween_property(camera, ^"position:y", 0.4, 0.5)
	tween.tween_property(camera, ^"rotation:z", 0.6, 0.5)


func _set_looking(looking: bool) -> void:
	_looking = looking
	Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if looking else Input.MOUSE_MODE_VISIBLE
