extends "res://tests/support/case.gd"

const ROOTED = {run_speed = 0, field_of_view = 360}


func notices(at, settings = {}):
	var target = player(at)
	var brain = sentry(Vector3.ZERO, settings)
	await wait(0.25)
	var noticed = brain.get_current_target() == target
	equal(brain.can_see_target(), noticed, "can_see_target")
	target.free()
	brain.get_parent().free()
	return noticed


func test_noticing_needs_range_cone_and_a_clear_ray():
	level(60, [wall(3, -3, 2, 2)])
	var ahead = Vector3.FORWARD
	check(await notices(ahead * 9.8), "in range")
	check(not await notices(ahead * 10.2), "out of range")
	check(await notices(ahead.rotated(Vector3.UP, deg_to_rad(58)) * 5), "inside the cone")
	check(not await notices(ahead.rotated(Vector3.UP, deg_to_rad(62)) * 5), "outside the cone")
	check(await notices(-ahead * 5, {field_of_view = 360}), "behind, sensing all round")
	check(not await notices(Vector3(6, 0, -6)), "behind a wall")
	check(await notices(Vector3(6, 0, -6), {require_line_of_sight = false}), "through the wall")
	check(await notices(Vector3(6, 0, -6), {sight_mask = 2}), "the wall is not in sight_mask")


func test_other_enemies_do_not_block_sight():
	level()
	for index in 5:
		sentry(Vector3(0, 0, -1.2 - index * 1.2), {chase_on_sight = false})
	check(await notices(Vector3(0, 0, -9)), "it sees through five allies on layer 1")


func test_a_named_target_replaces_the_groups_but_must_be_noticed():
	level()
	player(Vector3(2, 0, -3))
	var named = add(Build.capsule(Vector3(0, 0, -20)))
	var brain = sentry(Vector3.ZERO)
	var acquired = record(brain.target_acquired)
	brain.setup(named)
	await wait(1)
	equal(brain.get_state(), &"idle", "the state")
	named.position.z = -8
	await until_state(brain, &"pursuit", 0.25)
	equal(acquired.map(func(entry): return entry[1]), [named], "who was acquired")


func test_a_better_group_replaces_a_worse_one():
	level()
	var civilian = player(Vector3(0, 0, -4), "civilian")
	var brain = sentry(Vector3.ZERO, ROOTED.merged({target_groups = ["soldier", "civilian"]}))
	await until(func(): return brain.get_current_target() == civilian, 0.25, "the civilian")
	var soldier = player(Vector3(9, 0, 0), "soldier")
	await until(func(): return brain.get_current_target() == soldier, 0.25, "the soldier")
	await wait(3)
	equal(brain.get_current_target(), soldier, "the target")


func test_layers_give_candidates_and_can_be_ranked():
	level()
	var near = add(Build.with(Build.capsule(Vector3(0, 0, -4)), {collision_layer = 2}))
	var far = add(Build.with(Build.capsule(Vector3(8, 0, 0)), {collision_layer = 4}))
	var settings = ROOTED.merged({target_groups = [], target_layers = 6})
	var unranked = sentry(Vector3.ZERO, settings)
	var ranked = sentry(Vector3(0, 0, 2), settings.merged({target_layer_priority = [3, 2]}))
	await wait(0.5)
	equal(unranked.get_current_target(), near, "the nearest")
	equal(ranked.get_current_target(), far, "the better layer")


func test_a_layer_with_many_bodies_is_seen_whole():
	level()
	var settings = ROOTED.merged({target_groups = [], target_layers = 2, sight_range = 0.9})
	settings.merge({attack_range = 0, attack_damage = 0, keep_spacing = false})
	var pairs = []
	for index in 80:
		var at = Vector3(index % 10 * 4 - 20, 0, floori(index / 10.0) * 4 - 20)
		var target = add(Build.with(Build.capsule(at + Vector3(0.85, 0, 0)), {collision_layer = 2}))
		pairs.append([sentry(at, settings), target])
	await wait(0.5)
	check(pairs.all(func(pair): return pair[0].get_current_target() == pair[1]), "each has its own")


func test_a_hit_from_unseen_and_afar_turns_it_on_the_attacker():
	level(100)
	var sniper = player(Vector3(0, 0, 40), "bystander")
	var brain = sentry(Vector3.ZERO, {memory_time = 0})
	player(Vector3(40, 0, 0))
	var gun = Node3D.new()
	sniper.add_child(gun)
	brain.take_damage(1, gun)
	await until_state(brain, &"pursuit", 0.05)
	equal(brain.get_current_target(), sniper, "the target")
	await until_state(brain, &"attack", 11)


func test_a_hit_with_no_source_only_hurts():
	level()
	var brain = sentry(Vector3.ZERO)
	brain.take_damage(30, null)
	await wait(0.2)
	equal([brain.get_state(), brain.get_health().health], [&"idle", 70.0], "state and health")


func test_naming_another_target_in_mid_chase_replaces_the_first():
	level()
	player(Vector3(0, 0, -3))
	var decoy = add(Build.capsule(Vector3(9, 0, 0)))
	var brain = sentry(Vector3.ZERO, ROOTED)
	await until_state(brain, &"pursuit", 0.25)
	brain.target = decoy
	await until(func(): return brain.get_current_target() == decoy, 0.25, "it takes the decoy")


func test_a_plain_node_sees_through_its_own_collider():
	level()
	player(Vector3(0, 0, -6))
	var body = Node3D.new()
	var collider = Build.capsule(Vector3.ZERO, AnimatableBody3D.new())
	body.add_child(collider)
	var brain = sentry(Vector3.ZERO, {}, body)
	await until_state(brain, &"attack", 2)
	brain.change_state(&"dead")
	await wait(0.1)
	equal(collider.collision_layer, 0, "the corpse's layer")


func test_a_target_that_crouches_is_hidden_by_low_cover():
	level(60, [wall(0, -5, 10, 0.5, 1.1)])
	var target = player(Vector3(0, 0, -6))
	var brain = sentry(Vector3.ZERO, ROOTED)
	await until(brain.can_see_target, 0.25, "it sees it standing")
	target.get_child(0).shape.height = 0.9
	target.get_child(0).position.y = 0.45
	await until(func(): return not brain.can_see_target(), 0.5, "it loses sight of it")
