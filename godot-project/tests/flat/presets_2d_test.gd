extends "res://tests/support/flat_case.gd"
## Every preset that fights in 3D does so in a room of tiles, and keeps out of its walls.

const PRESETS = "res://addons/enemy_ai/presets/"
const PEACEFUL = ["companion.tres", "rabbit.tres"]


func room():
	var rows = ["#".repeat(18)]
	for y in 12:
		rows.append("#.......##.......#" if y in [5, 6, 7] else "#" + ".".repeat(16) + "#")
	return tiles(rows + [rows[0]])


func fighters():
	var files = Array(ResourceLoader.list_directory(PRESETS))
	return files.filter(func(file): return file.ends_with(".tres") and file not in PEACEFUL)


func fight(layer, health, place_of, file):
	var is_hurt = func():
		var at = place_of.call()
		var tile = layer.get_cell_atlas_coords(layer.local_to_map(at)) if at else Vector2i.ZERO
		check(tile == Vector2i.ZERO, file + " is on the floor")
		return health.health < 10000
	await until(is_hurt, 25, file + " does harm")
	await wait(4, is_hurt)
	for text in messages.take_containing("it has no summon_spawner"):
		print("expected: " + text.get_slice("\n", 0))
	await clear()


func test_as_nodes():
	for file in fighters():
		var layer = room()
		var target = hero(middle(11, 3))
		var brain = hunter(middle(5, 4))
		brain.profile = load(PRESETS + file)
		await wait(0.1)
		brain.take_damage(1, target)
		var own = weakref(brain)
		var place_of = func(): return own.get_ref().global_position if own.get_ref() else null
		await fight(layer, target.get_node("AIHealth"), place_of, file)


func test_as_members():
	for file in fighters():
		var layer = room()
		var target = hero(middle(11, 3))
		var horde = add(
			Build.with(EnemyHorde2D.new(), {profile = load(PRESETS + file), random_seed = 1})
		)
		horde.damage_enemy(horde.spawn(middle(5, 4)), 1, target)
		var place_of = func(): return Array(horde.get_positions()).pop_back()
		await fight(layer, target.get_node("AIHealth"), place_of, file)
