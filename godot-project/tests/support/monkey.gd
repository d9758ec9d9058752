extends Node
## Calls every public method and sets every property at random, from inside signals and hooks too,
## while it frees, moves and copies the nodes involved.

const Build = preload("res://tests/support/build.gd")
const Flat = preload("res://tests/support/flat.gd")
const NODES = [
	"EnemyFSM",
	"FleeBrain",
	"EnemySpawner",
	"EnemyHorde",
	"AIHealth",
	"AIHitbox",
	"AIAnimator",
	"AIState",
	"AIDamageArea",
	"AIDoor",
	"AIOverhead",
	"AINavVolume",
	"AISpot",
	"AIClock",
	"AIVisibilityArea"
]
const RESOURCES = [
	"EnemyProfile",
	"FleeProfile",
	"AIAttack",
	"AIEffect",
	"AIVariant",
	"AIWave",
	"AIWaveEntry",
	"AIPacing",
	"AIPhase",
	"AIPositionQuery",
	"AITransition",
	"AIStep"
]
const FLOATS = [
	0.0, 0.01, 0.2, 0.5, 1.0, 2.0, 7.0, 30.0, 900.0, -1.0, 1e-30, 1e9, 1e30, INF, -INF, NAN
]
const INTEGERS = [0, 0, 1, 1, 2, 3, 5, -1, 1 << 40, -(1 << 63), (1 << 63) - 1]
const NAMES = ["", "player", "red", "blue", "own", "idle", "wander", "patrol", "pursuit", "attack"]
const STATES = ["investigate", "returning", "stagger", "flee", "ordered", "dead", "no such thing"]
const HOOKS = {
	AIState = ["_enter(_a)", "_update(_a)", "_exit(_a)"],
	EnemyFSM = ["_allow_transition(_a, _b)", "_reset_for_reuse()"],
	Node3D = ["_on_impact(_a)", "take_damage(_a, _b)", "knock_back(_a)", "_reset_for_reuse()"],
	CharacterBody3D = ["_ready()", "_enter_tree()", "_exit_tree()", "_reset_for_reuse()"],
}
const MOST_NODES = 200
const DEEPEST = 3

var calls = 0
## Counts by "Class.member", and by "signal name" or "hook name".
var coverage = {}

var _random = RandomNumberGenerator.new()
var _objects = []
var _scenes = []
var _profiles = []
var _saves = []
var _scripts = {}
var _members = {}
## By class. These go first, since chance alone can miss a method of a rare class.
var _uncalled = {}
var _depth = 0
var _is_2d = false
var _reactions_left = 0
## The engine forbids changing the tree while it is adding or removing a node.
var _tree_is_busy = 0
## Nodes whose signal or method is running. The engine forbids freeing them outright.
var _running = []


func _init(monkey_seed, is_2d = false):
	_is_2d = is_2d
	_random.seed = monkey_seed
	Engine.set_meta("monkey", self)
	for title in (NODES + RESOURCES).map(_twin) + ["AIServer"]:
		_members[title] = ClassDB.class_get_method_list(title, true).filter(
			func(method): return not method.name.begins_with("_")
		)
		# The engine's order differs from build to build, and a seed must repeat its run.
		_members[title].sort_custom(func(a, b): return str(a.name) < str(b.name))
		if _members[title]:
			_uncalled[title] = _members[title].duplicate()
	for base in HOOKS:
		var source = 'extends %s\nvar _monkey = Engine.get_meta("monkey")\n' % _twin(base)
		for hook in HOOKS[base]:
			var call = '_monkey.on_hook(self, "%s")' % hook.get_slice("(", 0)
			var is_veto = hook.begins_with("_allow")
			source += "func %s:\n\tif is_instance_valid(_monkey): " % hook
			source += (
				"%s%s\n%s"
				% ["return " if is_veto else "", call, "\treturn true\n" if is_veto else ""]
			)
		var sample = Build.scripted(_new(base), source)
		_scripts[base] = sample.get_script()
		sample.free()


