extends "res://tests/support/network_case.gd"
## With the transform replicated.


func test_a_late_client_sees_the_state_and_gets_the_signals_but_does_not_think():
	var server = host()
	var body = server.spawn_at(Vector3.ZERO)
	var brain = body.get_node("Brain")
	brain.take_damage(30, null)
	await until_state(brain, &"attack", 2)
	var remote = client()
	var copy = (await arrival_of(body, remote)).get_node("Brain")
	var own_player = remote.get_node("../Player")
	equal([copy.get_state(), copy.get_health().health], [&"attack", 70.0], "state and health")
	equal(copy.get_current_target(), own_player, "the target")
	equal(copy.get_state_reason(), brain.get_state_reason(), "the reason")
	between(copy.global_position.distance_to(body.global_position), 0, 0.01, "the gap")
	var signals = [copy.attack_started, copy.attack_hit, copy.state_changed].map(record)
	await wait(3)
	between(signals[0].size(), 2, 4, "the swings")
	equal(signals[1][0].slice(1), [own_player, 10.0], "a hit")
	equal(own_player.get_node("AIHealth").health, 10000.0, "the damage done on the client")
	equal(remote.get_child_count(), 1, "the enemies of the client's running spawner")
	copy.take_damage(1000, null)
	copy.change_state(&"idle")
	expect_message("another peer is its authority")
	own_player.position.z = 20
	await wait(1)
	equal([copy.get_state(), signals[2]], [&"attack", []], "its state, whatever it sees")
	server.get_node("../Player").position.z = -15
	await until_state(copy, &"pursuit", 1)


func test_pooled_enemies_die_leave_and_come_back_on_the_client():
	var server = host()
	var remote = client()
	var ids = []
	for life in 3:
		var body = server.spawn_at(Vector3(life, 0, 5))
		ids.append(body.get_instance_id())
		var copy = (await arrival_of(body, remote)).get_node("Brain")
		var deaths = record(copy.died)
		await until_state(copy, &"attack", 4)
		equal(copy.get_health().health, 100.0, "its health")
		body.get_node("Brain").take_damage(1000, null)
		await wait(0.2)
		equal([deaths.size(), copy.get_parent().collision_layer], [1, 0], "deaths and layer")
		await until(func(): return remote.get_child_count() == 0, 2, "the corpse goes")
	equal(ids.count(ids[0]), 3, "the lives of the one pooled enemy")


func test_a_client_animates_and_shows_shots_that_do_no_harm():
	var server = host()
	var remote = client()
	var body = server.spawn_at(Vector3(0, 0, 20))
	var copy = await arrival_of(body, remote)
	for one in [body, copy]:
		one.get_node("Brain").profile = load("res://addons/enemy_ai/presets/archer.tres")
	var animations = AnimationPlayer.new()
	animations.add_animation_library("", AnimationLibrary.new())
	for title in ["idle", "run", "attack"]:
		animations.get_animation_library("").add_animation(title, Animation.new())
	copy.add_child(animations)
	copy.add_child(AIAnimator.new())
	var played = record(animations.animation_started)
	var shots = record(copy.get_node("Brain").shot_fired)
	body.get_node("Brain").add_threat(10, server.get_node("../Player"))
	await wait(9)
	for title in [&"run", &"attack"]:
		check(played.any(func(play): return play[1] == title), "it plays " + title)
	check(shots.size() > 1, "it shoots")
	check(server.get_node("../Player/AIHealth").health < 10000, "the host's shots hurt")
	equal(remote.get_node("../Player/AIHealth").health, 10000.0, "the client's player's health")


func test_after_a_load_enemies_have_the_same_names_on_the_client():
	var server = host()
	var remote = client()
	for index in 3:
		var body = server.spawn_at(Vector3(index * 5, 0, 15))
		body.get_node("Brain").take_damage(index * 10, null)
		await arrival_of(body, remote)
	var healths = func(spawner):
		var found = {}
		for body in spawner.get_children():
			found[body.name] = body.get_node("Brain").get_health().health
		return found
	equal(server.load_state(server.save_state()), OK, "the result")
	await wait(1, OS.delay_msec.bind(1))
	equal(healths.call(remote), healths.call(server), "the client's enemies")


