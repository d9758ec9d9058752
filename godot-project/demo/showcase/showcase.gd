extends Node3D
## Leads the player through the stages, and puts the enemies' signals on the screen.

const Effects := preload("res://demo/shared/effects/effects.gd")
const Hud := preload("res://demo/shared/ui/hud.gd")
const Player := preload("res://demo/shared/player/player.gd")
const Stage := preload("stage.gd")
const HOLDING_TIME := 25.0
const LINES := {
	&"spotted": "There!",
	&"flanking": "Going round!",
	&"flanked": "I'm flanked!",
	&"suppressing": "Covering!",
	&"reloading": "Reloading!",
	&"grenade": "Grenade!",
}

var is_won := false

var _held_time := 0.0

@onready var _effects: Effects = $Effects
@onready var _hud: Hud = $HUD
@onready var _player: Player = $Player
@onready var _companion: EnemyFSM = $Companion/EnemyFSM
@onready var _horde: EnemyHorde = $EnemyHorde
@onready var _last_stage: Stage = $Stages/Horde


func _ready() -> void:
	for stage: Stage in $Stages.get_children():
		stage.started.connect(_on_stage_started.bind(stage))
		stage.cleared.connect(_on_stage_cleared)
	for guard: EnemyFSM in $Guards.find_children("*", "EnemyFSM"):
		guard.target_acquired.connect(_effects.play.bind(&"alert").unbind(1))
	for spawner: EnemySpawner in $Stages/Squad.find_children("*", "EnemySpawner"):
		spawner.enemy_spawned.connect(_listen_to)
	$Stages/Squad.started.connect(_companion.set_leader.bind(_player))
	_companion.get_health().invulnerable = true


func _physics_process(delta: float) -> void:
	var is_sneaking := Input.is_action_pressed(&"sneak")
	AIServer.set_visibility(_player, 0.5 if is_sneaking else 1.0)
	_player.speed = 2.4 if is_sneaking else 5.5
	if _last_stage.has_started and not is_won and not _player.health.is_dead():
		_held_time += delta
		_hud.show_meter("Hold out", _held_time / HOLDING_TIME)
		_hud.show_status("%d ghouls" % _horde.get_alive_count())
		if _held_time >= HOLDING_TIME:
			_win()


func _on_stage_started(stage: Stage) -> void:
	_hud.announce(stage.title)
	(_hud.get_node(^"%Hint") as Label).text = stage.hint
	_effects.play(&"horn")
	if stage == _last_stage:
		create_tween().tween_property($Camera, ^"fov", 68.0, 3.0).set_trans(Tween.TRANS_SINE)


func _on_stage_cleared() -> void:
	_hud.announce("The gate is open")
	_effects.play(&"chime")
	_player.health.heal(_player.health.max_health)


func _listen_to(soldier: Node3D) -> void:
	var brain: EnemyFSM = soldier.get_node(^"EnemyFSM")
	brain.callout.connect(_say.bind(soldier))


func _say(kind: StringName, speaker: Node3D) -> void:
	var label := Label3D.new()
	label.text = LINES.get(kind, "")
	label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
	label.no_depth_test = true
	label.font_size = 96
	label.outline_size = 28
	label.position = speaker.global_position + Vector3.UP * 2.6
	add_child(label)
	var rise := label.create_tween()
	rise.tween_property(label, ^"position:y", label.position.y + 0.8, 1.1)
	rise.tween_callback(label.queue_free)


func _win() -> void:
	is_won = true
	for spawner: EnemySpawner in _last_stage.find_children("*", "EnemySpawner"):
		spawner.stop()
	_horde.damage_sphere(_player.position, 200.0, 1000.0, _player)
	_effects.ripple(_player.position, 40.0)
	_effects.play(&"chime")
	_hud.meter.hide()
	_hud.show_status("%d ghouls" % _horde.get_alive_count())
	_hud.announce_end("You held out")
