extends "res://tests/support/ways.gd"
## Regions, links and GridMaps that come, go and change.


func slab(x, z, width, depth):
	return AABB(Vector3(x - width / 2.0, -1, z - depth / 2.0), Vector3(width, 1, depth))


func square_navmesh(side):
	var navmesh = NavigationMesh.new()
	var corners = [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 1), Vector3(-1, 0, 1)]
	navmesh.vertices = corners.map(func(corner): return corner * side / 2.0)
	navmesh.add_polygon([0, 1, 2, 3])
	return navmesh


func square(side, at, settings = {}):
	var own = {navigation_mesh = square_navmesh(side), position = at}
	return add(Build.with(NavigationRegion3D.new(), own.merged(settings)))


func link(from, to, settings = {}):
	var ends = {start_position = from, end_position = to}
	return add(Build.with(NavigationLink3D.new(), ends.merged(settings)))


func test_a_lift_and_a_link_elsewhere_hold_nobody_up():
	for mode in MODES:
		two_ways()
		var hero = player(GOAL)
		var lift = square(2, Vector3(100, 0, 0))
		var switched = link(Vector3(-18, 0, 18), Vector3(-15, 0, 18))
		var brains = range(10).map(func(x): return chaser(mode, {}, START + Vector3.LEFT * x))
		var disturb = func():
			lift.position.y = sin(now())
			switched.enabled = not switched.enabled
			hero.position = hero.position.move_toward(Vector3(-12, 0, -12), 3 * TICK)
		await wait(11, disturb)
		for brain in brains:
			between(brain.global_position.distance_to(hero.position), 0, 4.5, "its distance")
		await clear()


func test_nobody_starts_across_a_link_that_is_off():
	for mode in MODES:
		add(Build.region([slab(0, 7, 10, 10), slab(0, -7, 10, 10)]))
		var bridge = link(Vector3(0, 0, 3), Vector3(0, 0, -3))
		player(GOAL)
		var brain = chaser(mode)
		var crossings = record(brain.link_reached)
		await until(func(): return brain.global_position.z < 3.6, 3, "it is almost there")
		bridge.enabled = false
		await wait(2)
		equal(crossings, [], "its crossings")
		bridge.enabled = true
		await until_state(brain, &"attack", 4)
		await clear()


func test_a_level_link_is_walked_unless_there_is_a_gap():
	for mode in MODES:
		for has_floor in [true, false]:
			add(Build.region([slab(0, 7, 10, 10), slab(0, -7, 10, 10)]))
			add(Build.block(slab(0, 0 if has_floor else 30, 10, 4)))
			link(Vector3(0, 0, 3), Vector3(0, 0, -3))
			player(GOAL)
			var brain = chaser(mode)
			var heights = []
			await wait(5, func(): heights.append(brain.global_position.y))
			equal(brain.get_state(), &"attack", "its state")
			equal(heights.max() < 0.05, has_floor, "whether it stayed on the ground")
			await clear()


func test_a_streamed_chunk_is_used_at_once_and_waited_for():
	for mode in MODES:
		var chunks = [-10, 0, 10].map(func(z): return square(10, Vector3(0, 0, z)))
		for chunk in chunks:
			chunk.add_child(Build.block(slab(0, 0, 10, 10)))
		player(Vector3(0, 0, -14))
		remove_child(chunks[1])
		var brain = chaser(mode)
		await wait(2)
		between(brain.global_position.z, 4.9, 5.3, "where it waits")
		add(chunks[1])
		await until_state(brain, &"attack", 5)
		await clear()


func test_a_grid_map_is_walked_and_follows_its_cells_and_doors():
	var library = MeshLibrary.new()
	library.create_item(0)
	library.set_item_mesh(0, BoxMesh.new())
	library.set_item_navigation_mesh(0, square_navmesh(2))
	for mode in MODES:
		add(Build.block(Build.ground(60)))
		var settings = {mesh_library = library, bake_navigation = true, cell_center_y = false}
		var grid = Build.with(GridMap.new(), settings.merged({position = Vector3(-1, 0, -1)}))
		for index in 400:
			var cell = Vector3i(index % 20 - 10, 0, floori(index / 20.0) - 10)
			grid.set_cell_item(
				cell, 0 if cell.z != 0 or cell.x in [0, 7] else -1, [0, 16][index % 2]
			)
		add(grid)
		player(GOAL)
		equal(await way_of(chaser(mode)), "short", "its way")
		var door = in_doorway(AIDoor.new(), {locked = true})
		equal(await way_of(chaser(mode)), "long", "its way with a door")
		door.free()
		grid.set_cell_item(Vector3i.ZERO, -1)
		equal(await way_of(chaser(mode)), "long", "its way without the cell")
		await clear()


func test_polygons_that_are_edited_in_place_are_noticed():
	var navmesh = NavigationMesh.new()
	navmesh.vertices = range(8).map(func(i): return Vector3(i % 2 * 8 - 4, 0, 12 - (i >> 1) * 8))
	for row in [0, 4]:
		navmesh.add_polygon([row, row + 1, row + 3, row + 2])
	var region = add(Build.with(NavigationRegion3D.new(), {navigation_mesh = navmesh}))
	NavigationServer3D.region_set_use_async_iterations(region.get_rid(), false)
	player(Vector3(0, 0, -3))
	var brain = chaser(MODES[1])
	await wait(3)
	check(brain.get_state() != &"attack", "it is cut off")
	navmesh.clear_polygons()
	for row in [0, 2]:
		navmesh.add_polygon([row, row + 1, row + 3, row + 2])
	region.navigation_mesh = navmesh
	await until_state(brain, &"attack", 3)


