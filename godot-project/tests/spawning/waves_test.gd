extends "res://tests/support/case.gd"
## Waves, fair places and pacing.


func prefab(title, settings = {chase_on_sight = false}):
	var body = Build.with(Build.capsule(), {name = title})
	body.add_to_group(title, true)
	var profile = Build.with(EnemyProfile.new(), STILL.merged(settings).merged({corpse_time = 0}))
	body.add_child(Build.with(EnemyFSM.new(), {profile = profile, name = "Brain"}))
	return Build.pack(body)


func spawner(settings):
	var usual = {enemy_scene = prefab("grunts"), spawn_delay = 0, random_seed = 1}
	return add(Build.with(EnemySpawner.new(), usual.merged(settings, true)))


func wave(settings):
	return Build.with(AIWave.new(), {pause = 1, spawn_interval = 0.1}.merged(settings, true))


func entry(settings):
	return Build.with(AIWaveEntry.new(), settings)


func kill(spawned, count = 1000):
	for spawn in spawned.slice(0, count):
		spawn[1].get_node("Brain").take_damage(1000, null)


func test_waves_pause_spawn_and_end_in_order():
	level()
	var waves = [wave({count = 5, batch_size = 2}), wave({count = 3, pause = 2, max_survivors = 1})]
	var source = spawner({waves = waves})
	var log = []
	for title in ["wave_announced", "wave_started", "wave_finished"]:
		source.connect(title, func(number, _pause = 0): log.append("%s %d" % [title, number]))
	var ends = record(source.all_waves_finished)
	var spawned = record(source.enemy_spawned)
	await wait(0.9)
	equal([log, spawned.size()], [["wave_announced 0"], 0], "the pause")
	await wait(5)
	equal([log.size(), spawned.size(), source.get_upcoming_count()], [2, 5, 0], "the first wave")
	equal(spawned[0][0], spawned[1][0], "the time of a batch")
	kill(spawned)
	spawned.clear()
	await wait(1.9)
	equal([log.slice(2), spawned.size()], [["wave_finished 0", "wave_announced 1"], 0], "the next")
	await wait(1)
	kill(spawned, 2)
	await wait(0.1)
	equal([log[-1], ends.size(), source.is_running()], ["wave_finished 1", 1, false], "the end")


func test_entries_give_their_counts_and_share_the_rest_by_weight():
	level()
	var entries = [entry({weight = 3}), entry({scene = prefab("archers")})]
	entries.append(entry({scene = prefab("bosses"), weight = 0, guaranteed_count = 2}))
	spawner({waves = [wave({count = 200, batch_size = 20, entries = entries})], max_alive = 0})
	await wait(4)
	var count = get_tree().get_node_count_in_group
	equal([count.call("grunts") + count.call("archers"), count.call("bosses")], [200, 2], "counts")
	between(count.call("archers"), 35, 65, "the archers")


func test_looping_waves_grow_and_a_time_limit_ends_one():
	level()
	var waves = [wave({count = 4, time_limit = 1, pause = 0})]
	var source = spawner({waves = waves, loop_waves = true, wave_growth = 0.5})
	var totals = []
	source.wave_finished.connect(func(_wave): totals.append(source.get_alive_count()))
	await wait(5.5)
	equal([totals, source.get_current_wave()], [[4, 10, 18], 3], "the totals and the wave")


func test_a_wave_loses_nobody_to_the_cap_or_to_a_stop():
	level()
	var source = spawner({waves = [wave({count = 6})], max_alive = 4, spawn_delay = 0.5})
	var spawned = record(source.enemy_spawned)
	await wait(1.3)
	source.stop()
	await wait(2)
	equal([spawned.size(), source.get_upcoming_count()], [0, 6], "spawned and pending when stopped")
	source.start()
	await wait(3)
	equal(spawned.size(), 4, "those under the cap")
	kill(spawned)
	await wait(3)
	equal(spawned.size(), 6, "all of them")
	source.start_wave(1)
	expect_message("start_wave was ignored")
	source.start_wave(0)
	await until(func(): return spawned.size() == 8, 3, "the wave comes again")


