extends "res://tests/support/case.gd"
## Ways in which the engine's navigation and physics catch scripts out.

const KEEN = {sight_range = 90, lose_range = 90, field_of_view = 360, require_line_of_sight = false}
const ENEMY = preload("res://tests/fixtures/enemy.tscn")
const ISLANDS = [
	AABB(Vector3(-5, -1, -3), Vector3(10, 1, 8)), AABB(Vector3(-5, -1, -17), Vector3(10, 1, 8))
]


func link(start = Vector3(0, 0, -2), end = Vector3(0, 0, -10)):
	return add(Build.with(NavigationLink3D.new(), {start_position = start, end_position = end}))


func idle_spawner():
	return add(Build.with(EnemySpawner.new(), {enemy_scene = ENEMY, autostart = false}))


func test_scripts_with_their_own_callbacks_stop_no_node():
	level()
	player(Vector3(0, 0, -5))
	var source = "extends EnemySpawner\nfunc _ready(): pass\nfunc _enter_tree(): pass\n"
	source += "func _physics_process(_delta): pass\nfunc _notification(_what): pass"
	var spawner = add(Build.with(Build.scripted(EnemySpawner.new(), source), {enemy_scene = ENEMY}))
	await until(func(): return spawner.get_alive_count() == 1, 2.1, "it spawns")


func test_a_target_on_the_same_spot_or_straight_above_leaves_it_upright():
	for mode in MODES:
		level()
		var target = add(Node3D.new())
		var brain = sentry(Vector3.ZERO, KEEN.merged({movement_mode = mode, attack_type = 2}))
		brain.target = target
		var hits = record(brain.attack_hit)
		for height in [0, 0.36, 1.9, 8]:
			target.position = brain.global_position + Vector3.UP * height
			await wait(1.1, func(): equal(brain.global_basis.y, Vector3.UP, "its up"))
		equal(hits.size(), 3, "the hits")
		await clear()


func test_a_navmesh_that_vanishes_and_returns_never_sends_it_to_the_origin():
	for mode in MODES:
		var region = level(100, [wall(30, 30, 6, 1)])
		var navmesh = region.navigation_mesh
		var target = player(Vector3(40, 0, 20))
		var brain = sentry(Vector3(40, 0, 40), KEEN.merged({movement_mode = mode}))
		var keeps_its_line = func(): between(brain.global_position.x, 39.9, 40.1, "its line")
		for change in [["navigation_mesh", null], ["navigation_mesh", navmesh], ["enabled", false]]:
			await wait(0.7, keeps_its_line)
			region.set(change[0], change[1])
		await wait(0.7, keeps_its_line)
		region.enabled = true
		await until_state(brain, &"attack", 3)
		brain.get_parent().position = Vector3(30, 0, 34)
		target.position = Vector3(30, 0, 26)
		await wait(0.1)
		await until_state(brain, &"attack", 4)
		await clear()


func test_a_navmesh_that_is_baked_in_place_in_the_first_frames_is_used():
	var region = level(60, [wall(0, -4, 10, 1)])
	region.navigation_mesh = NavigationMesh.new()
	player(Vector3(0, 0, -8))
	var brain = sentry(Vector3.ZERO, KEEN.merged({movement_mode = 1}))
	await wait(TICK)
	region.bake_navigation_mesh(false)
	var is_clear = func():
		return absf(brain.global_position.z + 4) > 0.5 or absf(brain.global_position.x) > 5
	await wait(4.5, func(): check(is_clear.call(), "it keeps out of the wall"))
	equal(brain.get_state(), &"attack", "its state")


func test_an_inactive_map_is_no_navmesh():
	level(60, [wall(0, -4, 10, 1)])
	player(Vector3(0, 0, -8))
	NavigationServer3D.map_set_active(get_world_3d().navigation_map, false)
	await wait(0.1)
	var brain = sentry(Vector3.ZERO, KEEN)
	await wait(0.5)
	NavigationServer3D.map_set_active(get_world_3d().navigation_map, true)
	await until_state(brain, &"attack", 6)


func test_a_rebake_does_not_make_everyone_search_in_one_tick():
	var region = level(100, [wall(0, 0, 70, 1)])
	for index in 300:
		var brain = sentry(
			Vector3(index % 30 - 15, 0, 10 + floori(index / 30.0)), {target_groups = []}
		)
		brain.order_move(Vector3(index % 30 - 15, 0, -10), 0.5)
	await wait(1)
	region.navigation_mesh = Build.bake([Build.ground(100), wall(0, 0, 60, 1)])
	var queries = []
	await wait(2, func(): queries.append(Performance.get_custom_monitor("Enemy AI/Path queries")))
	between(queries.reduce(func(a, b): return a + b), 300, 400, "the searches")
	between(queries.max(), 1, 40, "the searches of one tick")


