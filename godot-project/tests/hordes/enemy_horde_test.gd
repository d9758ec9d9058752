extends "res://tests/support/horde_case.gd"
## EnemyHorde: moving, fighting, and what a game does to it.

const RED = {faction = &"red", target_groups = ["blue"], max_health = 30}
const BLUE = {faction = &"blue", target_groups = ["red"], max_health = 30}


func test_at_its_defaults_it_notices_the_player_and_hurts_it():
	level()
	var target = player(Vector3.ZERO)
	var node = add(EnemyHorde.new())
	var hits = record(node.attack_hit)
	var ids = fill(node, 30, Vector3(0, 0, 5))
	await until(func(): return hits.size() > 10, 15, "they hit")
	check(hits.all(func(hit): return hit[1] in ids and hit[2] == target), "who hit whom")
	var damage = EnemyProfile.new().attack_damage * hits.size()
	equal(target.get_node("AIHealth").health, 10000 - damage, "the health")
	equal(target.get_node("AIHealth").get_last_attacker(), node, "the attacker")


func test_it_goes_round_walls_and_up_a_ramp_with_its_feet_on_the_ground():
	var platform = AABB(Vector3(-6, 0, -24), Vector3(12, 2, 14))
	level(50, [wall(0, 4, 20, 1), platform, Build.ramp(Vector3(0, 0, -2), Vector3(0, 2, -10), 5)])
	var target = player(Vector3(0, 2, -20))
	var node = horde()
	fill(node, 40, Vector3(0, 0, 14))
	await wait(2)
	for at in node.get_positions():
		between(at.y, -0.1, 0.1, "a height on the floor")
	# The queue may trail towards the ramp, which ends 10 m from the target.
	await until_gathered(node, target.position, 8, 30)
	for at in node.get_positions():
		between(at.y, 1.8, 2.2, "a height on the platform")


func test_it_jumps_a_link():
	add(Build.region([AABB(Vector3(-9, -1, 1), Vector3(18, 1, 12))]))
	add(Build.region([AABB(Vector3(-9, -1, -13), Vector3(18, 1, 12))]))
	var ends = {start_position = Vector3(4, 0.5, 2), end_position = Vector3(4, 0.5, -2)}
	add(Build.with(NavigationLink3D.new(), ends))
	player(GOAL)
	var node = horde()
	fill(node, 16, START)
	await until_gathered(node, GOAL, 4.5, 25)


func test_it_asks_at_a_door_breaks_a_locked_one_and_avoids_a_crate():
	for way in ["asks", "breaks", "avoids"]:
		(two_ways if way == "avoids" else one_way).call()
		player(GOAL)
		var leaf = add(Build.block(wall(0, 0, DOORWAY.x, DOORWAY.z)))
		var health = Build.with(AIHealth.new(), {max_health = 25})
		var door = Build.with(AIDoor.new(), {size = DOORWAY, locked = way == "breaks"})
		var asked = record(door.open_requested)
		for part in [health, door]:
			(self if way == "avoids" and part == health else leaf).add_child(part)
		door.is_open = way == "avoids"
		var node = horde({breaks_doors = true})
		fill(node, 16, START)
		if way != "avoids":
			await until(func(): return asked or health.is_dead(), 12, "it " + way)
			equal(health.is_dead(), way == "breaks", "that it is broken")
			check(Array(node.get_positions()).all(func(at): return at.z > 0), "none is through")
			door.is_open = true
			leaf.collision_layer = 0
		var crossings = []
		var note = func():
			crossings.append_array(
				Array(node.get_positions()).filter(func(at): return absf(at.z) < 0.1)
			)
			return farthest(node, GOAL) < 5
		await until(note, 30, "they gather")
		check(crossings.all(func(at): return (at.x > 10) == (way == "avoids")), "their way: " + way)
		await clear()


func test_its_projectiles_fly_and_a_load_calls_them_off():
	level()
	var health = player(Vector3.ZERO).get_node("AIHealth")
	var node = horde({attack_type = EnemyProfile.ATTACK_PROJECTILE, attack_range = 20})
	node.profile.projectile_speed = 10
	node.spawn(Vector3(0, 0, 12))
	var saved = node.save_state()
	await wait(1.2)
	equal([node.load_state(saved), health.health], [OK, 10000.0], "the result and the health")
	await wait(1.1)
	equal(health.health, 10000.0, "the health after the load")
	await until(func(): return health.health < 10000, 3, "a shot lands")


