extends "res://tests/support/behaviour_case.gd"
## A profile's own transitions, for nodes and for members.


func test_a_condition_leads_to_a_state_and_holds_it():
	var play = func(settings, form):
		var hero = player(Vector3(0, 0, -1.2))
		settings.transitions = [Make.row(&"flee", "health < 0.3 and has_target")]
		settings.erase("target_groups")
		var it = one(settings)
		await until_in(it, &"attack", 2, form)
		it.hurt(70, hero)
		await wait(0.5)
		check(it.is_fighting(), form + " fights on at exactly 0.3")
		it.hurt(5, hero)
		await until_in(it, &"flee", 0.5, form)
		equal(it.history()[-1].reason, "transitions[0]: health < 0.3 and has_target", "the reason")
		await wait(1.5)
		between(flat_distance(it.at(), hero.position), 4, 20, "how far %s has run" % form)
		equal(it.states().count(&"flee"), 1, "the flights of " + form)
	await in_every_yard(play)


func test_a_row_comes_before_the_built_in_ones():
	var play = func(settings, form):
		player(Vector3(0, 0, -4))
		AIServer.set_fact(&"night", true)
		settings.transitions = [Make.row(&"idle", "night")]
		settings.erase("target_groups")
		var it = one(settings)
		await wait(2)
		equal(it.states(), [], "what %s does at night" % form)
		AIServer.set_fact(&"night", false)
		await until(it.is_fighting, 0.5, form + " fights by day")
	await in_every_yard(play)


func test_an_event_is_used_once_and_heeds_states_conditions_and_cooldowns():
	var play = func(settings, form):
		var only = {from_states = ["Idle"], cooldown = 3, condition = "not deaf"}
		settings.transitions = [Make.on(&"Whistle", &"wander", only), Make.on(&"halt", &"idle")]
		var it = one(settings)
		it.set_fact(&"deaf", true)
		for turn in [[&"whistle", &"idle"], [&"other", &"idle"]]:
			it.send(turn[0])
			await wait(0.3)
			it.set_fact(&"deaf", false)
			equal(it.state(), turn[1], "%s after %s" % [form, turn[0]])
		for turn in [[&"whistle", &"wander"], [&"halt", &"idle"], [&"whistle", &"idle"]]:
			it.send(turn[0])
			await wait(0.3)
			equal(it.state(), turn[1], "%s after %s" % [form, turn[0]])
		await wait(3)
		equal(it.state(), &"idle", form + " once the cooldown is over")
		it.send(&"whistle")
		await until_in(it, &"wander", 0.3, form)
	await in_every_yard(play)


func test_facts_keep_their_kind_and_an_own_one_hides_a_shared_one():
	var play = func(settings, form):
		settings.transitions = [Make.row(&"wander", 'weather == "rain"')]
		AIServer.set_fact(&"weather", "rain")
		var both = several([Vector3.ZERO, Vector3.RIGHT * 5], settings)
		both[1].set_fact(&"weather", &"sun")
		await wait(0.4)
		equal(both.map(func(it): return it.state()), [&"wander", &"idle"], "the states as " + form)
		for value in [true, 2.5, 'a "b"', null]:
			both[0].set_fact(&"mood", value)
			equal(both[0].fact(&"Mood"), value, "the fact of " + form)
		both[1].hurt(25)
		var built_in = [&"health", &"has_target", &"target_distance"].map(both[1].fact)
		equal(built_in, [0.75, false, INF], "the built-in facts of " + form)
	await in_every_yard(play)


func test_a_wrong_fact_is_refused():
	var brain = sentry(Vector3.ZERO, PEACEFUL)
	var wrong = [[&"health", 1, "built-in"], [&"", 1, "1 to 64"], [&"mood", self, "a bool"]]
	for call in wrong + [[&"mood", NAN, "finite"], [&"mood", "x".repeat(257), "256"]]:
		brain.set_fact(call[0], call[1])
		expect_message(call[2])
	equal(brain.get_fact(&"mood"), null, "the fact")


func test_each_mistake_is_one_message_with_its_row_and_its_place():
	var wrong = {
		'transitions[1] of its profile reads the fact "helth" at character 16':
		Make.row(&"flee", "has_target and helth < 0.3"),
		'transitions[2] of its profile has "flea" in to_state': Make.row(&"flea"),
		'"health <" is wrong at character 9': Make.row(&"flee", "health <"),
		'"OS.kill(1)" is wrong at character 3': Make.row(&"flee", "OS.kill(1)"),
		"longer than 256": Make.row(&"flee", "1 + ".repeat(100000) + "1"),
		"more than 16 deep": Make.row(&"flee", "(".repeat(17) + "1" + ")".repeat(17)),
		"transitions[7] of its profile is ignored, because it has no to_state": Make.row(&""),
		'Write "corpse_found"': Make.on(&"corpse_fuond", &"flee"),
		'"never_set" at character 1': Make.row(&"flee", "never_set"),
	}
	var play = func(settings, form):
		settings.transitions = [null] + wrong.values() + [Make.row(&"wander", "state_time > 1")]
		var all = several([Vector3.ZERO, Vector3.RIGHT * 3], settings)
		equal(all[0].holder().check_setup().size(), wrong.size() - 1, "the editor's warnings")
		await wait(5)
		wrong.keys().map(expect_message)
		check(&"wander" in all[0].states() and &"flee" not in all[0].states(), form + " goes on")
	await in_every_yard(play)


