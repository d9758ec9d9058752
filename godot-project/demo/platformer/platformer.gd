extends Node2D
## Moves the lift, and ends at the chest. The level has no markers, and nothing is baked.

const Hud := preload("res://demo/shared/ui/hud.gd")
const Runner := preload("runner.gd")
## In pixels.
const LIFT_TRAVEL := 160.0
const ARM_LENGTH := 32.0

@onready var _hud: Hud = $HUD
@onready var _player: Runner = $Player
@onready var _chest: Node2D = $Chest
@onready var _lift: AnimatableBody2D = $Lift


func _ready() -> void:
	var ride := create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	for x: float in [_lift.position.x + LIFT_TRAVEL, _lift.position.x]:
		ride.tween_property(_lift, ^"position:x", x, 2.5).set_trans(Tween.TRANS_SINE)


func _physics_process(_delta: float) -> void:
	if _chest.position.distance_to(_player.position) < ARM_LENGTH:
		_player.health.invulnerable = true
		_hud.announce_end("The treasure is yours")
		set_physics_process(false)
