extends "res://tests/support/flat_case.gd"
## What counts as ground in 2D, and how that follows the level.

const TWO_ROOMS = ["#########", "#...#...#", "#...#...#", "#...#...#", "#########"]


func has_way(brain, to):
	return not AIServer.find_path_2d(brain, to).is_empty()


func test_a_tile_that_goes_or_comes_changes_the_way():
	var layer = tiles(TWO_ROOMS)
	var brain = hunter(middle(1, 2), {target_groups = []})
	await wait(0.2)
	check(not has_way(brain, middle(7, 2)), "the wall is whole")
	layer.erase_cell(Vector2i(4, 1))
	await until(has_way.bind(brain, middle(7, 2)), 0.7, "the gap is found")
	brain.order_move(middle(7, 2))
	layer.set_cell(Vector2i(4, 1), 0, Flat.WALL)
	await wait(3, func(): check(brain.global_position.x < 128, "the new wall holds it"))
	layer.clear()
	await until(has_way.bind(brain, middle(7, 2)), 0.7, "the level is gone")


func test_tiles_that_are_set_later_or_flipped_count():
	var tile_set = Flat.tile_set(Vector2i(32, 32))
	var left_half = [Vector2(-16, -16), Vector2(0, -16), Vector2(0, 16), Vector2(-16, 16)]
	tile_set.get_source(0).get_tile_data(Flat.WALL, 0).set_collision_polygon_points(0, 0, left_half)
	var layer = add(Flat.tiles([], tile_set))
	var brain = hunter(Vector2(3000, 16), {target_groups = []}, 4.0)
	await wait(0.2)
	layer.set_cell(Vector2i(100, 0), 0, Flat.WALL, TileSetAtlasSource.TRANSFORM_FLIP_H)
	await wait(0.2)
	equal(AIServer.find_path_2d(brain, Vector2(3208, 16)).size(), 2, "the corners of a free way")
	check(AIServer.find_path_2d(brain, Vector2(3240, 16)).size() > 2, "its right half is solid")


func test_static_bodies_are_walls_while_they_are_there_and_on_its_mask():
	var wall = add(Flat.body(Vector2(100, 0), Vector2(8, 300), StaticBody2D.new()))
	var brain = hunter(Vector2.ZERO, {target_groups = []})
	var bends = func(): return AIServer.find_path_2d(brain, Vector2(200, 0)).size() > 2
	var changes = [[wall.get_child(0), "disabled", true], [wall, "collision_layer", 2]]
	for change in changes + [[wall, "position", Vector2(100, 400)]]:
		var before = change[0].get(change[1])
		await until(bends, 0.5, "it goes round")
		change[0].set(change[1], change[2])
		await until(func(): return not bends.call(), 0.5, change[1] + " frees the way")
		change[0].set(change[1], before)
	wall.free()
	await wait(0.1)
	check(not bends.call(), "a freed wall is gone")


func test_fliers_cross_pits_and_holes_in_the_navigation_but_no_wall():
	for gap in ["o", " ", "#"]:
		var row = "#..%s..#" % gap
		tiles(["#######", row, row, "#######"], Vector2i(32, 32), false, gap == " ")
		hero(middle(5, 1))
		var bat = hunter(middle(1, 1), {movement_mode = EnemyProfile.MOVEMENT_FLYING})
		var bats = swarm({movement_mode = EnemyProfile.MOVEMENT_FLYING})
		var id = bats.spawn(middle(2, 2))
		var rat = hunter(middle(1, 2))
		rat.get_parent().collision_mask |= Flat.PIT_LAYER
		await wait(3)
		equal(bat.global_position.x > 100, gap != "#", "whether a bat crosses '%s'" % gap)
		equal(bats.get_enemy_position(id).x > 100, gap != "#", "whether a member does")
		check(rat.global_position.x < 97, "a rat does not")
		await clear()


