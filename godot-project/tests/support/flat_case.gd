extends "res://tests/support/ways.gd"
## What tests of 2D inherit. Places are in pixels.

const Flat = preload("res://tests/support/flat.gd")
const SCALE = "enemy_ai/2d/pixels_per_metre"


func _exit_tree():
	ProjectSettings.set_setting(SCALE, null)


func tiles(rows, size = Vector2i(32, 32), is_isometric = false, has_navigation = false):
	return add(Flat.tiles(rows, Flat.tile_set(size, is_isometric, has_navigation)))


func hero(at, size = 10.0):
	return add(Flat.hero(at, size))


## Returns the brain of one that knows where its target is, and otherwise stays put.
func hunter(at, settings = {}, size = 10.0, body = null):
	var made = Flat.enemy(at, settings.merged(KEEN).merged(STILL), size, body)
	made.collision_layer = 4
	return add(made).get_node("Brain")


func swarm(settings = {}, properties = {}):
	var node = Build.with(EnemyHorde2D.new(), properties.merged({random_seed = 1}))
	node.profile = Build.with(EnemyProfile.new(), settings.merged(KEEN).merged(STILL))
	return add(node)


func until_it_hits(attacker, seconds, what = "it hits"):
	var hits = record(attacker.attack_hit)
	return await until(func(): return not hits.is_empty(), seconds, what)


func middle(x, y):
	return Vector2(x + 0.5, y + 0.5) * 32
