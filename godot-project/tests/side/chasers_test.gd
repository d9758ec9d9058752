extends "res://tests/support/side_case.gd"
## Getting across a level that has gaps, lifts and doors, and that changes.

const CHASM = [
	"                    ", "                    ", " E                P ", "####            ####"
]


func test_it_goes_up_through_one_ways_and_down_through_them():
	for is_member in [false, true]:
		var player = stage(["#   P #", "#-----#", "#     #", "#-----#", "# E   #", "#######"])
		var it = either(is_member, at("E"), JUMPER)
		await until_it_hits(it.node, 5, "it gets up")
		player.position = at("E")
		await until_it_hits(it.node, 5, "it gets down")
		await clear()


func test_it_flies_the_arc_that_it_shows_under_the_projects_gravity():
	for gravity in [980.0, 2400.0]:
		stage(GAP)
		var space = ground.get_world_2d().space
		PhysicsServer2D.area_set_param(space, PhysicsServer2D.AREA_PARAM_GRAVITY, gravity)
		var brain = runner(at("E"), JUMPER)
		var arcs = brain.find_jumps(400).map(func(jump): return jump.points)
		var trail = []
		await wait(3, func(): trail.append(brain.global_position))
		PhysicsServer2D.area_set_param(space, PhysicsServer2D.AREA_PARAM_GRAVITY, 980)
		var flight = trail.filter(func(place): return place.y < at("E").y - 0.5)
		var bend = (flight[2].y - 2 * flight[1].y + flight[0].y) / TICK / TICK
		between(bend / gravity, 0.98, 1.02, "its acceleration over gravity")
		var is_on = func(place, arc):
			var near = func(i): return Geometry2D.get_closest_point_to_segment(place, arc[i], arc[i + 1])
			return range(arc.size() - 1).any(func(i): return near.call(i).distance_to(place) < 0.5)
		check(arcs.any(func(arc): return flight.all(is_on.bind(arc))), "it keeps to a shown arc")
		await clear()


func test_under_a_target_that_it_cannot_reach_it_stands_still_or_shoots():
	for is_member in [false, true]:
		var player = stage(["    P    ", "   ---   ", "", "", "", " E     # ", "#########"])
		var it = either(is_member, at("E"), JUMPER)
		await wait(4)
		var start = player.position
		var fidget = player.create_tween().set_loops()
		fidget.tween_property(player, "position", start + Vector2(8, -40), 0.3)
		fidget.tween_property(player, "position", start, 0.3)
		equal((await range_of(it, 5)).size, Vector2.ZERO, "how far it moves")
		var gun = JUMPER.merged({attack_type = 1, attack_range = 8}, true)
		await until_it_hits(either(is_member, at("E"), gun).node, 4, "a shooter hits")
		await clear()


func test_it_rides_a_ferry_and_an_elevator():
	for is_member in [false, true]:
		for pause in [0.0, 1.0]:
			stage(CHASM)
			lift(Vector2(190, 102), Vector2(450, 102), 2.5, pause > 0, pause)
			var it = either(is_member, at("E"), JUMPER)
			await until_it_hits(it.node, 25, "it gets across")
			await clear()
			stage(["        P ", "      ####", "", "", "", "", "", "", "E", "###       "])
			lift(Vector2(144, 294), Vector2(144, 38), 2.5, pause > 0, pause)
			await until_it_hits(either(is_member, at("E"), JUMPER).node, 25, "it gets up")
			await clear()


func test_it_does_not_wait_for_a_lift_where_that_has_only_started():
	for first_leg in [0.01, 0.5]:
		stage(["        P ", "      ####", "", "", "", "", "", "", "E", "###       "])
		var it = either(false, at("E"), JUMPER)
		var platform = lift(Vector2(144, 294), Vector2(144, 38), 2.0)
		var tweens = get_tree().get_processed_tweens()
		tweens[-1].pause()
		platform.position = Vector2(60, 200)
		await wait(0.3)
		var start = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		start.tween_property(platform, "position", Vector2(144, 294), first_leg)
		start.tween_callback(tweens[-1].play)
		await until_it_hits(it.node, 25)
		await clear()


