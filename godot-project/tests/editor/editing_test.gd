@tool
extends "res://tests/editor/editor_case.gd"

const Help = preload("res://tools/help.gd")
const SCENES = "res://addons/enemy_ai/scenes/"


func shown(object):
	var is_shown = func(property): return property.usage & PROPERTY_USAGE_EDITOR
	return object.get_property_list().filter(is_shown).map(func(property): return property.name)


func test_every_class_has_an_icon_an_example_and_help_for_every_member():
	var pages = Help.read()
	between(pages.size(), 14, 99, "the classes")
	for title in Help.classes():
		var page = pages[title]
		check("[codeblock" in page.description, title + " has an example")
		var manifest = ConfigFile.new()
		manifest.load("res://addons/enemy_ai/enemy_ai.gdextension")
		var icon = load("res://addons/enemy_ai/" + manifest.get_value("icons", title, "none"))
		equal(icon.get_size(), Vector2(16, 16), title + "'s icon size")
		for member in Help.members_of(title):
			check(page.get(member.name, "").length() > 10, "%s.%s has help" % [title, member.name])


func test_the_inspector_hides_what_does_not_apply_but_keeps_its_value():
	var profile = Build.with(EnemyProfile.new(), {projectile_speed = 5})
	var rebuilds = record(profile.property_list_changed)
	check("projectile_speed" not in shown(profile), "a blow has no projectile_speed")
	equal(profile.duplicate().projectile_speed, 5.0, "the hidden value in a copy")
	profile.attack_damage = 3
	profile.attack_type = EnemyProfile.ATTACK_PROJECTILE
	check("projectile_speed" in shown(profile), "a projectile has one")
	equal(rebuilds.size(), 1, "the rebuilds of the inspector")
	profile.attacks = [AIAttack.new()]
	check("attack_range" not in shown(profile), "a list of attacks replaces the single one")
	var spawner = add(EnemySpawner.new())
	check("batch_size" in shown(spawner) and "loop_waves" not in shown(spawner), "rounds show")
	spawner.waves = [AIWave.new()]
	check("batch_size" not in shown(spawner) and "loop_waves" in shown(spawner), "waves show")


func test_a_warning_comes_and_goes_with_its_cause():
	var root = await open(holding([agent()]))
	var changes = record(get_tree().node_configuration_warning_changed)
	var is_about_brain = func(change): return change[1] == root.get_node("Body/Brain")
	var shape = root.get_node("Body").get_child(0)
	for disabled in [true, false]:
		changes.clear()
		shape.disabled = disabled
		await frames()
		equal(changes.filter(is_about_brain).size(), 1, "the updates of the warning")
		equal(root.get_node("Body/Brain").check_setup().size(), int(disabled), "the warnings")


func test_nothing_thinks_and_saving_twice_changes_nothing():
	var nodes = [Build.level(30, []), Build.capsule(Vector3(0, 0, -3))]
	nodes[1].add_to_group("player", true)
	for file in DirAccess.get_files_at(SCENES):
		nodes.append(load(SCENES + file).instantiate())
		for node in [nodes[-1]] + nodes[-1].find_children("*"):
			node.scene_file_path = ""
		# Godot's own reset of a pose rounds its angles differently at each save.
		for player in nodes[-1].find_children("*", "AnimationPlayer"):
			player.reset_on_save = false
	var waves = [Build.with(AIWave.new(), {entries = [AIWaveEntry.new()]})]
	var settings = {
		enemy_scene = load(SCENES + "grunt.tscn"), waves = waves, pacing = AIPacing.new()
	}
	nodes.append(Build.with(EnemySpawner.new(), settings))
	var root = await open(holding(nodes))
	var census = func(): return root.find_children("*", "", true, false).map(_describe)
	var before = census.call()
	EditorInterface.save_scene_as(SCENE, false)
	var text = FileAccess.get_file_as_string(SCENE)
	for node in root.find_children("*", "EnemyFSM"):
		await select(node)
	await wait(5)
	equal(census.call().filter(func(node): return node not in before), [], "the nodes that changed")
	EditorInterface.reload_scene_from_path(SCENE)
	await frames()
	EditorInterface.save_scene_as(SCENE, false)
	var lines = text.split("\n")
	var again = FileAccess.get_file_as_string(SCENE)
	var changed = Array(again.split("\n")).filter(func(line): return line not in lines)
	check(text.length() > 9000 and again == text, "the file is the same, but has %s" % [changed])


func test_the_library_can_be_reloaded_with_a_scene_open():
	var profile = Build.with(EnemyProfile.new(), {sight_range = 7, attacks = [AIAttack.new()]})
	var spawner = Build.with(EnemySpawner.new(), {max_alive = 5, name = "Spawner"})
	var root = await open(
		holding([agent(Build.with(EnemyFSM.new(), {profile = profile})), spawner])
	)
	await select(root.get_node("Body/Brain"))
	for reload in 2:
		equal(
			GDExtensionManager.reload_extension("res://addons/enemy_ai/enemy_ai.gdextension"),
			0,
			"it"
		)
		await frames(10)
	profile = root.get_node("Body/Brain").profile
	equal([profile.sight_range, profile.attacks.size()], [7.0, 1], "the profile")
	equal(root.get_node("Spawner").max_alive, 5, "the spawner's setting")
	profile.attacks[0].max_range = 0.1
	equal(root.get_node("Body/Brain").check_setup().size(), 1, "the warnings after an edit")
	var is_current = func(gizmo): return gizmo.get_plugin() == plugin().gizmos
	check(root.get_node("Body/Brain").get_gizmos().any(is_current), "it has its gizmo again")


func _describe(node):
	# Saving applies each RESET animation and takes it back, which can change the last digit.
	var pose = node.transform * Vector3(1, 2, 3) if node is Node3D else Vector3.ZERO
	return [node.get_path(), pose.snappedf(0.01), node.get_groups()]