func test_it_fights_another_horde_and_nodes_by_faction():
	level()
	var reds = horde(RED)
	var blues = horde(BLUE)
	var deaths = record(reds.enemy_died)
	var hits = record(reds.attack_hit)
	fill(reds, 100, Vector3(0, 0, 10))
	fill(blues, 25, Vector3(0, 0, -10))
	await until(func(): return blues.get_alive_count() == 0, 40, "the larger wins")
	equal(reds.get_alive_count(), 100 - deaths.size(), "those left")
	check(deaths and hits.all(func(hit): return hit[2] == blues), "deaths, and hits on the horde")
	for weapon in [{}, {attack_makes_hitbox = true}, {attack_type = 1}, {attack_type = 2}]:
		var before = deaths.size()
		var brain = chaser(1, BLUE.merged(weapon).merged({attack_damage = 99}), Vector3(25, 0, 25))
		brain.get_health().invulnerable = true
		await until(func(): return deaths.size() >= before + 2, 25, "%s kills" % weapon)
		brain.get_health().invulnerable = false
		await until_state(brain, &"dead", 10)


func test_a_node_turns_on_the_enemy_that_hit_it():
	level()
	var brain = sentry(Vector3.ZERO, {target_groups = [], attack_damage = 999, max_health = 999})
	var node = horde({}, {target = brain.get_parent(), position = Vector3(-20, 0, 0)})
	node.spawn(Vector3(0, 0, 5))
	await until(func(): return node.get_alive_count() == 0, 8, "it strikes back")
	between(brain.global_position.length(), 0, 2, "how far it went")


func test_the_game_shoots_blasts_and_pushes():
	level()
	var shooter = player(Vector3(0, 0, 25))
	var node = calm_horde()
	var deaths = record(node.enemy_died)
	var ids = fill(node, 25)
	await wait(0.1)
	var hit = node.intersect_ray(Vector3(0, 1, 25), Vector3(0, 1, -25))
	equal(hit.id, ids[22], "who is hit")
	between(hit.position.z, 2.39, 2.41, "where")
	equal(node.intersect_ray(Vector3(0, 2, 25), Vector3(0, 2, -25)), {}, "a ray over their heads")
	check(node.damage_enemy(hit.id, 30, shooter), "it takes damage")
	equal(node.damage_sphere(Vector3.UP, 0.7, 500, null), 5, "those in the blast")
	equal([deaths.size(), node.get_alive_count(), node.get_ids().size()], [5, 20, 20], "the counts")
	equal([node.get_enemy_state(ids[12]), deaths[2][1]], [&"dead", ids[12]], "the middle one")
	await wait(0.2)
	equal([node.get_enemy_health(hit.id), node.get_enemy_state(hit.id)], [70.0, &"pursuit"], "it")
	equal(node.push_sphere(Vector3(-1.5, 0, -1.5), 0.5, 3), 4, "those who are pushed")
	await wait(1)
	between(
		flat_distance(node.get_enemy_position(ids[0]), Vector3(-2, 0, -2)), 2.8, 3.2, "the push"
	)
	equal(node.get_positions()[3], node.get_enemy_position(node.get_ids()[3]), "the order")


func test_stale_ids_give_empty_answers_and_wrong_calls_one_error():
	var node = calm_horde()
	var gone = node.spawn(Vector3.ZERO)
	check(node.despawn(gone) and node.spawn(Vector3.ZERO) != gone, "the id is not used again")
	for id in [gone, 0, -1, (1 << 32) + 2]:
		equal([node.get_enemy_position(id), node.get_enemy_state(id)], [Vector3.INF, &""], "its")
		check(not (node.despawn(id) or node.damage_enemy(id, 1, null)), "nothing is done")
	equal(node.spawn(Vector3(NAN, 0, 0)), 0, "the id of one at NaN")
	expect_message("spawn was ignored")
	equal(node.intersect_ray(Vector3.ZERO, Vector3.INF), {}, "an endless ray")
	expect_message("intersect_ray was ignored")
	equal(node.damage_sphere(Vector3.ZERO, NAN, 1, null), 0, "a blast of NaN")
	expect_message("damage_sphere was ignored")
	node.radius = 0
	expect_message("radius cannot be 0")
	for index in 499999:
		node.spawn(Vector3.ZERO)
	equal([node.spawn(Vector3.ZERO), node.get_alive_count()], [0, 500000], "one too many")
	expect_message("it holds 500,000 enemies")
	node.free()


func test_a_pause_holds_it_and_it_survives_leaving_the_tree():
	level()
	player(Vector3.ZERO)
	var node = horde({}, {process_mode = PROCESS_MODE_PAUSABLE})
	var id = node.spawn(Vector3(0, 0, 25))
	await wait(0.5)
	for hold in [get_tree().set_pause, func(on): (remove_child if on else add_child).call(node)]:
		var before = node.get_enemy_position(id)
		hold.call(true)
		await wait(0.5)
		equal(node.get_enemy_position(id), before, "its place")
		hold.call(false)
		await wait(1)
		check(node.get_enemy_position(id).z < before.z - 2, "it goes on")


