extends "res://tests/support/behaviour_case.gd"
## States that are made of steps.


func go_to(place, settings = {}):
	return Make.step(AIStep.ACTION_GO_TO, settings.merged({place = place}))


func say(title):
	return Make.step(AIStep.ACTION_SEND_SIGNAL, {signal_name = title})


func rest(seconds):
	return Make.step(AIStep.ACTION_WAIT, {wait_time = seconds})


func landmark(at, group):
	var node = marker(at)
	node.add_to_group(group)
	return node


func said(emissions):
	return emissions.map(func(emission): return emission[1])


func test_steps_run_in_order_and_end_with_finished():
	level()
	landmark(Vector3(20, 0, 0), "well")
	var well = landmark(Vector3(6, 0, 0), "well")
	var tower = landmark(Vector3(6, 0, 9), "tower")
	var rows = [Make.on(&"finished", &"wander", {from_states = ["fetch_water"]})]
	var brain = sentry(Vector3.ZERO, PEACEFUL.merged({transitions = rows}))
	var steps = [
		go_to(AIStep.PLACE_GROUP, {group = &"well"}),
		null,
		Make.step(AIStep.ACTION_FACE, {place = AIStep.PLACE_NODE, node = tower.get_path()}),
		say(&"there"),
		rest(1.5),
		say(&"rested"),
		Make.step(AIStep.ACTION_SET_FACT, {fact_name = &"water", fact_value = 3}),
		go_to(AIStep.PLACE_HOME, {run = true}),
	]
	var signals = record(Make.state(brain, "FetchWater", steps).signal_sent)
	await wait(0.2)
	brain.change_state(&"fetch_water")
	await until(func(): return signals, 6, "it gets there")
	between(flat_distance(brain.global_position, well.position), 0, 0.4, "its gap to the well")
	between(-brain.global_basis.z.z, 0.99, 1.01, "how it faces the tower")
	await until_state(brain, &"wander", 5)
	equal(said(signals), [&"there", &"rested"], "the signals")
	between(signals[1][0] - signals[0][0], 1.5, 1.6, "the wait")
	between(flat_distance(brain.global_position, Vector3.ZERO), 0, 0.4, "its gap to its home")
	equal(brain.get_fact(&"water"), 3.0, "the fact")


func test_it_follows_a_target_that_moves_and_attacks_it_once():
	level()
	var hero = player(Vector3(0, 0, -7))
	var rows = [Make.on(&"target_found", &"sneak_up"), Make.on(&"finished", &"flee")]
	var brain = sentry(Vector3.ZERO, {transitions = rows, walk_speed = 3, field_of_view = 360})
	var steps = [go_to(AIStep.PLACE_TARGET), say(&"boo"), Make.step(AIStep.ACTION_ATTACK)]
	var signals = record(Make.state(brain, "SneakUp", steps).signal_sent)
	var hits = record(brain.attack_hit)
	await wait(2, func(): hero.position.x += 2.0 * TICK)
	await until(func(): return signals, 4, "it gets there")
	between(flat_distance(brain.global_position, hero.position), 0.8, 1.5, "their gap")
	await until_state(brain, &"flee", 3)
	equal(hits.size(), 1, "its hits")


func test_a_step_that_cannot_be_done_sends_failed_and_skips_the_rest():
	level(40, [wall(0, -10, 6, 6, 5)])
	landmark(Vector3(0, 5, -10), "roof")
	var impossible = [
		go_to(AIStep.PLACE_GROUP, {group = &"nowhere"}),
		go_to(AIStep.PLACE_GROUP, {group = &"roof", run = true}),
		go_to(AIStep.PLACE_CLUE),
		Make.step(AIStep.ACTION_ATTACK),
		Make.step(AIStep.ACTION_USE_SPOT, {activity = &"nothing"}),
	]
	for step in impossible:
		var rows = [Make.on(&"failed", &"wander")]
		var brain = sentry(Vector3.ZERO, PEACEFUL.merged({transitions = rows}))
		var signals = record(Make.state(brain, "Try", [step, say(&"done")]).signal_sent)
		await wait(0.2)
		brain.change_state(&"try")
		await until_state(brain, &"wander", 6)
		equal(signals, [], "the signals")
		brain.get_parent().free()


func test_with_no_row_it_goes_on_with_its_life_and_a_held_state_repeats_slowly():
	level()
	var rows = [Make.row(&"shout", "angry")]
	var brain = sentry(Vector3.ZERO, PEACEFUL.merged({transitions = rows}))
	var signals = record(Make.state(brain, "Shout", [say(&"hey")]).signal_sent)
	brain.set_fact(&"angry", true)
	await wait(2.5)
	equal(signals.size(), 3, "the shouts in 2.5 s")
	brain.set_fact(&"angry", false)
	await until_state(brain, &"idle", 1.2)


