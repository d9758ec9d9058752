extends "res://tests/support/character_case.gd"
## A rigged model with a plain AnimationPlayer.


func test_clips_are_found_by_a_packs_names_and_varied():
	level()
	player(Vector3(0, 0, 9))
	var body = figure()
	var played = record(clips(body).animation_started)
	var brain = brain_for(body)
	await wait(9)
	brain.take_damage(1000, null)
	await wait(1)
	var names = played.map(func(entry): return String(entry[1]))
	for clip in ["Running_A", "1H_Attack_Chop", "1H_Attack_Stab", "Idle", "Death_A"]:
		check(clip in names, "it plays " + clip)
	between(tilt(body, "Root"), -1.51, -1.49, "the corpse's tilt")
	equal(
		clips(body).get_animation("Running_A").loop_mode, Animation.LOOP_NONE, "the clip's own mode"
	)


func test_feet_do_not_slide_at_any_speed_or_scale():
	level()
	player(Vector3(0, 0, 28))
	for row in [[1.0, 2.0], [1.0, 5.0], [2.0, 4.0]]:
		var body = figure()
		body.get_node("Figure").scale *= row[0]
		brain_for(body, Vector3.ZERO, {walk_speed = 1, run_speed = row[1]})
		await wait(1)
		between(await foot_slide(body, 1.5), 0, row[1] * 0.1, "the slide for %s" % [row])
		body.free()


func test_backing_away_and_strafing_have_their_own_gaits():
	level()
	var body = figure()
	var brain = brain_for(body, Vector3.ZERO, {run_speed = 2})
	brain.turn_body = false
	var ways = {
		Walking_Backwards = Vector3.FORWARD,
		Strafe_Left = Vector3.RIGHT,
		Strafe_Right = Vector3.LEFT
	}
	for clip in ways:
		var target = player(body.position + ways[clip] * 15)
		await until_playing(body, clip, 2)
		await wait(0.5)
		between(await foot_slide(body, 0.6), 0, 0.2, "the slide of " + clip)
		target.free()


func test_with_no_clip_for_backing_away_the_walk_is_reversed():
	level()
	player(Vector3(0, 0, -20))
	var body = figure({back_animation = &""})
	brain_for(body, Vector3.ZERO, {run_speed = 2}).turn_body = false
	await wait(1)
	between(await foot_slide(body, 1.5), 0, 0.2, "the slide")


func test_a_hit_does_not_stop_the_legs():
	level()
	player(Vector3(0, 0, 28))
	var body = figure()
	var brain = brain_for(body)
	await wait(1)
	brain.take_damage(1, null)
	await wait(0.12)
	between(tilt(body, "Chest"), -0.6, -0.2, "the chest's tilt")
	between(await foot_slide(body, 0.3), 0, 0.4, "the slide")


func test_a_model_with_no_hit_clip_rocks_back():
	level()
	var body = figure({hit_animation = &"", flinch_angle = 20})
	var brain = brain_for(body)
	await wait(0.1)
	brain.take_damage(1, null)
	await wait(0.1)
	between(body.to_local(bone_place(body, "Head")).z, -0.55, -0.4, "how far the head goes")
	await wait(0.4)
	check(body.get_node("Figure").transform.is_equal_approx(Transform3D()), "it is upright again")


func test_a_crowd_is_out_of_step():
	level()
	var bodies = [figure(), figure(), figure(), figure(), figure(), figure()]
	for index in bodies.size():
		brain_for(bodies[index], Vector3(index * 2, 0, 0))
	await wait(0.2)
	var times = bodies.map(func(body): return clips(body).current_animation_position)
	between(times.max() - times.min(), 0.5, 2, "the spread of the idles")


func test_each_attack_strikes_as_its_windup_ends():
	level()
	player(Vector3(0, 0, 1.5))
	var body = figure({fit_attack_to_windup = true})
	var brain = brain_for(body, Vector3.ZERO, {attack_windup = 0.4, attack_cooldown = 1.2})
	for swing in 6:
		await brain.attack_hit
		between(tilt(body, "ArmR"), -1.5, -0.9, "the arm in " + clips(body).assigned_animation)


func test_the_games_speed_scale_and_pause_are_kept():
	level()
	var body = figure()
	var brain = brain_for(body)
	clips(body).speed_scale = 0.25
	await wait(0.1)
	var before = clips(body).current_animation_position
	await wait(1)
	between(fposmod(clips(body).current_animation_position - before, 2), 0.24, 0.26, "the playback")
	clips(body).pause()
	before = clips(body).current_animation_position
	brain.take_damage(1, null)
	await wait(0.3)
	equal(
		[clips(body).is_playing(), clips(body).current_animation_position],
		[false, before],
		"paused"
	)
	clips(body).play()
	await until_playing(body, "Hit_A", 0.1)


