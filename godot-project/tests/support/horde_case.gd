extends "res://tests/support/ways.gd"
## What tests of EnemyHorde inherit.


func horde(profile = {}, settings = {}):
	var node = Build.with(EnemyHorde.new(), settings.merged({random_seed = 1}))
	node.profile = Build.with(EnemyProfile.new(), profile.merged(KEEN).merged(STILL))
	return add(node)


## One that notices nobody.
func calm_horde(profile = {}, settings = {}):
	return horde(profile.merged({target_groups = []}), settings)


## A square of enemies, a metre apart. Returns their ids.
func fill(node, count, centre = Vector3.ZERO):
	var side = ceili(sqrt(count))
	var corner = centre - Vector3(side - 1, 0, side - 1) / 2.0
	var place = func(index): return corner + Vector3(index % side, 0, floorf(index / float(side)))
	return range(count).map(func(index): return node.spawn(place.call(index)))


func farthest(node, from):
	return Array(node.get_positions()).map(flat_distance.bind(from)).max()


func until_gathered(node, round_point, radius, seconds):
	await until(func(): return farthest(node, round_point) < radius, seconds, "they gather")


func batches(node):
	return node.get_children(true).filter(func(child): return child is MultiMeshInstance3D)


## The 20 numbers of each instance that is shown.
func drawn(node):
	var all = []
	for batch in batches(node):
		var floats = batch.multimesh.buffer
		for index in batch.multimesh.visible_instance_count:
			all.append(floats.slice(index * 20, index * 20 + 20))
	return all
