extends "res://tests/support/two_spaces_case.gd"
## A member of a horde wanders, patrols and goes with its ground as a node does, in 3D and in 2D.

const RESTLESS = {idle_time_min = 0.1, idle_time_max = 0.2}


func farthest_in(seconds, it, measure):
	var most = [0.0]
	await wait(seconds, func(): most[0] = maxf(most[0], measure.call(it.at())))
	return most[0]


func test_it_wanders_within_its_box_and_its_leash():
	var box = AABB(Vector3(-2, 0, -2), Vector3(4, 0, 4))
	for row in [[{wander_box = box}, 2.0], [{leash_distance = 4.0}, 3.6]]:
		var play = func():
			level()
			var it = one(RESTLESS.merged(row[0]))
			var measure = func(at): return maxf(absf(at.x), absf(at.z))
			return {farthest = await farthest_in(40, it, measure)}
		await agree(play, {farthest = [row[1] * 0.7, row[1] + 0.05, row[1] * 0.3]})


func test_it_wanders_round_corners():
	var play = func():
		level(30, [wall(0, -1.5, 4, 0.3), wall(-2, 0, 0.3, 3.3), wall(2, 0, 0.3, 3.3)])
		var settings = {wander_radius = 6.0, wander_radius_min = 5.0, wander_anchor = 1}
		var box = AABB(Vector3(-1, 0, -6), Vector3(2, 0, 2))
		var it = one(RESTLESS.merged(settings).merged({wander_box = box}))
		return {arrival = await time_until(func(): return it.at().z < -3.8, 20) >= 0}
	await agree(play, {arrival = [1, 1, 0]})


func test_it_patrols_and_waits_at_each_point():
	var play = func():
		level()
		var route = make("Node3D")
		for at in [Vector3(6, 0, 0), Vector3(6, 0, 6), Vector3(0, 0, 6)]:
			route.add_child(Build.with(make("Marker3D"), {position = units(at)}))
		var it = one(RESTLESS.merged({patrol_wait_time = 1.0}))
		it.holder().set("patrol_route", add(route))
		var is_at_last = func(): return flat_distance(it.at(), Vector3(0, 0, 6)) < 0.5
		return {lap = await time_until(is_at_last, 15), patrol = it.state() == &"patrol"}
	await agree(play, {lap = [10.5, 11.3, STRIDE * 6], patrol = [1, 1, 0]})


func test_it_waits_for_a_region_that_is_unloaded():
	var play = func():
		level(20)
		var chunk = level(20)
		put(chunk, Vector3(60, 0, 0))
		var it = one(RESTLESS, Vector3(60, 0, 0))
		await wait(1)
		chunk.enabled = false
		await wait(0.5)
		var place = it.at()
		var drift = await farthest_in(4, it, func(at): return at.distance_to(place))
		chunk.enabled = true
		var walk = await farthest_in(4, it, func(at): return at.distance_to(place))
		return {drift = drift, goes_on = walk > 1 and it.at().x > 50}
	await agree(play, {drift = [0, 0.01, 0.01], goes_on = [1, 1, 0]})


func test_it_and_all_that_it_remembers_go_with_a_shifted_origin():
	var play = func():
		var ground = level()
		var hero = player(Vector3(0, 0, -9))
		var it = one({after_losing_target = 2, search_time = 0.5, memory_time = 4.0})
		await wait(0.5)
		hero.free()
		await wait(0.2)
		noise(Vector3(6, 0, 0), 20)
		await wait(0.5)
		put(ground, Vector3.RIGHT * 500)
		var has_looked = await time_until(func(): return it.at().x > 505, 6) >= 0
		await time_until(func(): return it.state() == &"idle", 10)
		return {looking = has_looked, home = flat_distance(it.at(), Vector3(500, 0, 0))}
	await agree(play, {looking = [1, 1, 0], home = [0, 0.2, 0.2]})


func test_a_flying_member_goes_with_a_shifted_origin():
	var ground = level()
	in_horde = true
	var it = one({movement_mode = EnemyProfile.MOVEMENT_FLYING, target_groups = []})
	await wait(2)
	ground.position.x += 500
	await wait(1)
	between(it.at().x, 499.5, 500.5, "its x")


func test_members_who_have_gone_do_not_push_those_who_come_in_their_place():
	level()
	var node = calm_horde()
	for ticks in 4:
		node.despawn_all()
		var id = node.spawn(Vector3.ZERO)
		await wait(0.3 + ticks * TICK)
		between(flat_distance(node.get_enemy_position(id), Vector3.ZERO), 0, 0.01, "its drift")


func test_it_goes_round_nodes_that_stand_in_its_way():
	var play = func():
		level(30)
		player(Vector3(0, 0, -8))
		for x in [-1.5, -0.5, 0.5, 1.5]:
			sentry(Vector3(x, 0, absf(x) * 0.6), {target_groups = []})
		var it = one(KEEN, Vector3(0, 0, 6))
		return {arrival = await time_until(func(): return it.hits.size() > 0, 10)}
	await agree(play, {arrival = [2, 6, 2]})
