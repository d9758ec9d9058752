extends "res://tests/support/case.gd"
## How an enemy takes a beating: stagger, knockback and flight.

const NEAR = Vector3(0, 0, -1.5)
const CALM = {chase_on_sight = false}


func coward(at, settings = {}):
	var body = Build.capsule()
	body.add_child(FleeBrain.new())
	return sentry(at, settings.merged({flee_below_health = 0.3}), body)


func test_a_heavy_hit_cancels_a_swing_and_cannot_lock_it():
	level()
	var target = player(NEAR)
	var brain = sentry(Vector3.ZERO, {stagger_threshold = 20, max_health = 100000})
	var hits = record(brain.attack_hit)
	await brain.attack_started
	brain.take_damage(19, target)
	equal(brain.get_state(), &"attack", "the state after a light hit")
	brain.take_damage(20, target)
	equal([brain.get_state(), brain.get_state_reason()], [&"stagger", "took a heavy hit"], "it")
	await wait(0.45)
	equal([brain.get_state(), hits.size()], [&"stagger", 0], "state and hits")
	await until_state(brain, &"attack", 0.12)
	await wait(6, func(): brain.take_damage(20, target))
	between(hits.size(), 3, 4, "the hits under a hail of blows")


func test_a_staggering_hit_pushes_it_from_the_source():
	level()
	var target = player(Vector3(-5, 0, 0))
	var brain = sentry(Vector3.ZERO, {stagger_threshold = 1, stagger_distance = 2})
	await wait(0.1)
	brain.take_damage(5, target)
	await wait(0.45)
	between(brain.global_position.x, 1.9, 2.05, "how far it slid")


func test_knockback_goes_its_distance_without_turning_it():
	for mode in MODES:
		for body in [Build.capsule(), Build.capsule(Vector3.ZERO, RigidBody3D.new())]:
			level()
			var brain = sentry(Vector3.ZERO, CALM.merged({movement_mode = mode}), body)
			await wait(0.2)
			brain.knock_back(Vector3(3, 0, 0))
			await until_state(brain, &"idle", 0.6)
			between(body.position.x, 2.85, 3.05, "how far it slid")
			between(body.rotation.y, -0.01, 0.01, "its turn")
			await clear()


func test_knockback_stops_at_walls_baked_or_not_and_at_ledges():
	for mode in MODES:
		level(20, [wall(3, 0, 0.1, 10)])
		add(Build.block(wall(-3, 0, 0.1, 10)))
		var brain = sentry(Vector3.ZERO, CALM.merged({movement_mode = mode}))
		for push in [[Vector3.RIGHT, 2.6], [Vector3.LEFT, 2.6], [Vector3.BACK, 9.6]]:
			brain.get_parent().position = Vector3.ZERO
			await wait(0.1)
			brain.knock_back(push[0] * 30)
			await wait(1)
			between(brain.global_position.dot(push[0]), push[1] - 0.5, push[1], "where it stops")
		await clear()


func test_a_blow_knocks_back_enemies_and_players_who_can_be():
	level()
	var source = "extends Node3D\nvar got\nfunc knock_back(push): got = push"
	var target = add(Build.with(Build.scripted(Node3D.new(), source), {position = NEAR}))
	sentry(Vector3.ZERO, {attack_knockback = 2}).target = target
	var victim = sentry(Vector3(10, 0, -1.5), CALM.merged({knockback_scale = 0.5}))
	sentry(Vector3(10, 0, 0), {attack_knockback = 2}).target = victim.get_parent()
	await wait(0.8)
	equal(target.got, Vector3(0, 0, -2), "the player's push")
	equal(victim.get_state_reason(), "was knocked back", "the enemy's reason")
	between(victim.global_position.z, -2.55, -2.4, "where the enemy is")


func test_it_flees_below_a_health_threshold_and_comes_back_when_healed():
	level()
	var target = player(Vector3(0, 0, -5))
	var brain = coward(Vector3.ZERO, {run_speed = 3, sight_range = 30, lose_range = 30})
	await until_state(brain, &"pursuit", 0.3)
	brain.take_damage(70, target)
	await wait(0.1)
	equal(brain.get_state(), &"pursuit", "the state at the threshold")
	brain.take_damage(1, target)
	await until_state(brain, &"flee", 0.05)
	await wait(1)
	between(brain.get_parent().velocity.length(), 2.9, 3.01, "its speed, which is its own")
	await until_state(brain, &"idle", 6)
	var changes = record(brain.state_changed)
	await wait(5)
	equal(changes, [], "the changes of state at a safe distance")
	brain.get_health().heal(50)
	await until_state(brain, &"pursuit", 0.1)


func test_it_fights_back_when_cornered():
	for fights in [true, false]:
		level(40, [wall(-1.5, 5, 1, 12), wall(1.5, 5, 1, 12), wall(0, 11, 4, 1)])
		var target = player(Vector3(0, 0, 6.5))
		var brain = coward(Vector3(0, 0, 9), {fight_when_cornered = fights})
		brain.take_damage(90, target)
		var hits = record(brain.attack_hit)
		var reasons = []
		brain.state_changed.connect(func(_from, _to): reasons.append(brain.get_state_reason()))
		await wait(4)
		equal(hits.size() > 0, fights, "whether it hit")
		equal("is cornered, and fights back" in reasons, fights, "whether it said why")
		await clear()


func test_a_threshold_without_a_flee_brain_is_one_warning():
	level()
	sentry(Vector3.ZERO, CALM.merged({flee_below_health = 0.5}))
	await wait(4)
	expect_message("Add a FleeBrain")
