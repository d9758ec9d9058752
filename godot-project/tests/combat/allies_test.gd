extends "res://tests/support/network_case.gd"
## Companions, healers and bosses.


func companion(leader, at, settings = {}):
	return Build.with(Build.ready_made(self, "companion", at, settings), {leader = leader})


func phase(below, settings):
	var profile = Build.with(EnemyProfile.new(), STILL.merged(settings))
	return Build.with(AIPhase.new(), {below_health = below, profile = profile})


func test_several_follow_in_a_loose_formation_and_none_complains_of_having_no_foe():
	level(90)
	var leader = player(Vector3(0, 0, 30))
	var brains = [-2, 0, 2].map(func(x): return companion(leader, Vector3(x, 0, 35)))
	await wait(12, func(): leader.position.z -= 4 * TICK)
	await wait(2)
	for brain in brains:
		equal(brain.get_state(), &"follow", "its state")
		between(brain.global_position.distance_to(leader.position), 1, 3.2, "its distance")
		between(brain.global_position.z - leader.position.z, 0, 3.2, "how far behind it is")
		equal(brain.get_desired_velocity(), Vector3.ZERO, "its velocity at rest")


func test_with_the_default_profile_it_spares_its_leader_and_fights_whoever_attacks_that():
	for weapon in ["an enemy", "the game"]:
		level()
		var leader = player(Vector3.ZERO)
		var brain = Build.with(sentry(Vector3(0, 0, 3), {attack_damage = 60}), {leader = leader})
		var foe = sentry(Vector3(9, 0, 0), {target_groups = [], retaliate = false})
		await wait(2)
		equal(brain.get_current_target(), null, "its target in peace")
		if weapon == "an enemy":
			foe.order_attack(leader)
		else:
			leader.get_node("AIHealth").take_damage(5, foe.get_parent())
		await until_state(foe, &"dead", 9)
		await until_state(brain, &"follow", 1)
		await clear()


func test_it_leaves_a_fight_for_its_leader_catches_up_and_outlives_it():
	level(120)
	var leader = player(Vector3.ZERO)
	player(Vector3(0, 0, -6), "enemy")
	var brain = companion(leader, Vector3(2, 0, 0), {stance = EnemyProfile.STANCE_AGGRESSIVE})
	await until_state(brain, &"attack", 3)
	leader.position.z = 20
	await until_state(brain, &"follow", 1)
	await until(
		func(): return brain.global_position.distance_to(leader.position) < 4, 6, "it runs there"
	)
	leader.position.x = 50
	await until(
		func(): return brain.global_position.distance_to(leader.position) < 4,
		1.5,
		"it is put there"
	)
	leader.free()
	await until_state(brain, &"idle", 1)


func test_it_heals_a_hurt_leader_and_no_other():
	level()
	var leader = player(Vector3.ZERO)
	var stranger = player(Vector3(3, 0, 0), "others")
	companion(leader, Vector3(0, 0, 2))
	for body in [leader, stranger]:
		body.get_node("AIHealth").take_damage(5000, null)
	await wait(3)
	equal(
		[leader, stranger].map(func(body): return body.get_node("AIHealth").health),
		[5025.0, 5000.0],
		"it"
	)


func test_it_heals_nobody_through_a_wall():
	var barrier = Build.block(wall(0, 0, 60, 1))
	level().add_child(barrier)
	var cure = Build.with(AIAttack.new(), {heal_amount = 20, max_range = 8})
	var side = {faction = &"orcs", target_groups = []}
	sentry(Vector3(0, 0, 3), side.merged({attacks = [cure]}))
	var health = sentry(Vector3(0, 0, -3), side).get_health()
	health.take_damage(70, null)
	await wait(4)
	equal(health.health, 30.0, "the patient's health")
	barrier.queue_free()
	await until(func(): return health.health > 30, 3, "it heals with the wall gone")


