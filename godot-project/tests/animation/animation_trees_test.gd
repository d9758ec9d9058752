extends "res://tests/support/character_case.gd"

const PLANE = {
	Idle = Vector2.ZERO,
	Running_A = Vector2(0, -1),
	Walking_Backwards = Vector2(0, 1),
	Strafe_Left = Vector2(-1, 0),
	Strafe_Right = Vector2(1, 0),
}


func line():
	var space = AnimationNodeBlendSpace1D.new()
	for row in [["Idle", 0.0], ["Walking_A", 0.3], ["Running_A", 1.0]]:
		space.add_blend_point(clip_node(row[0]), row[1])
	return space


## The gaits, under one-shots that keep the names that the editor gives them.
func graph(gaits):
	var made = AnimationNodeBlendTree.new()
	made.add_node("Move", gaits)
	var last = "Move"
	for clip in ["1H_Attack_Chop", "Hit_A", "Death_A"]:
		var title = "OneShot %d" % made.get_node_list().size()
		made.add_node(clip, clip_node(clip))
		made.add_node(title, Build.with(AnimationNodeOneShot.new(), {fadeout_time = 0.2}))
		made.connect_node(title, 0, last)
		made.connect_node(title, 1, clip)
		last = title
	made.connect_node("output", 0, last)
	return made


## Every way leads through the idle, and waits for the end of a clip.
func patient_machine():
	var machine = AnimationNodeStateMachine.new()
	for clip in ["Idle", "Running_A", "1H_Attack_Chop", "Hit_A", "Death_A"]:
		machine.add_node(clip, clip_node(clip))
		for pair in [] if clip == "Idle" else [["Idle", clip], [clip, "Idle"]]:
			var transition = AnimationNodeStateMachineTransition.new()
			transition.switch_mode = AnimationNodeStateMachineTransition.SWITCH_MODE_AT_END
			machine.add_transition(pair[0], pair[1], transition)
	return machine


func test_a_blend_tree_runs_flinches_attacks_and_stays_dead():
	level()
	player(Vector3(0, 0, 16))
	var body = figure()
	var tree = add_tree(body, graph(line()))
	var brain = brain_for(body)
	await wait(1.2)
	between(tree["parameters/Move/blend_position"], 0.99, 1, "the blend position")
	between(await foot_slide(body, 1), 0, 0.4, "the slide")
	brain.take_damage(1, null)
	await wait(0.12)
	between(tilt(body, "Chest"), -0.6, -0.2, "the chest in a hit")
	between(await foot_slide(body, 0.3), 0, 0.4, "the slide in a hit")
	await until(func(): return tilt(body, "ArmR") < -1.2, 3, "it strikes")
	between(tree["parameters/Move/blend_position"], 0, 0.02, "the blend position at rest")
	var alive = brain.save_state()
	brain.take_damage(1000, null)
	await wait(2)
	between(tilt(body, "Root"), -1.51, -1.48, "the corpse")
	brain.load_state(alive)
	await wait(0.1)
	between(tilt(body, "Root"), -0.01, 0.01, "the tilt after a load")


func test_a_2d_blend_space_in_a_state_follows_the_direction():
	level()
	var space = AnimationNodeBlendSpace2D.new()
	for clip in PLANE:
		space.add_blend_point(clip_node(clip), PLANE[clip])
	var machine = AnimationNodeStateMachine.new()
	machine.add_node("Locomotion", space)
	var body = figure({hit_animation = &"", death_animation = &"", attack_animation = &""})
	var tree = add_tree(body, machine)
	brain_for(body).turn_body = false
	var ways = {
		Running_A = Vector3.BACK, Walking_Backwards = Vector3.FORWARD, Strafe_Left = Vector3.RIGHT
	}
	for clip in ways:
		var target = player(body.position + ways[clip] * 15)
		await wait(1.5)
		between(
			tree["parameters/Locomotion/blend_position"].distance_to(PLANE[clip]), 0, 0.05, clip
		)
		target.free()


