extends "res://tests/support/case.gd"
## A busy game, played for long and played twice.

const SPAWNS_A_SECOND = 15
const WALLS = [
	AABB(Vector3(-8, 0, -5), Vector3(10, 3, 1)), AABB(Vector3(3, 0, 2), Vector3(1, 3, 8))
]


func breed(settings, flees = false):
	var body = Build.capsule()
	var usual = {field_of_view = 360, corpse_time = 0.2, max_health = 25, alert_range = 6}
	var profile = Build.with(EnemyProfile.new(), usual.merged(settings, true))
	body.add_child(Build.with(EnemyFSM.new(), {profile = profile, name = "Brain"}))
	if flees:
		body.add_child(FleeBrain.new())
	return Build.with(AIWaveEntry.new(), {scene = Build.pack(body)})


## Returns the spawner. Two factions fight each other and the player, in both movement modes.
func start_a_game(game_seed, spawn_interval):
	level(30, WALLS)
	player(Vector3.ZERO).get_node("AIHealth").max_health = 1e9
	var red = {faction = &"red", hostile_factions = ["blue"], movement_mode = 1}
	var blue = {faction = &"blue", hostile_factions = ["red"], corpse_removal = 1}
	var entries = [
		breed(red.merged({max_attackers = 2, stagger_threshold = 10, stagger_distance = 1})),
		breed(
			red.merged(
				{attack_type = 2, attack_range = 8, attack_spread = 10, preferred_distance = 5}
			)
		),
		breed(blue.merged({attack_makes_hitbox = true, flee_below_health = 0.5}), true),
		breed(blue.merged({after_losing_target = 2, detection_time = 0.3, leash_distance = 8})),
	]
	var wave = {entries = entries, count = 300, pause = 0, max_survivors = 99}
	wave.spawn_interval = spawn_interval
	var settings = {waves = [Build.with(AIWave.new(), wave)], loop_waves = true, spawn_delay = 0.2}
	settings.merge({area_size = Vector2(28, 28), random_seed = game_seed, prewarm_count = 45})
	return add(Build.with(EnemySpawner.new(), settings))


func history(game_seed):
	var spawner = start_a_game(game_seed, 0.5)
	var start = Engine.get_physics_frames()
	var changes = []
	var note = func(_from, to, body):
		changes.append([Engine.get_physics_frames() - start, body.name, to])
	spawner.enemy_spawned.connect(
		func(body):
			if not body.has_meta("noted"):
				body.set_meta("noted", true)
				body.get_node("Brain").state_changed.connect(note.bind(body))
	)
	await wait(300 if is_full_run() else 25)
	await clear()
	return changes


func test_the_same_seed_gives_the_same_states_twice():
	var first = await history(1)
	var other = await history(2)
	var second = await history(1)
	check(first.size() > 200 and first != other, "there is a history, and it follows the seed")
	var same = range(mini(first.size(), second.size())).find_custom(
		func(i): return first[i] != second[i]
	)
	equal([same, second.size()], [-1, first.size()], "where they part, and the length")
	progress("%d changes of state, twice" % first.size())


func test_memory_objects_and_nodes_stay_flat():
	var spawner = start_a_game(1, 1.0 / SPAWNS_A_SECOND)
	var living = []
	var spawns = [0]
	spawner.enemy_despawned.connect(living.erase)
	spawner.enemy_spawned.connect(
		func(body):
			spawns[0] += 1
			living.append(body)
			if living.size() > 25:
				var oldest = living.pop_front()
				match spawns[0] % 3:
					0:
						spawner.despawn(oldest)
					_:
						oldest.get_node("Brain").take_damage(1000, body)
	)
	var period = 600 if is_full_run() else 10
	var readings = []
	for reading in 12:
		await wait(period, func(): AIServer.make_noise(Vector3.ZERO, 5, null))
		(
			readings
			. append(
				{
					addon = Performance.get_custom_monitor("Enemy AI/Memory (bytes)"),
					engine = OS.get_static_memory_usage(),
					objects = Performance.get_monitor(Performance.OBJECT_COUNT),
					nodes = get_tree().get_node_count() + Node.get_orphan_node_ids().size(),
				}
			)
		)
		progress("%d s, %d spawns: %s" % [(reading + 1) * period, spawns[0], readings[-1]])
	between(spawns[0], period * 12 * (SPAWNS_A_SECOND - 1), INF, "the spawns")
	# Pooled enemies' buffers fill up during the first half.
	for title in readings[0]:
		var values = readings.map(func(reading): return reading[title])
		between(
			values.slice(8).max() / float(values.slice(4, 8).max()),
			0.9,
			1.02,
			"the growth of " + title
		)
