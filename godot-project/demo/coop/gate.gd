extends StaticBody3D
## A gate that a plate opens and shuts. Its AIDoor tells the other peers.

@onready var _door: AIDoor = $AIDoor
@onready var _model: Node3D = $Model


func _on_plate_entered(_player: Node3D) -> void:
	var is_connected_now := (
		multiplayer.multiplayer_peer
		and multiplayer.multiplayer_peer.get_connection_status() == MultiplayerPeer.CONNECTION_CONNECTED
	)
	if is_connected_now and is_multiplayer_authority():
		_door.is_open = not _door.is_open


func _on_door_toggled(is_open: bool) -> void:
	collision_layer = 0 if is_open else 1
	create_tween().tween_property(_model, ^"position:y", -2.1 if is_open else 0.0, 0.3)
