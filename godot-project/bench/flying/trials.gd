extends Node
## Each trial plays one generated level, and returns its figures.

const Course := preload("res://bench/flying/course.gd")
const Level := preload("res://bench/level.gd")


## A flier that knows where its target is, for up to 40 s. It arrives when it attacks.
func chase(map_seed: int, opening := 0.0) -> Dictionary:
	var course := Course.new(map_seed, opening)
	_open(course)
	if course.navigation_mesh:
		await course.until_synced()
	_add_player(course, course.goal)
	var brain := _add_flier(course, course.start)
	var body := brain.get_parent() as Node3D
	var ball := PhysicsShapeQueryParameters3D.new()
	ball.shape = SphereShape3D.new()
	(ball.shape as SphereShape3D).radius = Course.RADIUS * 0.8
	ball.collision_mask = 1
	var figures := {arrived = 0, clipped = 0, flown = 0.0, seconds = 0.0}
	while figures.seconds < 40.0 and not figures.arrived:
		var before := body.position
		await get_tree().physics_frame
		ball.transform.origin = body.position
		figures.clipped += course.get_world_3d().direct_space_state.intersect_shape(ball, 1).size()
		figures.flown += before.distance_to(body.position)
		figures.seconds += 1.0 / 60.0
		figures.arrived = int(brain.get_state() == &"attack")
	figures.gap = body.position.distance_to(course.goal)
	if figures.arrived:
		figures.detour = figures.flown / course.shortest_to(body.position)
	return figures


## 200 fliers cross a level with a tower every 25 m, for 20 s.
func vast(map_seed: int, side := 1000.0) -> Dictionary:
	var level := Level.new()
	var random := RandomNumberGenerator.new()
	random.seed = map_seed
	level.add_floor(side)
	var across := int(side / 25.0)
	for index in across * across:
		var at := (
			(Vector3(index % across, 0.0, floori(index / float(across))) + Vector3(0.5, 0.3, 0.5))
			* 25.0
		)
		var turn := Basis(Vector3.UP, (at.x + at.z * 0.7 - side * 0.85) * 0.1)
		level.add_box(Vector3(12, 15, 4), Transform3D(turn, at - Vector3(side, 0.0, side) / 2.0))
	_open(level)
	_add_player(level, Vector3.ZERO)
	for index in 200:
		var cell := Vector2.from_angle(random.randf() * TAU) * 4.0
		var corner := Vector3(roundf(cell.x) * 25.0, 3.0, roundf(cell.y) * 25.0)
		_add_flier(level, corner + Vector3(random.randf(), random.randf(), random.randf()) * 4.0)
	var times := PackedFloat64Array()
	for tick in 1260:
		var start := Time.get_ticks_usec()
		await get_tree().physics_frame
		times.append(Time.get_ticks_usec() - start)
	times = times.slice(60)
	times.sort()
	var bytes: float = Performance.get_custom_monitor(&"Enemy AI/Memory (bytes)")
	return {slowest = times[-1] / times[600], p99 = times[1188] / times[600], bytes = bytes}


func _open(level: Level) -> void:
	for last in get_children():
		last.free()
	add_child(level)


func _add_player(level: Level, at: Vector3) -> void:
	var player := Level.make_body()
	player.position = at
	player.add_to_group(&"player")
	player.add_child(AIHealth.new())
	level.add_child(player)


func _add_flier(level: Level, at: Vector3) -> EnemyFSM:
	var collision := CollisionShape3D.new()
	collision.shape = SphereShape3D.new()
	(collision.shape as SphereShape3D).radius = Course.RADIUS
	var brain := EnemyFSM.new()
	brain.profile = load("res://addons/enemy_ai/presets/bat.tres").duplicate()
	brain.profile.sight_range = 2000.0
	brain.profile.lose_range = 2000.0
	brain.profile.require_line_of_sight = false
	brain.profile.attack_damage = 0.0
	brain.random_seed = level.get_child_count()
	var body := CharacterBody3D.new()
	body.collision_layer = 4
	body.position = at
	body.add_child(collision)
	body.add_child(brain)
	level.add_child(body)
	return brain