func test_the_server_is_asked_for_a_detour_of_any_length():
	var navmesh = NavigationMesh.new()
	var vertices = PackedVector3Array()
	for index in 101 * 101:
		vertices.append(Vector3(index % 101, 0, floori(index / 101.0)))
	navmesh.vertices = vertices
	for index in 101 * 100:
		if index % 101 < 100 and (floori(index / 101.0) != 50 or index % 101 > 97):
			navmesh.add_polygon([index, index + 1, index + 102, index + 101])
	var region = NavigationServer3D.region_create()
	NavigationServer3D.region_set_navigation_mesh(region, navmesh)
	NavigationServer3D.region_set_map(region, get_world_3d().navigation_map)
	await wait(0.5, OS.delay_msec.bind(10))
	player(Vector3(2, 0, 54))
	var settings = {movement_mode = 1, run_speed = 20, sight_range = 200, lose_range = 200}
	var brain = sentry(Vector3(2, 0, 47), KEEN.merged(settings, true))
	await until(func(): return brain.global_position.x > 97, 7, "it goes the long way round")
	await until_state(brain, &"attack", 7)
	NavigationServer3D.free_rid(region)


func test_a_link_is_crossed_whatever_changes_in_mid_air():
	for mode in MODES:
		var region = add(Build.region(ISLANDS))
		var bridge = link()
		var target = player(Vector3(0, 0, -15))
		var brain = sentry(Vector3.ZERO, KEEN.merged({movement_mode = mode}))
		var links = record(brain.link_reached)
		await until(func(): return brain.global_position.z < -5, 2, "it is over the gap")
		equal(links[0][1], bridge, "the link")
		between(links[0][2].distance_to(bridge.start_position), 0, 0.5, "where it takes off")
		target.position = Vector3(3, 0, 3)
		region.navigation_mesh = region.navigation_mesh.duplicate()
		brain.knock_back(Vector3.RIGHT)
		await wait(6, func(): check(brain.global_position.y > -0.1, "it does not fall"))
		equal([brain.get_state(), links.size()], [&"attack", 2], "its state, and its crossings")
		await clear()


func test_a_game_can_cross_a_link_its_own_way():
	add(Build.region(ISLANDS))
	link()
	player(Vector3(0, 0, -15))
	var brain = sentry(Vector3.ZERO, KEEN)
	add(Build.with(load("res://examples/zip_line.gd").new(), {brain = brain}))
	await brain.link_reached
	await wait(0.5)
	between(brain.global_position.z, -6.1, -5.6, "its place half way")
	between(brain.global_position.y, -0.01, 0.05, "its height, with no jump and no fall")
	await until_state(brain, &"attack", 1.5)
	brain.take_over_link()
	expect_message("not at a link")


func test_a_link_joins_the_nearest_floor_as_the_servers_does():
	var deck = AABB(Vector3(-5, 1.8, -17), Vector3(10, 0.2, 8))
	add(Build.region([ISLANDS[0], ISLANDS[1], deck]))
	link(Vector3(0, 0, -2), Vector3(0, 1.55, -11))
	player(Vector3(0, 2, -15))
	await until_state(sentry(Vector3.ZERO, KEEN), &"attack", 5)


func test_avoidance_on_the_users_agent_and_a_head_on_meeting_stop_nobody():
	for mode in MODES:
		level()
		var brains = []
		for side in [-1, 1]:
			var body = Build.capsule()
			body.add_child(
				Build.with(NavigationAgent3D.new(), {avoidance_enabled = true, max_speed = 1})
			)
			brains.append(
				sentry(Vector3(side * 6, 0, 0), {movement_mode = mode, target_groups = []}, body)
			)
			brains[-1].order_move(Vector3(side * -6, 0, 0))
		await wait(3.6)
		for brain in brains:
			equal(brain.get_order_status(), EnemyFSM.ORDER_SUCCEEDED, "how its walk ended")
		expect_message("it ignores max_speed")
		await clear()


func test_reusing_an_enemy_does_not_carry_off_whoever_stood_on_it():
	level()
	var spawner = idle_spawner()
	var body = spawner.spawn_at(Vector3.ZERO)
	body.get_node("Brain").profile = Build.with(
		EnemyProfile.new(), STILL.merged({target_groups = []})
	)
	var source = "extends CharacterBody3D\nfunc _physics_process(_delta):\n"
	source += "\tvelocity = Vector3.DOWN\n\tmove_and_slide()"
	var rider = add(
		Build.capsule(Vector3(0, 1.85, 0), Build.scripted(CharacterBody3D.new(), source))
	)
	# With threaded physics, a body has no space in the tick in which it is added.
	rider.set_physics_process(false)
	await wait(TICK)
	rider.set_physics_process(true)
	await wait(0.3)
	check(rider.is_on_floor(), "the rider stands on it")
	spawner.despawn(body)
	equal(spawner.spawn_at(Vector3(20, 0, 20)), body, "the reused enemy")
	await wait(0.3)
	between(flat_distance(rider.position, Vector3.ZERO), 0, 0.3, "how far the rider went")


