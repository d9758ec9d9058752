extends "res://tests/support/side_case.gd"
## What players have reported of other platformers, and what a cheating one would try.

const SOFT = {contact_damage = 40, attack_damage = 0, stomp_damage = 100, run_speed = 0}
const FIELD = ["", "", "", "      E      ", "#############"]


func health_of(player):
	return player.get_node("AIHealth").health


func test_landing_between_two_enemies_stomps_both_and_hurts_nobody_else():
	stage(FIELD)
	var brains = [-12, 12].map(func(x): return runner(at("E") + Vector2(x, 0), SOFT))
	var player = faller(at("E") - Vector2(0, 90))
	await wait(1.5)
	equal(brains.map(func(brain): return brain.get_state()), [&"dead", &"dead"], "their states")
	equal(health_of(player), 10000.0, "the player's health")


func test_the_pieces_of_a_stomped_slime_stand_on_the_floor_and_spare_the_bouncing_player():
	stage(FIELD)
	var split = Build.with(AIAttack.new(), {summon_count = 2, windup = 0})
	var it = either(true, at("E"), SOFT.merged({attack_on_death = split}))
	var player = faller(at("E") - Vector2(0, 90))
	var deaths = record(it.node.enemy_died)
	await until(func(): return not deaths.is_empty(), 1, "it dies")
	await wait(0.35)
	equal(health_of(player), 10000.0, "the player's health")
	equal(it.node.get_alive_count(), 2, "the pieces")
	for place in it.node.get_positions():
		between(place.y, at("E").y, 128, "the height of a piece")


func test_a_player_who_drops_on_a_hopper_at_any_moment_stomps_it():
	for tenth in 6:
		stage(FIELD)
		var settings = SOFT.merged({hop_height = 1.2, hop_pause = 0, walk_speed = 0.5})
		var brain = runner(at("E"), settings.merged({chase_on_sight = false}))
		var player = faller(at("E") - Vector2(-8, 130 + tenth * 45))
		brain.order_move(at("E") + Vector2(150, 0), 16)
		await until_state(brain, &"dead", 1.5)
		equal(health_of(player), 10000.0, "the player's health")
		await clear()


func test_it_settles_between_two_platforms_and_before_a_wall():
	var between_two = [
		"     P     ", "    ---    ", "", "", "", "", "---     ---", "  E", "#".repeat(11)
	]
	var walled = ["     #     ", "     #     ", "     #     ", " E   #  P  ", "###########"]
	for level_rows in [between_two, walled]:
		stage(level_rows)
		var it = either(false, at("E"), JUMPER)
		await wait(4)
		equal((await range_of(it, 6)).size, Vector2.ZERO, "how far it moves")
		await clear()


func test_jumping_over_it_or_shoving_it_at_an_edge_does_not_get_it_into_the_pit():
	for is_member in [false, true]:
		var player = stage(["", "", "  E P", "#####"])
		var it = either(is_member, at("E"), JUMPER)
		var leaps = player.create_tween().set_loops()
		for place in [Vector2(260, 20), Vector2(230, 140), Vector2(100, 0), at("P")]:
			leaps.tween_property(player, "position", place, 0.45)
		for shove in 6:
			between((await range_of(it, 1.1)).end.y, 0, at("E").y + 0.1, "its lowest place")
			if is_member:
				it.node.push_sphere(it.place.call() - Vector2(5, 0), 50, 200)
			else:
				it.node.knock_back(Vector2(200, 0))
		await clear()


func test_a_platform_that_comes_down_on_it_does_not_press_it_into_the_floor():
	stage(FIELD)
	var it = either(false, at("E"), {target_groups = []})
	lift(Vector2(208, 20), Vector2(208, 130), 1.0, false, 0.3)
	between((await range_of(it, 6)).end.y, 0, at("E").y + 0.1, "its lowest place")


func test_a_target_that_keeps_jumping_a_gap_does_not_make_it_dither_at_the_edge():
	var player = stage(["", "", "E           P    ", "######   ########"])
	var jumps = player.create_tween().set_loops()
	for place in [Vector2(240, 20), at("P")]:
		jumps.tween_property(player, "position", place, 0.5)
	var it = either(false, at("E"), JUMPER)
	await until(func(): return it.place.call().x > 290, 3, "it gets across")


func test_a_stomp_works_in_3d_too():
	level()
	var brain = sentry(Vector3.ZERO, SOFT)
	var body = player(Vector3(0.2, 4, 0))
	body.velocity.y = -6
	var highest = [0.0]
	var fall = func():
		body.velocity.y -= 9.8 * TICK
		body.move_and_slide()
		highest[0] = maxf(highest[0], body.velocity.y)
	await wait(0.6, fall)
	equal(brain.get_state(), &"dead", "its state")
	between(highest[0], 5.1, 5.5, "the speed of the bounce")
	equal(health_of(body), 10000.0, "the player's health")


func test_every_ready_made_scene_does_harm_and_can_be_stomped():
	for title in ["walker", "hopper", "floater", "shooter", "chaser"]:
		var player = stage(["", "", "", "#  E  P   #", "###########"])
		var body = load("res://addons/enemy_ai/scenes/2d/side_view/%s.tscn" % title).instantiate()
		var brain = add(Build.with(body, {position = at("E")})).get_node("EnemyFSM2D")
		await until(func(): return health_of(player) < 10000, 6, title + " does harm")
		player.free()
		var stomps = record(brain.stomped)
		var stomper = faller(body.position - Vector2(0, 100))
		await wait(0.8, func(): stomper.position.x = body.position.x)
		check(stomps, title + " is stomped")
		await clear()
