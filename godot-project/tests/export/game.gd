extends Node3D
## The main scene of an exported game that uses every ready-made scene.

const Build = preload("res://tests/support/build.gd")
const SCENES = "res://addons/enemy_ai/scenes/"


func _ready():
	add_child(Build.level(40, []))
	var player = Build.capsule()
	var health = Build.with(AIHealth.new(), {max_health = 100000})
	player.add_child(health)
	player.add_to_group("player")
	add_child(player)
	var attackers = {}
	health.damaged.connect(func(_amount, source): attackers[source.scene_file_path] = true)
	var files = ResourceLoader.list_directory(SCENES)
	for file in Array(files).filter(func(name): return name.ends_with(".tscn")):
		if file == "horde.tscn":
			var horde = load(SCENES + file).instantiate()
			Build.with(horde.get_node("EnemySpawner"), {max_alive = 3, min_player_distance = 0})
			add_child(horde)
			continue
		var spawner = Build.with(
			EnemySpawner.new(), {enemy_scene = load(SCENES + file), max_alive = 1}
		)
		spawner.enemy_spawned.connect(_provoke.bind(player))
		add_child(
			Build.with(spawner, {area_size = Vector2(12, 12), random_seed = get_child_count()})
		)
	await get_tree().create_timer(15).timeout
	var kind = "debug" if OS.is_debug_build() else "release"
	var is_exported = OS.has_feature("template")
	print(
		"ok " if is_exported and attackers.size() == 13 else "not ok ",
		kind,
		".all_but_the_rabbit_and_the_companion_attack"
	)
	print("finished")
	get_tree().quit()


func _provoke(body, player):
	body.get_node("AIHealth").take_damage(1, player)
