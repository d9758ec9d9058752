extends "res://tests/support/case.gd"
## Keeping a distance must never cost a fighter its target or its turn.


func sizes(lists):
	return lists.map(func(list): return list.size())


func check_steady_fire(brains):
	var changes = brains.map(func(brain): return record(brain.state_changed))
	var shots = brains.map(func(brain): return record(brain.shot_fired))
	await wait(20)
	between(sizes(changes).max(), 0, 4, "the most changes of state")
	between(sizes(shots).min(), 9, 11, "the fewest shots")


func test_an_archer_on_a_tower_does_not_back_out_of_its_view():
	level(60, [wall(0, 0, 4, 4, 3)])
	var target = player(Vector3(0, 0, -14))
	var brain = Build.ready_made(self, "archer", Vector3(0, 3, 0))
	await wait(3.3, func(): target.position.z += 3 * TICK)
	await check_steady_fire([brain])


func test_archers_do_not_back_behind_pillars():
	var pillars = range(49).map(
		func(index): return wall(index % 7 * 5 - 12.5, floori(index / 7.0) * 5 - 12.5, 1.5, 1.5)
	)
	level(60, pillars)
	var target = player(Vector3(0.5, 0, 0.3))
	var place = func(index): return Vector3(4.5, 0, 0).rotated(Vector3.UP, index * 1.05 + 0.1)
	var brains = range(6).map(func(i): return Build.ready_made(self, "archer", place.call(i)))
	for brain in brains:
		brain.take_damage(1, target)
	await check_steady_fire(brains)


func test_an_archer_stays_near_enough_to_see_a_dim_target():
	level()
	AIServer.set_visibility(player(Vector3(0, 0, -4)), 0.3)
	await check_steady_fire([Build.ready_made(self, "archer", Vector3.ZERO)])


func test_those_who_wait_stay_within_their_lose_range():
	for case in [[20, 1.0], [15, 1.0], [15, 0.7]]:
		level()
		AIServer.set_visibility(player(Vector3.ZERO), case[1])
		var settings = {attack_type = 2, attack_range = case[0], max_attackers = 1}
		var attacks = range(4).map(
			func(i): return record(sentry(Vector3(i * 2 - 3, 0, 5), settings).attack_started)
		)
		await wait(24)
		between(sizes(attacks).min(), 4, 6, "the fewest attacks with %s" % [case])
		await clear()


func test_a_leashed_archer_does_not_back_out_of_its_leash():
	level()
	var target = player(Vector3(0, 0, -12))
	var brain = Build.ready_made(self, "archer", Vector3.ZERO, {leash_distance = 6})
	await wait(2.5, func(): target.position.z += 4 * TICK)
	await check_steady_fire([brain])
	between(brain.global_position.length(), 3, 6, "its distance from home")


func test_those_who_cannot_get_past_in_a_corridor_do_not_hold_up_the_rest():
	level(60, [wall(-1.4, 0, 1, 30), wall(1.4, 0, 1, 30), wall(0, -3, 3, 1)])
	player(Vector3(0, 0, -1.5))
	var settings = {max_attackers = 1}
	var attacks = range(5).map(
		func(i): return record(sentry(Vector3(0, 0, 2 + i * 1.3), settings).attack_started)
	)
	await wait(40)
	var times = attacks.reduce(func(a, b): return a + b).map(func(attack): return attack[0])
	times.sort()
	between(times.size(), 20, 40, "the attacks")
	for index in range(1, times.size()):
		between(times[index] - times[index - 1], 0.95, 8, "the time between two")
