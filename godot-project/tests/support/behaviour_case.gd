extends "res://tests/support/parity_case.gd"
## What tests of a game's own behaviour inherit.

const Make = preload("res://tests/support/behaviour.gd")
const PEACEFUL = {target_groups = []}
const BUSY = {idle_time_min = 0.1, idle_time_max = 0.2, wander_radius = 0, walk_speed = 4}


## Facts for everyone would outlast the test.
func _exit_tree():
	for title in [&"night", &"weather", &"looted"]:
		AIServer.set_fact(title, null)


## As `in_every_form`, on a floor. `play` gets peaceful settings and the form's name.
func in_every_yard(play, boxes = []):
	var in_yard = func(settings, form):
		level(50, boxes)
		await play.call(settings.merged(PEACEFUL), form)
	await in_every_form(in_yard)


func until_in(it, state, seconds, form):
	return await until(func(): return it.state() == state, seconds, "%s enters %s" % [form, state])
