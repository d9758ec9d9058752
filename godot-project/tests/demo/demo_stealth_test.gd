extends "res://tests/support/demo_case.gd"


func test_a_stone_draws_a_guard_off_its_patrol():
	await open("stealth")
	var guard = scene.get_node("Guards/YardGuard")
	var brain = guard.get_node("EnemyFSM")
	await until_state(brain, &"patrol", 5)
	var spot = Vector3(-1, 0, 2)
	await tap(click, pixel_of(spot + Vector3.UP))
	await until_state(brain, &"investigate", 2)
	await until(func(): return flat_distance(guard.position, spot) < 1.5, 8, "it goes to look")
	equal(guard.get_node("Mark").text, "?", "its mark")


func test_walking_into_a_cone_fills_the_meter():
	await open("stealth")
	var guard = scene.get_node("Guards/YardGuard")
	equal(hud.meter.value, 0.0, "the meter at first")
	var approach = func(): steer_to(guard.position - guard.basis.z * 3.0)
	await play_until(approach, func(): return hud.meter.value > 0.1, 15, "suspicion")
	check(hud.meter.value < 1.0, "the meter fills by degrees")
	await play_until(approach, func(): return guard.get_node("Mark").text == "!", 10, "a chase")
	equal(hud.meter.value, 1.0, "the meter in a chase")


func test_sneaking_shortens_the_cones():
	await open("stealth")
	var cone = scene.get_node("Guards/Sentry/SightCone")
	between(cone.mesh.get_aabb().size.z, 7.5, 8.1, "the cone's length")
	key(KEY_SHIFT)
	await wait(0.1)
	between(cone.mesh.get_aabb().size.z, 3.5, 4.1, "its length when sneaking")


func test_a_takedown_leaves_a_body_that_sets_off_the_bell():
	await open("stealth")
	var guard = scene.get_node("Guards/YardGuard")
	var other = scene.get_node("Guards/WestGuard")
	hero.position = guard.position + guard.basis.z
	key(KEY_SHIFT)
	await until_state(guard.get_node("EnemyFSM"), &"dead", 0.2)
	hero.position = Vector3(-10, 0, 9)
	other.get_node("EnemyFSM").investigate(guard.position)
	await until(scene.get_node("Level/Village/Bell/AISpot").get_user, 15, "the bell is rung")
	await until_state(scene.get_node("Guards/Sentry/EnemyFSM"), &"investigate", 3)
	await until_state(scene.get_node("Villagers/Villager1/EnemyFSM"), &"cower", 1)


func test_a_villager_who_sees_the_player_rings_the_bell_and_all_sleep_at_night():
	await open("stealth")
	scene.get_node("Guards").process_mode = PROCESS_MODE_DISABLED
	var villager = scene.get_node("Villagers/Villager1")
	var bell = scene.get_node("Level/Village/Bell/AISpot")
	await wait(3)
	hero.position = villager.position + villager.basis.z * 1.8 + villager.basis.x
	villager.get_node("EnemyFSM").take_damage(1, hero)
	await until(bell.get_user, 8, "the bell is rung")
	hero.position = Vector3(-10, 0, 9)
	scene.get_node("AIClock").hour = 22
	var beds = ["Bed1", "Bed2"].map(
		func(bed): return scene.get_node("Level/Village/%s/AISpot" % bed)
	)
	await until(func(): return beds.all(func(bed): return bed.get_user()), 45, "both sleep")


func test_the_gem_can_be_taken():
	await open("stealth")
	scene.get_node("Guards").process_mode = PROCESS_MODE_DISABLED
	var approach = func(): steer_to(scene.get_node("Prize").position)
	await play_until(approach, func(): return "gem" in hud.banner.text, 15, "the gem is taken")
