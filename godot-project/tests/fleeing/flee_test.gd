extends "res://tests/support/case.gd"

const CLASSIC = [
	FleeProfile.STRATEGY_AWAY, FleeProfile.STRATEGY_RANDOM, FleeProfile.STRATEGY_GUARDED
]


func test_alone_it_idles_and_wanders():
	level()
	player(Vector3(29, 0, 29))
	var brain = animal(Vector3.ZERO)
	await until_state(brain, &"wander", 4.1)
	await wait(0.2)
	between(brain.get_parent().velocity.length(), 1.45, 1.55, "its speed")
	await until_state(brain, &"idle", 10)


func test_it_flees_inside_detect_range_and_calms_past_safe_distance():
	level()
	for strategy in CLASSIC:
		var threat = player(Vector3(0, 0, 8.2))
		var brain = animal(Vector3.ZERO, STILL.merged({strategy = strategy}))
		await wait(0.5)
		equal(brain.get_state(), &"idle", "the state outside detect_range")
		threat.position.z = 7.8
		await until_state(brain, &"flee", 0.05)
		equal(brain.get_current_target(), threat, "whom it flees")
		await until_state(brain, &"idle", 3)
		between(brain.global_position.distance_to(threat.position), 12, 12.2, "its distance")
		threat.free()
		brain.get_parent().free()


func test_away_runs_directly_away_and_ends_cornered():
	level(20)
	var threat = player(Vector3(2, 0, 2))
	var brain = animal(Vector3.ZERO, {strategy = FleeProfile.STRATEGY_AWAY})
	var cornered = record(brain.cornered)
	await wait(1)
	between(brain.global_position.distance_to(Vector3(-3.5, 0, -3.5)), 0, 0.2, "the miss")
	threat.position = Vector3(-7.5, 0, -7.5)
	brain.get_parent().position = Vector3(-9, 0, -9)
	await wait(4)
	equal(cornered.size(), 1, "cornered signals")


func test_only_guarded_picks_again_when_the_threat_nears_its_destination():
	level(100)
	for strategy in CLASSIC.slice(1):
		var threat = player(Vector3(0, 0, 3))
		var brain = animal(Vector3.ZERO, {strategy = strategy})
		await wait(0.4)
		var destination = brain.get_destination()
		threat.position = brain.global_position.lerp(destination, 0.7) * Vector3(1, 0, 1)
		await wait(0.25)
		var guarded = strategy == FleeProfile.STRATEGY_GUARDED
		equal(brain.get_destination() != destination, guarded, "a new pick by %d" % strategy)
		threat.free()
		brain.get_parent().free()


func test_guarded_picks_again_when_the_threat_is_on_its_heels():
	level(100)
	var threat = add(Node3D.new())
	var brain = animal(Vector3(0, 0, -3), {strategy = FleeProfile.STRATEGY_GUARDED})
	brain.threat = threat
	await wait(0.4)
	var destination = brain.get_destination()
	# From here on, only the rule about the animal itself can apply.
	brain.profile.detect_range = 5
	brain.profile.safe_distance = 5
	await wait(0.3, func(): threat.position = brain.global_position + Vector3(0, 0, 2))
	equal(brain.get_destination(), destination, "the destination at 2 m")
	await wait(0.1, func(): threat.position = brain.global_position + Vector3(0, 0, 0.5))
	check(brain.get_destination() != destination, "it picks again at 0.5 m")


func test_die_on_touch_makes_a_game_of_tag():
	level()
	var threat = player(Vector3(0, 0, 1.2))
	var tagged = animal(Vector3.ZERO, {run_speed = 0, die_on_touch = true})
	var immune = animal(Vector3(0, 0, 2.05), {run_speed = 0})
	var deaths = record(tagged.died)
	await wait(0.5)
	equal(deaths.size(), 0, "deaths before the touch")
	immune.get_parent().position.z = 1.7
	threat.position.z = 0.85
	await wait(0.1)
	equal([deaths.size(), tagged.get_state(), immune.get_state()], [1, &"dead", &"flee"], "after")


func test_beside_an_enemy_it_supplies_the_flee_state():
	level()
	var threat = player(Vector3(0, 0, -5))
	var body = Build.capsule()
	var helper = FleeBrain.new()
	body.add_child(helper)
	var brain = sentry(Vector3.ZERO, {}, body)
	var changes = record(helper.state_changed)
	await until_state(brain, &"pursuit", 0.3)
	equal([helper.get_state(), helper.get_health().max_health], [&"pursuit", 100.0], "the helper")
	brain.change_state(&"flee")
	await until(func(): return body.position.distance_to(threat.position) > 11, 3, "it runs off")
	equal(changes[-1].slice(1), [&"pursuit", &"flee"], "the helper's last signal")


func test_it_bolts_from_a_hit_that_comes_from_afar_or_from_nobody():
	for names_hunter in [true, false]:
		level(140)
		var hero = player(Vector3(0, 0, 50))
		var brain = animal(Vector3.ZERO, STILL)
		await wait(0.5)
		brain.take_damage(3, hero if names_hunter else null)
		await wait(3)
		between(brain.global_position.z, -30, -5, "how far it has run from the hunter")
		await until(func(): return brain.get_state() != &"flee", 12, "it calms down")
		await clear()
