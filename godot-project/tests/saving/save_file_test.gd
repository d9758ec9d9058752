extends "res://tests/support/horde_case.gd"
## AIServer.save_to_file and load_from_file.

const FOLDER = "user://save_file_test"

var file = "%s_%d/slot.json" % [FOLDER, OS.get_process_id()]
var root
var node


func _exit_tree():
	for entry in DirAccess.get_files_at(file.get_base_dir()):
		DirAccess.remove_absolute(file.get_base_dir().path_join(entry))
	DirAccess.remove_absolute(file.get_base_dir())


func build(count):
	root = add(Node3D.new())
	root.add_child(Build.level(60, []))
	node = Build.with(calm_horde(), {name = "Horde"})
	node.reparent(root)
	fill(node, count)
	await wait(0.1)
	equal(AIServer.save_to_file(root, file), OK, "the result of saving")


func write(bytes):
	FileAccess.open(file, FileAccess.WRITE).store_buffer(bytes)


func test_a_file_and_json_from_a_dictionary_both_load_and_nothing_is_left_beside():
	await build(1500)
	var places = node.get_positions()
	equal(DirAccess.get_files_at(file.get_base_dir()), PackedStringArray(["slot.json"]), "the files")
	var as_json = JSON.stringify(AIServer.save_world(root), "\t").to_utf8_buffer()
	for bytes in [FileAccess.get_file_as_bytes(file), as_json]:
		write(bytes)
		node.despawn_all()
		equal([AIServer.load_from_file(root, file), node.get_positions()], [OK, places], "the load")


func test_a_damaged_file_is_refused_with_its_cause_and_changes_nothing():
	await build(20)
	var text = FileAccess.get_file_as_string(file)
	node.despawn(1)
	var rows = [
		["", ERR_INVALID_DATA, "cut short"],
		[text.left(-9), ERR_INVALID_DATA, "cut short"],
		["level 3", ERR_INVALID_DATA, "not JSON"],
		["[]", ERR_INVALID_DATA, "no valid version"],
		[text.replace('"last_id":20', '"last_id":21'), ERR_INVALID_DATA, "checksum"],
		[text.replace('"version":2', '"version":3'), ERR_FILE_UNRECOGNIZED, "Update the addon"],
	]
	for row in rows:
		write(row[0].to_utf8_buffer())
		equal(AIServer.load_from_file(root, file), row[1], "the result")
		expect_message(row[2])
	seed(1)
	for attempt in 100:
		var bytes = text.to_utf8_buffer()
		var place = randi_range(text.find('"class"'), bytes.size() - 1)
		bytes[place] ^= 1 << randi_range(0, 7)
		write(bytes)
		# The last digits of a number can change without changing the number.
		if AIServer.load_from_file(root, file) == OK:
			node.despawn(1)
		else:
			expect_message("load_from_file changed nothing")
	equal(AIServer.load_from_file(root, file + "x"), ERR_FILE_NOT_FOUND, "the result")
	expect_message("there is no file")
	equal(node.get_alive_count(), 19, "the living")


func test_a_failed_write_leaves_the_old_file():
	await build(20)
	var before = FileAccess.get_file_as_bytes(file)
	DirAccess.make_dir_absolute(file + ".tmp")
	var refusal = ERR_FILE_NO_PERMISSION if OS.has_feature("windows") else ERR_FILE_CANT_WRITE
	var rows = [[root, file, refusal], [null, file, ERR_UNCONFIGURED]]
	for row in rows + [[root, "", ERR_FILE_BAD_PATH], [root, "user://", ERR_FILE_BAD_PATH]]:
		equal(AIServer.save_to_file(row[0], row[1]), row[2], "the result for " + row[1])
		expect_message("save_to_file changed nothing")
	DirAccess.remove_absolute(file + ".tmp")
	equal(FileAccess.get_file_as_bytes(file), before, "the file")


func test_a_game_that_is_killed_while_it_saves_leaves_a_file_that_opens():
	await build(20)
	var project = ProjectSettings.globalize_path("res://")
	var script = "res://tests/support/endless_saver.gd"
	for attempt in 10 if is_full_run() else 2:
		equal(AIServer.save_to_file(root, file), OK, "the result of saving")
		var size = FileAccess.get_size(file)
		var arguments = ["--headless", "--quiet", "--path", project, "--script", script, "--", file]
		var game = OS.create_process(OS.get_executable_path(), arguments)
		var deadline = Time.get_ticks_msec() + 60000
		var is_writing = func():
			return FileAccess.get_size(file) > size * 2 and FileAccess.file_exists(file + ".tmp")
		while not is_writing.call() and Time.get_ticks_msec() < deadline:
			OS.delay_usec(200)
		OS.kill(game)
		equal([AIServer.load_from_file(root, file), node.get_alive_count()], [OK, 5000], "the load")
		node.despawn_all()
