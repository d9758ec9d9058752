extends SceneTree
## Runs the scenario that is named after "--", with the numbers that follow, and prints JSON.

const Level := preload("res://bench/level.gd")
const Rig := preload("res://bench/rig.gd")
const RADIUS := 0.3


func _initialize() -> void:
	var arguments := Array(OS.get_cmdline_user_args())
	var numbers := arguments.slice(1).map(func(text: String) -> int: return int(text))
	seed(1)
	await physics_frame
	print("result ", JSON.stringify(await callv(arguments[0] as String, numbers)))
	quit()


## A square floor, with walls that are given on the ground plane.
func add_level(side: float, walls: Array[Rect2] = []) -> void:
	var level := Level.new()
	level.add_floor(side)
	for wall in walls:
		level.add_wall(wall.get_center(), wall.size)
	level.navigation_mesh = level.bake()
	root.add_child(level)
	await level.until_synced()


func add_target(at: Vector3, group := &"player") -> Node3D:
	var target := Node3D.new()
	target.position = at
	target.add_to_group(group)
	root.add_child(target)
	return target


## Above the middle of the level, on a screen of 1,920 by 1,080 pixels.
func add_camera() -> void:
	root.size = Vector2i(1920, 1080)
	var camera := Camera3D.new()
	camera.position.y = 10.0
	root.add_child(camera)


## It knows where its targets are, and does no harm.
func chaser_profile(group := &"player") -> EnemyProfile:
	var profile := EnemyProfile.new()
	profile.target_groups = [group]
	profile.sight_range = 1000.0
	profile.lose_range = 1000.0
	profile.field_of_view = 360.0
	profile.require_line_of_sight = false
	profile.attack_damage = 0.0
	return profile


func add_horde(group := &"player", radius := RADIUS) -> EnemyHorde:
	var horde := EnemyHorde.new()
	horde.profile = chaser_profile(group)
	horde.radius = radius
	horde.random_seed = 1
	horde.model = Rig.scene()
	root.add_child(horde)
	return horde


## In a square, four radii apart.
func fill(horde: EnemyHorde, count: int, centre: Vector3) -> void:
	var across := ceili(sqrt(count))
	for index in count:
		var cell := Vector3(index % across, 0.0, floorf(index / float(across)))
		horde.spawn(centre + (cell - Vector3(across, 0.0, across) / 2.0) * horde.radius * 4.0)


## In milliseconds. A tick is the time from one physics frame to the next.
func time_ticks(count: int, each_tick := Callable()) -> PackedFloat64Array:
	var times := PackedFloat64Array()
	await physics_frame
	for tick in count:
		if each_tick:
			each_tick.call(tick)
		var start := Time.get_ticks_usec()
		await physics_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	return times


## The percentage of them that is more than half a radius inside another.
func overlap(hordes: Array[EnemyHorde]) -> float:
	var inside := 0
	var count := 0
	for horde in hordes:
		count += horde.get_alive_count()
		for at in horde.get_positions():
			var touched := 0
			for other in hordes:
				var reach := horde.radius - minf(horde.radius, other.radius) / 2.0
				touched += other.get_ids_in_sphere(at + Vector3.UP, reach).size()
			inside += int(touched > 1)
	return inside * 100.0 / count
