extends "res://tests/support/horde_case.gd"
## What an EnemyHorde hands to the renderer.

const Rig = preload("res://bench/rig.gd")
const ROW = 16
const FLASH = 15


func rigged(profile = {}, settings = {}):
	return horde(profile, settings.merged({model = Build.pack(Rig.model(true))}))


## Where the shader puts each vertex of the model, in one row of poses.
func posed(node, row):
	var mesh = batches(node)[0].multimesh.get_meta("mesh")
	var poses = mesh.surface_get_material(0).get_shader_parameter("horde_poses").get_image()
	var arrays = mesh.surface_get_arrays(0)
	var points = []
	for index in arrays[Mesh.ARRAY_VERTEX].size():
		var at = arrays[Mesh.ARRAY_VERTEX][index]
		points.append(Vector3.ZERO)
		for axis in 3:
			var texel = poses.get_pixel(arrays[Mesh.ARRAY_CUSTOM0][index * 4] * 3 + axis, row)
			points[-1][axis] = Vector3(texel.r, texel.g, texel.b).dot(at) + texel.a
	return points


func extent(node):
	var points = posed(node, drawn(node)[0][ROW])
	return points.reduce(func(box, at): return box.expand(at), AABB(points[0], Vector3.ZERO))


func test_chunks_are_compact_and_hold_everyone():
	level(120)
	var node = calm_horde()
	fill(node, 5000)
	await wait(0.2)
	equal([batches(node).size(), drawn(node).size()], [5, 5000], "chunks and instances")
	for batch in batches(node):
		var floats = batch.multimesh.buffer
		var box = batch.multimesh.custom_aabb
		check(box.has_point(Vector3(floats[3], floats[7], floats[11])), "its box holds its first")
	var areas = batches(node).map(func(batch): return batch.multimesh.custom_aabb.size.x)
	check(areas.min() < 50, "some chunk is narrower than the horde")


func test_each_has_its_own_phase_tint_and_flash():
	level()
	var node = rigged({target_groups = []})
	var ids = fill(node, 100)
	await wait(0.2)
	node.set_enemy_tint(ids[7], Color.GREEN)
	node.damage_enemy(ids[7], 1, null)
	await wait(0.05)
	var rows = {}
	for floats in drawn(node):
		rows[floats[ROW]] = true
	between(rows.size(), 30, 100, "the poses")
	var flashing = drawn(node).filter(func(floats): return floats[FLASH] > 0)
	equal(flashing.map(func(floats): return Array(floats.slice(12, 15))), [[0.0, 1.0, 0.0]], "it")


func test_the_baked_figure_runs_on_the_spot_swings_its_sword_and_falls():
	level()
	player(Vector3.ZERO)
	var node = rigged()
	var id = node.spawn(Vector3(0, 0, 12))
	await wait(1)
	var boxes = []
	await wait(1, func(): boxes.append(extent(node)))
	check(boxes.all(func(box): return absf(box.get_center().z) < 0.5), "it stays with its body")
	check(boxes.all(func(box): return box.end.z > 0.7 and box.end.y > 1.7), "sword ahead, head up")
	between(drawn(node)[0][10], -1, -0.95, "the z of its front")
	await until(func(): return extent(node).end.y > 1.95, 8, "the sword goes over its head")
	node.damage_enemy(id, 999, null)
	await until(func(): return extent(node).end.z < 0.3, 2, "it lies on its back")
	await until(func(): return drawn(node).is_empty(), 20, "the corpse goes")


func test_an_enemy_scene_is_shown_as_its_brain_and_its_animator_have_it():
	level()
	var body = Build.with(Build.capsule(Vector3(5, 0, 0), null, true), {rotation = Vector3.UP})
	body.add_child(
		Build.with(Rig.model(), {position = Vector3.DOWN * 0.9, rotation = Vector3.UP * PI})
	)
	body.add_child(EnemyFSM.new())
	body.add_child(Build.with(AIAnimator.new(), {idle_animation = &"Death_A"}))
	var node = calm_horde({}, {model = Build.pack(body)})
	node.spawn(Vector3.ZERO)
	await until(func(): return drawn(node) and extent(node).end.y > 1.7, 1, "it is upright")
	between(extent(node).position.y, -0.1, 0.05, "its feet")
	check(extent(node).end.z > 0.4, "its sword is ahead")
	await until(func(): return extent(node).position.z < -1.2, 1, "it plays the chosen idle")


