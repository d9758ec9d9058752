extends "res://tests/support/parity_case.gd"
## Moves with which a player would like to switch an enemy off.

const TOUGH = {max_health = 100000}


func test_a_stream_of_small_hits_does_not_keep_it_away():
	var play = func(settings, form):
		level()
		var hero = player(Vector3(0, 0, 9))
		var it = one(settings.merged(TOUGH).merged({stagger_threshold = 1}))
		for shot in 100:
			it.hurt(2, hero)
			await wait(0.1)
		check(it.hits.size() >= 2, "it hits back %d times, as %s" % [it.hits.size(), form])
	await in_every_form(play)


func test_a_player_who_shoots_from_a_corner_and_ducks_is_answered():
	var play = func(settings, form):
		level(40, [wall(-5, 1, 10, 0.5)])
		var hero = player(Vector3(-1.5, 0, 0))
		var rifle = {attack_type = 1, attack_range = 14, detection_time = 2}
		var it = one(settings.merged(TOUGH).merged(rifle), Vector3(0, 0, 9))
		for peek in 5:
			hero.position.x = 1
			it.hurt(1, hero)
			await wait(0.3)
			hero.position.x = -1.5
			await wait(1.5)
		check(it.hits.size() > 0, "it hits back, as " + form)
	await in_every_form(play)


func test_it_leaves_a_dead_player_alone_and_hunts_the_same_one_when_revived():
	var play = func(settings, form):
		level()
		var health = player(Vector3(0, 0, 3)).get_node("AIHealth")
		health.health = 15
		var it = one(settings)
		await wait(8)
		equal([it.hits.size(), it.is_fighting()], [2, false], "its hits and mood, as " + form)
		health.health = 100
		await until(func(): return it.hits.size() > 2, 4, "it attacks again, as " + form)
	await in_every_form(play)


func test_a_blow_dies_with_whoever_winds_it_up():
	var play = func(settings, form):
		for delay in [0.1, 0.4]:
			level()
			var hero = player(Vector3(0, 0, -1.2))
			var it = one(settings.merged({attack_windup = 1}))
			await until(func(): return it.state() == &"attack", 2, "it winds up")
			await wait(delay)
			it.hurt(1000, hero)
			await wait(2)
			equal(it.hits, [], "its hits, as " + form)
			await clear()
	await in_every_form(play)


func test_a_shove_does_not_put_it_into_a_wall():
	var play = func(settings, form):
		level(30, [wall(0, -2, 10, 0.1), wall(2, 0, 0.1, 10)])
		player(Vector3.DOWN * 900)
		var it = one(settings)
		for push in [Vector3(0, 0, -40), Vector3(40, 0, -40), Vector3(70, 0, -60)]:
			it.push(push)
			await wait(0.8)
			check(it.at().x < 1.7 and it.at().z > -1.7, "it is at %s, as %s" % [it.at(), form])
	await in_every_form(play)


func test_two_that_turn_slowly_do_not_circle_each_other_for_ever():
	var play = func(settings, form):
		level()
		var slow = settings.merged(TOUGH).merged({turn_speed = 45, attack_while_moving = true})
		var pair = [0, 1].map(
			func(side):
				var sides = {faction = str(side), target_groups = [str(1 - side)]}
				return one(slow.merged(sides), Vector3(side * 3, 0, side * 4))
		)
		await wait(15)
		check(pair.all(func(it): return it.hits.size() >= 3), "both hit, as " + form)
	await in_every_form(play)


func test_one_that_is_shut_out_of_its_home_still_fights():
	var play = func(settings, form):
		one_way()
		var hero = player(Vector3(0, 0, -4))
		var it = one(settings.merged({leash_distance = 12, leash_heals = true}), Vector3(0, 0, 4))
		await until(func(): return it.hits.size() > 0, 5, "it comes through")
		in_doorway(AINavVolume.new(), {size = DOORWAY})
		hero.position.y = -900
		await wait(25)
		check(it.state() != &"returning", "it has stopped going home, as " + form)
		it.hits.clear()
		hero.position = it.at() + Vector3(0, 0, -3)
		await until(func(): return it.hits.size() > 0, 4, "it attacks again, as " + form)
	await in_every_form(play)


func test_only_one_who_is_aware_dodges_a_blow_from_behind():
	level()
	var hero = player(Vector3(0, 0, 1.5))
	var brain = sentry(Vector3.ZERO, {dodge_chance = 1, attack_cooldown = 99})
	await wait(1)
	brain.take_damage(30, hero)
	equal(brain.get_health().health, 70.0, "its health after the stab")
	await wait(3)
	brain.take_damage(30, hero)
	equal(brain.get_health().health, 70.0, "its health after the second blow")
