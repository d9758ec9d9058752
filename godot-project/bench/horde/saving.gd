extends SceneTree
## Times one save or one load of 50,000 members in a chase, and prints a line of JSON.
##
## After "--" comes the method of AIServer. Each runs in a process of its own, since memory that was
## freed before would hide what it needs. A load needs the file that its save has left.

const Field := preload("res://bench/horde/field.gd")
const Scenario := preload("res://bench/horde/scenario.gd")
const COUNT := 50000
const TICKS := 60
const FILE := "res://saved.json"


func _initialize() -> void:
	var method := OS.get_cmdline_user_args()[0]
	await _start_chase()
	var arguments: Array = [root]
	if method == "load_world":
		arguments.append(JSON.parse_string(FileAccess.get_file_as_string(FILE)))
	elif method.ends_with("_file"):
		arguments.append(FILE)
	var memory := _reset_peak_memory()
	var start := Time.get_ticks_usec()
	var outcome: Variant = Callable(AIServer, method).callv(arguments)
	var result := {time = (Time.get_ticks_usec() - start) / 1000.0, memory = _peak_memory() - memory}
	if outcome is Dictionary:
		FileAccess.open(FILE, FileAccess.WRITE).store_string(JSON.stringify(outcome))
	result.size = FileAccess.get_size(FILE) / 1e6
	print("result ", JSON.stringify(result))
	quit()


func _start_chase() -> void:
	await physics_frame
	var field := Field.new("large")
	root.add_child(field)
	await field.until_synced()
	var scenario := Scenario.new("navmesh", field)
	root.add_child(scenario)
	var horde := EnemyHorde.new()
	horde.name = "Horde"
	horde.profile = scenario.chaser_profile(&"player")
	horde.radius = Scenario.RADIUS
	root.add_child(horde)
	for at in field.places(COUNT):
		horde.spawn(at)
	for tick in TICKS:
		await physics_frame


func _reset_peak_memory() -> float:
	if OS.has_feature("linux"):
		FileAccess.open("/proc/self/clear_refs", FileAccess.WRITE).store_string("5")
	return _peak_memory()


## In MB. Only Linux tells it.
func _peak_memory() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line := status.get_line()
		if line.begins_with("VmHWM"):
			return line.to_int() * 1024 / 1e6
	return 0.0
