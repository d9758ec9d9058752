extends "res://tests/support/character_case.gd"
## What Make Enemy makes of an animal, and how that gets about.

const Beast = preload("res://tests/support/beast.gd")
const HUNTS = {require_line_of_sight = false, memory_time = 60.0}


func beast(at, yaw = 0.0, model = Beast.model()):
	var maker = EnemyMaker.new(model, false)
	maker.assemble()
	equal(maker.problem, "", "its problem")
	Build.with(maker.body.get_node("EnemyFSM").profile, STILL.merged(ALL_SEEING).merged(HUNTS))
	maker.body.transform = Transform3D(Basis(Vector3.UP, yaw), at)
	return add(maker.body)


func nose(body):
	return skeleton_of(body).to_global(Vector3(0, 1.1, Beast.NOSE) * Beast.UNIT)


func skeleton_of(body):
	return body.get_node("Beast/Skeleton3D")


func victim(at):
	return player(at).get_node("AIHealth")


func until_bitten(health, seconds, what):
	await until(func(): return health.health < health.max_health, seconds, what)


func shoot(from, to):
	var ray = PhysicsRayQueryParameters3D.create(from, to)
	Build.with(ray, {collide_with_areas = true, collide_with_bodies = false})
	return get_viewport().world_3d.direct_space_state.intersect_ray(ray).get("collider")


func test_shots_hit_the_skin_and_miss_the_air_however_the_model_is_turned():
	level()
	for pairs in [2, 4]:
		var body = beast(Vector3.ZERO, 0.0, Beast.model(pairs, pairs * PI / 4.0))
		await wait(0.2)
		between(nose(body).z, 0.9, 1.1, "its nose, ahead of its middle")
		var place = skeleton_of(body).global_transform.scaled_local(Vector3.ONE * Beast.UNIT)
		var boxes = Beast.bones(pairs).values().map(func(bone): return place * bone[1])
		for way in [Vector3.RIGHT * 9, Vector3.BACK * 9]:
			var hits = {skin = [], air = []}
			for index in 6000:
				var at = Vector3(fmod(index * 0.618, 2.0) - 1, index / 3000.0, 0)
				at.z = fmod(index * 0.7549, 5.0) - 2.5
				var crosses = func(box, gap):
					return box.grow(gap).intersects_segment(at - way, at + way)
				if boxes.any(crosses.bind(0.0)):
					hits.skin.append(shoot(at - way, at + way) != null)
				elif boxes.any(crosses.bind(0.22)) and not boxes.any(crosses.bind(0.18)):
					hits.air.append(shoot(at - way, at + way) != null)
			between(hits.skin.count(true) / float(hits.skin.size()), 0.85, 1, "hits on the skin")
			between(hits.air.count(true) / float(hits.air.size()), 0, 0.1, "hits on the air")
		equal(shoot(nose(body) + Vector3.BACK, nose(body) * 0.9).part_name, &"head", "ahead")
		body.free()


func test_it_bites_from_outside_its_target_and_never_kicks_away_from_it():
	level()
	var health = victim(Vector3(0, 0, 9))
	var body = beast(Vector3.ZERO)
	await until_bitten(health, 6, "it bites")
	var played = {}
	await wait(6, func(): played[body.get_node("Beast/AnimationPlayer").assigned_animation] = true)
	between(flat_distance(nose(body), Vector3(0, 0, 9)), 0.45, 1.0, "from its nose to the target")
	check(&"Attack_Kick" not in played and &"Attack_Bite" in played, "its clips: %s" % played)


func test_it_gets_through_a_door_from_any_side_with_its_head_out_of_the_wall():
	var walls = [wall(-10.8, 0, 20, 0.4), wall(10.8, 0, 20, 0.4)]
	level(40, walls)
	for start in [
		Vector3(0, 0, -6), Vector3(6, 0, -0.9), Vector3(-4, 0, -4), Vector3(-1.5, 0, -1.5)
	]:
		for end in [Vector3(0, 0, 7), Vector3(7, 0, 1), Vector3(-7, 0, 1)]:
			var health = victim(end)
			var body = beast(start, PI / 2)
			var since = now()
			var is_buried = func(box): return box.grow(-0.15).has_point(nose(body))
			while health.health == health.max_health and now() < since + 9:
				await wait(TICK)
				check(not walls.any(is_buried), "its head is out of the wall, from %s" % start)
			between(now() - since, 0, 8, "the seconds from %s to %s" % [start, end])
			body.free()
			health.get_parent().free()


