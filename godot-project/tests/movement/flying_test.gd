extends "res://tests/support/horde_case.gd"
## MOVEMENT_FLYING, on levels that have no navmesh.

const Trials = preload("res://bench/flying/trials.gd")
const FLYING = {movement_mode = EnemyProfile.MOVEMENT_FLYING}


func solids(boxes = []):
	for box in [Build.ground(80)] + boxes:
		add(Build.block(box))


func ready_made(title, at, settings = {}):
	return Build.ready_made(self, title, at, settings)


func lake(at, size):
	var area = Build.with(Area3D.new(), {position = at})
	area.add_child(Build.volume(size))
	return add(area)


func test_generated_chases_arrive_by_a_short_way_and_touch_no_wall():
	var trials = add(Trials.new())
	var detours = 0.0
	for map in 9:
		var chase = await trials.chase(map)
		equal(
			[chase.arrived, chase.clipped], [1, 0], "arrival and ticks in a wall, on map %d" % map
		)
		detours += chase.get("detour", 9) / 9
	between(detours, 0.95, 1.3, "the mean detour")


func test_a_gap_that_is_too_small_is_not_tried():
	var chase = await add(Trials.new()).chase(0, 0.7)
	equal([chase.arrived, chase.clipped], [0, 0], "arrival, and ticks in a wall")
	between(chase.gap, 2, 8, "how far from the target it waits")
	between(chase.flown, 5, 60, "how far it flew in 40 s")


func test_memory_does_not_grow_with_the_level():
	var trials = add(Trials.new())
	var small = await trials.vast(1, 300)
	between(
		(await trials.vast(1, 1000)).bytes / small.bytes,
		0.3,
		1.5,
		"the memory of 11 times the area"
	)


func test_it_takes_off_wanders_at_its_height_banks_and_falls_when_it_dies():
	solids()
	var brain = ready_made("bat", Vector3(0, 0.3, 0), {target_groups = []})
	var body = brain.get_parent()
	var seen = {roll = 0.0, far = 0.0, velocity = Vector3.ZERO}
	await wait(3)
	seen.velocity = body.velocity
	var watch = func():
		between(body.position.y, 2.9, 3.7, "its height")
		between(body.velocity.distance_to(seen.velocity) / TICK, 0, 18.5, "its acceleration")
		seen.merge({roll = maxf(seen.roll, absf(body.rotation.z)), velocity = body.velocity}, true)
		seen.far = maxf(seen.far, flat_distance(body.position, Vector3.ZERO))
	await wait(15, watch)
	check(seen.roll > 0.1 and seen.far > 3, "it banks and wanders: %s" % seen)
	brain.take_damage(99, null)
	await wait(1.5)
	between(body.position.y, 0.28, 0.32, "the corpse's height")


func test_it_patrols_points_at_their_own_heights():
	solids([wall(0, 0, 1, 20, 9)])
	var route = add(Node3D.new())
	var points = [Vector3(-6, 1.5, 0), Vector3(6, 7, 0)]
	for at in points:
		route.add_child(Build.with(Marker3D.new(), {position = at}))
	var brain = Build.with(
		ready_made("drone", Vector3(-9, 3, 0), {target_groups = []}), {patrol_route = route}
	)
	for at in points + points:
		await until(
			func(): return brain.global_position.distance_to(at) < 0.8, 20, "it gets to %s" % at
		)


func test_a_bat_dives_to_strike_and_climbs_away_and_a_drone_circles():
	solids()
	player(Vector3.ZERO)
	var bat = ready_made("bat", Vector3(6, 3, 0))
	var drone = ready_made("drone", Vector3(0, 3, 9))
	var hits = [record(bat.attack_hit), record(drone.attack_hit)]
	for dive in 3:
		await until(func(): return hits[0].size() > dive, 5, "it strikes")
		between(bat.global_position.y, 0.5, 1.9, "its height then")
		await until(func(): return bat.global_position.y > 2.8, 2, "it climbs")
		between(drone.global_position.y, 3, 4, "the drone's height")
	check(
		hits[1].size() > 3 and drone.get_parent().velocity.length() > 0.2,
		"the drone shoots on the move"
	)


func test_prey_flees_and_a_flock_keeps_apart():
	solids()
	var target = player(Vector3.ZERO)
	var bird = animal(Vector3(0, 3, 4), FLYING)
	await until(func(): return bird.global_position.length() > 12, 5, "it flees")
	var settings = {attack_damage = 0, attack_cooldown = 99, attack_starts_on_cooldown = true}
	var flock = range(30).map(func(_index): return ready_made("bat", Vector3(8, 3, 0), settings))
	await wait(6, func(): target.position.x -= 2 * TICK)
	var overlaps = func(bat):
		return flock.any(
			func(it): return it != bat and it.global_position.distance_to(bat.global_position) < 0.5
		)
	between(flock.filter(overlaps).size(), 0, 2, "those who overlap")


