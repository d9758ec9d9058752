extends "res://bench/scale/stage.gd"
## Ordinary things in large numbers, which must cost no more than their share.

const Field := preload("res://bench/horde/field.gd")
const TICKS := 240
const TILES_ACROSS := 160
const ORDERS := 1000


## Shut ones, beside 1,000 props.
func doors(count: int) -> Dictionary:
	await _add_yard()
	for prop in 1000:
		root.add_child(Node3D.new())
	for index in count:
		var door := AIDoor.new()
		door.locked = true
		door.position = _plot(index)
		root.add_child(door)
	return await _time()


## One is placed in every fourth tick, as a player builds. Only the last 20 are timed.
func volumes(count: int) -> Dictionary:
	await _add_yard()
	var times := PackedFloat64Array()
	for index in count:
		_add_volume(index)
		var start := Time.get_ticks_usec()
		await time_ticks(3)
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	return {times = times.slice(-20)}


func moving_volumes(count: int) -> Dictionary:
	await _add_yard()
	var all := range(count).map(_add_volume)
	var move := func(tick: int) -> void:
		for index in count:
			var offset := Vector3.RIGHT.rotated(Vector3.UP, tick / 30.0 + index)
			(all[index] as Node3D).position = _plot(index) + offset
	return await _time(move)


func targets(count: int) -> Dictionary:
	var tiles := await _add_tiles()
	for index in count:
		add_target(tiles.pick_random() as Vector3)
	var horde := add_horde()
	for index in 2500:
		horde.spawn(tiles.pick_random() as Vector3)
	return await _time()


func fliers(count: int) -> Dictionary:
	return await _chase(count, EnemyProfile.MOVEMENT_FLYING)


func walkers(count: int) -> Dictionary:
	return await _chase(count, EnemyProfile.MOVEMENT_NAVMESH)


## All are told in one tick to go somewhere else on the tiled level.
func orders() -> Dictionary:
	var tiles := await _add_tiles()
	var profile := EnemyProfile.new()
	profile.movement_mode = EnemyProfile.MOVEMENT_NAVMESH
	profile.target_groups = []
	profile.idle_time_max = 500.0
	profile.idle_time_min = 500.0
	var waiting: Array[EnemyFSM] = []
	for index in ORDERS:
		var body := Level.make_body(RADIUS)
		body.position = tiles.pick_random()
		waiting.append(EnemyFSM.new())
		waiting[-1].profile = profile
		waiting[-1].random_seed = index + 1
		body.add_child(waiting[-1])
		root.add_child(body)
	await time_ticks(60)
	for brain in waiting:
		brain.order_move(tiles.pick_random() as Vector3)
	var result := {last_start = INF}
	var stands := func(brain: EnemyFSM) -> bool:
		return (brain.get_parent() as CharacterBody3D).velocity.length() < 0.1
	var count_starts := func(tick: int) -> void:
		waiting.assign(waiting.filter(stands))
		if waiting.is_empty():
			result.last_start = minf(result.last_start as float, tick / 60.0)
	result.times = await time_ticks(600, count_starts)
	return result


func _chase(count: int, mode: int) -> Dictionary:
	var field := Field.new("large")
	root.add_child(field)
	await field.until_synced()
	var target := add_target(Vector3.ZERO)
	var horde := add_horde()
	horde.profile.movement_mode = mode
	for at in field.places(count):
		horde.spawn(at)
	return await _time(
		func(tick: int) -> void: target.position = Vector3.FORWARD.rotated(Vector3.UP, tick / 50.0) * 2.0
	)


func _time(each_tick := Callable()) -> Dictionary:
	await time_ticks(TICKS, each_tick)
	return {times = await time_ticks(TICKS, each_tick)}


## With 200 chasers, who are too slow to arrive.
func _add_yard() -> void:
	await add_level(200.0)
	add_target(Vector3(95, 0, 95))
	var horde := add_horde()
	horde.profile.run_speed = 0.5
	fill(horde, 200, Vector3(-88, 0, -88))
	await time_ticks(60)


func _plot(index: int) -> Vector3:
	return Vector3(index % 20 * 7.0 - 70.0, 1.0, floorf(index / 20.0) * 7.0 - 70.0)


func _add_volume(index: int) -> AINavVolume:
	var volume := AINavVolume.new()
	volume.size = Vector3.ONE * 2.0
	volume.position = _plot(index)
	root.add_child(volume)
	return volume


## 23,000 squares of 2 m, as a GridMap has them. Every tenth row is a wall with a gap every 80 m.
func _add_tiles() -> Array[Vector3]:
	var level := Level.new()
	var navmesh := NavigationMesh.new()
	var corners := PackedVector3Array()
	var row := TILES_ACROSS + 1
	for index in row * row:
		var cell := Vector3(index % row, 0.0, floorf(index / float(row)))
		corners.append(cell * 2.0 - Vector3(TILES_ACROSS, 0.0, TILES_ACROSS))
	navmesh.vertices = corners
	var tiles: Array[Vector3] = []
	for z in TILES_ACROSS:
		for x in TILES_ACROSS:
			if z % 10 != 5 or (x + z * 7) % 40 < 2:
				var first := z * row + x
				navmesh.add_polygon([first, first + 1, first + row + 1, first + row])
				tiles.append(corners[first] + Vector3(1.0, 0.0, 1.0))
	level.add_floor(TILES_ACROSS * 2.0)
	level.navigation_mesh = navmesh
	root.add_child(level)
	await level.until_synced()
	return tiles
