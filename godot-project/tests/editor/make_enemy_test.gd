@tool
extends "res://tests/editor/editor_case.gd"

const Rig = preload("res://bench/rig.gd")
const MODEL = "res://figure.tscn"


func menu():
	return plugin().menus.values()[0]


func saved_model(model = Rig.model()):
	ResourceSaver.save(Build.pack(model), MODEL)
	return ResourceLoader.load(MODEL, "", ResourceLoader.CACHE_MODE_REPLACE)


func history(object):
	var manager = plugin().get_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(object))


func check_enemy(body, size):
	var brain = body.get_node("EnemyFSM")
	var animator = body.get_node("AIAnimator")
	equal([brain.use_model_front, animator.check_setup().size()], [true, 0], "front and warnings")
	between(brain.profile.attack_windup - Rig.STRIKE_TIME, -0.03, 0.03, "the wind-up's error")
	between(brain.profile.run_speed / size / Rig.RUN_SPEED, 0.95, 1.05, "the run over the clip's")
	between(body.get_node("CollisionShape3D").shape.height / size, 1.79, 1.81, "the height")
	equal(body.find_children("*", "AIHurtbox", true, false).size(), 2, "the hurtboxes")
	equal(animator.ragdoll.get_child_count(), 7, "the ragdoll's bones")


func test_a_model_file_becomes_an_enemy_scene_and_undo_removes_it():
	saved_model()
	var path = menu().make_from_file(MODEL, true)
	await frames()
	var body = EditorInterface.get_edited_scene_root()
	equal([path, body.scene_file_path], ["res://figure_enemy.tscn", path], "the open scene")
	equal(body.get_node("Figure").scene_file_path, MODEL, "the source of its model")
	check_enemy(body, 1.0)
	history(plugin().get_undo_redo()).undo()
	await frames()
	check(not FileAccess.file_exists(path), "the file is gone")


func test_a_scaled_model_in_a_level_is_replaced_and_undo_puts_it_back():
	var level_root = await open(holding([Node3D.new()]))
	var model = saved_model().instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	var place = Transform3D(Basis(Vector3.UP, 1.0).scaled(Vector3.ONE * 0.5), Vector3(3, 0, 2))
	level_root.add_child(Build.with(model, {transform = place}))
	model.owner = level_root
	var owned = func(): return [level_root.find_children("*"), model.transform]
	var before = owned.call()
	var body = menu().make_in_scene(model, true)
	await frames()
	history(level_root).undo()
	await frames()
	equal(owned.call(), before, "the level after undo")
	equal([model.owner, level_root.is_editable_instance(model)], [level_root, false], "its owner")
	history(level_root).redo()
	await frames()
	check(model.global_transform.is_equal_approx(place), "the model has not moved")
	var scene = PackedScene.new()
	scene.pack(level_root)
	var copy = scene.instantiate()
	check_enemy(copy.get_node(NodePath(body.name)), 0.5)
	copy.free()


func test_paths_to_and_from_the_model_are_kept_and_undo_puts_them_back():
	var model = Rig.model()
	var carrier = Build.with(RemoteTransform3D.new(), {name = "Carrier"})
	model.add_child(carrier)
	var cuts = Build.with(AnimationPlayer.new(), {name = "Cuts"})
	cuts.add_animation_library("", AnimationLibrary.new())
	cuts.get_animation_library("").add_animation("intro", Animation.new())
	cuts.get_animation("intro").add_track(Animation.TYPE_VALUE)
	cuts.get_animation("intro").track_set_path(0, "Figure:visible")
	cuts.set_meta("cast", {hero = [^"../Figure/Skeleton3D"]})
	var synchronizer = Build.with(MultiplayerSynchronizer.new(), {name = "Sync"})
	synchronizer.replication_config = SceneReplicationConfig.new()
	synchronizer.replication_config.add_property(^"Figure:scale")
	carrier.remote_path = ^"../../Torch"
	var torch = Build.with(Node3D.new(), {name = "Torch"})
	var level_root = await open(holding([model, cuts, synchronizer, torch]))
	var paths = func():
		var player_node = level_root.get_node("Cuts")
		return (
			[
				level_root.find_child("Carrier").remote_path,
				player_node.get_animation("intro").track_get_path(0),
				player_node.get_meta("cast").hero[0],
				level_root.get_node("Sync").replication_config.get_properties()[0],
			]
			. map(str)
		)
	var before = paths.call()
	var after = (
		["../../../Torch"]
		+ before.slice(1).map(func(path): return path.replace("Figure", "FigureEnemy/Figure"))
	)
	menu().make_in_scene(level_root.get_node("Figure"), false)
	equal(paths.call(), after, "the paths")
	history(level_root).undo()
	equal(paths.call(), before, "the paths after undo")
	history(level_root).redo()
	equal(paths.call(), after, "the paths after redo")


func test_an_inherited_model_stays_and_one_that_was_added_becomes_an_enemy():
	ResourceSaver.save(Build.pack(holding([Rig.model()])), "res://base.tscn")
	saved_model()
	var text = """[gd_scene format=3]
[ext_resource type="PackedScene" path="res://base.tscn" id="1"]
[ext_resource type="PackedScene" path="%s" id="2"]
[node name="Level" instance=ExtResource("1")]
[node name="Added" parent="." instance=ExtResource("2")]
"""
	FileAccess.open("res://heir.tscn", FileAccess.WRITE).store_string(text % MODEL)
	EditorInterface.open_scene_from_path("res://heir.tscn")
	await frames()
	var level_root = EditorInterface.get_edited_scene_root()
	menu().make_in_scene(level_root.get_node("Figure"), false)
	expect_message("inherited from another scene, so it cannot be moved. Choose the root")
	menu().make_in_scene(level_root.get_node("Added"), true)
	var scene = PackedScene.new()
	scene.pack(level_root)
	var copy = scene.instantiate()
	equal(
		copy.get_children().map(func(node): return node.name), [&"Figure", &"AddedEnemy"], "nodes"
	)
	check_enemy(copy.get_node("AddedEnemy"), 1.0)
	copy.free()


func test_a_model_that_lacks_something_gets_one_message():
	var bare = Build.with(MeshInstance3D.new(), {name = "Crate", mesh = BoxMesh.new()})
	var level_root = await open(holding([bare]))
	var body = menu().make_in_scene(level_root.get_node("Crate"), true)
	expect_message("It has no clips")
	equal(body.get_node("CollisionShape3D").shape.height, 1.0, "its height")
