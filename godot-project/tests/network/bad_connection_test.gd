extends "res://tests/support/network_case.gd"
## A host and two clients, with 150 ms of delay and 5% loss. They join, leave and load at random.

const PLACED = 4
const DOORS = 3

var random = RandomNumberGenerator.new()
var stage
var saved
var clients = [null, null]


## What each peer has in its own copy of the level.
func load_stage(spawner):
	var made = Build.with(Node3D.new(), {name = "Stage"})
	for index in PLACED:
		var settings = {name = "Placed%d" % index, position = Vector3(index * 4, 0, 20)}
		made.add_child(Build.with(enemy_scene.instantiate(), settings))
	for index in DOORS:
		var settings = {name = "Door%d" % index, position = Vector3(-20, 1, index * 5)}
		made.add_child(Build.with(AIDoor.new(), settings))
	var senses = {sight_range = 40, lose_range = 50, field_of_view = 360}
	var profile = Build.with(EnemyProfile.new(), senses.merged({corpse_time = 1}))
	var settings = {name = "Horde", profile = profile, enemy_scene = enemy_scene, max_promoted = 2}
	made.add_child(Build.with(EnemyHorde.new(), settings.merged({promote_distance = 5})))
	made.get_children().map(func(child): child.owner = made)
	spawner.add_sibling(made)
	return made


func is_alive(body):
	return body.has_node("Brain") and body.get_node("Brain").get_state() != &"dead"


func living_nodes(world):
	var bodies = world.get_node("Stage").get_children() + world.get_node("Spawner").get_children()
	return bodies.filter(is_alive)


func facts(world):
	var names = living_nodes(world).map(func(body): return str(body.name))
	var ids = Array(world.get_node("Stage/Horde").get_ids())
	names.sort()
	ids.sort()
	var is_open = func(index): return world.get_node("Stage/Door%d" % index).is_open
	return [names, ids, range(DOORS).map(is_open)]


func pick(list):
	return list[random.randi() % list.size()] if list else null


func connect_client(index):
	var link = Build.with(relay(), {delay = 0.15, loss = 0.05})
	clients[index] = join(peer_for(link.port())).get_parent()


func leave(world):
	world.multiplayer.multiplayer_peer.close()
	world.queue_free()


## A client's level comes some time after its connection.
func change_client(index):
	var world = clients[index]
	if world == null:
		connect_client(index)
	elif not world.has_node("Stage"):
		load_stage(world.get_node("Spawner"))
	elif random.randf() < 0.5:
		leave(world)
		clients[index] = null


func act():
	var world = stage.get_parent()
	var horde = stage.get_node("Horde")
	var place = Vector3(random.randf_range(-12, 12), 0, random.randf_range(-3, 12))
	match random.randi_range(0, 9):
		0, 1:
			change_client(random.randi_range(0, 1))
		2:
			var body = pick(living_nodes(world))
			if body:
				body.get_node("Brain").take_damage(999, null)
		3:
			horde.damage_sphere(place - Vector3(0, 0, 6), 7, 999, null)
		4:
			range(6).map(func(index): horde.spawn(place + Vector3.RIGHT * index))
		5:
			world.get_node("Spawner").spawn_at(place)
		6, 7:
			var door = stage.get_node("Door%d" % random.randi_range(0, DOORS - 1))
			door.is_open = not door.is_open
		8:
			saved = AIServer.save_world(world)
		9:
			equal(AIServer.load_world(world, saved), OK, "the result of a load")


func test_all_agree_within_two_seconds_of_quiet():
	stage = load_stage(host())
	await wait(0.2)
	saved = AIServer.save_world(stage.get_parent())
	for number in range(1, 31 if is_full_run() else 3):
		random.seed = number
		for step in 50:
			act()
			await wait(random.randf_range(0, 0.2), keep_real_time)
		for index in clients.size():
			while clients[index] == null or not clients[index].has_node("Stage"):
				change_client(index)
		# The host learns of a client later than the client does, by a second if a packet is lost.
		var has_joined = func(world):
			return world.multiplayer.get_unique_id() in stage.multiplayer.get_peers()
		while not clients.all(has_joined):
			await wait(TICK, keep_real_time)
		await wait(2, keep_real_time)
		for world in clients:
			equal(facts(world), facts(stage.get_parent()), "what a client knows in round %d" % number)
		progress("round %d" % number)


func test_a_join_takes_few_packets_however_many_doors_there_are():
	var spawners = [host()]
	var link = relay()
	spawners.append(join(peer_for(link.port())))
	var doors = []
	for spawner in spawners:
		doors = range(100).map(func(index): return Build.with(AIDoor.new(), {name = "Door%d" % index}))
		for door in doors:
			door.is_open = spawner == spawners[0]
			spawner.add_sibling(door)
	await in_real_time(func(): return doors.all(func(door): return door.is_open), "all are open")
	between(link.packets, 1, 60, "the packets, of which a loss of any would hold up the rest")


func test_a_client_that_loses_the_host_stands_still_and_logs_nothing():
	stage = load_stage(host())
	var copy = load_stage(client())
	var horde = copy.get_node("Horde")
	stage.get_node("Horde").spawn(Vector3(0, 0, -3))
	stage.get_node("Horde").spawn(Vector3(0, 0, 20))
	await in_real_time(func(): return horde.get_enemy_node(1) != null, "one is promoted")
	var lost = record(copy.multiplayer.server_disconnected)
	leave(stage.get_parent())
	await in_real_time(func(): return lost.size() > 0, "the client notices")
	await wait(12)
	equal(copy.get_node("../Player/AIHealth").health, 10000.0, "the player's health")
