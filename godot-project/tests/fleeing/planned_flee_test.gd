extends "res://tests/support/case.gd"

const Arena = preload("res://bench/flee/arena.gd")
const Chase = preload("res://bench/flee/chase.gd")
const WARY = {detect_range = 100, safe_distance = 100}


## Returns the finished chase.
func run_chase(starts, ratio = 1.1, random_seed = 0, unpredictability = 0.2):
	var chase = Chase.new(starts, FleeProfile.STRATEGY_PLANNED, ratio, false)
	chase.widen_ranges()
	chase.brain.profile.unpredictability = unpredictability
	if random_seed:
		chase.brain.random_seed = random_seed
	add_child(chase)
	var cornered = record(chase.brain.cornered)
	await chase.run()
	var outcome = {survived = chase.survived, cornered = cornered.size(), track = chase.tracks[0]}
	between(chase.top_speed, 0, chase.brain.profile.run_speed + 0.01, "its top speed")
	chase.free()
	return outcome


func points(first, second, third = null):
	var typed: Array[Vector3] = [first, second]
	if third != null:
		typed.append(third)
	return typed


func synced_level(side, boxes = []):
	var region = level(side, boxes)
	var map = get_world_3d().navigation_map
	var synced = func():
		var has_synced = NavigationServer3D.map_get_iteration_id(map) > 0
		OS.delay_msec(1)
		return (
			has_synced
			and (
				NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO)
				== region.get_rid()
			)
		)
	await until(synced, 60, "the server has the level")


func test_it_is_the_default():
	equal(FleeProfile.new().strategy, FleeProfile.STRATEGY_PLANNED, "the strategy")


func test_it_escapes_on_every_kind_of_map_without_dithering():
	for kind in Arena.KINDS:
		var arena = add(Arena.new(kind, 50))
		await arena.until_synced()
		var outcome = await run_chase(arena.pick_starts(50, 1))
		equal([outcome.survived, outcome.cornered], [60.0, 0], "survival and cornerings on " + kind)
		var reversals = 0
		for index in outcome.track.size() - 2:
			var before = outcome.track[index + 1] - outcome.track[index]
			reversals += int(before.dot(outcome.track[index + 2] - outcome.track[index + 1]) < -0.2)
		between(reversals, 0, 4, "its about-turns in a minute on " + kind)
		arena.free()


func test_it_survives_mazes_whose_only_loops_are_round_posts():
	var escapes = 0
	for layout in [1, 2, 3]:
		var arena = add(Arena.new("maze", layout))
		await arena.until_synced()
		for start in 2:
			escapes += int(
				(await run_chase(arena.pick_starts(layout * 5 + start, 1))).survived == 60
			)
		arena.free()
	between(escapes, 5, 6, "the escapes")


func test_it_slips_past_a_hunter_out_of_a_corner():
	await synced_level(30)
	var outcome = await run_chase(points(Vector3(-12, 0.5, -12), Vector3(-2, 0.5, -2)))
	equal(outcome.survived, 60.0, "its survival")


func test_it_passes_the_mouth_of_a_dead_end_that_leads_straight_away():
	await synced_level(40, [wall(-2, -10, 0.5, 20), wall(2, -10, 0.5, 20)])
	var outcome = await run_chase(points(Vector3(0, 0.5, 1), Vector3(0, 0.5, 9)))
	var in_dead_end = func(at): return absf(at.x) < 2 and at.y < -2
	equal([outcome.survived, Array(outcome.track).any(in_dead_end)], [60.0, false], "the outcome")


func test_it_runs_out_sideways_from_between_two_hunters():
	await synced_level(40)
	var outcome = await run_chase(
		points(Vector3(0, 0.5, 0), Vector3(-7, 0.5, 0), Vector3(7, 0.5, 0))
	)
	equal(outcome.survived, 60.0, "its survival")


func test_cornered_fires_once_when_there_is_no_way_out():
	await synced_level(40, [wall(-1.4, -10, 0.5, 20), wall(1.4, -10, 0.5, 20)])
	var outcome = await run_chase(points(Vector3(0, 0.5, -12), Vector3(0, 0.5, -3)))
	equal(outcome.cornered, 1, "the cornered signals")
	between(outcome.survived, 3.5, 4.2, "its survival at the far end")


