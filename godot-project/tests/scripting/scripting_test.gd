extends "res://tests/support/case.gd"
## Scripts that call back in, free things and make mistakes.


func test_a_handler_can_call_back_into_the_brain():
	level()
	player(Vector3(0, 0, -5))
	var brain = sentry(Vector3.ZERO)
	var seen = []
	brain.state_changed.connect(
		func(_from, to):
			seen.append(to)
			brain.profile.run_speed = 5
			if brain.get_state() == &"attack":
				brain.take_damage(1000, brain.get_current_target())
	)
	await until_state(brain, &"dead", 2)
	equal(seen, [&"pursuit", &"attack", &"dead"], "the order of signals")


func test_a_handler_can_free_the_target_and_other_enemies():
	level()
	var target = player(Vector3(0, 0, -1.5))
	var brain = sentry(Vector3.ZERO)
	var other = sentry(Vector3(1.2, 0, 0))
	brain.target = target
	brain.attack_started.connect(
		func(victim):
			victim.free()
			other.get_parent().free()
	)
	await wait(1)
	equal([brain.get_state(), brain.target], [&"idle", null], "state and target")


func test_a_script_on_the_brain_does_not_stop_it():
	level()
	player(Vector3(0, 0, -5))
	var source = "extends EnemyFSM\nfunc _ready(): take_damage(1, null)\n"
	source += "func _physics_process(_delta): pass"
	var body = Build.capsule()
	var brain = Build.scripted(EnemyFSM.new(), source)
	body.add_child(brain)
	add_child(body)
	await until_state(brain, &"attack", 2)
	equal(body.get_node("AIHealth").health, 99.0, "its health")


func test_pause_and_process_mode_are_obeyed():
	level()
	player(Vector3(0, 0, -9))
	var pausable = sentry(Vector3(-2, 0, 0))
	var always = sentry(Vector3(2, 0, 0), {movement_mode = EnemyProfile.MOVEMENT_NAVMESH})
	always.get_parent().process_mode = Node.PROCESS_MODE_ALWAYS
	await wait(0.3)
	get_tree().paused = true
	var before = pausable.global_position
	await until_state(always, &"attack", 3)
	equal(pausable.global_position, before, "the paused one's position")
	get_tree().paused = false
	pausable.process_mode = Node.PROCESS_MODE_DISABLED
	await wait(2)
	equal(pausable.global_position, before, "the disabled one's position")
	pausable.process_mode = Node.PROCESS_MODE_INHERIT
	await until_state(pausable, &"attack", 3)


func test_each_world_keeps_to_itself():
	level()
	player(Vector3(0, 0, -5))
	var viewport = add(Build.with(SubViewport.new(), {own_world_3d = true}))
	viewport.add_child(Build.level(60, []))
	var brain = sentry(Vector3.ZERO)
	brain.get_parent().reparent(viewport)
	await wait(1)
	equal(brain.get_state(), &"idle", "its state in another world")
	player(Vector3(0, 0, -5)).reparent(viewport)
	await until_state(brain, &"attack", 2)


func test_a_bad_value_is_refused_and_the_last_good_one_stays():
	var profile = Build.with(EnemyProfile.new(), {attack_windup = 0.7})
	for value in [NAN, INF, -1.0]:
		profile.attack_windup = value
		expect_message("attack_windup cannot be")
	profile.movement_mode = 5
	expect_message("movement_mode cannot be 5")
	equal([profile.attack_windup, profile.movement_mode], [0.7, 0], "the values")


func test_a_wrong_call_is_one_error_and_changes_nothing():
	level()
	var brain = sentry(Vector3.ZERO)
	var refusals = {dance = "no such state", pursuit = "no target", patrol = "patrol_route"}
	for state in refusals.merged({flee = "FleeBrain"}):
		brain.change_state(state)
		expect_message(refusals.get(state, "FleeBrain"))
	brain.take_damage(-5, null)
	expect_message("take_damage(-5)")
	equal([brain.get_state(), brain.get_health().health], [&"idle", 100.0], "state and health")