func test_rows_that_loop_are_named_once_and_slowed():
	var play = func(settings, form):
		settings.transitions = [
			Make.row(&"wander", "health > 0", {from_states = ["idle"]}),
			Make.row(&"idle", "health > 0.5", {from_states = ["wander"]}),
		]
		var it = one(settings)
		await wait(8)
		expect_message(
			'transitions[0] ("health > 0") of its profile and transitions[1] ("health > 0.5")'
		)
		var recent = it.history().filter(func(entry): return entry.seconds_ago < 3)
		between(recent.size(), 3, 8, "the changes of %s in 3 s" % form)
	await in_every_yard(play)


func test_no_row_ends_a_stun_or_a_death():
	var play = func(settings, form):
		settings.transitions = [Make.row(&"wander")]
		var it = one(settings)
		it.afflict(effect({stuns = true, duration = 1}))
		await wait(0.7)
		equal(it.state(), &"stagger", "the stunned " + form)
		await until_in(it, &"wander", 1.5, form)
		it.hurt(999)
		await wait(0.5)
		equal(it.state(), &"dead", "the dead " + form)
	await in_every_yard(play)


func test_a_veto_is_asked_and_an_edit_is_followed():
	level()
	var brain = sentry(Vector3.ZERO, PEACEFUL)
	var source = "extends EnemyFSM\nvar allows = false\nfunc _allow_transition(_a, _b): return allows"
	Build.scripted(brain, source)
	brain.profile.transitions.append(Make.row(&"wander", "health < 0.5"))
	await wait(1)
	brain.profile.transitions[0].condition = "health > 0.5"
	await wait(1)
	equal(brain.get_state(), &"idle", "its state under the veto")
	brain.allows = true
	await until_state(brain, &"wander", 0.1)


func test_history_tells_of_states_targets_and_attacks():
	var play = func(settings, form):
		settings.erase("target_groups")
		var far = attack({attack_name = &"bolt", attack_type = 1, min_range = 20, max_range = 30})
		settings.attacks = [attack({attack_name = &"bite"}), far]
		var it = one(settings, Vector3(3, 0, 0))
		await wait(1)
		Build.with(player(Vector3(3, 0, -5)), {name = "Hero"})
		await wait(60)
		var all = it.history(true)
		between(all.size(), 4, 20, "the entries of " + form)
		var first = it.history()[0]
		equal([first.from, first.to], [&"idle", &"pursuit"], "how the fight of %s began" % form)
		between(first.time, 1, 1.5, "when that was")
		between(first.seconds_ago, 59.4, 60.1, "how long ago")
		between(flat_distance(first.position, Vector3(3, 0, 0)), 0, 0.3, "where")
		var reasons = "\n".join(all.map(func(entry): return entry.reason))
		for part in ["its target is Hero", '"bite" was chosen', '"bolt" had the target inside']:
			check(part in reasons, "%s says %s, in: %s" % [form, part, reasons])
	await in_every_yard(play)


func test_facts_cooldowns_and_history_survive_a_save():
	var play = func(settings, form):
		settings.transitions = [
			Make.on(&"go", &"wander", {cooldown = 50}), Make.on(&"halt", &"idle")
		]
		var it = one(settings)
		it.set_fact(&"gold", 7)
		AIServer.set_fact(&"weather", "rain")
		for event in [&"go", &"halt"]:
			it.send(event)
			await wait(0.3)
		var saved = Build.through_json(AIServer.save_world(self))
		var past = it.states()
		it.set_fact(&"gold", 0)
		AIServer.set_fact(&"weather", null)
		AIServer.set_fact(&"night", true)
		await wait(1)
		equal(AIServer.load_world(self, saved), OK, "the load")
		equal([&"gold", &"weather", &"night"].map(it.fact), [7.0, "rain", null], form + "'s facts")
		it.send(&"go")
		await wait(0.5)
		equal(it.states(), past, "the history of " + form)
	await in_every_yard(play)


func test_a_pooled_enemy_starts_with_no_facts_and_no_past():
	level()
	var body = Build.capsule()
	body.add_child(Build.with(EnemyFSM.new(), {name = "Brain"}))
	var spawner = add(
		Build.with(EnemySpawner.new(), {enemy_scene = Build.pack(body), autostart = false})
	)
	var hero = player(Vector3(0, 0, -3))
	var first = spawner.spawn_at(Vector3.ZERO)
	first.get_node("Brain").set_fact(&"gold", 7)
	first.get_node("Brain").take_damage(1, hero)
	await wait(1)
	check(first.get_node("Brain").get_history(), "it has a past")
	spawner.despawn(first)
	await wait(0.2)
	equal(spawner.spawn_at(Vector3.ZERO), first, "the next one")
	var brain = first.get_node("Brain")
	equal([brain.get_fact(&"gold"), brain.get_history(true)], [null, []], "what it remembers")


func test_a_member_keeps_its_facts_and_its_past_as_a_node_and_back():
	level()
	var body = Build.capsule()
	body.add_child(EnemyFSM.new())
	var node = horde({}, {enemy_scene = Build.pack(body), promote_distance = 4})
	var it = Subject.new(node, node.spawn(Vector3.ZERO))
	it.set_fact(&"gold", 7)
	var hero = player(Vector3(0, 0, -9))
	await until(func(): return node.get_enemy_node(it.id), 3, "it is promoted")
	equal([it.fact(&"gold"), it.states()[0]], [7.0, &"pursuit"], "what the node knows")
	it.set_fact(&"gold", 8)
	hero.position.x = 15
	await until(func(): return not node.get_enemy_node(it.id), 3, "it goes back")
	equal([it.fact(&"gold"), it.states()[0]], [8.0, &"pursuit"], "what the member knows")
