extends "res://tests/support/parity_case.gd"
## Finding enemies and ways, and the commands for one member.

const CALM = {target_groups = [], keep_spacing = false}


func health_of(found):
	if found.has("node"):
		return found.node.get_node("AIHealth").health
	return found.horde.get_enemy_health(found.id)


func test_each_order_agrees_with_sorting_all_nodes_and_members():
	level()
	seed(1)
	var all = []
	for kind in 3:
		in_horde = kind > 0
		var place = func(_index): return Vector3(randf_range(-15, 15), 0, randf_range(-15, 15))
		all += several(range(30).map(place), CALM)
	await wait(0.5)
	all.map(func(it): it.hurt(randf_range(1, 110)))
	var tower = marker(Vector3(2, 0.9, 1))
	var distance = func(it): return flat_distance(it.at(), tower.position)
	var near = all.filter(func(it): return it.health() > 0 and distance.call(it) < 10)
	var distances = near.map(distance)
	var healths = near.map(func(it): return it.health())
	distances.sort()
	healths.sort()
	between(near.size(), 15, 45, "those in range")
	equal(AIServer.find_enemies(tower, 10, 999).size(), near.size(), "those who are found")
	var nearest = AIServer.find_enemies(tower, 10, 5, AIServer.BY_NEAREST)
	for place in 5:
		var found = flat_distance(nearest[place].position, tower.position)
		between(found, distances[place] - 0.01, distances[place] + 0.01, "a distance")
	var weakest = AIServer.find_enemies(tower, 10, 5, AIServer.BY_WEAKEST)
	equal(weakest.map(health_of), healths.slice(0, 5), "the weakest")
	var strongest = AIServer.find_enemies(tower, 10, 1, AIServer.BY_STRONGEST)
	equal(strongest.map(health_of), [healths[-1]], "the strongest")
	for found in AIServer.find_enemies(tower, 10, 999):
		check(AIServer.damage_enemy(found, 999, tower), "it is hurt")
		check(not AIServer.damage_enemy(found, 999, tower), "it is dead")
	equal(AIServer.find_enemies(tower, 10), [], "those who are left")


func test_first_and_last_go_by_the_way_left_and_not_by_the_straight_line():
	var play = func(settings, form):
		level(40, [wall(-3, 0, 34, 0.5)])
		var goal = marker(Vector3(-5, 0, -3))
		var places = [Vector3(-5, 0, 2), Vector3(16, 0, 0), Vector3(6, 0, 2)]
		var all = several(places, settings.merged({walk_speed = 0.2}))
		all.map(func(it): it.holder().goal = goal)
		await wait(1)
		all[1].afflict(ready_effect("stun"))
		await wait(0.5)
		var xs = func(order):
			var found = AIServer.find_enemies(goal, 50, 3, order)
			return found.map(func(it): return roundi(it.position.x))
		equal(xs.call(AIServer.BY_FIRST), [16, 6, -5], "the first of " + form)
		equal(xs.call(AIServer.BY_LAST), [-5, 6, 16], "the last")
	await in_every_form(play)


func test_a_player_does_not_find_its_companion_and_bad_calls_are_named():
	level()
	var hero = player(Vector3.ZERO)
	Build.ready_made(self, "companion", Vector3(2, 0, 0))
	sentry(Vector3(-2, 0, 0), CALM).leader = hero
	var node = calm_horde()
	node.spawn(Vector3(5, 0, 0))
	await wait(0.2)
	var found = AIServer.find_enemies(hero, 9, 9)
	equal(found.map(func(it): return it.get("horde")), [node], "whom it finds")
	node.free()
	equal(AIServer.find_enemies(hero, 9, 9), [], "whom it finds in a freed horde")
	check(not AIServer.damage_enemy(found[0], 1, null), "one of a freed horde is not hurt")
	check(not AIServer.damage_enemy({}, 1, null), "nobody is not hurt")
	equal(AIServer.find_enemies(hero, NAN), [], "what no radius finds")
	expect_message("find_enemies")
	equal(AIServer.find_path(null, Vector3.ZERO).size(), 0, "the way of nobody")
	expect_message("find_path")


func test_paths_and_would_block_heed_volumes_in_the_frame_that_they_change():
	two_ways()
	await wait(0.2)
	var start = marker(START)
	var widest = func():
		return Array(AIServer.find_path(start, GOAL)).map(func(it): return it.x).max()
	between(widest.call(), -1, 1, "the widest point of the short way")
	var near = in_doorway(AINavVolume.new(), {size = DOORWAY, blocked = false})
	var far = {size = Vector3(8, 3, 1), position = Vector3(16.5, 1, 0), blocked = false}
	far = add(Build.with(AINavVolume.new(), far))
	equal([near.would_block(START, GOAL), far.would_block(START, GOAL)], [false, false], "either")
	near.blocked = true
	between(widest.call(), 13, 20, "the widest point of the long way")
	check(far.would_block(START, GOAL), "the second would block")
	far.blocked = true
	equal(AIServer.find_path(start, GOAL).size(), 0, "the corners of no way")
	near.free()
	between(widest.call(), -1, 1, "the widest point once it is open again")
	equal(AIServer.find_path(start, Vector3(99, 0, 0)).size(), 0, "the way off the level")
	far.position = GOAL
	far.blocked = false
	check(far.would_block(START, GOAL), "one on the goal would block")


func test_one_member_is_pierced_moved_healed_and_heard_of():
	level(60, [wall(0, -9, 20, 0.2)])
	var node = calm_horde({resistances = {&"fire": 0.5}})
	var ids = [6, 2, 11, 4].map(func(z): return node.spawn(Vector3(0, 0, -z)))
	await wait(0.1)
	var pierced = func(through_walls):
		var hits = node.intersect_ray_all(Vector3.UP, Vector3(0, 1, -20), through_walls)
		return hits.map(func(hit): return ids.find(hit.id))
	equal([pierced.call(false), pierced.call(true)], [[1, 3, 0], [1, 3, 0, 2]], "the pierced")
	var story = []
	node.enemy_damaged.connect(func(id, amount, _at): story.append([id, roundi(amount)]))
	node.enemy_died.connect(func(id, _at): story.append(id))
	node.damage_enemy(ids[0], 60, null, &"fire")
	check(
		node.heal_enemy(ids[0], 20) and node.set_enemy_position(ids[0], Vector3.RIGHT * 9), "both"
	)
	await wait(0.5)
	equal(
		[node.get_enemy_health(ids[0]), roundi(node.get_enemy_position(ids[0]).x)], [90.0, 9], "it"
	)
	node.apply_effect(ids[1], effect({damage_per_second = 10, duration = 0.5}), null)
	await wait(1)
	node.damage_enemy(ids[0], 200, null)
	equal(story, [[ids[0], 30], [ids[1], 5], [ids[0], 200], ids[0]], "the signals")
	for stale in [ids[0], 999]:
		check(not node.heal_enemy(stale, 1), "it is not healed")
		check(not node.set_enemy_position(stale, Vector3.ZERO), "it is not moved")
		equal(node.get_enemy_distance_left(stale), INF, "its way left")
