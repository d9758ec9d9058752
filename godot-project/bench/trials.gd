extends SceneTree
## Prints a line of JSON for each run of a trial. After "--" come the folder of its trials.gd, its
## name, the first seed and the number of seeds.


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	var trials: Node = load("res://bench/%s/trials.gd" % arguments[0]).new()
	await physics_frame
	root.add_child(trials)
	for index in int(arguments[3]):
		print("result ", JSON.stringify(await trials.call(arguments[1], int(arguments[2]) + index)))
	quit()