func test_one_that_backs_away_plays_that_gait():
	level()
	var target = player(Vector3(0, 0, -2))
	var settings = {attack_range = 20, attack_type = EnemyProfile.ATTACK_INSTANT}
	var node = rigged(
		settings.merged({preferred_distance = 12, attack_cooldown = 30}),
		{clip_names = {walk_back = "Cheer"}}
	)
	node.spawn(Vector3.ZERO)
	var lifts_its_arm = func():
		return drawn(node) and extent(node).end.y > 1.85 and extent(node).end.z < 0.8
	await wait(1.2)
	await until(lifts_its_arm, 2, "it plays the clip for walking back")
	check(farthest(node, target.position) > 3, "it has backed away")


func test_clips_of_property_tracks_and_of_a_tree_are_baked_and_the_rest_is_named():
	var model = Node3D.new()
	model.add_child(Build.with(MeshInstance3D.new(), {name = "Box", mesh = BoxMesh.new()}))
	var clip = Animation.new()
	var keys = {
		"position:y": [0.0, 4.0],
		"rotation_degrees": [Vector3.ZERO, Vector3(0, 45, 0)],
		"transparency": [0.0, 1.0]
	}
	for property in keys:
		var track = clip.add_track(Animation.TYPE_VALUE)
		clip.track_set_path(track, "Box:" + property)
		for key in 2:
			clip.track_insert_key(track, key, keys[property][key])
	var tree = AnimationTree.new()
	tree.add_animation_library("", AnimationLibrary.new())
	tree.get_animation_library("").add_animation("idle", clip)
	model.add_child(tree)
	var node = calm_horde({}, {model = Build.pack(model)})
	node.spawn(Vector3.ZERO)
	await wait(0.1)
	var last = posed(node, 30).reduce(
		func(box, at): return box.expand(at), AABB(Vector3.UP * 4, Vector3.ZERO)
	)
	check(last.size.distance_to(Vector3(sqrt(2), 1, sqrt(2))) < 0.01, "its last pose: %s" % last)
	expect_message('without the track "Box:transparency"')


func test_a_navmesh_is_baked_without_its_members():
	var node = calm_horde()
	fill(node, 20)
	await wait(0.1)
	var source = NavigationMeshSourceGeometryData3D.new()
	NavigationServer3D.parse_source_geometry_data(NavigationMesh.new(), source, node)
	equal([drawn(node).size(), source.get_vertices().size()], [20, 0], "members and vertices")


func test_under_temporal_antialiasing_each_keeps_its_place_in_the_buffer():
	level(120)
	player(Vector3(50, 0, 50))
	get_viewport().use_taa = true
	expect_message("TAA is only available")
	var node = horde({sight_range = 200, lose_range = 200})
	fill(node, 900)
	await wait(0.5)
	var feet = func(floats): return Vector3(floats[3], floats[7], floats[11])
	var frames = [drawn(node).map(feet)]
	await wait(2, func(): frames.append(drawn(node).map(feet)))
	get_viewport().use_taa = false
	var jumps = func(frame):
		return range(900).any(
			func(at): return frames[frame][at].distance_to(frames[frame - 1][at]) > 0.5
		)
	equal(range(1, frames.size()).filter(jumps), [], "the frames with a jump")
	check(frames[0][0].distance_to(frames[-1][0]) > 2, "they walk")


func test_shaders_with_includes_and_their_own_textures_compile():
	FileAccess.open("user://skin.gdshaderinc", FileAccess.WRITE).store_string(
		"uniform float glow;\nvoid fragment() { ALBEDO.r = glow; }"
	)
	FileAccess.open("user://skin.gdshader", FileAccess.WRITE).store_string(
		'shader_type spatial;\nrender_mode world_vertex_coords;\n#include "skin.gdshaderinc"'
	)
	var visual = VisualShader.new()
	var texture = Build.with(VisualShaderNodeTexture.new(), {texture = GradientTexture2D.new()})
	visual.add_node(VisualShader.TYPE_FRAGMENT, texture, Vector2.ZERO, 2)
	visual.connect_nodes(VisualShader.TYPE_FRAGMENT, 2, 0, VisualShader.NODE_ID_OUTPUT, 0)
	var first = Build.with(ShaderMaterial.new(), {shader = load("user://skin.gdshader")})
	first.set_shader_parameter("glow", 0.5)
	first.next_pass = Build.with(ShaderMaterial.new(), {shader = visual})
	var model = Build.with(MeshInstance3D.new(), {mesh = BoxMesh.new(), material_override = first})
	model.material_overlay = Build.with(
		StandardMaterial3D.new(), {transparency = BaseMaterial3D.TRANSPARENCY_ALPHA_DEPTH_PRE_PASS}
	)
	var node = calm_horde({}, {model = Build.pack(model)})
	node.spawn(Vector3.ZERO)
	await wait(0.1)
	var baked = batches(node)[0].multimesh.get_meta("mesh").surface_get_material(0)
	equal(baked.get_shader_parameter("glow"), 0.5, "the included uniform")
	equal(baked.next_pass.get_shader_parameter("tex_frg_2"), texture.texture, "the texture")
	check("depth_prepass_alpha" in baked.next_pass.next_pass.shader.code, "it writes its depth")