func test_a_blend_space_that_a_script_drives_is_left_alone():
	level()
	var body = figure()
	var tree = add_tree(body, graph(line()))
	brain_for(body)
	await wait(0.1)
	tree["parameters/Move/blend_position"] = 0.7
	await wait(0.3)
	equal(tree["parameters/Move/blend_position"], 0.7, "the game's position")
	body.get_node("AIAnimator").blend_parameter = &"parameters/Move/blend_position"
	await wait(0.3)
	equal(tree["parameters/Move/blend_position"], 0.0, "the position once it is named")
	body.get_node("AIAnimator").blend_parameter = &"Mvoe"
	check(
		"parameters/Move/" in body.get_node("AIAnimator").check_setup()[0], "the paths are listed"
	)


func test_a_transition_node_switches_to_the_death():
	level()
	var root = AnimationNodeBlendTree.new()
	var switch = AnimationNodeTransition.new()
	for title in ["alive", "dead"]:
		switch.add_input(title)
	for row in [["Move", line()], ["Fall", clip_node("Death_A")], ["Life", switch]]:
		root.add_node(row[0], row[1])
	for row in [["Life", 0, "Move"], ["Life", 1, "Fall"], ["output", 0, "Life"]]:
		root.connect_node(row[0], row[1], row[2])
	var body = figure()
	add_tree(body, root)
	var brain = brain_for(body)
	await wait(0.1)
	brain.take_damage(1000, null)
	await wait(0.6)
	between(tilt(body, "Root"), -1.51, -1.49, "the corpse")


func test_clips_loop_and_neither_a_gait_nor_death_waits_for_the_end_of_a_clip():
	level()
	var body = figure()
	var tree = add_tree(body, patient_machine())
	var brain = brain_for(body)
	await wait(0.1)
	var playback = tree["parameters/playback"]
	player(Vector3(0, 0, 28))
	await until(func(): return playback.get_current_node() == "Running_A", 0.5, "it runs")
	await wait(1.5)
	between(await foot_slide(body, 1), 0, 0.4, "the slide after the clip's end")
	brain.take_damage(1000, null)
	await until(func(): return playback.get_current_node() == "Death_A", 0.05, "it dies")


func test_a_corpse_that_is_loaded_in_its_first_frame_lies_down():
	level()
	var first = brain_for(figure())
	first.take_damage(1000, null)
	await wait(0.1)
	for root in [null, patient_machine(), graph(line())]:
		var body = figure()
		if root:
			add_tree(body, root)
		brain_for(body).load_state(first.save_state())
		for seconds in [0.04, 0.3]:
			await wait(seconds)
			between(tilt(body, "Root"), -1.51, -1.48, "its tilt with %s" % root)


func test_a_tree_that_is_set_to_physics_gives_one_ticks_root_motion_in_each_tick():
	level()
	player(Vector3(0, 0, 28))
	var body = figure({}, true)
	var tree = add_tree(body, patient_machine())
	tree.root_motion_track = ^"Skeleton3D:Root"
	tree.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_PHYSICS
	brain_for(body).move_body = false
	await wait(1)
	Engine.physics_ticks_per_second = 120
	await wait(0.1)
	await wait(0.1)
	var speed = tree.get_root_motion_position().length() * 120
	Engine.physics_ticks_per_second = 60
	between(speed / Rig.RUN_SPEED, 0.95, 1.05, "the speed over the clip's")


func test_root_motion_drives_a_blend_space():
	level()
	player(Vector3(0, 0, 28))
	var body = figure({root_motion = true}, true)
	add_tree(body, graph(line())).root_motion_track = ^"Skeleton3D:Root"
	brain_for(body, Vector3.ZERO, {run_speed = 7})
	await wait(1)
	var before = body.position
	await wait(2)
	between(
		flat_distance(body.position, before) / 2 / Rig.RUN_SPEED,
		0.9,
		1.1,
		"the speed over the clip's"
	)
