extends "res://tests/support/demo_case.gd"


func shoot_at_nearest():
	var living = brains().filter(func(brain): return brain.get_state() != &"dead")
	var distance = func(brain): return flat_distance(brain.global_position, hero.position)
	living.sort_custom(func(a, b): return distance.call(a) < distance.call(b))
	if living:
		point_at(living[0].global_position + Vector3.UP)


func test_waves_are_announced_grow_and_score():
	await open("arena")
	var spawner = scene.get_node("EnemySpawner")
	var spawns = record(spawner.enemy_spawned)
	equal(hud.banner.text, "Wave 1", "the banner")
	click(pixel_of(Vector3.ZERO))
	await play_until(shoot_at_nearest, func(): return hud.banner.text == "Wave 2", 25, "wave 2")
	equal(spawns.size(), 4, "the size of wave 1")
	check("Score 200" in status(), "the score is shown")
	await play_until(shoot_at_nearest, func(): return hud.banner.text == "Wave 3", 30, "wave 3")
	equal(spawns.size(), 11, "the size of both waves")
	equal(scene.score, 550, "the score, with pooled enemies counted once a life")
	check(spawns.any(func(entry): return "Archer" in entry[1].name), "archers came")


func test_the_gamepad_walks_aims_and_shoots():
	await open("arena")
	lean(Vector2.RIGHT)
	await wait(0.3)
	between(hero.velocity.x, 5.4, 5.6, "the speed")
	equal(hero.get_node("AnimationPlayer").current_animation, &"run", "the animation")
	check("Start" in hud.get_node("%Controls").text, "the gamepad's controls are shown")
	lean(Vector2.ZERO)
	axis(JOY_AXIS_TRIGGER_RIGHT, 1)
	var aim = func():
		for brain in brains().slice(0, 1):
			var direction = hero.position.direction_to(brain.global_position)
			axis(JOY_AXIS_RIGHT_X, direction.x)
			axis(JOY_AXIS_RIGHT_Y, direction.z)
	await play_until(aim, func(): return scene.score > 0, 12, "a kill")


func test_an_idle_player_falls_and_restarts():
	await open("arena")
	await until(hero.health.is_dead, 30, "the player is killed")
	check("You fell" in hud.banner.text, "the banner says so")
	equal(hud.health_bar.value, 0.0, "the health bar")
	check(not scene.get_node("EnemySpawner").is_running(), "the waves stop")
	await tap(key, KEY_R)
	equal(get_tree().current_scene.get_node("Player").health.health, 100.0, "the new health")
