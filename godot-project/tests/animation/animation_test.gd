extends "res://tests/support/case.gd"

const CLIPS = ["Idle", "Walk", "Run", "Attack", "Hit", "Death", "Strut"]


func animated_body(with_tree):
	var body = Build.capsule()
	var library = AnimationLibrary.new()
	var machine = AnimationNodeStateMachine.new()
	for clip in CLIPS:
		var length = 100.0 if clip == "Run" else 0.5
		library.add_animation(clip, Build.with(Animation.new(), {length = length}))
		machine.add_node(clip, Build.with(AnimationNodeAnimation.new(), {animation = clip}))
	var mixer = AnimationPlayer.new()
	if with_tree:
		mixer.free()
		mixer = Build.with(AnimationTree.new(), {tree_root = machine})
	mixer.name = "Mixer"
	mixer.add_animation_library("", library)
	body.add_child(mixer)
	body.add_child(Build.with(AIAnimator.new(), {name = "Animator"}))
	return body


func playing(body):
	var mixer = body.get_node("Mixer")
	if mixer is AnimationTree:
		var playback = mixer.get("parameters/playback")
		return [String(playback.get_current_node()), playback.get_current_play_position()]
	if not mixer.assigned_animation:
		return ["", 0.0]
	return [String(mixer.assigned_animation), mixer.current_animation_position]


func until_playing(body, clip, seconds):
	await until(func(): return playing(body)[0] == clip, seconds, "it plays " + clip)


func test_states_map_to_clips_and_to_tree_states():
	level()
	for with_tree in [false, true]:
		var body = animated_body(with_tree)
		var brain = sentry(Vector3.ZERO, {field_of_view = 360, wander_radius_min = 9}, body)
		await until_playing(body, "Idle", 0.1)
		brain.take_damage(1, null)
		await until_playing(body, "Hit", 0.1)
		await until_playing(body, "Idle", 0.7)
		brain.change_state(&"wander")
		await until_playing(body, "Walk", 0.2)
		body.get_node("Animator").state_animations[&"wander"] = &"strut"
		await until_playing(body, "Strut", 0.1)
		var target = player(body.position + Vector3(8, 0, 0))
		await until_playing(body, "Run", 0.5)
		await until_playing(body, "Attack", 3)
		await until_playing(body, "Idle", 0.7)
		await until_playing(body, "Attack", 0.7)
		brain.take_damage(100, null)
		await wait(1.5)
		equal(playing(body)[0], "Death", "the last clip")
		body.free()
		target.free()


func test_playback_follows_ground_speed():
	level()
	player(Vector3(0, 0, -28))
	for with_tree in [false, true]:
		var body = animated_body(with_tree)
		body.get_node("Animator").run_animation_speed = 4
		sentry(Vector3.ZERO, {run_speed = 6, sight_range = 30, lose_range = 30}, body)
		await wait(1)
		var before = playing(body)[1]
		await wait(1)
		between(playing(body)[1] - before, 1.45, 1.55, "a second of playback")
		body.free()


func test_an_animator_with_nothing_to_play_says_so_once():
	level()
	var body = Build.capsule()
	body.add_child(AIAnimator.new())
	sentry(Vector3.ZERO, {}, body)
	await wait(0.5)
	expect_message("no AnimationPlayer")


func test_debug_draw_shows_state_destination_ranges_and_cone():
	level()
	var brain = sentry(Vector3.ZERO)
	brain.debug_draw = true
	brain.change_state(&"wander")
	await wait(0.1)
	var drawing = brain.get_node("DebugDraw")
	equal(drawing.get_child(0).text, "wander", "the label")
	var arrays = drawing.mesh.surface_get_arrays(0)
	var points = {}
	for index in arrays[Mesh.ARRAY_VERTEX].size():
		points.get_or_add(Build.pure(arrays[Mesh.ARRAY_COLOR][index]), []).append(
			arrays[Mesh.ARRAY_VERTEX][index]
		)
	var reach = func(color):
		return points[color].map(flat_distance.bind(brain.global_position)).max()
	between(reach.call(Color.RED), 1.99, 2.01, "the attack's range")
	between(reach.call(Color.GREEN), 11.99, 12.01, "the green circle")
	between(reach.call(Color.YELLOW), 9.99, 10.01, "the sight range and the cone")
	var misses = points[Color.CYAN].map(flat_distance.bind(brain.get_destination()))
	between(misses.min(), 0, 0.01, "the line's end")
	brain.debug_draw = false
	await wait(0.1)
	check(not is_instance_valid(drawing), "it is removed")


func test_an_animator_can_be_freed_by_the_animation_that_it_starts():
	level()
	var body = animated_body(false)
	var free_it = func(_clip): body.get_node("Animator").free()
	body.get_node("Mixer").animation_started.connect(free_it, CONNECT_ONE_SHOT)
	sentry(Vector3.ZERO, {}, body)
	await wait(0.2)
	equal([body.has_node("Animator"), playing(body)[0]], [false, "Idle"], "what is left")


func test_a_paused_animator_starts_nothing():
	level()
	var body = animated_body(false)
	var brain = sentry(Vector3.ZERO, {}, body)
	await until_playing(body, "Idle", 0.1)
	body.get_node("Animator").process_mode = PROCESS_MODE_DISABLED
	brain.take_damage(100, null)
	await wait(0.2)
	equal(playing(body)[0], "Idle", "the clip")
	body.get_node("Animator").process_mode = PROCESS_MODE_INHERIT
	await until_playing(body, "Death", 0.1)


func test_a_body_that_the_game_moves_plays_the_gait_that_it_wants():
	level()
	player(Vector3(0, 0, -9))
	var body = animated_body(false)
	sentry(Vector3(2, 0, -1), {}, body).move_body = false
	await until_playing(body, "Run", 0.5)
	between(body.get_node("Mixer").speed_scale, 0.99, 1.01, "the playback speed")


func test_a_load_stands_the_dead_up_and_lays_them_down_at_once():
	level()
	for with_tree in [false, true]:
		var body = animated_body(with_tree)
		var model = Build.with(Node3D.new(), {name = "Model"})
		body.add_child(model)
		var library = body.get_node("Mixer").get_animation_library("")
		library.add_animation("RESET", Animation.new())
		for clip in [library.get_animation("RESET"), library.get_animation("Death")]:
			clip.track_set_path(clip.add_track(Animation.TYPE_VALUE), "Model:rotation:x")
			clip.track_insert_key(0, 0, 0.0)
		library.get_animation("Death").track_insert_key(0, 0.5, 1.5)
		var brain = sentry(Vector3.ZERO, {target_groups = []}, body)
		await wait(0.2)
		var saves = [brain.save_state()]
		brain.take_damage(1000, null)
		await wait(1)
		saves.append(brain.save_state())
		for index in 2:
			brain.load_state(saves[index])
			await wait(0.05)
			between(
				model.rotation.x - index * 1.5, -0.01, 0.01, "its tilt, with tree %s," % with_tree
			)
		body.free()


func test_a_death_that_is_the_only_clip_plays_from_its_start():
	level()
	var body = animated_body(false)
	body.get_node("Animator").idle_animation = &""
	var brain = sentry(Vector3.ZERO, {target_groups = []}, body)
	await wait(0.5)
	brain.take_damage(1000, null)
	await wait(0.1)
	between(playing(body)[1], 0.05, 0.15, "the position in the clip")
