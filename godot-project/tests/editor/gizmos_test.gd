@tool
extends "res://tests/editor/editor_case.gd"


func sketch_of(node):
	return plugin().gizmos.sketches.get(node.get_instance_id())


func reach_of(node, colour):
	var points = Array(sketch_of(node).lines[colour])
	return points.map(func(point): return flat_distance(point, node.global_position)).max()


## As the editor does it for a mouse, seen from above.
func drag(node, title, to, is_cancelled = false):
	var view = add(Build.with(SubViewport.new(), {size = Vector2i(800, 800)}))
	var camera = Camera3D.new()
	view.add_child(camera)
	camera.look_at_from_position(Vector3.UP * 100, Vector3.ZERO, Vector3.FORWARD)
	var gizmos = plugin().gizmos
	var gizmo = node.get_gizmos().filter(func(one): return one.get_plugin() == gizmos)[0]
	var id = sketch_of(node).handles.find_custom(func(handle): return handle.title == title)
	var before = gizmos._get_handle_value(gizmo, id, false)
	gizmos._set_handle(gizmo, id, false, camera, camera.unproject_position(to + Vector3.UP * 0.05))
	gizmos._commit_handle(gizmo, id, false, before, is_cancelled)
	await frames()


func test_the_rings_follow_the_profile_and_the_selection():
	var root = await open(holding([agent(EnemyFSM.new(), Vector3(3, 0, 4))]))
	var brain = root.get_node("Body/Brain")
	equal(sketch_of(brain), null, "the sketch of one that is not selected")
	await select(root.get_node("Body"))
	var rings = func():
		return ["notice", "lose", "attack", "wander"].map(
			func(colour): return roundi(reach_of(brain, colour))
		)
	equal(rings.call(), [10, 12, 2, 10], "the default rings")
	brain.profile = Build.with(EnemyProfile.new(), {sight_range = 6, wander_radius = 4})
	brain.profile.attack_range = 3
	await frames(2)
	equal(rings.call(), [6, 12, 3, 4], "the rings after an edit")


func test_a_spot_shows_the_way_that_its_user_faces():
	var turned = {name = "Seat", activity = &"sit", rotation_degrees = Vector3(0, -90, 0)}
	var seat = (await open(holding([Build.with(AISpot.new(), turned)]))).get_node("Seat")
	await select(seat)
	var points = Array(plugin().gizmos.sketches[seat.get_instance_id()].lines.route)
	between(points.map(func(point): return point.x).max(), 0.79, 0.81, "how far east it reaches")


func test_the_jumps_that_it_can_make_are_drawn():
	var ground = Build.level(20, [wall(-5, 0, 4, 4, 1), wall(5, 0, 4, 4, 2.5)])
	var brain = (await open(holding([agent(), ground]))).get_node("Body/Brain")
	await select(brain)
	var shown = func():
		return ["jump", "drop"].map(func(kind): return kind in sketch_of(brain).lines)
	equal(shown.call(), [false, false], "jumps and drops by default")
	brain.profile = Build.with(EnemyProfile.new(), {jump_height = 1.3, drop_height = 3})
	await until(func(): return shown.call() == [true, true], 3, "both show")
	check(
		Array(sketch_of(brain).lines.jump).all(func(at): return at.x < 0), "jumps are at the crate"
	)


func test_a_drag_sets_the_value_and_undo_takes_it_back():
	var brain = (await open(holding([agent()]))).get_node("Body/Brain")
	await select(brain)
	await drag(brain, "Sight Range", Vector3(0, 0, -7), true)
	equal(brain.profile, null, "the profile after a cancelled drag")
	await drag(brain, "Sight Range", Vector3(0, 0, -7))
	await drag(brain, "Field Of View", Vector3(-5, 0, -5))
	equal([brain.profile.sight_range, brain.profile.field_of_view], [7.0, 90.0], "the values")
	undo()
	equal([brain.profile.sight_range, brain.profile.field_of_view], [7.0, 120.0], "after one undo")
	undo()
	equal(brain.profile, null, "the profile that the first drag made")


