extends "res://tests/support/case.gd"
## What tests inherit that send enemies across generated levels.

const Levels = preload("res://tests/support/levels.gd")
const Chase = preload("res://tests/support/chase.gd")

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
