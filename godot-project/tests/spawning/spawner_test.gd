extends "res://tests/support/case.gd"

const REUSABLE = """extends CharacterBody3D
var loot = 3
func _reset_for_reuse(): loot = 3
"""
const QUICK = {spawn_interval = 0.1, spawn_delay = 0.1, batch_size = 10}


func enemy_scene(settings = {}):
	var body = Build.scripted(Build.capsule(), REUSABLE)
	var peaceful = STILL.merged({chase_on_sight = false, corpse_time = 0.2})
	var profile = Build.with(EnemyProfile.new(), peaceful.merged(settings, true))
	body.add_child(Build.with(EnemyFSM.new(), {name = "Brain", profile = profile}))
	body.add_child(Build.with(MeshInstance3D.new(), {name = "Mesh", mesh = BoxMesh.new()}))
	return Build.pack(body)


func spawner(settings = {}):
	var basics = {enemy_scene = enemy_scene(), random_seed = 1}
	return add(Build.with(EnemySpawner.new(), basics.merged(settings, true)))


func places(made, count):
	var found = []
	made.enemy_spawned.connect(func(spawned): found.append(spawned.global_position))
	await until(func(): return found.size() >= count, 5, "%d spawn" % count)
	for index in found.size():
		for other in index:
			check(found[index].distance_to(found[other]) > 0.8, "none is on another")
	return found


func describe(body):
	var brain = body.get_node("Brain")
	var mesh = body.get_node("Mesh")
	return [
		[body.position, body.velocity, body.visible, body.collision_layer, body.loot],
		[body.get_groups(), body.get_child_count(), mesh.transform, mesh.get_active_material(0)],
		[brain.get_state(), brain.get_previous_state(), brain.get_state_reason(), brain.target],
		[brain.get_current_target(), brain.get_health().health, brain.get_health().max_health],
	]


func test_a_marker_shows_then_an_enemy_appears_there_with_the_target():
	level()
	var target = player(Vector3.ZERO)
	var made = spawner({target = target, spawn_interval = 2, spawn_delay = 0.5})
	var warnings = record(made.spawn_telegraphed)
	var spawns = record(made.enemy_spawned)
	var start = now()
	await wait(2.2)
	var marker = made.get_child(0)
	equal([marker.global_position, marker.visible], [warnings[0][1], true], "the marker")
	await wait(0.4)
	between(warnings[0][0] - start, 1.98, 2.04, "the first round")
	between(spawns[0][0] - warnings[0][0], 0.48, 0.52, "the delay")
	between(spawns[0][1].global_position.distance_to(warnings[0][1]), 0, 0.01, "the miss")
	equal(spawns[0][1].get_node("Brain").target, target, "its target")
	check(not marker.is_inside_tree(), "the marker is gone")
	await wait(1.6)
	check(marker.is_inside_tree(), "the marker is used again")


func test_the_batch_grows():
	level()
	var made = spawner({rounds_per_increase = 2})
	var warnings = record(made.spawn_telegraphed)
	var totals = []
	await wait(0.5)
	for second in 5:
		await wait(1)
		totals.append(warnings.size())
	equal(totals, [1, 2, 4, 6, 9], "the totals")


func test_living_and_announced_never_pass_max_alive():
	level()
	var made = spawner(QUICK.merged({max_alive = 7, batch_size = 3, spawn_delay = 0.5}, true))
	var warnings = record(made.spawn_telegraphed)
	var spawns = record(made.enemy_spawned)
	var taken = func(): return made.get_alive_count() + warnings.size() - spawns.size()
	await wait(2, func(): between(taken.call(), 0, 7, "living plus announced"))
	spawns[0][1].get_node("Brain").take_damage(100, null)
	spawns[1][1].free()
	equal(made.get_alive_count(), 5, "the living")
	await wait(2, func(): between(taken.call(), 5, 7, "living plus announced"))
	equal(made.get_alive_count(), 7, "the living, refilled")


func test_places_lead_to_the_target_or_are_on_the_largest_piece():
	var block = wall(-8, 0, 8, 8)
	level(40, [wall(10, 0, 1, 40), block])
	var crate = add(Build.block(wall(0, 10, 10, 10, 1.2)))
	for target in [player(Vector3(15, 0, 0)), null]:
		var made = spawner(QUICK.merged({target = target, max_alive = 60}))
		for at in await places(made, 60):
			equal(at.x > 10, target != null, "whether %s is beyond the wall" % at)
			between(at.y, -0.01, 0.01, "the height")
			check(not block.grow(0.3).has_point(at), "%s is outside the block" % at)
			check((at - crate.position).abs().max(Vector3(5, 5, 5)) != Vector3(5, 5, 5), "no crate")
		made.free()


func test_the_area_follows_the_spawner():
	level()
	var placed = {position = Vector3(10, 0, 0), rotation_degrees = Vector3(0, 90, 0)}
	for at in await places(spawner(QUICK.merged(placed).merged({area_size = Vector2(20, 4)})), 20):
		between(at.x, 7.5, 12.5, "x")
		between(at.z, -10.5, 10.5, "z")


