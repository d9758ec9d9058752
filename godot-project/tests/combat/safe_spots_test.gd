extends "res://tests/support/parity_case.gd"
## Places from which a player would like to kill with no risk.

const TOUGH = {max_health = 100000}
const RIFLE = {attack_type = 1, attack_range = 14, attack_cooldown = 0.5}


func fighter(settings, at = Vector3.ZERO):
	return one(settings.merged(KEEN).merged(TOUGH), at)


func until_hit(it, seconds, what):
	await until(func(): return it.hits.size() > 0, seconds, "it hits " + what)


## The player fires twice a second, whenever the enemy is in view. Returns the shots that landed.
func snipe(it, hero, seconds):
	var shots = 0
	for shot in seconds * 2:
		var ray = PhysicsRayQueryParameters3D.create(
			hero.position + Vector3.UP * 1.6, it.at() + Vector3.UP * 1.5
		)
		var met = get_world_3d().direct_space_state.intersect_ray(ray)
		if not met.get("collider") is StaticBody3D:
			it.hurt(1, hero)
			shots += 1
		await wait(0.5)
	return shots


func test_a_player_on_a_crate_a_table_or_a_car_is_hit_by_one_who_cannot_jump():
	var play = func(settings, form):
		for size in [Vector3(1, 1, 1), Vector3(2.4, 0.8, 1.6), Vector3(4.4, 1.4, 1.8)]:
			level(30, [wall(0, 0, size.x, size.z, size.y)])
			player(Vector3.UP * size.y)
			var it = fighter(settings.merged({attack_range = 1.3}), Vector3(1, 0, 7))
			await until_hit(it, 6, "a player on %s, as %s" % [size, form])
			await clear()
	await in_every_form(play)


func test_one_with_no_way_up_gets_out_of_the_fire_and_comes_back_when_the_player_is_down():
	var play = func(settings, form):
		level(40, [wall(0, 0, 2, 2, 4), wall(7, 5, 5, 1, 7)])
		var hero = player(Vector3(0, 4, 0.7))
		var it = fighter(settings, Vector3(0, 0, 8))
		await snipe(it, hero, 8)
		between(await snipe(it, hero, 5), 0, 2, "the shots that it still takes, as " + form)
		hero.position = Vector3(0, 0, 3)
		await until_hit(it, 8, "on the ground, as " + form)
	await in_every_form(play)


func test_one_that_heals_at_its_leash_cannot_be_worn_down_from_beyond_it():
	var play = func(settings, form):
		level()
		var hero = player(Vector3(0, 0, 20))
		var it = one(settings.merged({leash_distance = 12, leash_heals = true}))
		for shot in 40:
			it.hurt(10, hero)
			await wait(0.5)
		check(it.state() != &"dead", "it lives, as " + form)
		hero.position = Vector3(0, 0, 2)
		await until_hit(it, 9, "inside its leash, as " + form)
		it.hurt(1000, hero)
		equal(it.state(), &"dead", "its state after a fair blow, as " + form)
	await in_every_form(play)


func test_a_niche_that_is_too_narrow_for_it_is_no_shelter():
	var play = func(settings, form):
		level(30, [wall(-2.45, 0, 4, 2), wall(2.45, 0, 4, 2), wall(0, -1.5, 9, 1)])
		player(Vector3(0, 0, -0.4))
		await until_hit(fighter(settings, Vector3(5, 0, -7)), 8, "into the niche, as " + form)
	await in_every_form(play)


func test_the_floor_under_its_balcony_is_no_shelter():
	var play = func(settings, form):
		var balcony = AABB(Vector3(-3, 3, -3), Vector3(6, 0.3, 6))
		level(40, [balcony, Build.ramp(Vector3(0, 0, 12), Vector3(0, 3.3, 3), 3)])
		player(Vector3.ZERO)
		var it = fighter(settings, Vector3.UP * 3.3)
		await until_hit(it, 12, "below the balcony, as " + form)
		between(it.at().y, -0.1, 0.6, "the height that it hits from")
	await in_every_form(play)


func test_a_shooter_that_cannot_back_away_still_shoots():
	var play = func(settings, form):
		var gun = attack({attack_type = 1, min_range = 4, max_range = 14})
		var kinds = {
			turret = RIFLE.merged({preferred_distance = 9, run_speed = 0, walk_speed = 0}),
			skirmisher = RIFLE.merged({preferred_distance = 9}),
			mortar = {attacks = [gun]},
		}
		for kind in kinds:
			level(30, [wall(-2.2, 0, 0.4, 6), wall(2.2, 0, 0.4, 6), wall(0, -3, 4.8, 0.4)])
			player(Vector3.ZERO)
			var it = fighter(settings.merged(kinds[kind]), Vector3(0, 0, -2))
			await until_hit(it, 8, "from a dead end, as a %s %s" % [form, kind])
			await clear()
	await in_every_form(play)


func test_a_shield_that_the_player_drags_along_is_walked_round():
	var play = func(settings, form):
		level()
		player(Vector3.ZERO)
		add(Build.capsule(Vector3(0, 0, 0.9))).scale = Vector3.ONE * 1.3
		var it = fighter(settings.merged(RIFLE).merged({attack_type = 2}), Vector3(0, 0, 10))
		await until_hit(it, 8, "past the shield, as " + form)
	await in_every_form(play)


func test_one_that_was_walled_in_comes_as_soon_as_the_walls_are_gone():
	var play = func(settings, form):
		level(30)
		var hero = player(Vector3(0, 0, 9))
		var it = fighter(settings)
		var cage = [wall(-2, 0, 1, 5), wall(2, 0, 1, 5), wall(0, -2, 5, 1), wall(0, 2, 5, 1)].map(
			func(box):
				var place = {size = box.size, position = box.get_center()}
				return add(Build.with(AINavVolume.new(), place))
		)
		await snipe(it, hero, 6)
		equal(it.hits, [], "its hits from the cage")
		cage.map(func(bar): bar.queue_free())
		await until_hit(it, 4, "once it is free, as " + form)
	await in_every_form(play)


func test_it_does_not_step_in_and_out_of_a_fire_in_which_the_player_stands():
	var play = func(settings, form):
		level(30)
		player(Vector3.ZERO)
		var it = fighter(settings, Vector3(0, 0, 9))
		await wait(0.1)
		AIServer.report_danger(Vector3.ZERO, 4, 12)
		var inside = []
		await wait(10, func(): inside.append(flat_distance(it.at(), Vector3.ZERO) < 4))
		var crossings = range(1, inside.size()).filter(func(i): return inside[i] != inside[i - 1])
		between(crossings.size(), 0, 2, "how often it crosses the edge, as " + form)
		await until_hit(it, 6, "when the fire is out, as " + form)
	await in_every_form(play)
