extends SceneTree
## Saves a horde over and over, to the file that follows "--", until it is killed.

const LONGEST_LIFE_MSEC = 120000


func _initialize():
	await process_frame
	var level = Node3D.new()
	var horde = EnemyHorde.new()
	horde.name = "Horde"
	level.add_child(horde)
	root.add_child(level)
	for index in 5000:
		horde.spawn(Vector3(index % 50, 0, index / 200.0))
	while Time.get_ticks_msec() < LONGEST_LIFE_MSEC:
		AIServer.save_to_file(level, OS.get_cmdline_user_args()[0])
	quit()
