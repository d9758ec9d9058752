extends "res://tests/support/ways.gd"
## Decks, platforms, a shifted origin, and ground without collision.


## A platform with its own navmesh, and a wall across its middle.
func ship():
	var boxes = [Build.ground(24), wall(0, 0, 10, 1)]
	var hull = AnimatableBody3D.new()
	for box in boxes:
		hull.add_child(Build.volume(box.size, box.get_center()))
	hull.add_child(Build.with(NavigationRegion3D.new(), {navigation_mesh = Build.bake(boxes)}))
	return add(hull)


func bodies():
	return [
		[MODES[0], Build.capsule()],
		[MODES[0], Build.capsule(Vector3.ZERO, RigidBody3D.new())],
		[MODES[1], Build.capsule()],
	]


func test_destinations_and_homes_go_with_a_deck():
	for setup in bodies():
		var hull = ship()
		var brain = walker(setup[0], {}, START, setup[1])
		await wait(0.3)
		brain.order_move(GOAL)
		var sail = func():
			hull.transform = Transform3D(
				hull.basis.rotated(Vector3.UP, 0.1 * TICK),
				hull.position + Vector3(3, 0.2, 0) * TICK
			)
		await wait(7, sail)
		equal(brain.get_order_status(), EnemyFSM.ORDER_SUCCEEDED, "how its walk ended")
		between(hull.to_local(brain.global_position).distance_to(GOAL), 0, 0.5, "its miss")
		between(hull.to_local(brain.get_home()).distance_to(START), 0, 0.2, "its home's drift")
		await clear()


func test_it_rides_a_platform_without_slipping_and_shows_its_idle():
	for has_navmesh in [true, false]:
		for body in [null, RigidBody3D.new()]:
			var hull = ship()
			hull.get_child(-1).enabled = has_navmesh
			level(4).position.x = -50
			var brain = Build.ready_made(self, "grunt", START, STILL.merged({target_groups = []}))
			var animations = brain.get_node("../AnimationPlayer")
			if body:
				brain = walker(MODES[0], {}, GOAL, Build.capsule(Vector3.ZERO, body))
			await wait(0.5)
			var place = brain.global_position
			await wait(0.5, func(): hull.position.x += 4 * TICK)
			var ride = func():
				hull.position.x += 4 * TICK
				equal(animations.current_animation, "idle", "its clip")
			await wait(2, ride)
			between(hull.to_local(brain.global_position).distance_to(place), 0, 0.2, "its slip")
			await clear()


func test_nobody_can_tell_that_the_origin_has_shifted():
	for shift in [Vector3(-30, 0, 0), Vector3(-1000, -200, 0)]:
		for setup in bodies():
			# A spawner's enemies are top level, and do not move with their parent.
			setup[1].top_level = shift.y < 0
			two_ways()
			in_doorway(AIDoor.new(), {size = DOORWAY, locked = true})
			player(GOAL)
			var brain = chaser(setup[0], {}, START, setup[1])
			var guard = sentry(Vector3(-9, 0, 9), {target_groups = [], leash_distance = 5})
			await wait(1)
			position += shift
			await wait(TICK)
			var trail = [to_local(brain.global_position)]
			await wait(9, func(): trail.append(to_local(brain.global_position)))
			var steps = range(1, trail.size()).map(
				func(i): return trail[i].distance_to(trail[i - 1])
			)
			between(steps.max(), 0.05, 0.15, "its longest step")
			between(trail.map(func(at): return at.x).max(), 13, 16, "how far east it went")
			equal(brain.get_state(), &"attack", "its state")
			between(to_local(guard.get_home()).distance_to(Vector3(-9, 0, 9)), 0, 0.05, "the drift")
			await clear()
			position = Vector3.ZERO


func test_far_from_everyone_it_stays_on_ground_without_collision_but_falls_through_a_trapdoor():
	for body in [CharacterBody3D.new(), RigidBody3D.new()]:
		var halves = [-80, 0].map(func(x): return AABB(Vector3(x, -1, -10), Vector3(80, 1, 20)))
		var ground = add(Build.region(halves))
		ground.get_child(1).collision_layer = 0
		player(Vector3(-20, 0, 0))
		var brain = chaser(MODES[0], {}, Vector3(20, 0, 0), Build.capsule(Vector3.ZERO, body))
		await wait(10.5, func(): between(body.position.y, -0.4, 0.1, "its height"))
		equal(brain.get_state(), &"attack", "its state")
		ground.get_child(0).collision_layer = 0
		ground.get_child(0).position.x += 0.01
		await until(func(): return body.position.y < -3, 2, "it falls")
		await clear()
