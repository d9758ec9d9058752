extends CharacterBody2D
## The least that a platformer's enemy can do.


func _physics_process(_delta: float) -> void:
	velocity = Vector2(128.0 * signf(sin(Engine.get_physics_frames() * 0.2)), 100.0)
	move_and_slide()
