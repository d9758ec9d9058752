extends "res://tests/support/parity_case.gd"
## Charges, leaps and their telegraphs.

const Telegraphs = preload("res://tests/support/telegraphs.gd")
const CHARGE = {max_range = 9, travel_distance = 14, windup = 0.8, show_telegraph = true}
const LEAP = {travel_height = 2.5, blast_radius = 2}


func rusher(settings, own = {}, at = Vector3.ZERO):
	var rush = attack(own.merged(CHARGE).merged({recovery_time = 9}))
	return one(settings.merged({attacks = [rush], sight_range = 20, lose_range = 40}), at)


func until_shown():
	return await until(func(): return Telegraphs.under(self), 4, "a telegraph shows")


func test_a_charge_hits_each_in_its_lane_once_and_misses_one_who_steps_out():
	var play = func(settings, form):
		level()
		var target = player(Vector3(0, 0, -6))
		var others = [Vector3(0.82, 0, -9), Vector3(-0.82, 0, -11), Vector3(3, 0, -10)].map(player)
		var it = rusher(settings)
		await until_shown()
		target.position.x = -3
		await wait(3)
		equal(it.hits.map(func(hit): return hit.victim), others.slice(0, 2), "hit by " + form)
		between(flat_distance(it.at(), Vector3(0, 0, -14)), 0, 0.5, "the end of " + form)
		equal(Telegraphs.under(self), [], "the telegraphs that are left")
	await in_every_form(play)


func test_a_charge_stops_at_a_wall_a_ledge_and_a_crate_that_was_not_baked():
	var play = func(settings, form):
		for stop in ["wall", "ledge", "crate"]:
			if stop == "ledge":
				add(Build.region([AABB(Vector3(-9, -1, -9), Vector3(18, 1, 18))]))
			else:
				level(60, [wall(0, -9.1, 9, 0.2)] if stop == "wall" else [])
			var target = player(Vector3(0, 0, -6))
			var it = rusher(settings)
			await until_shown()
			target.position.x = 4
			if stop == "crate":
				add(Build.block(wall(0, -9.1, 3, 0.2)))
			await wait(3)
			between(it.at().z, -8.7, -7.4, "where %s ends at a %s" % [form, stop])
			between(it.at().y, -0.1, 0.6, "its height")
			await clear()
	await in_every_form(play)


func test_a_charge_runs_up_a_slope_and_hits_there():
	var play = func(settings, form):
		var top = AABB(Vector3(-4, 0, -20), Vector3(8, 3, 10))
		level(60, [Build.ramp(Vector3(0, 0, -2), Vector3(0, 3, -10), 8), top])
		var target = player(Vector3(0, 2.25, -8))
		var it = rusher(settings)
		await until_shown()
		target.position.x = 0.9
		for corner in Telegraphs.under(self)[0].mesh.get_faces():
			var point = Telegraphs.under(self)[0].global_transform * corner
			between(point.y - clampf((-2 - point.z) * 3 / 8, 0, 3), -0.1, 0.1, "the telegraph's lift")
		await wait(3.5)
		equal(it.hits.size(), 1, "the hits of " + form)
		between(it.at().y, 2.9, 3.6, "the height of " + form)
		between(it.at().z, -14.5, -12, "its end")
	await in_every_form(play)


func test_it_does_not_charge_under_a_target_on_a_balcony():
	var play = func(settings, form):
		level(60, [AABB(Vector3(-2, 3, -9), Vector3(4, 0.2, 3))])
		player(Vector3(0, 3.2, -6.3))
		var it = rusher(settings)
		await wait(4, func(): equal(Telegraphs.under(self), [], "the telegraphs of " + form))
		equal(it.hits, [], "its hits")
	await in_every_form(play)


func test_a_leap_flies_and_lands_on_floor_beside_one_who_hugs_a_wall():
	var play = func(settings, form):
		level(60, [wall(0, -8.1, 30, 0.2, 1.9)])
		player(Vector3(0, 0, -7.55))
		var behind = player(Vector3(0, 0, -8.7))
		var it = rusher(settings, LEAP)
		var heights = []
		await wait(4, func(): heights.append(it.at().y))
		between(heights.max() - heights[-1], 2.2, 2.8, "the height of the leap of " + form)
		between(heights[-1], -0.1, 0.6, "where it ends")
		between(it.at().z, -7.6, -5.8, "how far it gets")
		check(it.hits.size() == 1 and it.hits[0].victim != behind, "it hits only the one in front")
	await in_every_form(play)


