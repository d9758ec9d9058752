extends "res://tests/support/case.gd"
## Losing a target, and calling for help.

const POSTED = {
	wander_radius = 0, search_time = 2, after_losing_target = EnemyProfile.AFTER_LOSING_SEARCH
}
const SEARCHER = {after_losing_target = EnemyProfile.AFTER_LOSING_SEARCH, memory_time = 0.5}


func test_it_follows_the_trail_and_not_the_target_then_goes_back():
	level(80, [wall(15, 0, 1, 40)])
	var target = player(Vector3(0, 0, -8))
	var brain = sentry(Vector3.ZERO, SEARCHER)
	var changes = record(brain.state_changed)
	await until_state(brain, &"pursuit", 0.3)
	target.position = Vector3(17, 0, -8)
	await until_state(brain, &"investigate", 1)
	equal(brain.get_destination(), Vector3(0, 0, -8), "where it goes")
	await wait(25, func(): check(brain.global_position.x < 9, "it stays off the hidden target"))
	var states = changes.map(func(change): return change[2])
	equal(states, [&"pursuit", &"investigate", &"returning", &"idle"], "the states")
	between(changes[2][0] - changes[1][0], 8, 10.5, "the trail and the search")
	between(brain.global_position.length(), 0, 0.2, "its distance from its post")


func test_a_search_looks_behind_cover():
	var found = 0
	for attempt in 10:
		var side = 1 if attempt % 2 else -1
		level(60, [wall(4 * side, -8, 1, 4)])
		var target = player(Vector3(0, 0, -8))
		var brain = sentry(Vector3(0, 0, -2), SEARCHER.merged({search_time = 12}))
		brain.random_seed = attempt + 1
		await until_state(brain, &"pursuit", 0.3)
		target.position = Vector3(25, 0, 25)
		await until(func(): return brain.global_position.z < -7, 3, "it reaches the trail's end")
		target.position = Vector3(5.2 * side, 0, -8)
		var sightings = record(brain.target_acquired)
		await wait(12)
		found += mini(sightings.size(), 1)
		await clear()
	between(found, 8, 10, "the searches that found the hider")


func test_a_patroller_goes_back_to_its_round():
	level()
	player(Vector3(25, 0, 25))
	var route = add(Node3D.new())
	for x in [-5, 5]:
		route.add_child(Build.with(Marker3D.new(), {position = Vector3(x, 0, 0)}))
	var brain = sentry(Vector3.ZERO, {search_time = 0})
	brain.patrol_route = route
	await wait(0.1)
	AIServer.make_noise(Vector3(0, 0, -5), 10, null)
	await until_state(brain, &"returning", 4)
	await until_state(brain, &"patrol", 5)
	between(brain.global_position.distance_to(Vector3(-5, 0, 0)), 0, 0.3, "its distance from it")


func test_an_alert_reaches_neighbours_and_goes_no_further():
	level(100)
	var target = player(Vector3(0, 0, -8))
	var line = range(6).map(func(i): return sentry(Vector3(0, 0, i * 5), {alert_range = 6}))
	await wait(0.4)
	equal(line[1].get_state_reason(), "an ally called for help", "the neighbour's reason")
	equal(line[1].get_current_target(), target, "the neighbour's target")
	await until_state(line[1], &"attack", 5)
	for brain in line.slice(2):
		equal(brain.get_state(), &"idle", "the state further down the line")


func test_an_alert_tells_where_the_target_was_and_only_to_allies():
	level(100, [wall(0, -12, 30, 1)])
	var target = player(Vector3(0, 0, -8))
	var caller = sentry(Vector3.ZERO, {alert_range = 20, faction = &"guards"})
	var ally = sentry(Vector3(0, 0, 15), {faction = &"guards", chase_on_sight = false})
	var stranger = sentry(Vector3(3, 0, 15), {faction = &"wolves"})
	await caller.target_acquired
	target.position = Vector3(5, 0, -14)
	await wait(1)
	equal([ally.get_state(), stranger.get_state()], [&"pursuit", &"idle"], "the states")
	equal(ally.get_destination(), Vector3(0, 0, -8), "where the ally goes")


func test_a_guard_that_is_staggered_in_a_search_still_goes_back_to_its_post():
	level()
	var brain = sentry(Vector3.ZERO, POSTED.merged({target_groups = [], stagger_threshold = 5}))
	await wait(0.2)
	AIServer.make_noise(Vector3(12, 0, 0), 20, null)
	await wait(5)
	brain.take_damage(10, null)
	await wait(30)
	between(brain.global_position.length(), 0, 1, "its distance from its post")


func test_a_guard_whose_target_dies_during_a_stagger_goes_back_to_its_post():
	level()
	var target = player(Vector3(0, 0, -9))
	var brain = sentry(Vector3.ZERO, POSTED.merged({leash_distance = 20}))
	await until_state(brain, &"attack", 4)
	brain.knock_back(Vector3.ZERO)
	target.get_node("AIHealth").health = 0
	await wait(15)
	between(brain.global_position.length(), 0, 1, "its distance from its post")
