extends Node3D
## Fills a field with one kind of enemy, and moves what they are after.

const Field := preload("res://bench/horde/field.gd")
const SCRIPTS := {
	manual = preload("res://bench/horde/manual_chaser.gd"),
	tuned = preload("res://bench/horde/tuned_chaser.gd"),
}
const RADIUS := 0.3
const CHURN_TICKS := 30
const CHURN_COUNT := 30
const REBAKE_TICKS := 120
const LINK_TICKS := 60
const ALERT_TICKS := 40

var bodies: Array[CharacterBody3D] = []
## For each of the watchers in the "noticing" scenario, how long it took.
var notice_times: Array[float] = []

var _kind: String
var _field: Field
var _target := Node3D.new()
var _spawner := EnemySpawner.new()
var _lift: NavigationRegion3D
var _link: NavigationLink3D
var _ticks := 0


func _init(kind: String, field: Field) -> void:
	_kind = kind
	_field = field
	_target.add_to_group(&"player")
	add_child(_target)
	_spawner.autostart = false
	add_child(_spawner)
	if field.is_restless:
		_add_lift_and_link()


func populate(count: int) -> void:
	var profiles := [&"player", &"east", &"west"].map(chaser_profile)
	var prey := FleeProfile.new()
	prey.detect_range = 1000.0
	prey.safe_distance = 1000.0
	# These two are held against gliding chasers, and physics would hide what thinking costs.
	if _kind in ["planning", "running"]:
		prey.movement_mode = FleeProfile.MOVEMENT_NAVMESH
	if _kind == "running":
		prey.strategy = FleeProfile.STRATEGY_AWAY
	if _kind == "churn":
		_spawner.enemy_scene = _packed_enemy(profiles[0])
		_spawner.prewarm_count = count + CHURN_COUNT
	for at in _field.places(count):
		if _kind == "churn":
			_spawner.max_alive = 0
			bodies.append(_spawner.spawn_at(at))
			continue
		var body := Field.make_body(RADIUS)
		body.position = at
		if _kind in SCRIPTS:
			body.set_script(SCRIPTS[_kind])
			body.set(&"target", _target)
			body.collision_mask = 5 if _kind == "manual" else 1
		elif _kind == "battle":
			body.add_to_group(&"west" if at.x < 0.0 else &"east")
			body.add_child(_brain(EnemyFSM.new(), profiles[1 if at.x < 0.0 else 2]))
		elif _kind in ["fleeing", "planning", "running"]:
			body.add_child(_brain(FleeBrain.new(), prey))
		elif _kind == "targets":
			body.add_child(_brain_with_own_target(at, profiles[0]))
		elif _kind != "floor":
			body.add_child(_brain(EnemyFSM.new(), profiles[0]))
		bodies.append(body)
		add_child(body)
	if _kind == "churn":
		_start_churn(count)


## From the target, or in a battle from the line between the armies.
func mean_distance() -> float:
	var sum := 0.0
	for body in bodies:
		sum += absf(body.position.x) if _kind == "battle" else body.position.length()
	return sum / bodies.size()


func _physics_process(delta: float) -> void:
	_ticks += 1
	_target.position = Vector3.FORWARD.rotated(Vector3.UP, _ticks * delta * 1.2) * 2.0
	if _lift:
		_lift.position.y = 2.5 - 2.0 * cos(_ticks * delta * 2.0)
		_link.enabled = floori(_ticks / float(LINK_TICKS)) % 2 == 0
	match _kind:
		"floor":
			var pull := 1.0 - 0.05 * delta
			for body in bodies:
				body.position *= pull
		"fleeing", "planning", "running":
			# It tours the field at a run, so that some animals always have to plan in earnest.
			_target.position = Vector3.FORWARD.rotated(Vector3.UP, _ticks * delta * 0.16) * 25.0
		"churn":
			if _ticks % CHURN_TICKS == 0:
				for index in CHURN_COUNT:
					_spawner.despawn(bodies.pop_front())
			if _ticks % REBAKE_TICKS == 0:
				_field.rebake()
		"alerts":
			if _ticks % ALERT_TICKS == 0:
				_call_alarm()
		"noticing":
			if _ticks % 7 == 0:
				_time_a_watcher(bodies[_ticks % bodies.size()].position)


