extends "res://tests/support/case.gd"
## Wherever the navigation server has a path, an enemy arrives.

const Levels = preload("res://tests/support/levels.gd")
const Chase = preload("res://tests/support/chase.gd")
const TRIPS_A_LEVEL = 10

var _random = RandomNumberGenerator.new()


func until_synced(regions):
	var map = get_world_3d().navigation_map
	while NavigationServer3D.map_get_iteration_id(map) == 0:
		await wait(TICK)
	for region in regions:
		var navmesh = region.navigation_mesh
		var centre = region.global_transform * point_on(navmesh)
		var is_known = func():
			return NavigationServer3D.map_get_closest_point(map, centre).distance_to(centre) < 0.01
		while not is_known.call():
			OS.delay_msec(1)
			await wait(TICK)
	await wait(0.2, OS.delay_msec.bind(2))


func point_on(navmesh):
	var polygon = navmesh.get_polygon(_random.randi() % navmesh.get_polygon_count())
	var corners = [0, 1, 2].map(func(index): return navmesh.get_vertices()[polygon[index]])
	return corners[0].lerp(corners[1].lerp(corners[2], _random.randf()), sqrt(_random.randf()))


## A point on the navmesh, and the ground under it if a body has room there.
func free_place(regions):
	var space = get_world_3d().direct_space_state
	var room = PhysicsShapeQueryParameters3D.new()
	room.shape = Build.with(CapsuleShape3D.new(), {radius = 0.5, height = 1.7})
	while true:
		var region = regions[_random.randi() % regions.size()]
		var point = region.global_transform * point_on(region.navigation_mesh)
		var ray = PhysicsRayQueryParameters3D.create(point + Vector3.UP, point + Vector3.DOWN)
		var ground = space.intersect_ray(ray)
		if ground:
			room.transform.origin = ground.position + Vector3.UP * 1.05
			if not space.intersect_shape(room, 1):
				return [point, ground.position]


## 0 if the server knows no way.
func path_length(from, to):
	var settings = {start_position = from, target_position = to, path_search_max_polygons = 0}
	var query = Build.with(NavigationPathQueryParameters3D.new(), settings)
	query.map = get_world_3d().navigation_map
	var result = NavigationPathQueryResult3D.new()
	NavigationServer3D.query_path(query, result)
	return result.path_length if result.path and result.path[-1].distance_to(to) < 0.05 else 0.0


func chase_through(kind, level_seed):
	_random.seed = level_seed
	var plan = Levels.new(kind, level_seed)
	var built = add(Build.with(plan.build(), {position = plan.origin}))
	var regions = built.find_children("*", "NavigationRegion3D", false, false)
	if kind == "maze":
		between(regions[0].navigation_mesh.get_polygon_count(), 10000, 20000, "the polygons")
	await until_synced(regions)
	var chases = []
	for attempt in 2000:
		var ends = [free_place(regions), free_place(regions)]
		var length = path_length(ends[0][0], ends[1][0])
		for mode in MODES if length > 10 else []:
			chases.append(Chase.new(ends[0][1], ends[1][1], length, -20, mode, _random))
		if chases.size() == TRIPS_A_LEVEL * MODES.size():
			break
	equal(chases.size(), TRIPS_A_LEVEL * MODES.size(), "the chases in %s %d" % [kind, level_seed])
	chases.map(add)
	while chases.any(func(chase): return chase.outcome.is_empty()):
		await wait(0.5)
	for chase in chases:
		if not check(chase.outcome == "arrived", "%s %d: %s" % [kind, level_seed, chase.outcome]):
			print("%s %d: a %s %s" % [kind, level_seed, chase.title, chase.outcome])
	await clear()


func test_every_chase_arrives_and_nobody_falls_or_passes_through_a_wall():
	var rounds = 5 if is_full_run() else 1
	for level_seed in rounds:
		for kind in Levels.KINDS:
			await chase_through(kind, level_seed)
		progress("%d chases" % ((level_seed + 1) * Levels.KINDS.size() * TRIPS_A_LEVEL * 2))
