extends "res://tests/support/case.gd"
## A host and a client in one process, each in a world of its own, over the loopback.

const Relay = preload("res://tests/support/relay.gd")

var enemy_scene = preload("res://tests/fixtures/enemy.tscn")

var _worlds = []
var _next_tick = 0


func _exit_tree():
	for world in _worlds:
		world[1].close()
		get_tree().set_multiplayer(null, world[0])


## Returns the spawner, which has the player beside it.
func join(peer):
	var world = add(Build.with(SubViewport.new(), {own_world_3d = true}))
	get_tree().set_multiplayer(SceneMultiplayer.new(), world.get_path())
	world.multiplayer.multiplayer_peer = peer
	_worlds.append([world.get_path(), peer])
	world.add_child(Build.level(60, []))
	Build.with(player(Vector3(0, 0, -6)), {name = "Player"}).reparent(world)
	var settings = {name = "Spawner", enemy_scene = enemy_scene, position = Vector3(3, 0, 9)}
	var spawner = Build.with(EnemySpawner.new(), settings)
	world.add_child(spawner)
	var replicator = Build.with(MultiplayerSpawner.new(), {spawn_path = ^"../Spawner"})
	replicator.name = "Replicator"
	replicator.add_spawnable_scene(enemy_scene.resource_path)
	world.add_child(replicator)
	return spawner


func host():
	var peer = ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	equal(peer.create_server(0), OK, "the result of hosting")
	return Build.with(join(peer), {autostart = false})


func relay():
	return add(Relay.new(_worlds[0][1].host.get_local_port()))


func peer_for(port):
	var peer = ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", port)
	return peer


func client_peer():
	return peer_for(_worlds[0][1].host.get_local_port())


func client():
	return join(client_peer())


## ENet sends a lost packet again by the real clock, so the game must not run faster than that.
func keep_real_time():
	_next_tick = maxi(_next_tick + roundi(TICK * 1e6), Time.get_ticks_usec())
	OS.delay_usec(maxi(0, _next_tick - Time.get_ticks_usec()))


func in_real_time(condition, what):
	var check_slowly = func():
		OS.delay_msec(1)
		return condition.call()
	return await until(check_slowly, 20, what)


## The network runs in real time, and the test far faster.
func arrival_of(body, spawner):
	var deadline = Time.get_ticks_msec() + 10000
	while not spawner.has_node(NodePath(body.name)) and Time.get_ticks_msec() < deadline:
		OS.delay_msec(1)
		await wait(TICK)
	await wait(0.05)
	return spawner.get_node(NodePath(body.name))