func test_a_rider_stays_on_its_lift_and_does_not_seem_to_walk():
	stage(CHASM)
	var ferry = lift(Vector2(190, 102), Vector2(450, 60), 2.0)
	var brain = runner(Vector2(200, 82), {target_groups = []})
	await wait(0.5)
	var box = await range_of({place = func(): return brain.global_position - ferry.position}, 5)
	between(box.size.length(), 0, 9, "how far it slips")
	equal(brain.get_desired_velocity(), Vector2.ZERO, "its own velocity")


func test_it_follows_tiles_that_come_and_go():
	for is_member in [false, true]:
		var player = stage(CHASM)
		var it = either(is_member, at("E"), JUMPER)
		await wait(2)
		for x in [6, 7, 10, 11, 14]:
			ground.set_cell(Vector2i(x, 3), 0, Side.atlas("#"))
		await until_it_hits(it.node, 8, "it takes the new stones")
		ground.erase_cell(Vector2i(10, 3))
		ground.erase_cell(Vector2i(11, 3))
		await wait(0.7)
		player.position = at("E")
		between((await range_of(it, 5)).end.y, 0, at("E").y + 0.1, "its lowest place")
		range(14, 20).map(func(x): ground.erase_cell(Vector2i(x, 3)))
		between((await range_of(it, 1.5)).size.y, 100, 2000, "its fall with the floor")
		await clear()


func test_it_jumps_a_crate_and_waits_at_a_door():
	stage(["##############", "              ", "              ", "E            P", "##############"])
	add(Flat.body(Vector2(120, 112), Vector2(32, 32), RigidBody2D.new()))
	var door = add(Build.with(AIDoor2D.new(), {position = Vector2(300, 80), size = Vector2(8, 96)}))
	var knocks = record(door.open_requested)
	await wait(TICK)
	var brain = runner(at("E"), JUMPER.merged({run_speed = 2}))
	between((await range_of({place = brain.get_global_position}, 6)).size.y, 32, 80, "its jump")
	between(brain.global_position.x, 280, 287, "where it waits")
	check(knocks, "it asks")
	door.is_open = true
	await until_it_hits(brain, 4)


func test_a_crowd_queues_and_does_not_stack():
	for is_member in [false, true]:
		stage(["", "E                  P", "####################"])
		var horde = swarm(JUMPER, {side_view = true, radius = 10}) if is_member else null
		var places = []
		for index in 6:
			var place = horde.get_enemy_position.bind(horde.spawn(at("E"))) if horde else null
			places.append(place if horde else runner(at("E"), JUMPER).get_global_position)
		await wait(9)
		var xs = places.map(func(place): return place.call().x)
		xs.sort()
		for index in 5:
			between(xs[index + 1] - xs[index], 18, 34, "a gap")
		await clear()


func test_it_goes_home_from_the_end_of_its_leash_and_patrols_across_a_gap():
	var player = stage(GAP)
	var brain = runner(at("E"), JUMPER.merged({leash_distance = 11}))
	await until_it_hits(brain, 5)
	player.position.x += 2000
	await until(func(): return brain.global_position.distance_to(at("E")) < 16, 15, "it is home")
	var route = add(Node2D.new())
	for mark in "PE":
		route.add_child(Build.with(Marker2D.new(), {position = at(mark) - Vector2(0, 30)}))
	brain.profile.idle_time_min = 0
	brain.profile.idle_time_max = 0
	brain.patrol_route = route
	brain.change_state(&"patrol")
	between((await range_of({place = brain.get_global_position}, 14)).size.x, 270, 290, "its beat")


