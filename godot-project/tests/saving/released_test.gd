extends "res://tests/support/horde_case.gd"
## A scene that version 0.1 saved, and a world that it saved in the middle of a fight there.
##
## settings.json has what that version read from the scene, defaults included.

const FOLDER = "res://tests/fixtures/release_0_1/"
const STATES = ["idle", "investigate", "pursuit", "returning", "wander"]
## The state, health and target of each.
const BRAINS = {
	"Guard/EnemyFSM": [&"attack", 115.0, "Hero"],
	"Rabbit/FleeBrain": [&"flee", 14.0, "Friend"],
	"Spawner/Raider_1/EnemyFSM": [&"attack", 25.0, "Hero"],
	"Spawner/Raider_2/EnemyFSM": [&"pursuit", 40.0, "Hero"],
	"Spawner/Raider_3/EnemyFSM": [&"pursuit", 40.0, "Hero"],
}

var world = read("world.json")
var members = world.nodes.Horde.state.enemies


func read(file):
	return JSON.parse_string(FileAccess.get_file_as_string(FOLDER + file))


func vector(numbers):
	return Vector3(numbers[0], numbers[1], numbers[2])


func loaded_fight():
	var fight = add(load(FOLDER + "fight.tscn").instantiate())
	await wait(0.2)
	equal(AIServer.load_world(fight, read("world.json")), OK, "the result")
	return fight


func members_in(state):
	return members.filter(func(member): return member.state == state)


func saved_state_of(path):
	if path in world.nodes:
		return world.nodes[path].state
	var is_named = func(raider): return raider.name == path.get_slice("/", 1)
	return world.nodes.Spawner.state.enemies.filter(is_named)[0].state


func check_setting(actual, expected, what):
	if expected is Dictionary:
		for key in expected:
			if check(actual != null and key in actual, "%s has %s" % [what, key]):
				check_setting(actual.get(key), expected[key], "%s.%s" % [what, key])
	elif expected is Array:
		if equal(actual.size(), expected.size(), "the size of " + what):
			for index in expected.size():
				check_setting(actual[index], expected[index], "%s[%d]" % [what, index])
	elif actual is Object:
		equal(str(actual.name) if actual is Node else actual.resource_path, expected, what)
	else:
		equal(var_to_str(actual), expected, what)


## A later release may save more, but no less.
func check_kept(actual, expected, what):
	if expected is Dictionary and actual is Dictionary:
		for key in expected:
			check_kept(actual.get(key, "missing"), expected[key], "%s.%s" % [what, key])
	elif expected is Array and actual is Array and actual.size() == expected.size():
		for index in expected.size():
			check_kept(actual[index], expected[index], "%s[%d]" % [what, index])
	elif expected is float and actual is float:
		between(actual, expected - 0.001, expected + 0.001, what)
	else:
		equal(var_to_str(actual), var_to_str(expected), what)


func test_the_scene_opens_with_every_setting_and_default():
	var fight = add(load(FOLDER + "fight.tscn").instantiate())
	var settings = read("settings.json")
	equal(settings.size(), 5, "the nodes with settings")
	for path in settings:
		check_setting(fight.get_node(path), settings[path], path)


func test_the_members_of_the_horde_are_as_they_were():
	var node = (await loaded_fight()).get_node("Horde")
	equal(STATES.filter(func(state): return members_in(state).is_empty()), [], "states unused")
	equal(node.get_alive_count(), 18, "the living")
	for member in members:
		var id = int(member.id)
		equal(node.get_enemy_state(id), member.state, "the state of %d" % id)
		equal(node.get_enemy_health(id), member.health, "the health of %d" % id)
		var error = node.get_enemy_position(id).distance_to(vector(member.position))
		between(error, 0, 0.001, "how far %d is from its place" % id)
	await wait(0.05)
	var tints = drawn(node).map(func(floats): return vector(floats.slice(12, 15)))
	for member in members:
		var tint = vector(member.tint)
		# A browser's renderer keeps a colour in 16 bits.
		var is_near = func(other): return tint.distance_to(other) < 0.001
		var is_like = is_near if OS.has_feature("web") else tint.is_equal_approx
		check(tints.any(is_like), "%d is drawn in its tint" % member.id)
	check(node.spawn(Vector3.ZERO) > 20, "the ids of the dead are not used again")


