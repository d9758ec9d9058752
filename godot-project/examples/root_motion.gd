extends CharacterBody3D
## The brain has move_body off. It says which way, and the animation says how fast.

@export var brain: EnemyFSM
@export var animation: AnimationMixer


func _physics_process(delta: float) -> void:
	var speed := animation.get_root_motion_position().length() / delta
	var fall := Vector3.ZERO if is_on_floor() else velocity * Vector3.UP + get_gravity() * delta
	velocity = brain.get_desired_velocity().normalized() * speed + fall
	move_and_slide()
