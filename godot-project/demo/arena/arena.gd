extends Node3D
## Announces the waves and keeps the score. The waves themselves are the EnemySpawner's.

const Effects := preload("res://demo/shared/effects/effects.gd")
const Hud := preload("res://demo/shared/ui/hud.gd")
const HEALING_PER_WAVE := 30.0

var score := 0

var _wave := 1

@onready var _effects: Effects = $Effects
@onready var _hud: Hud = $HUD
@onready var _health: AIHealth = $Player/AIHealth


func _ready() -> void:
	_show_score()


func _on_wave_announced(wave: int, pause: float) -> void:
	_wave = wave + 1
	_hud.announce("Wave %d" % _wave, pause)
	_effects.play(&"horn")
	_show_score()


func _on_wave_finished(_finished: int) -> void:
	_health.heal(HEALING_PER_WAVE)


func _on_enemy_spawned(enemy: Node3D) -> void:
	var brain: EnemyFSM = enemy.get_node(^"EnemyFSM")
	# A pooled enemy comes back with its connections.
	if not brain.died.is_connected(_on_enemy_died):
		brain.died.connect(_on_enemy_died.bind(brain))


func _on_enemy_died(brain: EnemyFSM) -> void:
	score += roundi(brain.profile.max_health)
	_show_score()


func _show_score() -> void:
	_hud.show_status("Wave %d\n[color=gold]Score %d[/color]" % [_wave, score])
