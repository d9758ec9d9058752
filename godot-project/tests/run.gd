extends SceneTree
## Runs every test_ method of every *_test.gd whose "file.method" contains the filter,
## or one of several that commas separate.

const Messages = preload("res://tests/support/messages.gd")


func _initialize():
	var arguments = OS.get_cmdline_user_args()
	var filters = Array(arguments[0].split(",")) if arguments else [""]
	var messages = Messages.new()
	OS.add_logger(messages)
	await physics_frame
	for file in DirAccess.get_files_at("res://tests"):
		if not file.ends_with("_test.gd"):
			continue
		var script = load("res://tests/" + file)
		if not script.can_instantiate():
			print("not ok %s: it does not compile" % file)
			continue
		for method in script.get_script_method_list():
			var title = "%s.%s" % [file.trim_suffix("_test.gd"), method.name.trim_prefix("test_")]
			var is_wanted = filters.any(func(filter): return filter.is_empty() or filter in title)
			if method.name.begins_with("test_") and is_wanted:
				await _run(script, method.name, title, messages)
	OS.remove_logger(messages)
	print("finished")
	quit()


func _run(script, method, title, messages):
	var orphans_before = Node.get_orphan_node_ids().size()
	var test = script.new()
	test.messages = messages
	root.add_child(test)
	await test.call(method)
	var failures = test.failures
	if test.checks == 0:
		failures.append("it checks nothing")
	paused = false
	test.queue_free()
	for tick in 6:
		await physics_frame
	if Node.get_orphan_node_ids().size() > orphans_before:
		failures.append("it left orphan nodes")
	for message in messages.take_all():
		failures.append("unexpected message: " + message.get_slice("\n", 0))
	print("not ok %s: %s" % [title, "; ".join(failures)] if failures else "ok " + title)
