extends "res://tests/support/demo_case.gd"


func test_soldiers_shoot_civilians_flee_and_the_fallen_rise():
	await open("outbreak")
	var risen = record(scene.get_node("ZombieSpawner").enemy_spawned)
	var shots = brains(scene.get_node("Soldiers")).map(func(brain): return record(brain.shot_fired))
	var changes = record(scene.get_node("Civilians/Civilian1/FleeBrain").state_changed)
	await until(func(): return changes.any(func(entry): return entry[2] == &"flee"), 15, "flight")
	await until(func(): return shots.any(func(list): return list.size() > 0), 20, "a shot")
	await until(func(): return risen.size() > 0, 40, "someone rises")
	check(scene.living[&"civilian"] + scene.living[&"soldier"] < 19, "the living are fewer")
	check("Civilians %d" % scene.living[&"civilian"] in status(), "the count is shown")


func test_a_click_or_the_trigger_drops_one_zombie():
	await open("outbreak")
	scene.get_node("Outskirts").stop()
	var dropped = record(scene.get_node("ZombieSpawner").enemy_spawned)
	var spot = Vector3(15, 0, 1)
	await tap(click, pixel_of(spot))
	if equal(dropped.size(), 1, "the number dropped by a click"):
		between(flat_distance(dropped[0][1].global_position, spot), 0, 1.5, "its distance")
	lean(Vector2.LEFT)
	for pull in [0.3, 0.6, 1.0]:
		await wait(0.15)
		axis(JOY_AXIS_TRIGGER_RIGHT, pull)
	await wait(0.1)
	equal(dropped.size(), 2, "the number after one pull of the trigger")
	check("Zombies 10" in status(), "both are counted")
