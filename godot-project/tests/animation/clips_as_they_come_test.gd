extends "res://tests/support/character_case.gd"
## Models that lack clips, or have more than they need.

const CLIP_FOLDER = "user://clip_files"


func without(body, names):
	for clip in names:
		clips(body).get_animation_library("").remove_animation(clip)
	return body


func test_an_empty_take_is_passed_over():
	level()
	var body = figure()
	var own = clips(body).get_animation_library("")
	clips(body).remove_animation_library("")
	for title in ["Idle", "Walking_A", "Death_A"]:
		var library = AnimationLibrary.new()
		library.add_animation("Take 001", Rig._at_rest(1.0))
		library.add_animation("mixamo_com", own.get_animation(title))
		clips(body).add_animation_library(title, library)
	var brain = brain_for(body)
	await until_playing(body, "Idle/mixamo_com", 0.2)
	await wait(1)
	brain.take_damage(1000, null)
	await until_playing(body, "Death_A/mixamo_com", 0.2)


func test_keys_at_the_start_of_a_clip_fire_once():
	level()
	for with_tree in [false, true]:
		var body = without(figure(), ["1H_Attack_Stab"])
		var bell = Build.scripted(
			Node.new(), "extends Node\nvar rung = []\nfunc ring(what): rung.append(what)"
		)
		body.get_node("Figure").add_child(Build.with(bell, {name = "Bell"}))
		var machine = AnimationNodeStateMachine.new()
		for title in ["Idle", "Running_A", "1H_Attack_Chop", "Death_A"]:
			var clip = clips(body).get_animation(title)
			clip.track_set_path(clip.add_track(Animation.TYPE_METHOD), "Bell")
			if title in ["1H_Attack_Chop", "Death_A"]:
				clip.track_insert_key(
					clip.get_track_count() - 1, 0, {method = &"ring", args = [title]}
				)
			machine.add_node(title, clip_node(title))
		if with_tree:
			add_tree(body, machine)
		var target = player(Vector3(0, 0, 5))
		var brain = brain_for(body, Vector3.ZERO, {attack_cooldown = 0.5})
		var swings = record(brain.attack_started)
		await until(func(): return swings.size() == 3, 6, "it swings three times")
		await wait(0.2)
		brain.take_damage(1000, null)
		await wait(1)
		var expected = ["1H_Attack_Chop", "1H_Attack_Chop", "1H_Attack_Chop", "Death_A"]
		equal(bell.rung, expected, "the calls, with a tree %s" % with_tree)
		body.free()
		target.free()


func test_a_model_with_no_idle_hit_or_death_stands_still_falls_over_and_says_nothing():
	level()
	var body = without(figure(), ["Idle", "Hit_A", "Death_A"])
	body.add_child(
		Build.with(EnemyFSM.new(), {profile = Build.with(EnemyProfile.new(), STILL)}), true
	)
	var settings = {enemy_scene = Build.pack(body), autostart = false}
	var spawner = add(Build.with(EnemySpawner.new(), settings))
	for life in 2:
		body = spawner.spawn_at(Vector3.ZERO)
		await wait(0.5)
		var foot = bone_place(body, "LegL")
		await wait(0.7)
		equal(bone_place(body, "LegL"), foot, "its foot")
		between(bone_place(body, "Head").y, 1.45, 1.55, "its head in life %d" % life)
		equal(body.get_node("AIAnimator").check_setup().size(), 0, "the editor's warnings")
		body.get_node("EnemyFSM").take_damage(1000, null)
		await wait(0.6)
		between(bone_place(body, "Head").y, -0.1, 0.1, "its head once it is dead")
		spawner.despawn(body)
		await wait(0.1)


func test_a_death_that_is_cleared_leaves_it_standing():
	level()
	var body = figure({death_animation = &""})
	var brain = brain_for(body)
	await wait(0.2)
	brain.take_damage(1000, null)
	await wait(0.6)
	between(bone_place(body, "Head").y, 1.45, 1.55, "its head")


func test_moves_on_one_timeline_get_one_message():
	var model = Rig.model()
	var library = AnimationLibrary.new()
	library.add_animation("Take 001", Rig._tilt("Chest", {0.0: 0.0, 5.0: 1.0, 12.0: 0.0}))
	model.get_node("AnimationPlayer").remove_animation_library("")
	model.get_node("AnimationPlayer").add_animation_library("", library)
	var maker = EnemyMaker.new(model, false)
	maker.assemble()
	check('in one clip, "Take 001"' in maker.problem, maker.problem)
	maker.body.free()


func test_make_enemy_gathers_clips_from_the_files_beside_the_model():
	level()
	DirAccess.make_dir_recursive_absolute(CLIP_FOLDER + "/Animations")
	var files = {
		"Goblin": "1H_Attack_Chop", "Animations/Zombie Walk": "Walking_A", "goblin@DIE": "Death_A"
	}
	for file in files:
		var model = Rig.model()
		var player_node = model.get_node("AnimationPlayer")
		var library = AnimationLibrary.new()
		library.add_animation("Take 001", Rig._at_rest(1.0))
		library.add_animation("mixamo_com", player_node.get_animation(files[file]))
		player_node.remove_animation_library("")
		player_node.add_animation_library("", library)
		ResourceSaver.save(Build.pack(model), "%s/%s.scn" % [CLIP_FOLDER, file])
	var maker = EnemyMaker.new(load(CLIP_FOLDER + "/Goblin.scn").instantiate(), false)
	maker.assemble()
	var animator = maker.body.get_node("AIAnimator")
	var found = ["walk", "death"].map(func(kind): return animator.get_clip_info(kind).names[0])
	equal(found, ["Zombie Walk", "goblin@DIE"], "its clips")
	check(
		'no animation "attack"' in maker.problem and "has: Goblin," in maker.problem, maker.problem
	)
	animator.attack_animation = &"Goblin"
	add(maker.body).take_damage(1000, null)
	await wait(1)
	between(bone_place(maker.body, "Head").y, 0, 0.3, "its head once it is dead")
