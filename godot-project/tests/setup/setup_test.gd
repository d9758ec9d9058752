extends "res://tests/support/case.gd"
## The warnings that the editor shows, and the ready-made scenes.

const SCENES = "res://addons/enemy_ai/scenes/"


func warns(node, part):
	var warnings = node.check_setup()
	check(warnings.size() == 1 and part in warnings[0], "%s warns of %s" % [warnings, part])


func beside(brain, node):
	brain.add_sibling(node)
	return node


func test_each_mistake_of_a_brain_is_named():
	equal(enemy(Vector3.ZERO).check_setup(), PackedStringArray(), "the warnings of a sound one")
	var loose = Node.new()
	loose.add_child(FleeBrain.new())
	warns(loose.get_child(0), "not a 3D body")
	loose.free()
	warns(enemy(Vector3.ZERO, {}, CharacterBody3D.new()), "no collision shape")
	warns(enemy(Vector3.ZERO, {}, Build.level(9, [])), "the whole level")
	warns(beside(enemy(Vector3.ZERO), EnemyFSM.new()), "already has a brain")
	warns(enemy(Vector3.ZERO, {sight_range = 20}), "above lose_range")
	warns(animal(Vector3.ZERO, {detect_range = 20}), "above safe_distance")
	warns(enemy(Vector3.ZERO, {flee_below_health = 0.5}), "Add a FleeBrain")
	warns(enemy(Vector3.ZERO, {attack_range = 0.3}), "Raise attack_range")
	warns(Build.with(enemy(Vector3.ZERO), {patrol_route = add(Node3D.new())}), "no points")
	var brain = enemy(Vector3.ZERO)
	warns(Build.with(brain, {target = brain.get_parent()}), "its own body")
	for child in get_children():
		child.free()


func test_a_body_wider_than_the_bake_is_named_in_the_scene_and_once_in_the_game():
	level()
	var brain = enemy(Vector3.ZERO, {target_groups = []})
	brain.get_parent().get_child(0).shape.radius = 0.8
	brain.owner = self
	warns(brain, "radius of 0.80 m and the navmesh was baked for 0.50 m")
	await wait(4)
	expect_message("baked for 0.50 m")


func test_each_mistake_of_the_other_nodes_is_named():
	var spawner = add(EnemySpawner.new())
	warns(spawner, "no enemy_scene")
	warns(Build.with(spawner, {enemy_scene = Build.pack(Node3D.new())}), "has no brain")
	var entry = Build.with(AIWaveEntry.new(), {scene = load(SCENES + "grunt.tscn")})
	Build.with(
		spawner, {enemy_scene = null, waves = [Build.with(AIWave.new(), {entries = [entry]})]}
	)
	equal(spawner.check_setup(), PackedStringArray(), "the warnings when waves name the scenes")
	var brain = enemy(Vector3.ZERO)
	var animator = beside(brain, AIAnimator.new())
	warns(animator, "no AnimationPlayer")
	var animations = beside(brain, AnimationPlayer.new())
	animations.add_animation_library("", AnimationLibrary.new())
	for title in ["Idle", "run", "attack", "hit"]:
		animations.get_animation_library("").add_animation(title, Animation.new())
	animator.death_animation = &"perish"
	warns(animator, 'no animation "perish"')
	warns(add(AIState.new()), "not an EnemyFSM")
	warns(beside(animal(Vector3.ZERO), AIHitbox.new()), "no EnemyFSM")
	warns(beside(brain, Build.with(AIHitbox.new(), {collision_mask = 0})), "touch nothing")
	brain.add_child(AIHealth.new())
	warns(brain.get_child(0), "not a 3D body")
	for child in get_children():
		child.free()


func test_every_preset_has_a_scene_that_works_as_it_is():
	for preset in DirAccess.get_files_at("res://addons/enemy_ai/presets"):
		# A phase and a horde have no body of their own.
		if preset in ["boss_enraged.tres", "warden_enraged.tres", "ghoul.tres"]:
			continue
		level()
		var target = player(Vector3(0, 0, -4), "enemy" if preset == "companion.tres" else "player")
		var body = add(load(SCENES + preset.get_basename() + ".tscn").instantiate())
		var checked = body.get_children().filter(func(node): return node.has_method("check_setup"))
		between(checked.size(), 2, 4, "its brain, its animator, any signs and any spawner")
		for node in checked:
			equal(node.check_setup().size(), 0, preset + "'s warnings")
		var brain = checked.filter(func(node): return node is EnemyFSM or node is FleeBrain)[0]
		equal(brain.profile.resource_path.get_file(), preset, "its profile")
		brain.take_damage(1, target)
		if preset == "slime.tres":
			var hits = record(brain.attack_hit)
			await until(func(): return hits, 3, "it touches")
		else:
			await until_state(brain, &"flee" if brain is FleeBrain else &"attack", 3)
		await clear()