func test_whims_follow_the_seed_and_can_be_switched_off():
	await synced_level(40)
	var tracks = []
	for entry in [[9, 1.0], [1, 1.0], [1, 1.0], [2, 1.0], [1, 0.0], [2, 0.0]]:
		var starts = points(Vector3(0, 0.5, 0), Vector3(0, 0.5, 10))
		tracks.append((await run_chase(starts, 1.25, entry[0], entry[1])).track[40])
	between(tracks[1].distance_to(tracks[2]), 0, 0.01, "the difference with one seed")
	between(tracks[1].distance_to(tracks[3]), 1, 100, "the difference between two seeds")
	between(tracks[4].distance_to(tracks[5]), 0, 0.5, "the difference without whims")


func test_seek_cover_ends_out_of_sight():
	level(60, [wall(11, -4, 1, 6)])
	var threat = player(Vector3(0, 0, 4))
	await wait(0.1)
	for seek_cover in [false, true]:
		var brain = animal(Vector3(0, 0, -5), STILL.merged({seek_cover = seek_cover}))
		await wait(0.5)
		brain.get_parent().position = Vector3(0, 0, -1)
		await until_state(brain, &"flee", 0.1)
		await until_state(brain, &"idle", 8)
		var eyes = threat.position + Vector3.UP * 1.5
		var ray = PhysicsRayQueryParameters3D.create(eyes, brain.global_position + Vector3.UP)
		var seen = (
			get_world_3d().direct_space_state.intersect_ray(ray).collider == brain.get_parent()
		)
		equal(seen, not seek_cover, "whether it is seen with seek_cover %s" % seek_cover)
		brain.get_parent().free()


func test_scatter_splits_a_herd():
	level(100)
	var spreads = []
	for scatter in [false, true]:
		var herd = range(6).map(
			func(i): return animal(Vector3(i * 1.2 - 3, 0, 0), WARY.merged({scatter = scatter}))
		)
		await wait(0.7)
		var threat = player(Vector3(0, 0, 5))
		await wait(3, func(): threat.position.z -= 4 * TICK)
		var gaps = []
		for brain in herd:
			var others = herd.filter(func(other): return other != brain)
			gaps.append(
				(
					others
					. map(
						func(other): return other.global_position.distance_to(brain.global_position)
					)
					. min()
				)
			)
		spreads.append(gaps.reduce(func(a, b): return a + b) / gaps.size())
		threat.free()
		herd.map(func(brain): brain.get_parent().free())
	between(
		spreads[1],
		maxf(4, spreads[0] * 1.5),
		100,
		"the gap to the nearest, against %s" % spreads[0]
	)


func test_it_flees_over_a_link():
	add(Build.region([AABB(Vector3(-1.5, -1, -10), Vector3(3, 1, 20))]))
	add(Build.region([AABB(Vector3(-15, -1, -43), Vector3(30, 1, 30))]))
	var ends = {start_position = Vector3(0, 0, -9), end_position = Vector3(0, 0, -14)}
	add(Build.with(NavigationLink3D.new(), ends))
	var threat = player(Vector3(0, 0, 6))
	var brain = animal(Vector3.ZERO, WARY)
	await wait(3.5, func(): threat.position.z -= 4 * TICK)
	between(brain.global_position.z, -30, -14, "z")
	between(brain.global_position.y, -0.05, 0.05, "its height")


func test_it_plans_by_the_server_where_polygons_cannot_be_read():
	add(Build.block(Build.ground(40)))
	var region = NavigationServer3D.region_create()
	NavigationServer3D.region_set_navigation_mesh(region, Build.bake([Build.ground(40)]))
	NavigationServer3D.region_set_map(region, get_world_3d().navigation_map)
	await wait(1, OS.delay_msec.bind(1))
	var outcome = await run_chase(points(Vector3(0, 0.5, 0), Vector3(0, 0.5, 10)))
	equal(outcome.survived, 60.0, "its survival")
	NavigationServer3D.free_rid(region)


func test_debug_draw_shows_the_route_and_the_danger():
	level()
	player(Vector3(0, 0, 4))
	var brain = animal(Vector3.ZERO, WARY)
	brain.debug_draw = true
	await wait(0.5)
	var colors = Array(brain.get_node("DebugDraw").mesh.surface_get_arrays(0)[Mesh.ARRAY_COLOR])
	colors = colors.map(Build.pure)
	check(colors.count(Color.RED) > 4, "the threat's expected way is drawn")
	check(colors.count(Color.CYAN) > 100, "the route is drawn")
