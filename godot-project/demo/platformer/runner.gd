extends CharacterBody2D
## Runs and jumps, as the player of any platformer does. The enemies need nothing from it.

## In pixels a second.
const SPEED := 170.0
const JUMP_SPEED := 460.0
## A fall below this many pixels hurts, and puts it back on the last ground that it stood on.
const BOTTOM := 620.0
const FALL_DAMAGE := 20.0

@onready var health: AIHealth = $AIHealth
@onready var _sprite: AnimatedSprite2D = $Sprite
@onready var _safe_place := position


func _physics_process(delta: float) -> void:
	var wish := 0.0 if health.is_dead() else Input.get_axis(&"move_left", &"move_right")
	velocity = Vector2(wish * SPEED, velocity.y) + get_gravity() * delta
	var jumps := Input.is_action_pressed(&"fire") or Input.is_action_pressed(&"move_forward")
	if is_on_floor() and jumps and not health.is_dead():
		velocity.y = -JUMP_SPEED
	move_and_slide()
	if is_on_floor() and not get_platform_velocity():
		_safe_place = position
	if position.y > BOTTOM:
		position = _safe_place + Vector2.UP * 32.0
		velocity = Vector2.ZERO
		health.take_damage(FALL_DAMAGE, null)
	_sprite.flip_h = wish < 0.0 if wish else _sprite.flip_h
	var clip := &"death" if health.is_dead() else &"walk_side" if wish else &"idle_side"
	if _sprite.animation != clip:
		_sprite.play(clip)