func test_bodies_on_one_point_part_gently():
	for make in [CharacterBody3D, RigidBody3D]:
		level()
		var brains = range(4).map(
			func(_i):
				return sentry(
					Vector3.ZERO, {target_groups = []}, Build.capsule(Vector3.ZERO, make.new())
				)
		)
		await wait(3)
		for brain in brains:
			between(brain.global_position.length(), 0, 3, "how far one went")
			between(brain.global_position.y, -0.1, 0.1, "its height")
		check(brains[0].global_position.distance_to(brains[1].global_position) > 0.75, "they part")
		await clear()


func test_it_does_not_see_out_of_a_wall_that_it_is_inside():
	level()
	add(Build.block(wall(0, 0, 3, 3)))
	player(Vector3(0, 0, -5))
	var brain = sentry(Vector3.ZERO, {movement_mode = 1})
	await wait(1)
	equal(brain.get_state(), &"idle", "its state")


func test_it_does_not_hit_through_a_floor_and_waits_without_trembling():
	for mode in MODES:
		level(60, [AABB(Vector3(-4, 1.85, -4), Vector3(8, 0.05, 8))])
		player(Vector3(0, 1.9, 0))
		var brain = sentry(Vector3(9, 0, 0), KEEN.merged({movement_mode = mode, attack_range = 4}))
		var swings = record(brain.attack_started)
		await wait(5)
		var place = brain.global_transform
		await wait(3, func(): check(brain.global_transform.is_equal_approx(place), "it is still"))
		equal(swings.size(), 0, "the swings")
		await clear()


func test_getters_and_spawn_at_work_outside_the_physics_tick():
	level()
	var target = player(Vector3(0, 0, -5))
	var brain = sentry(Vector3.ZERO)
	await until_state(brain, &"pursuit", 0.3)
	await get_tree().process_frame
	equal([brain.can_see_target(), brain.get_current_target()], [true, target], "what it senses")
	var body = idle_spawner().spawn_at(Vector3(9, 0, 9))
	await wait(0.5)
	between(body.position.y, -0.02, 0.03, "the height of one spawned there")


func test_an_enemy_that_holds_its_own_spawner_does_not_multiply():
	level()
	player(Vector3(28, 0, 28))
	var body = Build.capsule()
	body.add_child(EnemyFSM.new())
	body.add_child(Build.with(EnemySpawner.new(), {name = "Nest", spawn_delay = 0}))
	var spawner = Build.with(idle_spawner(), {enemy_scene = Build.pack(body)})
	var nest = spawner.spawn_at(Vector3.ZERO).get_node("Nest")
	nest.enemy_scene = spawner.enemy_scene
	await wait(3)
	expect_message("multiply without end")
	nest.enemy_scene = ENEMY
	await until(func(): return nest.get_alive_count() == 2, 3, "it summons another kind")
	spawner.despawn(nest.get_parent())
	await wait(0.1)
	spawner.spawn_at(Vector3.ZERO)
	equal(nest.get_alive_count(), 0, "the minions of its next life")


func test_freeing_the_body_outright_in_any_of_its_signals_is_survived():
	print("begin provoking")
	var signals = ["state_changed", "target_acquired", "attack_started", "attack_hit", "died"]
	for title in signals + ["shot_fired", "order_finished", "damaged", "health_changed"]:
		level()
		var target = player(Vector3(0, 0, -1.5))
		var brain = sentry(Vector3.ZERO, {attack_type = 1})
		var body = brain.get_parent()
		var emitter = brain if brain.has_signal(title) else brain.get_health()
		emitter.connect(title, func(_a = 0, _b = 0): body.free())
		await wait(0.6)
		for call in [["order_face", [Vector3.ONE]], ["take_damage", [1000, target]]]:
			if is_instance_valid(brain):
				brain.callv(call[0], call[1])
		check(not is_instance_valid(body), "it is freed in " + title)
		await clear()
	for property in ["health", "max_health"]:
		var health = sentry(Vector3.ZERO).get_health()
		await wait(0.05)
		health.health_changed.connect(health.get_parent().free.unbind(1))
		health.set(property, 5)
		check(not is_instance_valid(health), "it is freed as %s is set" % property)
	# The engine objects to this for any node.
	messages.take_containing("while a signal is being emitted")
	print("end provoking")
