extends Node3D
## Sets the horde's size and movement mode, and reports what it costs.

const Crowd := preload("res://demo/horde/crowd.gd")
const Hud := preload("res://demo/shared/ui/hud.gd")
## Every imp shares this, so one edit reaches them all.
const PROFILE := preload("res://demo/horde/imp.tres")
const STATUS := "%d enemies\n[color=gold]AI tick %.2f ms[/color]"
const SLIDER_JUMP := 500
const SMOOTHING := 0.1

var tick_time := 0.0

var _usual_steps := Engine.max_physics_steps_per_frame

@onready var _crowd: Crowd = $Crowd
@onready var _hud: Hud = $HUD
@onready var _spawner: EnemySpawner = $EnemySpawner
@onready var _count: HSlider = %Count
@onready var _physics_switch: CheckButton = %PhysicsSwitch


func _ready() -> void:
	# When a horde is too much for the machine, the game should slow down and not lock up.
	Engine.max_physics_steps_per_frame = 2
	_set_count(_count.value)
	_use_physics(_physics_switch.button_pressed)


func _exit_tree() -> void:
	Engine.max_physics_steps_per_frame = _usual_steps


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"more_enemies"):
		_count.value += SLIDER_JUMP
	elif event.is_action_pressed(&"fewer_enemies"):
		_count.value -= SLIDER_JUMP
	elif event.is_action_pressed(&"switch_mode"):
		_physics_switch.button_pressed = not _physics_switch.button_pressed


func _process(_delta: float) -> void:
	tick_time = lerpf(
		tick_time, Performance.get_custom_monitor("Enemy AI/Tick time (ms)"), SMOOTHING
	)
	_hud.show_status(STATUS % [_spawner.get_alive_count(), tick_time])


func _set_count(count: float) -> void:
	_spawner.max_alive = int(count)
	for body: Node3D in _crowd.bodies.keys().slice(int(count)):
		_spawner.despawn(body)


func _use_physics(is_on: bool) -> void:
	PROFILE.set_movement_mode(
		EnemyProfile.MOVEMENT_PHYSICS if is_on else EnemyProfile.MOVEMENT_NAVMESH
	)
