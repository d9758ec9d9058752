extends "res://tests/support/network_case.gd"
## With network_motion replicated in place of the transform.

var _relay


func _init():
	enemy_scene = preload("res://tests/fixtures/lean_enemy.tscn")


func client_peer():
	_relay = relay()
	return peer_for(_relay.port())


func bytes_a_second(count, seconds, each_tick = Callable()):
	var before = _relay.bytes_from_host
	await wait(seconds, each_tick)
	return (_relay.bytes_from_host - before) / float(seconds * count)


func test_200_enemies_take_few_bytes_and_an_idle_one_almost_none():
	var server = host()
	var remote = client()
	server.max_alive = 200
	var hero = server.get_node("../Player")
	var settings = STILL.merged({movement_mode = MODES[1], chase_on_sight = false})
	var profile = Build.with(EnemyProfile.new(), settings)
	var bodies = []
	for index in 200:
		bodies.append(server.spawn_at(Vector3(index % 20 - 10, 0, 9 + floori(index / 20.0)) * 1.4))
		bodies[-1].get_node("Brain").profile = profile
	await arrival_of(bodies[-1], remote)
	await wait(1, OS.delay_msec.bind(1))
	between(await bytes_a_second(200, 2), 0, 20, "the bytes a second for an idle one")
	var chase = {chase_on_sight = true, sight_range = 99, lose_range = 99, field_of_view = 360}
	Build.with(profile, chase)
	hero.position = Vector3(0, 0, -25)
	await wait(1)
	var circle = func(): hero.position = hero.position.rotated(Vector3.UP, 0.3 * TICK)
	between(await bytes_a_second(200, 4, circle), 30, 300, "the bytes a second for a moving one")
	profile.run_speed = 0
	await wait(3, OS.delay_msec.bind(1))
	for body in bodies:
		var copy = remote.get_node(NodePath(body.name))
		between(copy.global_position.distance_to(body.global_position), 0, 0.15, "a copy's miss")


func test_it_is_smooth_with_delay_and_loss():
	var server = host()
	var remote = client()
	var bodies = range(10).map(func(index): return server.spawn_at(Vector3(index * 1.5, 0, 19)))
	# With nothing to slow them, any change of speed is the network's.
	for body in bodies:
		var profile = body.get_node("Brain").profile.duplicate()
		body.get_node("Brain").profile = Build.with(
			profile, {keep_spacing = false, movement_mode = MODES[1]}
		)
	await arrival_of(bodies[-1], remote)
	var copies = bodies.map(func(body): return remote.get_node(NodePath(body.name)))
	Build.with(_relay, {delay = 0.1, loss = 0.05})
	await wait(1.5, keep_real_time)
	var last = copies.map(func(copy): return copy.global_position)
	var watch = func():
		keep_real_time()
		server.get_node("../Player").position.x -= 4 * TICK
		for index in copies.size():
			var at = copies[index].global_position
			between(at.distance_to(last[index]) / TICK, 2, 6.5, "a copy's speed, for 4 m/s")
			between(at.distance_to(bodies[index].global_position), 0, 2.2, "how far it is behind")
			last[index] = at
	await wait(4, watch)


func test_a_change_of_authority_acts_in_the_next_tick():
	var server = host()
	var body = server.spawn_at(Vector3(0, 0, 20))
	await wait(1)
	for authority in [2, 1, 2, 1]:
		body.set_multiplayer_authority(authority)
		await wait(2 * TICK)
		var before = body.position
		await wait(0.1)
		equal(body.position != before, authority == 1, "whether it moves for peer %d" % authority)
