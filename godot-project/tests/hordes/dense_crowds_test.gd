extends "res://tests/support/horde_case.gd"
## Hordes under pressure: at doors, among giants, and against each other.

const FAR_SIGHT = {sight_range = 300, lose_range = 300, require_line_of_sight = false}
const GRUNT = "res://addons/enemy_ai/scenes/grunt.tscn"


## The share of them that is more than half a radius inside another.
func overlap(node):
	var is_inside = func(at): return node.get_ids_in_sphere(at + Vector3.UP, 0.2).size() > 1
	return Array(node.get_positions()).filter(is_inside).size() / float(node.get_alive_count())


func count_inside(node, others, depth):
	var is_inside = func(at): return not others.get_ids_in_sphere(at + Vector3.UP, depth).is_empty()
	return Array(node.get_positions()).filter(is_inside).size()


func count_beyond(node, z):
	return Array(node.get_positions()).filter(func(at): return at.z < z).size()


func test_they_keep_apart_at_a_door_that_opens_and_shuts():
	level(100, [wall(-26.5, 0, 50, 0.5), wall(26.5, 0, 50, 0.5)])
	player(Vector3(0, 0, -40))
	var door = add(
		Build.with(AIDoor.new(), {size = Vector3(3, 2, 0.2), position = Vector3.UP, locked = true})
	)
	var node = horde(FAR_SIGHT)
	fill(node, 900, Vector3(0, 0, 20))
	for cycle in 10:
		door.is_open = cycle % 2 == 0
		await wait(1.8)
	between(overlap(node), 0, 0.03, "the overlap")
	between(count_beyond(node, -1), 30, 900, "those who are through")


func test_they_keep_apart_beside_a_giant_and_make_way_for_it():
	level(100)
	player(Vector3.ZERO)
	var giants = horde(FAR_SIGHT, {radius = 3.0, height = 8.0})
	var giant = giants.spawn(Vector3(0, 0, 45))
	var node = horde(FAR_SIGHT)
	fill(node, 500, Vector3(0, 0, -15))
	await wait(22)
	between(overlap(node), 0, 0.03, "the overlap")
	var centre = giants.get_enemy_position(giant)
	between(centre.length(), 0, 5, "from the giant to the player")
	equal(node.get_ids_in_sphere(centre + Vector3.UP, 2.5).size(), 0, "those inside the giant")


func test_two_that_meet_head_on_in_a_street_get_past_each_other():
	level(100, [wall(-4, 0, 1, 100), wall(4, 0, 1, 100)])
	var nodes = [1, -1].map(
		func(side): return horde(FAR_SIGHT, {target = player(Vector3(0, 0, -45 * side))})
	)
	for index in 60:
		nodes[0].spawn(Vector3(index % 6 - 2.5, 0, 5 + floori(index / 6.0)))
		nodes[1].spawn(Vector3(index % 6 - 2.5, 0, -5 - floori(index / 6.0)))
	var have_passed = func():
		return count_beyond(nodes[0], -20) == 60 and count_beyond(nodes[1], 20) == 0
	await until(have_passed, 60, "all get past")


func test_two_that_cross_in_the_open_go_round_each_other():
	level(160)
	var nodes = [1, -1].map(
		func(side): return horde(FAR_SIGHT, {target = player(Vector3(0, 0, -70 * side))})
	)
	fill(nodes[0], 300, Vector3(0, 0, 15))
	fill(nodes[1], 300, Vector3(0, 0, -15))
	var inside = []
	for second in 30:
		await wait(1)
		inside.append(count_inside(nodes[0], nodes[1], 0.2))
	between(inside.max(), 0, 9, "those who are inside one of the others")
	equal(count_beyond(nodes[0], -20), 300, "those who are past")


func test_larger_ones_do_not_crush_smaller_ones():
	level(100)
	player(Vector3.ZERO)
	var small = horde(FAR_SIGHT, {radius = 0.3})
	var large = horde(FAR_SIGHT, {radius = 0.7})
	fill(small, 500, Vector3(0, 0, -12))
	for index in 80:
		large.spawn(Vector3(index % 10 * 2 - 9, 0, 25 + floori(index / 10.0) * 2))
	await wait(25)
	between(count_inside(small, large, 0.15), 0, 15, "those who are inside a larger one")


