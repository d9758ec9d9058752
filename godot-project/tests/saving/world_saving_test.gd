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


func through_json(saved):
	return JSON.parse_string(JSON.stringify(saved))


func test_a_fresh_level_becomes_the_saved_one_and_the_dead_stay_gone():
	var root = new_level()
	await wait(0.2)
	root.get_node("Spawner").spawn_at(Vector3(-9, 0, 0)).get_node("EnemyFSM").take_damage(7, null)
	root.get_node("Guard0/EnemyFSM").take_damage(5, null)
	root.get_node("Guard1/EnemyFSM").take_damage(1000, null)
	await until(func(): return not root.has_node("Guard1"), 20, "the corpse goes")
	var expected = census(root)
	var saved = through_json(AIServer.save_world(root))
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
	var saved = through_json(AIServer.save_world(root))
	root.get_node("Guard2/EnemyFSM").take_damage(1000, null)
	await until(func(): return not root.has_node("Guard2"), 20, "the corpse goes")
	root.get_node("Guard0/EnemyFSM").take_damage(1000, null)
	equal(AIServer.load_world(root, saved), OK, "the result")
	equal(census(root), expected, "the enemies")
	check("archer" in root.get_node("Guard2/EnemyFSM").profile.resource_path, "it has its profile")


func test_a_save_that_does_not_fit_changes_nothing():
	var root = new_level()
	await wait(0.2)
	var saved = through_json(AIServer.save_world(root))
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