func _ready():
	var projectile = Build.with(_new("Node3D"), {script = _scripts.Node3D})
	_scenes = [Build.pack(projectile), Build.pack(Node.new()), PackedScene.new()]
	for count in 4:
		_scenes.append(Build.pack(_make_agent()))
	var nest = _make_agent()
	nest.add_child(Build.with(_new("EnemySpawner"), {name = "Nest", spawn_interval = 0.05}))
	_scenes.append(Build.pack(nest))
	get_tree().node_added.connect(_adopt)
	add_child(Build.with(_new("Node3D"), {script = _scripts.Node3D}))
	get_child(0).add_to_group("player")


## A profile that names the scene that holds it is a cycle, which is the game's to break.
func _exit_tree():
	for profile in _profiles:
		Build.with(profile, {projectile_scene = null, attacks = [], attack_on_death = null})


## Every method of every class, which includes the properties' accessors, and every signal and hook.
func untouched():
	var all = []
	for title in _members:
		all += _members[title].map(func(method): return title + "." + method.name)
	for base in HOOKS:
		all += HOOKS[base].map(func(hook): return "hook " + hook.get_slice("(", 0))
	return all.filter(func(member): return member not in coverage)


func play(count):
	_reactions_left = count
	_objects = _objects.filter(is_instance_valid)
	if _objects.size() > MOST_NODES * 2:
		_objects = _objects.slice(-MOST_NODES)
	if find_children("*", "", true, false).size() > MOST_NODES:
		get_child(_random.randi_range(1, get_child_count() - 1)).queue_free()
	for step in count:
		_act()
	_reactions_left = count


func on_hook(node, hook):
	var changes_tree = hook in ["_ready", "_enter_tree", "_exit_tree", "_reset_for_reuse"]
	_tree_is_busy += int(changes_tree)
	_react(node, "hook " + hook)
	_tree_is_busy -= int(changes_tree)
	return _random.randf() < 0.8


## The name of a 3D class, or in 2D that of its twin.
func _twin(title):
	var twin = title.trim_suffix("3D") + "2D"
	return twin if _is_2d and ClassDB.class_exists(twin) else title


func _new(title):
	return ClassDB.instantiate(_twin(title))


func _shape(side):
	if _is_2d:
		return Flat.collider(Vector2.ONE * side * Flat.PIXELS)
	return Build.volume(Vector3.ONE * side)


func _any(choices):
	return choices[_random.randi() % choices.size()] if choices else null


func _react(node, cause):
	coverage[cause] = true
	if _depth < DEEPEST and _reactions_left > 0:
		_reactions_left -= 1
		_depth += 1
		_running.append(node)
		_act(node if _random.randf() < 0.5 else null)
		_running.pop_back()
		_depth -= 1


func _adopt(object):
	if object.get_class() not in _members and not object.is_class(_twin("CharacterBody3D")):
		return
	_objects.append(object)
	_fix_seed(object)
	var is_new = not object.has_meta("adopted_%d" % object.get_instance_id())
	if object.get_class() in _members and is_new:
		object.set_meta("adopted_%d" % object.get_instance_id(), true)
		for signal_info in ClassDB.class_get_signal_list(object.get_class(), true):
			var react = _react.bind(object, "signal " + signal_info.name)
			object.connect(
				signal_info.name,
				react.unbind(signal_info.args.size()) if signal_info.args else react
			)
		if object.name == "Nest":
			object.enemy_scene = _scenes[-1]


## A seed of 0 would make each run a different one.
func _fix_seed(object):
	if is_instance_valid(object) and object.get("random_seed") == 0:
		object.random_seed = _random.randi_range(1, 1 << 30)


func _make(title):
	var object = _new(title)
	if title in _scripts and _random.randf() < 0.6:
		object.set_script(_scripts[title])
	if title == "AIState":
		object.state_name = _any(NAMES + STATES)
	if object is Resource:
		_objects.append(object)
	if object is EnemyProfile:
		_profiles.append(object)
	return object