func test_a_heap_that_is_spawned_on_one_spot_spreads_out_and_stays_in_its_room():
	level(60, [wall(0, 1.5, 60, 0.2)])
	var node = calm_horde()
	for index in 400:
		node.spawn(Vector3.ZERO)
	await wait(25)
	equal(count_beyond(node, 1.4), 400, "those who are on their own side")
	between(overlap(node), 0, 0.05, "the overlap")


func test_a_giant_presses_nobody_through_a_locked_door():
	level(60, [wall(-16.5, 0, 30, 0.3), wall(16.5, 0, 30, 0.3)])
	player(Vector3(0, 0, -8))
	add(Build.with(AIDoor.new(), {size = Vector3(3, 2, 0.1), position = Vector3.UP, locked = true}))
	var node = horde(FAR_SIGHT)
	fill(node, 200, Vector3(0, 0, 9))
	horde(FAR_SIGHT, {radius = 2.0, height = 6.0}).spawn(Vector3(0, 0, 25))
	await wait(25)
	equal(count_beyond(node, 0), 0, "those who are through")


func test_a_new_wall_of_many_blocks_holds_them():
	level(40)
	player(Vector3(0, 0, -15))
	for index in 20:
		add(Build.block(wall(index * 2 - 19, 0, 2, 2, 2)))
	var node = horde(FAR_SIGHT)
	await wait(0.5)
	fill(node, 300, Vector3(0, 0, 11))
	await wait(10)
	equal(count_beyond(node, -1), 0, "those who are through")


func test_nobody_is_promoted_or_taken_back_in_a_jump():
	add(
		Build.region(
			[
				AABB(Vector3(-15, -1, 3), Vector3(30, 1, 20)),
				AABB(Vector3(-15, -1, -23), Vector3(30, 1, 20))
			]
		)
	)
	add(
		Build.with(
			NavigationLink3D.new(),
			{start_position = Vector3(0, 0, 4), end_position = Vector3(0, 0, -4)}
		)
	)
	player(Vector3(0, 0, -7.5))
	var node = horde(FAR_SIGHT, {enemy_scene = load(GRUNT), promote_distance = 8.0})
	await wait(0.3)
	fill(node, 12, Vector3(0, 0, 13))
	var is_up = func(at): return at.y > -1
	await wait(18, func(): check(Array(node.get_positions()).all(is_up), "nobody falls"))
	equal(count_beyond(node, -3), 12, "those who are across")


func test_the_nearest_are_the_ones_who_are_nodes():
	level()
	player(Vector3.ZERO)
	var scene = load(GRUNT).instantiate()
	scene.get_node("EnemyFSM").profile = Build.with(
		EnemyProfile.new(), FAR_SIGHT.merged({run_speed = 0.01})
	)
	var settings = {enemy_scene = Build.pack(scene), promote_distance = 20.0, max_promoted = 2}
	var node = horde(FAR_SIGHT.merged({run_speed = 0.01}), settings)
	var promotions = record(node.enemy_promoted)
	var ids = [15, 17].map(func(x): return node.spawn(Vector3(x, 0, 0)))
	await wait(1)
	ids += [5, 6].map(func(x): return node.spawn(Vector3(x, 0, 0)))
	await wait(3)
	var promoted = promotions.map(func(it): return it[1])
	promoted.sort()
	equal(promoted, ids, "those who were promoted, once each")


func test_hordes_in_thread_groups_are_drawn():
	level(120)
	player(Vector3(55, 0, 55))
	var nodes = []
	for side in [-25, 25]:
		var room = add(
			Build.with(Node3D.new(), {process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD})
		)
		nodes.append(horde())
		nodes[-1].reparent(room)
		fill(nodes[-1], 2000, Vector3(side, 0, 0))
	await wait(2)
	equal(nodes.map(func(node): return drawn(node).size()), [2000, 2000], "those who are drawn")