func test_with_no_matching_layer_it_stays_put_and_says_why():
	two_ways().navigation_layers = 2
	player(GOAL)
	var brain = chaser(MODES[1])
	await wait(3)
	between(flat_distance(brain.global_position, START), 0, 0.01, "how far it went")
	expect_message("no navigation region has any of its layers")


func test_a_target_in_mid_jump_is_not_on_the_balcony():
	level(40, [wall(0, -5, 10, 10), Build.ramp(Vector3(-15, 0, -5), Vector3(-5, 3, -5), 3)])
	var hero = player(Vector3(0, 3.2, 0.9))
	var brain = chaser(MODES[1])
	await wait(2.5, func(): between(brain.global_position.x, -0.1, 0.1, "how far aside it goes"))
	hero.position.z = -0.1
	hero.position.y = 3
	await until(func(): return brain.global_position.y > 2.9, 12, "it climbs up to one who stands")


func spawner_of(body):
	body.add_child(Build.with(EnemyFSM.new(), {profile = Build.with(EnemyProfile.new(), STILL)}))
	var settings = {
		enemy_scene = Build.pack(body), max_alive = 10, batch_size = 10, random_seed = 1
	}
	return add(Build.with(EnemySpawner.new(), settings.merged({area_size = Vector2(30, 30)})))


func test_a_spawner_without_a_target_fills_the_rooms_and_not_the_roof():
	add(Build.region([Build.ground(16), AABB(Vector3(-12, 3, -12), Vector3(24, 1, 24))]))
	var spawns = record(spawner_of(Build.capsule()).enemy_spawned)
	await until(func(): return spawns.size() == 10, 10, "all spawn")
	equal(spawns.filter(func(spawn): return spawn[1].position.y > 1), [], "those on the roof")


func test_a_spawner_places_enemies_on_their_own_map():
	level()
	var map = NavigationServer3D.map_create()
	NavigationServer3D.map_set_active(map, true)
	var own = square(8, Vector3(10, 0, 10))
	own.set_navigation_map(map)
	set_meta("map", map)
	var source = "extends NavigationAgent3D\nfunc _ready():\n"
	source += "\tset_navigation_map(get_node('../../..').get_meta('map'))"
	var body = Build.capsule()
	body.add_child(Build.scripted(NavigationAgent3D.new(), source))
	var spawns = record(spawner_of(body).enemy_spawned)
	await until(func(): return spawns.size() == 10, 10, "all spawn")
	for spawn in spawns:
		between(flat_distance(spawn[1].position, own.position), 0, 5.7, "its distance")
	await clear()
	NavigationServer3D.free_rid(map)


func test_a_navmesh_that_a_script_takes_away_through_the_server_is_not_walked():
	for at in [[0, 0], [0, 4], [0, 8], [4, 8], [8, 8], [8, 4], [8, 0]]:
		square(4, Vector3(at[0], 0, at[1]))
	var bridge = square(4, Vector3(4, 0, 0))
	add(Build.block(slab(4, 4, 12, 12)))
	var brain = walker(MODES[1], {}, Vector3.ZERO)
	var map = get_world_3d().navigation_map
	var way = func(): return NavigationServer3D.map_get_path(map, Vector3.ZERO, Vector3(8, 0, 0), true)
	for navmesh in [NavigationMesh.new(), bridge.navigation_mesh]:
		# The server builds in real time.
		for round in 2:
			await wait(0.1, OS.delay_msec.bind(10))
			if round == 0:
				NavigationServer3D.region_set_navigation_mesh(bridge.get_rid(), navmesh)
		var goes_round = Array(way.call()).any(func(at): return at.z > 5)
		equal(goes_round, navmesh != bridge.navigation_mesh, "whether the server goes round")
		brain.order_move(Vector3(8 - brain.global_position.x, 0, 0))
		var farthest = [0.0]
		await wait(8, func(): farthest[0] = maxf(farthest[0], brain.global_position.z))
		equal(farthest[0] > 5, goes_round, "whether it goes round")


func test_with_no_navmesh_yet_nobody_leaves_the_platform():
	add(Build.block(Build.ground(10)))
	player(Vector3(12, 0, 0))
	var restless = {idle_time_min = 0, idle_time_max = 0, target_groups = []}
	var brains = []
	for settings in [restless, KEEN]:
		var crowd = add(Build.with(EnemyHorde.new(), {random_seed = 1}))
		crowd.profile = Build.with(EnemyProfile.new(), settings)
		for index in 4:
			var at = Vector3(index * 2 - 3, 0, 2 if settings == KEEN else -2)
			brains.append(enemy(at, settings.merged({movement_mode = MODES[index % 2]})))
			crowd.spawn(at + Vector3.BACK)
	await wait(8)
	var places = brains.map(func(brain): return brain.global_position)
	for crowd in find_children("*", "EnemyHorde", false, false):
		places.append_array(crowd.get_positions())
	for at in places:
		check(maxf(absf(at.x), absf(at.z)) < 5.2 and absf(at.y) < 0.1, "one is at %s" % at)
	expect_message("there is no navmesh")
