extends SceneTree
## Times an EnemyHorde on the large field, and prints a line of JSON.
##
## After "--" come the count, the number of threads, and a file to write the chase into, for other
## libraries to run. Without the file, it times only the ticks, and no rays.
## A tick is the time from one physics frame to the next, and holds one drawing.

const Field := preload("res://bench/horde/field.gd")
const Scenario := preload("res://bench/horde/scenario.gd")
const Rig := preload("res://bench/rig.gd")
const WARM_UP_TICKS := 60
const TICKS := 300
const RAYS := 10000
const RAY_LENGTH := 50.0
## So many of the rays are checked against every enemy.
const CHECKED_RAYS := 100

var _horde := EnemyHorde.new()


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	ProjectSettings.set_setting("enemy_ai/max_threads", int(arguments[1]))
	await physics_frame
	var field := Field.new("large")
	root.add_child(field)
	await field.until_synced()
	var scenario := Scenario.new("navmesh", field)
	root.add_child(scenario)
	_horde.profile = scenario.chaser_profile(&"player")
	_horde.radius = Scenario.RADIUS
	_horde.random_seed = 1
	_horde.model = Rig.scene()
	root.add_child(_horde)
	var places := field.places(int(arguments[0]))
	var is_full := arguments.size() > 2
	if is_full:
		_write_chase(arguments[2], field.navigation_mesh, places)
	# The first enemy pays for what all share: the navmesh, its search and the baked model.
	_horde.spawn(places.pop_back() as Vector3)
	await _time_ticks(WARM_UP_TICKS)
	var memory_before := _memory()
	for at in places:
		_horde.spawn(at)
	await _time_ticks(WARM_UP_TICKS)

	var memory := _memory() - memory_before
	var result := {bytes_each = memory / places.size(), before = _flat_places()}
	var allocations := PackedFloat64Array()
	result.times = await _time_ticks(TICKS, allocations)
	result.allocations = allocations
	result.after = _flat_places()
	if is_full:
		result.merge(_time_rays(field.side))
	print("result ", JSON.stringify(result))
	quit()


## In milliseconds. The allocations of each tick are added to the array.
func _time_ticks(count: int, allocations := PackedFloat64Array()) -> PackedFloat64Array:
	var times := PackedFloat64Array()
	await physics_frame
	for tick in count:
		var allocated := _monitor(&"Allocations")
		var start := Time.get_ticks_usec()
		await physics_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0)
		allocations.append(_monitor(&"Allocations") - allocated)
	return times


func _time_rays(side: float) -> Dictionary:
	var ends := PackedVector3Array()
	seed(1)
	for ray in RAYS:
		ends.append(Vector3((randf() - 0.5) * side, 1.0, (randf() - 0.5) * side))
		ends.append(ends[-1] + Vector3.FORWARD.rotated(Vector3.UP, randf() * TAU) * RAY_LENGTH)
	var start := Time.get_ticks_usec()
	for ray in RAYS:
		_horde.intersect_ray(ends[ray * 2], ends[ray * 2 + 1], true)
	var result := {ray_time = (Time.get_ticks_usec() - start) / 1000.0, wrong_rays = 0}
	for ray in CHECKED_RAYS:
		var from := ends[ray * 2]
		var hit := _horde.intersect_ray(from, ends[ray * 2 + 1], true)
		var found := from.distance_to(hit.position as Vector3) if hit else RAY_LENGTH
		result.wrong_rays += int(absf(found - _first_hit(from, ends[ray * 2 + 1])) > 0.01)
	return result


## How far a level ray goes.
func _first_hit(from: Vector3, to: Vector3) -> float:
	var nearest := RAY_LENGTH
	var direction := from.direction_to(to)
	for at in _horde.get_positions():
		var offset := Vector3(at.x, from.y, at.z) - from
		var inside := Scenario.RADIUS ** 2 - offset.slide(direction).length_squared()
		if inside >= 0.0 and offset.dot(direction) + sqrt(inside) >= 0.0:
			nearest = minf(nearest, maxf(offset.dot(direction) - sqrt(inside), 0.0))
	return nearest


## Numbers: the radius, the speed and the ticks; then the places, the vertices and the triangles,
## each after their count.
func _write_chase(path: String, navmesh: NavigationMesh, places: Array[Vector3]) -> void:
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_line("%f %f %d %d" % [_horde.radius, _horde.profile.run_speed, WARM_UP_TICKS, TICKS])
	for points: PackedVector3Array in [PackedVector3Array(places), navmesh.vertices]:
		file.store_line(str(points.size()))
		for at in points:
			file.store_line("%f %f %f" % [at.x, at.y, at.z])
	file.store_line(str(navmesh.get_polygon_count()))
	for index in navmesh.get_polygon_count():
		file.store_line("%d %d %d" % Array(navmesh.get_polygon(index)))


func _flat_places() -> PackedFloat32Array:
	var numbers := PackedFloat32Array()
	for at in _horde.get_positions():
		numbers.append_array([at.x, at.z])
	return numbers


func _memory() -> float:
	return OS.get_static_memory_usage() + _monitor(&"Memory (bytes)")


func _monitor(title: StringName) -> float:
	return Performance.get_custom_monitor(StringName("Enemy AI/" + title))
