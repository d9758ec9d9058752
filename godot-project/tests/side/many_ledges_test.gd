extends "res://tests/support/side_case.gd"
## Levels whose ledges take more than a tick to find.


## Two floors with a gap, over so many boards that their ledges take some ticks.
func _stage_large():
	return stage(GAP + ["", "", "", "", "", "", "", ""] + Array(range(30)).map(_row_of_boards))


func _row_of_boards(row):
	return "" if row % 2 else " ---".repeat(300)


func test_on_a_large_level_it_waits_for_its_ledges_and_keeps_its_order():
	for is_member in [false, true]:
		_stage_large()
		var it = either(is_member, at("E"), JUMPER)
		equal((await range_of(it, 0.2)).size, Vector2.ZERO, "how far it moves at first")
		await until_it_hits(it.node, 4)
		await clear()
	_stage_large()
	var brain = runner(at("E"), JUMPER.merged({target_groups = []}))
	var outcomes = record(brain.order_finished)
	brain.order_move(at("P"))
	await until(func(): return not outcomes.is_empty(), 8, "the order ends")
	equal(outcomes[0][1], true, "its outcome")


func test_a_large_level_that_replaces_another_in_one_frame_is_waited_for_too():
	for asks in [false, true]:
		stage(GAP)
		await until_it_hits(runner(at("E"), JUMPER), 4)
		get_children().map(func(child): child.free())
		_stage_large()
		var it = either(false, at("E"), JUMPER)
		if asks:
			var path = AIServer.find_path_2d(it.node, at("P"))
			between(path[-1].distance_to(at("P")), 0, 2, "the path's miss")
		else:
			equal((await range_of(it, 0.2)).size, Vector2.ZERO, "how far it moves at first")
		await until_it_hits(it.node, 4)
		await clear()


func test_a_large_part_that_is_added_to_a_level_keeps_nobody_waiting():
	stage(GAP)
	var it = either(false, at("E"), JUMPER)
	await until(func(): return it.place.call().x > at("E").x + 4, 1, "it sets off")
	add(Build.with(Side.tiles(range(30).map(_row_of_boards)), {position = Vector2(0, 900)}))
	check((await range_of(it, 0.2)).size.x > 10, "it goes on")


func test_on_a_large_level_a_spawner_waits_and_a_question_does_not():
	_stage_large()
	var body = Flat.enemy(Vector2.ZERO, JUMPER.merged(STILL).merged({target_groups = []}), BODY)
	body.get_node("Brain").side_view = true
	var settings = {enemy_scene = Build.pack(body), position = Vector2(80, 48), max_alive = 1}
	settings.merge({area_size = Vector2(100, 160), spawn_delay = 0, random_seed = 1})
	var spawned = record(add(Build.with(EnemySpawner2D.new(), settings)).enemy_spawned)
	await until(func(): return not spawned.is_empty(), 2, "it spawns")
	between(spawned[0][1].global_position.y - at("E").y, -1, 1, "its height over the floor")
	var brain = runner(at("E"), JUMPER)
	check(brain.find_jumps(400), "it shows its jumps")
	await wait(TICK * 2)
	between(AIServer.find_path_2d(brain, at("P"))[-1].distance_to(at("P")), 0, 2, "the path's miss")


func test_on_a_large_level_one_that_a_script_spawns_at_once_is_put_on_the_floor():
	var on_floor = Vector2(80, 96)
	_stage_large()
	var body = Flat.enemy(Vector2.ZERO, JUMPER.merged(STILL).merged({target_groups = []}), BODY)
	body.get_node("Brain").side_view = true
	var settings = {enemy_scene = Build.pack(body), autostart = false}
	var made = add(Build.with(EnemySpawner2D.new(), settings)).spawn_at(on_floor)
	await wait(1.5)
	between(made.global_position.y - at("E").y, -1, 1, "a node's height over the floor")
	await clear()
	_stage_large()
	var it = either(true, on_floor, JUMPER.merged({target_groups = []}))
	await wait(1.5)
	between(it.place.call().y - at("E").y, -1, 1, "a member's height over the floor")


func test_a_large_layer_that_moves_in_every_tick_keeps_nobody_waiting():
	stage(GAP)
	var boards = add(Build.with(Side.tiles(["-".repeat(14000)]), {position = Vector2(0, 900)}))
	var settings = JUMPER.merged({keep_spacing = false})
	var sizes = range(5).map(func(kind): return BODY - Vector2(kind * 3, 0))
	var brains = sizes.map(func(size): return runner(at("E"), settings, size))
	await wait(0.6, func(): boards.position.x += 1)
	for brain in brains:
		check(brain.global_position.x > at("E").x + 4, "each kind sets off")
