extends "res://tests/support/two_spaces_case.gd"
## A member of a horde notices, keeps and loses a target as a node does, in 3D and in 2D.

const YES = [1, 1, 0]
const NO = [0, 0, 0]


func test_memory_beyond_lose_range():
	var play = func():
		level(120)
		var hero = player(Vector3(0, 0, -9))
		var it = one({memory_time = 3.0})
		await time_until(it.is_fighting, 1)
		await wait(0.5)
		put(hero, Vector3(0, 0, -50))
		return {memory = await time_until(func(): return not it.is_fighting(), 6)}
	await agree(play, {memory = [2.9, 3.1, STRIDE]})


func test_detection_time_is_shorter_up_close_and_longer_in_the_dark():
	for row in [[2.0, 1.0, 1.6], [9.0, 1.0, 4.0], [2.0, 0.5, 3.2]]:
		var play = func():
			level()
			AIServer.set_visibility(player(Vector3(0, 0, -row[0])), row[1])
			return {noticing = await time_until(one({detection_time = 4.0}).is_fighting, 9)}
		await agree(play, {noticing = [row[2], row[2] + 0.25, STRIDE * 2]})


func test_a_glimpse_is_investigated():
	var play = func():
		level()
		player(Vector3(0, 0, -9))
		var it = one({detection_time = 4.0, investigate_at_suspicion = 0.25})
		return {glimpse = await time_until(func(): return it.state() == &"investigate", 5)}
	await agree(play, {glimpse = [1.0, 1.4, STRIDE * 2]})


func test_a_head_above_a_wall_is_seen():
	for row in [[1.5, YES], [2.2, NO]]:
		var play = func():
			level(60, [wall(0, -6, 8, 0.3, row[0])])
			player(Vector3(0, 0, -7))
			return {sight = await time_until(one().is_fighting, 1) >= 0}
		await agree_in_3d(play, {sight = row[1]})


func test_a_call_for_help_carries_half_as_far_through_a_wall():
	for row in [[5.0, YES], [9.0, NO]]:
		var play = func():
			level(60, [wall(0, 2, 40, 0.5)])
			var pack = several([Vector3.ZERO, Vector3(0, 0, row[0])], {alert_range = 12.0})
			await wait(0.5)
			player(Vector3(0, 0, -8))
			return {answer = await time_until(pack[1].is_fighting, 1) >= 0}
		await agree(play, {answer = row[1]})


func test_a_noise_carries_half_as_far_through_a_wall():
	for row in [[-14.0, YES], [9.0, YES], [14.0, NO]]:
		var play = func():
			level(60, [wall(0, 2, 40, 0.5)])
			var it = one()
			await wait(0.5)
			noise(Vector3(0, 0, row[0]), 20)
			await wait(TICK * 3)
			return {hearing = it.state() == &"investigate"}
		await agree(play, {hearing = row[1]})


func test_a_target_is_held_for_a_second_against_a_nearer_one():
	var play = func():
		level()
		player(Vector3(0, 0, -19))
		var it = one({sight_range = 20.0, lose_range = 25.0, run_speed = 1.0})
		await time_until(it.is_fighting, 1)
		player(Vector3(8, 0, 0))
		return {holding = await time_until(func(): return it.at().x > 0.05, 3)}
	await agree(play, {holding = [1.0, 1.3, STRIDE]})


func test_threat_decides_between_two_attackers():
	for row in [[10.0, NO], [40.0, YES]]:
		var play = func():
			level()
			var tank = player(Vector3(0, 0, -9))
			var archer = player(Vector3(0, 0, 9), "others")
			var it = one({run_speed = 1.0})
			await wait(0.3)
			it.hurt(20, tank)
			await wait(0.3)
			it.hurt(row[0], archer)
			await wait(2)
			return {turning = it.at().z > 0}
		await agree(play, {turning = row[1]})


func test_a_sniper_is_run_down_from_afar():
	var play = func():
		level(110)
		var hero = player(Vector3(0, 0, 45))
		var it = one()
		await wait(0.2)
		it.hurt(1, hero)
		return {revenge = await time_until(func(): return not it.hits.is_empty(), 15)}
	await agree(play, {revenge = [10.8, 11.4, STRIDE * 2]})


func test_a_leash_turns_it_back_deaf_and_heals_it_at_home():
	var play = func():
		level()
		var hero = player(Vector3(0, 0, -8))
		var it = one({leash_distance = 8.0, leash_heals = true, lose_range = 30.0})
		await time_until(it.is_fighting, 1)
		it.hurt(40)
		put(hero, Vector3(0, 0, -20))
		await time_until(func(): return it.state() == &"returning", 4)
		var figures = {reach = it.at().length()}
		it.hurt(10, hero)
		figures.way_home = await time_until(func(): return it.state() != &"returning", 6)
		await wait(0.1)
		return figures.merged({health = it.health(), home = flat_distance(it.at(), Vector3.ZERO)})
	var expected = {
		reach = [7.9, 8.2, 0.3], way_home = [1.9, 2.5, STRIDE * 3], home = [0, 0.2, 0.2]
	}
	await agree(play, expected.merged({health = [100, 100, 0]}))


func test_going_home_after_a_search_heals_nobody():
	var play = func():
		level()
		var it = one({leash_distance = 20.0, leash_heals = true, search_time = 1.0})
		await wait(0.2)
		it.hurt(40)
		noise(Vector3(5, 0, 0), 20)
		var has_returned = await time_until(func(): return it.state() == &"returning", 8) >= 0
		await time_until(func(): return it.state() == &"idle", 8)
		return {returning = has_returned, health = it.health()}
	await agree(play, {returning = YES, health = [60, 60, 0]})
