extends Node3D
## Fires the players' weapons on every peer, and shows this peer's own player.

const Effects := preload("res://demo/shared/effects/effects.gd")
const Hud := preload("res://demo/shared/ui/hud.gd")
const Partner := preload("res://demo/coop/partner.gd")
const Session := preload("res://demo/coop/session.gd")
const REACH := 18.0
const DAMAGE := 25.0
const BLAST_RADIUS := 1.6
const TICKS_A_SHOT := 12
const STATUS := "%s\nPlayers %d\n[color=#a5e07a]Ghouls %d[/color]"

var _connection := "Playing alone"

@onready var _effects: Effects = $Effects
@onready var _hud: Hud = $HUD
@onready var _horde: EnemyHorde = $Horde
@onready var _players: Node3D = $Players
@onready var _session: Session = $Session
@onready var _address: LineEdit = %Address


func _ready() -> void:
	%Host.pressed.connect(func() -> void: _session.host(_address.text))
	%Join.pressed.connect(func() -> void: _session.join(_address.text))


func _physics_process(_delta: float) -> void:
	_hud.show_status(STATUS % [_connection, _players.get_child_count(), _horde.get_alive_count()])
	if Engine.get_physics_frames() % TICKS_A_SHOT == 0:
		for player: Partner in _players.get_children():
			if player.is_firing and not player.health.is_dead():
				_shoot(player)


func _shoot(player: Partner) -> void:
	var from := player.aim.global_position
	var end := from + player.aim_direction * REACH
	var ray := PhysicsRayQueryParameters3D.create(from, end, 5)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	end = hit.get("position", end)
	var ghoul := _horde.intersect_ray(from, end)
	if ghoul:
		end = ghoul.position
		_horde.damage_sphere(end, BLAST_RADIUS, DAMAGE, player)
	elif hit and hit.collider.has_node(^"EnemyFSM"):
		hit.collider.get_node(^"EnemyFSM").take_damage(DAMAGE, player)
	player.perform(&"attack")
	_effects.trace_shot(from, end)


func _on_session_changed(text: String) -> void:
	_connection = text
	_address.release_focus()
	%Lobby.visible = text not in ["Hosting", "Joining", "Joined"]


func _on_player_entered(player: Partner) -> void:
	await player.ready
	if player.is_own:
		_hud.show_health(player.health)
		$Camera.subject = player
		player.tree_exiting.connect($Camera.set.bind(&"subject", _players))
