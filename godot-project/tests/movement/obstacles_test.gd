extends "res://tests/support/ways.gd"
## Things in the way that nobody has told the addon of: bare colliders, and NavigationObstacle3D.


func shaped(shape, body = StaticBody3D.new()):
	body.add_child(Build.with(CollisionShape3D.new(), {shape = shape}))
	return in_doorway(body)


func solids():
	var box = Build.with(BoxMesh.new(), {size = DOORWAY})
	return [
		func(): return add(Build.block(wall(0, 0, 2.6, 2, 1))),
		func(): return shaped(box.create_trimesh_shape()),
		func(): return shaped(box.create_convex_shape(), AnimatableBody3D.new()),
		func(): return shaped(Build.with(CylinderShape3D.new(), {radius = 1.3, height = 3})),
		func(): return in_doorway(CSGBox3D.new(), {size = DOORWAY, use_collision = true}),
	]


func test_it_finds_the_other_way_and_all_learn_and_forget():
	for mode in MODES:
		for make in solids():
			two_ways()
			player(GOAL)
			var solid = make.call()
			var scout = chaser(mode, {}, Vector3(0, 0, 5))
			await until(heads_east.bind(scout), 2, "it turns away from a " + solid.get_class())
			var follower = chaser(mode)
			await until(heads_east.bind(follower), 0.8, "the next has learnt of it")
			equal(await way_of(scout), "long", "its way")
			solid.free()
			await wait(1)
			equal(await way_of(chaser(mode)), "short", "the way once it has gone")
			await clear()


func test_no_glider_of_a_crowd_passes_a_bare_door_that_shuts_but_a_ghost_does():
	one_way()
	player(GOAL)
	var places = range(40).map(func(index): return Vector3(index % 8 - 4, 0, 5 + index / 8.0))
	var crowd = places.map(func(at): return chaser(MODES[1], {}, at))
	await wait(1.8)
	add(Build.block(wall(0, 0, 3, 0.1)))
	var behind = func(): return crowd.filter(func(brain): return brain.global_position.z > 0.4)
	var shut_out = behind.call()
	between(shut_out.size(), 10, 39, "those who are shut out")
	var body = Build.with(Build.capsule(), {collision_mask = 2})
	var ghost = chaser(MODES[1], {keep_spacing = false}, START, body)
	await until_state(ghost, &"attack", 15)
	equal(shut_out.filter(func(brain): return brain.global_position.z < 0), [], "who got through")


func test_prey_and_wanderers_keep_out_of_a_bare_crate():
	level(24)
	var crate = wall(0, 0, 8, 8, 1.5)
	add(Build.block(crate))
	var hunter = player(Vector3(0, 0, 10))
	var brains = [animal(Vector3(0, 0, 6), {movement_mode = MODES[1]})]
	var roaming = {movement_mode = MODES[1], target_groups = [], idle_time_max = 1, walk_speed = 5}
	brains.append(enemy(Vector3(6, 0, 0), roaming))
	brains.append(enemy(Vector3.LEFT * 6, roaming, Node3D.new()))
	var watch = func():
		hunter.position = hunter.position.rotated(Vector3.UP, 0.4 * TICK)
		for brain in brains:
			check(not crate.has_point(brain.global_position + Vector3.UP * 0.1), "it is outside")
	await wait(20, watch)


func test_an_obstacle_at_rest_is_routed_round_by_those_who_avoid_its_layer():
	var outline = [Vector3(-2, 0, -1), Vector3(2, 0, -1), Vector3(2, 0, 1), Vector3(-2, 0, 1)]
	var reversed = [3, 2, 1, 0].map(func(index): return outline[index])
	var setups = [
		[{radius = 1.2}, "long"],
		[{vertices = outline}, "long"],
		[{vertices = reversed}, "long"],
		[{vertices = outline + [Vector3.ZERO]}, "long"],
		[{radius = 1.2, avoidance_layers = 2}, "short"],
		[{radius = 1.2, avoidance_enabled = false}, "short"],
	]
	for mode in MODES:
		two_ways()
		player(GOAL)
		for setup in setups:
			var obstacle = add(Build.with(NavigationObstacle3D.new(), setup[0]))
			var brain = chaser(mode)
			equal(await way_of(brain), setup[1], "its way with %s" % setup[0])
			obstacle.free()
			brain.get_parent().free()
		await clear()


func test_a_moving_obstacle_is_steered_round():
	var outline = [Vector3(-1, 0, -2), Vector3(1, 0, -2), Vector3(1, 0, 2), Vector3(-1, 0, 2)]
	for mode in MODES:
		for form in [{radius = 1.0}, {vertices = outline}]:
			level()
			player(Vector3(0, 0, -14))
			var cart = add(Build.with(NavigationObstacle3D.new(), form.merged({position = GOAL})))
			var brain = chaser(mode)
			var drive = func():
				cart.position.z += 2 * TICK
				between(flat_distance(cart.position, brain.global_position), 1.2, 99, "their gap")
			await wait(5, drive)
			await until_state(brain, &"attack", 4)
			await clear()


func test_an_obstacle_on_the_target_or_on_the_enemy_stops_nobody():
	one_way()
	player(Vector3.ZERO).add_child(Build.with(NavigationObstacle3D.new(), {radius = 2.0}))
	var body = Build.capsule()
	body.add_child(Build.with(NavigationObstacle3D.new(), {radius = 1.0}))
	var brain = chaser(MODES[0], {}, START, body)
	await until_state(brain, &"attack", 2.5)
	var rest = body.position
	await wait(2)
	between(body.position.distance_to(rest), 0, 0.05, "how far it was pushed")