func test_the_brains_and_the_spawner_are_as_they_were():
	var fight = await loaded_fight()
	for path in BRAINS:
		var brain = fight.get_node(path)
		var expected = BRAINS[path]
		equal([brain.get_state(), brain.get_health().health], expected.slice(0, 2), path)
		var error = brain.global_position.distance_to(vector(saved_state_of(path).position))
		between(error, 0, 0.001, "how far %s is from its place" % path)
	var spawner = fight.get_node("Spawner")
	equal([spawner.get_alive_count(), spawner.get_upcoming_count()], [3, 2], "the spawner's counts")
	equal([spawner.get_current_wave(), spawner.is_running()], [0, true], "its wave, and running")
	await wait(0.05)
	for path in BRAINS:
		var target = fight.get_node(BRAINS[path][2])
		equal(fight.get_node(path).get_current_target(), target, "the target of " + path)


## This covers what has no getter, such as timers and homes. A horde's format has changed since.
func test_a_new_save_holds_all_that_the_old_one_did():
	var again = JSON.parse_string(JSON.stringify(AIServer.save_world(await loaded_fight())))
	for path in world.nodes.keys().filter(func(path): return path != "Horde"):
		check_kept(again.nodes[path].state, world.nodes[path].state, path)
	check_kept(again.nodes.Horde.state.random, world.nodes.Horde.state.random, "the horde's dice")


func test_the_members_go_on_with_what_they_were_doing():
	var fight = await loaded_fight()
	var node = fight.get_node("Horde")
	var hits = record(node.attack_hit)
	var nearest = {}
	var watch = func():
		for member in members:
			var left = flat_distance(node.get_enemy_position(member.id), vector(member.goal))
			nearest[member.id] = minf(left, nearest.get(member.id, INF))
	await wait(1, watch)
	for member in members_in("idle"):
		equal(node.get_enemy_state(member.id), &"idle", "the state of %d" % member.id)
	await wait(6, watch)
	for member in members_in("wander") + members_in("returning") + members_in("investigate"):
		between(nearest[member.id], 0, 1.5, "how near %d came to its goal" % member.id)
	for member in members_in("idle"):
		var moved = flat_distance(node.get_enemy_position(member.id), vector(member.position))
		check(moved > 0.5, "%d ends its rest" % member.id)
	for member in members_in("pursuit"):
		var target = node.get_node(world.nodes.Horde.state.targets[member.target])
		var is_its_hit = func(hit): return hit[1] == member.id and hit[2] == target
		var left = flat_distance(node.get_enemy_position(member.id), target.position)
		between(left, 0, 3, "how far %d is from %s" % [member.id, target.name])
		# Those who come late may find no room in the ring.
		var has_room = target.name == "Friend" or member.cooldown > 0
		check(not has_room or hits.any(is_its_hit), "%d hits %s" % [member.id, target.name])


func test_the_nodes_fight_on_and_the_wave_goes_on():
	var fight = await loaded_fight()
	var spawned = record(fight.get_node("Spawner").enemy_spawned)
	var hits = {}
	for path in BRAINS.keys().filter(func(path): return path.ends_with("EnemyFSM")):
		hits[path] = record(fight.get_node(path).attack_hit)
	var rabbit = fight.get_node("Rabbit")
	var has_fled = func(): return flat_distance(rabbit.position, Vector3(30, 0, 0)) > 17
	await until(has_fled, 5, "the rabbit gets away")
	for path in hits:
		await until(func(): return not hits[path].is_empty(), 10, path + " lands a hit")
	await until(func(): return spawned.size() == 2, 10, "the rest of the wave comes")


## members.json has what version 0.2 said of its members at the time of its save.
func test_the_packed_members_of_version_0_2_are_as_they_were():
	var fight = add(load(FOLDER + "fight.tscn").instantiate())
	await wait(0.2)
	equal(AIServer.load_from_file(fight, FOLDER + "../release_0_2/world.json"), OK, "the result")
	var node = fight.get_node("Horde")
	var expected = read("../release_0_2/members.json")
	equal(node.get_alive_count(), expected.size(), "the living")
	for id in expected:
		var at = node.get_enemy_position(int(id))
		var state = str(node.get_enemy_state(int(id)))
		var now = {state = state, health = node.get_enemy_health(int(id)), position = [at.x, at.y, at.z]}
		check_kept(now, expected[id], "member " + id)
	var hits = record(node.attack_hit)
	await until(func(): return not hits.is_empty(), 5, "they fight on")
