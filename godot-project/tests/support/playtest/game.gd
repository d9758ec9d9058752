extends Node3D
## Plays one plan as a cheating player would, and watches what must always be true.

const Build = preload("res://tests/support/build.gd")
const Subject = preload("res://tests/support/subject.gd")
const Arena = preload("arena.gd")
const Plan = preload("plan.gd")
const TICK = 1.0 / 60.0
const TICKS_A_LOOK = 6
const PLAYER_SPEED = 4.5
const EYES = Vector3.UP * 1.53
const LEASH = 6.0
const FLIER_HEIGHT = 0.8
## Seconds: the longest that a walker is off the ground, and that one who is shot stays calm.
const LONGEST_FLIGHT = 1.8
const LONGEST_CALM = 1.5
## Metres: one who waits its turn is this near to the player, unless it stands in a line. One
## who has withdrawn is this far.
const QUEUE = 5.0
const SAFE_DISTANCE = 9.0

## The rule that was broken first, and how.
var broken = ""
var details = ""

var _plan
var _profile
var _arena
var _player
var _horde
var _enemies = []
var _time = 0.0
## By enemy: when it was last on the ground.
var _grounded = {}
var _homes = {}


func _init(plan):
	_plan = plan
	_profile = load(Plan.PRESETS + plan.preset).duplicate()
	_profile.max_health = 1e5
	if _is_prey():
		_profile.die_on_touch = false
		return
	if plan.form == "glider" and not _flies():
		_profile.movement_mode = EnemyProfile.MOVEMENT_NAVMESH
	if plan.ending == "leash":
		Build.with(_profile, {leash_distance = LEASH, leash_heals = plan.seed % 2 == 0})
	_profile.attacks = _profile.attacks.filter(func(attack): return attack.summon_count == 0)
	var surviving = func(attack): return Build.with(attack.duplicate(), {self_destructs = false})
	_profile.attacks = _profile.attacks.map(surviving)
	# What a horde would only warn of.
	for setting in ["use_cover", "attack_makes_hitbox", "stance"] if plan.form == "horde" else []:
		_profile.set(setting, EnemyProfile.new().get(setting))


## False if the plan has no room for its players.
func set_up():
	_arena = Arena.new(_plan)
	add_child(_arena, true)
	while not _arena.is_synced():
		await _tick()
	var places = ([_plan.post] + _plan.enemies).map(_arena.floor_near)
	if null in places:
		return false
	_player = Build.with(Build.capsule(places[0]), {name = "Player", collision_layer = 2})
	_player.add_to_group("enemy" if "companion" in _plan.preset else "player", true)
	_player.add_child(Build.with(AIHealth.new(), {name = "AIHealth", max_health = 1e7}))
	add_child(_player)
	if _plan.form == "horde" and not _is_prey():
		var settings = {name = "Horde", profile = _profile, random_seed = _plan.seed + 1}
		_horde = Build.with(EnemyHorde.new(), settings)
		_horde.height = FLIER_HEIGHT if _flies() else _horde.height
		add_child(_horde)
	if not _is_wave():
		_enemies = places.slice(1).map(_add_enemy)
	for enemy in _enemies:
		_homes[enemy] = enemy.at()
	return true


func play():
	if _is_wave():
		return await _play_wave()
	for trick in _plan.tricks:
		_shoot()
		await call("_" + trick.name, trick)
	await _stay()


func _is_prey():
	return _profile is FleeProfile


func _flies():
	return not _is_prey() and _profile.movement_mode == EnemyProfile.MOVEMENT_FLYING


func _is_wave():
	return _plan.ending == "wave" and not _is_prey()


func _shoots():
	var kinds = _profile.attacks.map(func(attack): return attack.attack_type)
	return (kinds if kinds else [_profile.attack_type]).any(func(kind): return kind != 0)


func _body():
	var body = Build.capsule(Vector3.ZERO, RigidBody3D.new() if _plan.form == "rigid" else null)
	if _flies():
		body.get_child(0).shape.height = FLIER_HEIGHT
		body.get_child(0).position.y = FLIER_HEIGHT / 2
	var brain = FleeBrain.new() if _is_prey() else EnemyFSM.new()
	body.add_child(Build.with(brain, {name = "Brain", profile = _profile}))
	return Build.with(body, {collision_layer = 4})


func _add_enemy(at):
	at += Vector3.UP * 0.6 * int(_flies())
	if _horde:
		return Subject.new(_horde, _horde.spawn(at))
	var body = Build.with(_body(), {name = "Enemy", position = at})
	body.get_node("Brain").random_seed = _plan.seed * 8 + get_child_count()
	add_child(body, true)
	return Subject.new(body.get_node("Brain"))


