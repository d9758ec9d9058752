extends SceneTree
## Plays each demo scene to a lively moment, and saves its picture, and frames for an animation.
## Run it with a window, and --fixed-fps 60 --resolution 1280x720 -s THIS_FILE -- OUT_DIR

const ShowcasePlayer := preload("showcase_player.gd")
const SCENES: Array[String] = [
	"arena",
	"stealth",
	"tag",
	"outbreak",
	"meadow",
	"horde",
	"survivors",
	"defence",
	"dungeon",
	"survivors_2d",
	"platformer",
	"coop",
]
const PICTURE_SIZE := Vector2i(960, 540)
const FRAME_SIZE := Vector2i(640, 360)
const FRAMES_PER_STAGE := 22
const TICKS_PER_FRAME := 4
## Each stage of the showcase is filmed from this many seconds after its start.
const FILMING_TIMES := {Squad = 3.5, Fliers = 1.5, Boss = 8.0, Horde = 8.0}

var _folder: String
var _player: Node3D
var _frame_count := 0


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.is_empty() or DirAccess.make_dir_recursive_absolute(arguments[0] + "/frames"):
		printerr("Name a folder for the pictures after --.")
		quit(1)
		return
	_folder = arguments[0]
	_set_drawing(false)
	await process_frame
	await _film_showcase()
	for title in SCENES:
		_open(title)
		await call("_play_" + title)
		await _save(title, PICTURE_SIZE)
		_close()
	quit()


func _film_showcase() -> void:
	_open("showcase")
	var play := _follow.bind(ShowcasePlayer.new(current_scene))
	await _wait(1.0)
	await _save("showcase", PICTURE_SIZE)
	for stage: String in FILMING_TIMES:
		while not current_scene.get_node("Stages/" + stage).get(&"has_started"):
			if (_player.get_node(^"AIHealth") as AIHealth).is_dead():
				push_error("The player died before the stage %s." % stage)
				return
			await _wait(0.1, play)
		await _wait(FILMING_TIMES[stage], play)
		for frame in FRAMES_PER_STAGE:
			await _wait((TICKS_PER_FRAME - 1) / 60.0, play)
			await _save("frames/%03d" % _frame_count, FRAME_SIZE)
			_frame_count += 1
		await _save("showcase_" + stage.to_lower(), PICTURE_SIZE)
	_close()


func _play_arena() -> void:
	var health: AIHealth = _player.get_node(^"AIHealth")
	health.max_health = 400.0
	health.heal(400.0)
	current_scene.get_node(^"EnemySpawner").start_wave(4)
	await _wait(6.5, _circle)
	_press(&"fire")
	await _wait(4.05, _fight)


func _play_stealth() -> void:
	await _wait(4.0)
	await _wait(1.7, _walk_to.bind(Vector3(-1.0, 0.0, 7.5)))
	_lean("aim", Vector3(1.0, 0.0, -0.1))
	await _wait(1.3, _walk_to.bind(Vector3(-2.0, 0.0, 2.5)))
	_press(&"fire")
	await _wait(0.1, _walk_to.bind(_player.position))
	Input.action_release(&"fire")
	await _wait(0.8)


func _play_tag() -> void:
	var rabbit: Node3D = current_scene.get_node(^"Rabbits/Planned")
	await _wait(3.0)
	await _wait(4.6, func() -> void: _walk_to(rabbit.position))


func _play_outbreak() -> void:
	await _wait(12.0)


func _play_meadow() -> void:
	await _wait(3.0)
	_press(&"lock_target")
	_press(&"fire")
	await _wait(0.8)


func _play_horde() -> void:
	_press(&"more_enemies")
	_press(&"more_enemies")
	await _wait(6.0)
	_press(&"fire")
	await _wait(0.35)


func _play_survivors() -> void:
	await _wait(56.0, _circle)


func _play_defence() -> void:
	current_scene.set(&"gold", 300)
	await _wait(0.2)
	for row in 3:
		for step in 8:
			var cell := Vector3(row * 8 - 8, 0, (step * 2 - 8) * (row % 2 * 2 - 1))
			current_scene.set(&"_order", (row + step) % 4)
			current_scene.call(&"build_or_sell", cell)
	(current_scene.get_node(^"Cursor") as Node3D).position = Vector3(8, 0, -8)
	current_scene.get_node(^"EnemySpawner").start_wave(4)
	await _wait(24.0)