func test_a_player_who_joins_from_a_running_level_sees_the_hosts_enemies():
	var server = host()
	var body = server.spawn_at(Vector3(20, 0, 20))
	var remote = join(OfflineMultiplayerPeer.new())
	equal(remote.spawn_at(Vector3(-20, 0, 20)).name, body.name, "the name of its own enemy")
	await wait(0.1)
	_worlds[1][1] = client_peer()
	remote.multiplayer.multiplayer_peer = _worlds[1][1]
	await wait(0.05)
	var copy = await arrival_of(body, remote)
	between(copy.global_position.distance_to(body.global_position), 0, 0.5, "the gap")


func test_a_late_client_gets_no_past_death():
	var server = host()
	var body = server.spawn_at(Vector3(20, 0, 20))
	body.get_node("Brain").profile = Build.with(EnemyProfile.new(), {corpse_time = 1000})
	body.get_node("Brain").take_damage(1000, null)
	var remote = client()
	var heard = []
	var listen = func(copy):
		var brain = copy.get_node("Brain")
		heard.assign([brain.died, brain.get_health().died, brain.get_health().damaged].map(record))
	remote.child_entered_tree.connect(listen)
	var brain = (await arrival_of(body, remote)).get_node("Brain")
	equal([brain.get_state(), brain.get_health().health], [&"dead", 0.0], "state and health")
	equal(heard, [[], [], []], "the signals")


func test_a_client_keeps_its_gait_when_positions_come_seldom():
	var brain = Build.ready_made(self, "archer", Vector3.ZERO, {target_groups = []})
	level()
	var body = brain.get_parent()
	body.set_multiplayer_authority(2)
	var animations = body.get_node("AnimationPlayer")
	var move = func():
		if Engine.get_physics_frames() % 6 == 0:
			body.position.x += 6 * TICK * brain.profile.run_speed
	await wait(1, move)
	var clips = record(animations.animation_started)
	await wait(2, move)
	equal([clips, animations.current_animation], [[], &"run"], "the changes, and the clip")
	between(animations.speed_scale, 0.95, 1.05, "the playback speed")
	await until(func(): return animations.current_animation == "idle", 0.4, "it stands")


func test_a_client_sees_the_suspicion_that_the_host_sees():
	var server = host()
	var remote = client()
	var body = server.spawn_at(Vector3(0, 0, 10))
	var brain = body.get_node("Brain")
	brain.profile = Build.with(brain.profile.duplicate(), STILL.merged({detection_time = 20}))
	var copy = (await arrival_of(body, remote)).get_node("Brain")
	await in_real_time(func(): return copy.get_suspicion() > 0.3, "it grows suspicious")
	between(copy.get_suspicion() - brain.get_suspicion(), -0.1, 0.1, "the difference")


func test_a_client_sees_the_markers_and_the_counts_of_a_spawner():
	var marker = Build.pack(Build.with(Node3D.new(), {name = "Marker"}))
	var spawners = [host(), client()]
	var find = func(spawner): return spawner.find_child("Marker*", true, false)
	var shows = func(spawner): return find.call(spawner) != null and find.call(spawner).visible
	for spawner in spawners:
		Build.with(spawner, {telegraph_scene = marker, spawn_delay = 3, max_alive = 1})
	spawners[0].start()
	if await in_real_time(func(): return spawners.all(shows), "both show a marker"):
		var places = spawners.map(func(spawner): return find.call(spawner).global_position)
		equal(places[1], places[0], "the marker's place")
	await in_real_time(func(): return spawners[1].get_alive_count() == 1, "the enemy is counted")
	check(not shows.call(spawners[1]), "the marker has gone")
