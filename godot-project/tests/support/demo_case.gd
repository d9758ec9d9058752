extends "res://tests/support/case.gd"
## Opens a demo scene, and plays it with nothing but input events.

var scene
var hero
var hud

var _held = {}
var _window_size


func _exit_tree():
	for release in _held.values():
		Input.parse_input_event(release)
	Input.flush_buffered_events()
	get_tree().root.size = _window_size
	get_tree().current_scene.queue_free()


func open(title):
	# A headless window is too small to point at things in.
	_window_size = get_tree().root.size
	get_tree().root.size = Vector2i(1280, 720)
	scene = load("res://demo/%s/%s.tscn" % [title, title]).instantiate()
	var seeded = scene.find_children("*").filter(func(node): return "random_seed" in node)
	for index in seeded.size():
		seeded[index].random_seed = index + 1
	get_tree().root.add_child(scene)
	get_tree().current_scene = scene
	hero = scene.get_node_or_null("Player")
	hud = scene.get_node("HUD")
	await wait(0.1)
	check(hud.get_node("%Hint").text.length() > 20, "the scene says what to try")


func key(code, down = true):
	_send(InputEventKey, {physical_keycode = code, keycode = code}, "pressed", down)


func pad(button, down = true):
	_send(InputEventJoypadButton, {button_index = button}, "pressed", down)


func axis(index, value):
	_send(InputEventJoypadMotion, {axis = index}, "axis_value", float(value))


func click(pixel, down = true):
	var fields = {button_index = MOUSE_BUTTON_LEFT, position = pixel, global_position = pixel}
	_send(InputEventMouseButton, fields, "pressed", down)


func touch(pixel, down = true, finger = 0):
	_send(InputEventScreenTouch, {index = finger, position = pixel}, "pressed", down)


## Presses and releases, given key, pad, click or touch.
func tap(device, which):
	for down in [true, false]:
		device.call(which, down)
		await wait(0.05)


func pixel_of(point):
	var viewport = get_viewport()
	return viewport.get_final_transform() * viewport.get_camera_3d().unproject_position(point)


func pixel_in(control, share = Vector2(0.5, 0.5)):
	return get_viewport().get_final_transform() * (control.global_position + control.size * share)


func point_at(point):
	Input.parse_input_event(Build.with(InputEventMouseMotion.new(), {position = pixel_of(point)}))


## Leans the left stick along the path to a point.
func steer_to(point):
	var map = get_world_3d().navigation_map
	var path = Array(NavigationServer3D.map_get_path(map, hero.position, point, true))
	var ahead = path.filter(func(corner): return flat_distance(corner, hero.position) > 0.4)
	var offset = (ahead[0] if ahead else point) - hero.position
	lean(Vector2(offset.x, offset.z).normalized())


func lean(stick):
	axis(JOY_AXIS_LEFT_X, stick.x)
	axis(JOY_AXIS_LEFT_Y, stick.y)


## Like until, but plays a move in each tick.
func play_until(move, condition, seconds, what):
	var step = func():
		move.call()
		return condition.call()
	return await until(step, seconds, what)


func brains(under = scene):
	return under.find_children("*", "EnemyFSM", true, false)


func status():
	return hud.status.get_parsed_text()


func _send(type, fields, state, value):
	Input.parse_input_event(Build.with(type.new(), fields.merged({state: value})))
	_held[[type, fields]] = Build.with(type.new(), fields)
