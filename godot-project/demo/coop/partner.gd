extends "res://demo/shared/player/player.gd"
## A player who is named after the peer that steers it. The host keeps its health.

## These reach the other peers, so the weapon runs on all. Only the host's hits count.
var is_firing := false
var aim_direction := Vector3.FORWARD

## It outlasts the connection.
@onready var is_own := is_multiplayer_authority()


func _enter_tree() -> void:
	set_multiplayer_authority(name.to_int(), false)
	$Steering.set_multiplayer_authority(name.to_int())


func _ready() -> void:
	super()
	if is_own:
		position.x = get_index() * 1.5


func _physics_process(delta: float) -> void:
	if is_own:
		is_firing = aim.is_firing
		is_aiming = is_firing
		aim_direction = aim.get_direction()
		super(delta)
	elif not health.is_dead():
		_animate(Vector2(velocity.x, velocity.z).length())