func test_an_animal_flees_up_and_away_and_never_into_a_pit():
	var player = stage(["", "", "            ####", "P  A            ", "#######  ####   "])
	var profile = Build.with(FleeProfile.new(), {jump_height = 2, jump_distance = 3, strategy = 3})
	var brain = Build.with(FleeBrain2D.new(), {side_view = true, profile = profile})
	add(Build.with(Flat.body(at("A"), BODY), {collision_layer = 4})).add_child(brain)
	await wait(6, func(): player.position.x += 0.9)
	between(brain.global_position.x, 440, 512, "how far it has fled")
	between(brain.global_position.y, 49, 51, "its height")


func test_a_spawner_puts_enemies_on_floors_in_its_area():
	stage(["", "  ----   ", "", "#####  ####", "###########"])
	var body = Flat.enemy(Vector2.ZERO, STILL.merged({target_groups = []}), BODY)
	body.get_node("Brain").side_view = true
	var settings = {enemy_scene = Build.pack(body), position = Vector2(160, 48), max_alive = 8}
	settings.merge({area_size = Vector2(900, 160), spawn_interval = 0.1, spawn_delay = 0})
	var spawner = add(Build.with(EnemySpawner2D.new(), settings.merged({random_seed = 1})))
	var spawned = record(spawner.enemy_spawned)
	var heights = {}
	spawner.enemy_spawned.connect(
		func(made): made.set_meta(&"start", made.global_position)
	)
	await wait(3)
	for made in spawned.map(func(emission): return emission[1]):
		heights[roundi(made.global_position.y + BODY.y / 2)] = true
		between(made.global_position.distance_to(made.get_meta(&"start")), 0, 0.1, "its settling")
	equal(spawned.size(), 8, "their number")
	check(heights.size() > 1 and heights.keys().all(func(y): return y in [32, 96, 128]), str(heights))


func test_a_save_in_mid_jump_goes_on_along_the_arc_and_a_pause_holds_it():
	for is_member in [false, true]:
		stage(GAP)
		var it = either(is_member, at("E"), JUMPER)
		await until(func(): return it.place.call().x > 190, 3, "it is over the gap")
		get_tree().paused = true
		await wait(TICK)
		equal((await range_of(it, 0.3)).size, Vector2.ZERO, "how far it moves in a pause")
		get_tree().paused = false
		var saved = Build.through_json(AIServer.save_world(self))
		var first = await range_of(it, 2)
		equal(AIServer.load_world(self, saved), OK, "the outcome")
		var second = await range_of(it, 2)
		between(first.end.distance_to(second.end), 0, 1, "the difference")
		between(first.position.y - second.position.y, -1, 1, "that of the top")
		await clear()


func test_a_shift_of_the_whole_level_takes_a_jumper_along():
	for is_member in [false, true]:
		var player = stage(GAP)
		var it = either(is_member, at("E"), JUMPER)
		await until(func(): return it.place.call().x > 190, 3, "it is over the gap")
		for node in [ground, player] + ([] if is_member else [it.node.get_parent()]):
			node.position += Vector2(-5000, 700)
		await until_it_hits(it.node, 3)
		await clear()


func test_a_body_that_the_game_moves_is_carried_across_gaps():
	stage(GAP)
	var brain = Build.with(runner(at("E"), JUMPER), {move_body = false})
	var body = brain.get_parent()
	var hits = record(brain.attack_hit)
	var move = func():
		body.velocity = Vector2(brain.get_desired_velocity().x, body.velocity.y + 980 * TICK)
		body.move_and_slide()
	await wait(4, move)
	check(hits, "it gets across, and is at %s" % body.position)


func test_a_wide_member_goes_through_a_narrow_dip_and_not_through_its_sides():
	var size = Vector2(40, 24)
	for speed in range(3, 8):
		stage([" P" + " ".repeat(29) + "E ", "#".repeat(26) + "><#####", "#".repeat(33)])
		var it = either(true, at("E", size), {run_speed = speed, attack_range = 1}, size)
		var trail = []
		await wait(3, func(): trail.append(it.place.call()))
		check(trail[-1].x < 25 * 32, "it gets across at %d m/s" % speed)
		check(not trail.any(is_in_wall.bind(size)), "it keeps out of the ground at %d m/s" % speed)
		await clear()
