extends "res://tests/support/demo_case.gd"
## What tests in a browser inherit. They draw only the frames that they take pictures of.

const SAVE = "user://%s.json"
## A demo in 3D and one in 2D, each with the class of its brains.
const GAMES = {meadow = "EnemyFSM", dungeon = "EnemyFSM2D"}
## An enemy is hurt by this much before the game is saved.
const MARK = 7.25


func open(title):
	if scene:
		get_tree().unload_current_scene()
	await super(title)
	hero = scene.find_child("Player")


## The nearest to the player comes first.
func living(title):
	var all = scene.find_children("*", GAMES[title], true, false)
	var distance = func(brain): return brain.global_position.distance_to(hero.global_position)
	all.sort_custom(func(a, b): return distance.call(a) < distance.call(b))
	return all.filter(func(brain): return brain.get_state() != &"dead")


func marked(title):
	var healths = living(title).map(func(brain): return brain.get_health())
	return healths.filter(func(it): return it.health == it.max_health - MARK)


func picture(title):
	RenderingServer.render_loop_enabled = true
	await RenderingServer.frame_post_draw
	var image = get_viewport().get_texture().get_image()
	RenderingServer.render_loop_enabled = false
	print("picture %s %s" % [title, Marshalls.raw_to_base64(image.save_png_to_buffer())])
	image.resize(32, 18)
	var colours = {}
	for index in 32 * 18:
		colours[image.get_pixel(index % 32, index >> 5)] = true
	between(colours.size(), 20, INF, "the colours in the picture of " + title)


## The engine hears of it from the page, as it does of a real one.
func send_to_page(event):
	JavaScriptBridge.eval("document.getElementById('canvas').dispatchEvent(%s)" % event)
