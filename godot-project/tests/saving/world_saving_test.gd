extends "res://tests/support/case.gd"
## AIServer.save_world and load_world.

const GRUNT = preload("res://addons/enemy_ai/scenes/grunt.tscn")


func new_level():
	var root = add(Node3D.new())
	root.add_child(Build.level(60, []))
	Build.with(player(Vector3(25, 0, 25)), {name = "Hero"}).reparent(root)
	for index in 3:
		var settings = {name = "Guard%d" % index, position = Vector3(index * 4, 0, -20)}
		root.add_child(Build.with(GRUNT.instantiate(), settings))
	var settings = {name = "Spawner", enemy_scene = GRUNT, autostart = false}
	root.add_child(Build.with(EnemySpawner.new(), settings))
	return root


func census(root):
	var found = {}
	for brain in root.find_children("*", "EnemyFSM", true, false):
		var place = brain.global_position.snappedf(0.01)
		found[root.get_path_to(brain)] = [brain.get_health().health, brain.get_state(), place]
	return found


func test_a_fresh_level_becomes_the_saved_one_and_the_dead_stay_gone():
	var root = new_level()
	await wait(0.2)
	root.get_node("Spawner").spawn_at(Vector3(-9, 0, 0)).get_node("EnemyFSM").take_damage(7, null)
	root.get_node("Guard0/EnemyFSM").take_damage(5, null)
	root.get_node("Guard1/EnemyFSM").take_damage(1000, null)
	await until(func(): return not root.has_node("Guard1"), 20, "the corpse goes")
	var expected = census(root)
	var saved = Build.through_json(AIServer.save_world(root))
	equal(expected.size(), 3, "the living")
	await clear()
	root = new_level()
	equal(AIServer.load_world(root, saved), OK, "the result")
	check(root.get_node("Guard1").is_queued_for_deletion(), "the dead one goes")
	root.get_node("Guard1").free()
	equal(census(root), expected, "the enemies")


func test_a_quick_load_brings_back_those_who_have_died_since():
	var root = new_level()
	await wait(0.2)
	root.get_node("Guard2/EnemyFSM").profile = load("res://addons/enemy_ai/presets/archer.tres")
	await wait(0.2)
	var expected = census(root)
	var saved = Build.through_json(AIServer.save_world(root))
	root.get_node("Guard2/EnemyFSM").take_damage(1000, null)
	await until(func(): return not root.has_node("Guard2"), 20, "the corpse goes")
	root.get_node("Guard0/EnemyFSM").take_damage(1000, null)
	equal(AIServer.load_world(root, saved), OK, "the result")
	equal(census(root), expected, "the enemies")
	check("archer" in root.get_node("Guard2/EnemyFSM").profile.resource_path, "it has its profile")


func test_a_save_that_does_not_fit_changes_nothing():
	var root = new_level()
	await wait(0.2)
	var saved = Build.through_json(AIServer.save_world(root))
	root.get_node("Guard0/EnemyFSM").take_damage(5, null)
	root.get_node("Guard1").free()
	var expected = census(root)
	var damaged = saved.duplicate(true)
	damaged.nodes.Spawner.state.enemies = 3
	root.get_node("Spawner").name = "Renamed"
	var attempts = [
		[root, saved, ERR_DOES_NOT_EXIST],
		[root, {}, ERR_INVALID_DATA],
		[root, saved.merged({version = 99}, true), ERR_FILE_UNRECOGNIZED],
		[null, saved, ERR_UNCONFIGURED],
	]
	for attempt in attempts:
		equal(AIServer.load_world(attempt[0], attempt[1]), attempt[2], "the result")
		expect_message("load_world changed nothing")
	root.get_node("Renamed").name = "Spawner"
	equal(AIServer.load_world(root, damaged), ERR_INVALID_DATA, "the result")
	expect_message("load_world changed nothing")
	equal(census(root), expected, "the enemies")
	equal(AIServer.save_world(null), {}, "the save of no root")
	expect_message("save_world returned nothing")


