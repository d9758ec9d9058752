extends "res://bench/scale/stage.gd"
## A game's own weapons among a horde, and questions about its walls.

const MEMBERS := 20000
## All weapons stay among the members for as long as they are timed.
const MIDDLE := Vector3(0.0, 1.0, -185.0)
const SPREAD := 55.0


## Four in five are bullets that pierce five and are fired again. The others are auras and blades.
func areas(count: int) -> Dictionary:
	var horde := await _add_chasers()
	var blades: Array[Node3D] = []
	for index in count:
		var area := AIDamageArea.new()
		area.damage = 0.1
		area.position = _somewhere()
		area.rotation.y = randf() * TAU
		area.add_child(_shape(index % 10))
		if index % 10 < 2:
			area.hit_interval = 0.5
		else:
			area.speed = 25.0
			area.lifetime = 1.0
			area.max_hits = 5
			area.spent.connect(_fire_again.bind(area))
		if index % 10 == 1:
			blades.append(area)
		root.add_child(area)
	var spin := func() -> void:
		for blade in blades:
			blade.rotation.y += 0.1
	physics_frame.connect(spin)
	await time_ticks(60)
	var times := await time_ticks(300)
	var lost := 0.0
	for id in horde.get_ids():
		lost += 100.0 - horde.get_enemy_health(id)
	return {times = times, hits = lost / 0.1 / 360.0}


## Each has a reach of 6 m, and they take turns with the five orders.
func towers(count: int) -> Dictionary:
	await _add_chasers()
	var seekers: Array[Node3D] = []
	for index in count:
		seekers.append(add_target(_somewhere(), &"tower"))
	var misses := [0]
	var aim := func() -> void:
		for index in count:
			if AIServer.find_enemies(seekers[index], 6.0, 1, index % 5).is_empty():
				misses[0] += 1
	physics_frame.connect(aim)
	await time_ticks(60)
	return {times = await time_ticks(300), misses = misses[0]}


## Ten rows of twenty walls make a maze. In each tick the question is about another cell of it.
func would_block() -> Dictionary:
	await add_level(42.0)
	for index in 200:
		var row := floori(index / 20.0)
		_add_volume(Vector3((index % 20 + row % 2) * 2 - 20, 0.0, row * 4 - 18))
	var site := _add_volume(Vector3.ZERO)
	site.blocked = false
	await time_ticks(60)
	var times := PackedFloat64Array()
	var blocked := 0
	for cell in 21 * 19:
		site.position = Vector3(cell % 21 * 2 - 20, 0.0, floorf(cell / 21.0) * 2 - 18)
		await physics_frame
		var start := Time.get_ticks_usec()
		blocked += int(site.would_block(Vector3(0.0, 0.0, -20.0), Vector3(0.0, 0.0, 20.0)))
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	return {times = times, blocked = blocked}


## They walk to a goal in the open, and nobody fights.
func quiet(count: int) -> Dictionary:
	await add_level(900.0)
	add_camera()
	var horde := add_horde()
	horde.goal = add_target(Vector3.ZERO, &"goal")
	fill(horde, count, Vector3(0.0, 0.0, -200.0))
	await time_ticks(180)
	return {times = await time_ticks(300)}


func _add_chasers() -> EnemyHorde:
	await add_level(900.0)
	add_camera()
	add_target(Vector3.ZERO)
	var horde := add_horde()
	fill(horde, MEMBERS, Vector3(0.0, 0.0, -200.0))
	await time_ticks(60)
	return horde


func _add_volume(at: Vector3) -> AINavVolume:
	var volume := AINavVolume.new()
	volume.size = Vector3(2.0, 3.0, 2.0)
	volume.position = at
	root.add_child(volume)
	return volume


func _shape(kind: int) -> CollisionShape3D:
	var holder := CollisionShape3D.new()
	if kind == 1:
		var blade := BoxShape3D.new()
		blade.size = Vector3(4.0, 0.2, 0.2)
		holder.shape = blade
	else:
		var ball := SphereShape3D.new()
		ball.radius = 3.0 if kind == 0 else 0.2
		holder.shape = ball
	return holder


func _somewhere() -> Vector3:
	return MIDDLE + Vector3(randf_range(-SPREAD, SPREAD), 0.0, randf_range(-SPREAD, SPREAD))


func _fire_again(bullet: AIDamageArea) -> void:
	bullet.position = _somewhere()
	bullet.reset()
