extends Node2D
## Fires at the nearest enemy, and counts gems. The field has no end, and the hordes are settings.

const Hud := preload("res://demo/shared/ui/hud.gd")
const Player := preload("res://demo/shared/player/player_2d.gd")
const BOLT := preload("bolt.tscn")
const WINNING_TIME := 90.0
const GEMS_IN_A_LEVEL := 12
## In pixels.
const REACH := 320.0
const MAGNET_RANGE := 130.0

var kills := 0
var gems := 0
var time := 0.0

@onready var _hud: Hud = $HUD
@onready var _player: Player = $World/Player
@onready var _blades: AIDamageArea2D = $World/Player/Blades
@onready var _reload: Timer = $Reload


func _ready() -> void:
	for horde: EnemyHorde2D in get_tree().get_nodes_in_group(&"horde"):
		horde.enemy_died.connect(func(_id: int, _at: Vector2) -> void: kills += 1)
	_reload.timeout.connect(_fire)
	_player.health.died.connect(_end)


func _physics_process(delta: float) -> void:
	time += delta
	_blades.rotate((4.0 + level() * 0.5) * delta)
	for gem: Node2D in get_tree().get_nodes_in_group(&"gem"):
		if gem.position.distance_to(_player.position) < MAGNET_RANGE:
			_attract(gem, delta)
	_hud.show_meter("Level %d" % level(), fmod(sqrt(float(gems) / GEMS_IN_A_LEVEL), 1.0))
	_hud.show_status("%d s to go\n%d defeated" % [ceili(WINNING_TIME - time), kills])
	if time >= WINNING_TIME:
		_player.health.invulnerable = true
		_hud.announce_end("You survived")
		_end()


func level() -> int:
	return 1 + floori(sqrt(float(gems) / GEMS_IN_A_LEVEL))


func _attract(gem: Node2D, delta: float) -> void:
	gem.position = gem.position.move_toward(_player.position, 400.0 * delta)
	if gem.position == _player.position:
		gem.queue_free()
		gems += 1
		_player.health.heal(1.0)


func _fire() -> void:
	for enemy in AIServer.find_enemies(_player, REACH, level()):
		var bolt: AIDamageArea2D = BOLT.instantiate()
		bolt.source = _player
		bolt.position = _player.position
		bolt.rotation = _player.position.angle_to_point(enemy.position as Vector2)
		add_child(bolt)


func _end() -> void:
	set_physics_process(false)
	_reload.stop()
	for spawner: EnemySpawner2D in $Spawners.get_children():
		spawner.stop()
