extends "res://tests/support/demo_case.gd"


func holds(count):
	var crowd = scene.get_node("Crowd")
	return func(): return status().begins_with("%d " % count) and crowd.bodies.size() == count


func test_the_count_and_the_mode_are_set_and_the_cost_is_shown():
	await open("horde")
	await tap(pad, JOY_BUTTON_RIGHT_SHOULDER)
	await until(holds(1500), 5, "the horde grows")
	check(scene.tick_time > 0.0 and " ms" in status(), "the tick time is shown")
	await tap(click, pixel_in(scene.get_node("%Count"), Vector2(0.01, 0.5)))
	await until(holds(100), 1, "the slider thins it")
	var profile = brains()[0].profile
	equal(profile.movement_mode, EnemyProfile.MOVEMENT_NAVMESH, "the first mode")
	await tap(key, KEY_M)
	equal(profile.movement_mode, EnemyProfile.MOVEMENT_PHYSICS, "the second mode")
	var in_state = func(state): return brains().any(func(brain): return brain.get_state() == state)
	await until(in_state.bind(&"attack"), 10, "the imps reach the player")
	key(KEY_SPACE)
	await until(in_state.bind(&"stagger"), 1, "the shockwave throws them back")
