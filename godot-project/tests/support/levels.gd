extends "res://tests/support/blueprint.gd"
## Seeded levels of every awkward kind, each about 40 m across but for the maze.

const KINDS = [
	"stairs",
	"ramps",
	"kerbs",
	"doors",
	"storeys",
	"ledges",
	"hills",
	"links",
	"regions",
	"far",
	"maze"
]

var origin = Vector3.ZERO

var _random = RandomNumberGenerator.new()


func _init(kind, level_seed):
	_random.seed = hash([kind, level_seed])
	bake_settings.agent_max_climb = _any([0.25, 0.25, 0.5])
	if kind not in ["regions", "maze"]:
		place = Transform3D(Basis(Vector3.UP, _any([0.0, _between(0, TAU)])), Vector3.ZERO)
	place.origin.y = _any([0.0, _between(-1, 1)])
	call("_lay_" + kind)


func _between(low, high):
	return _random.randf_range(low, high)


func _any(choices):
	return choices[_random.randi() % choices.size()]


func _somewhere(reach, height = 0.0):
	return Vector3(_between(-reach, reach), height, _between(-reach, reach))


func _lay_floor():
	slab(Vector3.ZERO, 44, 44, 1)


## Stairs or a ramp up to a point, from the given side.
func _lay_way_up(top, side, rise, is_stairs):
	var width = _between(1.8, 3.5)
	if is_stairs:
		var step = _between(0.14, bake_settings.agent_max_climb * 0.9)
		var run = rise / step * maxf(_between(0.28, 0.45), step * 1.25)
		stairs(top + side * run + Vector3.DOWN * rise, top, width, step)
	else:
		var run = rise / tan(deg_to_rad(_between(15, 44)))
		ramp(top + side * run + Vector3.DOWN * rise, top, width)


func _lay_platforms(is_stairs):
	_lay_floor()
	for corner in [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 1), Vector3(-1, 0, 1)]:
		var top = corner * 14 + Vector3.UP * _between(1, 3.5)
		slab(top, 12, 12, top.y)
		var side = Vector3(-corner.x, 0, 0) if corner.x == corner.z else Vector3(0, 0, -corner.z)
		_lay_way_up(top + side * 6, side, top.y, is_stairs)
		var rise = _between(0.6, 1.2)
		var upper = top + corner * 3.5 + Vector3.UP * rise
		slab(upper, 5, 5, rise)
		_lay_way_up(upper + side * 2.5, side, rise, is_stairs)


func _lay_stairs():
	_lay_platforms(true)


func _lay_ramps():
	_lay_platforms(false)


func _lay_kerbs():
	_lay_floor()
	for count in 40:
		var height = _between(0.05, bake_settings.agent_max_climb + 0.25)
		slab(_somewhere(18, height), _between(0.3, 7), _between(1, 7), height, _between(0, PI))
	for count in 12:
		slab(_somewhere(18, 3), _between(0.2, 2), _between(0.2, 4), 3, _between(0, PI))


func _lay_doors():
	_lay_floor()
	var turned = place
	for quarter in 2:
		place = turned * Transform3D(Basis(Vector3.UP, quarter * PI / 2), Vector3.ZERO)
		for line in range(-14, 15, 7):
			for start in range(-21, 21, 7):
				var door = _between(1.3, 1.9)
				var before = _between(0.3, 6.7 - door)
				var after = 7 - before - door
				var thickness = _any([0.05, 0.2, 0.6])
				slab(Vector3(start + before / 2, 3, line), before, thickness, 3)
				slab(Vector3(start + 7 - after / 2, 3, line), after, thickness, 3)
				var sill = _any([0.01, 0.01, 0.15])
				for part in [[3.0, 0.5], [sill, sill]]:
					slab(
						Vector3(start + before + door / 2, part[0], line), door, thickness, part[1]
					)


func _lay_storeys():
	_lay_floor()
	var height = 0.0
	for storey in 3:
		var rise = _between(2.7, 3.4)
		var side = Vector3.RIGHT if storey % 2 else Vector3.LEFT
		height += rise
		slab(Vector3(0, height, 0), 10, 18, 0.2)
		slab(Vector3(0, height, 7 * side.x), 42, 4, 0.2)
		slab(Vector3(0, height, -7 * side.x), 42, 4, 0.2)
		var top = Vector3(0, height, 0) + side * 5
		slab(top + side * 8 + Vector3.DOWN * rise, 16, 14, 0.2)
		_lay_way_up(top, side, rise, _any([true, false]))


