extends Node3D
## Says how the monsters are disposed, and how the locked one fares.

const Hud := preload("res://demo/shared/ui/hud.gd")
const TargetLock := preload("res://demo/meadow/target_lock.gd")

@onready var _hud: Hud = $HUD
@onready var _lock: TargetLock = $TargetLock


func _physics_process(_delta: float) -> void:
	var monsters := _lock.get_candidates()
	var angry := monsters.filter(_is_angry).size()
	_hud.show_status(
		"Roaming %d\n[color=salmon]Angry %d[/color]" % [monsters.size() - angry, angry]
	)
	if _lock.brain:
		var health := _lock.brain.get_health()
		_hud.show_meter("Monster: " + _lock.brain.get_state(), health.health / health.max_health)
	else:
		_hud.meter.hide()
	if monsters.is_empty():
		_hud.announce_end("The meadow is quiet")
		set_physics_process(false)


func _is_angry(brain: EnemyFSM) -> bool:
	return brain.get_current_target() != null
