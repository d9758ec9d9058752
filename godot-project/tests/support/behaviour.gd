extends RefCounted
## Builds transitions, steps, spots and shadows.

const Build = preload("res://tests/support/build.gd")


static func row(to, condition = "", settings = {}):
	return Build.with(AITransition.new(), settings.merged({to_state = to, condition = condition}))


static func on(event, to, settings = {}):
	return row(to, "", settings.merged({event = event}))


static func step(action, settings = {}):
	return Build.with(AIStep.new(), settings.merged({action = action}))


static func state(brain, title, steps, settings = {}):
	var node = Build.with(AIState.new(), settings.merged({name = title, steps = steps}))
	brain.add_child(node)
	return node


static func spot(activity, at, settings = {}):
	return Build.with(AISpot.new(), settings.merged({activity = activity, position = at}))


static func shadow(at, visibility = 0.3):
	var area = Build.with(AIVisibilityArea.new(), {position = at, visibility = visibility})
	var shape = Build.with(BoxShape3D.new(), {size = Vector3.ONE * 3})
	area.add_child(Build.with(CollisionShape3D.new(), {shape = shape}))
	return area
