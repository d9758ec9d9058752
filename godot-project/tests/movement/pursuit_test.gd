extends "res://tests/support/case.gd"

const KEEN = {sight_range = 80, lose_range = 90, field_of_view = 360, require_line_of_sight = false}


func chase(from, settings = {}, body = null):
	return sentry(from, KEEN.merged(settings, true), body)


func test_it_runs_round_a_wall_at_run_speed():
	for mode in MODES:
		level(60, [wall(0, -5, 20, 1)])
		player(Vector3(0, 0, -10))
		var brain = chase(Vector3.ZERO, {movement_mode = mode})
		await until_state(brain, &"pursuit", 0.3)
		var start = now()
		await until_state(brain, &"attack", 8)
		# The taut route is 24.6 m, less the last 1.7.
		between(now() - start, 5.5, 6.1, "the time in mode %d" % mode)
		await clear()


func test_every_kind_of_body_arrives_upright_and_on_the_ground():
	level(60, [wall(0, -5, 6, 1)])
	player(Vector3(0, 0, -10))
	for mode in MODES:
		var bodies = [
			[Build.capsule(Vector3.ZERO, null, true), 0.9],
			[Build.capsule(Vector3.ZERO, RigidBody3D.new()), 0.0],
			[Node3D.new(), 0.0],
		]
		for entry in bodies:
			var body = entry[0]
			var brain = chase(Vector3(0, entry[1], 0), {movement_mode = mode}, body)
			await until_state(brain, &"attack", 5)
			await wait(0.5)
			var what = "%s in mode %d" % [body.get_class(), mode]
			between(body.position.y - entry[1], -0.05, 0.05, "the height of a " + what)
			between(body.basis.y.y, 0.999, 1.001, "the uprightness of a " + what)
			var aim = (-body.basis.z).dot((Vector3(0, entry[1], -10) - body.position).normalized())
			between(aim, 0.95, 1.01, "the aim of a " + what)
			body.free()


func test_a_chase_does_not_start_along_the_old_route():
	level(60, [wall(0, -10, 10, 1)])
	var route = add(Node3D.new())
	route.add_child(Build.with(Marker3D.new(), {position = Vector3(0, 0, -25)}))
	var brain = sentry(Vector3.ZERO, {field_of_view = 360})
	brain.patrol_route = route
	brain.change_state(&"patrol")
	await wait(0.05)
	player(Vector3(0, 0, 8))
	await until_state(brain, &"pursuit", 0.25)
	await wait(0.05)
	between(brain.get_parent().velocity.z, 3.9, 4.1, "its speed towards the target")


func test_a_body_that_is_scaled_later_stays_on_the_ground():
	level()
	player(Vector3(0, 0, -20))
	var body = Build.capsule(Vector3.ZERO, null, true)
	chase(Vector3(0, 0.9, 0), {movement_mode = EnemyProfile.MOVEMENT_NAVMESH}, body)
	await wait(0.2)
	body.scale *= 2
	await wait(1)
	between(body.position.y, 1.75, 1.85, "its height")


func test_it_faces_the_target_at_once_or_smoothly():
	level()
	player(Vector3(20, 0, 0))
	for entry in [[0, 90], [90, 45]]:
		var brain = chase(Vector3.ZERO, {turn_speed = entry[0]})
		await until_state(brain, &"pursuit", 0.3)
		await wait(0.5)
		between(-brain.global_rotation_degrees.y, entry[1] - 3, entry[1] + 3, "the turn")
		brain.get_parent().free()


func test_it_keeps_a_target_up_to_lose_range_and_for_memory_time():
	level()
	var target = player(Vector3(0, 0, -8))
	for entry in [[EnemyProfile.AFTER_LOSING_IDLE, &"idle"], [1, &"wander"]]:
		target.position.z = -8
		var brain = sentry(Vector3.ZERO, {run_speed = 0, after_losing_target = entry[0]})
		var lost = record(brain.target_lost)
		await until_state(brain, &"pursuit", 0.3)
		target.position.z = 11.8
		await wait(4)
		check(brain.can_see_target(), "it keeps a target behind it, inside lose_range")
		target.position.z = 12.2
		var start = now()
		await until_state(brain, entry[1], 3.2)
		between(now() - start, 2.95, 3.1, "the memory")
		equal([lost.size(), brain.get_current_target()], [1, null], "losses and target")
		brain.get_parent().free()


func test_it_walks_straight_until_there_is_a_navmesh():
	add(Build.block(Build.ground(60)))
	player(Vector3(0, 0, -25))
	var brain = chase(Vector3.ZERO)
	chase(Vector3(20, 0, 20))
	await wait(3)
	between(brain.global_position.z, -12.1, -11, "z")
	expect_message("no navmesh")
	level(60, [wall(0, -16, 10, 1)])
	await until_state(brain, &"attack", 6)


func test_it_takes_the_new_way_after_a_rebake():
	for mode in MODES:
		var region = level()
		player(Vector3(0, 0, -20))
		var brain = chase(Vector3.ZERO, {movement_mode = mode})
		await wait(0.5)
		region.add_child(Build.block(wall(0, -12, 12, 1)))
		region.navigation_mesh = Build.bake([Build.ground(60), wall(0, -12, 12, 1)])
		await until(func(): return absf(brain.global_position.x) > 6, 20, "it goes round")
		await until_state(brain, &"attack", 4)
		await clear()


