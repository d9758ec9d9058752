extends Area3D
## One part of the level. Its spawners start when the player walks in, and its gate, if it has
## one, opens when all their waves are over.

signal started
signal cleared

const Gate := preload("gate.gd")

@export var title := ""
@export var hint := ""
@export var gate: Gate

var has_started := false

@onready var _spawners := find_children("*", "EnemySpawner", false)


func _ready() -> void:
	body_entered.connect(_on_body_entered)


func _on_body_entered(body: Node3D) -> void:
	if has_started or body.has_node(^"EnemyFSM"):
		return
	has_started = true
	started.emit()
	for spawner: EnemySpawner in _spawners:
		spawner.enemy_spawned.connect(_set_on.bind(body))
		spawner.all_waves_finished.connect(_on_spawner_finished.bind(spawner))
		spawner.start()


func _set_on(enemy: Node3D, player: Node3D) -> void:
	(enemy.get_node(^"EnemyFSM") as EnemyFSM).add_threat(1.0, player)


func _on_spawner_finished(spawner: EnemySpawner) -> void:
	_spawners.erase(spawner)
	if _spawners.is_empty() and gate:
		gate.open()
		cleared.emit()
