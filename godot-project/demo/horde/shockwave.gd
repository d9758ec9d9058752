extends Node
## Throws back the imps around the player.

const Crowd := preload("res://demo/horde/crowd.gd")
const Effects := preload("res://demo/shared/effects/effects.gd")
const Player := preload("res://demo/shared/player/player.gd")
const RADIUS := 8.0
const RELOAD_TIME := 0.8

@export var player: Player
@export var crowd: Crowd
@export var effects: Effects

var _reload_left := 0.0


func _physics_process(delta: float) -> void:
	_reload_left -= delta
	if not player.aim.is_firing or _reload_left > 0.0:
		return
	_reload_left = RELOAD_TIME
	player.perform(&"attack")
	effects.ripple(player.global_position, RADIUS)
	effects.play(&"thud")
	for body in crowd.bodies:
		var offset := body.global_position - player.global_position
		if offset.length() < RADIUS:
			var brain: EnemyFSM = body.get_node(^"EnemyFSM")
			brain.knock_back(offset.normalized() * (RADIUS - offset.length() * 0.8))