func test_a_leap_never_ends_in_a_pit_or_goes_through_a_ceiling():
	var play = func(settings, form):
		var bank = AABB(Vector3(-9, -1, -5), Vector3(18, 1, 14))
		add(Build.region([bank]))
		add(Build.block(AABB(Vector3(-9, 3, -9), Vector3(18, 0.2, 18))))
		player(Vector3(0, 0, -8))
		var it = rusher(settings, LEAP)
		await wait(5, func(): between(it.at().y, -0.1, 1.7, "the height of " + form))
		between(it.at().z, -5, -1, "where it is")
	await in_every_form(play)


func test_a_telegraph_fills_and_goes_with_death_a_stun_or_its_owner():
	var play = func(settings, form):
		level()
		var health = player(Vector3(0, 0, -6)).get_node("AIHealth")
		for end in ["death", "stun", "free"]:
			var it = rusher(settings, {windup = 2})
			await until_shown()
			await wait(1)
			var fill = Telegraphs.under(self)[0].material_override.get_shader_parameter("progress")
			between(fill, 0.4, 0.6, "the fill of " + form)
			if end == "death":
				it.hurt(999)
			elif end == "stun":
				it.afflict(effect({stuns = true, duration = 0}))
			var holder = it.horde if in_horde else it.brain.get_parent()
			if end == "free":
				holder.free()
			await wait(0.2)
			equal(Telegraphs.under(self), [], "the telegraphs after %s of %s" % [end, form])
			await wait(2)
			if end != "free":
				holder.free()
		equal(health.health, 10000.0, "the target's health")
	await in_every_form(play)


func test_a_pause_holds_a_telegraph():
	level()
	player(Vector3(0, 0, -6))
	process_mode = Node.PROCESS_MODE_PAUSABLE
	var it = rusher({})
	await until_shown()
	get_tree().paused = true
	await wait(3)
	equal([Telegraphs.under(self).size(), it.hits], [1, []], "the telegraphs and hits in the pause")
	get_tree().paused = false
	between(await time_until(func(): return it.hits, 3), 1.1, 1.5, "the time to its hit")


func test_a_save_in_a_wind_up_or_in_mid_air_goes_on_where_it_was():
	var play = func(settings, form):
		level()
		var target = player(Vector3(0, 0, -8))
		for row in [[{}, 0.4], [{}, 1.0], [LEAP, 0.4], [LEAP, 1.2]]:
			var it = rusher(settings, row[0])
			await until_shown()
			target.position.x = 0.9
			await wait(row[1])
			var saved = JSON.stringify(AIServer.save_world(self))
			await wait(3)
			var end = it.at()
			equal(AIServer.load_world(self, JSON.parse_string(saved)), OK, "the result")
			await wait(0.1)
			equal(Telegraphs.under(self).size(), 1, "the telegraphs of %s in %s" % [form, row])
			await wait(3)
			equal(it.hits.size(), 2, "the hits of both lives of %s in %s" % [form, row])
			between(it.at().distance_to(end), 0, 0.3, "how far apart they end")
			(it.horde if in_horde else it.brain.get_parent()).free()
			target.position.x = 0
			await wait(0.1)
	await in_every_form(play)


func test_the_warden_uses_every_move_in_both_phases_with_no_script():
	level(80)
	var target = player(Vector3(0, 0, -9))
	var body = add(load("res://addons/enemy_ai/scenes/warden.tscn").instantiate())
	equal((body.find_children("*") + [body]).filter(func(it): return it.get_script()), [], "scripts")
	var brain = Build.with(body.get_node("EnemyFSM"), {random_seed = 1})
	var moves = []
	brain.attack_started.connect(func(_target): moves.append(brain.get_attack_name()))
	for phase in 2:
		moves.clear()
		for turn in 12:
			var away = brain.global_position.direction_to(Vector3(0.3, 0, -2))
			target.position = (brain.global_position + away * (9 if turn % 3 else 2)) * Vector3(1, 0, 1)
			await wait(5)
		for move in ["attack,backhand,slam", "pounce", "charge", "ring"]:
			check(move in ",".join(moves), "%s is among %s" % [move, moves])
		equal("summon" in moves, phase == 1, "whether it summons")
		for hit in 6 - phase * 3:
			brain.take_damage(100, target)
			if phase == 0 and hit < 3:
				await wait(0.05)
				equal(brain.get_state() == &"stagger", hit == 2, "whether its poise breaks")
