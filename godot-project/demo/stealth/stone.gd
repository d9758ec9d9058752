extends MeshInstance3D
## Flies to where the player aims, and makes a noise there for guards to look into.

const Effects := preload("res://demo/shared/effects/effects.gd")
const Player := preload("res://demo/shared/player/player.gd")
const REACH := 12.0
const FLIGHT_TIME := 0.7
const ARC_HEIGHT := 3.5
const NOISE_RADIUS := 8.0

@export var player: Player
@export var effects: Effects
## Shows where the stone would land.
@export var landing_mark: Node3D


func _physics_process(_delta: float) -> void:
	var hand := player.aim.global_position
	var landing := hand + (player.aim.get_point() - hand).limit_length(REACH)
	landing.y = player.global_position.y + 0.1
	landing_mark.global_position = landing
	if player.aim.is_firing and not visible and not player.health.is_dead():
		show()
		global_position = hand
		player.perform(&"attack")
		effects.play(&"swing")
		var flight := create_tween()
		flight.tween_method(_fly.bind(hand, landing), 0.0, 1.0, FLIGHT_TIME)
		flight.tween_callback(_land)


func _fly(progress: float, from: Vector3, to: Vector3) -> void:
	global_position = from.lerp(to, progress) + Vector3.UP * sin(progress * PI) * ARC_HEIGHT


func _land() -> void:
	hide()
	AIServer.make_noise(global_position, NOISE_RADIUS, self)
	effects.ripple(global_position, NOISE_RADIUS)
	effects.play(&"thud")
