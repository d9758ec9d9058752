extends Node2D
## Swings the sword, opens the doors and ends at the chest. Nothing here is baked, or steers.

const Hud := preload("res://demo/shared/ui/hud.gd")
const Player := preload("res://demo/shared/player/player_2d.gd")
const FLOOR := Vector2i(0, 0)
## In pixels.
const ARM_LENGTH := 40.0
const SWING_NOISE := 160.0

@onready var _hud: Hud = $HUD
@onready var _tiles: TileMapLayer = $Tiles
@onready var _player: Player = $World/Player
@onready var _sword: AIDamageArea2D = $World/Player/Sword
@onready var _chest: Node2D = $World/Chest


func _ready() -> void:
	for door: AIDoor2D in $Doors.get_children():
		door.open_requested.connect(door.set_is_open.bind(true).unbind(1))
		var cell := _tiles.local_to_map(door.position)
		door.toggled.connect(_tiles.set_cell.bind(cell, 0, FLOOR).unbind(1))


func _physics_process(_delta: float) -> void:
	if _player.health.is_dead():
		return
	if Input.is_action_pressed(&"fire") and not _player.is_attacking():
		_player.show_move("attack")
		_sword.rotation = _player.facing.angle()
		_sword.reset()
		AIServer.make_noise(_player.position, SWING_NOISE, _player)
	_sword.monitoring = _player.is_attacking()
	for door: AIDoor2D in $Doors.get_children():
		door.is_open = door.is_open or door.position.distance_to(_player.position) < ARM_LENGTH
	if _chest.position.distance_to(_player.position) < ARM_LENGTH:
		_player.health.invulnerable = true
		_hud.announce_end("The treasure is yours")
		set_physics_process(false)
