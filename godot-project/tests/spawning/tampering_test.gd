extends "res://tests/support/case.gd"
## A game may take a spawner's enemies apart, or move them, without telling it.

const ENEMY = "res://tests/fixtures/enemy.tscn"


func idle_spawner():
	return add(Build.with(EnemySpawner.new(), {enemy_scene = load(ENEMY), autostart = false}))


func test_a_pooled_enemy_that_cannot_be_used_again_is_freed():
	level()
	for next_scene in [ENEMY, "res://addons/enemy_ai/scenes/grunt.tscn"]:
		var spawner = idle_spawner()
		var body = spawner.spawn_at(Vector3.ZERO)
		spawner.despawn(body)
		await wait(0.1)
		body.get_node("Brain").free()
		spawner.enemy_scene = load(next_scene)
		check(spawner.spawn_at(Vector3(5, 0, 0)), "another takes its place")
		await wait(0.1)
		check(not is_instance_valid(body), "the one without a brain is freed")


func test_an_enemy_that_carries_off_its_own_spawner_is_freed():
	level()
	var spawner = idle_spawner()
	var body = spawner.spawn_at(Vector3.ZERO)
	body.reparent(self)
	spawner.reparent(body)
	await wait(0.1)
	spawner.despawn(body)
	await wait(0.1)
	check(not is_instance_valid(body), "it is freed, since no pool is left to hold it")


func test_pacing_and_saves_leave_out_a_body_that_is_outside_the_tree():
	level()
	player(Vector3(0, 0, 4))
	var holder = Node3D.new()
	holder.add_child(Build.with(Build.capsule(), {name = "Body"}))
	holder.get_child(0).add_child(EnemyFSM.new())
	var settings = {enemy_scene = Build.pack(holder), pacing = AIPacing.new(), max_alive = 1}
	var spawner = Build.with(idle_spawner(), settings)
	var root = spawner.spawn_at(Vector3.ZERO)
	var body = root.get_node("Body")
	spawner.start()
	root.remove_child(body)
	await wait(0.6)
	spawner.save_state()
	equal(messages.take_all(), [], "the messages")
	body.free()


func test_a_telegraph_may_free_its_spawner_while_it_is_made():
	level()
	var marker = Build.scripted(
		Node3D.new(),
		(
			"extends Node3D\nfunc _init():\n"
			+ '\tfor node in Engine.get_main_loop().get_nodes_in_group("doomed"): node.free()'
		)
	)
	var spawner = Build.with(idle_spawner(), {telegraph_scene = Build.pack(marker)})
	spawner.add_to_group("doomed")
	spawner.start()
	await wait(5)
	check(not is_instance_valid(spawner), "it is freed")
