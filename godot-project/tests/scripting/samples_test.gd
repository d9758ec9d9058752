extends "res://tests/support/case.gd"
## Every GDScript sample in the manual is run.
##
## A sample is a copy of a file in examples/, which some other test plays, or else it is run here.

const Flat = preload("res://tests/support/flat.gd")
const GRUNT_2D = "res://addons/enemy_ai/scenes/2d/grunt.tscn"
const GRUNT = "res://addons/enemy_ai/scenes/grunt.tscn"


func samples_in(folder):
	var samples = []
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".md"):
			var parts = FileAccess.get_file_as_string(folder.path_join(file)).split("```gdscript\n")
			samples += Array(parts.slice(1)).map(func(part): return part.get_slice("```", 0))
	for child in DirAccess.get_directories_at(folder):
		samples += samples_in(folder.path_join(child))
	return samples


func text_of_all(folder):
	var files = Array(DirAccess.get_files_at(folder)).filter(
		func(file): return file.ends_with(".gd")
	)
	var texts = files.map(func(file): return FileAccess.get_file_as_string(folder.path_join(file)))
	for child in DirAccess.get_directories_at(folder):
		texts += text_of_all(folder.path_join(child))
	return texts


func argument_in_2d(type):
	var object = ClassDB.instantiate(type)
	if type in [&"EnemyFSM2D", &"FleeBrain2D", &"AILoot2D", &"AISounds2D"]:
		var body = Flat.body(Vector2(120, 0))
		if type.begins_with("AI"):
			body.add_child(EnemyFSM2D.new())
			object.set("scene", Build.pack(RigidBody2D.new()))
		body.add_child(object)
		add(body)
		return object
	if type in [&"Node2D", &"CharacterBody2D"]:
		object.add_child(AIHealth.new())
	if object is CollisionObject2D:
		object.add_child(Flat.collider(12.0))
	object.set("enemy_scene", load(GRUNT_2D) if object is EnemySpawner2D else null)
	return add(object) if object is Node else object


func argument_for(type):
	return argument_in_2d(type) if type.ends_with("2D") else argument_in_3d(type)


func argument_in_3d(type):
	match type:
		&"EnemyFSM", &"FleeBrain":
			return enemy(Vector3(4, 0, 0)) if type == &"EnemyFSM" else animal(Vector3(-4, 0, 0))
		&"CharacterBody3D":
			return player(Vector3(0, 0, 4), "extras")
		&"AILoot", &"AISounds":
			var part = ClassDB.instantiate(type)
			part.set("scene", Build.pack(RigidBody3D.new()))
			enemy(Vector3(4, 0, 4)).add_sibling(part)
			return part
		&"EnemySpawner":
			return add(Build.with(EnemySpawner.new(), {enemy_scene = load(GRUNT)}))
		&"AIAnimator":
			return add(load(GRUNT).instantiate()).get_node("AIAnimator")
	var object = load(GRUNT) if type == &"PackedScene" else ClassDB.instantiate(type)
	if type == &"Node3D":
		object.add_child(AIHealth.new())
	if object is Area3D:
		object.add_child(Build.with(CollisionShape3D.new(), {shape = SphereShape3D.new()}))
	return add(object) if object is Node else object


func run(sample):
	var script = Build.with(GDScript.new(), {source_code = sample})
	if not equal(script.reload(), OK, "the result of compiling " + sample):
		return
	var object = script.new()
	if object is AIState:
		var brain = enemy(Vector3.ZERO)
		brain.add_child(Build.with(object, {name = "Sample"}))
		brain.change_state(&"sample")
		await until_state(brain, &"idle", 1)
		return
	for method in script.get_script_method_list():
		object.callv(method.name, method.args.map(func(info): return argument_for(info.class_name)))


func test_every_sample_compiles_with_static_types_and_runs_without_a_message():
	var root = OS.get_environment("ENEMY_AI_ROOT")
	root = root if root else ProjectSettings.globalize_path("res://").path_join("..")
	var samples = samples_in(root.path_join("docs"))
	var examples = text_of_all("res://examples")
	between(samples.size(), 20, 999, "the samples")
	for sample in samples.filter(func(text): return text not in examples):
		level(30)
		player(Vector3(13, 0, 13))
		await run(sample)
		await wait(2.5)
		await clear()


func test_every_example_is_played_by_a_test():
	var tests = "".join(text_of_all("res://tests"))
	for file in DirAccess.get_files_at("res://examples"):
		check(not file.ends_with(".gd") or "res://examples/" + file in tests, file + " is played")


func test_the_reuse_hook_resets_a_scripts_own_variable():
	level()
	var body = Build.capsule(Vector3.ZERO, load("res://examples/loot.gd").new())
	body.add_child(EnemyFSM.new())
	var spawner = add(Build.with(EnemySpawner.new(), {enemy_scene = Build.pack(body)}))
	body = spawner.spawn_at(Vector3.ZERO)
	body.loot = 0
	spawner.despawn(body)
	equal([spawner.spawn_at(Vector3.ZERO), body.loot], [body, 3], "the enemy and its loot")
