extends "res://tests/support/case.gd"
## Crowds that meet, and what they send and shoot all at once.

const KEEN = {sight_range = 200, lose_range = 200, field_of_view = 360}


func cross(collides, crowd_seed):
	level(100, [wall(0, 26, 20, 48), wall(0, -26, 20, 48)])
	var random = Build.with(RandomNumberGenerator.new(), {seed = crowd_seed})
	var sides = {}
	for side in [-1, 1]:
		player(Vector3(side * -45, 0, 0), "goal%d" % side)
		var settings = KEEN.merged({require_line_of_sight = false})
		settings.target_groups = ["goal%d" % side]
		for index in 50:
			var row = Vector3(side * (14 + floori(index / 5.0) * 1.4), 0, index % 5 * 1.4 - 3)
			var body = Build.with(Build.capsule(), {collision_layer = 1 if collides else 4})
			sentry(row + Vector3.BACK * random.randf() * 0.4, settings, body)
			sides[body] = side
	var overlaps = []
	var is_behind = func(body): return body.position.x * sides[body] > -10
	var deadline = now() + 60
	while sides.keys().any(is_behind) and now() < deadline:
		await wait(1)
		for body in sides:
			var is_on_it = func(other): return other.position.distance_to(body.position) < 0.4
			overlaps.append(sides.keys().filter(is_on_it).size() > 1)
	var what = "seed %d, colliding %s: " % [crowd_seed, collides]
	equal(sides.keys().filter(is_behind).size(), 0, what + "those who are not through")
	between(overlaps.count(true) / float(overlaps.size()), 0, 0.02, what + "the overlap")
	progress(what + "%.0f s" % (now() + 60 - deadline))
	await clear()


func test_fifty_meet_fifty_in_a_corridor():
	for crowd_seed in 20 if is_full_run() else 1:
		for collides in [true, false]:
			await cross(collides, crowd_seed)


func test_calls_for_help_leave_room_for_the_games_noises():
	level()
	player(Vector3(0, 0, -25))
	var settings = KEEN.merged({alert_range = 2, movement_mode = MODES[1], run_speed = 0})
	var callers = range(300).map(
		func(index): return sentry(Vector3(index % 20, 0, floori(index / 20.0)), settings)
	)
	var listener = sentry(Vector3(-20, 0, 20), {target_groups = [], hearing_range = 9})
	var heard = record(listener.noise_heard)
	await wait(TICK)
	callers.map(func(brain): brain.take_damage(1, get_tree().get_first_node_in_group("player")))
	await wait(TICK)
	AIServer.make_noise(Vector3(-20, 0, 22), 5, null)
	await wait(0.2)
	equal(heard.size(), 1, "the noises heard")


func test_a_projectile_with_a_collider_does_not_hit_itself():
	level()
	var health = player(Vector3(0, 0, -8)).get_node("AIHealth")
	var bolt = StaticBody3D.new()
	bolt.add_child(Build.volume(Vector3.ONE * 0.2))
	var bow = {attack_type = EnemyProfile.ATTACK_PROJECTILE, attack_range = 12}
	var brain = sentry(Vector3.ZERO, bow.merged({projectile_scene = Build.pack(bolt)}))
	await wait(3)
	equal(health.health, 9970.0, "the health after three shots")
	between(brain.global_position.length(), 0, 0.05, "how far its own shots pushed it")


func test_a_hitbox_that_the_addon_made_follows_the_profile():
	level()
	var brain = sentry(Vector3.ZERO, {attack_makes_hitbox = true, run_speed = 0})
	var hits = record(brain.attack_hit)
	player(Vector3(0, 0, -4))
	await wait(1)
	brain.profile.attack_range = 5
	await until(func(): return hits.size() == 1, 2, "it hits from further off")
	brain.profile.attack_makes_hitbox = false
	await until(func(): return hits.size() == 2, 2, "it hits by range")
	equal(brain.get_parent().find_children("*", "AIHitbox", true, false), [], "its hitboxes")
