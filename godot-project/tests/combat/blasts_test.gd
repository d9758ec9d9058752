extends "res://tests/support/horde_case.gd"
## Grenades, sweeps and dangers.

const GRENADE = {
	attack_type = 2, max_range = 20, projectile_gravity = 10, blast_radius = 4, damage = 40
}


func thrower(at, attack = GRENADE, settings = {}):
	var attacks = [Build.with(AIAttack.new(), attack)]
	return chaser(0, settings.merged({attacks = attacks, attack_cooldown = 9, run_speed = 0}), at)


func lost(body):
	return 10000 - body.get_node("AIHealth").health


func test_a_grenade_arcs_over_a_wall_and_hurts_less_at_its_edge_and_not_through_walls():
	level(60, [wall(0, 4, 10, 0.5), wall(-1.5, 0, 0.3, 3)])
	var targets = [0, 3, -2.5, 7].map(func(x): return player(Vector3(x, 0, 0)))
	var brain = thrower(Vector3(0, 0, 14))
	var callouts = record(brain.callout)
	await until(func(): return lost(targets[0]) > 0, 5, "it lands")
	between(lost(targets[0]), 37, 40, "the damage in the middle")
	between(lost(targets[1]), 22, 30, "near the edge")
	equal([lost(targets[2]), lost(targets[3]), callouts[0][1]], [0.0, 0.0, &"grenade"], "the rest")


func test_it_does_not_throw_under_a_low_roof_or_onto_a_friend():
	for hindrance in ["roof", "friend"]:
		var roof = [wall(0, 4, 10, 0.5, 2.5), AABB(Vector3(-9, 2.5, -9), Vector3(18, 0.3, 30))]
		level(60, roof if hindrance == "roof" else [])
		player(Vector3.ZERO)
		var friend = sentry(Vector3(2 if hindrance == "friend" else 25, 0, 0), {target_groups = []})
		var throws = record(thrower(Vector3(0, 0, 14)).shot_fired)
		await wait(3)
		equal(throws.size(), 0, "the throws with a " + hindrance)
		friend.get_parent().position.x = 25
		await wait(2)
		equal(throws.size(), int(hindrance == "friend"), "the throws once the friend has left")
		await clear()


func test_a_grenadier_keeps_its_grenade_for_a_target_that_hides():
	level(60, [wall(0, 1.2, 6, 0.5, 2)])
	var target = player(Vector3(0, 0, 3))
	var brain = Build.ready_made(
		self, "grenadier", Vector3(0, 0, 15), {run_speed = 0, field_of_view = 360}
	)
	var callouts = record(brain.callout)
	var has_thrown = func(): return callouts.any(func(callout): return callout[1] == &"grenade")
	await wait(4)
	check(lost(target) > 0 and not has_thrown.call(), "it shoots at what it sees")
	target.position.z = 1.9
	await wait(0.5)
	target.position.z = 0.3
	await until(has_thrown, 4, "it throws")


func test_a_sweep_hits_all_round_and_a_horde_too():
	level()
	var targets = [Vector3(0, 0, -1.5), Vector3(0, 0, 3), Vector3(6, 0, 0)].map(player)
	var crowd = calm_horde({faction = &"player", max_health = 10, retaliate = false})
	fill(crowd, 4, Vector3(-2.5, 0, 0))
	thrower(Vector3.ZERO, {blast_radius = 4, damage = 15})
	await wait(1.5)
	equal(
		targets.map(lost) + [crowd.get_alive_count()],
		[15.0, 15.0, 0.0, 0],
		"the damage, and the horde"
	)


func test_everyone_gets_out_of_a_danger_and_keeps_out_while_it_lasts():
	level()
	player(Vector3(0, 0, -9))
	var bodies = [
		chaser(0, {}, Vector3(0, 0, 2)),
		walker(1, {}, Vector3(1, 0, 0)),
		animal(Vector3(-1, 0, 1)),
		chaser(2, {fly_height = 1}, Vector3(0, 1, 12))
	]
	var crowd = calm_horde()
	fill(crowd, 16)
	await wait(0.05)
	AIServer.report_danger(Vector3.ZERO, 5, 5)
	await wait(2.2)
	var keep_out = func():
		for at in (
			bodies.map(func(brain): return brain.global_position) + Array(crowd.get_positions())
		):
			between(at.length(), 5, 99, "a distance from the danger")
	await wait(2.5, keep_out)
	await until_state(bodies[0], &"attack", 7)
	AIServer.report_danger(Vector3.ZERO, NAN, 1)
	expect_message("report_danger was ignored")


func test_a_rocket_is_held_while_an_ally_is_beside_the_target():
	level()
	var hero = player(Vector3(0, 0, -12))
	var side = {faction = &"raiders", friendly_fire = true, attack_damage = 0}
	var ally = sentry(Vector3(1.5, 0, -11.5), side.merged({field_of_view = 360}))
	thrower(Vector3.ZERO, GRENADE.merged({projectile_gravity = 0}, true), side)
	await wait(8)
	equal([lost(hero), ally.get_health().health], [0.0, 100.0], "the hero's loss and its health")
	ally.get_parent().queue_free()
	await until(func(): return lost(hero) > 0, 4, "it fires once the ally is gone")


func test_one_with_only_grenades_throws_at_a_player_who_keeps_close():
	level()
	var hero = player(Vector3(0, 0, -2))
	var brain = thrower(Vector3.ZERO)
	await wait(6, func(): hero.position = brain.global_position + Vector3(0, 0, -2))
	check(lost(hero) > 0, "the player is hurt")
	equal(brain.get_health().health, 100.0, "its own health")
