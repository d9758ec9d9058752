extends "res://tests/support/demo_case.gd"

const SCENES = [
	"Showcase", "Arena", "Stealth", "Tag", "Outbreak", "Meadow", "Horde",
	"Survivors", "Defence", "Dungeon", "Survivors2D", "Platformer", "Coop"
]


func test_the_gamepad_reaches_every_scene():
	var first = ProjectSettings.get_setting("application/run/main_scene")
	equal(first, "res://demo/showcase/showcase.tscn", "the main scene")
	await open("meadow")
	for index in SCENES.size():
		await tap(pad, JOY_BUTTON_START)
		for step in index + 1:
			await tap(pad, JOY_BUTTON_DPAD_DOWN)
		await tap(pad, JOY_BUTTON_A)
		equal(get_tree().current_scene.name, SCENES[index], "the scene")
		check(not get_tree().paused, "it is running")


func test_the_menu_pauses_and_resumes():
	await open("tag")
	await tap(key, KEY_ESCAPE)
	var start = hero.position
	key(KEY_W)
	await wait(0.3)
	equal(hero.position, start, "the paused player's place")
	await tap(click, pixel_in(scene.get_node("Menu").get_node("%Resume")))
	await wait(0.3)
	check(hero.position.z < start.z - 1.0, "the player walks again")


func test_a_key_switches_the_debug_overlay():
	await open("arena")
	await tap(key, KEY_F3)
	await until(func(): return brains().size() > 0, 6, "an enemy spawns")
	check(brains().all(func(brain): return brain.debug_draw), "a later enemy draws it")
	await tap(pad, JOY_BUTTON_Y)
	check(not brains().any(func(brain): return brain.debug_draw), "none draws it")
