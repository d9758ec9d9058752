extends "res://tests/support/case.gd"
## Where AILoot puts things down.


func drops_of(at, settings = {}, spread = 3.0):
	var brain = sentry(at, settings.merged({target_groups = []}))
	var rules = {scene = Build.pack(Node3D.new()), count_min = 30, count_max = 30, spread = spread}
	var loot = Build.with(AILoot.new(), rules.merged({random_seed = 1}))
	brain.get_parent().add_child(loot)
	var dropped = record(loot.dropped)
	await wait(0.3)
	brain.take_damage(1000, null)
	await wait(0.2)
	equal(dropped.size(), 30, "the pieces")
	return dropped.map(func(drop): return drop[1].global_position)


func test_loot_stays_on_its_side_of_a_wall_and_out_of_a_pit():
	level(12, [wall(3.5, 0, 0.2, 12)])
	for at in await drops_of(Vector3(4.8, 0, 0)):
		check(at.x > 3.6 and at.x < 6 and absf(at.y) < 0.1, "a piece is at %s" % at)


func test_a_fliers_loot_lies_on_the_floor_even_from_over_a_pit_or_a_pillar():
	for from in [Vector3(3, 5, 3), Vector3(9, 2, 0), Vector3(-3, 6, -3)]:
		level(14, [wall(-3, -3, 1, 1, 4)])
		for at in await drops_of(from, {movement_mode = 2, fly_height = from.y}, 0.5):
			check(absf(at.x) < 7 and absf(at.y) < 0.1, "from %s, a piece is at %s" % [from, at])
		await clear()
