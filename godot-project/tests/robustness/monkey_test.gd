extends "res://tests/support/case.gd"
## Nothing that a script does may panic, hang or leak, and every message must be one of ours.

const Flat = preload("res://tests/support/flat.gd")
const Monkey = preload("res://tests/support/monkey.gd")
const CALLS_A_MONKEY = 10000
const JUNK = [null, true, -1, 0, 0.5, 1e9, -1e9, 4e9, 1e300, NAN, "", "x", "../..", [], {}, [[]]]
const GRUNT = "res://addons/enemy_ai/scenes/grunt.tscn"
const SENDERS = ["Enemy", "Flee", "AI", "PackedScene"]


## Ours name the object, the cause and the fix. A small template for the web has no RegEx.
func is_ours(line):
	var sender = line.get_slice(":", 0).get_slice(" ", 0)
	var has_fix = func(letter): return line.match("*: ?*. %s*.*" % char(letter))
	return (
		SENDERS.any(func(it): return sender.begins_with(it))
		and (line.begins_with(sender + ": ") or line.match(sender + ' "*": *'))
		and range(ord("A"), ord("Z") + 1).any(has_fix)
	)


func check_messages(context):
	for text in messages.take_all():
		var line = text.get_slice("\n", 0)
		check(is_ours(line), "%s: %s" % [context, line])


func test_a_monkey_breaks_nothing():
	await let_monkeys_play(false)


func test_a_monkey_breaks_nothing_in_2d():
	await let_monkeys_play(true)


func let_monkeys_play(is_2d):
	print("begin provoking")
	var coverage = {}
	var untouched
	var orphans = Node.get_orphan_node_ids()
	for monkey_seed in 100 if is_full_run() else 5:
		add((Flat if is_2d else Build).level(16, [wall(3, 0, 1, 5)]))
		var monkey = add(Monkey.new(monkey_seed, is_2d))
		while monkey.calls < CALLS_A_MONKEY:
			monkey.play(16)
			await wait(TICK)
			check_messages("seed %d" % monkey_seed)
		coverage.merge(monkey.coverage)
		monkey.coverage = coverage
		untouched = monkey.untouched()
		monkey.play(0)
		await clear()
		check_messages("seed %d" % monkey_seed)
		for id in Node.get_orphan_node_ids().filter(func(id): return id not in orphans):
			check(false, "seed %d left %s" % [monkey_seed, instance_from_id(id).get_tree_string()])
		progress("%d calls" % ((monkey_seed + 1) * CALLS_A_MONKEY))
	Engine.remove_meta("monkey")
	equal(untouched, [], "what was never called")
	print("end provoking")


## Every place in a tree of dictionaries and arrays, as [container, key].
func slots_of(value):
	var slots = []
	if value is Dictionary or value is Array:
		for key in value.keys() if value is Dictionary else range(value.size()):
			slots += [[value, key]] + slots_of(value[key])
	return slots


func test_a_mangled_save_is_loaded_whole_or_not_at_all():
	print("begin provoking")
	var random = Build.with(RandomNumberGenerator.new(), {seed = 1})
	var pick = func(choices): return choices[random.randi() % choices.size()]
	level(30)
	var target = player(Vector3(0, 0, -6))
	var source = Build.with(EnemySpawner.new(), {waves = [AIWave.new()], pacing = AIPacing.new()})
	Build.with(add(source), {enemy_scene = load(GRUNT), max_alive = 3})
	var nodes = [enemy(Vector3.ZERO, {after_losing_target = 2}), animal(Vector3.ONE), source]
	var saves = [[], [], []]
	for brain in nodes.slice(0, 2):
		brain.profile.corpse_removal = EnemyProfile.CORPSE_KEEP
	for moment in 40:
		await wait(0.4)
		target.position = Vector3(0, 0, -6) if moment < 20 else Vector3(0, 90, 0)
		for index in 3:
			saves[index].append(nodes[index].save_state())
	target.position.y = 0
	var loaded = 0
	var attempts = 60000 if is_full_run() else 1500
	for attempt in attempts:
		var node = nodes[attempt % 3]
		var saved = pick.call(saves[attempt % 3]).duplicate(true)
		var slots = slots_of(saved)
		for change in random.randi_range(1, 3):
			var slot = pick.call(slots)
			var other = pick.call(slots)
			var donor = other[0].get(other[1])
			slot[0][slot[1]] = pick.call([pick.call(JUNK), pick.call(JUNK), donor])
			if slot[0] is Dictionary and random.randf() < 0.1:
				slot[0].erase(slot[1])
		var before = node.save_state()
		if node.load_state(saved) == OK:
			loaded += 1
			await wait(0.05)
		else:
			equal(node.save_state(), before, "the state after a refusal")
			equal(messages.take_containing("load_state changed nothing").size(), 1, "the errors")
		# A save that has come to hold itself would otherwise leak.
		for slot in slots:
			slot[0].clear()
		check_messages("attempt %d" % attempt)
		if attempt % 10000 == 9999:
			progress("%d mangled saves" % (attempt + 1))
	between(loaded, attempts * 0.05, attempts * 0.6, "those that were still sound")
	print("end provoking")
