extends Node3D
## One enemy of a random build, its target, and a watch on the rules that it must keep.

const Build = preload("res://tests/support/build.gd")
const HEIGHT = 1.8

## Empty while it runs, and then "arrived" or what went wrong.
var outcome = ""
var title

var _body
var _brain
var _time_left
var _last_waist
var _lowest
var _waist_height


## Both places are on the ground. `length` is that of the server's path between them.
func _init(start, goal, length, lowest, mode, random, settings = {}):
	var pick = func(choices): return choices[random.randi() % choices.size()]
	var radius = pick.call([0.25, 0.4, 0.4, 0.5])
	var shape = pick.call([CapsuleShape3D, CapsuleShape3D, CylinderShape3D, BoxShape3D]).new()
	if shape is BoxShape3D:
		shape.size = Vector3(radius * 1.4, HEIGHT, radius * 1.4)
	else:
		Build.with(shape, {radius = radius, height = HEIGHT})
	var speed = 12.0 if length > 150 else pick.call([1.5, 4.0, 4.0, 8.0])
	_body = pick.call([CharacterBody3D, CharacterBody3D, CharacterBody3D, RigidBody3D]).new()
	_waist_height = pick.call([0.0, HEIGHT / 2])
	_body.add_child(
		Build.with(CollisionShape3D.new(), {shape = shape, position = Vector3.UP * _waist_height})
	)
	Build.with(_body, {collision_layer = 0, position = start})
	_body.position.y += HEIGHT / 2 - _waist_height + 0.02
	var profile = {sight_range = 999, lose_range = 999, field_of_view = 360}
	profile.merge({require_line_of_sight = false, run_speed = speed, movement_mode = mode})
	# Each chase is on its own, although many share a level.
	profile.keep_spacing = false
	profile.merge(settings)
	_brain = Build.with(EnemyFSM.new(), {profile = Build.with(EnemyProfile.new(), profile)})
	Build.with(_brain, {target = Build.with(Node3D.new(), {position = goal}), random_seed = 1})
	_body.add_child(_brain)
	add_child(_body)
	add_child(_brain.target)
	_time_left = 10 + 2 * length / speed
	_lowest = lowest
	_last_waist = _body.position + Vector3.UP * _waist_height
	var kind = [_body.get_class(), shape.get_class(), radius, speed, mode, start, goal]
	title = "%s, %s of %s m, at %s m/s in mode %s from %s to %s" % kind


func _physics_process(delta):
	var waist = _body.position + Vector3.UP * _waist_height
	var ray = PhysicsRayQueryParameters3D.create(_last_waist, waist)
	_time_left -= delta
	if waist != _last_waist and get_world_3d().direct_space_state.intersect_ray(ray):
		_end("passed through a wall at %s" % waist)
	elif waist.y < _lowest:
		_end("fell out of the world at %s" % waist)
	elif _brain.get_state() == &"attack":
		_end("arrived")
	elif _time_left < 0:
		_end("got no further than %s" % waist)
	_last_waist = waist


func _end(how):
	outcome = how
	process_mode = Node.PROCESS_MODE_DISABLED
