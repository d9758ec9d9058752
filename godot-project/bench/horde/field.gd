extends "res://bench/level.gd"
## A square of scattered blocks. The large one bakes to more than 10,000 polygons.
##
## "tiles" has its blocks on a grid, and "grid" is that same floor as a GridMap of 2,501 cells.

const SIDES := {
	small = 100.0, large = 260.0, wide = 520.0, vast = 820.0, tiles = 102.0, grid = 102.0
}
const BLOCKS_ACROSS := {small = 8, large = 32, wide = 26, vast = 41, tiles = 10, grid = 10}
const CELL := 2.0

var side: float
## A lift moves and a link is switched. "restless" is the large field with those.
var is_restless: bool
var rebakes := 0

var _random := RandomNumberGenerator.new()
var _blocks: Array[Vector2] = []
var _baking := false


func _init(size: String) -> void:
	is_restless = size == "restless"
	size = "large" if is_restless else size
	side = SIDES[size]
	_random.seed = 1
	add_floor(side)
	var across: int = BLOCKS_ACROSS[size]
	for index in across * across:
		var cell := Vector2(index % across, floorf(index / float(across))) + Vector2(0.5, 0.5)
		var jitter := Vector2(_random.randf_range(-1.0, 1.0), _random.randf_range(-1.0, 1.0))
		_blocks.append((cell / across - Vector2(0.5, 0.5)) * side + jitter)
		if size in ["tiles", "grid"]:
			_blocks[-1] = _blocks[-1].snappedf(CELL)
			add_wall(_blocks[-1], Vector2.ONE)
		else:
			add_wall(_blocks[-1], Vector2(3.0, 1.5), _random.randf() * PI)
	navigation_mesh = NavigationMesh.new() if size == "grid" else bake()
	if size == "grid":
		add_child(_grid_map())


## Distinct, free places all over the field, in random order.
func places(count: int) -> Array[Vector3]:
	var across := ceili(sqrt(count * 1.6))
	var blocks_across := roundi(sqrt(_blocks.size()))
	var found: Array[Vector3] = []
	for index in across * across:
		var share := (
			(Vector2(index % across, floorf(index / float(across))) + Vector2(0.5, 0.5)) / across
		)
		var at := (share - Vector2(0.5, 0.5)) * (side - 2.0)
		var cell := Vector2i((at / side + Vector2(0.5, 0.5)) * blocks_across)
		if at.distance_to(_blocks[cell.y * blocks_across + cell.x]) > 2.4:
			var other := _random.randi_range(0, found.size())
			found.append(Vector3(at.x, 0.0, at.y))
			found[-1] = found[other]
			found[other] = Vector3(at.x, 0.0, at.y)
	assert(found.size() >= count, "the field has too few places")
	return found.slice(0, count)


## Bakes on another thread, as a game would, with an obstruction that comes and goes.
func rebake() -> void:
	if _baking:
		return
	_baking = true
	_geometry.clear_projected_obstructions()
	if rebakes % 2 == 0:
		var corners := [
			Vector3(20, 0, -1), Vector3(22, 0, -1), Vector3(22, 0, 1), Vector3(20, 0, 1)
		]
		_geometry.add_projected_obstruction(PackedVector3Array(corners), -1.0, 4.0, false)
	var navmesh := NavigationMesh.new()
	var done := func() -> void: _adopt.call_deferred(navmesh)
	NavigationServer3D.bake_from_source_geometry_data_async(navmesh, _geometry, done)


func is_rebaking() -> bool:
	return _baking


## A small template for the web has no GridMap, so this does not name the class.
func _grid_map() -> Node3D:
	var grid: Variant = ClassDB.instantiate(&"GridMap")
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_navigation_mesh(0, square(CELL))
	grid.bake_navigation = true
	grid.position = Vector3.ONE * CELL / -2.0
	var half := floori(side / CELL / 2.0)
	for x in range(-half, half + 1):
		for z in range(-half, half + 1):
			if Vector2(x, z) * CELL not in _blocks:
				grid.set_cell_item(Vector3i(x, 0, z), 0)
	return grid


func _adopt(navmesh: NavigationMesh) -> void:
	navigation_mesh = navmesh
	rebakes += 1
	_baking = false
