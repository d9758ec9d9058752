extends "res://tests/support/case.gd"
## A wall along x with two ways through: a doorway at the origin, and a gap far to the east.

const KEEN = {sight_range = 99, lose_range = 99, field_of_view = 360, require_line_of_sight = false}
const DOORWAY = Vector3(3, 3, 0.3)
const START = Vector3(0, 0, 9)
const GOAL = Vector3(0, 0, -8)


func two_ways():
	return level(40, [wall(-10.75, 0, 18.5, 0.5), wall(7.25, 0, 11.5, 0.5)])


func one_way():
	return level(40, [wall(-10.75, 0, 18.5, 0.5), wall(10.75, 0, 18.5, 0.5)])


func in_doorway(node, settings = {}):
	return add(Build.with(node, settings.merged({position = Vector3.UP * 1.5})))


func chaser(mode, settings = {}, at = START, body = null):
	return sentry(at, KEEN.merged({movement_mode = mode}).merged(settings, true), body)


## For those who are only given orders.
func walker(mode, settings = {}, at = START, body = null):
	return chaser(mode, settings.merged({target_groups = []}), at, body)


## "short" or "long", once it is through the wall.
func way_of(brain, seconds = 12):
	await until(func(): return brain.global_position.z < 0, seconds, "it gets through")
	return "short" if absf(brain.global_position.x) < 2 else "long"


func heads_east(brain):
	return brain.get_desired_velocity().normalized().x > 0.6
