extends "res://tests/support/horde_case.gd"
## AIDoor and AINavVolume.


## A door under a solid leaf that has health.
func solid_door(settings = {}):
	var leaf = add(Build.block(wall(0, 0, DOORWAY.x, DOORWAY.z)))
	leaf.add_child(Build.with(AIHealth.new(), {name = "AIHealth", max_health = 25}))
	var door = Build.with(AIDoor.new(), settings.merged({size = DOORWAY}))
	leaf.add_child(door)
	return door


func open(door):
	door.is_open = true
	door.get_parent().collision_layer = 0


func test_chasers_turn_within_half_a_second_and_come_back_when_it_clears():
	var blockers = [
		func(): return in_doorway(AINavVolume.new(), {size = DOORWAY}),
		func(): return in_doorway(AIDoor.new(), {size = DOORWAY, locked = true}),
	]
	for mode in MODES:
		for make in blockers:
			two_ways()
			player(GOAL)
			var brain = chaser(mode)
			await wait(0.8)
			var blocker = make.call()
			await until(heads_east.bind(brain), 0.5, "it turns")
			equal(await way_of(brain), "long", "its way")
			brain = chaser(mode)
			await until(heads_east.bind(brain), 0.8, "the next turns")
			blocker.set("blocked", false)
			blocker.set("is_open", true)
			await until(func(): return not heads_east(brain), 0.5, "it turns back")
			equal(await way_of(brain), "short", "its way")
			await clear()


func test_it_asks_every_3_seconds_until_the_door_is_open():
	for mode in MODES:
		two_ways()
		player(GOAL)
		var door = solid_door()
		var requests = record(door.open_requested)
		var brain = chaser(mode)
		await wait(6)
		equal(requests.map(func(ask): return ask[1]), [0, 1].map(brain.get_parent.unbind(1)), "who asked")
		between(requests[-1][0] - requests[0][0], 2.95, 3.05, "the time between its requests")
		between(brain.global_position.z, 0.6, 1.0, "where it waits")
		open(door)
		equal(await way_of(brain, 1), "short", "its way")
		await clear()


func test_a_door_is_a_wall_to_those_who_cannot_open_it_and_to_animals():
	for mode in MODES:
		one_way()
		player(GOAL)
		var requests = record(in_doorway(AIDoor.new(), {size = DOORWAY}).open_requested)
		var brains = [chaser(mode, {opens_doors = false})]
		brains.append(animal(Vector3(0, 0, -4), {movement_mode = mode}))
		brains.append(
			enemy(Vector3(1, 0, 2), {movement_mode = mode, target_groups = [], idle_time_max = 1})
		)
		var sides = func(): return brains.map(func(brain): return signf(brain.global_position.z))
		await wait(8, func(): equal(sides.call(), [1.0, -1.0, 1.0], "their sides"))
		equal(requests, [], "the requests")
		await clear()


func test_it_breaks_down_a_door_that_is_locked_or_is_not_opened():
	for mode in MODES:
		for locked in [true, false]:
			two_ways()
			player(GOAL)
			var door = solid_door({locked = locked})
			record(door.open_requested)
			var health = door.get_parent().get_node("AIHealth")
			health.died.connect(door.get_parent().queue_free)
			var hits = record(health.damaged)
			var brain = chaser(mode, {breaks_doors = true})
			equal(await way_of(brain), "short", "its way")
			equal(
				hits.map(func(hit): return hit[2]),
				[0, 1, 2].map(brain.get_parent.unbind(1)),
				"hits"
			)
			await clear()


func test_a_door_that_is_shut_in_its_face_each_time_is_broken():
	for mode in MODES:
		one_way()
		player(GOAL)
		var door = solid_door()
		var slam = func(_body):
			door.is_open = true
			create_tween().tween_callback(door.set.bind(&"is_open", false)).set_delay(0.05)
		door.open_requested.connect(slam)
		chaser(mode, {breaks_doors = true})
		await until(door.get_parent().get_node("AIHealth").is_dead, 12, "it breaks the door")
		await wait(0.1)
		await clear()


func test_nobody_who_is_short_of_a_bare_gate_slips_through_as_it_shuts():
	for mode in MODES + [-1]:
		for gap in [0.25, 0.5, 0.9]:
			one_way()
			player(GOAL)
			var gate = in_doorway(AINavVolume.new(), {size = DOORWAY, blocked = false})
			var holder = horde() if mode < 0 else chaser(mode)
			var id = holder.spawn(START) if mode < 0 else 0
			var z = func(): return (holder.get_enemy_position(id) if id else holder.global_position).z
			await until(func(): return z.call() < gap + 0.1, 4, "it runs up")
			gate.blocked = true
			await wait(2)
			between(z.call(), 0.1, 2, "its place, from %s m in mode %s" % [gap, mode])
			await clear()


