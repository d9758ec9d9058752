extends "res://tests/support/case.gd"

const KEEN = {sight_range = 90, lose_range = 90, field_of_view = 360, require_line_of_sight = false}
const GLIDING = {movement_mode = EnemyProfile.MOVEMENT_NAVMESH}


func horde(count, corner, mode):
	var settings = KEEN.merged({movement_mode = mode, attack_damage = 0})
	var place = func(index): return corner + Vector3(index % 10, 0, floori(index / 10.0)) * 1.3
	return range(count).map(func(index): return sentry(place.call(index), settings).get_parent())


func tightest_gap(bodies):
	var tightest = INF
	for index in bodies.size():
		for other in index:
			tightest = minf(tightest, bodies[index].position.distance_to(bodies[other].position))
	return tightest


func monitor(title):
	return Performance.get_custom_monitor("Enemy AI/" + title)


func test_a_crowd_flows_through_a_door_surrounds_its_target_and_rests():
	var walls = [wall(-15.6, 0, 28.8, 1), wall(15.6, 0, 28.8, 1)]
	for mode in MODES:
		level(60, walls)
		var target = player(Vector3(5, 0, -15))
		var bodies = horde(40, Vector3(-12, 0, 6), mode)
		var outside_walls = func():
			for box in walls:
				var inside = func(body): return box.grow(0.3).has_point(body.position)
				check(not bodies.any(inside), "nobody is in a wall")
		await wait(32, outside_walls)
		var places = bodies.map(func(body): return body.position)
		await wait(2)
		for index in bodies.size():
			between(flat_distance(bodies[index].position, places[index]), 0, 0.001, "a drift")
			between(
				places[index].distance_to(target.position), 0.8, 7, "a distance in mode %d" % mode
			)
		between(tightest_gap(bodies), 0.79, 2, "the tightest gap")
		for side in [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
			var spot = target.position + side * 1.7
			check(
				places.any(func(at): return at.distance_to(spot) < 1.3), "someone is at %s" % side
			)
		await clear()


func test_those_at_the_back_of_a_pack_walk_round_those_who_attack():
	for mode in MODES:
		for speed in [1.5, 2.5, 4.0, 6.0]:
			level()
			player(Vector3.ZERO)
			var settings = {movement_mode = mode, run_speed = speed, sight_range = 20, lose_range = 30}
			var blows = []
			for index in 6:
				var brain = sentry(Vector3(index % 3 - 1, 0, 8 + index * 1.2), settings)
				blows.append(record(brain.attack_hit))
			var all_strike = func(): return not [] in blows
			await until(all_strike, 25, "all hit at %s m/s in mode %d" % [speed, mode])
			await clear()


func test_nobody_is_pushed_off_a_narrow_bridge():
	for mode in MODES:
		var bank = AABB(Vector3(-10, -1, 0), Vector3(20, 1, 12))
		add(Build.region([bank, AABB(Vector3(-1, -1, -15), Vector3(2, 1, 15))]))
		player(Vector3(0, 0, -14))
		var bodies = horde(40, Vector3(-6, 0, 3), mode)
		var standing = func(body): return body.position.y > -0.1
		await wait(15, func(): check(bodies.all(standing), "all stand in mode %d" % mode))
		between(bodies.filter(func(body): return body.position.z < 0).size(), 10, 40, "those on it")
		await clear()


func test_a_gliding_body_follows_the_real_ground():
	var deck = AABB(Vector3(-5, 0, -25), Vector3(10, 3, 10))
	level(60, [deck, Build.ramp(Vector3(0, 0, -5), Vector3(0, 3, -15), 4)])
	player(Vector3(0, 3, -23))
	var brain = sentry(Vector3(0, 0, 5), KEEN.merged(GLIDING))
	var on_ground = func():
		var ground = clampf((-5 - brain.global_position.z) * 0.3, 0, 3)
		between(
			brain.global_position.y - ground, -0.08, 0.08, "the lift at %s" % brain.global_position
		)
	await wait(7.5, on_ground)
	equal(brain.get_state(), &"attack", "the state")


func test_a_gliding_body_can_be_shot_and_triggers_areas():
	level()
	player(Vector3(0, 0, -20))
	var area = add(Build.with(Area3D.new(), {position = Vector3(0, 1.5, -8)}))
	area.add_child(Build.volume(Vector3.ONE))
	var entries = record(area.body_entered)
	var body = sentry(Vector3.ZERO, KEEN.merged(GLIDING)).get_parent()
	await wait(3)
	equal(entries.map(func(entry): return entry[1]), [body], "who entered")
	var chest = body.position + Vector3.UP
	var ray = PhysicsRayQueryParameters3D.create(chest + Vector3.RIGHT * 5, chest)
	equal(get_world_3d().direct_space_state.intersect_ray(ray).get("collider"), body, "what is hit")


func test_the_mode_can_change_in_mid_chase():
	level(60, [wall(0, -8, 10, 1)])
	player(Vector3(0, 0, -20))
	for body in [Build.capsule(), Build.capsule(Vector3.ZERO, RigidBody3D.new())]:
		var brain = sentry(Vector3.ZERO, KEEN, body)
		var changes = record(brain.state_changed)
		for turn in 14:
			var before = body.position
			brain.profile.movement_mode = turn % 2
			await wait(0.5)
			between(body.position.distance_to(before), 0, 2.15, "half a second's run")
			between(body.position.y, -0.05, 0.05, "its height")
		equal(changes.map(func(entry): return entry[2]), [&"pursuit", &"attack"], "its states")
		body.free()


func test_chasers_share_their_search_keep_to_the_budgets_and_allocate_nothing():
	level(100, [wall(0, -10, 70, 1)])
	var target = player(Vector3(0, 0, -20))
	horde(200, Vector3(-6, 0, 10), EnemyProfile.MOVEMENT_NAVMESH)
	var start = now()
	# Far enough to outdate every route, and twice, so that the searches' buffers have their size.
	var pace = func(): target.position.x = sin((now() - start) * 2) * 8
	await wait(6, pace)
	var allocations = monitor("Allocations")
	var queries = []
	var count = func():
		pace.call()
		queries.append(monitor("Path queries"))
		between(monitor("Rays"), 0, 60, "the rays of a tick")
	await wait(3, count)
	between(queries.reduce(func(a, b): return a + b), 1, 20, "the searches in three seconds")
	equal(monitor("Allocations") - allocations, 0.0, "the allocations")
	equal(monitor("Agents"), 200.0, "the agents")
	check(monitor("Tick time (ms)") > 0, "the tick is timed")


func test_a_distant_target_is_noticed_within_a_second_however_busy_the_rays_are():
	level(100)
	var target = player(Vector3(0, 0, -45))
	var screen = add(Build.block(wall(0, -43, 20, 1)))
	var settings = {sight_range = 90, lose_range = 90, field_of_view = 360, run_speed = 0}
	var place = func(index): return Vector3(index % 30 - 15, 0, floori(index / 30.0)) * 1.5
	var brains = range(600).map(
		func(index): return sentry(place.call(index), settings.merged(GLIDING))
	)
	await wait(1.5)
	check(brains.all(func(brain): return brain.get_state() == &"idle"), "nobody has seen it")
	screen.free()
	await wait(1)
	check(brains.all(func(brain): return brain.get_current_target() == target), "all have")
