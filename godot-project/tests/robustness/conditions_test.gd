extends "res://tests/support/case.gd"
## The ways in which games set the engine up.

const ENEMY = "res://tests/fixtures/enemy.tscn"
const KEEN = {sight_range = 90, lose_range = 90, field_of_view = 360, require_line_of_sight = false}
const CORNERS = [
	AABB(Vector3(-30, 0, -6), Vector3(36, 3, 1)), AABB(Vector3(-6, 0, -12), Vector3(36, 3, 1))
]


func _exit_tree():
	Engine.physics_ticks_per_second = 60
	Engine.time_scale = 1
	get_tree().physics_interpolation = false


## Seconds of game time until a signal comes, or INF.
func time_until(emitter, most):
	var emissions = record(emitter)
	var time = 0.0
	while emissions.is_empty() and time < most:
		await get_tree().physics_frame
		time += get_physics_process_delta_time()
	return time if emissions else INF


## The way round both walls is about 34 m long.
func check_a_chase(what, speed = 4.0):
	for mode in MODES:
		level(60, CORNERS)
		player(Vector3(0, 0, -18))
		var brain = sentry(Vector3.ZERO, KEEN.merged({movement_mode = mode, run_speed = speed}))
		var time = await time_until(brain.attack_started, 20)
		between(time, 29 / speed, 33 / speed + 0.45, "the chase %s in mode %d" % [what, mode])
		between(await time_until(brain.attack_hit, 1), 0.26, 0.34, "the wind-up " + what)
		between(await time_until(brain.attack_hit, 2), 0.96, 1.04, "the cooldown " + what)
		between(brain.global_position.y, -0.02, 0.03, "its height " + what)
		await clear()


func test_any_tick_rate_gives_the_same_game():
	for rate in [30, 120]:
		Engine.physics_ticks_per_second = rate
		await check_a_chase("at %d ticks" % rate)


func test_time_scale_slows_speeds_up_and_stops_it():
	for factor in [0.25, 3.0]:
		Engine.time_scale = factor
		await check_a_chase("at a time scale of %s" % factor)
	level()
	player(Vector3(0, 0, -9))
	var brain = sentry(Vector3.ZERO)
	await until_state(brain, &"pursuit", 1)
	Engine.time_scale = 0
	await wait(0.1)
	var before = brain.global_position
	await wait(1)
	equal(brain.global_position, before, "its place while time stands still")
	Engine.time_scale = 1
	await until_state(brain, &"attack", 3)


func test_thirty_metres_a_second_takes_the_corners():
	for rate in [30, 60]:
		Engine.physics_ticks_per_second = rate
		await check_a_chase("at 30 m/s and %d ticks" % rate, 30.0)


func test_with_interpolation_a_reused_or_loaded_enemy_does_not_streak():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 20
	level()
	player(Vector3(25, 0, -25))
	var spawner = add(
		Build.with(EnemySpawner.new(), {enemy_scene = load(ENEMY), autostart = false})
	)
	var saved
	for x in [-20, 20, 0]:
		var body = spawner.spawn_at(Vector3(x, 0, 20))
		if x == 0:
			await wait(0.1)
			body.get_node("Brain").load_state(saved)
		for frame in 6:
			var shown = body.get_global_transform_interpolated().origin
			between(
				shown.distance_to(body.global_position), 0, 0.3, "how far it is drawn from itself"
			)
			await get_tree().process_frame
		saved = body.get_node("Brain").save_state()
		spawner.despawn(body)
		await wait(0.1)
	await clear()
	Engine.physics_ticks_per_second = 60
	await check_a_chase("with interpolation")


func test_a_scaled_and_turned_parent_changes_nothing():
	for mode in MODES:
		for factor in [0.5, 2.0]:
			level(60, CORNERS)
			var target = player(Vector3(0, 0, -18))
			var place = Transform3D(
				Basis(Vector3.UP, 2.0).scaled(Vector3.ONE * factor), Vector3(5, 1, 7)
			)
			var parent = add(Build.with(Node3D.new(), {transform = place}))
			var brain = sentry(Vector3.ZERO, KEEN.merged({movement_mode = mode}))
			var body = brain.get_parent()
			body.reparent(parent, false)
			body.get_child(0).shape.radius = 0.22
			body.global_position = Vector3.ZERO
			between(await time_until(brain.attack_started, 20), 7.2, 8.7, "the chase")
			between(body.global_basis.get_scale().x / factor, 0.999, 1.001, "its scale")
			var facing = -body.global_basis.z.normalized()
			check(
				facing.dot(body.global_position.direction_to(target.position)) > 0.85, "it faces it"
			)
			await clear()


