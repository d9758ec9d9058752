extends RefCounted
## Draws the plan of one game from a seed, and makes smaller ones of it. A plan is plain data.

const SIDE = 28.0
## From this seed on, those with charges, leaps and the like are played, and no others.
const FIRST_SPECIALIST_SEED = 1000000
const SPECIALISTS = ["bomber", "charger", "duellist", "slime", "warden", "warden_enraged"]
const PRESETS = "res://addons/enemy_ai/presets/"
const TRICKS = ["kite", "peek", "hop", "slam", "shove", "save", "pause", "hide"]
## Where the player ends up, and stays.
const ENDINGS = ["floor", "floor", "nook", "perch", "perch", "stage", "tower", "leash", "wave"]
## The least and the most size of each kind of prop.
const PROPS = {
	crate = [Vector3(0.6, 0.4, 0.6), Vector3(1.4, 1.2, 1.4)],
	table = [Vector3(1.6, 0.7, 0.8), Vector3(3, 1.1, 1.6)],
	car = [Vector3(3.8, 1.2, 1.6), Vector3(4.6, 1.4, 1.8)],
	fence = [Vector3(2, 0.6, 0.08), Vector3(6, 1.2, 0.3)],
	wall = [Vector3(2, 2.2, 0.1), Vector3(7, 3.2, 0.8)],
	pillar = [Vector3(0.3, 3, 0.3), Vector3(1.5, 4, 1.5)],
	kerb = [Vector3(2, 0.08, 1), Vector3(6, 0.45, 4)],
}
const PERCHES = {
	perch = ["crate", "table", "car"],
	stage = [Vector3(4, 0.6, 4), Vector3(6, 1.2, 6)],
	tower = [Vector3(1.5, 3.2, 1.5), Vector3(4, 4.5, 4)],
}

var _random = RandomNumberGenerator.new()


static func presets(of_specialists = false):
	var is_wanted = func(file):
		return file != "turret.tres" and (file.get_basename() in SPECIALISTS) == of_specialists
	var files = Array(DirAccess.get_files_at(PRESETS)).filter(is_wanted)
	return files.filter(func(file): return file.ends_with(".tres"))


func draw(plan_seed):
	_random.seed = hash(plan_seed)
	var all = presets(plan_seed >= FIRST_SPECIALIST_SEED)
	var plan = {seed = plan_seed, preset = all[plan_seed % all.size()], ending = _any(ENDINGS)}
	plan.form = _any(["character", "character", "rigid", "glider", "horde", "horde"])
	plan.doorway = _any([null, _between(-9, 9)])
	plan.post = _somewhere(9, 4.5)
	plan.props = []
	if plan.ending in PERCHES:
		var sizes = PERCHES[plan.ending]
		plan.perch = _prop(PROPS[_any(sizes)] if plan.ending == "perch" else sizes, plan.post)
	for count in _random.randi_range(4, 22):
		var prop = _prop(PROPS[_any(PROPS.keys())], _somewhere(12.5, 0))
		if not plan.has("perch") or _gap(prop, plan.perch) > 0.3:
			plan.props.append(prop)
	for prop in plan.props:
		var others = plan.props.filter(func(other): return other != prop) + [plan.get("perch", prop)]
		var stands_free = others.all(func(other): return other == prop or _gap(prop, other) > 1.6)
		var room = minf(absf(prop.at.z), SIDE / 2 - maxf(absf(prop.at.x), absf(prop.at.z)))
		prop.is_baked = not (stands_free and room > _radius(prop) + 2 and prop.size.y > 0.9)
	plan.enemies = range(_random.randi_range(1, 5)).map(func(_index): return _somewhere(12, 1.2))
	plan.tricks = range(_random.randi_range(0, 4)).map(_trick)
	return plan


## Each has one prop, enemy or trick less, or no door.
static func smaller(plan):
	var found = [plan.merged({doorway = null}, true)] if plan.doorway != null else []
	for list in ["tricks", "enemies", "props"]:
		if list != "enemies" and plan[list].size() > 1:
			found.push_front(plan.merged({list: []}, true))
		for index in plan[list].size() if list != "enemies" or plan.enemies.size() > 1 else 0:
			var rest = plan[list].duplicate()
			rest.remove_at(index)
			found.append(plan.merged({list: rest}, true))
	return found


func _trick(_index):
	return {name = _any(TRICKS), time = _between(1, 3.5), place = _somewhere(12, 1.2)}


func _prop(sizes, at):
	var size = sizes[0] + (sizes[1] - sizes[0]) * Vector3(_share(), _share(), _share())
	return {at = at, size = size, turn = _any([0.0, _between(0, PI)]), is_baked = true}


func _radius(prop):
	return Vector2(prop.size.x, prop.size.z).length() / 2


func _gap(a, b):
	return a.at.distance_to(b.at) - _radius(a) - _radius(b)


## At least `margin` from the middle, where a wall may be.
func _somewhere(reach, margin):
	return Vector3(_between(-reach, reach), 0, _between(margin, reach) * _any([-1, 1]))


func _share():
	return _random.randf()


func _between(low, high):
	return _random.randf_range(low, high)


func _any(choices):
	return choices[_random.randi() % choices.size()]
