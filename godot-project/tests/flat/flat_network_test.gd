extends "res://tests/support/network_case.gd"
## The 2D nodes on a host and on a client.

const Flat = preload("res://tests/support/flat.gd")
const GRUNT = preload("res://tests/fixtures/enemy_2d.tscn")


## Returns a 2D spawner, which has a hero and a horde beside it.
func furnish(beside):
	var world = beside.get_parent()
	beside.stop()
	world.get_node("Player").free()
	world.add_child(Build.with(Flat.hero(Vector2(0, 200)), {name = "Hero"}))
	var horde = Build.with(EnemyHorde2D.new(), {name = "Horde", profile = EnemyProfile.new()})
	world.add_child(horde)
	var settings = {name = "Flat", enemy_scene = GRUNT, autostart = false}
	var spawner = Build.with(EnemySpawner2D.new(), settings.merged({position = Vector2(90, 20)}))
	world.add_child(spawner)
	var replicator = Build.with(
		MultiplayerSpawner.new(), {spawn_path = ^"../Flat", name = "Copier"}
	)
	replicator.add_spawnable_scene(GRUNT.resource_path)
	world.add_child(replicator)
	return spawner


func test_a_client_sees_nodes_and_members_move_face_attack_and_die():
	var own = furnish(host())
	var body = own.spawn_at(Vector2(-200, 200))
	var brain = body.get_node("EnemyFSM2D")
	var hordes = [own.get_node("../Horde")]
	var id = hordes[0].spawn(Vector2(150, 300))
	var remote = furnish(client())
	hordes.append(remote.get_node("../Horde"))
	var copy = await arrival_of(body, remote)
	var hits = record(copy.get_node("EnemyFSM2D").attack_hit)
	brain.take_damage(1, own.get_node("../Hero"))
	hordes[0].damage_enemy(id, 1, own.get_node("../Hero"))
	await wait(3, OS.delay_msec.bind(1))
	check(not hits.is_empty(), "the client hears of a hit")
	between(copy.global_position.distance_to(body.global_position), 0, 2, "the node's gap")
	between(copy.get_node("EnemyFSM2D").global_rotation, -0.2, 0.2, "the way it faces")
	check(copy.get_node("Sprite").animation.ends_with("side"), "it shows its side")
	var places = hordes.map(func(horde): return horde.get_enemy_position(id))
	between(places[0].distance_to(places[1]), 0, 4, "the member's gap")
	between(places[1].distance_to(Vector2(0, 200)), 20, 70, "its distance from the hero")
	brain.take_damage(999, null)
	hordes[0].damage_enemy(id, 999, null)
	await in_real_time(func(): return hordes[1].get_alive_count() == 0, "the member dies")
	await until_state(copy.get_node("EnemyFSM2D"), &"dead", 1)


func test_a_stomp_reaches_a_client_and_bounces_its_copy_of_the_player():
	var settings = {stomp_damage = 30, run_speed = 0, wander_radius = 0, attack_damage = 0}
	var worlds = [host(), client()].map(furnish).map(func(spawner): return spawner.get_parent())
	for world in worlds:
		world.add_child(Flat.body(Vector2(0, 316), Vector2(400, 16), StaticBody2D.new()))
		Build.with(world.get_node("Horde").profile, settings)
		world.get_node("Horde").side_view = true
	worlds[0].get_node("Horde").spawn(Vector2(0, 300))
	var stomps = record(worlds[1].get_node("Horde").enemy_stomped)
	await wait(1, OS.delay_msec.bind(1))
	var heroes = worlds.map(func(world): return world.get_node("Hero"))
	await wait(0.3, func(): heroes[0].position.y += 5)
	await in_real_time(func(): return stomps.size() == 1, "the client hears of it")
	equal(stomps[0][2], heroes[1], "the stomper")
	between(heroes[1].velocity.y, -320, -290, "its velocity")