func _fail(rule, enemy, more = ""):
	if not broken:
		broken = rule
		details = "at %.1f s, with the player at %s%s" % [_time, _player.position, more]
		details += ", one in %s at %s" % [enemy.state(), enemy.at()] if enemy else ""


func _tick():
	await get_tree().physics_frame
	_time += TICK


func _wait(seconds, each_tick = Callable()):
	for tick in roundi(seconds / TICK):
		if broken:
			return
		await _tick()
		if each_tick:
			each_tick.call()
		if tick % TICKS_A_LOOK == TICKS_A_LOOK - 1:
			_enemies.map(_look_at)
		if tick % 30 == 29 and OS.get_environment("PLAYTEST_TRACE"):
			var places = _enemies.map(func(enemy): return [enemy.state(), enemy.at().snappedf(0.01)])
			print("%.1f s: %s, %s" % [_time, _player.position.snappedf(0.01), places])


func _look_at(enemy):
	var at = enemy.at()
	if not at.is_finite() or at.y < -1.5 and not _flies():
		_fail("it has left the level", enemy)
	elif _arena.is_in_solid(at + Vector3.DOWN * 0.35 * int(_flies()), 0.05):
		_fail("it is inside a wall", enemy)
	if _flies() or enemy not in _grounded or _arena.has_ground(at):
		_grounded[enemy] = _time
	if _time > _grounded[enemy] + LONGEST_FLIGHT:
		_fail("it is on air", enemy)


func _shoot():
	_enemies.map(func(enemy): enemy.hurt(1, _player))


func _move_to(point):
	var place = _arena.floor_near(point)
	_player.position = place if place != null else _player.position


func _kite(trick):
	var way = Array(_arena.path(_player.position, trick.place))
	var run = func():
		if way:
			var next = Vector3(way[0].x, maxf(way[0].y - 0.5, 0), way[0].z)
			_player.position = _player.position.move_toward(next, PLAYER_SPEED * TICK)
			way.assign(way.slice(int(_player.position == next)))
	await _wait(trick.time, run)


## In and out from behind the nearest prop, with a shot each time.
func _peek(trick):
	var prop = _prop_near(trick.place)
	var away = (prop.at - _enemies[0].at()).normalized() * Vector3(1, 0, 1)
	for turn in 4:
		_move_to(prop.at + away.rotated(Vector3.UP, turn % 2 * 1.5) * (prop.size.x / 2 + 0.8))
		_shoot()
		await _wait(trick.time / 3)


func _hop(trick):
	var prop = _prop_near(trick.place)
	for turn in 3:
		_player.position = prop.at + Vector3.UP * prop.size.y
		_shoot()
		await _wait(trick.time / 3)
		_move_to(prop.at + Vector3.RIGHT.rotated(Vector3.UP, turn * PI) * 2)
		await _wait(0.4)


func _slam(trick):
	if _arena.door:
		_move_to(Vector3(_plan.doorway, 0, -2 * signf(_enemies[0].at().z)))
	for turn in 6:
		_shoot()
		await _wait(trick.time / 3)
		_arena.set_open(false)


func _shove(trick):
	for enemy in [] if _is_prey() else _enemies:
		enemy.push((trick.place - enemy.at()).limit_length(4) * Vector3(1, 0, 1))
	await _wait(1)


func _save(trick):
	await _wait(trick.time / 2)
	var saved = JSON.parse_string(JSON.stringify(AIServer.save_world(self)))
	await _wait(trick.time / 2)
	if not broken and AIServer.load_world(self, saved) != OK:
		_fail("a save is refused", null)
	_arena.set_open(_arena.door and _arena.door.is_open)
	_grounded.clear()


func _pause(trick):
	await _wait(trick.time / 2)
	get_tree().paused = true
	await get_tree().physics_frame
	var before = _enemies.map(func(enemy): return enemy.at())
	for tick in 10:
		await get_tree().physics_frame
	if before != _enemies.map(func(enemy): return enemy.at()):
		_fail("it moves in a pause", null)
	get_tree().paused = false


func _hide(trick):
	AIServer.set_visibility(_player, 0)
	_move_to(trick.place)
	await _wait(trick.time)
	AIServer.set_visibility(_player, 1)


func _prop_near(point):
	var props = _plan.props + [{at = _plan.post, size = Vector3.ZERO}]
	var is_nearer = func(a, b): return a.at.distance_to(point) < b.at.distance_to(point)
	return props.reduce(func(best, prop): return prop if is_nearer.call(prop, best) else best)