func level_from_file(title, guard):
	var source = Node3D.new()
	for index in 2:
		source.add_child(Build.with(GRUNT.instantiate(), {name = guard + str(index)}))
		source.get_child(index).owner = source
	var scene = PackedScene.new()
	scene.pack(source)
	source.free()
	var root = scene.instantiate()
	root.scene_file_path = "res://addons/enemy_ai/scenes/%s.tscn" % title
	return root


func test_another_levels_save_is_refused_even_if_its_enemies_have_the_same_names():
	for is_nested in [false, true]:
		var saves = []
		for title in ["grunt", "archer"]:
			var root = level_from_file(title, "Guard")
			if is_nested:
				add(Node3D.new()).add_child(Build.with(root, {name = title}))
				root = root.get_parent()
			else:
				add(root)
			var brains = root.find_children("*", "EnemyFSM", true, false)
			if saves:
				equal(AIServer.load_world(root, saves[0]), ERR_DOES_NOT_EXIST, "the result")
				expect_message("of another level")
				check(not brains[0].get_parent().is_queued_for_deletion(), "its enemies stay")
			else:
				AIServer.save_world(root)
				brains.map(func(brain): brain.get_parent().free())
				saves.append(AIServer.save_world(root))
			root.free()


func test_a_level_that_is_built_in_code_is_known_by_its_first_enemies_even_when_all_are_dead():
	var root = new_level()
	await wait(0.1)
	for index in 3:
		root.get_node("Guard%d" % index).free()
	var saved = Build.through_json(AIServer.save_world(root))
	await clear()
	root = new_level()
	for index in 3:
		root.get_node("Guard%d" % index).name = "Orc%d" % index
	equal(AIServer.load_world(root, saved), ERR_DOES_NOT_EXIST, "the result in another level")
	expect_message("of another level")
	await clear()
	root = Build.with(new_level(), {name = "Renamed"})
	equal(AIServer.load_world(root, saved), OK, "the result in the same level")
	await wait(0.1)
	equal(census(root), {}, "the enemies")


func test_doors_volumes_and_dangers_come_back():
	var root = new_level()
	var leaf = Build.with(Node3D.new(), {position = Vector3(-20, 1, 20)})
	var health = AIHealth.new()
	var door = Build.with(AIDoor.new(), {locked = true})
	var mud = Build.with(AINavVolume.new(), {blocked = false, travel_cost = 3.5})
	[door, health].map(leaf.add_child)
	[leaf, mud].map(root.add_child)
	await wait(0.1)
	health.take_damage(30, null)
	AIServer.report_danger(Vector3(0, 0, -20), 3, INF)
	var saved = Build.through_json(AIServer.save_world(root))
	Build.with(door, {is_open = true, locked = false})
	Build.with(mud, {blocked = true, travel_cost = 1, position = Vector3.ONE, size = Vector3.ONE})
	health.health = 0
	var toggles = record(door.toggled)
	AIServer.report_danger(Vector3(8, 0, -20), 3, INF)
	equal(AIServer.load_world(root, saved), OK, "the result")
	equal([door.is_open, door.locked, health.health], [false, true, 70.0], "the door")
	equal(toggles.map(func(toggle): return toggle[1]), [false], "what the game was told")
	equal([mud.blocked, mud.travel_cost, mud.position], [false, 3.5, Vector3.ZERO], "the volume")
	await wait(1)
	between(flat_distance(root.get_node("Guard0").position, Vector3(0, 0, -20)), 2, 9, "a flight")
	between(flat_distance(root.get_node("Guard2").position, Vector3(8, 0, -20)), 0, 2, "a rest")


func test_a_shot_in_flight_lands_once_even_if_its_shooter_has_gone():
	for is_gone in [false, true]:
		level()
		var health = player(Vector3(0, 0, -9)).get_node("AIHealth")
		var bow = {attack_type = 2, attack_range = 10, projectile_speed = 5, attack_cooldown = 60}
		var archer = sentry(Vector3.ZERO, bow.merged({attack_damage = 7}))
		await archer.shot_fired
		if is_gone:
			archer.get_parent().queue_free()
		await wait(0.5)
		var saved = Build.through_json(AIServer.save_world(self))
		for load_after in [0.3, 3.0]:
			await wait(load_after)
			health.health = 100
			equal(AIServer.load_world(self, saved), OK, "the result")
		await wait(3)
		equal(health.health, 93.0, "the player's health")
		await clear()


