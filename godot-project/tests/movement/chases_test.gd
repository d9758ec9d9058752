extends "res://tests/support/chase_case.gd"
## Wherever the navigation server has a path, or its jumps make one, an enemy arrives.

const TRIPS_A_LEVEL = 10
const JUMPS = {jump_height = 1.3, jump_distance = 2.0}


## 0 if the server knows no way.
func path_length(from, to):
	var settings = {start_position = from, target_position = to, path_search_max_polygons = 0}
	var query = Build.with(NavigationPathQueryParameters3D.new(), settings)
	query.map = get_world_3d().navigation_map
	var result = NavigationPathQueryResult3D.new()
	NavigationServer3D.query_path(query, result)
	return result.path_length if result.path and result.path[-1].distance_to(to) < 0.05 else 0.0


func chase_through(kind, level_seed):
	_random.seed = level_seed
	var plan = Levels.new(kind, level_seed)
	var built = add(Build.with(plan.build(), {position = plan.origin}))
	var regions = built.find_children("*", "NavigationRegion3D", false, false)
	if kind == "maze":
		between(regions[0].navigation_mesh.get_polygon_count(), 10000, 20000, "the polygons")
	await until_synced(regions)
	var chases = []
	for attempt in 2000:
		var ends = [free_place(regions), free_place(regions)]
		var length = path_length(ends[0][0], ends[1][0])
		for mode in MODES if length > 10 else []:
			chases.append(Chase.new(ends[0][1], ends[1][1], length, -20, mode, _random))
		if chases.size() == TRIPS_A_LEVEL * MODES.size():
			break
	equal(chases.size(), TRIPS_A_LEVEL * MODES.size(), "the chases in %s %d" % [kind, level_seed])
	chases.map(add)
	while chases.any(func(chase): return chase.outcome.is_empty()):
		await wait(0.5)
	for chase in chases:
		if not check(chase.outcome == "arrived", "%s %d: %s" % [kind, level_seed, chase.outcome]):
			print("%s %d: a %s %s" % [kind, level_seed, chase.title, chase.outcome])
	await clear()


func test_every_chase_arrives_and_nobody_falls_or_passes_through_a_wall():
	var rounds = 5 if is_full_run() else 1
	for level_seed in rounds:
		for kind in Levels.KINDS:
			await chase_through(kind, level_seed)
		progress("%d chases" % ((level_seed + 1) * Levels.KINDS.size() * TRIPS_A_LEVEL * 2))


func test_chases_over_ledges_and_gaps_arrive_and_no_jump_passes_through_a_solid():
	var outcomes = []
	for level_seed in 50 if is_full_run() else 3:
		_random.seed = level_seed
		var regions = [add(Levels.new("terraces", level_seed).build()).get_child(1)]
		await until_synced(regions)
		var chases = []
		var start = func(index):
			var ends = [free_place(regions)[1], free_place(regions)[1]]
			return Chase.new(ends[0], ends[1], 60, -20, MODES[index % 2], _random, JUMPS)
		chases = range(TRIPS_A_LEVEL * 2).map(start).map(add)
		while chases.any(func(chase): return chase.outcome.is_empty()):
			await wait(0.5)
		for chase in chases:
			outcomes.append(chase.outcome)
			if chase.outcome != "arrived":
				print("terraces %d: a %s %s" % [level_seed, chase.title, chase.outcome])
				check(chase.outcome.begins_with("got no further"), chase.outcome)
		await clear()
	progress("%d of %d arrive" % [outcomes.count("arrived"), outcomes.size()])
	between(outcomes.count("arrived") / float(outcomes.size()), 0.99, 1, "the share that arrives")
