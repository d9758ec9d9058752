extends "res://tests/support/case.gd"
## Bodies that are not an upright capsule with default settings, as enemies and as targets.

const KEEN = {sight_range = 99, lose_range = 99, field_of_view = 360}


func _exit_tree():
	Engine.time_scale = 1


func rigid(settings = {}):
	return Build.with(Build.capsule(Vector3.ZERO, RigidBody3D.new()), settings)


func hull(size, at = Vector3.ZERO, group = "player"):
	var body = Build.with(CharacterBody3D.new(), {position = at})
	body.add_child(Build.volume(size, Vector3.UP * size.y / 2))
	body.add_child(Build.with(AIHealth.new(), {name = "AIHealth", max_health = 10000}))
	body.add_to_group(group)
	return add(body)


func test_a_locked_or_kinematic_rigid_body_turns_and_attacks():
	var kinematic = {freeze = true, freeze_mode = RigidBody3D.FREEZE_MODE_KINEMATIC}
	for settings in [{lock_rotation = true}, {axis_lock_angular_y = true}, kinematic]:
		level()
		player(Vector3(6, 0, 3))
		var hits = record(sentry(Vector3.ZERO, KEEN, rigid(settings)).attack_hit)
		await until(func(): return hits.size() == 2, 4, "it hits twice with %s" % settings)
		await clear()


func test_a_frozen_or_floating_body_is_named():
	level()
	player(Vector3(0, 0, -20))
	sentry(Vector3.ZERO, {}, rigid({freeze = true}))
	var floating = {motion_mode = CharacterBody3D.MOTION_MODE_FLOATING}
	sentry(Vector3(3, 0, 0), {}, Build.with(Build.capsule(), floating))
	await wait(4)
	expect_message("its body is frozen")
	expect_message("motion_mode is Floating")


func test_a_rigid_corpse_can_be_knocked_away():
	level()
	var brains = [0, 5].map(func(z): return sentry(Vector3(0, 0, z), {target_groups = []}, rigid()))
	await wait(0.3)
	brains.map(func(brain): brain.take_damage(1000, null))
	brains[0].get_parent().apply_central_impulse(Vector3(8, 0, 0))
	brains[1].knock_back(Vector3(3, 0, 0))
	await wait(1.2)
	for brain in brains:
		between(brain.global_position.x, 2, 5, "how far it slid")


func test_a_corpse_is_knocked_away_in_the_frame_in_which_it_came():
	level()
	await wait(0.1)
	var brain = sentry(Vector3.ZERO, {target_groups = []}, rigid())
	brain.take_damage(1000, null)
	brain.knock_back(Vector3(3, 0, 0))
	await wait(1.2)
	between(brain.global_position.x, 1.5, 5, "how far it slid")


func test_a_body_with_a_custom_integrator_falls_once_whoever_adds_the_gravity():
	const FALLS = """extends RigidBody3D
func _integrate_forces(state): state.linear_velocity += state.total_gravity * state.step"""
	level()
	var custom = {custom_integrator = true}
	var bodies = [rigid(), rigid(custom), Build.scripted(rigid(custom), FALLS)]
	for index in 3:
		sentry(Vector3(index * 3, 8, 0), {target_groups = []}, bodies[index])
	await wait(0.8)
	for body in bodies:
		between(body.position.y, 4.4, 5.5, "its height on the way down")
	await wait(1.5)
	for body in bodies:
		between(body.position.y, -0.1, 0.1, "its height at the end")


func test_a_brain_taken_off_a_rigid_corpse_no_longer_reaches_it():
	level()
	var body = rigid()
	var brain = sentry(Vector3.ZERO, {target_groups = []}, body)
	await wait(0.3)
	brain.take_damage(1000, null)
	await wait(0.1)
	body.remove_child(brain)
	brain.knock_back(Vector3(3, 0, 0))
	await wait(0.5)
	between(body.position.x, -0.1, 0.1, "how far it slid")
	body.free()
	brain.knock_back(Vector3(3, 0, 0))
	equal(messages.take_all(), [], "the messages")
	brain.free()


func test_a_bus_is_hit_from_outside_on_every_side():
	for mode in MODES:
		level()
		var bus = Build.with(hull(Vector3(2.5, 2.2, 10)), {rotation = Vector3(0, 0.5, 0)})
		var places = [Vector3(9, 0, 0), Vector3(0, 0, -14), Vector3(6, 0, 10), Vector3(0.3, 0, 3)]
		var brains = places.slice(0, 3 + mode).map(
			func(at): return sentry(bus.to_global(at), KEEN.merged({movement_mode = mode}))
		)
		var hits = brains.map(func(brain): return record(brain.attack_hit))
		await wait(6)
		for index in brains.size():
			var at = bus.to_local(brains[index].global_position).abs()
			between(hits[index].size(), 3, 6, "the hits from %s" % places[index])
			between(maxf(at.x - 1.25, at.z - 5), 0, 1.6, "its distance from the hull")
		await clear()


func test_a_shot_meets_a_large_body_far_from_its_origin_and_passes_beside_a_long_one():
	var bow = KEEN.merged({attack_type = EnemyProfile.ATTACK_PROJECTILE, attack_range = 30})
	bow.target_groups = ["player", "others"]
	for setup in [[Vector3(16, 3, 1), 7, true], [Vector3(1, 3, 9), 2, false]]:
		level()
		var target = player(Vector3(0, 0, -20))
		var other = hull(setup[0], Vector3(setup[1], 0, -10), "others")
		sentry(Vector3.ZERO, bow)
		await wait(3)
		var is_hurt = func(body): return body.get_node("AIHealth").health < 10000
		equal([other, target].map(is_hurt), [setup[2], not setup[2]], "who is hurt")
		await clear()


func test_a_player_on_its_head_is_hit_and_does_not_make_it_spin():
	for has_hitbox in [false, true]:
		level()
		var target = player(Vector3(0.1, 1.82, 0.15))
		var settings = KEEN.merged({attack_makes_hitbox = has_hitbox, attack_range = 1.2})
		var brain = sentry(Vector3.ZERO, settings)
		await wait(2, func(): between(brain.global_rotation.y, -0.01, 0.01, "its turn"))
		check(target.get_node("AIHealth").health < 10000, "the player is hurt")
		await clear()


func test_it_walks_in_slow_motion():
	for body in [Build.capsule(), rigid()]:
		level()
		var brain = sentry(Vector3.ZERO, {target_groups = []}, body)
		await wait(0.3)
		brain.order_move(Vector3(0, 0, -9), 2)
		Engine.time_scale = 0.015
		await wait(10)
		Engine.time_scale = 1
		between(-body.position.z, 0.25, 0.32, "how far a %s gets in 0.15 s" % body.get_class())
		await clear()
