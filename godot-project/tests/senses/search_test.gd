extends "res://tests/support/case.gd"
## Losing a target, and calling for help.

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