func _lay_ledges():
	var at = Vector3(-18, 0, -18)
	for row in 5:
		for leg in 4:
			var way = Vector3(9 - 18 * (row % 2), 0, _between(-2, 2))
			var next = at + way + Vector3.UP * _between(-1.5, 1.5)
			_lay_walkway(at, next)
			at = next
		_lay_walkway(at, at + Vector3.BACK * 9)
		at += Vector3.BACK * 9


func _lay_walkway(from, to):
	var along = ((to - from) * Vector3(1, 0, 1)).normalized()
	slab(to, 2.6, 2.6, 0.3, atan2(along.x, along.z))
	ramp(from + along * 1.2, to - along * 1.2, _between(1.7, 2.4))


func _lay_hills():
	var noise = Build.with(FastNoiseLite.new(), {seed = _random.randi(), frequency = 0.035})
	var height = _between(2, 7)
	var point = func(x, z): return Vector3(x, noise.get_noise_2d(x, z) * height, z)
	for x in range(-24, 24, 2):
		for z in range(-24, 24, 2):
			for corner in [[0, 0], [2, 0], [2, 2], [0, 0], [2, 2], [0, 2]]:
				faces.append(place * point.call(x + corner[0], z + corner[1]))
	for count in 15:
		var tilt = Basis.from_euler(Vector3(_between(0, 1), _between(0, PI), 0))
		var size = Vector3(_between(0.5, 3), _between(0.5, 3), _between(0.5, 3))
		box(size, point.call(_between(-20, 20), _between(-20, 20)), tilt)


func _lay_links():
	var tops = {}
	for x in 4:
		for z in 4:
			var top = Vector3(x * 11 - 16, _any([0.0, _between(-1.5, 2.5)]), z * 11 - 16)
			var half = _between(3.5, 5.3)
			tops[Vector2i(x, z)] = [top, half]
			slab(top, half * 2, half * 2, 8)
			for side in [Vector3.LEFT, Vector3.FORWARD]:
				var other = tops.get(Vector2i(x + side.x, z + side.z))
				if other and _random.randf() < 0.8:
					var shift = side.cross(Vector3.UP) * _between(-2, 2)
					var ends = [top + side * (half - 0.8), other[0] - side * (other[1] - 0.8)]
					ends.sort_custom(func(a, b): return a.y > b.y)
					link(ends[0] + shift, ends[1] + shift, _random.randf() < 0.8)


## Platforms that only jumps join: no gap is over 1.9 m, and no ledge over 1.25 m.
func _lay_terraces():
	for x in 5:
		for z in 5:
			var top = Vector3(x * 7 - 14, _any([0.0, _between(0, 1.25)]), z * 7 - 14)
			slab(top, _any([7.0, _between(5.1, 7)]), _any([7.0, _between(5.1, 7)]), _any([0.2, 6]))
			var height = _any([1.0, 3.0])
			var prop = top + _somewhere(1, height)
			slab(prop, _between(0.1, 1), _between(0.3, 1.5), height, _between(0, PI))


func _lay_regions():
	tiles = _any([2, 3, 4])
	call("_lay_" + _any(["kerbs", "doors", "stairs", "hills"]))


func _lay_far():
	origin = Vector3.FORWARD.rotated(Vector3.UP, _between(0, TAU)) * 5000
	call("_lay_" + _any(["stairs", "doors", "storeys", "hills", "links"]))


func _lay_maze():
	const CELLS = 66
	slab(Vector3(CELLS, 0, CELLS) * 1.5, CELLS * 3, CELLS * 3, 1)
	for x in range(1, CELLS):
		for z in range(1, CELLS):
			var turn = _random.randi() % 4 * PI / 2
			var post = Vector3(x * 3, 3, z * 3)
			slab(post + Vector3.BACK.rotated(Vector3.UP, turn) * 1.5, 0.4, 3.4, 3, turn)
