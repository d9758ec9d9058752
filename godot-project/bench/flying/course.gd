extends "res://bench/level.gd"
## A closed room with a window, two floors with a shaft, or a maze with a roof, made by a seed.

const RADIUS := 0.4
const THICKNESS := 0.3
const MAZE_CELLS := 6
const CELL := 3.0

## For the flier's centre, and for the target's feet.
var start: Vector3
var goal: Vector3

## The opening that the way leads through, less the flier's radius.
var _opening: AABB
var _random := RandomNumberGenerator.new()


func _init(map_seed: int, opening := 0.0) -> void:
	_random.seed = map_seed
	opening = opening if opening else _random.randf_range(1.5, 2.4)
	add_floor(80.0)
	[_room, _shaft, _maze][map_seed % 3].call(opening)


## No way from the start to this point is shorter.
func shortest_to(end: Vector3) -> float:
	if navigation_mesh:
		var corners := NavigationServer3D.map_get_path(get_navigation_map(), start, end, true)
		var length := 0.0
		for index in range(1, corners.size()):
			length += corners[index].distance_to(corners[index - 1])
		return length
	var shortest := INF
	for index in 729:
		var share := Vector3(index % 9, floori(index / 9.0) % 9, floori(index / 81.0)) / 8.0
		var through := _opening.position + _opening.size * share
		shortest = minf(shortest, start.distance_to(through) + through.distance_to(end))
	return shortest


func _room(opening: float) -> void:
	var hole := Vector3(_spread(4.0), _random.randf_range(2.0, 4.5), 6.0)
	_shell(AABB(Vector3(-6, 0, -6), Vector3(12, 6, 12)), false)
	_pierce(AABB(Vector3(-6, 0, 6 - THICKNESS / 2.0), Vector3(12, 6, THICKNESS)), hole, opening)
	var way := Vector3.BACK.rotated(Vector3.UP, _spread(1.0))
	start = way * _random.randf_range(12.0, 20.0) + Vector3.UP * 3.0
	goal = Vector3(_spread(4.5), 0.0, _spread(4.0))


func _shaft(opening: float) -> void:
	_shell(AABB(Vector3(-9, 0, -9), Vector3(18, 11, 18)), true)
	_pierce(
		AABB(Vector3(-9, 4, -9), Vector3(18, 3, 18)),
		Vector3(_spread(6.0), 5.5, _spread(6.0)),
		opening
	)
	var goes_up := _random.randf() < 0.5
	start = Vector3(_spread(7.0), 2.0 if goes_up else 9.0, _spread(7.0))
	goal = Vector3(_spread(7.0), 7.0 if goes_up else 0.0, _spread(7.0))


## Each cell is joined to one that was reached before it.
func _maze(_opening_size: float) -> void:
	var side := MAZE_CELLS * CELL
	_shell(AABB(Vector3.ZERO, Vector3(side, 3.0, side)), true)
	var reached: Array[Vector2i] = [Vector2i.ZERO]
	var passages: Array[Vector2] = []
	while reached.size() < MAZE_CELLS * MAZE_CELLS:
		var from := reached[_random.randi() % reached.size()]
		var to := from + Vector2i(Vector2.from_angle(_random.randi() % 4 * PI / 2.0).round())
		if to not in reached and Rect2i(0, 0, MAZE_CELLS, MAZE_CELLS).has_point(to):
			reached.append(to)
			passages.append(Vector2(from + to) / 2.0)
	for cell in reached:
		for step: Vector2 in [Vector2(0.5, 0.0), Vector2(0.0, 0.5)]:
			if Vector2(cell) + step not in passages:
				var size := Vector2(step.y, step.x) * CELL * 2.0 + Vector2.ONE * THICKNESS
				add_wall((Vector2(cell) + step + Vector2(0.5, 0.5)) * CELL, size)
	start = Vector3(side - CELL / 2.0, 1.2, CELL / 2.0)
	goal = Vector3(CELL / 2.0, 0.0, side - CELL / 2.0)
	# It serves only to measure the shortest way.
	navigation_mesh = bake()


func _spread(limit: float) -> float:
	return _random.randf_range(-limit, limit)


func _solid(box: AABB) -> void:
	add_box(box.size, Transform3D(Basis(), box.get_center()))


## A roof and walls, with or without the one towards +Z.
func _shell(inside: AABB, is_closed: bool) -> void:
	for side: Vector3 in [Vector3.UP, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK]:
		if is_closed or side != Vector3.BACK:
			var size := inside.size * (Vector3.ONE - side.abs()) + Vector3.ONE * THICKNESS
			add_box(size, Transform3D(Basis(), inside.get_center() + side * inside.size / 2.0))


## A slab with a square hole through its thinnest side.
func _pierce(slab: AABB, centre: Vector3, opening: float) -> void:
	var through := slab.get_shortest_axis_index()
	for axis: int in [(through + 1) % 3, (through + 2) % 3]:
		var low := slab
		var high := slab
		low.size[axis] = centre[axis] - opening / 2.0 - slab.position[axis]
		high.position[axis] = centre[axis] + opening / 2.0
		high.size[axis] = slab.end[axis] - high.position[axis]
		_solid(low)
		_solid(high)
	var size := (Vector3.ONE - slab.get_shortest_axis()) * (opening - RADIUS * 2.0)
	_opening = AABB(centre - size / 2.0, size)
