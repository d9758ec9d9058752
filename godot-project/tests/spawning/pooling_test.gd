extends "res://tests/support/case.gd"
## What a game's own scripts see of a spawner.

const SELF_ARMING = """extends CharacterBody3D
func _ready():
	$Brain.profile = EnemyProfile.new()
	$Brain.profile.chase_on_sight = false
	$Brain.patrol_route = $Route
"""


func spawner(settings = {}):
	var body = Build.scripted(Build.capsule(), SELF_ARMING)
	body.add_child(Build.with(EnemyFSM.new(), {name = "Brain"}))
	body.add_child(Build.with(FleeBrain.new(), {name = "Helper"}))
	body.add_child(Build.with(Node3D.new(), {name = "Route"}))
	var basics = {enemy_scene = Build.pack(body), autostart = false, random_seed = 1}
	return add(Build.with(EnemySpawner.new(), basics.merged(settings, true)))


func test_reuse_keeps_what_ready_set_and_drops_what_came_later():
	level()
	var made = spawner({target = player(Vector3(20, 0, 0))})
	var body = made.spawn_at(Vector3.ZERO)
	var brain = body.get_node("Brain")
	var own_profile = brain.profile
	brain.profile = EnemyProfile.new()
	body.get_node("Helper").threat = self
	made.despawn(body)
	made.target = null
	equal(made.spawn_at(Vector3.ZERO), body, "the next enemy")
	equal([brain.profile, brain.patrol_route], [own_profile, body.get_node("Route")], "the kept")
	equal([brain.target, body.get_node("Helper").threat], [null, null], "the dropped")


func test_health_handlers_see_the_right_count_and_hear_of_the_reuse():
	level()
	var made = spawner()
	var body = made.spawn_at(Vector3.ZERO)
	var health = body.get_node("AIHealth")
	var counts = []
	health.died.connect(func(): counts.append(made.get_alive_count()))
	var changes = record(health.health_changed)
	health.take_damage(100, null)
	made.despawn(body)
	made.spawn_at(Vector3.ZERO)
	equal(counts, [0], "the living in died")
	equal(changes.map(func(entry): return entry[1]), [0.0, 100.0], "the changes of health")


func test_spawn_at_in_a_new_level_ignores_the_old_navmesh():
	var old = level(10)
	spawner().spawn_at(Vector3.ZERO)
	await wait(0.5)
	for child in get_children():
		child.free()
	check(not is_instance_valid(old), "the old level is gone")
	level(60)
	var body = spawner().spawn_at(Vector3(20, 0, 20))
	between(flat_distance(body.position, Vector3(20, 0, 20)), 0, 0.01, "the miss")


func test_places_are_on_the_enemys_navigation_layers():
	level(10)
	add(Build.region([AABB(Vector3(5, -1, -20), Vector3(40, 1, 40))])).navigation_layers = 2
	var made = spawner({autostart = true, spawn_interval = 0.1, spawn_delay = 0, max_alive = 8})
	var spawns = record(made.enemy_spawned)
	await until(func(): return spawns.size() == 8, 1.2, "eight spawn")
	check(spawns.all(func(entry): return entry[1].position.x < 5), "all are on layer 1")


func test_reuse_puts_back_how_visible_it_was():
	level()
	var made = spawner()
	var body = made.spawn_at(Vector3.ZERO)
	await wait(0.1)
	AIServer.set_visibility(body, 0.0)
	made.despawn(body)
	await wait(0.1)
	equal(made.spawn_at(Vector3.ZERO), body, "the next one")
	equal(AIServer.get_visibility(body), 1.0, "its visibility")


func test_a_grudge_does_not_pass_to_a_life_that_starts_in_the_same_tick():
	level()
	var made = spawner()
	var body = made.spawn_at(Vector3(0, 0, -3))
	var hunter = sentry(Vector3.ZERO, {target_groups = []})
	hunter.take_damage(50, body)
	await until_state(hunter, &"attack", 2)
	made.despawn(body)
	equal(made.spawn_at(Vector3(-20, 0, 20)), body, "the next one")
	await wait(0.1)
	equal([hunter.get_current_target(), hunter.get_threat_from(body)], [null, 0.0], "its grudge")
	made.despawn(body)
	hunter.order_attack(made.spawn_at(Vector3(9, 0, 0)))
	await wait(0.1)
	equal(hunter.get_state(), &"ordered", "the state after an order against the new life")
