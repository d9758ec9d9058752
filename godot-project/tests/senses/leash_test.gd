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


func patroller(corners, settings):
	var route = add(Node3D.new())
	for corner in corners:
		route.add_child(Build.with(Marker3D.new(), {position = corner}))
	var brain = sentry(corners[0], settings.merged({leash_distance = 3, field_of_view = 360}))
	brain.patrol_route = route
	brain.change_state(&"patrol")
	return brain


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
