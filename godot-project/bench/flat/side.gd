extends "res://bench/scale/stage.gd"
## The scenarios of the side view, on rolling ground with pits, under rows of platforms.

const SlidingBody := preload("sliding_body.gd")
const TILE := 32.0
const TICK_USEC := 16667
const SOLID := Vector2i(0, 0)
const ONE_WAY := Vector2i(1, 0)

var _layer := TileMapLayer.new()
var _floors: Array[Vector2] = []
var _target := Node2D.new()
var _profile := _jumper_profile()


## Without brains, the bodies only fall, run and call move_and_slide().
func chasers(count: int, has_brains: bool) -> Dictionary:
	_add_level(400, 30)
	var bodies := _add_bodies(count, has_brains)
	var add_distance := func(sum: float, it: Node2D) -> float:
		return sum + it.position.distance_to(_target.position)
	await time_ticks(60, _pace)
	var before: float = bodies.reduce(add_distance, 0.0)
	var times := await time_ticks(300, _pace)
	var closed: float = (before - bodies.reduce(add_distance, 0.0)) / count / TILE
	return {times = times, closing_speed = closed / 5.0}


## The chasers come into a running game, ten in each tick. Each second, a tile near the target comes
## or goes. It runs in real time, so a build on another thread has the time that it has in a game.
func level(width: int, height: int, count: int) -> Dictionary:
	_add_level(width, height)
	await time_ticks(2)
	var times := PackedFloat64Array()
	var bodies: Array[Node2D] = []
	var start := Time.get_ticks_usec()
	var first := INF
	var is_going := func(body: CharacterBody2D) -> bool: return body.velocity.x != 0.0
	for tick in 900:
		var tick_start := Time.get_ticks_usec()
		bodies.append_array(_add_bodies(mini(10, count - bodies.size()), true))
		_pace(tick)
		if tick % 60 == 59:
			var cell := _layer.local_to_map(_target.position) + Vector2i(randi_range(3, 9), -2)
			_layer.set_cell(cell, 0 if _layer.get_cell_source_id(cell) < 0 else -1, SOLID)
		await physics_frame
		times.append((Time.get_ticks_usec() - tick_start) / 1000.0)
		if first == INF and bodies.any(is_going):
			first = (Time.get_ticks_usec() - start) / 1000.0
		# A sleep could let the caches go cold.
		while Time.get_ticks_usec() < tick_start + TICK_USEC:
			pass
	return {first = first, times = times}


func _pace(tick: int) -> void:
	_target.position.x += 1.5 * signf(sin(tick * 0.1))


func _jumper_profile() -> EnemyProfile:
	var profile := chaser_profile()
	profile.jump_height = 3.0
	profile.drop_height = 8.0
	profile.jump_distance = 4.0
	return profile


func _add_bodies(count: int, has_brains: bool) -> Array[Node2D]:
	var bodies: Array[Node2D] = []
	for index in count:
		var body := CharacterBody2D.new()
		var collider := CollisionShape2D.new()
		collider.shape = RectangleShape2D.new()
		collider.shape.set(&"size", Vector2(20, 28))
		body.add_child(collider)
		body.position = _floors.pop_back()
		body.collision_layer = 4
		if has_brains:
			var brain := EnemyFSM2D.new()
			brain.profile = _profile
			brain.side_view = true
			body.add_child(brain)
		else:
			body.set_script(SlidingBody)
		bodies.append(body)
		root.add_child(body)
	return bodies


func _add_level(width: int, height: int) -> void:
	_layer.tile_set = _tile_set()
	for x in width:
		var ground := height - 4 + roundi(sin(x * 0.15) * 2.0)
		for y: int in range(ground, height) if x % 23 > 1 else []:
			_layer.set_cell(Vector2i(x, y), 0, SOLID)
	for y in range(height - 8, 0, -3):
		var x := randi_range(0, 5)
		while x < width:
			var length := randi_range(3, 9)
			var tile := ONE_WAY if randf() < 0.5 else SOLID
			for step in length:
				_layer.set_cell(Vector2i(x + step, y), 0, tile)
			_floors.append(Vector2(x + length / 2.0, y) * TILE - Vector2(0, 14))
			_floors.append(_floors[-1] + Vector2(TILE, 0))
			x += length + randi_range(2, 6)
	root.add_child(_layer)
	var middle := Vector2(width, height) * TILE / 2.0
	var nearer := func(a: Vector2, b: Vector2) -> Vector2:
		return a if a.distance_to(middle) < b.distance_to(middle) else b
	_target.position = _floors.reduce(nearer) as Vector2 - Vector2(TILE, 0)
	_target.add_to_group(&"player")
	root.add_child(_target)
	_floors.shuffle()


func _tile_set() -> TileSet:
	var made := TileSet.new()
	made.tile_size = Vector2.ONE * TILE
	made.add_physics_layer()
	var source := TileSetAtlasSource.new()
	var image := Image.create_empty(64, 32, false, Image.FORMAT_L8)
	source.texture = ImageTexture.create_from_image(image)
	source.texture_region_size = made.tile_size
	made.add_source(source, 0)
	var corners := [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)]
	for tile: Vector2i in [SOLID, ONE_WAY]:
		source.create_tile(tile)
		var data := source.get_tile_data(tile, 0)
		data.add_collision_polygon(0)
		data.set_collision_polygon_points(0, 0, corners)
		data.set_collision_polygon_one_way(0, 0, tile == ONE_WAY)
	return made
