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