func test_a_door_shuts_a_link_that_leads_through_it():
	add(Build.block(Build.ground(40)))
	add(Build.region([AABB(Vector3(-10, -1, 1), Vector3(20, 1, 12))]))
	add(Build.region([AABB(Vector3(-10, -1, -13), Vector3(20, 1, 12))]))
	var ends = {start_position = Vector3(0, 0, 2), end_position = Vector3(0, 0, -2)}
	add(Build.with(NavigationLink3D.new(), ends))
	player(GOAL)
	var door = in_doorway(AIDoor.new(), {size = DOORWAY})
	var requests = record(door.open_requested)
	var brain = chaser(MODES[1])
	await wait(4)
	equal(requests.size(), 1, "the requests")
	between(brain.global_position.z, 1.9, 2.5, "where it waits")
	door.is_open = true
	await until_state(brain, &"attack", 4)


func test_a_crate_in_a_hall_is_passed_closely_and_mud_only_where_that_pays():
	for setup in [[{}, 2.3, 2.9], [{blocked = false, travel_cost = 5}, 1.9, 2.6]]:
		level()
		player(GOAL)
		add(Build.with(AINavVolume.new(), setup[0].merged({size = Vector3(4, 0.2, 4)})))
		var brain = chaser(MODES[1])
		await way_of(brain)
		between(absf(brain.global_position.x), setup[1], setup[2], "how far out it passes")
		await clear()
	level()
	player(GOAL)
	add(Build.with(AINavVolume.new(), {size = Vector3(50, 1, 4), blocked = false, travel_cost = 5}))
	var wader = chaser(MODES[1])
	await way_of(wader)
	between(wader.global_position.x, -3, 3, "where it wades through a strip that ends 25 m away")


func test_nobody_spawns_in_a_volume_or_behind_a_locked_door():
	one_way()
	var door = in_doorway(AIDoor.new(), {size = DOORWAY, locked = true})
	add(Build.with(AINavVolume.new(), {size = Vector3(20, 2, 20), position = Vector3(10, 0, -10)}))
	var body = Build.capsule()
	body.add_child(Build.with(EnemyFSM.new(), {profile = Build.with(EnemyProfile.new(), STILL)}))
	var settings = {enemy_scene = Build.pack(body), target = player(Vector3(-5, 0, -8), "hero")}
	settings.merge({area_size = Vector2(38, 38), max_alive = 30, batch_size = 30, random_seed = 1})
	var spawner = add(Build.with(EnemySpawner.new(), settings))
	var places = []
	spawner.enemy_spawned.connect(func(spawned): places.append(spawned.global_position))
	await until(func(): return places.size() == 30, 10, "all spawn")
	equal(places.filter(func(at): return at.x > 0 or at.z > 0), [], "those who are cut off")
	door.locked = false
	spawner.max_alive = 60
	await until(func(): return places.any(func(at): return at.z > 0), 20, "one spawns behind it")


func test_a_bad_size_is_one_message_and_the_game_goes_on():
	two_ways()
	player(GOAL)
	for node in [in_doorway(AINavVolume.new()), in_doorway(AIDoor.new(), {locked = true})]:
		node.size = DOORWAY
		for size in [Vector3.ZERO, Vector3(1, -1, 1), Vector3.ONE * 1e9, Vector3(NAN, 1, 1)]:
			node.size = size
			expect_message("size cannot be")
		equal(node.size, DOORWAY, "its size")
	var brain = chaser(MODES[1])
	add(Build.with(AINavVolume.new(), {scale = Vector3.ONE * 1e9}))
	equal(await way_of(brain), "long", "its way")
	expect_message("its box is not finite")
	var all = add(Build.with(AINavVolume.new(), {size = Vector3.ONE * 10000}))
	await wait(1)
	all.free()
	await until_state(brain, &"attack", 8)


func test_a_door_that_nothing_opens_is_named():
	one_way()
	player(GOAL)
	in_doorway(AIDoor.new(), {size = DOORWAY})
	chaser(MODES[1])
	chaser(MODES[1], {}, START + Vector3.RIGHT)
	await wait(4)
	expect_message("nothing listens to open_requested")