func test_one_that_glides_keeps_its_ends_out_of_walls_and_doors():
	var walls = [wall(-10.8, 0, 20, 0.4), wall(10.8, 0, 20, 0.4), wall(0, 9, 40, 0.4)]
	level(40, walls)
	var door = Build.with(AIDoor.new(), {size = Vector3(1.6, 2, 0.4), position = Vector3.UP})
	add(Build.with(door, {locked = true}))
	walls.append(wall(0, 0, 1.6, 0.4))
	var body = beast(Vector3(0, 0, 4), 0.0, Build.with(Beast.model(), {scale = Vector3(1, 1, 1.6)}))
	var brain = body.get_node("EnemyFSM")
	brain.profile.movement_mode = EnemyProfile.MOVEMENT_NAVMESH
	var buried = []
	var watch = func():
		for end in [nose(body), (body.position * 2 - nose(body)) * Vector3(1, -1, 1)]:
			buried.append_array(walls.filter(func(box): return box.has_point(end)))
	for goal in [Vector3(0, 0, 8.2), Vector3(6, 0, 8.2), Vector3(6, 0, 0.8), Vector3(0, 0, -5)]:
		brain.order_move(goal)
		await wait(5, watch)
		var rest = body.position
		await wait(0.3, watch)
		check(body.position.distance_to(rest) < 0.02, "it rests on its way to %s" % goal)
		check(goal.z < 0 or flat_distance(rest, goal) < 1.8, "it gets near %s" % goal)
		equal(buried.size(), 0, "the ticks in a wall, on its way to %s" % goal)


func test_it_turns_round_in_a_passage_and_takes_its_corner():
	level(
		40,
		[
			wall(-1.1, 0, 0.4, 16),
			wall(1.1, 0.9, 0.4, 14.2),
			wall(4, -8.1, 10.6, 0.4),
			wall(5, -5.9, 8, 0.4),
			wall(0, 8.2, 2.6, 0.4)
		]
	)
	var body = beast(Vector3(0, 0, 4))
	await until_bitten(victim(Vector3(8, 0, -7)), 9, "it comes round the corner")
	between(body.position.y, -0.05, 0.05, "its height")


func test_one_that_is_too_long_for_a_bend_still_gets_round_and_never_through_a_wall():
	var walls = [wall(-10.8, 0, 20, 0.1), wall(10.8, 0, 20, 0.1)]
	walls += [wall(-13, 1.7, 20, 0.1), wall(8.6, 1.7, 20, 0.1)]
	level(30, walls)
	for start in [Vector3(5, 0, -8), Vector3(-5, 0, -8), Vector3(6, 0, 0.85), Vector3(-8, 0, 0.85)]:
		var health = victim(Vector3(3, 0, 7))
		var body = beast(start, PI / 2, Build.with(Beast.model(), {scale = Vector3(1, 1, 2.5)}))
		var track = [body.position + Vector3.UP / 2]
		var has_bitten = func():
			track.append(body.position + Vector3.UP / 2)
			check(
				not walls.any(func(box): return box.intersects_segment(track[-2], track[-1])),
				"walls"
			)
			return health.health < health.max_health
		await until(has_bitten, 30, "it comes from %s" % start)
		body.free()
		health.get_parent().free()


func test_it_climbs_a_ramp_and_stairs():
	var stairs = range(8).map(
		func(step): return wall(8, step * 0.4 + 5, 4, 10 - step * 0.8, (step + 1) * 0.2)
	)
	level(40, [Build.ramp(Vector3(-8, 0, 0), Vector3(-8, 3, 6), 4), wall(-8, 9, 4, 6)] + stairs)
	for ends in [
		[Vector3(-8, 0, -5), Vector3(-8, 3, 10)], [Vector3(8, 0, -5), Vector3(8, 1.6, 9.3)]
	]:
		var health = victim(ends[1])
		var body = beast(ends[0])
		await until_bitten(health, 8, "it gets up to %s" % ends[1])
		between(body.position.y - ends[1].y, -0.3, 0.3, "its height")
		body.free()
		health.get_parent().free()


