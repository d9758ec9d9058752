extends "res://tests/support/case.gd"
## Suspicion, cover and hearing.

const WATCHER = {detection_time = 2, run_speed = 0}


func time_to_notice(distance, visibility = 1.0):
	level()
	AIServer.set_visibility(player(Vector3(0, 0, -distance)), visibility)
	var brain = sentry(Vector3.ZERO, WATCHER)
	var start = now()
	while brain.get_state() == &"idle" and now() < start + 10:
		await wait(TICK)
	var time = now() - start
	await clear()
	return time


func test_a_dim_target_is_noticed_later_and_from_less_far():
	between(await time_to_notice(5, 0.6), 3.3, 3.55, "the time")
	check(await time_to_notice(7, 0.6) >= 10, "it is not seen from beyond the scaled range")
	check(await time_to_notice(1, 0) >= 10, "an invisible one is never seen")


func test_the_meter_rises_then_drains():
	level()
	var target = player(Vector3(0, 0, -9))
	var brain = sentry(Vector3.ZERO, WATCHER)
	await until(func(): return brain.get_suspicion() >= 0.5, 1.3, "it is half full")
	equal(brain.get_suspect(), target, "the suspect")
	equal([brain.get_state(), brain.get_current_target()], [&"idle", null], "state and target")
	target.position.z = 9
	await wait(1.1)
	between(brain.get_suspicion(), 0.2, 0.35, "the meter as it drains")
	await wait(1.5)
	equal([brain.get_suspicion(), brain.get_suspect()], [0.0, null], "the drained meter")


func test_a_target_that_turns_invisible_is_lost():
	level()
	var target = player(Vector3(0, 0, -9))
	var brain = sentry(Vector3.ZERO, {run_speed = 0, memory_time = 1})
	await until_state(brain, &"pursuit", 0.3)
	AIServer.set_visibility(target, 0)
	equal(AIServer.get_visibility(target), 0.0, "the visibility")
	await until_state(brain, &"idle", 1.1)


func test_a_glimpse_sends_it_to_look():
	level()
	var target = player(Vector3(0, 0, -9))
	var brain = sentry(Vector3.ZERO, WATCHER.merged({investigate_at_suspicion = 0.4}))
	await until_state(brain, &"investigate", 1.2)
	equal(brain.get_state_reason(), "glimpsed something", "the reason")
	target.position.z = 25
	await until(func(): return brain.global_position.z < -8, 5, "it goes to where it saw it")


func test_a_noise_is_investigated_and_then_it_goes_back():
	for mode in MODES:
		level()
		var thrower = player(Vector3(25, 0, 25))
		var brain = sentry(Vector3.ZERO, {search_time = 3, movement_mode = mode})
		brain.get_parent().rotation.y = 1
		var heard = record(brain.noise_heard)
		await wait(0.1)
		AIServer.make_noise(Vector3(0, 0, 8), 10, thrower)
		await until_state(brain, &"investigate", 0.04)
		equal(brain.get_state_reason(), "heard a noise", "the reason")
		equal(heard[0].slice(1), [Vector3(0, 0, 8), thrower], "the signal")
		await until(func(): return brain.global_position.z > 7, 4.5, "it gets there")
		await until_state(brain, &"returning", 3.5)
		await until_state(brain, &"idle", 10)
		between(brain.global_position.length(), 0, 0.2, "its distance from its post")
		between(brain.global_rotation.y, 0.97, 1.03, "the way that it faces")
		await clear()


func test_hearing_takes_the_smaller_range_and_walls_muffle():
	level(80, [wall(0, -2, 6, 0.5)])
	player(Vector3(35, 0, 35))
	var brain = sentry(Vector3.ZERO, {walk_speed = 0})
	var heard = record(brain.noise_heard)
	await wait(0.1)
	for noise in [[9, 10, 1], [11, 10, 0], [19, 50, 1], [21, 50, 0], [-9, 10, 0], [-4.5, 10, 1]]:
		heard.clear()
		AIServer.make_noise(Vector3(0, 0, noise[0]), noise[1], null)
		await wait(0.1)
		equal(heard.size(), noise[2], "what it hears at %s m of %s m" % noise.slice(0, 2))


func test_its_own_noise_and_an_allys_are_ignored():
	level()
	player(Vector3(25, 0, 25))
	var brain = sentry(Vector3.ZERO, {faction = &"guards"})
	var ally = sentry(Vector3(3, 0, 0), {faction = &"guards"})
	var stranger = sentry(Vector3(-3, 0, 0))
	await wait(0.1)
	AIServer.make_noise(ally.global_position, 10, ally)
	AIServer.make_noise(stranger.global_position, 1, stranger.get_parent())
	await wait(0.1)
	var states = [brain, ally, stranger].map(func(one): return one.get_state())
	equal(states, [&"idle", &"idle", &"investigate"], "the states")


func test_a_hidden_targets_noise_gives_it_away():
	level(60, [wall(0, -12, 20, 0.5)])
	var target = player(Vector3(0, 0, -8))
	var brain = sentry(Vector3.ZERO, {run_speed = 0.1})
	await until_state(brain, &"pursuit", 0.3)
	target.position = Vector3(4, 0, -14)
	await wait(1)
	AIServer.make_noise(target.position, 40, target)
	AIServer.make_noise(Vector3(1, 0, 1), 40, null)
	brain.profile.hearing_range = 40
	await wait(0.1)
	equal([brain.get_state(), brain.get_destination()], [&"pursuit", target.position], "its aim")


func test_bad_arguments_are_refused():
	var node = add(Node3D.new())
	AIServer.make_noise(Vector3(NAN, 0, 0), 1, null)
	expect_message("make_noise was ignored")
	AIServer.set_visibility(node, 2)
	expect_message("set_visibility was ignored")
	equal(AIServer.get_visibility(node), 1.0, "the visibility")