func test_it_climbs_to_a_floor_above_its_own():
	var deck = AABB(Vector3(-5, 2.7, -5), Vector3(10, 0.3, 10))
	for mode in MODES:
		level(60, [deck, Build.ramp(Vector3(15, 0, 0), Vector3(5, 3, 0), 4)])
		player(Vector3(0, 3, 0))
		var brain = chase(Vector3(0, 0, 1), {movement_mode = mode, attack_range = 3.5})
		var hits = record(brain.attack_hit)
		await until(func(): return hits.size() > 0, 12, "it lands a hit")
		between(brain.global_position.y, 2.95, 3.05, "its height at the first hit")
		await clear()


func test_it_climbs_the_kerbs_and_stairs_that_the_bake_calls_walkable():
	for mode in MODES:
		var stair = func(i):
			return AABB(Vector3(-30, 0, -30), Vector3(60, 0.24 * (i + 1), 26 - i * 0.6))
		level(60, range(6).map(stair))
		player(Vector3(0, 1.44, -14))
		var brain = chase(Vector3.ZERO, {movement_mode = mode})
		await until_state(brain, &"attack", 4.5)
		between(brain.global_position.y, 1.4, 1.5, "its height in mode %d" % mode)
		await clear()


func test_it_crosses_regions_and_links():
	for mode in MODES:
		add(Build.region([Build.ground(10)]))
		var next = add(Build.region([Build.ground(10)]))
		next.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(8.6, 0, 3))
		# A gap of 0.1 m, which only the edge margin bridges.
		next.position.x = _extent(next) * 2 + 0.1
		add(Build.region([AABB(Vector3(17, 0, -2), Vector3(10, 1, 10))]))
		var ends = {start_position = Vector3(12.5, 0, 3), end_position = Vector3(18, 1, 3)}
		add(Build.with(NavigationLink3D.new(), ends))
		player(Vector3(25, 1, 3))
		var brain = chase(Vector3(-3, 0, -3), {movement_mode = mode})
		await until_state(brain, &"attack", 10)
		between(brain.global_position.y, 0.95, 1.05, "its height")
		await clear()


func test_it_obeys_the_agents_navigation_layers():
	level().navigation_layers = 2
	add(Build.with(NavigationRegion3D.new(), {navigation_mesh = Build.bake([Build.ground(8)])}))
	player(Vector3(0, 0, -20))
	var confined = chase(Vector3.ZERO)
	var body = Build.capsule()
	body.add_child(Build.with(NavigationAgent3D.new(), {navigation_layers = 2}))
	var free = chase(Vector3(10, 0, 0), {}, body)
	await until_state(free, &"attack", 7)
	between(confined.global_position.z, -4, -3, "where the other waits")
	equal(body.find_children("*", "NavigationAgent3D", true, false).size(), 1, "its agents")


func test_it_asks_the_server_where_polygons_cannot_be_read():
	var boxes = [Build.ground(60), wall(0, -5, 10, 1)]
	for box in boxes:
		add(Build.block(box))
	var region = NavigationServer3D.region_create()
	NavigationServer3D.region_set_navigation_mesh(region, Build.bake(boxes))
	NavigationServer3D.region_set_map(region, get_world_3d().navigation_map)
	await wait(0.5)
	player(Vector3(0, 0, -10))
	for mode in MODES:
		var brain = chase(Vector3.ZERO, {movement_mode = mode})
		await until(func(): return absf(brain.global_position.x) > 5, 3, "it goes round")
		await until_state(brain, &"attack", 3)
		between(brain.global_position.y, -0.05, 0.05, "its height")
		brain.get_parent().free()
	NavigationServer3D.free_rid(region)


func test_it_waits_without_trembling_below_a_target_it_cannot_reach():
	level(60, [wall(0, -10, 4, 4, 4)])
	player(Vector3(0, 4, -9.5))
	var brain = chase(Vector3.ZERO)
	await wait(3)
	var rest = brain.global_transform
	await wait(2, func(): check(brain.global_transform.is_equal_approx(rest), "it stands still"))
	between(flat_distance(rest.origin, Vector3(0, 0, -10)), 2.4, 3.2, "its distance")


func test_it_steps_round_a_small_crate_and_says_when_it_is_stuck():
	level()
	player(Vector3(0, 0, -10))
	var crate = add(Build.block(wall(0, -4, 1, 1)))
	var brain = chase(Vector3.ZERO)
	var stuck = record(brain.stuck)
	await until_state(brain, &"attack", 6)
	equal(stuck.size(), 0, "stuck signals for a crate")
	crate.free()
	add(Build.block(wall(0, -4, 60, 1)))
	brain.get_parent().position = Vector3.ZERO
	await wait(12)
	equal(stuck.size(), 1, "stuck signals for a wall")


func _extent(region):
	return Array(region.navigation_mesh.vertices).map(func(vertex): return vertex.x).max()


func test_a_walker_jumps_a_link_at_a_run():
	add(Build.region([wall(0, 9, 20, 16, 1), wall(0, -9, 20, 16, 1)]))
	var ends = {start_position = Vector3(0, 1, 2), end_position = Vector3(0, 1, -2)}
	add(Build.with(NavigationLink3D.new(), ends))
	var brain = sentry(Vector3(0, 1, 4), {target_groups = []})
	await wait(0.2)
	brain.order_move(Vector3(0, 1, -6), 1.0)
	await brain.link_reached
	await until(func(): return brain.global_position.z < -1.9, 1.3, "it is across")
