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
	var panel = scene.get_node("Menu/Centre/Panel").get_global_rect()
	check(get_viewport().get_visible_rect().encloses(panel), "the menu fits the window")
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


func test_fingers_walk_press_a_button_and_reach_another_scene():
	await open("stealth")
	var controls = hud.get_node("%Touch")
	check(not controls.visible, "a keyboard's player sees no stick")
	await tap(touch, Vector2(640, 300))
	var start = hero.position
	touch(pixel_in(controls.get_node("Stick"), Vector2(0.5, 0.1)))
	touch(pixel_in(controls.get_node("Sneak")), true, 1)
	await wait(0.5)
	between(start.z - hero.position.z, 0.3, 1.5, "the way that the player sneaks")
	check(not hero.aim.is_firing, "neither finger throws")
	await tap(touch.bind(2), pixel_in(controls.get_node("Menu")))
	await tap(touch.bind(2), pixel_in(scene.get_node("Menu").get_node("%Scenes/Tag")))
	equal(get_tree().current_scene.name, "Tag", "the scene")
	check(not ["move_forward", "sneak"].any(Input.is_action_pressed), "nothing stays pressed")
