extends SceneTree
## Times 500 wandering enemies before a camera. After "--" come "capsules", "full" or "lod", and
## the path of a glTF model or nothing.

const Field := preload("res://bench/horde/field.gd")
const Rig := preload("res://bench/rig.gd")
const EnemyMaker := preload("res://addons/enemy_ai/editor/enemy_maker.gd")
const COUNT := 500
const WARM_UP_FRAMES := 90
const FRAMES := 150


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	await physics_frame
	var field := Field.new("small")
	root.add_child(field)
	await field.until_synced()
	var camera := Camera3D.new()
	root.add_child(camera)
	camera.look_at_from_position(Vector3(0.0, 10.0, 50.0), Vector3.ZERO)
	var scene := _enemy_scene(arguments[0], arguments[1] if arguments.size() > 1 else "")
	for at in field.places(COUNT):
		var body := scene.instantiate() as Node3D
		body.position = at
		root.add_child(body)
	for frame in WARM_UP_FRAMES:
		await process_frame
	var start := Time.get_ticks_usec()
	for frame in FRAMES:
		await process_frame
	print("result ", JSON.stringify({mean = (Time.get_ticks_usec() - start) / 1000.0 / FRAMES}))
	quit()


func _enemy_scene(kind: String, model_path: String) -> PackedScene:
	var body: CharacterBody3D
	if kind == "capsules":
		body = Field.make_body(0.4)
		body.add_child(EnemyFSM.new(), true)
	else:
		var maker := EnemyMaker.new(_load(model_path) if model_path else Rig.model(), false)
		maker.assemble()
		body = maker.body
		(body.get_node("AIAnimator") as AIAnimator).lod_distance = 15.0 if kind == "lod" else 0.0
	var brain := body.get_node("EnemyFSM") as EnemyFSM
	brain.profile = brain.profile if brain.profile else EnemyProfile.new()
	brain.profile.movement_mode = EnemyProfile.MOVEMENT_NAVMESH
	brain.profile.target_groups = []
	brain.profile.idle_time_min = 0.0
	brain.profile.idle_time_max = 1.0
	for node in body.find_children("*", "", true, false):
		node.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	return scene


func _load(path: String) -> Node3D:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(path, state)
	return document.generate_scene(state) as Node3D
