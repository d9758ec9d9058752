extends AIState
## Rears up, charges at where its target stood, and is dazed if it misses.

var _rearing := 0.0
@onready var _brain := get_brain()


func _enter(_from: StringName) -> void:
	_rearing = 0.8


func _update(delta: float) -> void:
	var target := _brain.get_current_target()
	if target == null:
		_brain.change_state(&"idle", "has nobody to charge at")
	elif _rearing > 0.0:
		_rearing -= delta
		_brain.order_face(target.global_position)
		if _rearing <= 0.0:
			_brain.order_move(target.global_position, 12.0)
	elif target.global_position.distance_to(_brain.global_position) < 1.5:
		target.get_node("AIHealth").take_damage(30.0, _brain)
		_brain.change_state(&"pursuit", "ran its target down")
	elif _brain.get_order_status() != EnemyFSM.ORDER_RUNNING:
		_brain.change_state(&"stagger", "missed")