func _play_dungeon() -> void:
	await _wait(1.6, _lean.bind("move", Vector3.RIGHT))
	await _wait(1.0, _lean.bind("move", Vector3.ZERO))


func _play_survivors_2d() -> void:
	var player: Node2D = current_scene.get_node(^"World/Player")
	var circle := func() -> void:
		var way := (player.position + Vector2.RIGHT).normalized().rotated(0.5) * 260.0
		_lean("move", Vector3(way.x - player.position.x, 0.0, way.y - player.position.y))
	await _wait(56.0, circle)


func _play_platformer() -> void:
	(current_scene.get_node(^"Player") as Node2D).position = Vector2(760, 250)
	await _wait(1.5)


func _play_coop() -> void:
	var world := SubViewport.new()
	world.own_world_3d = true
	root.add_child(world)
	set_multiplayer(SceneMultiplayer.new(), world.get_path())
	world.add_child(load(current_scene.scene_file_path).instantiate())
	await _wait(0.1)
	current_scene.get_node(^"Session").host("127.0.0.1")
	world.get_child(0).get_node(^"Session").join("127.0.0.1")
	await _wait(6.0, OS.delay_msec.bind(1))
	_player = current_scene.get_node(^"Players/1")
	await _wait(2.0, _walk_to.bind(Vector3(0.0, 0.0, 2.0)))
	_lean("move", Vector3.BACK)
	_lean("aim", Vector3.FORWARD)
	_press(&"fire")
	await _wait(1.02, OS.delay_msec.bind(1))


func _open(title: String) -> void:
	var scene: Node = load("res://demo/%s/%s.tscn" % [title, title]).instantiate()
	var nodes := scene.find_children("*")
	for index in nodes.size():
		nodes[index].set(&"random_seed", index + 1)
	root.add_child(scene)
	current_scene = scene
	_player = scene.get_node_or_null(^"Player") as Node3D


func _close() -> void:
	for action in InputMap.get_actions():
		Input.action_release(action)
	unload_current_scene()


func _wait(seconds: float, each_tick := Callable()) -> void:
	for tick in roundi(seconds * 60.0):
		if each_tick:
			each_tick.call()
		await process_frame


## Takes one tick, which is the only one that is drawn.
func _save(title: String, size: Vector2i) -> void:
	_set_drawing(true)
	await process_frame
	_set_drawing(false)
	var image := root.get_texture().get_image()
	image.resize(size.x, size.y, Image.INTERPOLATE_LANCZOS)
	image.save_png(_folder.path_join(title + ".png"))


## Godot also draws with its loop off, whenever a mesh has been freed.
func _set_drawing(is_on: bool) -> void:
	RenderingServer.render_loop_enabled = is_on
	root.disable_3d = not is_on


func _press(action: StringName) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	Input.parse_input_event(event)


func _lean(stick: String, towards: Vector3) -> void:
	var way := Vector2(towards.x, towards.z).limit_length()
	var strengths := {"_left": -way.x, "_right": way.x, "_forward": -way.y, "_back": way.y}
	for side: String in strengths:
		Input.action_press(stick + side, maxf(strengths[side], 0.0))


func _walk_to(point: Vector3) -> void:
	_lean("move", point - _player.position)


func _follow(plan: ShowcasePlayer) -> void:
	var foe := plan.nearest_foe()
	var fires := foe.is_finite() and plan.is_in_view(foe)
	_lean("move", plan.way(foe))
	_lean("aim", foe - _player.position if fires else Vector3.ZERO)
	if fires:
		_press(&"fire")
	else:
		Input.action_release(&"fire")


func _circle() -> void:
	var outwards := (_player.position * Vector3(1.0, 0.0, 1.0)).normalized()
	_walk_to(outwards.rotated(Vector3.UP, 0.25) * 4.5)


func _fight() -> void:
	_circle()
	var nearest := Vector3.FORWARD * 100.0
	for brain: EnemyFSM in current_scene.find_children("*", "EnemyFSM", true, false):
		var offset := brain.global_position - _player.position
		if brain.get_state() != &"dead" and offset.length() < nearest.length():
			nearest = offset
	_lean("aim", nearest)
