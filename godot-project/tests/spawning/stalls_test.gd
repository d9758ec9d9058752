extends "res://tests/support/case.gd"
## A wave must come to its end, or else the spawner must say why not.

const ENEMY = preload("res://tests/fixtures/enemy.tscn")


func wave(count, settings = {}):
	var usual = {count = count, pause = 0.2, spawn_interval = 0.1}
	return Build.with(AIWave.new(), usual.merged(settings, true))


func spawner(settings, waves = []):
	var usual = {enemy_scene = ENEMY, spawn_delay = 0.1, random_seed = 1}
	var made = Build.with(EnemySpawner.new(), usual.merged(settings, true))
	made.waves.assign(waves)
	return add(made)


func test_without_a_navmesh_nobody_spawns_over_the_void():
	add(Build.block(Build.ground(40)))
	player(Vector3.ZERO)
	var places = []
	spawner({}, [wave(10)]).enemy_spawned.connect(func(body): places.append(body.position))
	await wait(4)
	equal(places.filter(func(at): return at.abs().x < 20 and at.abs().z < 20).size(), 10, "on it")
	expect_message("no navmesh")


func test_one_that_falls_out_of_the_level_dies_and_its_wave_ends():
	level(30)
	player(Vector3.ZERO)
	var made = spawner({area_size = Vector2(20, 20)}, [wave(1)])
	var ends = record(made.all_waves_finished)
	var body = await made.enemy_spawned
	body.position = Vector3(25, 0, 0)
	await until(func(): return ends.size() == 1, 6, "the wave ends")
	between(body.position.y, -104, -100, "its height")
	equal(body.get_node("Brain").get_state_reason(), "fell past fatal_fall_height", "the reason")


func test_a_lift_a_teleport_and_a_height_of_0_do_not_kill():
	level()
	var peaceful = {target_groups = []}
	var faller = sentry(Vector3(50, 0, 0), peaceful.merged({fatal_fall_height = 0}))
	var rider = sentry(Vector3.ZERO, peaceful.merged({fatal_fall_height = 10}))
	rider.move_body = false
	await wait(6, func(): rider.get_parent().position.y -= 8 * TICK)
	rider.get_parent().position.y -= 500
	await wait(0.1)
	equal([faller.get_state(), rider.get_state()], [&"idle", &"idle"], "the states")


func test_an_area_inside_an_unbaked_collider_is_named():
	level()
	add(Build.block(wall(0, 0, 12, 12)))
	spawner({area_size = Vector2(6, 6), target = player(Vector3(25, 0, 25))})
	await wait(15)
	expect_message("inside a collider")


func test_a_drop_that_the_game_takes_over_does_not_kill():
	level(60, [wall(0, -5, 10, 10, 12)])
	var ends = {start_position = Vector3(0, 12.3, -1), end_position = Vector3(0, 0.3, 2)}
	add(Build.with(NavigationLink3D.new(), ends))
	var brain = sentry(Vector3(0, 12, -4), {fatal_fall_height = 8, target_groups = []})
	await wait(0.5)
	brain.order_move(Vector3(0, 0, 8))
	brain.link_reached.connect(func(_link, _from, _to): brain.take_over_link())
	var start = (await brain.link_reached)[1]
	var body = brain.get_parent()
	await wait(1, func(): body.position += (ends.end_position - start) * TICK)
	brain.finish_link()
	await until(func(): return body.position.z > 7.5, 3, "it walks on")


func test_after_hunt_after_a_wave_comes_to_a_player_who_holds_a_post():
	for row in [[false, 2, true], [true, 2, true], [false, -1, false], [true, -1, false]]:
		level(90, [wall(0, 0, 30, 1)])
		var hero = player(Vector3(0, 0, 40))
		var profile = Build.with(EnemyProfile.new(), STILL.merged({leash_distance = 5}))
		var crowd = add(Build.with(EnemyHorde.new(), {profile = profile}))
		var body = Build.capsule()
		body.add_child(Build.with(EnemyFSM.new(), {profile = profile}))
		var scene = Build.pack(body)
		var what = {horde = crowd} if row[0] else {enemy_scene = scene}
		var settings = {area_size = Vector2(10, 10), position = Vector3(0, 0, -9), random_seed = 1}
		settings.waves = [Build.with(AIWave.new(), {count = 2, pause = 0, hunt_after = row[1]})]
		add(Build.with(EnemySpawner.new(), settings.merged(what)))
		var hits = record(hero.get_node("AIHealth").damaged)
		await wait(25)
		equal(not hits.is_empty(), row[2], "whether they come, for %s" % [row])
		await clear()


## Whether the one enemy of a wave, put at `trap`, is moved from there.
func comes_back(in_horde, trap, hero_at):
	var pit = AABB(Vector3(10, -9, -10), Vector3(20, 1, 20))
	add(Build.region([Build.ground(20), pit]))
	var hero = player(Vector3(-8, 0, 0))
	var crowd = add(EnemyHorde.new()) if in_horde else null
	var source = spawner({area_size = Vector2(4, 4), horde = crowd}, [wave(1)])
	var spawned = record(source.enemy_spawned)
	await until(func(): return source.get_alive_count() == 1, 5, "it spawns")
	if crowd:
		crowd.despawn(crowd.get_ids()[0])
		crowd.spawn(trap)
	else:
		spawned[0][1].position = trap
	hero.position = hero_at
	var at = func(): return crowd.get_positions()[0] if crowd else spawned[0][1].position
	var steps = [at.call()]
	await wait(80, func(): steps.append(at.call()))
	await clear()
	return range(1, steps.size()).any(func(i): return steps[i].distance_to(steps[i - 1]) > 1)


func test_the_last_enemy_of_a_wave_is_put_back_only_if_it_is_the_one_who_is_cut_off():
	const PIT = Vector3(20, -8, 0)
	const ARENA = Vector3(-8, 0, 0)
	for in_horde in [false, true]:
		check(await comes_back(in_horde, PIT, ARENA), "it is put back from the pit")
		check(not await comes_back(in_horde, ARENA, PIT), "it stays above a player in the pit")