func _make_agent():
	var body = _make(_any(["CharacterBody3D", "CharacterBody3D", "RigidBody3D", "Node3D"]))
	if body is PhysicsBody3D:
		Build.capsule(Vector3.ZERO, body)
	elif body is PhysicsBody2D:
		body.add_child(_shape(0.8))
	body.position = _place()
	for title in ["EnemyFSM", "EnemyFSM", "FleeBrain", "AIHealth", "AIHitbox", "AIAnimator"]:
		if _random.randf() < (0.6 if title == "EnemyFSM" else 0.3):
			body.add_child(_make(title), true)
			var part = body.get_child(-1)
			if part.is_class(_twin("EnemyFSM")):
				part.profile = Build.with(_make("EnemyProfile"), {field_of_view = 360})
				Build.with(part.profile, {attack_type = _random.randi() % 3, corpse_time = 0.2})
				Build.with(part.profile, {projectile_scene = _scenes[0], attack_knockback = 0.5})
				part.random_seed = _random.randi()
				part.add_child(_make("AIState"), true)
				_give_behaviour(part)
			elif part.is_class(_twin("AIHitbox")):
				part.add_child(_shape(3))
	if _random.randf() < 0.3:
		body.add_child(_make(_any(["AIDoor", "AINavVolume", "AIOverhead"])), true)
	if _random.randf() < 0.2:
		body.add_child(_make("AIDamageArea"), true)
		body.get_child(-1).add_child(_shape(6))
	if _random.randf() < 0.2:
		body.add_child(_make(_any(["AIClock", "AIVisibilityArea"])), true)
	if _random.randf() < 0.4:
		var own = {activity = &"own", use_time = 0.1, settle_time = 0.1, position = _place() / 6}
		own[_any(["portable", "raises_alarm", "top_level"])] = true
		body.add_child(Build.with(_make("AISpot"), own), true)
	if _random.randf() < 0.4:
		body.add_to_group("player", true)
	return body


func _give_behaviour(brain):
	var row = {to_state = _any(NAMES + STATES), event = _any(["", "hit", "finished"]), cooldown = 1}
	Build.with(brain.profile, {activities = ["own"], idle_time_min = 0, idle_time_max = 0.2})
	brain.profile.transitions.append(Build.with(_make("AITransition"), row))
	for count in 3:
		var step = {action = _random.randi() % 10, place = _random.randi() % 5, activity = &"own"}
		brain.get_child(-1).steps.append(Build.with(_make("AIStep"), step))


func _place():
	var at = Vector3(_random.randf_range(-6, 6), 0, _random.randf_range(-6, 6))
	return Flat.pixels(at) if _is_2d else at


func _some(base):
	var is_fit = func(object): return is_instance_valid(object) and object.is_class(base)
	for attempt in 12:
		var object = _any(_objects)
		if is_fit.call(object):
			return object
	return _make(base) if base in RESOURCES else null


func _value(info):
	var value = null
	match info.type:
		TYPE_BOOL:
			value = _random.randf() < 0.6
		TYPE_INT:
			value = _any(INTEGERS)
		TYPE_FLOAT:
			value = _any(FLOATS)
		TYPE_STRING, TYPE_STRING_NAME:
			value = _any(NAMES + STATES)
		TYPE_NODE_PATH:
			value = NodePath(_any(["", ".", "..", "../nobody", "/root"]))
		TYPE_VECTOR2:
			value = Vector2(_any(FLOATS), _any(FLOATS))
			value = _any([_place(), _place(), value]) if _is_2d else value
		TYPE_VECTOR3:
			value = Vector3(_any(FLOATS), _any(FLOATS), _any(FLOATS))
			value = value if _is_2d else _any([_place(), _place(), value])
		TYPE_COLOR:
			value = Color(_any(FLOATS), _any(FLOATS), 1)
		TYPE_VECTOR4I:
			value = Vector4i(_random.randi(), _random.randi(), _random.randi(), _random.randi())
		TYPE_AABB:
			value = AABB(_value({type = TYPE_VECTOR3}), _value({type = TYPE_VECTOR3}))
		TYPE_PACKED_STRING_ARRAY:
			value = PackedStringArray([_any(NAMES), _any(NAMES)].slice(_random.randi() % 3))
		TYPE_PACKED_INT32_ARRAY:
			value = PackedInt32Array([_any(INTEGERS), _any(INTEGERS)])
		TYPE_ARRAY:
			var row = func(_index): return _some(_any([info.hint_string, "AIAttack"]))
			value = range(_random.randi() % 4).map(row)
		TYPE_DICTIONARY:
			var names: Dictionary[StringName, StringName] = {_any(STATES): _any(NAMES)}
			var numbers: Dictionary[StringName, float] = {_any(NAMES): _any(FLOATS)}
			value = numbers if "float" in info.hint_string else names
		TYPE_OBJECT:
			value = _any(_scenes) if info.class_name == "PackedScene" else _some(info.class_name)
			value = value if _random.randf() < 0.85 else null
		TYPE_NIL:
			value = _any(_saves + [null, 7, {}])
			value = _any([_place(), _value({type = TYPE_VECTOR2}), value]) if info.name == "at" else value
	return value


