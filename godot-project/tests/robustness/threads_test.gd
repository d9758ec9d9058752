extends "res://tests/support/case.gd"


func test_a_profile_loads_on_another_thread():
	var path = "res://addons/enemy_ai/presets/zombie.tres"
	# Not load_threaded_request, with which the engine itself now and then leaks an object.
	var thread = Thread.new()
	thread.start(ResourceLoader.load.bind(path, "", ResourceLoader.CACHE_MODE_IGNORE))
	var profile = thread.wait_to_finish()
	equal(profile.run_speed, 3.5, "its speed")
	level()
	var civilian = player(Vector3(0, 0, 7), "civilian")
	player(Vector3(0, 0, -3))
	var brain = sentry(Vector3.ZERO)
	brain.profile = profile
	await until(func(): return brain.get_current_target() == civilian, 1, "it ranks the groups")


func test_a_profile_in_use_is_read_copied_and_instantiated_on_other_threads():
	level()
	player(Vector3(0, 0, -20))
	var slam = AIAttack.new()
	var keen = {sight_range = 90, lose_range = 90, field_of_view = 360, faction = &"orcs"}
	var first = sentry(Vector3.ZERO, keen.merged({attacks = [slam], movement_mode = 1}))
	var profile = first.profile
	for index in 100:
		sentry(Vector3(index % 10 - 5, 0, 2 + floori(index / 10.0)) * 1.5).profile = profile
	first.owner = first.get_parent()
	var scene = PackedScene.new()
	scene.pack(first.get_parent())
	var wrong = []
	var is_over = [false]
	var work = func():
		while not is_over[0]:
			var copy = profile.duplicate(true)
			var body = scene.instantiate()
			if copy.attacks.size() != 1 or body.get_child(0).profile.sight_range != 90:
				wrong.append(copy)
			body.free()
	var threads = [Thread.new(), Thread.new()]
	for thread in threads:
		thread.start(work)
	var edit = func():
		profile.run_speed = randf_range(5, 6)
		slam.damage = randf_range(1, 2)
	await wait(4, edit)
	is_over[0] = true
	for thread in threads:
		thread.wait_to_finish()
	equal(wrong.size(), 0, "the wrong copies")
	equal(first.get_state(), &"attack", "the state of one who used it meanwhile")


func test_each_enemy_may_be_asked_from_a_thread_of_its_own():
	level()
	player(Vector3(0, 0, -25))
	var brains = range(4).map(func(index): return sentry(Vector3(index * 2, 0, 0)))
	await wait(0.1)
	var ask = func(brain):
		return range(20000).all(func(_index): return brain.get_state() == &"idle")
	var threads = brains.map(func(_brain): return Thread.new())
	for index in brains.size():
		threads[index].start(ask.bind(brains[index]))
	check(
		threads.map(func(thread): return thread.wait_to_finish()).all(func(held): return held),
		"the answers"
	)
