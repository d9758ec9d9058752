extends "res://tests/support/demo_case.gd"


func test_a_rabbit_flees_is_timed_and_is_caught():
	await open("tag")
	var strategies = scene.survival_times.keys().map(func(brain): return brain.profile.strategy)
	equal(strategies, [0, 1, 2, 3], "the strategies")
	var rabbit = scene.get_node("Rabbits/Away")
	var brain = rabbit.get_node("FleeBrain")
	var chase = func(): steer_to(rabbit.position)
	await play_until(chase, func(): return brain.get_state() == &"dead", 30, "it is caught")
	lean(Vector2.ZERO)
	var time = scene.survival_times[brain]
	between(time, 0.5, 30, "its survival time")
	await wait(1)
	check("Away, caught at  %.1f s" % time in status(), "its clock has stopped on screen")
	check("Planned" in status(), "the others are on screen")
