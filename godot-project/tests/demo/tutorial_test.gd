extends "res://tests/support/case.gd"
## Each lesson of the tutorial does what its page says, with no script on an enemy.

var lesson
var hero


func open(title):
	lesson = load("res://tutorial/%s.tscn" % title).instantiate()
	var brains = lesson.find_children("*", "EnemyFSM")
	for index in brains.size():
		brains[index].random_seed = index + 1
		var parts = (
			[brains[index].get_parent()] + Array(brains[index].get_parent().find_children("*"))
		)
		equal(
			parts.filter(func(node): return node.get_script()), [], "the nodes that have a script"
		)
	add(lesson)
	hero = lesson.get_node("Player")
	hero.health.invulnerable = true
	await wait(0.1)
	for brain in brains:
		equal(brain.check_setup(), PackedStringArray(), "the warnings")
	return brains


func states_of(brain):
	return brain.get_history().map(func(entry): return entry.to)


func test_the_coward_runs_after_two_shots():
	var coward = (await open("1_first_transition"))[0]
	coward.take_damage(25, hero)
	await until_state(coward, &"attack", 4)
	coward.take_damage(25, hero)
	await until(func(): return coward.global_position.distance_to(hero.position) > 8, 4, "it runs")


func test_wolves_attack_only_in_a_pack():
	var wolves = await open("2_wolf_pack")
	var bites = wolves.map(func(wolf): return record(wolf.attack_hit))
	await until(func(): return bites.all(func(own): return own), 8, "all three bite")
	wolves.pop_back().take_damage(999, hero)
	await wait(1)
	bites.map(func(own): own.clear())
	equal(wolves.map(func(wolf): return wolf.get_state()), [&"flee", &"flee"], "the other two")
	await wait(10)
	equal(bites, [[], [], []], "the later bites")


func test_the_braggart_taunts_before_it_fights():
	var braggart = (await open("3_steps"))[0]
	await until_state(braggart, &"attack", 10)
	equal(states_of(braggart).slice(-3), [&"taunt", &"pursuit", &"attack"], "its states")


func test_the_villagers_work_sit_and_sleep():
	var villagers = await open("4_daily_routine")
	var spots = lesson.find_children("*", "AISpot")
	for moment in [[17, &"work"], [21, &"sit"], [3, &"sleep"], [15, &"work"]]:
		await until(
			func(): return int(AIServer.get_fact(&"hour")) == moment[0], 30, "the hour comes"
		)
		var is_used = func(spot): return spot.get_user() and spot.activity == moment[1]
		await until(func(): return spots.filter(is_used).size() == 2, 2, "both " + moment[1])
	villagers[0].take_damage(1, hero)
	await until_state(villagers[0], &"flee", 0.2)


func test_a_guard_finds_the_body_rings_the_bell_and_overlooks_the_bush():
	var guards = await open("5_guards")
	await wait(1)
	guards[0].take_damage(25, hero)
	await until(lesson.get_node("Level/Bell/AISpot").get_user, 9, "the bell is rung")
	equal(states_of(guards[1]), [&"report"], "what the witness has done")
	var is_there = func(): return guards[2].global_position.length() < 3
	await until(is_there, 9, "the far guard comes to the body")


func test_the_thief_takes_the_chest_to_its_hideout_once():
	var thief = (await open("6_thief"))[0]
	var chest = lesson.get_node("Chest")
	var thefts = record(chest.taken)
	await until(func(): return thief.get_fact(&"has_loot"), 12, "it gets away")
	await wait(6)
	between(chest.position.distance_to(lesson.get_node("Hideout").position), 0, 0.6, "the gap")
	equal(thefts.size(), 1, "the thefts")