func test_a_library_that_comes_later_and_a_plain_dictionary_are_used():
	level()
	var body = figure()
	var brain = brain_for(body)
	await wait(0.1)
	var library = AnimationLibrary.new()
	library.add_animation("mixamo_com", clips(body).get_animation("Cheer").duplicate())
	clips(body).add_animation_library("Dancing", library)
	var plain = {"idle": "dancing"}
	body.get_node("AIAnimator").set("state_animations", plain)
	await until_playing(body, "Dancing/mixamo_com", 0.1)
	equal(brain.get_state(), &"idle", "the state")


func test_what_is_missing_is_one_warning_for_all_copies_that_lists_the_clips():
	level()
	for index in 3:
		brain_for(figure({death_animation = &"perish"}), Vector3(index * 2, 0, 0))
	await wait(2)
	expect_message(
		'"perish" for death_animation. Add it, or correct or clear the property. The model has: 1H'
	)


func test_a_broken_model_gets_one_message_with_the_cause():
	level()
	var breakages = {
		"has no clips": func(body): clips(body).remove_animation_library(""),
		"has no Skeleton3D": func(body): skeleton(body).free(),
		"lead to no node": func(body): skeleton(body).name = "Bones",
		"root_node of": func(body): clips(body).root_node = ^"Nowhere",
	}
	for cause in breakages:
		var body = figure()
		breakages[cause].call(body)
		brain_for(body)
		await wait(1.5)
		expect_message(cause)
		equal(body.get_node("AIAnimator").check_setup().size(), 1, "the editor's warnings")
		body.free()


func test_root_motion_takes_the_body_round_a_corner_at_the_clips_speed():
	level(30, [wall(0, 0, 8, 1)])
	for track in [^"", ^"Skeleton3D:Root"]:
		var target = player(Vector3(0, 0, 5))
		var body = figure({root_motion = true}, true)
		clips(body).root_motion_track = track
		var brain = brain_for(
			body, Vector3(0, 0, -5), {run_speed = 7, require_line_of_sight = false}
		)
		var seen = {way = 0.0, last = body.position, drift = 0.0}
		var watch = func():
			seen.way += flat_distance(body.position, seen.last)
			seen.last = body.position
			seen.drift = maxf(seen.drift, flat_distance(bone_place(body, "Hips"), body.position))
		await wait(0.6, watch)
		seen.way = 0.0
		await wait(2.5, watch)
		between(seen.way / 2.5 / Rig.RUN_SPEED, 0.9, 1.1, "the speed over the clip's")
		between(seen.drift, 0, 0.05, "how far the model leaves its body")
		await until_state(brain, &"attack", 3)
		body.free()
		target.free()


func test_root_motion_with_clips_on_the_spot_is_a_mistake():
	level()
	brain_for(figure({root_motion = true}))
	await wait(1)
	expect_message("played on the spot")


func test_the_head_follows_the_target_and_lets_go():
	level()
	var target = player(Vector3(4, 0, 4))
	var body = add(made_enemy(false))
	var brain = body.get_node("EnemyFSM")
	Build.with(brain.profile, ALL_SEEING.merged({run_speed = 0}))
	brain.turn_body = false
	var head = head_mount(body)
	await wait(1)
	between(rad_to_deg(head.global_rotation.y), 40, 50, "the head's turn")
	target.free()
	await wait(1)
	between(rad_to_deg(head.global_rotation.y), -1, 1, "the turn with no target")


func test_a_duplicate_of_a_running_enemy_is_animated():
	level()
	var body = figure()
	brain_for(body)
	await wait(0.1)
	var copy = add(Build.with(body.duplicate(), {position = Vector3(3, 0, 0)}))
	await wait(0.1)
	var before = clips(copy).current_animation_position
	await wait(0.5)
	between(fposmod(clips(copy).current_animation_position - before, 2), 0.48, 0.52, "the playback")


func test_a_made_enemy_has_the_health_of_its_profile():
	level()
	var body = made_enemy(false)
	var brain = body.get_node("EnemyFSM")
	brain.profile.max_health = 300
	add(body)
	equal(brain.get_health().health, 300.0, "its health at once")
	await wait(0.1)
	brain.profile.max_health = 40
	await wait(0.1)
	equal(body.get_node("AIHealth").health, 40.0, "its health after the profile changed")
	body.get_node("AIHealth").use_profile_health = false
	brain.profile.max_health = 70
	await wait(0.1)
	equal(body.get_node("AIHealth").health, 40.0, "its own health")


func test_health_follows_the_profile_again_when_switched_back_on():
	level()
	var body = made_enemy(false)
	body.get_node("EnemyFSM").profile.max_health = 300
	add(body)
	await wait(0.1)
	var health = body.get_node("AIHealth")
	health.use_profile_health = false
	health.max_health = 50
	health.use_profile_health = true
	await wait(0.6)
	equal(health.max_health, 300.0, "its maximum")
