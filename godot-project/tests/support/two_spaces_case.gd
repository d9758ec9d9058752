extends "res://tests/support/parity_case.gd"
## What tests inherit that play one scene in 3D, and again in 2D.

const ENEMY = preload("res://tests/fixtures/enemy.tscn")


func agree(play, expected):
	for is_flat in [false, true]:
		in_2d = is_flat
		await super(play, expected)
	in_2d = false


## For a scene that is about heights.
func agree_in_3d(play, expected):
	await super.agree(play, expected)


func level(side = 60.0, boxes = []):
	return add(Flat.level(side, boxes)) if in_2d else super(side, boxes)


func player(at, group = "player"):
	return add(Flat.hero(units(at), units(0.4), group)) if in_2d else super(at, group)


func enemy(at, settings = {}, body = null):
	if not in_2d:
		return super(at, settings, body)
	var made = Flat.enemy(units(at), settings)
	var brain = Build.with(made.get_node("Brain"), {random_seed = get_child_count() + 1})
	brain.rotation = -PI / 2
	add(made)
	return brain


func block(box):
	return add(Flat.block(box) if in_2d else Build.block(box))


func enemy_scene():
	return Build.pack(Flat.enemy(Vector2.ZERO)) if in_2d else ENEMY


func place_of(node):
	return Flat.metres(node.position) if in_2d else node.position


func put(node, at):
	node.position = units(at)


func noise(at, radius):
	AIServer.make_noise(units(at), units(radius), null)
