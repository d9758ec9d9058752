extends "res://tests/support/case.gd"
## Plays the demo with nothing but input events.

var arena
var hero


func _exit_tree():
	for key in [KEY_W, KEY_SHIFT, KEY_SPACE]:
		press(key, false)
	trigger(false)
	get_tree().current_scene.queue_free()


func start():
	arena = load("res://demo/arena.tscn").instantiate()
	var seeded = arena.find_children("Brain") + arena.find_children("*Spawner")
	for index in seeded.size():
		seeded[index].random_seed = index + 1
	get_tree().root.add_child(arena)
	get_tree().current_scene = arena
	hero = arena.get_node("Player")
	await wait(0.1)


func press(key, down = true):
	Input.parse_input_event(
		Build.with(InputEventKey.new(), {physical_keycode = key, pressed = down})
	)


func trigger(down):
	var button = {button_index = MOUSE_BUTTON_LEFT, pressed = down}
	Input.parse_input_event(Build.with(InputEventMouseButton.new(), button))


func look_towards(point):
	var offset = point - hero.camera.global_position
	var yaw = angle_difference(hero.rotation.y, atan2(-offset.x, -offset.z))
	var pitch = asin(offset.normalized().y) - hero.camera.rotation.x
	# An event takes a frame to arrive, so turning all the way each time would overshoot.
	var pixels = -Vector2(yaw, pitch) / hero.LOOK_RADIANS_PER_PIXEL * 0.5
	Input.parse_input_event(Build.with(InputEventMouseMotion.new(), {screen_relative = pixels}))


func run_after(body, done, seconds, what):
	var step = func():
		var map = get_world_3d().navigation_map
		var path = Array(NavigationServer3D.map_get_path(map, hero.position, body.position, true))
		var ahead = path.filter(func(point): return flat_distance(point, hero.position) > 0.5)
		look_towards((ahead[0] if ahead else body.position) + Vector3.UP)
		return done.call()
	press(KEY_W)
	press(KEY_SHIFT)
	await until(step, seconds, what)
	press(KEY_W, false)


func test_the_player_walks_runs_and_jumps():
	await start()
	press(KEY_W)
	await wait(0.2)
	between(hero.velocity.z, -4.6, -4.4, "the walking speed")
	press(KEY_SHIFT)
	press(KEY_SPACE)
	await wait(0.4)
	between(hero.velocity.z, -7.6, -7.4, "the running speed")
	between(hero.position.y, 0.8, 1.4, "the height of the jump")


func test_the_player_is_hunted_kills_an_enemy_and_sees_it_come_back():
	await start()
	for hostile in ["Residents/Zombie1", "Residents/Grunt1", "ZombieSpawner"]:
		arena.get_node(hostile).free()
	var spawns = record(arena.get_node("GruntSpawner").enemy_spawned)
	await until(func(): return spawns.size() > 0, 5, "a grunt spawns")
	var grunt = spawns[0][1]
	var brain = grunt.get_node("Brain")
	await run_after(grunt, func(): return brain.get_state() == &"pursuit", 10, "it notices")
	var hits = record(brain.attack_hit)
	await until(func(): return hits.size() > 0, 5, "it catches up and hits")
	between(arena.get_node("HUD/Health").value, 1, 90, "the health on the HUD")
	await wait(0.2, func(): look_towards(grunt.position + Vector3.UP))
	trigger(true)
	await until_state(brain, &"dead", 2)
	trigger(false)
	check("killed: 1" in arena.get_node("HUD/Score").text, "the kill is on the HUD")
	var lives = func(): return spawns.filter(func(entry): return entry[1] == grunt).size()
	await until(func(): return lives.call() == 2, 8, "it comes back from the pool")
	equal(brain.get_health().health, 100.0, "its new health")


func test_the_player_tags_a_rabbit():
	await start()
	var rabbit = arena.get_node("Residents/Rabbit1")
	await run_after(rabbit, func(): return arena.rabbits > 0, 30, "a rabbit is caught")
	check("caught: 1" in arena.get_node("HUD/Score").text, "it is on the HUD")


func test_the_player_dies_and_restarts():
	await start()
	await until(hero.health.is_dead, 60, "the idle player is killed")
	check(arena.get_node("HUD/GameOver").visible, "the HUD says so")
	press(KEY_R)
	await wait(0.2)
	press(KEY_R, false)
	equal(get_tree().current_scene.get_node("Player").health.health, 100.0, "the new health")
