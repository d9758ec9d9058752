extends "res://bench/level.gd"
## One generated map for a chase, and fair places to start on it.

const KINDS: Array[String] = [
	"empty", "pillars", "dead_ends", "u_shapes", "rooms", "maze", "two_floors", "yard"
]
const SIDE := 30.0
const WALL := 0.5
const DOOR := 2.5

var side := SIDE

var _random := RandomNumberGenerator.new()
## Dead ends. Prey starts outside them, and at least the clearance from any wall.
var _pockets: Array[Rect2] = []
var _clearance := 2.0
var _hub := Vector3.ZERO


func _init(kind: String, layout: int) -> void:
	_random.seed = hash([kind, layout])
	if kind != "yard":
		add_floor(SIDE)
	if kind != "empty":
		call("_build_" + kind)
	if not navigation_mesh:
		navigation_mesh = bake()


## The prey's place, then the hunters', each from 8 to 14 m of walking away from it.
func pick_starts(start_seed: int, hunters: int) -> Array[Vector3]:
	_random.seed = hash([start_seed, "start"])
	var starts: Array[Vector3] = []
	while starts.size() <= hunters:
		var point := _random_point()
		if starts.is_empty():
			if _is_open(point) and _walk(_hub, point) < INF:
				starts.append(point)
		elif _walk(starts[0], point) <= 14.0 and _walk(starts[0], point) >= 8.0:
			starts.append(point)
	return starts


func _snap(point: Vector3) -> Vector3:
	return NavigationServer3D.map_get_closest_point(get_navigation_map(), point)


func _random_point() -> Vector3:
	var spread := Vector3(_random.randf() - 0.5, 0.0, _random.randf() - 0.5) * side
	return _snap(spread + Vector3.UP * _random.randf() * 3.0)


func _is_open(point: Vector3) -> bool:
	for step in 16:
		var around := point + Vector3.FORWARD.rotated(Vector3.UP, step * TAU / 16.0) * _clearance
		if _walk(point, around) > _clearance * 1.05:
			return false
	var flat := Vector2(point.x, point.z)
	return not _pockets.any(func(pocket: Rect2) -> bool: return pocket.has_point(flat))


func _walk(from: Vector3, to: Vector3) -> float:
	var path := NavigationServer3D.map_get_path(get_navigation_map(), from, to, true)
	if path.is_empty() or path[-1].distance_to(to) > 0.1:
		return INF
	var length := 0.0
	for index in range(1, path.size()):
		length += path[index - 1].distance_to(path[index])
	return length


func _jitter(most: float) -> Vector2:
	return Vector2(_random.randf_range(-most, most), _random.randf_range(-most, most))


func _build_pillars() -> void:
	for x: float in [-9.0, 0.0, 9.0]:
		for z: float in [-9.0, 0.0, 9.0]:
			add_wall(
				Vector2(x, z) + _jitter(2.0), Vector2(2.2, 2.2) + _jitter(0.8), _random.randf()
			)
	_hub = Vector3(14.0, 0.0, 14.0)


func _build_dead_ends() -> void:
	for edge: float in [-1.0, 1.0]:
		var x := -15.0 + _random.randf_range(3.0, 5.0)
		while x < 12.5:
			var depth := _random.randf_range(5.0, 8.0)
			add_wall(Vector2(x, edge * (15.0 - depth / 2.0)), Vector2(WALL, depth))
			x += _random.randf_range(3.0, 5.0)
		_pockets.append(Rect2(-15.0, edge * 11.0 - 4.0, 30.0, 8.0))


func _build_u_shapes() -> void:
	for corner: Vector2 in [Vector2(-7, -7), Vector2(7, -7), Vector2(-7, 7), Vector2(7, 7)]:
		var centre := corner + _jitter(1.5)
		var opening := _random.randi_range(0, 3)
		for wall in 3:
			var turn := (opening + wall) * PI / 2.0
			add_wall(centre + Vector2(0.0, 3.0).rotated(-turn), Vector2(6.5, WALL), turn)
		_pockets.append(Rect2(centre - Vector2(3, 3), Vector2(6, 6)))


