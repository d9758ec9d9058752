extends "res://tests/support/behaviour_case.gd"
## Corpses, alarms and shadows, for nodes and for members.

const GUARD = {faction = &"guards", search_time = 1, corpse_removal = EnemyProfile.CORPSE_KEEP}


func test_a_corpse_is_looked_into_once_even_after_a_load():
	var play = func(settings, form):
		var both = several([Vector3.ZERO, Vector3(0, 0, -6)], settings.merged(GUARD))
		var finds = record(both[0].holder().corpse_found)
		await wait(0.5)
		both[1].hurt(999)
		await until_in(both[0], &"investigate", 1, form)
		equal(both[0].history()[-1].reason, "saw an ally die", "the reason of " + form)
		await until(
			func(): return flat_distance(both[0].at(), both[1].at()) < 2, 5, "it goes there"
		)
		await until_in(both[0], &"idle", 15, form)
		AIServer.load_world(self, Build.through_json(AIServer.save_world(self)))
		await wait(5)
		equal([finds.size(), both[0].states().count(&"investigate")], [1, 1], form + "'s finds")
	await in_every_yard(play)


func test_a_hidden_corpse_is_found_only_when_it_shows():
	var play = func(settings, form):
		var bush = add(Make.shadow(Vector3(0, 0, -6)))
		var places = [Vector3.ZERO, Vector3(0, 0, -6), Vector3(6, 0, 0)]
		var all = several(places, settings.merged(GUARD))
		var stranger = one(settings.merged({faction = &"rats"}).merged(GUARD), Vector3(-3, 0, 0))
		var careless = one(
			settings.merged({notices_corpses = false}).merged(GUARD), Vector3(0, 0, 3)
		)
		await wait(0.3)
		for victim in [all[1], all[2], stranger]:
			victim.hurt(999)
		await wait(3)
		equal(all[0].states(), [], "what %s does" % form)
		bush.position.x = -20
		await until_in(all[0], &"investigate", 1, form)
		equal([all[0].history()[-1].reason, careless.states()], ["found a corpse", []], form)
	await in_every_yard(play, [wall(3, 0, 0.3, 6)])


func test_one_with_no_faction_minds_only_those_who_hunt_the_same():
	var play = func(settings, form):
		player(Vector3.DOWN * 900).add_to_group("deer")
		var hunts = func(group): return settings.merged({target_groups = [group]}, true)
		var witness = one(hunts.call("player"))
		for turn in [["deer", &"idle"], ["player", &"investigate"]]:
			var victim = one(hunts.call(turn[0]), Vector3(0, 0, -6))
			await wait(0.3)
			victim.hurt(999)
			await wait(1)
			equal(witness.state(), turn[1], "%s, when a hunter of %s dies" % [form, turn[0]])
	await in_every_yard(play)


func test_an_alarm_brings_its_faction_from_anywhere_and_nobody_else():
	var play = func(settings, form):
		var guard = one(settings.merged(GUARD), Vector3(20, 0, 20))
		var rat = one(settings.merged({faction = &"rats"}))
		await wait(0.3)
		AIServer.raise_alarm(&"guards", Vector3(-10, 0, 0))
		var is_there = func(): return flat_distance(guard.at(), Vector3(-10, 0, 0)) < 2
		await until(is_there, 10, form + " runs there")
		equal([guard.history()[0].reason, rat.states()], ["heard an alarm", []], "why, and the rat")
	await in_every_yard(play)
	AIServer.raise_alarm(&"gaurds", Vector3.ZERO)
	expect_message('not "gaurds"')


func test_a_shadow_hides_the_player_until_it_is_lit_or_they_come_near():
	var play = func(settings, form):
		settings.erase("target_groups")
		var hero = player(Vector3(0, 0, -6))
		var shadow = add(Make.shadow(hero.position))
		var it = one(settings)
		await wait(1)
		equal([it.state(), it.can_see(hero.position)], [&"idle", false], form + " in the dark")
		check(it.can_see(Vector3(3, 0, -6)), form + " sees the floor beside it")
		check(not it.can_see(Vector3(6, 0, 0)), form + " does not see through the wall")
		AIServer.set_visibility(hero, 0.5)
		equal(AIServer.get_effective_visibility(hero), 0.15, "the light meter")
		AIServer.set_visibility(hero, 1)
		shadow.get_child(0).disabled = true
		await until(it.is_fighting, 0.6, form + " sees once the shadow is off")
		shadow.get_child(0).disabled = false
		shadow.visibility = 0.3
		await until(func(): return it.hits, 3, form + " keeps a target that it has got near to")
	await in_every_yard(play, [wall(3, 0, 0.3, 3)])


func test_a_game_sends_one_to_investigate():
	var play = func(settings, form):
		var it = one(settings)
		var place = Vector3(7, 0, 0)
		it.holder().callv(&"investigate", [it.id, place] if it.horde else [place])
		await until(func(): return flat_distance(it.at(), place) < 1.5, 6, form + " goes there")
		equal(it.state(), &"investigate", "its state")
	await in_every_yard(play)


func test_a_state_that_is_asleep_sees_nothing_and_still_hears():
	level()
	var brain = sentry(Vector3.ZERO)
	Make.state(brain, "Doze", [], {asleep = true, interruptible = true})
	brain.change_state(&"doze")
	player(Vector3(0, 0, -3))
	await wait(2)
	equal(brain.get_state(), &"doze", "its state")
	AIServer.make_noise(Vector3(0, 0, -3), 9, null)
	await until_state(brain, &"pursuit", 1)