func places(settings):
	var source = spawner(settings.merged({spawn_interval = 0.05, area_size = Vector2(40, 40)}))
	var found = []
	source.enemy_spawned.connect(func(body): found.append(body.position))
	await wait(5)
	between(found.size(), 50, 100, "the spawns")
	return found


func test_none_appears_near_the_player_even_one_who_walks_up_to_the_marker():
	level(40)
	var target = player(Vector3(5, 0, 0))
	for at in await places({min_player_distance = 12}):
		between(at.distance_to(target.position), 12, 40, "the distance")
	await clear()
	level(40)
	target = player(Vector3.ZERO)
	var source = spawner({min_player_distance = 12, spawn_delay = 0.5, max_alive = 1})
	target.position = await source.spawn_telegraphed + Vector3.RIGHT
	var body = await source.enemy_spawned
	between(body.position.distance_to(target.position), 12, 60, "the distance in the end")


func test_off_screen_is_outside_the_view_or_behind_a_wall():
	level(40)
	player(Vector3.ZERO)
	var camera = add(Build.with(Camera3D.new(), {position = Vector3(0, 2, 0), current = true}))
	for at in await places({concealment = EnemySpawner.CONCEALMENT_OFF_SCREEN}):
		check(not camera.is_position_in_frustum(at + Vector3.UP), "%s is off screen" % at)


func test_behind_cover_is_hidden_whichever_way_the_player_turns():
	level(40, [wall(5, 0, 1, 30)])
	player(Vector3.ZERO)
	for at in await places({concealment = EnemySpawner.CONCEALMENT_BEHIND_COVER}):
		between(at.x, 5, 20, "its side of the wall")


func test_fairness_that_allows_no_place_is_one_warning():
	level(20)
	player(Vector3.ZERO)
	spawner({min_player_distance = 50})
	await wait(25)
	expect_message("min_player_distance")


func test_pacing_builds_up_peaks_and_relaxes_by_the_damage_to_the_player():
	level()
	var health = player(Vector3(28, 0, 28)).get_node("AIHealth")
	var pacing = Build.with(AIPacing.new(), {relax_time = 5, peak_time = 2})
	var source = spawner({pacing = pacing, area_size = Vector2(30, 30), spawn_interval = 0.5})
	var phases = record(source.pacing_changed)
	var spawned = record(source.enemy_spawned)
	await wait(3)
	health.take_damage(1500, null)
	await wait(0.1)
	between(source.get_pressure(), 0.48, 0.5, "the pressure after half of peak_damage")
	health.take_damage(1600, null)
	await wait(20)
	equal(phases.map(func(phase): return phase[1]), [&"peak", &"relax", &"build_up"], "the phases")
	between(phases[1][0] - phases[0][0], 1.98, 2.04, "the peak")
	between(phases[2][0] - phases[0][0], 12.4, 12.6, "draining and relaxing")
	var during = func(from, to): return spawned.filter(func(s): return s[0] > from and s[0] < to)
	equal(during.call(phases[0][0], phases[1][0]).size(), 4, "the spawns at the peak")
	equal(during.call(phases[1][0], phases[2][0]), [], "the spawns in the rest")
	check(during.call(phases[2][0], now()).size() > 10, "spawning goes on afterwards")


func test_enemies_nearby_and_the_game_add_pressure():
	level()
	player(Vector3.ZERO)
	var source = spawner({pacing = AIPacing.new(), autostart = false})
	for x in [-3, -2, 2, 3, 20]:
		source.spawn_at(Vector3(x, 0, 0))
	await wait(5)
	between(source.get_pressure(), 0.57, 0.61, "the pressure of four for five seconds")
	source.add_pressure(1)
	await wait(0.05)
	equal(source.get_pacing_phase(), &"peak", "the phase")
