extends Node3D
## Fires at the nearest enemy, and counts gems. The blades, the aura and the waves are settings.

const Effects := preload("res://demo/shared/effects/effects.gd")
const Hud := preload("res://demo/shared/ui/hud.gd")
const Player := preload("res://demo/shared/player/player.gd")
const BOLT := preload("bolt.tscn")
const WINNING_TIME := 90.0
const REACH := 14.0
const MAGNET_RANGE := 4.5
const GEMS_IN_A_LEVEL := 20

var kills := 0
var gems := 0
var level := 1
var time := 0.0

var _reload_time := 0.0
var _blade_angle := 0.0

@onready var _effects: Effects = $Effects
@onready var _hud: Hud = $HUD
@onready var _player: Player = $Player
@onready var _wand: Node3D = $Player/Wand
@onready var _blades: AIDamageArea = $Player/Blades


func _ready() -> void:
	for horde: EnemyHorde in get_tree().get_nodes_in_group(&"horde"):
		horde.enemy_died.connect(func(_id: int, _at: Vector3) -> void: kills += 1)
	_player.health.died.connect(_end)


func _physics_process(delta: float) -> void:
	time += delta
	_blade_angle += (4.0 + level * 0.5) * delta
	_blades.global_rotation.y = _blade_angle
	_reload_time -= delta
	if _reload_time <= 0.0:
		_reload_time = 0.5
		_fire()
	_collect_gems(delta)
	_hud.show_meter("Level %d" % level, float(gems) / (GEMS_IN_A_LEVEL * level))
	_hud.show_status("%d s to go\n%d defeated" % [ceili(WINNING_TIME - time), kills])
	if time >= WINNING_TIME:
		_player.health.invulnerable = true
		_hud.announce_end("You survived")
		_end()


## One bolt for each level, each at an enemy of its own.
func _fire() -> void:
	for enemy in AIServer.find_enemies(_wand, REACH, level, AIServer.BY_NEAREST):
		var bolt: AIDamageArea = BOLT.instantiate()
		bolt.source = _player
		add_child(bolt)
		bolt.look_at_from_position(_wand.global_position, enemy.position as Vector3)


func _collect_gems(delta: float) -> void:
	for gem: Node3D in get_tree().get_nodes_in_group(&"gem"):
		var distance := gem.global_position.distance_to(_wand.global_position)
		if distance < 0.5:
			gem.queue_free()
			gems += 1
		elif distance < MAGNET_RANGE:
			gem.global_position = gem.global_position.move_toward(_wand.global_position, 12.0 * delta)
	if gems >= GEMS_IN_A_LEVEL * level:
		gems = 0
		level += 1
		_player.health.heal(60.0)
		_effects.ripple(_player.position, 6.0)
		_effects.play(&"chime")


func _end() -> void:
	set_physics_process(false)
	($EnemySpawner as EnemySpawner).stop()