func test_a_handler_may_free_it():
	level()
	player(Vector3.ZERO)
	var node = horde()
	fill(node, 9, Vector3(0, 0, 2))
	var id = node.get_instance_id()
	node.attack_hit.connect(func(_id, _target, _damage): node.queue_free())
	await until(func(): return not is_instance_id_valid(id), 5, "it is freed")


func test_a_save_goes_through_json_and_through_save_world():
	level()
	Build.with(player(Vector3.ZERO), {name = "Hero"})
	var node = horde({}, {name = "Horde"})
	var ids = fill(node, 9, Vector3(0, 0, 25))
	node.damage_enemy(ids[0], 999, null)
	node.damage_enemy(ids[1], 25, null)
	await wait(1)
	var before = [node.get_ids(), node.get_enemy_position(ids[1]), 75.0, &"pursuit"]
	var saves = JSON.parse_string(JSON.stringify([node.save_state(), AIServer.save_world(self)]))
	for restore in [node.load_state.bind(saves[0]), AIServer.load_world.bind(self, saves[1])]:
		node.damage_sphere(Vector3.ZERO, 99, 999, null)
		var later = node.spawn(Vector3.ZERO)
		equal(restore.call(), OK, "the result")
		var now_is = [node.get_ids(), node.get_enemy_position(ids[1])]
		equal(now_is + [node.get_enemy_health(ids[1]), node.get_enemy_state(ids[1])], before, "it")
		check(node.spawn(Vector3(9, 0, 9)) > later, "no id is used again")
		await wait(1)
		check(node.get_enemy_position(ids[1]).z < before[1].z - 2, "it goes on")
	saves[0].blocks.append(saves[0].blocks[0])
	equal([node.load_state(saves[0]), node.get_alive_count()], [ERR_INVALID_DATA, 9], "a bad save")
	expect_message("load_state changed nothing")


func test_a_spawners_waves_fill_it_and_wait_for_its_deaths():
	level()
	var node = calm_horde()
	var waves = [0, 1].map(func(_index): return Build.with(AIWave.new(), {count = 200, pause = 0}))
	var settings = {horde = node, waves = waves, max_alive = 0, area_size = Vector2(50, 50)}
	var spawner = add(Build.with(EnemySpawner.new(), settings.merged({spawn_delay = 0})))
	for wave in waves:
		wave.spawn_interval = 0
	equal(spawner.check_setup(), PackedStringArray(), "its mistakes")
	await until(func(): return node.get_alive_count() == 200, 20, "the wave is there")
	await wait(1)
	equal([spawner.get_alive_count(), spawner.get_current_wave()], [200, 0], "count and wave")
	node.damage_sphere(Vector3.ZERO, 99, 999, null)
	await until(func(): return node.get_alive_count() == 200, 20, "the next is there")
	equal(spawner.get_current_wave(), 1, "the wave")


func test_near_the_target_they_become_nodes_and_go_back_with_their_health():
	level(80)
	var target = player(Vector3.ZERO)
	var scene = load("res://tests/fixtures/enemy.tscn")
	var node = horde({}, {enemy_scene = scene, promote_distance = 6, max_promoted = 3})
	var promotions = record(node.enemy_promoted)
	var deaths = record(node.enemy_died)
	fill(node, 9, Vector3(0, 0, 12))
	node.damage_sphere(Vector3.ZERO, 99, 40, null)
	await until(func(): return promotions.size() >= 3, 5, "three are promoted")
	await wait(2)
	equal([promotions.size(), node.get_alive_count(), drawn(node).size()], [3, 9, 6], "the counts")
	var ids = promotions.map(func(promotion): return promotion[1])
	var brain = promotions[0][2].get_node("Brain")
	equal([brain.get_health().health, brain.get_current_target()], [60.0, target], "the node")
	between(node.get_enemy_position(ids[0]).distance_to(brain.global_position), 0, 0.1, "its place")
	brain.take_damage(10, null)
	node.damage_enemy(ids[1], 999, null)
	equal(deaths.map(func(death): return death[1]), [ids[1]], "who died")
	target.position = Vector3(0, 0, -35)
	await until(func(): return node.get_enemy_node(ids[0]) == null, 2, "it goes back")
	await wait(0.5)
	equal([node.get_enemy_health(ids[0]), node.get_enemy_state(ids[0])], [50.0, &"pursuit"], "it")
	var first_nodes = promotions.map(func(promotion): return promotion[2])
	promotions.clear()
	await until(func(): return promotions, 12, "one is promoted again")
	check(promotions[0][2] in first_nodes, "its node is from the pool")