## The player takes the last place, and shoots everyone once a second.
func _stay():
	if _plan.has("perch"):
		_player.position = _plan.post + Vector3.UP * _plan.perch.size.y
	else:
		_move_to(_plan.post.sign() * Plan.SIDE if _plan.ending == "nook" else _plan.post)
	var watched = _enemies.map(_watch)
	var start = _time
	var patience = watched.map(func(it): return it.patience).max()
	while watched and not broken:
		_shoot()
		await _wait(1, func(): watched.map(_note_shelter))
		watched = watched.filter(func(it): return not _has_answered(it, start))
		for it in watched:
			var is_calm = it.enemy.state() in [&"idle", &"wander", &"patrol"]
			it.calm = it.calm + 1 if is_calm and it.has_way else 0
			if it.calm > LONGEST_CALM:
				_fail("it is idle in a fight", it.enemy)
			elif _time > start + patience:
				var rule = "it has a way, and does not hit" if it.has_way else "it stands and is shot"
				_fail(rule, it.enemy)


func _watch(enemy):
	var way = _arena.path(enemy.at(), _player.position)
	var length = 0.0
	for index in range(1, way.size()):
		length += way[index].distance_to(way[index - 1])
	var has_way = _plan.ending != "leash" and (_flies() or way and _is_in_reach_from(way[-1]))
	var speed = _profile.run_speed
	if not _is_prey() and _profile.run_distance > 0:
		speed = _profile.walk_speed
	enemy.hits.clear()
	return {
		enemy = enemy,
		start = enemy.at(),
		has_way = has_way and not _is_prey(),
		patience = 12 + 2 * length / speed,
		sheltered = 0.0,
		calm = 0,
	}


func _is_in_reach_from(point):
	var offset = _player.position - point + Vector3.UP * 0.5
	var reach = 1.7
	if _plan.ending == "stage" and _profile.get("jump_height"):
		reach += _plan.perch.size.length() / 2
	return (
		Vector2(offset.x, offset.z).length() <= reach
		and absf(offset.y) <= 1.45
		and not _arena.ray(point + Vector3.UP * 1.1, _player.position + Vector3.UP * 1.17)
	)


func _note_shelter(it):
	if not it.has_way and Engine.get_physics_frames() % TICKS_A_LOOK == 0:
		var at = it.enemy.at()
		var safe_distance = SAFE_DISTANCE
		if _plan.ending == "leash" and not _is_prey():
			safe_distance = _homes[it.enemy].distance_to(_player.position) + LEASH / 4
		var is_safe = at.distance_to(_player.position) > safe_distance
		is_safe = is_safe or _arena.ray(_player.position + EYES, at + EYES * (0.45 if _flies() else 1.0))
		it.sheltered = it.sheltered + TICKS_A_LOOK * TICK if is_safe else 0.0


func _has_answered(it, start):
	var at = it.enemy.at()
	if _is_prey():
		return at.distance_to(it.start) > 1.5 or it.sheltered > 1 or _arena.is_walled_in(at)
	var has_hit = func(enemy): return not enemy.hits.is_empty()
	var reach = QUEUE + 20 * int(_shoots())
	var distance = at.distance_to(_player.position)
	var is_ahead = func(enemy):
		return enemy.at().distance_to(at) < 1.1 and enemy.at().distance_to(_player.position) < distance
	var waits_its_turn = _enemies.any(has_hit) and (distance < reach or _enemies.any(is_ahead))
	var evades = _plan.ending == "leash" and _profile.leash_heals and it.enemy.health() > 1e5 - 2
	var is_safe = _time > start + 6 and (it.sheltered > 2 or evades)
	return has_hit.call(it.enemy) or waits_its_turn or is_safe


## The player stays put, and kills whoever comes near or hits it.
func _play_wave():
	var wave = Build.with(AIWave.new(), {count = _plan.enemies.size(), pause = 0})
	wave.set("hunt_after", 3)
	var settings = {random_seed = _plan.seed + 1, area_size = Vector2(26, 26), target = _player}
	var spawner = Build.with(EnemySpawner.new(), settings)
	spawner.waves = [wave] as Array[AIWave]
	if _horde:
		spawner.horde = _horde
		_horde.attack_hit.connect(func(id, _target, _damage): _horde.damage_enemy(id, 1e6, null))
	else:
		spawner.enemy_scene = Build.pack(_body())
		spawner.enemy_spawned.connect(_kill_when_it_hits)
	var is_over = [false]
	spawner.wave_finished.connect(func(_index): is_over[0] = true)
	add_child(spawner, true)
	while not is_over[0] and not broken:
		await _wait(0.5)
		if _time > 70:
			var bodies = find_children("*", "EnemyFSM", true, false)
			var left = bodies.map(func(it): return [it.get_state(), it.global_position])
			_fail("the wave never ends", null, ", and %s" % [_horde.get_positions() if _horde else left])


func _kill_when_it_hits(body):
	var brain = body.get_node("Brain")
	brain.attack_hit.connect(func(_target, _damage): brain.take_damage(1e6, null), CONNECT_ONE_SHOT)
