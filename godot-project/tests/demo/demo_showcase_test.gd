extends "res://tests/support/demo_case.gd"

const ShowcasePlayer = preload("res://tools/showcase_player.gd")


func test_a_player_with_a_gamepad_gets_through_every_stage():
	await open("showcase")
	var plan = ShowcasePlayer.new(scene)
	var seen = {}
	var play = func():
		var foe = plan.nearest_foe()
		var way = plan.way(foe)
		var fires = foe.is_finite() and plan.is_in_view(foe)
		var aim = ((foe - hero.position) * Vector3(1, 0, 1)).normalized() if fires else Vector3.ZERO
		lean(Vector2(way.x, way.z))
		axis(JOY_AXIS_RIGHT_X, aim.x)
		axis(JOY_AXIS_RIGHT_Y, aim.z)
		axis(JOY_AXIS_TRIGGER_RIGHT, fires)
		if Engine.get_physics_frames() % 20 == 0:
			for brain in brains():
				seen[brain.get_state()] = true
				seen[brain.get_phase()] = true
			seen.ghouls = maxi(
				seen.get("ghouls", 0), scene.get_node("EnemyHorde").get_alive_count()
			)
	var is_over = func(): return scene.is_won or hero.health.is_dead()
	await play_until(play, is_over, 240, "it ends")
	check(scene.is_won, "the player wins, and does not stop at %s" % hero.position)
	check(
		seen.has_all([&"patrol", &"cover", &"follow", 0]), "patrols, cover, following and a phase"
	)
	check(scene.get_node("Gates/Garden/AIHealth").is_dead(), "the door was broken down")
	between(seen.ghouls, 2500, 3000, "the horde")


func test_a_player_who_waits_at_the_start_finds_everyone_as_they_were():
	await open("showcase")
	var placed = brains().map(func(brain): return record(brain.get_health().damaged))
	var hurt = record(hero.health.damaged)
	await wait(30)
	equal(placed.filter(func(hits): return not hits.is_empty()).size(), 0, "those who were hurt")
	equal(hurt, [], "the hits on the player")
