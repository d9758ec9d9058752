extends Node
## Hosts or joins a game, and gives each peer a player. No enemy needs any code here.
##
## Start the scene with "-- --host=ADDRESS" or "-- --join=ADDRESS", or use its buttons.

signal changed(text: String)

const PARTNER := preload("res://demo/coop/partner.tscn")

@export var players: Node3D
@export var port := 24817


func _ready() -> void:
	multiplayer.peer_connected.connect(_add_player)
	multiplayer.peer_disconnected.connect(_remove_player)
	multiplayer.connected_to_server.connect(changed.emit.bind("Joined"))
	multiplayer.connection_failed.connect(changed.emit.bind("Nobody hosts there"))
	multiplayer.server_disconnected.connect(changed.emit.bind("The host has left"))
	_start.call_deferred()


func _exit_tree() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


## Others can join only by this address. With 127.0.0.1 they must be on this computer.
func host(address: String) -> void:
	var peer := ENetMultiplayerPeer.new()
	if address.is_valid_ip_address():
		peer.set_bind_ip(address)
		if peer.create_server(port) == OK:
			multiplayer.multiplayer_peer = peer
			changed.emit("Hosting")
			return
	changed.emit("Cannot host there")


func join(address: String) -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(address, port) != OK:
		changed.emit("Cannot join there")
		return
	# The host sends all players, this one's own too.
	for player in players.get_children():
		player.free()
	multiplayer.multiplayer_peer = peer
	changed.emit("Joining")


func _start() -> void:
	_add_player(1)
	for argument in OS.get_cmdline_user_args():
		if argument.begins_with("--host="):
			host(argument.get_slice("=", 1))
		elif argument.begins_with("--join="):
			join(argument.get_slice("=", 1))


func _add_player(peer: int) -> void:
	if multiplayer.is_server():
		var player: Node3D = PARTNER.instantiate()
		player.name = str(peer)
		players.add_child(player)


func _remove_player(peer: int) -> void:
	if multiplayer.is_server() and players.has_node(str(peer)):
		players.get_node(str(peer)).queue_free()
