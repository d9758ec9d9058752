extends "res://tests/support/parity_case.gd"
## Combos, recovery, poise, contact damage, volleys and attacks on death.

const RARE = {attack_cooldown = 20}


func link(title, next, damage, settings = {}):
	var own = {attack_name = title, next_attack = next, damage = damage, windup = 0.4}
	return attack(own.merged(settings, true).merged({weight = 1 if damage == 1 else 0}))


func three_hits():
	return [link(&"a", &"b", 1), link(&"b", &"c", 2), link(&"c", &"", 3)]


func test_a_combo_comes_in_order_with_no_cooldown_between():
	var play = func(settings, form):
		level()
		player(Vector3(0, 0, -1.5))
		var it = one(settings.merged(RARE).merged({attacks = three_hits()}))
		await wait(5)
		if equal(damages(it), [1.0, 2.0, 3.0], "the hits of " + form):
			between(it.hits[2].time - it.hits[0].time, 1.1, 1.5, "its length for " + form)
	await in_every_form(play)


func test_a_combo_that_loops_ends_and_a_missing_link_is_named_once():
	level()
	player(Vector3(0, 0, -1.5))
	var looping = one(RARE.merged({attacks = [link(&"a", &"b", 1), link(&"b", &"a", 2)]}))
	var broken = one(RARE.merged({attacks = [link(&"a", &"lost", 1)]}), Vector3(1, 0, -1))
	await wait(5)
	equal([damages(looping), damages(broken)], [[1.0, 2.0], [1.0]], "the hits")
	expect_message("lost")


func test_each_attack_of_a_combo_starts_and_finishes_and_an_order_picks_one():
	level()
	var target = player(Vector3(0, 0, -1.5))
	var it = one({attacks = three_hits(), chase_on_sight = false})
	var finished = []
	it.brain.attack_finished.connect(func(): finished.append(it.brain.get_attack_name()))
	var ends = record(it.brain.order_finished)
	await wait(0.1)
	it.brain.order_attack(target, &"b")
	await until(func(): return ends, 3, "the order ends")
	equal([finished, damages(it), ends[0][1]], [[&"b", &"c"], [2.0, 3.0], true], "the outcome")
	it.brain.order_attack(target, &"kick")
	expect_message("kick")


func test_it_stands_through_its_recovery_though_it_missed():
	var play = func(settings, form):
		level()
		var target = player(Vector3(0, 0, -1.5))
		var it = one(settings.merged({attacks = [attack({windup = 1, recovery_time = 2})]}))
		await until(func(): return it.state() == &"attack", 2, "it attacks")
		await wait(0.6)
		target.position = Vector3(0, 0, 7)
		await wait(0.5)
		var start = it.at()
		var time = await time_until(func(): return it.at().distance_to(start) > 0.3, 5)
		between(time, 1.9, 2.7, "the wait of " + form)
		equal(it.hits, [], "its hits")
	await in_every_form(play)


func test_poise_breaks_by_the_sum_of_hits_and_comes_back():
	var play = func(settings, form):
		level()
		player(Vector3(0, 0, 25))
		var it = one(settings.merged({poise = 25, max_health = 999, poise_recovery_time = 1}))
		var staggers = []
		for pause in [0.2, 2.5, 0.2, 0.2, 0.2]:
			it.hurt(10)
			await wait(0.15)
			staggers.append(it.state() == &"stagger")
			await wait(pause)
		equal(staggers, [false, false, false, false, true], "the staggers of " + form)
	await in_every_form(play)


func test_contact_hurts_by_the_second_and_not_through_a_wall():
	var play = func(settings, form):
		level(60, [wall(0, 10, 60, 0.1)])
		var target = player(Vector3(0, 0, -4))
		var health = target.get_node("AIHealth")
		var it = one(settings.merged({attack_damage = 0, contact_damage = 20}))
		await until(func(): return it.hits, 3, "it touches")
		var before = health.health
		await wait(3)
		between(before - health.health, 55, 65, "the damage of " + form)
		target.position = Vector3(0, 0, 10.46)
		await wait(0.3)
		before = health.health
		await wait(5)
		equal(health.health, before, "the health behind a wall")
	await in_every_form(play)


func test_a_duellist_circles_at_its_distance_between_attacks():
	var play = func():
		level()
		player(Vector3(0, 0, -3))
		var it = one({attack_while_moving = true, preferred_distance = 4, attack_cooldown = 6})
		await until(func(): return it.hits, 3, "it hits")
		await wait(2)
		var walked = [0.0, it.at()]
		var distances = []
		var measure = func():
			walked.assign([walked[0] + walked[1].distance_to(it.at()), it.at()])
			distances.append(flat_distance(it.at(), Vector3(0, 0, -3)))
		await wait(2.5, measure)
		await until(func(): return it.hits.size() == 2, 3, "it hits again")
		return {nearest = distances.min(), farthest = distances.max(), walk = walked[0]}
	await agree(play, {nearest = [3, 4.8, 1], farthest = [3.2, 5, 1], walk = [1.5, 12, 4]})


