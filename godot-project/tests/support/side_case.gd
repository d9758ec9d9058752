extends "res://tests/support/flat_case.gd"
## What tests of the side view inherit.

const Side = preload("res://tests/support/side.gd")
const BODY = Vector2(20, 28)
const GAP = ["              ", "              ", "  E        P  ", "#####   ######"]
const JUMPER = {jump_height = 2.0, drop_height = 6.0, jump_distance = 3.0, attack_range = 1.0}
const PACER = {idle_time_min = 0, idle_time_max = 0, wander_radius = 100, target_groups = []}

var rows = []
var ground


## Its hero stands at "P", if it has that.
func stage(new_rows):
	rows = new_rows
	ground = add(Side.tiles(rows))
	return stand_in(at("P")) if at("P").is_finite() else null


func at(mark, size = BODY):
	return Side.place(rows, mark, size)


func stand_in(place):
	return Build.with(hero(place, BODY), {collision_layer = 2, name = "Hero"})


## A hero that falls as a player's body does.
func faller(place):
	var body = stand_in(place)
	body.collision_mask = 5
	var timer = body.create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	var fall = func():
		body.velocity += body.get_gravity() * TICK
		body.move_and_slide()
	timer.tween_callback(fall).set_delay(TICK)
	return body


func runner(place, settings = {}, size = BODY, body = null):
	return Build.with(hunter(place, settings, size, body), {side_view = true})


## A node or a member, as its node, and callables that give its place and its state.
func either(is_member, place, settings = {}, size = BODY):
	if not is_member:
		var brain = runner(place, settings, size)
		return {node = brain, place = brain.get_global_position, state = brain.get_state}
	var horde = swarm(settings, {side_view = true, radius = size.x / 2, height = size.y})
	var id = horde.spawn(place)
	var state = horde.get_enemy_state.bind(id)
	return {node = horde, id = id, place = horde.get_enemy_position.bind(id), state = state}


## Whether a body there would be more than a pixel inside something solid.
func is_in_wall(place, size = BODY):
	var query = PhysicsShapeQueryParameters2D.new()
	query.shape = Build.with(RectangleShape2D.new(), {size = size - Vector2(2, 2)})
	query.transform = Transform2D(0, place)
	query.collision_mask = Side.SOLID_LAYER
	return not ground.get_world_2d().direct_space_state.intersect_shape(query, 1).is_empty()


## The box round all places that it has in this time.
func range_of(it, seconds):
	var box = [Rect2(it.place.call(), Vector2.ZERO)]
	await wait(seconds, func(): box[0] = box[0].expand(it.place.call()))
	return box[0]


## A platform that goes to and fro, and waits at each end.
func lift(from, to, seconds, is_one_way = false, pause = 0.0):
	var body = Flat.body(from, Vector2(96, 12), AnimatableBody2D.new())
	body.get_child(0).one_way_collision = is_one_way
	var tween = add(body).create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	for end in [to, from]:
		tween.tween_property(body, "position", end, seconds).set_trans(Tween.TRANS_SINE)
		tween.tween_interval(pause)
	return body
