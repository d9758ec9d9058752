@tool
extends Node
## Runs every test_ method of every *_test.gd whose "file.method" contains the filter,
## or one of several that commas separate. One with a "-" before it leaves tests out. As an
## autoload of the editor, it runs those in the editor folder, and otherwise all the others.

const Messages = preload("res://tests/support/messages.gd")
const EDITOR_TESTS = "res://tests/editor"
const WEB_TESTS = "res://tests/web"
## They give their enemies seeds.
const SEEDERS = ["EnemySpawner", "EnemyHorde", "EnemySpawner2D", "EnemyHorde2D"]

var _last_seed = 0


func _ready():
	# A game that a test starts from the editor has the same autoloads.
	if EngineDebugger.is_active():
		return
	var arguments = OS.get_cmdline_user_args()
	var filters = Array(arguments[0].split(",")) if arguments else [""]
	var messages = Messages.new()
	OS.add_logger(messages)
	await get_tree().physics_frame
	if Engine.is_editor_hint():
		await _until_the_editor_is_ready()
	else:
		get_tree().node_added.connect(_give_seed)
	for path in _find_tests(EDITOR_TESTS if Engine.is_editor_hint() else "res://tests"):
		var file = path.get_file()
		if _is_left_out_whole(file.trim_suffix("_test.gd"), filters):
			continue
		var script = load(path)
		if not script.can_instantiate():
			print("not ok %s: it does not compile" % file)
			continue
		for method in script.get_script_method_list():
			var title = "%s.%s" % [file.trim_suffix("_test.gd"), method.name.trim_prefix("test_")]
			var is_wanted = filters.any(func(filter): return filter.is_empty() or filter in title)
			var is_left_out = filters.any(func(filter): return filter and ("-" + title).begins_with(filter))
			if method.name.begins_with("test_") and is_wanted and not is_left_out:
				await _run(script, method.name, title, messages)
	OS.remove_logger(messages)
	print("finished")
	get_tree().quit()


## An engine that lacks a module cannot even load the tests that name its classes.
func _is_left_out_whole(subject, filters):
	var names_others = func(filter):
		var file = filter.get_slice(".", 0)
		return filter.begins_with("-") or "." in filter and not subject.ends_with(file)
	return filters.all(names_others)


func _find_tests(folder):
	var paths = []
	var left_out = [EDITOR_TESTS] if OS.has_feature("web") else [EDITOR_TESTS, WEB_TESTS]
	for entry in ResourceLoader.list_directory(folder):
		var path = folder.path_join(entry).trim_suffix("/")
		if entry.ends_with("_test.gd"):
			paths.append(path)
		elif entry.ends_with("/") and path not in left_out:
			paths += _find_tests(path)
	return paths


func _until_the_editor_is_ready():
	var files = Engine.get_singleton("EditorInterface").get_resource_filesystem()
	var calm_frames = 0
	while calm_frames < 30:
		calm_frames = 0 if files.is_scanning() else calm_frames + 1
		await get_tree().process_frame


## With a seed of 0, a test would play another game each time.
func _give_seed(node):
	if node.get("random_seed") != 0:
		return
	var is_spawned = node.has_method("get_state") and _is_under_seeder(node)
	if not is_spawned:
		_last_seed += 1
		node.random_seed = _last_seed


func _is_under_seeder(node):
	return node != null and (node.get_class() in SEEDERS or _is_under_seeder(node.get_parent()))


func _run(script, method, title, messages):
	_last_seed = 1000
	seed(1)
	var orphans_before = Node.get_orphan_node_ids().size()
	var test = script.new()
	test.messages = messages
	get_tree().root.add_child(test)
	await test.call(method)
	var failures = test.failures
	if test.checks == 0:
		failures.append("it checks nothing")
	get_tree().paused = false
	test.queue_free()
	for tick in 6:
		await get_tree().physics_frame
	# The editor keeps nodes of its own outside the tree.
	if Node.get_orphan_node_ids().size() > orphans_before and not Engine.is_editor_hint():
		failures.append("it left orphan nodes")
	for message in messages.take_all():
		failures.append("unexpected message: " + message.get_slice("\n", 0))
	print("not ok %s: %s" % [title, "; ".join(failures)] if failures else "ok " + title)
