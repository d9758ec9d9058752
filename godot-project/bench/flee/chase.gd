extends Node3D
## One chase: a FleeBrain on a capsule, against scripted hunters.

const Hunter := preload("res://bench/flee/hunter.gd")
const Level := preload("res://bench/level.gd")
const LIMIT := 60.0
const CATCH_DISTANCE := 1.0
const TRACK_TICKS := 12

var brain := FleeBrain.new()
var survived := 0.0
## The prey's speed over the ground in its fastest tick.
var top_speed := 0.0
## The prey's, then each hunter's.
var tracks: Array[PackedVector2Array] = []

var _runners: Array[Node3D] = []


func _init(starts: Array[Vector3], strategy: int, speed_ratio: float, leading: bool) -> void:
	var prey := Level.make_body()
	brain.profile = FleeProfile.new()
	brain.profile.strategy = strategy
	brain.profile.run_speed = Hunter.SPEED * speed_ratio
	brain.random_seed = hash(starts) + 1
	prey.add_child(brain)
	_runners.append(prey)
	for index in starts.size() - 1:
		var hunter := Hunter.new()
		hunter.prey = prey
		hunter.leads = leading
		hunter.add_to_group(&"player")
		_runners.append(hunter)
	for index in starts.size():
		_runners[index].position = starts[index]
		add_child(_runners[index])
		tracks.append(PackedVector2Array())
	prey.position.y -= 0.2


func widen_ranges() -> void:
	brain.profile.detect_range = 200.0
	brain.profile.safe_distance = 200.0


func run() -> void:
	var delta := get_physics_process_delta_time()
	var prey := _runners[0]
	var ticks := 0
	while ticks * delta < LIMIT - delta / 2.0 and not _is_caught():
		if ticks % TRACK_TICKS == 0:
			_mark_tracks()
		var before := prey.position
		await get_tree().physics_frame
		top_speed = maxf(top_speed, ((prey.position - before) * Vector3(1, 0, 1)).length() / delta)
		ticks += 1
	_mark_tracks()
	survived = snappedf(ticks * delta, 0.01)


func _mark_tracks() -> void:
	for index in _runners.size():
		tracks[index].append(Vector2(_runners[index].position.x, _runners[index].position.z))


func _is_caught() -> bool:
	for index in range(1, _runners.size()):
		# The hunters float on the navmesh, so height only tells the floors apart.
		var offset := _runners[index].position - _runners[0].position
		if Vector2(offset.x, offset.z).length() <= CATCH_DISTANCE and absf(offset.y) < 1.5:
			return true
	return false
