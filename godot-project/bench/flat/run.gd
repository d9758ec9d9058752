extends "res://bench/scale/stage.gd"
## The scenarios of 2D. The fields are those of 3D, seen from above.

## With NOTHING, the bodies are only drawn towards the target, which no AI can do for less.
enum Driver { BRAIN, SCRIPT, NOTHING }

const Field := preload("res://bench/horde/field.gd")
const Tuned := preload("tuned_chaser.gd")
const SPRITES := preload("res://addons/enemy_ai/scenes/2d/sprites/zombie.tres")
const PIXELS := 32.0
const WALL := Vector2i(1, 0)

var _target: Node
var _ticks := 0


func chasers(count: int, driver: Driver) -> Dictionary:
	var field := Field.new("small")
	_add_from_above(field)
	if driver == Driver.SCRIPT:
		_add_region(field)
	var profile := chaser_profile()
	var bodies: Array[CharacterBody2D] = []
	for at in field.places(count):
		var body := CharacterBody2D.new()
		var collider := CollisionShape2D.new()
		collider.shape = CircleShape2D.new()
		collider.shape.set(&"radius", RADIUS * PIXELS)
		body.add_child(collider)
		body.position = _pixels(at)
		body.collision_layer = 4
		body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
		if driver == Driver.SCRIPT:
			body.set_script(Tuned)
			body.set(&"target", _target)
		elif driver == Driver.BRAIN:
			var brain := EnemyFSM2D.new()
			brain.profile = profile
			body.add_child(brain)
		bodies.append(body)
		root.add_child(body)
	field.free()
	var add_distance := func(sum: float, it: Node2D) -> float: return sum + it.position.length()
	var pull := func(tick: int) -> void:
		_circle(tick)
		for index in count if driver == Driver.NOTHING else 0:
			bodies[index].position = bodies[index].position.move_toward(Vector2.ZERO, 1.8)
	await time_ticks(60, pull)
	var before: float = bodies.reduce(add_distance, 0.0)
	var times := await time_ticks(300, pull)
	var closed: float = (before - bodies.reduce(add_distance, 0.0)) / count / PIXELS
	return {times = times, closing_speed = closed / 5.0}


## All of them are in view.
func sprites(count: int) -> Dictionary:
	var field := Field.new("large")
	_add_from_above(field)
	var camera := Camera2D.new()
	root.size = Vector2i(1920, 1080)
	camera.zoom = Vector2.ONE * 600.0 / (field.side * PIXELS)
	root.add_child(camera)
	var horde := _add_sprites()
	for at in field.places(count):
		horde.spawn(_pixels(at))
	field.free()
	await time_ticks(60, _circle)
	return {times = await time_ticks(300, _circle)}


func models(count: int) -> Dictionary:
	var field := Field.new("large")
	root.add_child(field)
	await field.until_synced()
	_target = add_target(Vector3.ZERO)
	var horde := add_horde()
	for at in field.places(count):
		horde.spawn(at)
	await time_ticks(60, _circle)
	return {times = await time_ticks(300, _circle)}


## One tile in eight is a wall. Each second, one near the target comes or goes.
func tiles(side: int, count: int) -> Dictionary:
	var layer := TileMapLayer.new()
	layer.tile_set = _tile_set()
	layer.position = Vector2.ONE * side * PIXELS / -2.0
	var free_places: Array[Vector2] = []
	for index in side * side:
		var cell := Vector2i(index % side, floori(index / float(side)))
		var at := layer.position + layer.map_to_local(cell)
		var is_wall := randf() < 0.125 and at.length() > PIXELS * 4.0
		layer.set_cell(cell, 0, WALL if is_wall else Vector2i.ZERO)
		if not is_wall and at.length() < PIXELS * 100.0:
			free_places.append(at)
	root.add_child(layer)
	_add_target_2d()
	await time_ticks(2)
	var start := Time.get_ticks_msec()
	var horde := _add_sprites()
	free_places.shuffle()
	for at: Vector2 in free_places.slice(0, count):
		horde.spawn(at)
	await time_ticks(1)
	var first := Time.get_ticks_msec() - start
	await time_ticks(240, _circle)
	var change := func(tick: int) -> void:
		_circle(tick)
		if tick % 60 == 0:
			var cell := layer.local_to_map(-layer.position) + Vector2i(6, randi_range(-6, 6))
			layer.set_cell(cell, 0, WALL - layer.get_cell_atlas_coords(cell))
	return {first = first, times = await time_ticks(600, change)}


func _circle(_tick: int) -> void:
	_ticks += 1
	var at := Vector3.FORWARD.rotated(Vector3.UP, _ticks * 0.02) * 2.0
	_target.set(&"position", at if _target is Node3D else _pixels(at) as Variant)


func _pixels(at: Vector3) -> Vector2:
	return Vector2(at.x, at.z) * PIXELS


func _add_target_2d() -> void:
	_target = Node2D.new()
	_target.add_to_group(&"player")
	root.add_child(_target)


func _add_sprites() -> EnemyHorde2D:
	var horde := EnemyHorde2D.new()
	horde.profile = chaser_profile()
	horde.radius = RADIUS * PIXELS
	horde.random_seed = 1
	horde.sprite_frames = SPRITES
	root.add_child(horde)
	return horde


## The first is that of its floor.
func _outlines_of(field: Field) -> Array:
	var in_pixels := Transform2D().scaled(Vector2.ONE * PIXELS)
	return field.outlines.map(func(it: PackedVector2Array) -> Variant: return in_pixels * it)


func _add_from_above(field: Field) -> void:
	for outline: PackedVector2Array in _outlines_of(field).slice(1):
		var collider := CollisionPolygon2D.new()
		collider.polygon = outline
		var wall := StaticBody2D.new()
		wall.add_child(collider)
		root.add_child(wall)
	_add_target_2d()


func _add_region(field: Field) -> void:
	var outlines := _outlines_of(field)
	var geometry := NavigationMeshSourceGeometryData2D.new()
	geometry.add_traversable_outline(outlines.pop_front() as PackedVector2Array)
	outlines.map(geometry.add_obstruction_outline)
	var polygons := NavigationPolygon.new()
	polygons.agent_radius = RADIUS * PIXELS
	NavigationServer2D.bake_from_source_geometry_data(polygons, geometry)
	var region := NavigationRegion2D.new()
	region.navigation_polygon = polygons
	root.add_child(region)


func _tile_set() -> TileSet:
	var made := TileSet.new()
	made.tile_size = Vector2.ONE * PIXELS
	made.add_physics_layer()
	var source := TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(
		Image.create_empty(64, 32, false, Image.FORMAT_L8)
	)
	source.texture_region_size = made.tile_size
	made.add_source(source, 0)
	source.create_tile(Vector2i.ZERO)
	source.create_tile(WALL)
	var corners := [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)]
	source.get_tile_data(WALL, 0).add_collision_polygon(0)
	source.get_tile_data(WALL, 0).set_collision_polygon_points(0, 0, corners)
	return made
