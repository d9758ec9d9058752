extends Node
## Each trial plays one generated map, and returns its figures.

const Yard := preload("res://bench/tactics/yard.gd")
const Rooms := preload("res://bench/tactics/rooms.gd")
const Level := preload("res://bench/level.gd")
const TICK := 1.0 / 60.0
const PLAIN := {use_cover = false}
const WALKING_SPEED := 3.5


## A soldier against a target that stands in the open, for 30 s from its first shot.
func lone(map_seed: int) -> Dictionary:
	var yard := Yard.new(map_seed, 50.0, [Vector2.ZERO, Vector2(0, 15)])
	await _open(yard)
	var player := yard.add_player(Vector3.ZERO)
	var brain := yard.add_fighter("soldier", Vector3(0, 0, 15))
	var hits: Array[float] = []
	brain.attack_hit.connect(func(_target: Node3D, _damage: float) -> void: hits.append(_now()))
	brain.take_damage(0.0, player)
	await _until(func() -> bool: return not hits.is_empty(), 15.0)
	var hidden := 0
	for tick in 1800:
		await get_tree().physics_frame
		hidden += int(not yard.is_in_view(brain.get_parent() as Node3D, Vector3.UP * 1.53))
	hits.append(_now())
	var gaps := range(1, hits.size()).map(func(it: int) -> float: return hits[it] - hits[it - 1])
	return {hidden = hidden / 1800.0, longest_gap = gaps.max() if gaps else 45.0}


## Four soldiers with cover and a squad against four without. The seeds go through every mix of
## shot, magazine, hits to a kill and yard, and the sides swap ends in each round of those.
func fight(map_seed: int) -> Dictionary:
	var mix := {
		shots = ["instant", "flying"][map_seed % 2],
		magazine = [0, 9][(map_seed >> 1) % 2],
		yard = ["walls", "houses"][(map_seed >> 2) % 2],
		hits = [3, 10, 25][(map_seed >> 3) % 3],
	}
	var arms := {
		attack_type = 1 + map_seed % 2, magazine_size = mix.magazine, max_health = mix.hits * 8.0
	}
	var ends: Array[Vector2] = [Vector2(-2, 16), Vector2(2, 16), Vector2(-2, -16), Vector2(2, -16)]
	var yard := Yard.new(map_seed, 50.0, ends, false, mix.yard == "houses")
	await _open(yard)
	var teams: Array[Array] = [[], []]
	for index in 8:
		var team := index % 2
		var sides := {faction = str(team), target_groups = [str(1 - team)], wander_radius = 0.0}
		var end := 16.0 if (team + floori(map_seed / 24.0)) % 2 else -16.0
		var settings := sides.merged(arms).merged({} if team == 0 else PLAIN)
		var brain := yard.add_fighter("soldier", Vector3(index - team - 3.0, 0.0, end), settings)
		brain.profile.corpse_removal = EnemyProfile.CORPSE_KEEP
		brain.squad = &"" if team else &"squad"
		teams[team].append(brain)
	var is_alive := func(brain: EnemyFSM) -> bool: return brain.get_state() != &"dead"
	var is_over := func() -> bool: return not (teams[0].any(is_alive) and teams[1].any(is_alive))
	for second in 90:
		# Each side is told where a foe is, whenever none of it has a target.
		for team in 2:
			var living := teams[team].filter(is_alive)
			if not living.any(
				func(brain: EnemyFSM) -> bool: return brain.get_current_target() != null
			):
				for brain: EnemyFSM in living:
					brain.add_threat(0.01, teams[1 - team].filter(is_alive)[0] as Node)
		if await _until(is_over, 1.0):
			break
	return mix.merged({won = int(teams[0].any(is_alive) and not teams[1].any(is_alive))})