func test_an_order_under_way_goes_on_and_ends_once():
	level()
	var runner = sentry(Vector3.ZERO, {target_groups = []})
	var results = record(runner.order_finished)
	runner.order_move(Vector3(0, 0, 10))
	await wait(0.5)
	equal(
		AIServer.load_world(self, Build.through_json(AIServer.save_world(self))), OK, "the result"
	)
	await wait(4)
	equal(results.map(func(result): return result[1]), [true], "what order_finished sent")


func test_a_promoted_member_and_the_corpses_come_back_without_dying_again():
	var saved
	for is_fresh in [false, true]:
		var root = new_level()
		var settings = {name = "Horde", enemy_scene = GRUNT, promote_distance = 6}
		var node = Build.with(EnemyHorde.new(), settings)
		node.profile = Build.with(EnemyProfile.new(), {field_of_view = 360})
		root.add_child(node)
		var spawner = root.get_node("Spawner")
		if not is_fresh:
			[Vector3(22, 0, 25), Vector3(-20, 0, 20)].map(node.spawn)
			await until(func(): return node.get_enemy_node(1) != null, 3, "it is promoted")
			node.damage_enemy(1, 3, null)
			node.damage_enemy(2, 999, null)
			spawner.spawn_at(Vector3(-9, 0, 0)).get_node("EnemyFSM").take_damage(999, null)
			await wait(0.2)
			saved = [Build.through_json(AIServer.save_world(root)), census(root)]
		else:
			var told = [node.enemy_died, spawner.enemy_spawned, node.enemy_promoted].map(record)
			equal([AIServer.load_world(root, saved[0]), census(root)], [OK, saved[1]], "the load")
			equal(
				[node.get_enemy_state(2), node.get_enemy_node(1).name],
				[&"dead", &"Grunt_1"],
				"both"
			)
			await wait(8)
			equal(told.map(func(list): return list.size()), [0, 0, 1], "the signals")
			equal([node.get_enemy_state(2), spawner.get_pooled_count()], [&"", 1], "the corpses")
		await clear()


func test_a_save_in_the_frame_of_a_death_keeps_the_dead_down_however_often_it_is_loaded():
	var root = new_level()
	await wait(0.2)
	var spawner = root.get_node("Spawner")
	var spawned = [Vector3(-9, 0, 0), Vector3(-9, 0, 5)].map(spawner.spawn_at)
	var saves = []
	var boss = root.get_node("Guard0/EnemyFSM")
	boss.died.connect(func(): saves.append(Build.through_json(AIServer.save_world(root))))
	spawned[0].get_node("EnemyFSM").take_damage(999, null)
	boss.take_damage(999, null)
	await wait(TICK)
	var is_alive = func(brain): return brain.get_state() != &"dead" and brain.can_process()
	for attempt in 4:
		if attempt == 2:
			await clear()
			root = new_level()
		equal(AIServer.load_world(root, saves.back()), OK, "the result")
		var brains = root.find_children("*", "EnemyFSM", true, false)
		var deaths = brains.map(func(brain): return record(brain.died))
		var dead = brains.filter(func(brain): return brain.get_state() == &"dead")
		var places = dead.map(func(brain): return brain.global_position)
		equal(brains.filter(is_alive).size(), 3, "the living at once")
		await wait(0.3)
		equal(root.find_children("*", "EnemyFSM", true, false).filter(is_alive).size(), 3, "later")
		equal(
			deaths.filter(func(list): return not list.is_empty()), [], "deaths that are told again"
		)
		equal(dead.size(), 2, "the corpses")
		for index in dead.size():
			between(
				flat_distance(dead[index].global_position, places[index]),
				0,
				0.01,
				"a corpse's walk"
			)
		saves.append(Build.through_json(AIServer.save_world(root)))
