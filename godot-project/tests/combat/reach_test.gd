extends "res://tests/support/case.gd"
## An enemy that can get at its target must land blows or shots, and steadily.

const FAR_SIGHTED = {sight_range = 20, lose_range = 30, field_of_view = 360}
const CHASE = """extends AIState
func _update(_delta): get_brain().order_move(get_brain().get_current_target().global_position)
"""
const BOW = {attack_type = 2, min_range = 4, max_range = 12}


func fighter(at, attacks, settings = {}):
	var brain = sentry(at, FAR_SIGHTED.merged(settings))
	brain.profile.attacks.assign(attacks.map(func(one): return Build.with(AIAttack.new(), one)))
	return brain


func test_a_target_that_walks_away_is_hit():
	for case in [[0.2, false], [0.5, false], [1.5, false], [2.5, false], [0.5, true]]:
		level(120)
		var target = player(Vector3.ZERO)
		var brain = sentry(Vector3(0, 0, 3))
		if case[1]:
			brain.add_child(Build.with(Build.scripted(AIState.new(), CHASE), {name = "Pursuit"}))
		var seen = [brain.attack_started, brain.attack_hit, brain.state_changed].map(record)
		await wait(20, func(): target.position.z -= case[0] * TICK)
		between(seen[1].size(), maxi(12, seen[0].size() - 2), 20, "the hits with %s" % [case])
		between(seen[2].size(), 2, seen[0].size() * 2 + 2, "the changes with %s" % [case])
		await clear()


func test_one_that_cannot_close_in_steps_back_to_shoot():
	for has_crate in [true, false]:
		level(60, [wall(0, 0, 5, 5, 1.5)] if has_crate else [])
		player(Vector3(0, 1.5, 0) if has_crate else Vector3(0, 0, -5))
		var settings = {leash_distance = 0 if has_crate else 10}
		var brain = fighter(Vector3(0, 0, 8), [{}, BOW.merged({cooldown = 3})], settings)
		await wait(10)
		var shots = record(brain.shot_fired)
		await wait(20)
		between(shots.size(), 4, 7, "the shots, with crate %s," % has_crate)
		await clear()


func test_a_building_is_hit_from_its_wall():
	for box in [wall(0, 0, 4, 4, 4), wall(0, 0, 12, 1, 4), wall(0, 0, 12, 6, 4)]:
		add(Build.region([Build.ground(60)])).navigation_mesh = Build.bake([Build.ground(60), box])
		var building = StaticBody3D.new()
		building.add_child(Build.volume(box.size, Vector3(0, 2, 0)))
		add(building).add_to_group("player")
		var brain = sentry(Vector3(0, 0, 9))
		var hits = record(brain.attack_hit)
		await until(func(): return hits.size() >= 3, 12, "it has hit %s three times" % box.size)
		check(box.grow(1.5).has_point(brain.global_position), "it stands beside %s" % box.size)
		await clear()


func test_a_spear_does_not_follow_into_its_own_min_range():
	level(120)
	var target = player(Vector3.ZERO)
	var brain = fighter(Vector3(0, 0, 4), [{min_range = 2, max_range = 3, windup = 0.5}])
	var seen = [brain.attack_started, brain.state_changed].map(record)
	await wait(20, func(): target.position.z -= 2 * TICK)
	between(seen[0].size(), 12, 20, "the swings")
	between(seen[1].size(), 2, seen[0].size() * 2 + 2, "the changes of state")


func test_a_tall_body_with_its_origin_at_its_centre_reaches_its_target():
	for mode in MODES:
		level()
		player(Vector3.ZERO)
		var body = Build.capsule(Vector3.ZERO, null, true)
		body.get_child(0).shape.height = 4
		var hits = record(sentry(Vector3(0, 2, 8), {movement_mode = mode}, body).attack_hit)
		await until(func(): return hits.size() >= 3, 6, "it has hit three times")
		await clear()


func test_a_hitbox_reaches_a_target_with_no_collider_as_a_plain_blow_does():
	for case in [[4, 2, 2], [1.8, 0.9, 0.1]]:
		level()
		add(Node3D.new()).add_to_group("player")
		var body = Build.capsule(Vector3.ZERO, null, true)
		body.get_child(0).shape.height = case[0]
		var settings = {attack_makes_hitbox = true, attack_range = case[2]}
		var hits = record(sentry(Vector3(0, case[1], 8), settings, body).attack_hit)
		await until(func(): return hits.size() >= 3, 8, "it has hit three times with %s" % [case])
		await clear()
