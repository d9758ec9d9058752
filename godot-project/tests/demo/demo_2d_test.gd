extends "res://tests/support/demo_case.gd"
## The dungeon, the 2D survivors-like and the platformer.


func open_2d(title):
	await open(title)
	hero = scene.get_node("World/Player")


func test_a_player_fights_through_the_dungeon_to_the_chest():
	await open_2d("dungeon")
	hero.health.max_health = 2000
	hero.health.heal(2000)
	var living = func():
		return scene.find_children("*", "EnemyFSM2D", true, false).filter(
			func(brain): return brain.get_state() != &"dead"
		)
	var count = living.call().size()
	var grid = AStarGrid2D.new()
	var tiles = scene.get_node("Tiles")
	Build.with(grid, {region = tiles.get_used_rect(), diagonal_mode = 1}).update()
	for cell in tiles.get_used_cells():
		var data = tiles.get_cell_tile_data(cell)
		grid.set_point_solid(
			cell, [0, 1].any(func(it): return data.get_collision_polygons_count(it))
		)
	for node in scene.get_node("Doors").get_children() + scene.find_children("Pillar*", "", true):
		grid.set_point_solid(tiles.local_to_map(node.global_position), node is not AIDoor2D)
	var chest = tiles.local_to_map(scene.get_node("World/Chest").position)
	var play = func():
		var way = grid.get_id_path(tiles.local_to_map(hero.position), chest, true)
		var goal = tiles.map_to_local(way[1] if way.size() > 1 else chest)
		var near = AIServer.find_enemies(hero, 45, 1)
		lean(hero.position.direction_to(near[0].position if near else goal))
		Input.action_press(&"fire")
	await play_until(play, func(): return not scene.is_physics_processing(), 120, "it ends")
	Input.action_release(&"fire")
	check(living.call().size() < count - 2, "enemies fall")
	check(hero.health.health < 1980, "they fight back")


func test_a_player_who_keeps_circling_survives():
	await open_2d("survivors_2d")
	var circle = func():
		var goal = (hero.position + Vector2.RIGHT).normalized().rotated(0.5) * 260
		lean(hero.position.direction_to(goal))
	await play_until(circle, func(): return not scene.is_physics_processing(), 95, "it ends")
	check(not hero.health.is_dead(), "the player survives, and does not fall at %d s" % scene.time)
	between(scene.kills, 300, 3000, "the kills")


func test_a_player_who_stands_still_does_not():
	await open_2d("survivors_2d")
	await until(hero.health.is_dead, 90, "the player falls")


func test_a_player_runs_and_jumps_across_with_goblins_behind():
	await open("platformer")
	hero.health.max_health = 5000
	hero.health.heal(5000)
	var goblins = scene.find_children("Chaser*", "", false)
	var has_floor = func(offset):
		return hero.test_move(hero.transform.translated(Vector2(offset, -4)), Vector2(0, 70))
	var play = func():
		var waits = hero.is_on_floor() and not has_floor.call(16) and not has_floor.call(115)
		lean(Vector2(0 if waits else 1, 0))
		var jumps = not waits and (hero.is_on_wall() or not has_floor.call(16))
		(Input.action_press if jumps else Input.action_release).call(&"fire")
	await play_until(play, func(): return hero.position.x > 1750, 90, "the player gets across")
	Input.action_release(&"fire")
	lean(Vector2.ZERO)
	var follows = func(body):
		return is_instance_valid(body) and absf(body.position.x - hero.position.x) < 80
	await until(func(): return goblins.filter(follows).size() > 1, 25, "goblins follow")
	check(hero.health.health < 5000, "the enemies do harm")
	hero.position = scene.get_node("Chest").position
	await until(func(): return not scene.is_physics_processing(), 1, "it ends at the chest")