func test_a_swimmer_stays_in_its_lake():
	var lake = add(Flat.body(Vector2.ZERO, 100.0, Area2D.new()))
	hero(Vector2(300, 0))
	var fish = hunter(Vector2.ZERO, {movement_mode = EnemyProfile.MOVEMENT_FLYING})
	fish.fly_volume = lake
	await wait(3)
	between(fish.global_position.x, 90, 101, "its x")


func test_regions_links_and_layers_are_honoured():
	add(Flat.region(Rect2(0, 0, 200, 100)))
	var island = add(Flat.region(Rect2(300, 0, 200, 100)))
	var ends = {start_position = Vector2(195, 50), end_position = Vector2(305, 50)}
	var link = add(Build.with(NavigationLink2D.new(), ends))
	hero(Vector2(450, 50))
	var brain = hunter(Vector2(20, 50))
	var links = record(brain.link_reached)
	await until_it_hits(brain, 8)
	equal(links.map(func(it): return it[1]), [link], "the links that it took")
	var barred = hunter(Vector2(20, 50), {target_groups = []})
	island.navigation_layers = 2
	await wait(0.5)
	check(not has_way(barred, Vector2(400, 50)), "the island is on another layer")
	barred.get_parent().get_node("NavigationAgent2D").navigation_layers = 3
	await until(has_way.bind(barred, Vector2(400, 50)), 1, "its agent's layers count")


func test_open_ground_has_no_end():
	var brain = hunter(Vector2.ZERO, {target_groups = [], run_speed = 100.0})
	await wait(0.1)
	brain.order_move(Vector2(12000, -3000))
	var ends = record(brain.order_finished)
	await until(func(): return not ends.is_empty(), 8, "it ends")
	equal(ends[0][1], true, "its success")
	between(brain.global_position.distance_to(Vector2(12000, -3000)), 0, 16, "how far off it is")


func test_an_isometric_map_squashes_ranges_and_speeds():
	tiles(["."], Vector2i(64, 32), true)
	equal(AIServer.get_pixels_per_metre(), Vector2(32, 16), "the scale")
	for row in [[Vector2(300, 0), true], [Vector2(0, 150), true], [Vector2(0, 180), false]]:
		var target = hero(row[0])
		var brain = hunter(Vector2.ZERO, {sight_range = 10.0})
		await wait(0.5)
		equal(brain.get_state() != &"idle", row[1], "whether it sees to %s" % row[0])
		target.free()
		brain.get_parent().free()
	await clear()
	equal(AIServer.get_pixels_per_metre(), Vector2(32, 32), "the scale of the next level")


func test_a_door_of_tiles_opens_for_those_who_ask():
	var layer = tiles(TWO_ROOMS)
	var door = add(Build.with(AIDoor2D.new(), {size = Vector2(30, 32), position = middle(4, 2)}))
	door.open_requested.connect(func(_body): door.is_open = true)
	door.toggled.connect(func(_is_open): layer.erase_cell(Vector2i(4, 2)))
	hero(middle(7, 2))
	await until_it_hits(hunter(middle(1, 2)), 6)


func test_a_collider_at_its_feet_is_what_keeps_off_walls_and_what_is_seen():
	tiles(["#######", "#.....#", "#######"])
	var target = hero(middle(5, 1) + Vector2.UP * 24)
	var brain = hunter(middle(1, 1) + Vector2.UP * 24, {require_line_of_sight = true})
	for body in [target, brain.get_parent()]:
		body.get_child(0).position.y = 24
	await until_it_hits(brain, 4)
	between(brain.global_position.y, 18, 30, "its y")


func test_it_does_not_walk_through_a_player_or_a_crate():
	tiles(["#########", "#.......#", "#########"])
	var target = hero(middle(4, 1), 14.0)
	var brain = hunter(middle(1, 1), {target_groups = []}, 14.0)
	brain.order_move(middle(7, 1))
	await wait(3, func(): check(brain.global_position.x < target.position.x - 26, "it is held"))
	await clear()
	add(Flat.body(Vector2(150, 0), Vector2(32, 120), CharacterBody2D.new()))
	hero(Vector2(300, 0))
	await until_it_hits(hunter(Vector2.ZERO), 6)
