extends SceneTree
## Stages each kind of attack, and saves its picture for the manual. Run it as pictures.gd.

const Level := preload("res://bench/level.gd")
const ADDON := "res://addons/enemy_ai/"
const SIZE := Vector2i(640, 360)
const STAGES: Array[String] = [
	"duellist", "charger", "bomber", "slime", "turret", "warden", "effects", "elites"
]

var _hero: Node3D
var _camera: Camera3D


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	RenderingServer.render_loop_enabled = false
	await process_frame
	for title in STAGES:
		await _open()
		await call("_play_" + title)
		RenderingServer.render_loop_enabled = true
		await _wait(2.0 / 60.0)
		RenderingServer.render_loop_enabled = false
		var image := root.get_texture().get_image()
		image.resize(SIZE.x, SIZE.y, Image.INTERPOLATE_LANCZOS)
		image.save_png(arguments[0].path_join("attacks_%s.png" % title))
		unload_current_scene()
	quit()


func _play_duellist() -> void:
	var brain := _enemy("duellist", Vector3(2, 0, 0))
	await _wait(0.1)
	brain.take_damage(24.0, _hero)
	brain.order_attack(_hero, &"attack")
	await brain.attack_finished
	brain.take_damage(17.0, _hero)
	await _wait(0.3)
	_look(brain.global_position.lerp(_hero.position, 0.5), 4.5)


func _play_charger() -> void:
	_look(Vector3(-1.5, 0, 0), 9.0)
	await _order(_enemy("charger", Vector3(4.5, 0, -1)), &"charge", 0.5)


func _play_bomber() -> void:
	_look(Vector3(-1, -0.5, 0.5), 7.5)
	_enemy("bomber", Vector3(6, 0, -3))
	await _order(_enemy("bomber", Vector3(0, 0, 0)), &"attack", 0.55)


func _play_slime() -> void:
	_look(Vector3(-0.5, 0, 0), 5.0)
	_enemy("slime", Vector3(4.5, 0, -2))
	var brain := _enemy("slime", Vector3(1.5, 0, 0.5))
	await _wait(0.1)
	brain.take_damage(999.0, _hero)
	await _wait(0.7)


func _play_turret() -> void:
	_look(Vector3(0.5, 0, 0), 11.0)
	await _order(_enemy("turret", Vector3(3, 0, 0)), &"ring", 1.0)
	await _order(current_scene.find_child("EnemyFSM", true, false) as EnemyFSM, &"spiral", 1.5)


func _play_warden() -> void:
	_look(Vector3(1, 2.0, 0), 11.5)
	var brain := _enemy("warden", Vector3(7, 0, -1))
	await _order(brain, &"pounce", 0.6)
	brain.take_damage(240.0, _hero)
	await _wait(0.45)


func _play_effects() -> void:
	_look(Vector3(1.8, 0.5, 0), 5.4)
	_hero.hide()
	_hero.position = Vector3(2, 0, 9)
	var titles: Array[String] = ["burn", "poison", "slow", "stun", "fear"]
	for index in titles.size():
		var brain := _enemy("duellist", Vector3(index * 1.6 - 1.2, 0, 0))
		brain.move_body = false
		await _wait(0.05)
		var effect: AIEffect = load(ADDON + "presets/effects/%s.tres" % titles[index])
		brain.get_health().apply_effect(effect, null)
	await _wait(1.1)


func _play_elites() -> void:
	_look(Vector3(3, 0.5, -1), 9.5)
	var horde: EnemyHorde = load(ADDON + "scenes/horde.tscn").instantiate()
	horde.get_node(^"EnemySpawner").free()
	horde.random_seed = 1
	horde.cast_shadows = true
	horde.add_child(AIOverhead.new())
	current_scene.add_child(horde)
	var titles := {7: "elite", 18: "elite", 28: "giant", 2: "swift", 12: "swift"}
	for index in 40:
		var path := ADDON + "presets/variants/%s.tres" % titles.get(index, "")
		var at := Vector3(5 + floorf(index / 5.0) * 1.3, 0, index % 5 * 1.4 - 4)
		horde.spawn_variant(at, load(path) as AIVariant if index in titles else null)
	await _wait(1.2)
	horde.damage_sphere(Vector3(3, 1, -1), 2.0, 12.0, _hero)
	await _wait(0.3)


func _open() -> void:
	var level := Level.new()
	level.add_floor(60.0)
	level.navigation_mesh = level.bake()
	root.add_child(level)
	current_scene = level
	var ground := CSGBox3D.new()
	ground.size = Vector3(400, 1, 400)
	ground.position.y = -0.5
	ground.material = load("res://demo/shared/materials/paving.tres")
	_camera = Camera3D.new()
	_camera.fov = 50.0
	_hero = load("res://demo/showcase/models/hero_model.tscn").instantiate()
	_hero.position = Vector3(-3, 0, 1)
	_hero.rotation.y = 1.7
	_hero.add_to_group(&"player")
	_hero.add_child(AIHealth.new())
	for node: Node in [ground, _camera, _hero, load("res://demo/shared/day.tscn").instantiate()]:
		level.add_child(node)
	(_hero.get_node(^"AnimationPlayer") as AnimationPlayer).play(&"idle")
	await level.until_synced()


func _look(at: Vector3, distance: float) -> void:
	var aim := at + Vector3.UP * 0.8
	_camera.look_at_from_position(aim + Vector3(-0.1, 0.6, 0.85) * distance, aim)


func _enemy(title: String, at: Vector3) -> EnemyFSM:
	var body: Node3D = load(ADDON + "scenes/%s.tscn" % title).instantiate()
	var brain: EnemyFSM = body.get_node(^"EnemyFSM")
	brain.random_seed = 1
	body.position = at
	current_scene.add_child(body)
	return brain


func _order(brain: EnemyFSM, attack_name: StringName, seconds: float) -> void:
	brain.order_attack(_hero, attack_name)
	await brain.attack_started
	await _wait(seconds)


func _wait(seconds: float) -> void:
	for tick in roundi(seconds * 60.0):
		await process_frame
