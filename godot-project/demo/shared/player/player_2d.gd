extends CharacterBody2D
## Walks, and faces the way that it last went.

## In pixels a second.
const SPEED := 150.0

var facing := Vector2.DOWN

@onready var health: AIHealth = $AIHealth
@onready var sprite: AnimatedSprite2D = $Sprite


func _ready() -> void:
	health.died.connect(set_physics_process.bind(false))
	health.died.connect(sprite.play.bind(&"death"))


func _physics_process(_delta: float) -> void:
	var wish := Input.get_vector(&"move_left", &"move_right", &"move_forward", &"move_back")
	velocity = wish * SPEED * health.get_speed_scale()
	move_and_slide()
	if wish and not is_attacking():
		facing = wish.normalized()
	if not is_attacking():
		show_move("walk" if wish else "idle")


func is_attacking() -> bool:
	return sprite.is_playing() and sprite.animation.begins_with("attack")


func show_move(move: String) -> void:
	var way := "side" if absf(facing.x) > 0.6 else "down" if facing.y > 0.0 else "up"
	sprite.flip_h = facing.x < -0.6
	sprite.play("%s_%s" % [move, way])
