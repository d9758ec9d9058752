extends "res://tests/support/character_case.gd"


## Its mount follows what the modifiers show.
func is_upright(body, size = 1.0):
	return (
		head_mount(body).global_position.distance_to(body.position + Vector3.UP * 1.5 * size)
		< 0.1 * size
	)


func test_it_falls_the_way_of_the_killing_hit_and_keeps_its_size():
	level()
	for row in [[1.0, 1.0], [0.5, 1.0], [1.0, 1.4]]:
		var body = made_enemy(true, row[0])
		body.get_node("Figure").scale *= row[1]
		var size = row[0] * row[1]
		add(body)
		var killer = add(Build.with(Node3D.new(), {position = Vector3(-5, 0, 0)}))
		await wait(0.2)
		body.take_damage(1000, killer)
		await wait(1.8)
		var at = head_mount(body).global_position
		between(at.x, size, 5, "how far the head flies, for %s," % [row])
		between(at.y, 0, 0.35 * size, "its height")
		between(head_mount(body).global_basis.y.length() / size, 0.99, 1.01, "its scale")
		var hips = skeleton(body).get_node("Ragdoll/Hips").global_position
		between(at.distance_to(hips) / size, 0.3, 0.65, "the length of its back")
		body.free()


func test_feet_that_hang_from_the_root_fall_with_the_legs():
	level()
	var model = Rig.model()
	var bones = model.get_node("Skeleton3D")
	bones.set_bone_parent(bones.add_bone("FootIK"), 0)
	bones.set_bone_pose_position(bones.find_bone("FootIK"), Vector3(0.1, 0.05, 0))
	var maker = EnemyMaker.new(model, true)
	maker.assemble()
	add(maker.body)
	await wait(0.2)
	maker.body.take_damage(1000, null)
	maker.body.get_node("EnemyFSM").knock_back(Vector3.FORWARD * 4)
	await wait(1.5)
	var leg = bones.get_node("Ragdoll/LegL").global_position
	check(leg.z < -1.5, "it is thrown")
	between(bone_place(maker.body, "FootIK").distance_to(leg), 0.2, 0.6, "from the foot to the leg")


func test_knockback_throws_it_further():
	level()
	var body = add(made_enemy(true))
	await wait(0.2)
	body.take_damage(1000, null)
	await wait(1.2)
	var before = head_mount(body).global_position
	body.get_node("EnemyFSM").knock_back(Vector3(4, 0, 0))
	await wait(0.7)
	between(head_mount(body).global_position.x - before.x, 1.5, 7, "the slide")


func test_it_sinks_as_it_lies():
	level()
	var body = add(made_enemy(true))
	body.get_node("EnemyFSM").profile.corpse_time = 1.5
	await wait(0.2)
	body.take_damage(1000, null)
	await wait(1.45)
	var before = head_mount(body).global_position
	await wait(0.6)
	between(flat_distance(head_mount(body).global_position, before), 0, 0.15, "the shift")
	between(before.y - head_mount(body).global_position.y, 0.7, 1.3, "the drop")


func test_bones_on_the_first_layer_fling_nobody():
	level()
	var bodies = [made_enemy(true), made_enemy(true)]
	for index in 2:
		for bone in skeleton(bodies[index]).get_node("Ragdoll").get_children():
			bone.collision_layer = 1
		bodies[index].position.x = index * 0.9
		add(bodies[index])
	await wait(1)
	for index in 2:
		between(bodies[index].position.distance_to(Vector3(index * 0.9, 0, 0)), 0, 0.1, "the shift")


func test_it_comes_back_whole_from_a_save():
	level()
	var body = add(made_enemy(true))
	var brain = body.get_node("EnemyFSM")
	await wait(0.2)
	var alive = brain.save_state()
	body.take_damage(1000, null)
	await wait(1)
	var dead = brain.save_state()
	brain.load_state(alive)
	await wait(0.1)
	check(is_upright(body), "it stands")
	brain.load_state(dead)
	await wait(0.1)
	between(head_mount(body).global_position.y, 0, 0.4, "the head of a loaded corpse")


func test_it_stands_upright_each_time_it_comes_from_the_pool():
	level()
	var body = made_enemy(true)
	body.get_node("Figure").scale *= 1.2
	var settings = {enemy_scene = Build.pack(body), autostart = false}
	var spawner = add(Build.with(EnemySpawner.new(), settings))
	var counts = []
	for life in 100:
		body = spawner.spawn_at(Vector3(life % 7, 0, 0))
		await wait(0.05)
		check(is_upright(body, 1.2), "it stands in life %d" % life)
		body.take_damage(1000, null)
		await wait(1.2 if life % 33 == 0 else 0.1)
		check(not is_upright(body, 1.2), "it falls in life %d" % life)
		if life % 33 == 0:
			between(head_mount(body).global_position.y, 0, 0.5, "the head's height")
		spawner.despawn(body)
		await wait(TICK)
		counts.append(
			[Performance.get_monitor(Performance.OBJECT_COUNT), OS.get_static_memory_usage()]
		)
	between(counts[-1][0] - counts[10][0], -INF, 0, "the growth in objects")
	between(counts[-1][1] - counts[10][1], -INF, 64000, "the growth in bytes")