## The lift docks at the field's edge whenever it is down. The link leads past a few blocks.
func _add_lift_and_link() -> void:
	_lift = NavigationRegion3D.new()
	_lift.navigation_mesh = Field.square(4.0)
	_lift.position.x = _field.side / 2.0 + 1.6
	add_child(_lift)
	_link = NavigationLink3D.new()
	_link.start_position = Vector3(0.5, 0.0, 0.25) * _field.side - Vector3.RIGHT
	_link.end_position = _link.start_position + Vector3.LEFT * _field.side / 16.0
	add_child(_link)


func chaser_profile(group: StringName) -> EnemyProfile:
	var profile := EnemyProfile.new()
	profile.target_groups = [group]
	profile.sight_range = 1000.0
	profile.lose_range = 1000.0
	profile.field_of_view = 360.0
	profile.attack_damage = 0.0
	# The scripts cast no rays either. With rays on, the horde competes for the ray budget.
	profile.require_line_of_sight = _kind == "noticing"
	if _kind == "volleys":
		profile.attack_type = EnemyProfile.ATTACK_PROJECTILE
		profile.attack_range = 200.0
		profile.turn_speed = 0.0
		profile.sight_mask = 0
	if _kind == "alerts":
		profile.alert_range = 8.0
		profile.memory_time = 0.0
	if _kind != "physics":
		profile.movement_mode = EnemyProfile.MOVEMENT_NAVMESH
	if _kind == "flying":
		profile.movement_mode = EnemyProfile.MOVEMENT_FLYING
	return profile


func _brain(brain: Node3D, profile: Resource) -> Node3D:
	brain.set(&"profile", profile)
	brain.set(&"random_seed", bodies.size() + 1)
	return brain


func _brain_with_own_target(at: Vector3, profile: EnemyProfile) -> Node3D:
	var target := Node3D.new()
	target.position = at.rotated(Vector3.UP, PI / 2.0) * 0.7
	add_child(target)
	var brain := _brain(EnemyFSM.new(), profile)
	brain.set(&"target", target)
	return brain


## The target vanishes and is found again, so that everyone calls and listens.
func _call_alarm() -> void:
	AIServer.set_visibility(_target, 1.0 - AIServer.get_visibility(_target))


func _packed_enemy(profile: EnemyProfile) -> PackedScene:
	var body := Field.make_body(RADIUS)
	var brain := EnemyFSM.new()
	brain.profile = profile
	body.add_child(brain)
	for child in body.get_children():
		child.owner = body
	var scene := PackedScene.new()
	scene.pack(body)
	body.free()
	return scene


func _start_churn(count: int) -> void:
	_spawner.random_seed = 1
	_spawner.max_alive = count + CHURN_COUNT
	_spawner.area_size = Vector2.ONE * _field.side
	_spawner.batch_size = CHURN_COUNT
	_spawner.spawn_interval = CHURN_TICKS / 60.0
	_spawner.spawn_delay = 0.25
	_spawner.enemy_spawned.connect(func(body: CharacterBody3D) -> void: bodies.append(body))
	_spawner.start()


## An idle enemy with default senses, and someone who steps into its view some time later.
func _time_a_watcher(at: Vector3) -> void:
	var watcher := Node3D.new()
	var brain := EnemyFSM.new()
	var intruder := Node3D.new()
	watcher.position = Vector3(at.x, 0.0, -_field.side / 2.0 + 1.0)
	watcher.rotation.y = PI / 2.0
	intruder.position = Vector3.UP * 100.0
	brain.target = intruder
	watcher.add_child(brain)
	add_child(watcher)
	add_child(intruder)
	for tick in 20:
		await get_tree().physics_frame
	intruder.position = watcher.position + Vector3.LEFT * 6.0
	var start := _ticks
	await brain.target_acquired
	notice_times.append((_ticks - start + 1) / 60.0)
	watcher.queue_free()
	intruder.queue_free()
