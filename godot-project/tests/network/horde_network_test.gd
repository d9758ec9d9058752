extends "res://tests/support/network_case.gd"
## An EnemyHorde on a host and on a client.


func horde_beside(spawner):
	var profile = Build.with(EnemyProfile.new(), {sight_range = 99, field_of_view = 360})
	var node = Build.with(EnemyHorde.new(), {name = "Horde", profile = profile})
	profile.lose_range = 99
	spawner.add_sibling(node)
	return node


func in_real_time(condition, what):
	var check_slowly = func():
		OS.delay_msec(1)
		return condition.call()
	await until(check_slowly, 20, what)


func test_a_late_client_sees_it_move_die_and_go_within_the_budget():
	var own = horde_beside(host())
	own.network_budget = 20000
	for index in 400:
		own.spawn(Vector3(index % 20 - 10, 0, 8 + floorf(index / 20.0)))
	await wait(0.5)
	var copy = horde_beside(client())
	var deaths = record(copy.enemy_died)
	await in_real_time(func(): return copy.get_alive_count() == 400, "all arrive")
	var connection = own.multiplayer.multiplayer_peer.host
	connection.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA)
	await wait(3, OS.delay_msec.bind(1))
	var sent = connection.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA)
	between(sent / 3, 5000, 20000, "the bytes a second")
	# The budget does not reach all in each round, so those near the target go first.
	var hero = own.get_tree().get_first_node_in_group("player")
	for id in own.get_ids():
		var lag = own.get_enemy_position(id).distance_to(copy.get_enemy_position(id))
		var is_near = own.get_enemy_position(id).distance_to(hero.position) < 12
		between(lag / own.profile.run_speed, 0, 0.6 if is_near else 1.5, "a lag in seconds")
	check(not copy.damage_enemy(1, 999, null), "a client deals no damage")
	own.damage_enemy(2, 999, null)
	own.despawn(3)
	await in_real_time(func(): return copy.get_alive_count() == 398, "two go")
	equal(deaths.map(func(death): return death[1]), [2], "who died")
	equal(copy.spawn(Vector3.ZERO), 0, "the id of a client's own")
	expect_message("another peer is its authority")
