extends "res://tests/support/case.gd"


func preset(title, at = Vector3.ZERO):
	var brain = animal(at) if title == "rabbit" else enemy(at)
	brain.profile = load("res://addons/enemy_ai/presets/%s.tres" % title)
	return brain


func test_grunt():
	level(100, [wall(0, 4, 30, 1)])
	var target = player(Vector3(0, 0, 7.5))
	var brain = preset("grunt")
	await until_state(brain, &"pursuit", 0.25)
	between(absf(brain.global_rotation_degrees.y), 90, 110, "its instant turn along the wall")
	target.position = brain.global_position + Vector3(0, 0, 10.2)
	await until_state(brain, &"wander", 0.04)
	between(flat_distance(brain.get_destination(), brain.global_position), 9.6, 10.1, "its walk")


func test_guard():
	level()
	var target = player(Vector3(0, 0, -6))
	var brain = preset("guard")
	var hits = record(brain.attack_hit)
	await until_state(brain, &"attack", 2)
	var arrival = now()
	await until(func(): return hits.size() > 0, 2, "it hits")
	between(now() - arrival, 1.3, 1.4, "the time to its first hit")
	check(brain.get_parent().get_node("AIHitbox").is_live(), "it hit with a hitbox")
	target.position.z -= 9
	await until_state(brain, &"idle", 0.04)


func test_zombie():
	level()
	player(Vector3(0, 0, -5), "civilian")
	var soldier = player(Vector3(0, 0, 10), "soldier")
	var brain = preset("zombie")
	await wait(1)
	equal(brain.get_current_target(), soldier, "its target")
	between(brain.get_parent().velocity.length(), 1.1, 1.3, "its speed from afar")
	await until(func(): return brain.global_position.z > 4.5, 4, "it closes in")
	between(brain.get_parent().velocity.length(), 3.4, 3.6, "its speed when close")


func test_monster():
	level()
	var target = player(Vector3(0, 0, -5))
	var brain = preset("monster")
	var changes = record(brain.state_changed)
	await wait(
		30, func(): between(brain.global_position.length(), 0, 3.1, "its distance from home")
	)
	between(changes.size(), 10, 60, "its changes of state")
	for index in range(1, changes.size() - 1, 2):
		equal(changes[index + 1][2], &"wander", "the state after a pause")
		between(changes[index + 1][0] - changes[index][0], 1, 3.05, "the pause")
	brain.take_damage(1, target)
	await until_state(brain, &"attack", 3)


func test_rabbit():
	level()
	var target = player(Vector3(0, 0, 5))
	var brain = preset("rabbit")
	await until_state(brain, &"flee", 0.1)
	target.position = brain.global_position + Vector3(0.7, 0, 0)
	await until_state(brain, &"dead", 0.05)
	await wait(29.9)
	between(brain.global_position.y, -0.01, 0.05, "the corpse's height")
	await wait(1.2)
	check(not is_instance_valid(brain), "it is gone")


func test_archer():
	level()
	var target = player(Vector3(0, 0, -4))
	var brain = preset("archer")
	var shots = record(brain.shot_fired)
	await wait(9)
	between(brain.global_position.distance_to(target.position), 7.5, 10.2, "its distance")
	equal(target.get_node("AIHealth").health, 10000 - 12.0 * 4, "the target's health")
	between(shots.size(), 4, 5, "its shots")


func test_stealth_guard():
	level()
	var target = player(Vector3(0, 0, -11))
	var brain = preset("stealth_guard")
	var colleague = preset("stealth_guard", Vector3(0, 0, 6))
	await until_state(brain, &"investigate", 1.3)
	await until_state(brain, &"pursuit", 1.3)
	await until_state(colleague, &"pursuit", 0.1)
	target.position = Vector3(28, 0, 28)
	await until_state(brain, &"investigate", 3.3)
	await until_state(brain, &"idle", 25)
	between(brain.global_position.length(), 0, 0.2, "its distance from its post")


func test_the_turret_recipe_stays_put_and_shoots():
	level()
	var target = player(Vector3(0, 0, 25))
	var still = {walk_speed = 0, run_speed = 0, wander_radius = 0, hearing_range = 0}
	var brain = enemy(Vector3.ZERO, still.merged({attack_type = 2, attack_range = 20}))
	var hits = record(brain.attack_hit)
	await wait(0.5)
	AIServer.make_noise(Vector3(12, 0, 0), 15, null)
	await wait(5)
	target.position = Vector3(2, 0, -8)
	await wait(3)
	between(hits.size(), 2, 3, "its hits")
	between(brain.global_position.length(), 0, 0.01, "how far it has moved")
