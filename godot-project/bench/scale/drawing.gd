extends "res://bench/scale/stage.gd"
## Draws one still crowd with and without its levels of detail. It needs a display.

const EnemyMaker := preload("res://addons/enemy_ai/editor/enemy_maker.gd")
const GHOUL := "res://addons/enemy_ai/scenes/models/ghoul_model.tscn"
## A pixel has changed if one of its colours differs by more than this.
const VISIBLE_CHANGE := 0.15


## The environment variable BENCH_MODEL can name a glTF file to draw. The pictures are saved in the
## project's folder.
func crowd(count: int, camera_height: int) -> Dictionary:
	RenderingServer.render_loop_enabled = false
	await _add_scenery(camera_height)
	var horde := add_horde()
	horde.model = _model()
	horde.radius = 0.4
	add_target(Vector3(0, 0, 6))
	fill(horde, count, Vector3(0, 0, -sqrt(count) * horde.radius * 2.0))
	await time_ticks(90)
	paused = true
	RenderingServer.render_loop_enabled = true
	await _until_impostors(horde)
	var reduced := await _shoot("reduced")
	var result := {triangles = _triangles()}
	root.mesh_lod_threshold = 0.0
	var full := await _shoot("full")
	result.full_triangles = _triangles()
	horde.hide()
	var empty := await _shoot("empty")
	result.changed = _count_changes(reduced, full) / float(_count_changes(empty, full))
	return result


func _add_scenery(camera_height: float) -> void:
	await add_level(500.0)
	var ground := MeshInstance3D.new()
	ground.mesh = PlaneMesh.new()
	ground.scale = Vector3.ONE * 250.0
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-45.0, 50.0, 0.0)
	sun.light_energy = 0.8
	sun.shadow_enabled = true
	var camera := Camera3D.new()
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.SLATE_GRAY
	for node: Node in [ground, sun, camera]:
		root.add_child(node)
	var at := Vector3(0.0, maxf(camera_height, 1.7), 12.0)
	camera.look_at_from_position(at, Vector3(0.0, 1.0, -40.0))


func _model() -> PackedScene:
	if not OS.has_environment("BENCH_MODEL"):
		return load(GHOUL)
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_file(OS.get_environment("BENCH_MODEL"), state)
	var maker := EnemyMaker.new(document.generate_scene(state) as Node3D, false)
	maker.assemble()
	return Rig.packed(maker.body)


func _until_impostors(horde: EnemyHorde) -> void:
	var is_card := func(batch: MultiMeshInstance3D) -> bool:
		return (batch.multimesh.get_meta(&"mesh") as ArrayMesh).surface_get_array_len(0) == 4
	# A machine with no graphics card would need long to draw the crowd meanwhile.
	root.disable_3d = true
	for frame in 20:
		if not horde.get_children(true).any(is_card):
			await RenderingServer.frame_post_draw
	root.disable_3d = false


func _shoot(title: String) -> Image:
	RenderingServer.render_loop_enabled = false
	await time_ticks(2)
	print("drawing ", title)
	RenderingServer.force_draw()
	var picture := root.get_texture().get_image()
	picture.save_png("res://%s.png" % title)
	return picture


func _triangles() -> int:
	var kind := Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME
	var seen := root.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, kind)
	return seen + root.get_render_info(Viewport.RENDER_INFO_TYPE_SHADOW, kind)


func _count_changes(first: Image, second: Image) -> int:
	var count := 0
	for y in first.get_height():
		for x in first.get_width():
			var change := first.get_pixel(x, y) - second.get_pixel(x, y)
			count += int(maxf(absf(change.r), maxf(absf(change.g), absf(change.b))) > VISIBLE_CHANGE)
	return count
