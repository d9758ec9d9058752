extends "res://tests/web/web_case.gd"


func finger(type, number, pixel):
	var point = "new Touch({identifier: %d, target: canvas, clientX: %f, clientY: %f})"
	point %= [number, pixel.x, pixel.y]
	send_to_page("new TouchEvent('touch%s', {changedTouches: [%s]})" % [type, point])


func test_every_scene_of_the_menu_plays():
	await open("tag")
	var buttons = scene.get_node("Menu").get_node("%Scenes").get_children()
	var titles = buttons.filter(func(it): return it.visible).map(func(it): return it.name.to_lower())
	equal(titles.size(), buttons.size() - 1, "the scenes, without the one that hosts a game")
	for title in titles:
		await open(title)
		await wait(5)
		await picture(title)


func test_the_keys_move_the_player():
	await open("tag")
	var start = hero.position
	send_to_page("new KeyboardEvent('keydown', {code: 'KeyW', key: 'w'})")
	await until(func(): return hero.position.z < start.z - 1.0, 1, "the player walks")
	send_to_page("new KeyboardEvent('keyup', {code: 'KeyW', key: 'w'})")


func test_one_finger_walks_while_another_shoots():
	await open("arena")
	finger("start", 1, Vector2(900, 300))
	finger("end", 1, Vector2(900, 300))
	await wait(0.2)
	var start = hero.position
	var on_stick = pixel_in(hud.get_node("%Touch/Stick"), Vector2(0.9, 0.5))
	finger("start", 2, on_stick)
	finger("start", 3, Vector2(300, 300))
	await wait(0.8)
	check(hero.position.x > start.x + 1.0, "the player walks to the right")
	check(hero.aim.is_firing and hero.aim.get_direction().x < -0.5, "and shoots to the left")
	await picture("touch")
	finger("end", 2, on_stick)
	finger("end", 3, Vector2(300, 300))
