extends Node3D
## Holds the player's aim on the nearest monster, and lets go when that one dies.

const Player := preload("res://demo/shared/player/player.gd")
const REACH := 16.0

@export var player: Player
@export var monsters: Node3D

## The locked monster's, or null.
var brain: EnemyFSM


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"lock_target"):
		_lock(null if brain else _find_nearest())


func _process(delta: float) -> void:
	if brain:
		global_position = brain.global_position
		rotate_y(2.0 * delta)


func get_candidates() -> Array[Node]:
	var is_alive := func(other: EnemyFSM) -> bool: return other.get_state() != &"dead"
	return monsters.find_children("*", "EnemyFSM").filter(is_alive)


func _find_nearest() -> EnemyFSM:
	var nearest: EnemyFSM = null
	var least := REACH
	for candidate: EnemyFSM in get_candidates():
		var distance := candidate.global_position.distance_to(player.global_position)
		if distance < least:
			nearest = candidate
			least = distance
	return nearest


func _lock(next: EnemyFSM) -> void:
	if brain:
		brain.died.disconnect(_let_go)
	brain = next
	visible = brain != null
	player.aim.locked_target = brain
	if brain:
		brain.died.connect(_let_go)


func _let_go() -> void:
	_lock(null)
