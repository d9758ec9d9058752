extends SceneTree
## Runs the same in a browser and out of one, on one thread, and prints a line of JSON.
##
## After "--" comes "members" and a count, for the addon's own times of a chase. Or "states", for
## each change of state in a seeded fight.

const Field := preload("res://bench/horde/field.gd")
const Scenario := preload("res://bench/horde/scenario.gd")
const Rig := preload("res://bench/rig.gd")
const WARM_UP_TICKS := 120
const TICKS := 300
const FIGHTERS := 100
const FIGHT_TICKS := 3600


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	ProjectSettings.set_setting("enemy_ai/max_threads", 1)
	await physics_frame
	var field := Field.new("large" if arguments[0] == "members" else "small")
	root.add_child(field)
	await field.until_synced()
	var result: Dictionary
	if arguments[0] == "members":
		result = {times = await _time_chase(field, int(arguments[1]))}
	else:
		result = {changes = await _note_fight(field)}
	print("result ", JSON.stringify(result))
	print("finished")
	quit()


func _time_chase(field: Field, count: int) -> Array[float]:
	var scenario := Scenario.new("navmesh", field)
	root.add_child(scenario)
	var horde := EnemyHorde.new()
	horde.profile = scenario.chaser_profile(&"player")
	horde.radius = Scenario.RADIUS
	horde.random_seed = 1
	horde.model = Rig.scene()
	root.add_child(horde)
	for at in field.places(count):
		horde.spawn(at)
	var times: Array[float] = []
	for tick in WARM_UP_TICKS + TICKS:
		await physics_frame
		times.append(Performance.get_custom_monitor(&"Enemy AI/Tick time (ms)"))
	return times.slice(WARM_UP_TICKS)


func _note_fight(field: Field) -> Array[String]:
	var changes: Array[String] = []
	var start := Engine.get_physics_frames()
	var places := field.places(FIGHTERS)
	for index in FIGHTERS:
		var brain := _fighter(index)
		brain.state_changed.connect(
			func(_from: StringName, to: StringName) -> void:
				changes.append("%d %d %s" % [Engine.get_physics_frames() - start, index, to])
		)
		var body := Node3D.new()
		body.position = places[index]
		body.add_child(brain)
		root.add_child(body)
	for tick in FIGHT_TICKS:
		await physics_frame
	return changes


func _fighter(index: int) -> EnemyFSM:
	var brain := EnemyFSM.new()
	var factions: Array[StringName] = [&"red", &"blue"]
	brain.random_seed = index + 1
	brain.profile = EnemyProfile.new()
	brain.profile.movement_mode = EnemyProfile.MOVEMENT_NAVMESH
	brain.profile.faction = factions[index % 2]
	brain.profile.hostile_factions = [factions[1 - index % 2]]
	return brain
