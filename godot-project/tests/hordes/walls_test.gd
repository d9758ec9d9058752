extends "res://tests/support/horde_case.gd"
## Walls stop a horde's ray, blast and push.

var node
var exposed
var sheltered


func build(thickness = 1.0):
	level(40, [wall(0, 0, 40, thickness)])
	node = calm_horde()
	exposed = node.spawn(Vector3(2, 0, 2))
	sheltered = node.spawn(Vector3(0, 0, -1.5))
	await wait(0.2)


func test_a_wall_stops_a_ray_a_blast_and_a_push_unless_told_not_to():
	await build()
	var ends = [Vector3(0, 1, 8), Vector3(0, 1, -8)]
	var centre = Vector3(0, 1, 1.5)
	equal(node.intersect_ray(Vector3(2, 1, 8), Vector3(2, 1, -8)).get("id"), exposed, "the hit")
	equal(node.intersect_ray(ends[0], ends[1]), {}, "the hit through the wall")
	equal(node.intersect_ray(ends[0], ends[1], true).get("id"), sheltered, "the piercing hit")
	equal(node.damage_sphere(centre, 4, 10, null), 1, "those hurt")
	equal(node.push_sphere(centre, 4, 1), 1, "those pushed")
	equal([exposed, sheltered].map(node.get_enemy_health), [90.0, 100.0], "their health")
	equal(node.damage_sphere(centre, 4, 10, null, true), 2, "those hurt through walls")
	equal(node.push_sphere(centre, 4, 1, true), 2, "those pushed through walls")


func test_a_blast_on_a_wall_or_on_the_floor_stays_on_its_side():
	for thickness in [1.0, 0.1]:
		await build(thickness)
		for centre in [Vector3(0, 1, thickness / 2), Vector3(0, 0, 1), Vector3(0, -0.05, 1)]:
			equal(node.damage_sphere(centre, 4, 1, null), 1, "those hurt from %s" % centre)
		equal(node.get_enemy_health(sheltered), 100.0, "the health behind the wall")
		await clear()


func test_neither_the_barrel_that_bursts_nor_a_character_is_a_wall():
	await build()
	add(Build.block(wall(4, 4, 1, 1, 2)))
	add(Build.capsule(Vector3(2, 0, 5)))
	await wait(0.1)
	equal(node.damage_sphere(Vector3(4, 1, 4), 4, 1, null), 1, "those hurt by the barrel")
	for from in [Vector3(2, 1, 5), Vector3(2, 1, 8)]:
		equal(node.intersect_ray(from, Vector3(2, 1, -8)).get("id"), exposed, "the hit")


func test_a_shut_door_and_a_thin_floor_shelter_them():
	await build()
	var leaf = AnimatableBody3D.new()
	var slab = Build.block(wall(10, 10, 1, 1))
	slab.get_child(0).reparent(leaf, false)
	leaf.get_child(0).shape.size = Vector3(4, 6, 0.05)
	slab.free()
	add(Build.with(leaf, {position = Vector3(2, 0, 3)}))
	var storey = Build.block(wall(6, 2, 1, 1))
	var sheet = Build.with(PlaneMesh.new(), {size = Vector2(12, 3)})
	storey.get_child(0).shape = sheet.create_trimesh_shape()
	add(Build.with(storey, {position = Vector3(2, 2.5, 2)}))
	await wait(0.1)
	for centre in [Vector3(2, 1, 4), Vector3(2, 2.5, 2), Vector3(2, 3, 2)]:
		equal(node.damage_sphere(centre, 2.5, 1, null), 0, "those hurt from %s" % centre)
	leaf.position.y = 20
	await wait(0.1)
	equal(node.damage_sphere(Vector3(2, 1, 4), 2.5, 1, null), 1, "those hurt once it is open")


func test_a_blast_under_a_counter_reaches_their_legs():
	await build()
	add(Build.block(AABB(Vector3(0, 0.6, 2.8), Vector3(4, 2, 0.2))))
	await wait(0.1)
	equal(node.damage_sphere(Vector3(2, 0.1, 3.2), 2, 1, null), 1, "those hurt")
