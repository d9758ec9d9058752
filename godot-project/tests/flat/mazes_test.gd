extends "res://tests/support/flat_case.gd"
## Chases through corridors of one tile, with nothing baked.

const CELLS = 6
## Shares of a tile's width.
const SIZES = [0.4, 0.75, 0.94]


## Returns whether it arrived, and the longest that it stood still on the way.
func chase(number):
	var random = Build.with(RandomNumberGenerator.new(), {seed = number})
	var tile = [16, 64][number % 2]
	var width = tile * SIZES[number % 3]
	var size = [width / 2, Vector2(width, width), Vector2(width, width * 0.6)][random.randi() % 3]
	var form = ["character", "character", "rigid", "member", "isometric"][number % 5]
	ProjectSettings.set_setting(SCALE, tile)
	var is_isometric = form == "isometric"
	var tile_size = Vector2i(tile * 2, tile) if is_isometric else Vector2i(tile, tile)
	var tile_set = Flat.tile_set(tile_size, is_isometric, random.randf() < 0.3)
	tile_set.tile_layout = TileSet.TILE_LAYOUT_DIAMOND_DOWN if is_isometric else 0
	var layer = add(Flat.tiles(Flat.maze(CELLS, random), tile_set))
	var ends = [Vector2i(0, random.randi() % CELLS), Vector2i(CELLS - 1, random.randi() % CELLS)]
	ends = ends.map(func(cell): return layer.map_to_local(cell * 2 + Vector2i.ONE))
	hero(ends[1], tile * 0.2)
	var settings = {attack_range = 1.3, run_speed = 6.0}
	var it
	var place
	if form == "member":
		it = swarm(settings, {radius = width / 2})
		place = it.get_enemy_position.bind(it.spawn(ends[0]))
	else:
		size = width * 0.4 if is_isometric else size
		it = hunter(ends[0], settings, size, RigidBody2D.new() if form == "rigid" else null)
		place = it.get_global_position
	var hits = record(it.attack_hit)
	var last = [place.call(), now()]
	var longest = 0.0
	var deadline = now() + 40
	while hits.is_empty() and now() < deadline:
		await wait(TICK)
		if place.call().distance_to(last[0]) > tile * 0.25:
			last = [place.call(), now()]
		longest = maxf(longest, now() - last[1])
		var cell = layer.local_to_map(place.call())
		if layer.get_cell_atlas_coords(cell) == Flat.WALL:
			return "%s is in a wall" % form
	if hits.is_empty() or longest > 1.0:
		return "%s of size %s stood for %.1f s at %s" % [form, size, longest, place.call() / tile]
	return ""


func test_every_chaser_arrives_and_none_sticks():
	for number in 500 if is_full_run() else 30:
		equal(await chase(number), "", "the trouble in chase %d" % number)
		await clear()


func test_a_crowd_files_through_and_a_wide_body_takes_the_wide_way():
	var rows = ["#########", "#.......#", "#.......#", "#.####..#", "#.......#", "#.......#"]
	tiles(rows + ["#########"])
	hero(middle(1.5, 4.5))
	var small = hunter(middle(1, 1))
	var large = hunter(middle(3, 1.5), {}, 22.0)
	var rightmost = [0, 0]
	var hits = [record(small.attack_hit), record(large.attack_hit)]
	for tick in 400:
		await wait(TICK)
		rightmost[0] = maxf(rightmost[0], small.global_position.x)
		rightmost[1] = maxf(rightmost[1], large.global_position.x)
	check(hits[0] and hits[1], "both arrive")
	check(rightmost[0] < 100 and rightmost[1] > 200, "each takes its own way: %s" % [rightmost])
	await clear()
	var layer = tiles(Flat.maze(4, Build.with(RandomNumberGenerator.new(), {seed = 3})))
	var goal = add(Build.with(Marker2D.new(), {position = middle(7, 7)}))
	var count = [0]
	for cell in layer.get_used_cells_by_id(0, Vector2i.ZERO).slice(0, 20):
		var brain = hunter(layer.map_to_local(cell), {target_groups = [], walk_speed = 4.0})
		brain.goal = goal
		brain.arrived.connect(brain.get_parent().queue_free)
		brain.arrived.connect(func(): count[0] += 1)
	await until(func(): return count[0] == 20, 40, "twenty arrive")