func test_a_pack_files_through_a_door_and_stands_shoulder_to_shoulder():
	level(40, [wall(-10.9, 0, 20, 0.4), wall(10.9, 0, 20, 0.4)])
	victim(Vector3(0, 0, 9))
	var pack = range(6).map(func(index): return beast(Vector3(index * 1.5 - 4, 0, -6)))
	var has_bitten = {}
	for body in pack:
		body.get_node("EnemyFSM").attack_started.connect(func(_target): has_bitten[body] = true)
	await until(func(): return has_bitten.size() == 6, 20, "all six bite")
	for body in pack:
		between(body.position.y, -0.05, 0.05, "its height")


func test_it_sees_from_its_head():
	level(40, [wall(5.6, -4.7, 10, 10)])
	var body = beast(Vector3.ZERO)
	var brain = body.get_node("EnemyFSM")
	brain.profile.require_line_of_sight = true
	player(Vector3(9, 0, 0.7))
	await until_state(brain, &"pursuit", 1)


func test_its_hurtboxes_follow_bones_and_plain_nodes():
	level()
	var crate = Build.with(MeshInstance3D.new(), {mesh = BoxMesh.new()})
	var maker = EnemyMaker.new(crate, false)
	maker.assemble()
	Build.with(maker.body.get_node("EnemyFSM").profile, STILL)
	add(Build.with(maker.body, {position = Vector3(0, 0, -9)}))
	var body = beast(Vector3.ZERO)
	await wait(0.2)
	equal([shoot(Vector3(0, 3.3, 5), Vector3(0, 3.3, -15))], [null], "what is up there at first")
	crate.position.y = 3.3
	await wait(0.1)
	equal(shoot(Vector3(0, 3.3, 5), Vector3(0, 3.3, -15)).get_parent(), maker.body, "the crate")
	body.get_node("AIAnimator").free()
	body.get_node("Beast/AnimationPlayer").free()
	skeleton_of(body).set_bone_pose_position(1, Vector3.UP * 3.3 * Beast.UNIT)
	await wait(0.1)
	equal(shoot(Vector3(0, 3.3, 5), Vector3(0, 3.3, -15)).part_name, &"head", "the beast's part")


func test_a_blast_enters_one_hurtbox_for_the_head_and_one_for_the_rest():
	level()
	victim(Vector3(0, 0, 9))
	beast(Vector3.ZERO, 0.0, Beast.model(4))
	var blast = Area3D.new()
	var sphere = Build.with(SphereShape3D.new(), {radius = 20})
	blast.add_child(Build.with(CollisionShape3D.new(), {shape = sphere}))
	var entries = record(blast.area_entered)
	add(blast)
	await wait(1)
	equal(entries.size(), 2, "the entries")


func test_it_neither_bites_nor_is_shoved_through_a_thin_wall():
	level(40, [wall(0, 0, 60, 0.1)])
	for mode in MODES:
		var health = victim(Vector3(0, 0, 0.5))
		var body = beast(Vector3(0, 0, -3))
		var brain = body.get_node("EnemyFSM")
		brain.profile.movement_mode = mode
		for shove in 8:
			health.get_parent().position.x = shove % 3 - 1
			brain.knock_back(Vector3(shove % 2 - 0.5, 0, 3))
			await wait(0.8)
		check(body.position.z < 0, "it is on its own side")
		equal(health.health, health.max_health, "the target's health")
		body.free()
		health.get_parent().free()


func test_a_clip_that_squashes_or_shrinks_a_bone_logs_nothing():
	level()
	var model = Beast.model()
	var idle = model.get_node("AnimationPlayer").get_animation("Idle")
	var track = idle.add_track(Animation.TYPE_SCALE_3D)
	idle.track_set_path(track, "Skeleton3D:Body")
	var scales = [Vector3.ONE, Vector3(1.5, 0.4, 1), Vector3.ZERO, Vector3.ZERO, Vector3.ONE]
	for key in scales.size():
		idle.scale_track_insert_key(track, key * 0.07, scales[key])
	var body = beast(Vector3.ZERO, 0.0, model)
	await wait(2)
	body.get_node("EnemyFSM").take_damage(1000, null)
	await wait(1)
	check(shoot(Vector3(5, 0.3, 0), Vector3(-5, 0.3, 0)) == null, "a corpse stops no shots")
