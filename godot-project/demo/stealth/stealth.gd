extends Node3D
## Sneaking, the takedown, the detection meter, and the prize.

const Effects := preload("res://demo/shared/effects/effects.gd")
const Hud := preload("res://demo/shared/ui/hud.gd")
const Player := preload("res://demo/shared/player/player.gd")
const SNEAKING_VISIBILITY := 0.5
const SNEAKING_SPEED := 2.2
const TAKEDOWN_REACH := 1.2

@onready var _effects: Effects = $Effects
@onready var _hud: Hud = $HUD
@onready var _player: Player = $Player
@onready var _gem: Node3D = $Prize/Gem
@onready var _brains := find_children("*", "EnemyFSM")
@onready var _usual_speed := _player.speed


func _ready() -> void:
	for brain: EnemyFSM in _brains:
		brain.target_acquired.connect(_effects.play.bind(&"alert").unbind(1))
	($Level/Village/Bell/AISpot as AISpot).entered.connect(_ring_bell.unbind(1))


func _physics_process(delta: float) -> void:
	var is_sneaking := Input.is_action_pressed(&"sneak")
	AIServer.set_visibility(_player, SNEAKING_VISIBILITY if is_sneaking else 1.0)
	_player.speed = SNEAKING_SPEED if is_sneaking else _usual_speed
	if is_sneaking and not _player.health.is_dead():
		_strike_from_behind()
	_gem.rotate_y(delta)
	if _gem.visible:
		_show_detection()


func _strike_from_behind() -> void:
	for brain: EnemyFSM in _brains:
		var is_near := brain.global_position.distance_to(_player.position) < TAKEDOWN_REACH
		var is_unaware := brain.get_current_target() == null and brain.get_state() != &"dead"
		if is_near and is_unaware and not brain.can_see(_player.position):
			_player.perform(&"attack")
			brain.take_damage(brain.get_health().health, _player)


func _ring_bell() -> void:
	_effects.play(&"chime")
	_effects.ripple(($Level/Village/Bell as Node3D).position, 12.0)


func _on_hour_started(hour: int) -> void:
	_hud.show_status("%02d:00" % hour)


func _show_detection() -> void:
	var suspicion := 0.0
	var is_hunted := false
	for brain: EnemyFSM in _brains:
		suspicion = maxf(suspicion, brain.get_suspicion())
		is_hunted = is_hunted or brain.get_current_target() != null
	if is_hunted:
		_hud.show_meter("Spotted!", 1.0)
	else:
		_hud.show_meter("Suspected" if suspicion > 0.0 else "Unseen", suspicion)


func _on_prize_body_entered(_body: Node3D) -> void:
	if _gem.visible:
		_gem.hide()
		_hud.meter.hide()
		for people: Node in [$Guards, $Villagers]:
			people.set_deferred(&"process_mode", PROCESS_MODE_DISABLED)
		_effects.play(&"chime")
		_effects.scatter_sparks(_gem.global_position)
		_hud.announce_end("The gem is yours")
