extends Node3D
## Keeps the score and restarts. The enemies need no script.

const Hud := preload("res://demo/hud.gd")
const Player := preload("res://demo/player.gd")

var kills := 0
var rabbits := 0

var _debug_draw := false
var _brains: Array[Node] = []

@onready var _hud: Hud = $HUD
@onready var _player: Player = $Player


func _ready() -> void:
	_player.health.health_changed.connect(_hud.show_health)
	_player.health.damaged.connect(_hud.flash_wound.unbind(2))
	_player.fired.connect(_hud.flash_shot)
	for spawner: EnemySpawner in find_children("*", "EnemySpawner"):
		spawner.enemy_spawned.connect(_watch)
	for resident: Node3D in $Residents.get_children():
		_watch(resident)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"restart"):
		get_tree().reload_current_scene()
	elif event.is_action_pressed(&"toggle_debug"):
		_debug_draw = not _debug_draw
		for brain: Variant in _brains.filter(is_instance_valid):
			brain.debug_draw = _debug_draw


func _watch(body: Node3D) -> void:
	var brain := body.get_node(^"Brain")
	brain.set(&"debug_draw", _debug_draw)
	# A pooled enemy comes back with its connections.
	if brain not in _brains:
		_brains.append(brain)
		brain.connect(&"died", _count_death.bind(brain is FleeBrain))


func _count_death(is_rabbit: bool) -> void:
	if is_rabbit:
		rabbits += 1
	else:
		kills += 1
	_hud.show_score(kills, rabbits)