## Two soldiers and a grenadier see a target step behind a wall, where it stays.
func flush(map_seed: int) -> Dictionary:
	var yard := Yard.new(map_seed, 50.0, [Vector2.ZERO, Vector2(0, 15), Vector2(3, 2)], true)
	await _open(yard)
	var player := yard.add_player(Vector3.ZERO)
	var hits: Array[float] = []
	for index in 3:
		var preset := "grenadier" if index == 2 and map_seed % 2 else "soldier"
		var brain := yard.add_fighter(preset, Vector3(index * 1.5 - 1.5, 0, 15))
		brain.squad = &"squad"
		brain.take_damage(0.0, player)
		brain.attack_hit.connect(func(_target: Node3D, _damage: float) -> void: hits.append(_now()))
	return {flushed = int(await _until(func() -> bool: return not hits.is_empty(), 20.0))}


## A leader walks 200 m and more through doorways, and turns back through every fourth.
func escort(map_seed: int) -> Dictionary:
	var rooms := Rooms.new(map_seed)
	await _open(rooms)
	var leader := Level.make_body()
	var body := Level.make_body()
	var brain := EnemyFSM.new()
	brain.profile = load(Yard.PRESETS % "companion").duplicate()
	brain.profile.catch_up_distance = 0.0
	brain.leader = leader
	leader.collision_mask = 5
	body.position.x = -2.0
	body.add_child(brain)
	rooms.add_child(leader)
	rooms.add_child(body)
	var stops: Array[Vector3] = []
	for index in rooms.way.size():
		stops.append(rooms.way[index])
		if index % 8 == 7:
			stops.append_array([rooms.way[index - 1], rooms.way[index]])
	var figures := {ticks = 0.0, near = 0.0, trapped = 0}
	for stop in stops:
		var deadline := _now() + leader.position.distance_to(stop) / WALKING_SPEED + 0.5
		while leader.position.distance_to(stop) > 0.1 and _now() < deadline:
			await get_tree().physics_frame
			leader.velocity = leader.position.direction_to(stop) * WALKING_SPEED
			leader.move_and_slide()
			figures.ticks += 1.0
			figures.near += float(
				body.position.distance_to(leader.position) <= brain.profile.follow_distance * 2.0
			)
		figures.trapped += int(_now() >= deadline)
	return {near = figures.near / figures.ticks, trapped = figures.trapped}


## The mean tick, in ms, of 200 soldiers against 8 targets. Even seeds have no cover or squads.
func crowd(map_seed: int) -> Dictionary:
	var posts: Array[Vector2] = []
	for index in 8:
		posts.append(Vector2.from_angle(index * TAU / 8.0) * 42.0)
	var yard := Yard.new(1, 140.0, posts)
	await _open(yard)
	var map := yard.get_navigation_map()
	for post in posts:
		var player := yard.add_player(Vector3(post.x, 0.0, post.y))
		for index in 25:
			var place := (
				player.position + Vector3.FORWARD.rotated(Vector3.UP, index * TAU / 25.0) * 17.0
			)
			var settings := {
				movement_mode = EnemyProfile.MOVEMENT_NAVMESH, use_cover = map_seed % 2 == 1
			}
			var at := NavigationServer3D.map_get_closest_point(map, place) * Vector3(1, 0, 1)
			var brain := yard.add_fighter("soldier", at, settings)
			brain.squad = str(post, floori(index / 5.0)) if map_seed % 2 else ""
			brain.take_damage(0.0, player)
	await _until(func() -> bool: return false, 1.0)
	var start := Time.get_ticks_usec()
	await _until(func() -> bool: return false, 15.0)
	return {tick = (Time.get_ticks_usec() - start) / 1000.0 / 900.0}


func _open(level: Level) -> void:
	for last in get_children():
		last.free()
	add_child(level)
	await level.until_synced()


func _now() -> float:
	return Engine.get_physics_frames() * TICK


func _until(condition: Callable, seconds: float) -> bool:
	var deadline := _now() + seconds
	while not condition.call() and _now() < deadline:
		await get_tree().physics_frame
	return condition.call()
