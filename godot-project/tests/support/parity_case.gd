extends "res://tests/support/horde_case.gd"
## What tests inherit that play one scene with nodes, and again with members of a horde.
## Places are in metres, also while the scene is in 2D.

const Flat = preload("res://tests/support/flat.gd")
const Subject = preload("res://tests/support/subject.gd")
## The longest stride of a member, in seconds.
const STRIDE = 8 * TICK
## A member starts out facing any way, so all see all round.
const ALIKE = {field_of_view = 360, movement_mode = EnemyProfile.MOVEMENT_NAVMESH}

var in_horde = false
var in_2d = false


## Enemies of one kind, who stay where they are until they have a reason to move.
func several(places, settings = {}):
	settings = settings.merged(ALIKE).merged(STILL)
	if not in_horde:
		return places.map(func(at): return Subject.new(enemy(at, settings)))
	var node = Build.with(make("EnemyHorde"), {random_seed = get_child_count() + 1})
	node.radius = units(0.4)
	node.profile = Build.with(EnemyProfile.new(), settings)
	add(node)
	return places.map(func(at): return Subject.new(node, node.spawn(units(at))))


func one(settings = {}, at = Vector3.ZERO):
	return several([at], settings)[0]


## Plays with a node in each mode and with a member. `play` gets the settings and the form's name.
func in_every_form(play):
	for form in [["physics", MODES[0]], ["navmesh", MODES[1]], ["member", MODES[1]]]:
		in_horde = form[0] == "member"
		await play.call({movement_mode = form[1]}, form[0])
		await clear()


## A node of this 3D class, or its twin.
func make(title):
	return ClassDB.instantiate(title.trim_suffix("3D") + "2D" if in_2d else title)


## A place or a length, as the nodes take it.
func units(value):
	if not in_2d:
		return value
	return Flat.pixels(value) if value is Vector3 else value * Flat.PIXELS


func marker(at):
	return add(Build.with(make("Marker3D"), {position = units(at)}))


func attack(settings):
	return Build.with(AIAttack.new(), settings)


## The seconds until the condition holds, or -1 if it does not in time.
func time_until(condition, seconds):
	var start = now()
	while not condition.call():
		if now() > start + seconds:
			return -1.0
		await get_tree().physics_frame
	return now() - start


## `play` returns figures by name. Each row of `expected` is the least and the most that a node may
## give, and by how much a member may differ from it.
func agree(play, expected):
	var results = []
	for kind in [false, true]:
		in_horde = kind
		# Nobody then complains of an empty group.
		player(Vector3.LEFT * 900 if in_2d else Vector3.DOWN * 900)
		results.append(await play.call())
		await clear()
	for figure in expected:
		var row = expected[figure]
		var of_node = float(results[0][figure])
		var title = figure + (" in 2D" if in_2d else "")
		between(of_node, row[0], row[1], "a node's " + title)
		var slack = row[2] + 1e-4
		between(float(results[1][figure]), of_node - slack, of_node + slack, "a member's " + title)


func effect(settings):
	return Build.with(AIEffect.new(), settings)


func ready_effect(title):
	return load("res://addons/enemy_ai/presets/effects/%s.tres" % title)


func damages(subject):
	return subject.hits.map(func(hit): return hit.damage)


func arrivals_of(it):
	return record(it.horde.enemy_arrived if it.horde else it.brain.arrived)
