@tool
extends Node3D
## What every test inherits: checks, waiting, and a scene to build in.

const Build = preload("res://tests/support/build.gd")
const TICK = 1.0 / 60.0
const MODES = [EnemyProfile.MOVEMENT_PHYSICS, EnemyProfile.MOVEMENT_NAVMESH]
const STILL = {idle_time_min = 1000, idle_time_max = 1000}

var messages
var failures = []
var checks = 0


func check(condition, what):
	checks += 1
	if not condition and failures.size() < 5:
		failures.append(what)
	return condition


func equal(actual, expected, what):
	return check(actual == expected, "%s is %s, not %s" % [what, actual, expected])


func between(actual, low, high, what):
	var inside = actual >= low and actual <= high
	return check(inside, "%s is %s, not from %s to %s" % [what, actual, low, high])


## Exactly one error or warning so far has this text in it.
func expect_message(part):
	var found = messages.take_containing(part)
	equal(found.size(), 1, "the number of messages with '%s'" % part)
	for text in found:
		print("expected: " + text.get_slice("\n", 0))


## Under `cargo xtask stress`, where the seeded tests run at their full size.
func is_full_run():
	return "--full" in OS.get_cmdline_user_args()


func progress(text):
	if is_full_run():
		print("progress: " + text)


func now():
	return Engine.get_physics_frames() * TICK


func wait(seconds, each_tick = Callable()):
	for tick in maxi(1, roundi(seconds / TICK)):
		await get_tree().physics_frame
		if each_tick:
			each_tick.call()


## Fails unless the condition comes true in time.
func until(condition, seconds, what):
	var deadline = now() + seconds
	while not condition.call() and now() < deadline:
		await get_tree().physics_frame
	return check(condition.call(), "%s, within %s s" % [what, seconds])


func until_state(brain, state, seconds):
	await until(func(): return brain.get_state() == state, seconds, "it enters " + state)


## A growing list with [time, arguments...] for each emission.
func record(emitter):
	var emissions = []
	var note = func(a = null, b = null, _c = null): emissions.append([now(), a, b])
	emitter.connect(note)
	return emissions


func flat_distance(a, b):
	return Vector2(a.x - b.x, a.z - b.z).length()


func add(node):
	add_child(node)
	return node


## A baked square floor. Each box is an AABB, or a [size, Transform3D] pair.
func level(side = 60.0, boxes = []):
	return add(Build.level(side, boxes))


func wall(x, z, width, depth, height = 3.0):
	return AABB(Vector3(x - width / 2.0, 0, z - depth / 2.0), Vector3(width, height, depth))


func player(at, group = "player"):
	var body = Build.capsule(at)
	body.add_to_group(group)
	var health = AIHealth.new()
	health.name = "AIHealth"
	health.max_health = 10000
	body.add_child(health)
	return add(body)


## Returns the brain. It faces -Z.
func enemy(at, settings = {}, body = null):
	return _with_brain(EnemyFSM.new(), Build.with(EnemyProfile.new(), settings), at, body)


## An enemy that stays where it is until it has a reason to move.
func sentry(at, settings = {}, body = null):
	return enemy(at, STILL.merged(settings, true), body)


func animal(at, settings = {}):
	return _with_brain(FleeBrain.new(), Build.with(FleeProfile.new(), settings), at, null)


## Frees all that the test has built, for its next round.
func clear():
	for child in get_children(true):
		child.queue_free()
	await wait(0.1)


func _with_brain(brain, profile, at, body):
	body = body if body else Build.capsule()
	body.position = at
	brain.profile = profile
	brain.random_seed = get_child_count() + 1
	body.add_child(brain)
	add_child(body)
	return brain