func test_markers_are_the_spawn_points():
	level(60, [wall(20, 0, 1, 60)])
	var made = spawner(QUICK.merged({target = player(Vector3.ZERO), max_alive = 12}))
	for x in [-10, 10, 25]:
		made.add_child(Build.with(Marker3D.new(), {position = Vector3(x, 0, 5)}))
	for at in await places(made, 12):
		between(flat_distance(at.abs(), Vector3(10, 0, 5)), 0, 4, "the distance from a marker")


func test_a_reused_enemy_cannot_be_told_from_a_new_one():
	level()
	var attacker = player(Vector3(0, 0, 6))
	for removal in [EnemyProfile.CORPSE_SINK, EnemyProfile.CORPSE_FADE]:
		var made = spawner(
			{autostart = false, enemy_scene = enemy_scene({corpse_removal = removal})}
		)
		var despawns = record(made.enemy_despawned)
		await wait(0.1)
		var body = made.spawn_at(Vector3(3, 0, 0))
		var new = describe(body)
		body.loot = 0
		body.add_to_group("burning")
		body.get_node("Mesh").scale *= 2
		body.get_node("Brain").target = attacker
		body.get_node("Brain").take_damage(10, attacker)
		await wait(0.3)
		body.get_node("Brain").take_damage(90, attacker)
		await until(func(): return made.get_pooled_count() == 1, 1.5, "it is pooled")
		equal([despawns[0][1], body.is_inside_tree()], [body, false], "who left")
		equal(made.spawn_at(Vector3(3, 0, 0)), body, "the next enemy")
		equal(describe(body), new, "the reused enemy")
		body.get_node("Brain").take_damage(1, attacker)
		await until_state(body.get_node("Brain"), &"attack", 2)
		made.free()


func test_a_reused_enemy_triggers_no_area_at_its_old_place():
	level()
	var made = spawner({autostart = false})
	var area = add(Build.with(Area3D.new(), {position = Vector3(0, 1.5, 0)}))
	area.add_child(Build.volume(Vector3.ONE))
	var entries = record(area.body_entered)
	for pause in [0.1, 0.0]:
		var body = made.spawn_at(Vector3.ZERO)
		await wait(0.1)
		entries.clear()
		made.despawn(body)
		if pause > 0:
			await wait(pause)
		equal(made.spawn_at(Vector3(20, 0, 0)), body, "the next enemy")
		await wait(0.2)
		equal([entries.size(), area.has_overlapping_bodies()], [0, false], "entries and overlaps")
		made.despawn(body)
		await wait(0.1)


func test_despawning_inside_body_entered_works_every_time():
	level()
	var made = spawner({autostart = false})
	var pit = add(Build.with(Area3D.new(), {position = Vector3(0, 1.5, 0)}))
	pit.add_child(Build.volume(Vector3.ONE))
	pit.body_entered.connect(made.despawn)
	for attempt in 3:
		made.spawn_at(Vector3.ZERO)
		await wait(0.2)
		equal([made.get_alive_count(), made.get_pooled_count()], [0, 1], "alive and pooled")


func test_stop_calls_off_what_was_announced_and_start_resumes():
	level()
	var made = spawner({autostart = false})
	await wait(3)
	equal(made.get_child_count(), 0, "the children before start")
	made.start()
	await wait(1.5)
	made.stop()
	await wait(3)
	equal(made.get_child_count(), 0, "the children after stop")
	made.start()
	await until(func(): return made.get_alive_count() == 1, 2.1, "one spawns")


func test_a_custom_telegraph_scene_is_shown():
	level()
	var made = spawner({telegraph_scene = Build.pack(OmniLight3D.new())})
	await wait(1.2)
	check(made.get_child(0) is OmniLight3D, "it is the marker")


func test_the_pool_can_be_prewarmed_and_a_large_batch_is_spread():
	level()
	var made = spawner({prewarm_count = 50, batch_size = 50, max_spawns_per_tick = 10})
	var spawns = record(made.enemy_spawned)
	await wait(0.1)
	equal(made.get_pooled_count(), 50, "the pool")
	await wait(2.2)
	equal([spawns.size(), made.get_pooled_count()], [50, 0], "spawns and pool")
	for index in 40:
		check(spawns[index + 10][0] > spawns[index][0], "at most ten spawn in a tick")


func test_setup_mistakes_are_said_once():
	level()
	spawner({enemy_scene = null})
	spawner({enemy_scene = Build.pack(Node3D.new())})
	var made = spawner({position = Vector3(500, 0, 0)})
	made.despawn(self)
	await wait(4)
	for part in ["enemy_scene is not set", "has no brain", "raise area_size", "not one of its"]:
		expect_message(part)


func test_a_target_on_a_crate_counts_as_on_the_floor_round_it():
	for has_marker in [false, true]:
		level(60, [wall(0, 0, 4, 4, 1)])
		var settings = {target = player(Vector3(0, 1, 0)), area_size = Vector2(30, 30)}
		var made = spawner(settings.merged(QUICK))
		if has_marker:
			made.add_child(Build.with(Marker3D.new(), {position = Vector3(10, 0, 0)}))
		var heights = []
		made.enemy_spawned.connect(func(body): heights.append(body.position.y))
		await until(func(): return heights.size() >= 8, 5, "eight have come")
		equal(heights.filter(func(height): return height > 0.5), [], "those on the crate")
		await clear()