func test_a_spawned_fish_stays_in_its_lake_and_one_from_outside_gets_in():
	solids()
	player(Vector3(8, 0, 0))
	var water = lake(Vector3(0, 2, 0), Vector3(10, 3, 10))
	var settings = {
		enemy_scene = load("res://addons/enemy_ai/scenes/fish.tscn"), fly_volume = water
	}
	settings.merge(
		{position = Vector3.UP * 2, area_size = Vector2(6, 6), max_alive = 3, spawn_interval = 0.1}
	)
	var spawned = record(add(Build.with(EnemySpawner.new(), settings)).enemy_spawned)
	var stray = Build.with(ready_made("fish", Vector3(-12, 6, 0)), {fly_volume = water})
	await wait(5)
	var bodies = spawned.map(func(spawn): return spawn[1]) + [stray.get_parent()]
	var inside = AABB(Vector3(-5, 0.5, -5), Vector3(10, 3, 10)).grow(0.01)
	await wait(
		10,
		func(): check(bodies.all(func(it): return inside.has_point(it.global_position)), "in it")
	)
	check(
		bodies.size() == 4 and bodies.any(func(it): return it.global_position.x > 3),
		"one waits at the edge"
	)


func test_one_inside_a_wall_gets_out_and_one_deep_inside_says_so():
	solids([wall(0, 0, 2, 9, 6), AABB(Vector3(100, 0, 0), Vector3.ONE * 40)])
	var brain = ready_made("drone", Vector3(0.2, 3, 0), STILL.merged({target_groups = []}))
	ready_made("drone", Vector3(120, 20, 20), {target_groups = []})
	await wait(3)
	between(absf(brain.global_position.x), 1.4, 3, "its distance from the wall's middle")
	expect_message("it is deep inside a collider")


func test_a_door_that_shuts_stops_it_and_one_that_opens_lets_it_by():
	var pipe = [wall(-2, 0, 1, 40), wall(2, 0, 1, 40), wall(0, 20, 5, 1), wall(0, -20, 5, 1)]
	solids(pipe + [AABB(Vector3(-3, 3, -21), Vector3(6, 1, 42))])
	player(Vector3(0, 0, -15))
	var brain = ready_made("bat", Vector3(0, 2, 15), KEEN)
	await wait(1)
	var door = add(Build.block(wall(0, 0, 4, 0.1)))
	await wait(6, func(): between(brain.global_position.z, 0.3, 16, "its place"))
	door.free()
	await until_state(brain, &"attack", 6)


func test_gunners_shoot_up_at_it_and_brawlers_leave_it_alone():
	level()
	var drone = ready_made(
		"drone", Vector3(0, 5, 0), STILL.merged({target_groups = [], retaliate = false})
	)
	var hunts = {target_groups = ["enemy"]}
	var brawler = chaser(0, hunts, Vector3(8, 0, 0))
	var crowd = horde(hunts)
	var id = crowd.spawn(Vector3(-8, 0, 0))
	await wait(2)
	equal([brawler.get_state(), crowd.get_enemy_state(id)], [&"idle", &"idle"], "the brawlers")
	chaser(0, hunts.merged({attack_type = 2, attack_range = 15}), Vector3(0, 0, 9))
	await until_state(drone, &"dead", 7)


func test_a_horde_flies_over_a_wall_strikes_and_falls():
	var barrier = wall(0, 0, 80, 1, 7)
	solids([barrier])
	player(Vector3(0, 0, -8))
	var crowd = horde(FLYING, {radius = 0.3, height = 0.6})
	var hits = record(crowd.attack_hit)
	var ids = fill(crowd, 100, Vector3(0, 2, 12))
	var are_over = func():
		var inside = Array(crowd.get_positions()).filter(barrier.has_point)
		equal(inside, [], "those in the wall")
		return Array(crowd.get_positions()).all(func(at): return at.z < 0)
	await until(
		func(): return are_over.call() and hits.size() > 10, 30, "all are over, and some strike"
	)
	crowd.damage_enemy(ids[0], 999, null)
	await wait(2)
	between(crowd.get_enemy_position(ids[0]).y, -0.05, 0.05, "a corpse's height")


func test_a_pause_holds_it_and_a_load_brings_it_back_into_the_air():
	solids()
	player(Vector3.ZERO)
	var brain = ready_made("bat", Vector3(12, 3, 0))
	brain.get_parent().process_mode = PROCESS_MODE_PAUSABLE
	await wait(0.6)
	var saved = brain.save_state()
	var place = brain.global_position
	get_tree().paused = true
	await wait(0.5)
	get_tree().paused = false
	equal(brain.global_position, place, "its place after the pause")
	brain.take_damage(99, null)
	await wait(1.5)
	equal([brain.load_state(saved), brain.global_position], [OK, place], "the result and its place")
	await until_state(brain, &"attack", 4)