func test_materials_are_kept():
	var model = Node3D.new()
	var shader = Shader.new()
	shader.code = "shader_type spatial; uniform float glow; void fragment() { ALBEDO.r = glow; }"
	var own = Build.with(ShaderMaterial.new(), {shader = shader})
	own.set_shader_parameter("glow", 0.5)
	var standard = Build.with(StandardMaterial3D.new(), {albedo_color = Color.BLUE})
	for material in [standard, standard, own, StandardMaterial3D.new()]:
		model.add_child(Build.with(MeshInstance3D.new(), {mesh = BoxMesh.new()}))
		model.get_child(-1).material_override = material
	model.get_child(-1).hide()
	var node = calm_horde({}, {model = Build.pack(model)})
	node.spawn(Vector3.ZERO)
	await wait(0.1)
	var mesh = batches(node)[0].multimesh.get_meta("mesh")
	equal(mesh.get_surface_count(), 2, "the surfaces")
	equal(mesh.surface_get_material(0).get_shader_parameter("albedo_color"), Color.BLUE, "one")
	equal(mesh.surface_get_material(1).get_shader_parameter("glow"), 0.5, "the other")
	for index in 2:
		var uniforms = mesh.surface_get_material(index).shader.get_shader_uniform_list()
		check(uniforms.any(func(uniform): return uniform.name == "horde_poses"), "it compiles")


func test_a_model_that_cannot_be_used_is_one_warning():
	var node = calm_horde({}, {model = Build.pack(Node3D.new())})
	node.spawn(Vector3.ZERO)
	await wait(0.2)
	expect_message("it shows capsules, because its model has no visible mesh")
	equal(drawn(node).size(), 1, "the capsules")
	Build.with(node, {model = Build.pack(Rig.model()), clip_names = {walk = "Shamble"}})
	await wait(0.2)
	expect_message('its clip_names cannot play "Shamble" as "walk"')


## The triangles of the mesh that each is drawn with, by its distance along -Z.
func triangles_by_distance(node):
	var found = {}
	for batch in batches(node):
		var triangles = batch.multimesh.get_meta("mesh").surface_get_array_index_len(0) / 3
		for index in batch.multimesh.visible_instance_count:
			found[roundi(-batch.multimesh.buffer[index * 20 + 11])] = triangles
	return found


func screen(size, settings):
	var viewport = add(Build.with(SubViewport.new(), {size = size}))
	viewport.add_child(Build.with(Camera3D.new(), settings))
	return viewport.get_child(0)


func test_each_has_the_detail_that_its_largest_view_needs():
	level(500)
	var ball = Build.with(MeshInstance3D.new(), {mesh = SphereMesh.new()})
	var node = calm_horde({}, {model = Build.pack(ball)})
	for distance in [2, 200]:
		node.spawn(Vector3(0, 0, -distance))
	var camera = screen(Vector2i(3840, 2160), {})
	var is_full = func():
		await wait(0.05)
		var found = triangles_by_distance(node)
		equal(drawn(node).size(), 2, "those who are drawn")
		return [2, 200].map(func(distance): return found[distance] > 4000)
	equal(await is_full.call(), [true, false], "at first")
	between(triangles_by_distance(node)[200], 1, 1100, "the triangles of the far one")
	camera.fov = 1
	equal(await is_full.call(), [true, true], "through a scope")
	camera.fov = 75
	var other = screen(Vector2i(1920, 1080), {position = Vector3(0, 0, -199)})
	equal(await is_full.call(), [true, true], "in split screen")
	other.cull_mask = 2
	equal(await is_full.call(), [true, false], "if the other camera does not show them")
	node.lod_bias = 100
	equal(await is_full.call(), [true, true], "with a high lod_bias")
	node.lod_bias = 1
	camera.set_orthogonal(100, 0.1, 500)
	equal(await is_full.call(), [false, false], "on a map")
	get_tree().paused = true
	camera.size = 2
	equal(await is_full.call(), [true, true], "in a photo mode")
	get_tree().paused = false


func test_a_script_may_clear_or_free_it_when_it_adds_a_batch():
	for action in ["despawn_all", "queue_free"]:
		var node = calm_horde()
		node.child_entered_tree.connect(func(_child): node.call(action))
		fill(node, 1500)
		await wait(0.1)
		check(not is_instance_valid(node) or drawn(node).is_empty(), "nothing is left")
