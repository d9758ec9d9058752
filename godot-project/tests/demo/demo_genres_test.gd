extends "res://tests/support/demo_case.gd"
## The survivors-like and the tower defence.


func test_a_player_who_keeps_circling_survives():
	await open("survivors")
	var most = {}
	var circle = func():
		var goal = (hero.position + Vector3.RIGHT * 0.01).normalized().rotated(Vector3.UP, 0.5) * 6
		lean(Vector2(goal.x - hero.position.x, goal.z - hero.position.z).normalized())
		for horde in get_tree().get_nodes_in_group("horde"):
			most[horde.name] = maxi(most.get(horde.name, 0), horde.get_alive_count())
	await play_until(circle, func(): return not scene.is_physics_processing(), 95, "it ends")
	check(not hero.health.is_dead(), "the player survives, and does not fall at %d s" % scene.time)
	between(scene.kills, 600, 3000, "the kills")
	between(scene.level, 4, 15, "the level")
	check(most.size() == 3 and most.values().min() > 20, "all kinds come: %s" % most)


func test_a_maze_cannot_be_sealed_and_holds_off_all_waves():
	await open("defence")
	var cells = []
	for row in 4:
		cells += range(9).map(func(z): return Vector3(row * 4 - 6, 0, (z * 2 - 8) * (row % 2 * 2 - 1)))
	for cell in cells.slice(0, 9):
		await tap(click, pixel_of(cell))
		await tap(key, KEY_M)
	equal([scene.towers.size(), scene.gold], [8, 60], "the towers and the gold")
	var build = func():
		if cells and scene.gold >= 10:
			var cell = cells.pop_front()
			if cell not in scene.towers:
				scene.build_or_sell(cell)
	await play_until(build, func(): return scene.is_won or scene.lives == 0, 400, "it ends")
	check(scene.is_won, "the player wins")
	equal(scene.towers.size(), 32, "the towers")


func test_with_no_towers_the_creeps_take_all_lives():
	await open("defence")
	await until(func(): return scene.lives == 0, 90, "the game is lost")
