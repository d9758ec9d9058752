extends "res://bench/scale/stage.gd"
## Very large hordes, and hordes in tight places.

const Field := preload("res://bench/horde/field.gd")
const TICKS := 300
## They have piled up once they close in more slowly than this, in metres a second.
const RESTING_SPEED := 0.15


func chase(count: int, threads: int, piles_up: int) -> Dictionary:
	ProjectSettings.set_setting("enemy_ai/max_threads", threads)
	var field := Field.new("wide" if count <= 100_000 else "vast")
	root.add_child(field)
	await field.until_synced()
	var target := add_target(Vector3.ZERO)
	var circle := func() -> void:
		target.position = Vector3.FORWARD.rotated(Vector3.UP, Engine.get_physics_frames() / 50.0) * 2.0
	physics_frame.connect(circle)
	add_camera()
	var horde := add_horde()
	for at in field.places(count):
		horde.spawn(at)
	await time_ticks(120)
	var before := _mean_distance(horde)
	var result := {times = await time_ticks(TICKS), overlap = overlap([horde])}
	result.closing_speed = (before - _mean_distance(horde)) * 60.0 / TICKS
	while piles_up and before - _mean_distance(horde) > RESTING_SPEED * TICKS / 60.0:
		before = _mean_distance(horde)
		print("piling up, %.0f m from the target" % before)
		await time_ticks(TICKS)
	if piles_up:
		result.merge({piled_times = await time_ticks(TICKS), piled_overlap = overlap([horde])})
	return result


## 5,000 queue for a gap of 3 m.
func doorway() -> Dictionary:
	await add_level(200.0, [Rect2(-100, 0, 98.5, 0.5), Rect2(1.5, 0, 98.5, 0.5)])
	add_target(Vector3(0, 0, -80))
	var horde := add_horde()
	fill(horde, 5000, Vector3(0, 0, 48))
	return await _watch([horde], 90)


func swinging_door() -> Dictionary:
	await add_level(200.0, [Rect2(-100, 0, 98.5, 0.5), Rect2(1.5, 0, 98.5, 0.5)])
	var door := AIDoor.new()
	door.size = Vector3(3.0, 2.0, 0.2)
	door.position = Vector3(0.0, 1.0, 0.25)
	door.locked = true
	root.add_child(door)
	physics_frame.connect(func() -> void: door.is_open = Engine.get_physics_frames() % 240 < 120)
	add_target(Vector3(0, 0, -80))
	var horde := add_horde()
	fill(horde, 3000, Vector3(0, 0, 40))
	return await _watch([horde], 40)


## Lanes of 4 m that lead to and fro.
func maze() -> Dictionary:
	var walls: Array[Rect2] = [Rect2(-60, 25, 45, 0.5), Rect2(15, 25, 45, 0.5)]
	walls.append_array([Rect2(-15.5, 0, 0.5, 25), Rect2(15, 0, 0.5, 25)])
	for lane in 6:
		walls.append(Rect2(-15 + lane % 2 * 4, lane * 5, 26, 0.5))
	await add_level(120.0, walls)
	add_target(Vector3(0, 0, -40))
	var horde := add_horde()
	fill(horde, 700, Vector3(0, 0, 43))
	return await _watch([horde], 100)


func mixed_sizes() -> Dictionary:
	await add_level(200.0)
	add_target(Vector3.ZERO)
	var hordes: Array[EnemyHorde] = [add_horde(), add_horde(&"player", 0.7), add_horde(&"player", 3.0)]
	fill(hordes[0], 3000, Vector3(0, 0, -45))
	fill(hordes[1], 300, Vector3(45, 0, 30))
	fill(hordes[2], 4, Vector3(-50, 0, 40))
	return await _watch(hordes, 40)


func two_armies() -> Dictionary:
	await add_level(200.0)
	var hordes: Array[EnemyHorde] = []
	for faction: StringName in [&"red", &"blue"]:
		hordes.append(add_horde(&"nobody"))
		hordes[-1].profile.faction = faction
		hordes[-1].profile.hostile_factions = [&"blue" if faction == &"red" else &"red"]
		fill(hordes[-1], 2000, Vector3(0, 0, 35 if faction == &"red" else -35))
	return await _watch(hordes, 40)


## Each is after a target that is behind the other.
func crossing() -> Dictionary:
	await add_level(240.0)
	var hordes: Array[EnemyHorde] = []
	for side: int in [1, -1]:
		add_target(Vector3(0, 0, -100 * side), str(side))
		hordes.append(add_horde(str(side)))
		fill(hordes[-1], 2000, Vector3(0, 0, 35 * side))
	return await _watch(hordes, 50)


## The worst overlap, how many of the first horde pass z = 0, and the longest pause in that.
func _watch(hordes: Array[EnemyHorde], seconds: int) -> Dictionary:
	var result := {overlap = 0.0, passed = 0, longest_pause = 0.0}
	var last_passed := 0
	for step in seconds * 10:
		await time_ticks(5)
		if step % 10 == 9:
			result.overlap = maxf(result.overlap as float, overlap(hordes))
		var passed := 0
		for at in hordes[0].get_positions():
			passed += int(at.z < 0.0)
		if passed > result.passed or passed == 0:
			result.passed = passed
			last_passed = step
		result.longest_pause = maxf(result.longest_pause as float, (step - last_passed) / 10.0)
	return result


func _mean_distance(horde: EnemyHorde) -> float:
	var sum := 0.0
	for at in horde.get_positions():
		sum += at.length()
	return sum / horde.get_alive_count()