func test_a_volume_and_a_door_show_their_boxes_and_are_resized_by_a_drag():
	for box in [AINavVolume.new(), AIDoor.new()]:
		await select((await open(holding([Build.with(box, {name = "Box"})]))).get_node("Box"))
		var node = EditorInterface.get_edited_scene_root().get_node("Box")
		equal(sketch_of(node).lines.values()[0].size(), 24, "the ends of its edges")
		await drag(node, "Size", Vector3(-3, 0, 0))
		equal([node.size.x, node.size.y], [6.0, 2.0], "its size")
		undo()
		equal(node.size.x, 2.0, "its width after an undo")


func test_a_dragged_profile_in_a_file_of_its_own_is_saved_with_the_scene():
	var path = "res://dragged_profile.tres"
	ResourceSaver.save(EnemyProfile.new(), path)
	var body = agent()
	body.get_node("Brain").profile = load(path)
	var brain = (await open(holding([body]))).get_node("Body/Brain")
	await select(brain)
	var saved_range = func():
		# Without a screen there is no thumbnail to take.
		EditorInterface.save_scene_as(SCENE, false)
		return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE).sight_range
	equal(saved_range.call(), 10.0, "the range in the file at first")
	await drag(brain, "Sight Range", Vector3(0, 0, -7))
	equal(saved_range.call(), 7.0, "the range in the file after a drag")


func test_flee_distances_routes_areas_and_spawn_points_can_be_dragged():
	var route = Build.with(Node3D.new(), {name = "Route"})
	route.add_child(Build.with(Marker3D.new(), {name = "Gate", position = Vector3(4, 0, 0)}))
	var spawner = Build.with(EnemySpawner.new(), {name = "Spawner"})
	var root = await open(holding([agent(), agent(FleeBrain.new()), route, spawner]))
	var guard = root.get_node("Body/Brain")
	guard.patrol_route = root.get_node("Route")
	await select(guard)
	await drag(guard, "Gate", Vector3(6, 0, 2))
	check(root.get_node("Route/Gate").position.is_equal_approx(Vector3(6, 0, 2)), "the point moved")
	var prey = root.get_node("Body2/Brain")
	await select(prey)
	await drag(prey, "Safe Distance", Vector3(20, 0, 0))
	equal(prey.profile.safe_distance, 20.0, "the safe distance")
	spawner = root.get_node("Spawner")
	await select(spawner)
	await drag(spawner, "Area Size", Vector3(15, 0, 3))
	equal(spawner.area_size, Vector2(30, 100), "the area")
	undo()
	equal(spawner.area_size, Vector2(100, 100), "the area after undo")
	spawner.add_child(Build.with(Marker3D.new(), {name = "Door"}))
	await frames()
	equal(
		sketch_of(spawner).handles.map(func(handle): return handle.title), [&"Door"], "the handles"
	)


func test_a_drag_copies_a_preset_of_the_addon_and_takes_the_least_wander_along():
	var brain = (await open(holding([agent()]))).get_node("Body/Brain")
	var preset = load("res://addons/enemy_ai/presets/grunt.tres")
	brain.profile = preset
	await select(brain)
	var radii = func(profile): return [profile.wander_radius_min, profile.wander_radius]
	await drag(brain, "Wander Radius", Vector3(0, 0, 8), true)
	equal(brain.profile, preset, "the profile after a cancelled drag")
	await drag(brain, "Wander Radius", Vector3(0, 0, 8))
	equal([radii.call(brain.profile), radii.call(preset)], [[8.0, 8.0], [10.0, 10.0]], "the radii")
	await drag(brain, "Wander Radius", Vector3(0, 0, 5))
	undo()
	equal(radii.call(brain.profile), [8.0, 8.0], "the radii after one undo")
	undo()
	equal(brain.profile, preset, "the profile after two")
