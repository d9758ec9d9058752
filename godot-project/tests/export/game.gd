extends Node3D
## The main scene of an exported game that uses every ready-made scene.
## They take turns: together, the companion lures enemies away and a crowd shuts out the last.

const Build = preload("res://tests/support/build.gd")
const SCENES = "res://addons/enemy_ai/scenes/"
const SCENE_COUNT = 21
const PEACEFUL = ["companion.tscn", "rabbit.tscn"]
const TURN_SECONDS = 15

var _player = Build.capsule()
var _attackers = {}


func _ready():
	add_child(Build.level(40, []))
	var health = Build.with(AIHealth.new(), {max_health = 100000})
	health.damaged.connect(_note_attacker)
	_player.add_child(health)
	_player.add_to_group("player")
	add_child(_player)
	var files = Array(ResourceLoader.list_directory(SCENES)).filter(
		func(file): return file.ends_with(".tscn")
	)
	for file in files:
		await _play_turn(SCENES + file)
	var wrong = files.filter(func(file): return _attackers.has(SCENES + file) == (file in PEACEFUL))
	var is_right = OS.has_feature("template") and files.size() == SCENE_COUNT and wrong.is_empty()
	if not is_right:
		print("Of %d scenes, these behaved wrongly: %s" % [files.size(), wrong])
	print(
		"ok " if is_right else "not ok ",
		"debug" if OS.is_debug_build() else "release",
		".all_but_the_rabbit_and_the_companion_attack"
	)
	print("finished")
	get_tree().quit()


func _play_turn(path):
	var enemies = _horde(path) if path.get_file() == "horde.tscn" else _spawner(path)
	add_child(enemies)
	var timer = get_tree().create_timer(TURN_SECONDS)
	while timer.time_left > 0 and not _attackers.has(path):
		await get_tree().process_frame
	enemies.queue_free()


func _horde(path):
	var horde = load(path).instantiate()
	horde.random_seed = 1
	Build.with(
		horde.get_node("EnemySpawner"), {max_alive = 3, min_player_distance = 0, random_seed = 1}
	)
	return horde


func _spawner(path):
	var spawner = Build.with(
		EnemySpawner.new(), {enemy_scene = load(path), max_alive = 1, area_size = Vector2(12, 12)}
	)
	spawner.random_seed = 1
	spawner.enemy_spawned.connect(func(body): body.get_node("AIHealth").take_damage(1, _player))
	return spawner


func _note_attacker(_amount, source):
	# A shot can outlive the turn of the one who fired it.
	if source:
		_attackers[source.scene_file_path] = true