func test_only_a_row_that_names_its_own_state_starts_that_again():
	level()
	var rows = [Make.on(&"again", &"nap", {from_states = ["nap"]}), Make.on(&"tired", &"nap")]
	var brain = sentry(Vector3.ZERO, PEACEFUL.merged({transitions = rows}))
	var starts = record(Make.state(brain, "Nap", [say(&"yawn"), rest(9)]).signal_sent)
	for turn in [[&"tired", 1], [&"tired", 1], [&"again", 2]]:
		brain.send_event(turn[0])
		await wait(0.2)
		equal(starts.size(), turn[1], "the starts after " + turn[0])


func test_an_event_from_enter_is_kept_and_steps_that_loop_are_named():
	level()
	var rows = [Make.on(&"bounce", &"ping", {from_states = ["gate"]})]
	for pair in [["ping", &"pong"], ["pong", &"ping"]]:
		rows.append(Make.on(&"finished", pair[1], {from_states = [pair[0]]}))
	var brain = sentry(Vector3.ZERO, PEACEFUL.merged({transitions = rows}))
	var source = 'extends AIState\nfunc _enter(_from): get_brain().send_event(&"bounce")'
	Build.scripted(Make.state(brain, "Gate", []), source)
	for title in ["Ping", "Pong"]:
		Make.state(brain, title, [rest(0)])
	brain.change_state(&"gate")
	await wait(3)
	expect_message('transitions[1] ("on finished") of its profile and transitions[2]')


func test_a_pause_stops_a_wait_and_a_load_goes_on_with_it():
	level()
	var brain = sentry(Vector3.ZERO, PEACEFUL)
	var signals = record(Make.state(brain, "Nap", [say(&"a"), rest(3), say(&"b")]).signal_sent)
	brain.change_state(&"nap")
	await wait(2)
	brain.get_parent().process_mode = PROCESS_MODE_DISABLED
	await wait(3)
	brain.get_parent().process_mode = PROCESS_MODE_INHERIT
	var saved = Build.through_json(brain.save_state())
	await until_state(brain, &"idle", 1.2)
	var start = now()
	brain.load_state(saved)
	await until_state(brain, &"idle", 1.2)
	equal(said(signals), [&"a", &"b", &"b"], "the signals")
	between(signals[2][0] - start, 0.9, 1.1, "the rest of the wait")


func test_a_handler_may_end_the_state_or_free_the_body():
	level()
	for react in [func(it): it.change_state(&"idle"), func(it): it.get_parent().queue_free()]:
		var brain = sentry(Vector3.ZERO, PEACEFUL)
		var state = Make.state(brain, "Talk", [say(&"a"), say(&"b")])
		var signals = record(state.signal_sent)
		state.signal_sent.connect(react.bind(brain).unbind(1))
		brain.change_state(&"talk")
		await wait(0.3)
		equal(said(signals), [&"a"], "the signals")


func test_a_clip_plays_once_or_loops_and_a_missing_one_is_named():
	level()
	var brain = Build.ready_made(self, "duellist", Vector3.ZERO, STILL.merged(PEACEFUL))
	var steps = []
	for clip in [{clip = &"slam"}, {clip = &"summon", loop_time = 3}, {clip = &"juggle"}]:
		steps += [Make.step(AIStep.ACTION_PLAY_CLIP, clip), say(clip.clip)]
	var signals = record(Make.state(brain, "Show", steps).signal_sent)
	var clips = brain.get_parent().find_children("*", "AnimationPlayer")[0]
	await wait(1)
	var start = now()
	brain.change_state(&"show")
	for expected in [[0.7, "slam"], [1.0, "summon"], [2.4, "summon"], [0.8, "idle"]]:
		await wait(expected[0])
		equal(clips.current_animation, expected[1], "the clip after %.1f s" % (now() - start))
	between(signals[0][0] - start, 1.35, 1.5, "the length of the first")
	expect_message('no animation "juggle"')


func test_a_step_that_is_set_up_wrongly_is_named():
	var brain = sentry(Vector3.ZERO, PEACEFUL)
	var steps = [
		go_to(AIStep.PLACE_NODE, {node = ^"Nowhere"}),
		Make.step(AIStep.ACTION_ATTACK, {attack_name = &"kick"}),
		Make.step(AIStep.ACTION_SET_FACT, {fact_name = &"health"}),
	]
	equal(Make.state(brain, "Wrong", steps).check_setup().size(), 3, "its warnings")
	await wait(0.1)
	for index in 3:
		expect_message("steps[%d] cannot be carried out" % index)
