extends Node3D
## The level of a plan, and what the engine alone says about it.

const Build = preload("res://tests/support/build.gd")
const Plan = preload("plan.gd")
const DOORWAY = Vector3(2.4, 3, 0.3)
const LEVEL = 1

var door
var leaf

var _region


func _init(plan):
	var props = plan.props + ([plan.perch] if plan.has("perch") else [])
	var baked = [Build.ground(Plan.SIDE)]
	for prop in props:
		var centre = prop.at + Vector3.UP * prop.size.y / 2
		var box = [prop.size, Transform3D(Basis(Vector3.UP, prop.turn), centre)]
		if prop.is_baked:
			baked.append(box)
		else:
			add_child(Build.block(box))
	if plan.doorway != null:
		for start in [-Plan.SIDE / 2, plan.doorway + DOORWAY.x / 2]:
			var end = Plan.SIDE / 2 if start > plan.doorway else plan.doorway - DOORWAY.x / 2
			baked.append(AABB(Vector3(start, 0, -0.2), Vector3(end - start, 3, 0.4)))
		leaf = Build.block([DOORWAY, Transform3D(Basis(), Vector3(plan.doorway, 1.5, 0))])
		door = Build.with(AIDoor.new(), {size = DOORWAY})
		door.open_requested.connect(func(_body): set_open(true))
		leaf.add_child(door)
		add_child(leaf)
	_region = Build.region(baked)
	NavigationServer3D.region_set_use_async_iterations(_region.get_rid(), false)
	add_child(_region)


func set_open(is_open):
	if door:
		door.is_open = is_open
		leaf.collision_layer = 0 if is_open else LEVEL


func is_synced():
	var map = get_world_3d().navigation_map
	return (
		NavigationServer3D.map_get_iteration_id(map) > 0
		and NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO) == _region.get_rid()
	)


## The server's, on foot. It ends as near as it can.
func path(from, to):
	var lift = Vector3.UP * 0.4
	var map = get_world_3d().navigation_map
	return NavigationServer3D.map_get_path(map, from + lift, to + lift, true)


## Whether the floor there is a pocket, from which no way leads further than a few steps.
func is_walled_in(at):
	var sides = [Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]
	return sides.all(func(side): return path(at, at + side * 8)[-1].distance_to(at) < 3)


func ray(from, to):
	var query = PhysicsRayQueryParameters3D.create(from, to, LEVEL)
	return get_world_3d().direct_space_state.intersect_ray(query)


## Free ground near a point, which can be walked to from a corner of its half of the level.
func floor_near(point):
	for step in 40:
		var wanted = point + Vector3.FORWARD.rotated(Vector3.UP, step * 2.4) * step * 0.15
		var way = path(Vector3(-13.4, 0, 13.4 * signf(point.z)), wanted)
		var ground = ray(way[-1], way[-1] + Vector3.DOWN) if way else {}
		if ground and not is_in_solid(ground.position, 0.42, true):
			return ground.position
	return null


## A door may be shut on someone, which is not their fault.
func is_in_solid(feet, radius, counts_door = false):
	var query = PhysicsShapeQueryParameters3D.new()
	query.shape = Build.with(SphereShape3D.new(), {radius = radius})
	Build.with(query, {collision_mask = LEVEL, exclude = [leaf.get_rid()] if leaf else []})
	query.transform.origin = feet + Vector3.UP * 0.75
	var is_in_doorway = counts_door and leaf and absf(feet.z) < 0.8
	return is_in_doorway or not get_world_3d().direct_space_state.intersect_shape(query, 1).is_empty()


func has_ground(feet):
	var is_under = func(side):
		var at = feet + side * 0.35
		return not ray(at + Vector3.UP * 0.6, at + Vector3.DOWN * 0.4).is_empty()
	return [Vector3.ZERO, Vector3.LEFT, Vector3.RIGHT, Vector3.BACK, Vector3.FORWARD].any(is_under)
