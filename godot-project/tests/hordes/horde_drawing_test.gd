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
