extends "res://tests/support/case.gd"

const RESTLESS = {idle_time_min = 0.1, idle_time_max = 0.1, walk_speed = 6, target_groups = []}
const SQUARE = [Vector3(4, 0, 0), Vector3(4, 0, 4), Vector3(0, 0, 4), Vector3(0, 0, 1)]


func destinations(brain, seconds):
	var found = []
	brain.state_changed.connect(
		func(_from, to):
			if to == &"wander":
				found.append([brain.global_position, brain.get_destination()])
	)
	await wait(seconds)
	between(found.size(), 8, 1000, "the number of walks")
	return found


func markers():
	var route = Node3D.new()
	for point in SQUARE:
		route.add_child(Build.with(Marker3D.new(), {position = point}))
	return add(route)


func stops(settings, route, count):
	var brain = enemy(Vector3.ZERO, RESTLESS.merged(settings))
	brain.patrol_route = route
	var visited = []
	var arrived = func():
		var index = SQUARE.find_custom(func(at): return at.distance_to(brain.global_position) < 0.3)
		var resting = brain.get_parent().velocity == Vector3.ZERO
		if index >= 0 and resting and (visited.is_empty() or visited[-1] != index):
			visited.append(index)
		return visited.size() >= count
	await until(arrived, 60, "it makes %d stops" % count)
	brain.get_parent().free()
	return visited


func test_idle_waits_a_random_time_then_wanders_and_arrives():
	level()
	var brain = enemy(Vector3.ZERO, {target_groups = []})
	var changes = record(brain.state_changed)
	var since = now()
	var waits = []
	for walk in 5:
		await until_state(brain, &"wander", 4.1)
		waits.append(now() - since)
		var destination = brain.get_destination()
		await until_state(brain, &"idle", 6)
		since = now()
		equal(brain.get_state_reason(), "arrived", "the reason")
		between(flat_distance(brain.global_position, destination), 0, 0.3, "the miss")
	between(waits.min(), 1, waits.max() - 0.3, "the shortest wait")
	equal(changes[0].slice(1), [&"idle", &"wander"], "the first change")
	equal(brain.get_previous_state(), &"wander", "the previous state")


func test_wander_times_out():
	level()
	var slow = {wander_timeout = 0.5, wander_radius_min = 9, target_groups = []}
	var brain = sentry(Vector3.ZERO, slow)
	brain.change_state(&"wander")
	var start = now()
	await until_state(brain, &"idle", 1)
	between(now() - start, 0.5, 0.56, "the walk's time")


func test_wander_stays_around_home():
	level()
	var home = Vector3(10, 0, 10)
	var settings = {wander_anchor = EnemyProfile.WANDER_AROUND_HOME, wander_radius = 3}
	for walk in await destinations(enemy(home, RESTLESS.merged(settings)), 20):
		between(flat_distance(walk[1], home), 0, 3.05, "the distance from home")


func test_wander_stays_in_its_box():
	level()
	var settings = {wander_box = AABB(Vector3(-2, 0, -6), Vector3(4, 0, 12))}
	for walk in await destinations(enemy(Vector3(10, 0, 0), RESTLESS.merged(settings)), 20):
		between(walk[1].x, 7.95, 12.05, "x")
		between(walk[1].z, -6.05, 6.05, "z")


func test_patrol_modes():
	level()
	var route = markers()
	equal(await stops({}, route, 6), [0, 1, 2, 3, 0, 1], "a loop")
	var back_and_forth = {patrol_mode = EnemyProfile.PATROL_BACK_AND_FORTH}
	equal(await stops(back_and_forth, route, 8), [0, 1, 2, 3, 2, 1, 0, 1], "back and forth")
	var random = await stops({patrol_mode = EnemyProfile.PATROL_RANDOM}, route, 20)
	check(range(4).all(func(index): return index in random), "every point is visited")
	check(range(19).any(func(i): return absi(random[i] - random[i + 1]) == 2), "it cuts across")


func test_patrol_follows_a_path_and_its_bends():
	level()
	var path = add(Build.with(Path3D.new(), {curve = Curve3D.new()}))
	for point in SQUARE:
		path.curve.add_point(point)
	equal(await stops({}, path, 5), [0, 1, 2, 3, 0], "the stops")
	path.curve.set_point_out(0, Vector3(6, 0, 0))
	var brain = enemy(Vector3.ZERO, RESTLESS)
	brain.patrol_route = path
	await until(func(): return brain.global_position.x > 6, 4, "it follows the bulge")


func test_patrol_waits_at_each_point():
	level()
	var brain = enemy(Vector3.ZERO, RESTLESS.merged({patrol_wait_time = 2}))
	brain.patrol_route = markers()
	await until(func(): return brain.global_position.x > 3.8, 3, "it reaches the first point")
	var arrival = now()
	await until(func(): return brain.global_position.z > 0.2, 3, "it goes on")
	between(now() - arrival, 2, 2.2, "the wait")
	equal(brain.get_state(), &"patrol", "the state")


func test_the_same_seed_gives_the_same_walks():
	var walks = []
	for random_seed in [7, 7, 8]:
		level()
		await wait(0.1)
		var brain = enemy(Vector3.ZERO, RESTLESS)
		brain.random_seed = random_seed
		walks.append((await destinations(brain, 15)).map(func(walk): return walk[1].snappedf(0.01)))
		await clear()
	equal(walks[0], walks[1], "the walks")
	check(walks[0] != walks[2], "another seed walks elsewhere")
