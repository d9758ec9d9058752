extends "res://tests/support/horde_case.gd"
## A mixed fight is saved at a random tick, and loaded in a fresh level.

const GRUNT = preload("res://addons/enemy_ai/scenes/grunt.tscn")
const WARY = {sight_range = 30, lose_range = 40, field_of_view = 360, max_health = 60}
const RED = {faction = &"red", hostile_factions = ["blue"], max_attackers = 2, alert_range = 8}
const BLUE = {faction = &"blue", hostile_factions = ["red"], stagger_threshold = 9}
const BOW = {attack_type = 2, attack_range = 12, projectile_speed = 7, attack_spread = 6}


func profile(settings):
	return Build.with(EnemyProfile.new(), settings.merged(WARY))


func fighter(at, settings, random):
	var body = Build.with(Build.capsule(at), {collision_layer = 4})
	var own = {profile = profile(settings), random_seed = random.randi_range(1, 9999)}
	body.add_child(Build.with(EnemyFSM.new(), own))
	return body


## Nothing in it has a name, as in a level that a script builds.
func new_fight(number):
	var random = Build.with(RandomNumberGenerator.new(), {seed = number})
	var place = func(z): return Vector3(random.randf_range(-8, 8), 0, z + random.randf_range(-3, 3))
	var root = add(Node3D.new())
	root.add_child(Build.level(50, [wall(-14, 0, 4, 1), wall(14, 0, 4, 1)]))
	var hero = player(Vector3(0, 0, -16))
	hero.reparent(root)
	hero.get_node("AIHealth").invulnerable = true
	root.add_child(Build.with(AIDoor.new(), {position = Vector3(20, 1, 20)}))
	var bomb = {attack_type = 2, max_range = 14, projectile_gravity = 12, blast_radius = 2}
	for settings in [RED, RED.merged(BOW), RED.merged({dodge_chance = 0.5})]:
		root.add_child(fighter(place.call(-9), settings, random))
	for settings in [BLUE, BLUE.merged({attacks = [Build.with(AIAttack.new(), bomb)]})]:
		root.add_child(fighter(place.call(9), settings, random))
	var nest = {enemy_scene = GRUNT, max_alive = 2, spawn_interval = 2, random_seed = number}
	root.add_child(Build.with(EnemySpawner.new(), nest.merged({position = Vector3(0, 0, -8)})))
	for row in [[RED, -9], [BLUE, 9], [BLUE.merged(BOW), 12]]:
		var node = Build.with(EnemyHorde.new(), {profile = profile(row[0]), random_seed = number})
		root.add_child(node)
		for member in 3:
			node.spawn(place.call(row[1]))
	await wait(0.2)
	return root


## Who hits whom, who dies and who turns on whom in the next five seconds, in that order for each.
func future_of(root):
	var future = {}
	var label = func(node): return node.get_meta("label", node.name) if node else null
	var note = func(who, what): future.get_or_add(who, []).append(what)
	var watch = func(brain):
		var who = label.call(brain.get_parent())
		brain.attack_hit.connect(func(victim, _damage): note.call(who, ["hit", label.call(victim)]))
		brain.target_acquired.connect(func(target): note.call(who, ["target", label.call(target)]))
		brain.died.connect(func(): note.call(who, "died"))
	root.find_children("*", "EnemyFSM", true, false).map(watch)
	for node in root.find_children("*", "EnemyHorde", false, false):
		var who = func(id): return "%s:%d" % [label.call(node), id]
		node.attack_hit.connect(func(id, victim, _damage): note.call(who.call(id), label.call(victim)))
		node.enemy_died.connect(func(id, _at): note.call(who.call(id), "died"))
	await wait(5)
	return future.duplicate(true)


func labelled_fight(number):
	var root = await new_fight(number)
	root.get_children().map(func(child): child.set_meta("label", child.get_index()))
	return root


func test_it_saves_the_same_again_and_has_the_same_future():
	for number in range(1, 61 if is_full_run() else 9):
		seed(number)
		var root = await labelled_fight(number)
		await wait(randi_range(1, 600) * TICK)
		var saved = JSON.stringify(AIServer.save_world(root))
		var future = await future_of(root)
		await clear()
		root = await labelled_fight(number)
		equal(AIServer.load_world(root, JSON.parse_string(saved)), OK, "the result")
		check(JSON.stringify(AIServer.save_world(root)) == saved, "fight %d saves the same" % number)
		equal(await future_of(root), future, "the future of fight %d" % number)
		check(future.size() > 1, "fight %d has a future" % number)
		await clear()
