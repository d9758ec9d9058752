extends "res://tests/support/parity_case.gd"
## Effects, damage types and resistances.


func speed_of(it):
	await wait(0.5)
	var start = it.at()
	await wait(1)
	return it.at().distance_to(start)


func test_a_burn_does_its_whole_damage_and_names_its_source():
	var play = func(settings, form):
		level()
		var source = player(Vector3(0, 0, 15))
		var it = one(settings)
		check(it.afflict(ready_effect("burn"), source), "it takes the effect")
		await wait(2.8)
		check(it.has_effect(&"Burn") and it.is_fighting(), form + " burns, and fights back")
		await wait(0.5)
		equal([it.health(), it.has_effect(&"burn")], [76.0, false], "the end for " + form)
	await in_every_form(play)


func test_stacks_add_up_to_their_limit_and_resistances_scale_or_refuse():
	var play = func(settings, form):
		level()
		player(Vector3(0, 0, 28))
		var it = one(settings.merged({resistances = {&"Poison": 0.5, &"fire": 0.0, &"ice": 2.0}}))
		for stack in 8:
			it.afflict(ready_effect("poison"))
		check(not it.afflict(ready_effect("burn")), "it refuses fire")
		await wait(7)
		between(it.health(), 69.99, 70.01, "the health of %s after five stacks" % form)
		for type in [&"fire", &"ice", &"other"]:
			it.hurt(10, null, type)
		between(it.health(), 39.99, 40.01, "its health after three hits")
	await in_every_form(play)


func test_a_slow_halves_its_speed_and_leaves_nothing_behind():
	var play = func():
		level(120)
		player(Vector3(0, 0, -50))
		var it = one({sight_range = 60, lose_range = 60, run_speed = 4})
		it.afflict(effect({effect_name = &"mud", speed_scale = 0.5, duration = 0}))
		await wait(1)
		var slow = await speed_of(it)
		check(it.cure(&"mud"), "it had the effect")
		return {slow = slow, cured = await speed_of(it)}
	await agree(play, {slow = [1.9, 2.1, 0.3], cured = [3.9, 4.1, 0.55]})


func test_a_short_stun_does_not_cut_a_long_one():
	var play = func(settings, form):
		level()
		player(Vector3(0, 0, -1.5))
		var it = one(settings.merged({attack_cooldown = 0.3}))
		it.afflict(effect({effect_name = &"stun", stuns = true, duration = 3}))
		await wait(0.5)
		it.afflict(effect({effect_name = &"stun", stuns = true, duration = 0.2}))
		between(await time_until(func(): return it.hits, 5), 2.7, 3.4, "the wait of " + form)
	await in_every_form(play)


func test_fear_drives_it_off_and_it_comes_back():
	var play = func(settings, form):
		level()
		var target = player(Vector3(0, 0, -1.5))
		var it = one(settings.merged({sight_range = 40, lose_range = 40}))
		await until(func(): return it.hits, 2, "it hits")
		it.afflict(ready_effect("fear"), target)
		await wait(3.5)
		equal([it.state(), it.hits.size()], [&"flee", 1], "the state and the hits of " + form)
		between(flat_distance(it.at(), target.position), 7, 25, "its distance")
		await until(func(): return it.hits.size() > 1, 8, "it hits again")
	await in_every_form(play)


func test_an_attack_leaves_its_effects_on_a_player_until_death():
	var play = func(settings, form):
		level()
		var health = player(Vector3(0, 0, -1.5)).get_node("AIHealth")
		health.resistances[&"ice"] = 0.5
		var signals = [record(health.effect_started), record(health.effect_ended)]
		var bite = {damage = 10, damage_type = &"ice", effects = ["slow", "burn"].map(ready_effect)}
		var it = one(settings.merged({attacks = [attack(bite)], attack_cooldown = 20}))
		await until(func(): return it.hits, 2, "it hits")
		equal([health.health, health.get_speed_scale()], [9995.0, 0.5], "the hit of " + form)
		await wait(1.1)
		equal(health.health, 9987.0, "the health after a second")
		health.health = 0
		health.health = 100
		await wait(1)
		equal([health.health, health.get_speed_scale()], [100.0, 1.0], "its next life")
		for emissions in signals:
			equal(emissions.map(func(each): return each[1]), [&"slow", &"burn"], "the signals")
	await in_every_form(play)


func test_effects_with_no_name_count_as_one_only_if_they_are_alike():
	var health = player(Vector3.ZERO).get_node("AIHealth")
	for scale in [0.5, 0.5, 0.25]:
		health.apply_effect(effect({speed_scale = scale}), null)
	equal(health.get_speed_scale(), 0.125, "its speed")
	health.apply_effect(null, null)
	expect_message("an AIEffect")
	await wait(3.1)
	equal(health.get_speed_scale(), 1.0, "its speed in the end")


func test_a_pause_holds_an_effect_and_a_save_keeps_what_is_left():
	process_mode = Node.PROCESS_MODE_PAUSABLE
	var play = func(settings, form):
		level()
		var health = player(Vector3(0, 0, 28)).get_node("AIHealth")
		var it = one(settings)
		await wait(0.1)
		it.afflict(ready_effect("burn"))
		health.apply_effect(ready_effect("burn"), null)
		await wait(1.2)
		get_tree().paused = true
		await wait(3)
		get_tree().paused = false
		between(it.health(), 92 - 8 * STRIDE, 92, "the health of %s after the pause" % form)
		equal(health.health, 9992.0, "the player's health")
		var saved = JSON.stringify(AIServer.save_world(self))
		await wait(3)
		equal(AIServer.load_world(self, JSON.parse_string(saved)), OK, "the result")
		check(it.has_effect(&"burn") and health.has_effect(&"burn"), "they burn again")
		await wait(3)
		between(it.health(), 75.99, 76.01, "the health of %s in the end" % form)
	await in_every_form(play)


func test_an_effect_that_kills_gives_the_kill_to_its_source():
	level()
	var source = player(Vector3(0, 0, 28))
	var it = one({max_health = 10})
	await wait(0.1)
	it.afflict(ready_effect("burn"), source)
	await until_state(it.brain, &"dead", 2)
	equal(it.brain.get_health().get_last_attacker(), source, "its killer")
	check(not it.has_effect(&"burn") and not it.afflict(ready_effect("burn")), "no effect is left")