func _build_rooms() -> void:
	_build_grid(3, 2, true)


func _build_maze() -> void:
	_build_grid(7, 7, false)
	_clearance = 0.8


## A random tree of passages between cells, with some more that close loops.
func _build_grid(count: int, loops: int, with_doors: bool) -> void:
	var cell := SIDE / count
	var borders: Array[Vector2i] = []
	for index in count * count:
		for next: int in [index + 1 if index % count < count - 1 else -1, index + count]:
			if next >= 0 and next < count * count:
				borders.insert(_random.randi_range(0, borders.size()), Vector2i(index, next))
	var centre := func(index: int) -> Vector2:
		return (Vector2(index % count, floorf(index / float(count))) + Vector2(0.5, 0.5)) * cell
	var group := range(count * count)
	var passages: Array[Vector2i] = []
	for border in borders:
		var middle: Vector2 = (
			(centre.call(border.x) + centre.call(border.y) - Vector2(SIDE, SIDE)) / 2
		)
		var along := Vector2.DOWN if border.y == border.x + 1 else Vector2.RIGHT
		var pieces: Array[Vector2] = [Vector2(-cell / 2.0, cell / 2.0)]
		var joined: int = group[border.x]
		var other: int = group[border.y]
		if joined != other or loops > 0:
			loops -= 1 if joined == other else 0
			group = group.map(func(own: int) -> int: return joined if own == other else own)
			passages.append(border)
			pieces.clear()
			if with_doors:
				var door := _random.randf_range(-2.5, 2.5)
				pieces = [Vector2(-cell / 2, door - DOOR / 2), Vector2(door + DOOR / 2, cell / 2)]
		for piece in pieces:
			var size := along * (piece.y - piece.x) + Vector2(WALL, WALL)
			add_wall(middle + along * (piece.x + piece.y) / 2.0, size)
	# A post at every crossing, or four open cells would be a closed room and not a loop.
	for x in range(1, count):
		for z in range(1, count):
			add_wall(Vector2(x, z) * cell - Vector2(SIDE, SIDE) / 2.0, Vector2(WALL, WALL))
	for index in _blind_cells(count * count, passages):
		var corner: Vector2 = centre.call(index) - Vector2.ONE * (SIDE + cell) / 2.0
		_pockets.append(Rect2(corner, Vector2.ONE * cell))
	_hub = Vector3(1.0, 0.0, 1.0) * (cell - SIDE) / 2.0


func _blind_cells(cells: int, passages: Array[Vector2i]) -> Array[int]:
	var blind: Array[int] = []
	for attempt in cells * cells:
		var index := attempt % cells
		var touches := func(passage: Vector2i) -> bool: return index in [passage.x, passage.y]
		var own := passages.filter(touches)
		if own.size() == 1:
			blind.append(index)
			passages.erase(own[0])
	return blind


func _build_two_floors() -> void:
	var z := _random.randf_range(-10.0, -6.0)
	add_box(Vector3(24.0, 0.3, 8.0), Transform3D(Basis(), Vector3(0.0, 2.85, z)))
	for edge: float in [-1.0, 1.0]:
		var x := edge * _random.randf_range(5.0, 10.0)
		add_ramp(Vector3(x, 0.0, z + 14.0), Vector3(x, 3.0, z + 4.0), 3.5)
	_hub = Vector3(0.0, 0.0, 12.0)


func _build_yard() -> void:
	var yard: NavigationRegion3D = load("res://bench/flee/yard.tscn").instantiate()
	for body: StaticBody3D in yard.get_children():
		add_box(body.get_node(^"Shape").shape.size, body.transform)
	navigation_mesh = yard.navigation_mesh
	yard.free()
	side = 100.0
	_hub = Vector3(0.0, 0.0, 16.0)
