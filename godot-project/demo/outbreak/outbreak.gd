extends Node3D
## Raises the fallen as zombies, and counts the living. Who hunts whom is in the profiles.

const Effects := preload("res://demo/shared/effects/effects.gd")
const Hud := preload("res://demo/shared/ui/hud.gd")
const TURNING_TIME := 2.0
const STATUS := """[color=#a5e07a]Zombies %d[/color]
[color=#8fb8ff]Soldiers %d[/color]
[color=#ffd98a]Civilians %d[/color]"""

var living: Dictionary[StringName, int] = {&"zombie": 0, &"soldier": 0, &"civilian": 0}

@onready var _effects: Effects = $Effects
@onready var _hud: Hud = $HUD
@onready var _spawner: EnemySpawner = $ZombieSpawner


func _ready() -> void:
	for side in living:
		for body: Node3D in get_tree().get_nodes_in_group(side):
			_enrol(body, side)
	for spawner: EnemySpawner in [_spawner, $Outskirts]:
		spawner.enemy_spawned.connect(_enrol.bind(&"zombie"))


func raise_zombie(at: Vector3) -> void:
	var zombie := _spawner.spawn_at(at)
	if zombie:
		_effects.ripple(zombie.global_position, 2.0)
		_effects.play(&"thud")


func _enrol(body: Node3D, side: StringName) -> void:
	var brain := body.get_node(^"FleeBrain" if side == &"civilian" else ^"EnemyFSM")
	brain.connect(&"died", _on_died.bind(body, side), CONNECT_ONE_SHOT)
	_count(side, 1)


func _on_died(body: Node3D, side: StringName) -> void:
	_count(side, -1)
	if side != &"zombie":
		var rise := raise_zombie.bind(body.global_position)
		create_tween().tween_callback(rise).set_delay(TURNING_TIME)
		if living[&"soldier"] + living[&"civilian"] == 0:
			_hud.announce_end("The town has fallen")


func _count(side: StringName, change: int) -> void:
	living[side] += change
	_hud.show_status(STATUS % living.values())
