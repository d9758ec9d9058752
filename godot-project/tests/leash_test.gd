extends "res://tests/support/case.gd"


func test_a_leash_sends_it_home_and_may_heal_it():
	for heals in [true, false]:
		level(100)
		var target = player(Vector3(0, 0, -6))
		var brain = sentry(Vector3.ZERO, {leash_distance = 8, leash_heals = heals})
		brain.take_damage(40, null)
		await until_state(brain, &"pursuit", 0.3)
		while brain.get_state() != &"returning" and target.position.z > -30:
			target.position.z = brain.global_position.z - 5
			await wait(TICK)
		between(brain.global_position.z, -8.1, -7.9, "where it turns")
		equal(brain.get_state_reason(), "reached the end of its leash", "the reason")
		brain.take_damage(10, target)
		await wait(1, func(): equal(brain.get_current_target(), null, "its target on the way"))
		await until_state(brain, &"idle", 2)
		equal(brain.get_health().health, 100.0 if heals else 50.0, "its health")
		await clear()


func test_it_does_not_run_out_again_for_a_target_beyond_its_leash():
	level()
	player(Vector3(0, 0, -9))
	var brain = sentry(Vector3.ZERO, {leash_distance = 5})
	var changes = record(brain.state_changed)
	await wait(3)
	equal(changes, [], "the changes of state")
	brain.set_home(Vector3(0, 0, -3))
	await until_state(brain, &"attack", 3)


func test_a_wanderer_stays_within_its_leash():
	level()
	player(Vector3(28, 0, 28))
	var brain = enemy(Vector3.ZERO, {leash_distance = 6, idle_time_min = 0, idle_time_max = 0})
	var reach = [0]
	await wait(60, func(): reach[0] = maxf(reach[0], brain.global_position.length()))
	between(reach[0], 3, 6, "its farthest")


func test_a_leashed_archer_does_not_run_out_and_back_for_ever():
	level()
	player(Vector3(0, 0, -17))
	var brain = sentry(Vector3.ZERO)
	brain.profile = load("res://addons/enemy_ai/presets/archer.tres").duplicate()
	Build.with(brain.profile, STILL.merged({leash_distance = 5}))
	var changes = record(brain.state_changed)
	await wait(30)
	var returns = changes.filter(func(change): return change[2] == &"returning")
	between(returns.size(), 0, 1, "its trips home while the target stands still")


func test_a_leashed_fighter_does_not_run_out_and_back_for_ever():
	level()
	player(Vector3(0, 0, -6.9))
	var brain = sentry(Vector3.ZERO, {leash_distance = 5})
	var changes = record(brain.state_changed)
	await wait(30)
	var returns = changes.filter(func(change): return change[2] == &"returning")
	between(returns.size(), 0, 1, "its trips home while the target stands still")


func patroller(corners, settings):
	var route = add(Node3D.new())
	for corner in corners:
		route.add_child(Build.with(Marker3D.new(), {position = corner}))
	var brain = sentry(corners[0], settings.merged({leash_distance = 3, field_of_view = 360}))
	brain.patrol_route = route
	brain.change_state(&"patrol")
	return brain


func test_a_back_and_forth_route_has_no_leash_across_its_open_side():
	level()
	var corners = [Vector3(-9, 0, 0), Vector3(-9, 0, 20), Vector3(9, 0, 20), Vector3(9, 0, 0)]
	player(Vector3.ZERO)
	var brain = patroller(corners, {patrol_mode = EnemyProfile.PATROL_BACK_AND_FORTH})
	var sightings = record(brain.target_acquired)
	await wait(5)
	equal(sightings, [], "its chases of someone 9 m from its route")


func test_a_random_patroller_fights_on_a_leg_between_any_two_stops():
	var corners = [
		Vector3(-15, 0, -15), Vector3(15, 0, -15), Vector3(15, 0, 15), Vector3(-15, 0, 15)
	]
	for is_reloaded in [false, true]:
		level()
		var target = player(Vector3(0, 90, 0))
		var settings = {
			patrol_mode = EnemyProfile.PATROL_RANDOM, patrol_wait_time = 0, walk_speed = 8
		}
		var brain = patroller(corners, settings)
		await until(func(): return brain.global_position.length() < 1, 90, "it takes a diagonal")
		if is_reloaded:
			var saved = brain.save_state()
			brain.get_parent().free()
			brain = patroller(corners, settings)
			equal(brain.load_state(saved), OK, "the load")
		target.position = brain.global_position + Vector3(2, 0, 0)
		await until_state(brain, &"attack", 2)
		await clear()


func test_one_that_is_left_outside_its_leash_goes_home():
	level()
	var brain = sentry(Vector3.ZERO, {leash_distance = 6, target_groups = []})
	await wait(0.1)
	brain.order_move(Vector3(12, 0, 0))
	await brain.order_finished
	await until(func(): return brain.global_position.length() < 0.3, 4, "it is home")


func test_a_coward_that_fled_past_its_leash_comes_back_and_heals():
	level(80)
	var target = player(Vector3(0, 0, -3))
	var settings = {flee_below_health = 0.5, leash_distance = 8, leash_heals = true}
	var brain = enemy(Vector3.ZERO, settings.merged({wander_radius = 0}))
	brain.get_parent().add_child(FleeBrain.new())
	await wait(1)
	brain.take_damage(60, target)
	await until(func(): return brain.global_position.length() > 9, 8, "it flees past its leash")
	target.position = Vector3(0, 0, -35)
	await until(func(): return brain.get_health().health == 100, 20, "it is healed")


func test_one_that_was_knocked_out_of_its_leash_fights_on_at_home():
	level()
	player(Vector3(0, 0, -1.5))
	var brain = sentry(Vector3.ZERO, {leash_distance = 3})
	await until_state(brain, &"attack", 1)
	brain.knock_back(Vector3(0, 0, 5))
	await until_state(brain, &"returning", 2)
	await until_state(brain, &"attack", 4)