func test_a_ring_hits_all_round_and_a_burst_is_spread_in_time():
	var play = func(settings, form):
		level()
		var gun = {attack_type = 2, max_range = 9, projectile_speed = 10, shot_count = 4}
		for way in [Vector3.FORWARD * 5, Vector3.BACK * 6, Vector3.LEFT * 6, Vector3.RIGHT * 6]:
			player(way)
		var ring = attack(gun.merged({fan_angle = 360}))
		var it = one(settings.merged(RARE).merged({attacks = [ring], run_speed = 0}))
		await wait(3)
		var victims = {}
		it.hits.map(func(hit): victims[hit.victim] = true)
		equal(victims.size(), 4, "those whom the ring of %s hit" % form)
		it.hurt(999)
		var burst = attack(gun.merged({shot_interval = 0.25}))
		it = one(settings.merged(RARE).merged({attacks = [burst]}), Vector3(0, 0, -10))
		await wait(3)
		if equal(it.hits.size(), 4, "the hits of the burst of " + form):
			between(it.hits[3].time - it.hits[0].time, 0.6, 0.9, "its length")
	await in_every_form(play)


func test_a_homing_shot_follows_one_who_steps_aside():
	var play = func(settings, form):
		level()
		var target = player(Vector3(0, 0, -9))
		var counts = []
		for homing in [0, 180]:
			target.position.x = 0
			var gun = {attack_type = 2, max_range = 9.5, projectile_speed = 5, homing = homing}
			var it = one(settings.merged(RARE).merged({attacks = [attack(gun)]}))
			await wait(1.2)
			target.position.x = 2.5
			await wait(3)
			counts.append(it.hits.size())
			it.hurt(999)
		equal(counts, [0, 1], "the hits of " + form)
	await in_every_form(play)


func test_a_bomber_bursts_once_whether_it_is_shot_or_gets_there():
	var play = func(settings, form):
		level()
		var health = player(Vector3(0, 0, -5)).get_node("AIHealth")
		var bomb = {blast_radius = 3, windup = 0.6, damage = 30}
		var own = {attack_on_death = attack(bomb), corpse_time = 0, corpse_removal = 2}
		own.attacks = [attack(bomb.merged({self_destructs = true}))]
		var deaths = record(health.damaged)
		var it = one(own.merged(settings))
		await wait(4)
		equal([health.health, deaths.size()], [9970.0, 1], "after %s got there" % form)
		check(it.horde.get_alive_count() == 0 if in_horde else not is_instance_valid(it.brain), "gone")
		it = one(own.merged(settings), Vector3(0, 0, -2.5))
		await wait(0.1)
		it.hurt(999)
		await wait(0.4)
		equal(health.health, 9970.0, "the health during the fuse")
		await wait(1)
		equal(health.health, 9940.0, "the health after %s was shot" % form)
	await in_every_form(play)


func test_a_splitter_leaves_smaller_pieces_for_so_many_generations():
	level()
	player(Vector3(0, 0, 28))
	var scene = load("res://addons/enemy_ai/scenes/slime.tscn")
	var nest = add(Build.with(EnemySpawner.new(), {enemy_scene = scene, autostart = false}))
	var profile = load("res://addons/enemy_ai/presets/slime.tres")
	var members = Build.with(EnemyHorde.new(), {profile = profile})
	add(members).spawn(Vector3(-9, 0, 0))
	nest.spawn_at(Vector3.ZERO)
	add(Build.with(scene.instantiate(), {position = Vector3(9, 0, 0)}))
	for row in [[2, 36.0], [4, 14.4], [0, 0.0]]:
		await wait(0.3)
		members.damage_sphere(Vector3.ZERO, 99, 999, null)
		living().map(func(brain): brain.take_damage(999, null))
		await wait(0.7)
		var counts = [members.get_alive_count(), nest.get_alive_count(), living().size()]
		equal(counts, [row[0], row[0], row[0] * 2], "the members, the spawned and all nodes")
		var healths = living().map(func(brain): return brain.get_health().health)
		for health in healths + Array(members.get_ids()).map(members.get_enemy_health):
			between(health, row[1] - 0.01, row[1] + 0.01, "the health of a piece")


func living():
	var is_alive = func(brain): return not brain.get_health().is_dead()
	return find_children("*", "EnemyFSM", true, false).filter(is_alive)


func test_a_number_that_is_none_is_refused_by_name():
	var settings = {
		AIAttack = [&"recovery_time", &"travel_distance", &"travel_height", &"fan_angle", &"homing"],
		AIEffect = [&"duration", &"damage_per_second", &"speed_scale"],
		AIVariant = [&"health_scale", &"damage_scale", &"size_scale"],
		EnemyProfile = [&"poise", &"contact_damage"],
	}
	for type in settings:
		var resource = ClassDB.instantiate(type)
		for setting in settings[type]:
			var before = resource.get(setting)
			resource.set(setting, NAN)
			equal(resource.get(setting), before, setting)
			expect_message(setting)
