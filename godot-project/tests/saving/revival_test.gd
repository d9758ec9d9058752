extends "res://tests/support/case.gd"
## A load brings back a placed enemy with all that its level had given it.

signal alarm

const GRUNT = preload("res://addons/enemy_ai/scenes/grunt.tscn")
const BOSS = """extends CharacterBody3D
var alarms = 0
@onready var crown = %Crown
func _ready():
	add_child(OmniLight3D.new())
	$Brain.died.connect(func(): alarms += 100)
func on_alarm(): alarms += 1
"""

var heard = []


func on_death(body):
	heard.append(body)


func new_level():
	var root = add(Node3D.new())
	root.add_child(Build.level(60, []))
	return root


func boss_scene():
	var body = Build.scripted(Build.capsule(), BOSS)
	var profile = Build.with(EnemyProfile.new(), STILL.merged({target_groups = [], corpse_time = 0}))
	body.add_child(Build.with(EnemyFSM.new(), {name = "Brain", profile = profile}))
	body.add_child(Build.with(Node3D.new(), {name = "Crown", unique_name_in_owner = true}))
	return Build.pack(body)


func test_it_is_the_same_boss_however_it_went():
	var ends = [
		func(body): body.get_node("Brain").take_damage(1000, null),
		func(body): body.get_node("Brain").change_state(&"dead"),
		func(body): body.queue_free(),
	]
	for end in ends:
		var root = new_level()
		var body = Build.with(boss_scene().instantiate(), {name = "Boss", scale = Vector3.ONE * 2})
		body.add_child(Build.with(Label3D.new(), {name = "Title", text = "The King"}))
		root.add_child(body)
		body.add_to_group("bosses")
		body.get_node("Brain").phases.append(AIPhase.new())
		body.get_node("Brain").died.connect(on_death.bind(body))
		alarm.connect(body.on_alarm)
		await wait(0.2)
		var saved = AIServer.save_world(root)
		for again in 2:
			end.call(root.get_node("Boss"))
			await until(func(): return not root.has_node("Boss"), 5, "it goes")
			equal(AIServer.load_world(root, saved), OK, "the result")
			await wait(0.1)
		body = root.get_node("Boss")
		equal([body.get_node("Title").text, body.crown.name], ["The King", &"Crown"], "its parts")
		equal(body.find_children("*", "OmniLight3D", false, false).size(), 1, "its own lights")
		equal([roundi(body.scale.x), body.collision_layer], [2, 1], "its size and its layer")
		equal([body.is_in_group("bosses"), body.get_node("Brain").phases.size()], [true, 1], "the rest")
		heard.clear()
		alarm.emit()
		body.get_node("Brain").take_damage(1000, null)
		equal([heard, body.alarms], [[body], 101], "what its connections did")
		await clear()


func test_one_of_the_level_comes_back_though_it_died_before_any_save_or_load():
	var source = Node3D.new()
	source.add_child(Build.level(60, []))
	source.add_child(Build.with(boss_scene().instantiate(), {name = "Boss"}))
	source.get_node("Boss").add_child(Build.with(Label3D.new(), {name = "Title"}))
	var scene = Build.pack(source)
	var root = add(scene.instantiate())
	await wait(0.2)
	var saved = AIServer.save_world(root)
	await clear()
	root = add(scene.instantiate())
	await wait(0.2)
	root.get_node("Boss/Brain").died.connect(root.get_node("Boss").queue_free)
	root.get_node("Boss/Brain").take_damage(1000, null)
	equal(AIServer.load_world(root, saved), OK, "the result")
	await wait(0.1)
	equal([root.get_node("Boss/Title").owner, root.get_node("Boss").owner], [root, root], "owners")
	equal(root.get_node("Boss/Brain").get_health().health, 100.0, "its health")


func add_grunts(root, count):
	for index in count:
		root.add_child(Build.with(GRUNT.instantiate(), {position = Vector3(index * 3, 0, 0)}))
	return root.find_children("*", "EnemyFSM", true, false)


func test_those_whom_a_script_added_are_told_apart_and_are_made_again_with_their_settings():
	var root = new_level()
	Build.with(player(Vector3(28, 0, 28)), {name = "Hero"}).reparent(root)
	var brains = add_grunts(root, 5)
	brains[4].profile = Build.with(EnemyProfile.new(), {max_health = 900, attack_damage = 77})
	brains[4].profile.attacks.append(Build.with(AIAttack.new(), {damage = 5}))
	brains[4].muzzle = brains[4]
	brains[4].get_parent().scale *= 2
	brains[4].get_parent().add_to_group("bosses")
	await wait(0.2)
	brains[1].get_parent().free()
	brains[2].take_damage(2, null)
	var expected = [0, 2, 3, 4].map(func(index): return brains[index].get_health().health)
	var saved = JSON.parse_string(JSON.stringify(AIServer.save_world(root)))
	for count in [5, 3, 0]:
		await clear()
		root = new_level()
		Build.with(player(Vector3(28, 0, 28)), {name = "Hero"}).reparent(root)
		add_grunts(root, count)
		equal(AIServer.load_world(root, saved), OK, "the result with %d there" % count)
		await wait(0.1)
		brains = root.find_children("*", "EnemyFSM", true, false)
		brains.sort_custom(func(a, b): return a.global_position.x < b.global_position.x)
		equal(brains.map(func(brain): return brain.get_health().health), expected, "their health")
	var profile = brains[3].profile
	equal([profile.attack_damage, profile.attacks[0].damage], [77.0, 5.0], "the last one's profile")
	equal(roundi(get_tree().get_first_node_in_group("bosses").scale.x), 2, "its size")
	equal(AIServer.load_world(root, saved), OK, "the result of a second load")
	equal(root.find_children("*", "EnemyFSM", true, false).size(), 4, "the enemies after that")
