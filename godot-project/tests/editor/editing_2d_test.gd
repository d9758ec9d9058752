@tool
extends "res://tests/editor/editor_case.gd"
## The gizmos and Make Enemy, in 2D.

const Flat = preload("res://tests/support/flat.gd")
const Side = preload("res://tests/support/side.gd")


func open_with(node):
	var root = Build.with(Node2D.new(), {name = "Level"})
	root.add_child(Build.with(node, {name = "It"}))
	return (await open(root)).get_node("It")


func drag(node, title, to):
	var gizmos = plugin().gizmos_2d
	var handles = plugin().gizmos.sketches[node.get_instance_id()].handles
	var handle = handles.filter(func(it): return it.title == title)[0]
	var click = {button_index = MOUSE_BUTTON_LEFT, position = gizmos.place_on_screen(handle)}
	var end = EditorInterface.get_editor_viewport_2d().global_canvas_transform * to
	for event in [
		Build.with(InputEventMouseButton.new(), click.merged({pressed = true})),
		Build.with(InputEventMouseMotion.new(), {position = end}),
		Build.with(InputEventMouseButton.new(), click),
	]:
		check(gizmos.take_input(event), "it takes the event")
	await frames()


func test_a_range_is_dragged_in_pixels_and_set_in_metres():
	var brain = (await open_with(Flat.enemy(Vector2(100, 50)))).get_node("Brain")
	await select(brain.get_parent())
	await drag(brain, "Sight Range", Vector2(100 + 7 * 32, 50))
	equal(brain.profile.sight_range, 7.0, "the range")
	undo()
	equal(brain.profile.sight_range, 10.0, "the range after an undo")


func test_jumps_are_drawn_in_a_side_view_and_follow_an_edit_of_the_tile_set():
	var tiles = Side.tiles(["    ---", "", "#######"])
	tiles.add_child(Build.with(Flat.enemy(Vector2(48, 50), {jump_height = 3}), {name = "Body"}))
	tiles.get_node("Body/Brain").side_view = true
	tiles = await open_with(tiles)
	var brain = tiles.get_node("Body/Brain")
	await select(brain)
	var shows = func(): return plugin().gizmos.sketches[brain.get_instance_id()].lines.has("jump")
	await until(shows, 3, "the jumps onto the board show")
	tiles.tile_set.get_source(0).get_tile_data(Side.atlas("-"), 0).remove_collision_polygon(1, 0)
	await until(func(): return not shows.call(), 3, "they go with its collider")


func test_boxes_are_resized_in_pixels():
	for box in [AINavVolume2D.new(), AIDoor2D.new()]:
		var node = await open_with(box)
		await select(node)
		await drag(node, "Size", Vector2(96, 0))
		equal(node.size.x, 192.0, "its width")
		EditorInterface.close_scene()


func test_a_sprite_becomes_an_enemy_where_it_stands_and_undo_puts_it_back():
	var frames_used = Flat.frames({idle = Color.RED, run = Color.RED, attack = Color.RED})
	var settings = {sprite_frames = frames_used, position = Vector2(70, 30), scale = Vector2(2, 2)}
	var sprite = await open_with(Build.with(AnimatedSprite2D.new(), settings))
	var level_root = sprite.get_parent()
	var body = plugin().menus.values()[0].make_in_scene(sprite, false)
	await frames()
	equal(sprite.global_position, Vector2(70, 30), "the sprite's place")
	equal(body.get_node("CollisionShape2D").shape.radius, 11.0, "the radius")
	between(body.position.y, 38, 46, "the feet")
	equal(body.get_node("AIAnimator").get_clip_info(&"run").is_empty(), false, "its run is missing")
	check(body.find_children("*").all(func(node): return node.owner == level_root), "all is saved")
	undo()
	await frames()
	equal([level_root.get_children(), sprite.position], [[sprite], Vector2(70, 30)], "after undo")
