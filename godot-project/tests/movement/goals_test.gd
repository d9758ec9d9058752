extends "res://tests/support/parity_case.gd"
## Goals and lanes.


func lane(points):
	var route = add(Node3D.new())
	points.map(func(at): route.add_child(Build.with(Marker3D.new(), {position = at})))
	return route


func way_left(it):
	return it.horde.get_enemy_distance_left(it.id) if it.horde else it.brain.get_distance_left()


func creep(settings, at = START, goal = GOAL):
	var it = one(settings.merged({walk_speed = 4}), at)
	it.holder().goal = marker(goal)
	return it


func test_it_keeps_to_its_goal_under_fire_arrives_once_and_stays():
	var play = func(settings, form):
		two_ways()
		var it = creep(settings)
		var arrivals = arrivals_of(it)
		var tower = add(Build.capsule(Vector3(5, 0, 5)))
		await wait(1)
		between(way_left(it) - flat_distance(it.at(), GOAL), -0.6, 0.8, "the error of " + form)
		for shot in 5:
			it.hurt(1, tower)
			it.afflict(effect({damage_per_second = 1}), tower)
			AIServer.make_noise(tower.position, 30, tower)
			await wait(0.3)
		between(await time_until(func(): return arrivals, 9), 1.2, 2.3, "the rest of its walk")
		await wait(5)
		equal([arrivals.size(), way_left(it)], [1, 0.0], "its arrivals and its way left")
		between(flat_distance(it.at(), GOAL), 0, 1, "how far from its goal it is")
		it.holder().goal.position = START
		await until(func(): return arrivals.size() == 2, 6, "it follows its goal")
	await in_every_form(play)


func test_it_fights_whom_it_sees_within_its_leash_and_then_goes_on():
	var play = func(settings, form):
		level()
		var hero = player(Vector3(3, 0, 0))
		var it = creep(settings.merged({leash_distance = 8}))
		var arrivals = arrivals_of(it)
		await until(func(): return it.hits, 5, form + " hits")
		hero.position = Vector3(28, 0, 28)
		await until(func(): return arrivals, 14, form + " arrives")
	await in_every_form(play)


func test_a_lane_is_walked_once_with_no_pause_and_a_save_keeps_the_place():
	var play = func(settings, form):
		level()
		var points = [Vector3.ZERO, Vector3(12, 0, 0), Vector3(12, 0, 4), Vector3(0, 0, 4)]
		var own = {patrol_mode = EnemyProfile.PATROL_ONCE, walk_speed = 4, patrol_wait_time = 9}
		var it = one(settings.merged(own))
		it.holder().patrol_route = lane(points)
		var arrivals = arrivals_of(it)
		await wait(0.7)
		between(way_left(it), 24.5, 27.5, "the way left of " + form)
		await until(func(): return it.at().z > 3 and it.at().x < 10, 5, "it turns back")
		var saved = JSON.stringify(AIServer.save_world(self))
		for life in 2:
			between(await time_until(func(): return arrivals.size() > life, 9), 2, 2.8, "the rest")
			await wait(1)
			saved = saved if life == 0 else JSON.stringify(AIServer.save_world(self))
			equal(AIServer.load_world(self, JSON.parse_string(saved)), OK, "the result")
		await wait(3)
		equal(arrivals.size(), 2, "the arrivals of " + form)
	await in_every_form(play)


func test_a_gap_that_is_too_narrow_is_one_warning_and_they_go_on_when_it_opens():
	for kind in [false, true]:
		in_horde = kind
		one_way()
		var plug = in_doorway(AINavVolume.new(), {size = Vector3(2.2, 3, 1)})
		var all = several([START, START + Vector3.RIGHT], {walk_speed = 4})
		var goal = marker(Vector3(0, 0, -1.5))
		all.map(func(it): it.holder().goal = goal)
		var stuck = record(all[0].horde.enemy_stuck if kind else all[0].brain.stuck)
		var arrivals = arrivals_of(all[0])
		await wait(8)
		between(stuck.size(), 1, 2, "the stuck signals")
		equal(arrivals, [], "the arrivals behind the wall")
		expect_message("no way to its goal")
		plug.free()
		await until(func(): return arrivals, 3, "it arrives")
		await clear()


func test_a_castle_is_reached_at_its_wall_and_a_flier_goes_over_the_maze():
	var play = func(settings, form):
		var ground = level(60, [wall(0, 0, 60, 0.5), wall(0, -9, 6, 6)])
		var castle = ground.find_children("*", "StaticBody3D", true, false)[-1]
		var flier = creep({movement_mode = EnemyProfile.MOVEMENT_FLYING}, Vector3(9, 2, 9))
		flier.holder().goal.position.x = 9
		var walker = one(settings.merged({walk_speed = 4}), Vector3(0, 0, -25))
		walker.holder().goal = castle
		var arrivals = [flier, walker].map(arrivals_of)
		await until(func(): return arrivals[0] and arrivals[1], 9, "both of %s arrive" % form)
	await in_every_form(play)


## Rows of walls with a gap of 3 m at alternate ends.
func time_through_maze(count, interval):
	var walls = range(5).map(func(row): return wall(1.5 - row % 2 * 3, row * 4 - 8, 27, 1))
	level(30, walls)
	var node = horde({walk_speed = 3, target_groups = []}, {goal = marker(Vector3(9, 0, -13))})
	var births = {}
	var walks = []
	var note = func(id):
		walks.append(now() - births[id])
		node.despawn(id)
	node.enemy_arrived.connect(note)
	var stuck = record(node.enemy_stuck)
	for index in count:
		births[node.spawn(Vector3(12, 0, 10 + index % 4))] = now()
		await wait(interval)
	await until(func(): return walks.size() == count, 200, "all arrive")
	equal(stuck, [], "those who were stuck")
	await clear()
	return walks.max()


func test_400_creeps_get_through_a_maze_nearly_as_fast_as_one():
	var alone = await time_through_maze(1, 0)
	between(
		await time_through_maze(400, 0.4) / alone, 0.9, 1.5, "the longest walk over that of one"
	)


func test_more_than_a_bend_lets_through_all_arrive_and_none_is_called_stuck():
	await time_through_maze(200, 0.1)