func test_a_setup_mistake_is_one_warning():
	level()
	var reversed = sentry(Vector3.ZERO, {sight_range = 20})
	var misplaced = [EnemyFSM.new(), EnemyFSM.new()]
	sentry(Vector3(5, 0, 0)).add_sibling(misplaced[0])
	add(Node.new()).add_child(misplaced[1])
	add(Node.new()).add_child(FleeBrain.new())
	await wait(5, func(): misplaced.map(func(brain): return brain.can_see(Vector3.ZERO)))
	for part in ["nobody is in the group", "is above lose_range", "already has a brain", "Node3D"]:
		expect_message(part)
	player(Vector3(0, 0, -19))
	await until_state(reversed, &"attack", 6)


func test_every_script_outside_the_tests_is_statically_typed():
	equal(ProjectSettings.get_setting("debug/gdscript/warnings/untyped_declaration"), 2, "the rule")
	var folders = ["res://"]
	while folders:
		var folder = folders.pop_back()
		for child in DirAccess.get_directories_at(folder):
			if child != "tests" and not child.begins_with("."):
				folders.append(folder.path_join(child))
		for file in DirAccess.get_files_at(folder):
			if file.ends_with(".gd"):
				check(load(folder.path_join(file)).can_instantiate(), file + " compiles")


func test_a_long_pause_loses_no_target():
	level()
	player(Vector3(0, 0, -6))
	var hunter = sentry(Vector3.ZERO, {run_speed = 0})
	var prey = animal(Vector3(5, 0, -6), {run_speed = 0})
	await wait(0.5)
	var changes = [record(hunter.state_changed), record(prey.state_changed)]
	for pause in [6.0, 6.03, 6.05]:
		get_tree().paused = true
		await wait(pause)
		get_tree().paused = false
		await wait(0.12)
	equal(changes, [[], []], "the changes of state")


func test_max_health_set_before_the_first_tick_stays():
	level()
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	brain.get_health().max_health = 500
	await wait(1)
	equal(brain.get_health().health, 500.0, "its health")
	brain.profile.max_health = 40
	await wait(0.1)
	equal(brain.get_health().health, 40.0, "its health after the profile changed")


func test_sizes_past_the_limits_are_refused_or_cut_with_one_message():
	level()
	var spawner = add(Build.with(EnemySpawner.new(), {autostart = false}))
	for property in ["batch_size", "max_alive", "prewarm_count"]:
		spawner.set(property, 100001)
		expect_message(property + " cannot be")
	spawner.waves = range(251).map(func(_index): return AIWave.new())
	expect_message("at most 250 of AIWave")
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	brain.patrol_route = add(Build.with(Path3D.new(), {curve = Curve3D.new()}))
	for index in 5000:
		brain.patrol_route.curve.add_point(Vector3(index % 2, 0, 0))
	await wait(0.1)
	for index in 1000:
		AIServer.make_noise(Vector3.ONE * 99, 1, null)
	brain.get_parent().position.x = 2e7
	await wait(1)
	for part in ["first 2000 points", "only 256 noises", "it is halted"]:
		expect_message(part)


func vetoing(state, settings):
	var source = "extends EnemyFSM\nfunc _allow_transition(_from, to): return to != '%s'" % state
	var profile = Build.with(EnemyProfile.new(), STILL.merged(settings))
	return _with_brain(Build.scripted(EnemyFSM.new(), source), profile, Vector3.ZERO, null)


func test_a_replaced_pursuit_goes_on_with_its_order_while_the_attack_is_vetoed():
	level()
	player(Vector3(0, 0, -6))
	var brain = vetoing("attack", {attack_type = 2, attack_range = 9})
	brain.add_child(Build.with(AIState.new(), {name = "Pursuit"}))
	await until_state(brain, &"pursuit", 0.3)
	brain.order_move(Vector3(5, 0, -3))
	await until(func(): return brain.global_position.x > 4.5, 3, "it gets there")


func test_one_that_may_not_go_home_still_turns_on_its_attacker():
	level()
	var target = player(Vector3(12, 0, 6))
	var brain = vetoing("returning", {leash_distance = 6, chase_on_sight = false})
	await wait(0.1)
	brain.get_parent().position.x = 12
	await wait(0.1)
	brain.take_damage(5, target)
	await until(func(): return brain.get_current_target() == target, 0.1, "it has a target")
