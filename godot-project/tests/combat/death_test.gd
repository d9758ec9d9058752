extends "res://tests/support/case.gd"


func test_death_is_final_and_announced_once():
	level()
	player(Vector3(0, 0, -9))
	var brain = sentry(Vector3.ZERO)
	var deaths = record(brain.died)
	var losses = record(brain.target_lost)
	await wait(0.5)
	brain.take_damage(100, null)
	equal([brain.get_state(), brain.get_current_target()], [&"dead", null], "state and target")
	var place = brain.global_position
	brain.take_damage(100, null)
	brain.get_health().heal(50)
	brain.change_state(&"idle")
	expect_message("it is dead")
	await wait(1)
	equal([brain.get_state(), deaths.size(), losses.size()], [&"dead", 1, 1], "the outcome")
	between(brain.global_position.distance_to(place), 0, 0.01, "the corpse's drift")


func test_a_corpse_does_not_block_and_is_no_target():
	level()
	var victim = sentry(Vector3(0, 0, -3), {target_groups = []})
	victim.get_parent().add_to_group("player")
	var hunter = sentry(Vector3.ZERO, {run_speed = 0})
	await until_state(hunter, &"pursuit", 0.3)
	var walker = add(Build.capsule(Vector3(2, 0.1, -3)))
	await wait(0.1)
	check(walker.test_move(walker.transform, Vector3(-4, 0, 0)), "the living block")
	victim.change_state(&"dead")
	await wait(0.05)
	check(not walker.test_move(walker.transform, Vector3(-4, 0, 0)), "the dead do not")
	equal([hunter.get_state(), hunter.get_current_target()], [&"idle", null], "the hunter")
	check(victim.get_health().is_dead(), "its health agrees")


func test_a_corpse_sinks_after_corpse_time_and_is_freed():
	level()
	var body = sentry(Vector3.ZERO, {corpse_time = 1, target_groups = []}).get_parent()
	body.get_child(1).take_damage(100, null)
	await wait(0.95)
	between(body.position.y, -0.01, 0.01, "its height while it lies")
	await wait(0.55)
	between(body.position.y, -1, -0.8, "its height half way")
	await wait(0.6)
	check(not is_instance_valid(body), "it is freed")


func test_a_corpse_fades_without_fading_its_fellows():
	level()
	var shared = StandardMaterial3D.new()
	var mesh = Build.with(
		MeshInstance3D.new(), {mesh = Build.with(BoxMesh.new(), {material = shared})}
	)
	var body = Build.capsule()
	body.add_child(mesh)
	var settings = {corpse_time = 0, corpse_removal = EnemyProfile.CORPSE_FADE}
	sentry(Vector3.ZERO, settings, body).take_damage(100, null)
	await wait(0.5)
	between(mesh.get_active_material(0).albedo_color.a, 0.45, 0.55, "its opacity")
	equal(shared.albedo_color.a, 1.0, "the shared material's")
	await wait(0.6)
	check(not is_instance_valid(body), "it is freed")


func test_health_signals_and_limits():
	var health = add(Build.with(AIHealth.new(), {max_health = 50}))
	var changes = record(health.health_changed)
	var deaths = record(health.died)
	health.take_damage(20, self)
	health.heal(100)
	health.take_damage(80, null)
	health.take_damage(1, null)
	equal(changes.map(func(entry): return entry[1]), [30.0, 50.0, 0.0], "the changes")
	equal([deaths.size(), health.is_dead()], [1, true], "deaths")
	health.health = 50
	check(not health.is_dead(), "setting health revives a player")


func test_a_placed_health_beats_the_profile():
	level()
	var body = Build.capsule()
	body.add_child(Build.with(AIHealth.new(), {max_health = 7}))
	var placed = sentry(Vector3.ZERO, {max_health = 40}, body)
	var made = sentry(Vector3(5, 0, 0), {max_health = 40})
	await wait(0.1)
	equal([placed.get_health().health, made.get_health().health], [7.0, 40.0], "their health")


func test_the_health_of_a_dead_brain_cannot_be_raised():
	level()
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	brain.take_damage(1000, null)
	brain.get_health().health = 50
	expect_message("its brain is dead")
	check(brain.get_health().is_dead(), "it stays dead")