func _any_subject():
	if _uncalled.is_empty() or _random.randf() < 0.8:
		return _any(_objects + [AIServer])
	var title = _any(_uncalled.keys())
	var is_fit = func(object): return is_instance_valid(object) and object.get_class() == title
	var subject = _any((_objects + [AIServer]).filter(is_fit))
	return _make(title) if subject == null and title in RESOURCES else subject


func _note_call(title, method):
	coverage[title + "." + method.name] = true
	if title in _uncalled:
		_uncalled[title].erase(method)
		if _uncalled[title].is_empty():
			_uncalled.erase(title)


func _act(subject = null):
	calls += 1
	if _random.randf() < 0.04 and not _tree_is_busy:
		return _upset_the_tree()
	subject = subject if is_instance_valid(subject) else _any_subject()
	if not is_instance_valid(subject) or subject.get_class() not in _members:
		subject = _some(_twin(_any(NODES)))
	if subject == null:
		return
	var title = subject.get_class()
	var method = _any(_uncalled.get(title, _members[title]))
	if _tree_is_busy and "Spawner" in title and method.name in ["spawn_at", "load_state"]:
		return
	_note_call(title, method)
	_running.append(subject)
	var result = subject.callv(method.name, method.args.map(_value))
	_running.pop_back()
	_fix_seed(subject)
	if method.name == "save_state":
		_saves = _saves.slice(-20) + [result]


func _upset_the_tree():
	var node = _some("Node")
	var choice = _random.randi() % 9
	if choice == 0 or node == null or not is_ancestor_of(node):
		add_child(_make_agent())
	elif choice == 1 and _random.randf() < 0.4:
		add_child(Build.with(_new("EnemyHorde"), {enemy_scene = _any(_scenes), promote_distance = 4}))
		for count in 5:
			get_child(-1).spawn(_place())
	elif choice == 1:
		var spawner = Build.with(_new("EnemySpawner"), {enemy_scene = _any(_scenes), max_alive = 4})
		add_child(Build.with(spawner, {spawn_interval = 0.1, spawn_delay = 0.1}))
		spawner.area_size = Vector2.ONE * (400 if _is_2d else 12)
		spawner.random_seed = _random.randi()
	elif choice == 2:
		node.queue_free()
	elif choice == 3 and not _running.any(_is_under.bind(node)):
		_tree_is_busy += 1
		node.free()
		_tree_is_busy -= 1
	elif choice == 4:
		var parent = _any([self, _some("Node")])
		if parent and parent.is_inside_tree() and not _is_under(parent, node):
			node.owner = null
			node.reparent(parent, false)
	elif choice == 5 and node.get_child_count() < 9:
		add_child(node.duplicate(DUPLICATE_SCRIPTS | DUPLICATE_GROUPS))
	elif choice == 6:
		_objects.append(_some(_any(RESOURCES)).duplicate())
	elif choice == 7 and node.is_class(_twin("Node3D")):
		node.position = _place()
	elif choice == 8:
		node.process_mode = _any(
			[PROCESS_MODE_INHERIT, PROCESS_MODE_INHERIT, PROCESS_MODE_DISABLED]
		)


func _is_under(object, node):
	return (
		is_instance_valid(object)
		and object is Node
		and (object == node or node.is_ancestor_of(object))
	)
