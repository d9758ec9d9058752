extends Node
## A behaviour tree's leaf. Extend your framework's action class, and return its constants.

enum Status { SUCCESS, FAILURE, RUNNING }

@export var brain: EnemyFSM
@export var place: Node3D

var _has_ordered := false


func tick() -> Status:
	if not _has_ordered:
		brain.order_move(place.global_position)
	var status := brain.get_order_status()
	_has_ordered = status == EnemyFSM.ORDER_RUNNING
	if _has_ordered:
		return Status.RUNNING
	return Status.SUCCESS if status == EnemyFSM.ORDER_SUCCEEDED else Status.FAILURE


func interrupt() -> void:
	_has_ordered = false
	brain.cancel_order()
