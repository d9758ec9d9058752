extends SceneTree
## Times one scenario, given as KIND COUNT FIELD after "--", and prints a line of JSON.
##
## A tick is the time from one physics frame to the next, so it holds all that the engine does.

const Field := preload("res://bench/horde/field.gd")
const Scenario := preload("res://bench/horde/scenario.gd")
const WARM_UP_TICKS := 60
const TICKS := 300
## The slowest scripts need seconds for a tick, so they are timed for fewer.
const TIME_LIMIT_SECONDS := 12.0


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var kind := arguments[0]
	var count := int(arguments[1])
	await physics_frame
	var field := Field.new(arguments[2])
	root.add_child(field)
	await field.until_synced()
	NavigationServer3D.map_set_use_async_iterations(field.get_navigation_map(), true)
	NavigationServer3D.region_set_use_async_iterations(field.get_rid(), true)
	var scenario := Scenario.new(kind, field)
	root.add_child(scenario)
	var memory_before := OS.get_static_memory_usage()
	scenario.populate(count)
	await _time_ticks(WARM_UP_TICKS, TIME_LIMIT_SECONDS / 4.0)

	var distance_before := scenario.mean_distance()
	var places_before := scenario.bodies.map(_place_of)
	var allocations_before := _monitor(&"Allocations")
	var times := await _time_ticks(TICKS * (4 if kind == "churn" else 1), TIME_LIMIT_SECONDS)
	times.sort()
	var moving := func(body: CharacterBody3D) -> bool: return body.velocity.length() > 0.5
	var result := {
		median = times[floori(times.size() * 0.5)],
		p99 = times[floori(times.size() * 0.99)],
		mean = Array(times).reduce(_add) / times.size(),
		closing_speed = (distance_before - scenario.mean_distance()) * 60.0 / times.size(),
		moving = scenario.bodies.filter(moving).size() / float(scenario.bodies.size()),
		stalled = _count_stalled(scenario.bodies, places_before),
		engine_bytes = OS.get_static_memory_usage() - memory_before,
		own_bytes = _monitor(&"Memory (bytes)"),
		allocations = (_monitor(&"Allocations") - allocations_before) / times.size(),
		notice_time = scenario.notice_times.max(),
		rebakes = field.rebakes,
		polygons = field.navigation_mesh.get_polygon_count(),
	}
	print("result ", JSON.stringify(result))
	scenario.set_physics_process(false)
	# Lets what is under way finish, since a waiting coroutine would be reported as a leak.
	for tick in 60 if kind == "noticing" else 0:
		await physics_frame
	while field.is_rebaking():
		await physics_frame
	quit()


## In milliseconds.
func _time_ticks(count: int, most_seconds: float) -> PackedFloat64Array:
	var times := PackedFloat64Array()
	await physics_frame
	var start := Time.get_ticks_usec()
	var last := start
	while times.size() < count and (last - start < most_seconds * 1e6 or times.size() < 5):
		await physics_frame
		var now := Time.get_ticks_usec()
		times.append((now - last) / 1000.0)
		last = now
	return times


func _place_of(body: Node3D) -> Vector3:
	return body.position


## Those far from the crowd round the target who have got nowhere.
func _count_stalled(bodies: Array[CharacterBody3D], before: Array) -> int:
	var count := 0
	for index in mini(bodies.size(), before.size()):
		var place := bodies[index].position
		count += int(place.length() > 30.0 and place.distance_to(before[index] as Vector3) < 8.0)
	return count


func _monitor(title: StringName) -> float:
	var id := StringName("Enemy AI/" + title)
	return Performance.get_custom_monitor(id) if Performance.has_custom_monitor(id) else 0.0


func _add(a: float, b: float) -> float:
	return a + b
