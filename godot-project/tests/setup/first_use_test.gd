extends "res://tests/support/case.gd"
## These also run in an empty project that has only the packaged addon.


func test_a_capsule_with_nothing_set_chases_the_player():
	level()
	var target = add(Build.capsule(Vector3(0, 0, -8)))
	target.add_to_group("player")
	var body = Build.capsule()
	var brain = EnemyFSM.new()
	body.add_child(brain)
	add_child(body)
	var hits = record(brain.attack_hit)
	await until(func(): return hits.size() > 0, 4, "it lands a hit")
	between(body.position.distance_to(target.position), 0.8, 2, "its distance")
	check(body.get_node("NavigationAgent3D") is NavigationAgent3D, "it made a navigation agent")
	equal(body.get_node("AIHealth").health, 100.0, "the health that it made")


func test_the_presets_load():
	for preset in ["grunt", "guard", "zombie", "monster"]:
		check(load("res://addons/enemy_ai/presets/%s.tres" % preset) is EnemyProfile, preset)
	check(load("res://addons/enemy_ai/presets/rabbit.tres") is FleeProfile, "rabbit")


func test_the_ready_made_horde_fills_the_level_and_attacks():
	level(80)
	var target = add(Build.capsule())
	target.add_to_group("player")
	var health = Build.with(AIHealth.new(), {max_health = 1e6})
	target.add_child(health)
	var horde = add(load("res://addons/enemy_ai/scenes/horde.tscn").instantiate())
	await until(func(): return horde.get_alive_count() == 1000, 10, "all have come")
	await until(func(): return health.health < 1e6, 5, "they hurt the player")
