extends CharacterBody3D
## Walks and animates. Enemies find it by its group, and hurt it through its AIHealth.

const Aim := preload("res://demo/shared/player/aim.gd")
const ACCELERATION := 50.0
const TURN_RATE := 16.0
const RUNS_ABOVE := 3.0

@export var speed := 5.5

## While this is set the player faces its aim, and not the way that it walks.
var is_aiming := false

@onready var health: AIHealth = $AIHealth
@onready var aim: Aim = $Aim
@onready var _animation: AnimationPlayer = find_child("AnimationPlayer")


func _ready() -> void:
	health.damaged.connect(perform.bind(&"hit").unbind(2))
	health.died.connect(_animation.play.bind(&"death"))


func _physics_process(delta: float) -> void:
	if health.is_dead():
		return
	var stick := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	var wish := Vector3(stick.x, 0.0, stick.y) * speed
	velocity = velocity.move_toward(wish + Vector3.UP * velocity.y, ACCELERATION * delta)
	velocity += get_gravity() * delta
	move_and_slide()
	var facing := aim.get_direction() if is_aiming else wish
	if not facing.is_zero_approx():
		rotation.y = lerp_angle(rotation.y, atan2(-facing.x, -facing.z), TURN_RATE * delta)
	_animate(wish.length())


## Plays an animation once, unless running takes its place.
func perform(animation: StringName) -> void:
	if not health.is_dead() and _animation.current_animation != &"run":
		_animation.play(animation)


func _animate(pace: float) -> void:
	if pace > 0.1:
		_animation.play(&"run" if pace > RUNS_ABOVE else &"walk")
	elif _animation.current_animation not in [&"attack", &"shoot", &"hit"]:
		_animation.play(&"idle")
