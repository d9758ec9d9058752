extends "res://tests/support/flat_case.gd"
## What players of 2D games report, and what they do to cheat.

const ROOM = ["#########", "#.......#", "#...#...#", "#...#...#", "#.......#", "#########"]


func is_in_wall(brain, radius = 9.0):
	var query = Build.with(PhysicsShapeQueryParameters2D.new(), {collision_mask = 1})
	query.shape = Build.with(CircleShape2D.new(), {radius = radius})
	query.transform = Transform2D(0, brain.global_position)
	var hits = brain.get_world_2d().direct_space_state.intersect_shape(query)
	return hits.any(func(hit): return hit.collider is not CharacterBody2D)


func test_it_does_not_dither_behind_the_middle_of_a_wall():
	add(Flat.body(Vector2.ZERO, Vector2(16, 300), StaticBody2D.new()))
	var target = hero(Vector2(40, 0))
	var brain = hunter(Vector2(-40, 0))
	var hits = record(brain.attack_hit)
	var sway = func():
		target.position.y = sin(now() * 6.0) * 12.0
		return not hits.is_empty()
	await until(sway, 5, "it comes round")


func test_a_sprite_does_not_flicker_below_a_target_that_sways():
	var target = hero(Vector2(0, -500))
	var brain = hunter(Vector2.ZERO)
	var sprite = AnimatedSprite2D.new()
	sprite.sprite_frames = Flat.frames({idle = Color.RED, walk = Color.RED, attack = Color.RED})
	for part in [sprite, AIAnimator.new()]:
		brain.get_parent().add_child(part)
	var flips = [false]
	var sway = func():
		target.position.x = sin(now() * 20.0) * 3.0
		if sprite.flip_h != flips[-1]:
			flips.append(sprite.flip_h)
	await wait(6, sway)
	between(flips.size() - 1, 0, 2, "its flips")


func test_walls_on_a_layer_above_a_floor_with_navigation_count():
	tiles(ROOM.map(func(row): return row.replace("#", ".")), Vector2i(32, 32), false, true)
	tiles(ROOM.map(func(row): return row.replace(".", " ")))
	hero(middle(6, 2))
	var brain = hunter(middle(2, 2))
	await wait(3, func(): check(not is_in_wall(brain), "it keeps out of walls"))
	equal(brain.get_state(), &"attack", "its state")


func test_a_hard_blow_or_a_crowd_does_not_push_it_through_a_thin_wall():
	add(Flat.body(Vector2(60, 0), Vector2(2, 4000), StaticBody2D.new()))
	var brain = hunter(Vector2.ZERO, {target_groups = []})
	await wait(0.1)
	brain.knock_back(Vector2(600, 0))
	await wait(1)
	between(brain.global_position.x, 40, 50, "where it ends")
	hero(Vector2(80, 0))
	var crowd = swarm()
	for index in 200:
		crowd.spawn(Vector2(-index % 20 * 25, floorf(index / 20.0) * 25))
	await wait(4)
	check(Array(crowd.get_positions()).all(func(at): return at.x < 60), "none is beyond the wall")


func test_it_does_not_follow_a_small_player_into_a_niche():
	for side in [-1, 1]:
		add(Flat.body(Vector2(150, 58 * side), Vector2(100, 100), StaticBody2D.new()))
	hero(Vector2(150, 0), 5.0)
	var brain = hunter(Vector2.ZERO)
	await wait(4, func(): check(not is_in_wall(brain), "it keeps out of walls"))
	check(brain.global_position.x > 70, "it comes as near as it can")


func test_it_goes_round_a_navigation_obstacle():
	var corners = [Vector2(-20, -90), Vector2(20, -90), Vector2(20, 90), Vector2(-20, 90)]
	var settings = {vertices = corners, position = Vector2(120, 0), affect_navigation_mesh = true}
	add(Build.with(NavigationObstacle2D.new(), settings))
	hero(Vector2(260, 0))
	var brain = hunter(Vector2.ZERO)
	var keeps_out = func():
		check(not Rect2(100, -90, 40, 180).has_point(brain.global_position), "it keeps out")
	await wait(4, keeps_out)
	equal(brain.get_state(), &"attack", "its state")


func test_walls_of_every_shape_are_walls():
	var bend = [Vector2(0, -100), Vector2(20, -100), Vector2(20, 100), Vector2(-60, 100)]
	bend += [Vector2(-60, 80), Vector2(0, 80)]
	var shapes = [
		Build.with(SegmentShape2D.new(), {a = Vector2(0, -100), b = Vector2(0, 100)}),
		Build.with(CapsuleShape2D.new(), {height = 200}),
		Build.with(CircleShape2D.new(), {radius = 60}),
	]
	var colliders = shapes.map(func(it): return Build.with(CollisionShape2D.new(), {shape = it}))
	for mode in 2:
		colliders.append(Build.with(CollisionPolygon2D.new(), {polygon = bend, build_mode = mode}))
	for collider in colliders:
		var wall = Build.with(StaticBody2D.new(), {rotation = 0.2, scale = Vector2.ONE * 1.2})
		wall.add_child(collider)
		add(wall)
		hero(Vector2(160, 0))
		var brain = hunter(Vector2(-160, 0))
		await wait(5, func(): check(not is_in_wall(brain), "it keeps out of walls"))
		equal(brain.get_state(), &"attack", "its state")
		await clear()


func test_a_scaled_level_and_the_older_tile_map_work():
	var scaled = Flat.tiles(ROOM, Flat.tile_set(Vector2i(8, 8)))
	scaled.scale *= 4
	var older = Build.with(TileMap.new(), {tile_set = Flat.tile_set(Vector2i(32, 32))})
	for cell in scaled.get_used_cells():
		older.set_cell(0, cell, 0, scaled.get_cell_atlas_coords(cell))
	for map in [scaled, older]:
		add(map)
		hero(middle(6, 2))
		var brain = hunter(middle(2, 2))
		await wait(3, func(): check(not is_in_wall(brain), "it keeps out of " + map.get_class()))
		equal(brain.get_state(), &"attack", "its state")
		await clear()


func test_one_that_is_built_over_comes_out():
	var layer = tiles(ROOM)
	var brain = hunter(middle(2, 2), {target_groups = []})
	await wait(0.2)
	layer.set_cell(Vector2i(2, 2), 0, Flat.WALL)
	hero(middle(6, 2))
	brain.profile.target_groups = [&"player"]
	await until_it_hits(brain, 6)
	check(not is_in_wall(brain), "it is out of the wall")


func test_a_pause_holds_nodes_members_and_changed_tiles():
	var layer = tiles(ROOM)
	hero(middle(7, 2))
	var brain = hunter(middle(1, 2))
	var crowd = swarm()
	crowd.spawn(middle(1, 4))
	await wait(0.3)
	get_tree().paused = true
	var places = func(): return [brain.global_position, crowd.get_positions()]
	var before = places.call()
	for y in [1, 4]:
		layer.set_cell(Vector2i(4, y), 0, Flat.WALL)
	await wait(0.5)
	equal(places.call(), before, "their places")
	get_tree().paused = false
	await wait(3)
	check(maxf(brain.global_position.x, crowd.get_positions()[0].x) < 128, "the new wall holds")
