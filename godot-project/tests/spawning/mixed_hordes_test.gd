extends "res://tests/support/parity_case.gd"
## One spawner for several hordes, rings, recycling, and a horde's loot and sounds.

const ENEMY = preload("res://tests/fixtures/enemy.tscn")


func spawner(entries, settings = {}):
	var wave = Build.with(AIWave.new(), {count = 0, pause = 0, spawn_interval = 0.3, hunt_after = 0})
	wave.entries.assign(entries.map(func(own): return Build.with(AIWaveEntry.new(), own)))
	var own = {waves = [wave], spawn_delay = 0.2, area_size = Vector2(9, 9), random_seed = 1}
	return add(Build.with(EnemySpawner.new(), own.merged(settings)))


func test_a_wave_fills_two_hordes_and_nodes_waits_for_all_and_is_saved_half_way():
	level()
	var goal = add(Build.with(Marker3D.new(), {position = Vector3(20, 0, 0)}))
	var hordes = ["A", "B"].map(func(title): return calm_horde({}, {name = title}))
	var entries = [{horde = ^"../A"}, {horde = ^"../B"}, {scene = ENEMY}]
	for index in 3:
		entries[index].guaranteed_count = 4 - index
	var nest = spawner(entries, {goal = goal})
	var ends = record(nest.wave_finished)
	await wait(1.05)
	var saved = JSON.stringify(AIServer.save_world(self))
	await wait(1)
	equal(AIServer.load_world(self, JSON.parse_string(saved)), OK, "the result")
	await wait(4)
	var brains = nest.find_children("*", "EnemyFSM", true, false)
	var counts = hordes.map(func(node): return node.get_alive_count()) + [brains.size()]
	equal([counts, nest.get_alive_count(), nest.check_setup().size()], [[4, 3, 2], 9, 0], "counts")
	equal(brains.map(func(brain): return brain.goal), [goal, goal], "the goals of the nodes")
	brains.map(func(brain): brain.take_damage(999, null))
	hordes[0].despawn_all()
	await wait(1)
	equal(ends, [], "the ends while one horde lives")
	hordes[1].free()
	await until(func(): return ends, 1, "the wave ends")


func test_a_path_to_no_horde_is_named_once_and_the_wave_ends():
	level()
	var nest = spawner([{horde = ^"../Nobody", guaranteed_count = 3}])
	var ends = record(nest.wave_finished)
	equal(nest.check_setup().size(), 1, "its mistakes")
	await until(func(): return ends, 3, "the wave ends")
	expect_message("not the path from the spawner")


func test_a_ring_follows_the_player_into_a_corner_and_shrinks_to_a_small_level():
	for row in [[100, Vector3.ZERO, 19.0], [100, Vector3(47, 0, 47), 16.5], [20, Vector3.ZERO, 9.0]]:
		level(row[0])
		player(row[1])
		var node = calm_horde({walk_speed = 0})
		var own = {horde = node, ring_radius = 20, batch_size = 10, spawn_interval = 0.1}
		add(Build.with(EnemySpawner.new(), own.merged({max_alive = 30, spawn_delay = 0})))
		await until(func(): return node.get_alive_count() == 30, 5, "all come")
		for at in node.get_positions():
			between(flat_distance(at, row[1]), row[2], 21.5, "a distance")
			between(maxf(absf(at.x), absf(at.z)), 0, row[0] / 2.0, "how far out it is")
		await clear()


func test_stragglers_come_back_ahead_with_their_ids_and_health():
	for mode in [EnemyProfile.MOVEMENT_NAVMESH, EnemyProfile.MOVEMENT_FLYING]:
		level(300)
		var hero = player(Vector3(-100, 0, 0))
		var slow = {run_speed = 1, lose_range = 20, sight_range = 20, movement_mode = mode}
		var node = horde(slow, {recycle_distance = 40})
		var ids = fill(node, 100, Vector3(-110, 0, 0))
		node.damage_sphere(hero.position, 99, 30, null)
		await wait(2)
		between(farthest(node, Vector3(-110, 0, 0)), 0, 10, "how far they have gone")
		hero.position.x = 50
		await wait(1.5)
		for id in ids:
			var offset = node.get_enemy_position(id) - hero.position
			between(offset.length(), 23, 34, "a distance")
			check(offset.x > 0 and node.get_enemy_health(id) == 70, "it is ahead, and as hurt")
		await clear()


func test_thousands_of_deaths_drop_loot_a_few_at_a_time_and_within_the_limit():
	level(100)
	var node = calm_horde()
	var coin = Node3D.new()
	coin.add_to_group("coin", true)
	var loot = Build.with(AILoot.new(), {scene = Build.pack(coin), max_items = 200, spread = 0})
	node.add_child(loot)
	var drops = record(loot.dropped)
	var first = node.spawn(Vector3(40, 0, 3))
	fill(node, 3000)
	await wait(0.2)
	node.damage_enemy(first, 999, null)
	await wait(0.1)
	between(drops[0][1].global_position.distance_to(Vector3(40, 0, 3)), 0, 0.05, "how far off it is")
	node.damage_sphere(Vector3.ZERO, 99, 999, null)
	await wait(TICK * 2)
	between(drops.size(), 2, 40, "the drops at first")
	await wait(1)
	equal([drops.size(), get_tree().get_node_count_in_group("coin")], [201, 200], "the drops")


func test_a_horde_has_a_few_voices_for_the_nearest():
	level(100)
	add(Build.with(Camera3D.new(), {position = Vector3(30, 2, 0), current = true}))
	var node = calm_horde()
	var cries = [1, 2].map(func(_each): return Build.with(AudioStreamGenerator.new(), {}))
	var sounds = {hurt_sound = cries[0], death_sound = cries[1], volume_db = -7}
	var voice = Build.with(AISounds.new(), sounds)
	node.add_child(voice)
	var near = node.spawn(Vector3(28, 0, 0))
	fill(node, 1000)
	await wait(0.3)
	var heard = func(cry):
		return voice.get_children(true).filter(func(it): return it.playing and it.stream == cry)
	node.damage_enemy(near, 1, null)
	await wait(0.1)
	var players = heard.call(cries[0])
	equal(players.map(func(it): return [roundi(it.position.x), it.volume_db]), [[28, -7.0]], "pain")
	node.damage_sphere(Vector3.ZERO, 99, 999, null)
	await wait(0.3)
	equal(heard.call(cries[1]).map(func(it): return it.position.x > 14), [true, true], "deaths")