func test_a_tilted_parent_leaves_an_upright_body_upright():
	level()
	player(Vector3(5, 0, 5))
	var parent = add(Build.with(Node3D.new(), {rotation = Vector3(0.5, 1, 0.2)}))
	var brain = sentry(Vector3.ZERO, KEEN)
	brain.get_parent().reparent(parent)
	await until_state(brain, &"attack", 3)
	between(brain.global_basis.y.y, 0.9999, 1.0001, "how upright it is")


func test_two_worlds_have_their_own_maps_noises_and_spawns():
	var brains = []
	for side in [-1, 1]:
		var world = add(Build.with(SubViewport.new(), {own_world_3d = true}))
		world.add_child(Build.level(60, [wall(side * -12, -4, 30, 1)]))
		player(Vector3(0, 0, -8)).reparent(world)
		brains.append(sentry(Vector3.ZERO))
		brains[-1].get_parent().reparent(world)
	await wait(0.2)
	AIServer.make_noise(Vector3(0, 0, -8), 40, brains[0].get_viewport().get_child(1))
	await wait(0.1)
	equal(brains.map(func(brain): return brain.get_state()), [&"investigate", &"idle"], "states")
	AIServer.make_noise(Vector3(0, 0, -8), 40, null)
	await wait(2)
	check(brains[0].global_position.x < -2, "the first goes round its wall on the left")
	check(brains[1].global_position.x > 2, "the second goes round its wall on the right")


func test_a_change_of_scene_starts_afresh():
	for side in [1, -1, 1]:
		var root = Build.level(60, [wall(side * -12, -4, 30, 1)])
		var target = Build.capsule(Vector3(0, 0, -8))
		target.add_child(AIHealth.new())
		target.add_to_group("player", true)
		root.add_child(target)
		var settings = {enemy_scene = load(ENEMY), name = "Spawner"}
		settings.merge(
			{area_size = Vector2.ONE, spawn_interval = 0.1, spawn_delay = 0, max_alive = 1}
		)
		root.add_child(Build.with(EnemySpawner.new(), settings))
		get_tree().change_scene_to_packed(Build.pack(root))
		await get_tree().scene_changed
		var body = await get_tree().current_scene.get_node("Spawner").enemy_spawned
		body.get_node("Brain").order_attack(get_tree().get_first_node_in_group("player"))
		await wait(1)
		check(body.position.x * side > 1.5, "it goes round this level's wall")
		await until_state(body.get_node("Brain"), &"attack", 5)
	get_tree().unload_current_scene()


func test_a_pause_holds_spawners_swings_and_corpses():
	level()
	var health = player(Vector3(0, 0, -1.5)).get_node("AIHealth")
	var spawner = Build.with(EnemySpawner.new(), {enemy_scene = load(ENEMY)})
	var corpse = sentry(Vector3(9, 0, 9))
	corpse.take_damage(1000, null)
	add(spawner)
	await sentry(Vector3.ZERO).attack_started
	get_tree().paused = true
	await wait(6)
	equal([health.health, spawner.get_child_count()], [10000.0, 0], "health and spawns")
	check(is_instance_valid(corpse), "the corpse is still there")
	get_tree().paused = false
	await until(func(): return health.health < 10000, 0.35, "the swing goes on")


func test_one_that_becomes_the_authority_keeps_to_the_navmesh_at_once():
	level(60, [wall(0, -2, 10, 1)])
	var brain = sentry(Vector3.ZERO, {movement_mode = 1, sight_mask = 0})
	brain.get_parent().set_multiplayer_authority(2)
	await wait(0.6)
	brain.get_parent().set_multiplayer_authority(1)
	brain.knock_back(Vector3(0, 0, -5))
	await wait(0.4, func(): between(brain.global_position.z, -1.1, 0, "its place before the wall"))