func test_its_stance_says_which_fights_it_starts():
	var rows = {
		EnemyProfile.STANCE_AGGRESSIVE: [true, true, true],
		EnemyProfile.STANCE_DEFENSIVE: [false, true, true],
		EnemyProfile.STANCE_PASSIVE: [false, false, true],
	}
	for stance in rows:
		level()
		var leader = player(Vector3.ZERO)
		var brain = companion(leader, Vector3(2, 0, 0), {stance = stance})
		var calm = {faction = &"enemy", target_groups = [], retaliate = false, max_health = 9999}
		var foe = sentry(Vector3(0, 0, -7), calm)
		var hits = record(brain.attack_hit)
		var fights = []
		var orders = [foe.order_attack.bind(leader), brain.order_attack.bind(foe.get_parent())]
		for step in [Callable()] + orders:
			if step:
				step.call()
			hits.clear()
			await wait(4)
			fights.append(not hits.is_empty())
		equal(fights, rows[stance], "whether stance %d fights in peace, attacked and ordered" % stance)
		await clear()


func test_it_catches_up_onto_free_floor_on_its_leaders_side_of_a_wall():
	var places = {
		corner = [[wall(41, 0, 0.3, 9), wall(40, 1, 9, 0.3)], Vector3(40, 0, 0)],
		brink = [[], Vector3(49.4, 0, 49.4)],
		crate = [[wall(40, 0, 1.5, 1.5, 1)], Vector3(40, 1, 0)],
	}
	for title in places:
		level(100, places[title][0])
		var leader = player(Vector3.ZERO)
		var brain = companion(leader, Vector3(2, 0, 0))
		await wait(0.3)
		leader.position = places[title][1]
		await until(func(): return brain.global_position.x > 30, 2, "it comes to the " + title)
		var at = brain.global_position
		# The engine builds its map on a thread, in real time.
		var is_on_floor = func():
			OS.delay_msec(1)
			var map = get_world_3d().navigation_map
			return flat_distance(at, NavigationServer3D.map_get_closest_point(map, at)) < 0.05
		await until(is_on_floor, 10, "%s is on the navmesh" % at)
		between(at.y, -0.1, 0.1, "its height")
		check(title != "corner" or at.x < 41 and at.z < 1, "it is inside the corner, at %s" % at)
		await clear()


func test_phases_in_any_order_follow_its_health_and_are_saved():
	level()
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	brain.phases = [phase(0.3, {run_speed = 7, max_health = 5}), null, phase(0.7, {run_speed = 6})]
	var changes = record(brain.phase_changed)
	var target = player(Vector3(0, 0, 29))
	await wait(0.1)
	var saves = [brain.save_state()]
	brain.take_damage(40, target)
	await wait(0.3)
	between(brain.get_desired_velocity().length(), 5.9, 6.1, "its speed")
	brain.get_health().heal(99)
	saves.append(JSON.parse_string(JSON.stringify(brain.save_state())))
	brain.take_damage(80, target)
	await wait(0.3)
	equal(
		[brain.get_health().health, brain.profile.run_speed], [20.0, 4.0], "health and own profile"
	)
	brain.load_state(saves[0])
	brain.load_state(saves[1])
	equal(changes.map(func(change): return change[1]), [2, 0, -1, 2], "the phases")


func test_the_ready_made_boss_summons_when_enraged_and_comes_from_the_pool_calm():
	level()
	var target = player(Vector3(0, 0, -12))
	var scene = load("res://addons/enemy_ai/scenes/boss.tscn")
	var spawner = add(Build.with(EnemySpawner.new(), {enemy_scene = scene, autostart = false}))
	await wait(0.2)
	var body = spawner.spawn_at(Vector3.ZERO)
	var brain = body.get_node("EnemyFSM")
	brain.take_damage(500, target)
	await until(func(): return brain.summon_spawner.get_alive_count() == 3, 5, "three are summoned")
	spawner.despawn(body)
	equal([spawner.spawn_at(Vector3.ZERO), brain.get_phase()], [body, -1], "the body and its phase")


func test_a_client_gets_the_phase_and_the_callouts():
	var body = host().spawn_at(Vector3(0, 0, 25))
	var brain = body.get_node("Brain")
	var copy = (await arrival_of(body, client())).get_node("Brain")
	brain.profile = Build.with(EnemyProfile.new(), {block_chance = 1, blocked_damage = 1})
	for each in [brain, copy]:
		each.phases = [Build.with(AIPhase.new(), {below_health = 0.9})]
	var callouts = record(copy.callout)
	await wait(0.1)
	brain.take_damage(20, player(body.global_position - body.global_basis.z * 3, "others"))
	await wait(1, OS.delay_msec.bind(2))
	equal(
		[copy.get_phase(), callouts.map(func(callout): return callout[1])],
		[0, [&"block"]],
		"the copy"
	)
