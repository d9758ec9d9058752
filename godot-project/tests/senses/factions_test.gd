extends "res://tests/support/case.gd"
## Sides, threat and taking turns.

const RED = {faction = &"red", hostile_factions = ["blue"], field_of_view = 360}
const BLUE = {faction = &"blue", hostile_factions = ["red"], field_of_view = 360}


func test_hostile_factions_fight_to_the_death_and_leave_others_alone():
	level()
	var red = sentry(Vector3.ZERO, RED.merged({attack_damage = 50}))
	var blue = sentry(Vector3(0, 0, -6), BLUE)
	var neutral = sentry(Vector3(3, 0, 0), {faction = &"green", target_groups = []})
	await until_state(blue, &"dead", 4)
	await wait(0.5)
	between(red.get_health().health, 70, 90, "the winner's health")
	equal([red.get_state(), neutral.get_state()], [&"idle", &"idle"], "the states")
	check(red.get_parent().is_in_group("red"), "its body is in the faction's group")


func test_a_player_can_belong_to_a_faction():
	level()
	sentry(Vector3(15, 0, 15), {faction = &"player", target_groups = []})
	var friend = player(Vector3(0, 0, -3))
	friend.add_to_group("red")
	var red = sentry(Vector3.ZERO, RED)
	await wait(0.2)
	red.take_damage(5, friend)
	await wait(1)
	equal(red.get_state(), &"idle", "the state of the player's ally")
	var blue = sentry(Vector3(0, 0, -6), BLUE.merged({target_groups = []}))
	await wait(0.3)
	equal(blue.get_current_target(), friend, "the enemy's target")


func test_a_change_of_faction_takes_effect():
	level()
	var turncoat = sentry(Vector3.ZERO, RED)
	var loyal = sentry(Vector3(0, 0, -6), RED)
	await wait(0.5)
	turncoat.profile.faction = &"blue"
	await until_state(loyal, &"pursuit", 0.4)
	check(not turncoat.get_parent().is_in_group("red"), "it has left its old group")


func test_threat_changes_the_target_only_when_it_is_clearly_greater():
	level()
	var tank = player(Vector3(0, 0, -1.5))
	var mage = player(Vector3(0, 0, 8))
	var brain = sentry(Vector3.ZERO, {max_health = 1000, run_speed = 0, attack_range = 0.1})
	brain.take_damage(50, tank)
	await wait(0.1)
	for hit in 5:
		brain.take_damage(10, mage)
		await wait(0.1)
	equal(brain.get_current_target(), tank, "the target at about equal threat")
	brain.take_damage(20, mage)
	await wait(0.1)
	equal(brain.get_current_target(), mage, "the target after more damage")
	brain.add_threat(100, tank)
	await wait(0.1)
	equal(brain.get_current_target(), tank, "the target after a taunt")
	var threat = brain.get_threat_from(tank)
	await wait(5)
	between(brain.get_threat_from(tank) / threat, 0.49, 0.51, "the threat after a half life")
	tank.get_node("AIHealth").health = 0
	await wait(0.1)
	equal(brain.get_current_target(), mage, "the target after the first died")


func test_friendly_fire_decides_whom_a_hitbox_hurts():
	for friendly_fire in [false, true]:
		level()
		player(Vector3(0, 0, -1.5))
		var ally = sentry(Vector3(-1.2, 0, -1), RED.merged({chase_on_sight = false}))
		var body = Build.capsule()
		body.add_child(AIHitbox.new())
		body.get_child(-1).add_child(Build.volume(Vector3(3, 1, 2), Vector3(0, 1, -1)))
		sentry(Vector3.ZERO, RED.merged({friendly_fire = friendly_fire}), body)
		await wait(0.9)
		equal(ally.get_health().health, 90.0 if friendly_fire else 100.0, "the ally's health")
		equal(ally.get_state(), &"idle", "the ally's state")
		await clear()


func test_attackers_take_turns_while_the_rest_wait_in_a_ring():
	for mode in MODES:
		level()
		player(Vector3.ZERO)
		var brains = []
		var swings = []
		for index in 10:
			var at = Vector3(index - 5, 0, 7 + index % 2)
			var settings = {max_attackers = 2, field_of_view = 360, movement_mode = mode}
			brains.append(sentry(at, settings))
			brains[-1].attack_started.connect(func(_target): swings.append([now(), index]))
		await wait(6)
		var waiting = []
		var measure = func():
			for brain in brains.filter(func(one): return one.is_waiting_for_turn()):
				waiting.append(brain.global_position.length())
		await wait(24, measure)
		for index in range(2, swings.size()):
			check(swings[index][0] - swings[index - 2][0] > 0.98, "at most two turns at once")
		for index in 10:
			var turns = swings.filter(func(swing): return swing[1] == index).size()
			between(turns, 3, 7, "the turns of each")
		waiting.sort()
		between(waiting[waiting.size() / 5], 2.9, 4.1, "the near side of the ring")
		between(waiting[-waiting.size() / 20], 2.9, 4.1, "the far side of the ring")
		await clear()


func test_a_fight_ends_when_the_two_are_of_one_faction():
	level()
	var red = sentry(Vector3.ZERO, RED.merged({max_health = 1000}))
	var blue = sentry(Vector3(0, 0, -4), BLUE.merged({max_health = 1000}))
	await until_state(red, &"attack", 2)
	blue.profile = red.profile
	await wait(10)
	equal([red.get_state(), blue.get_state()], [&"idle", &"idle"], "the states")


func test_a_pause_changes_nothing_about_who_attacks_when():
	var unpaused = await _attacks_with_pauses_of(0)
	check(unpaused.size() >= 5, "they take turns")
	equal(await _attacks_with_pauses_of(10), unpaused, "the attackers and their ticks")


## Each attacker's number, with the ticks of play until it attacked.
func _attacks_with_pauses_of(seconds):
	level()
	player(Vector3.ZERO)
	var settings = {
		field_of_view = 360, max_attackers = 1, attack_cooldown = 3, attack_windup = 1.5
	}
	var attacks = []
	var played = [0]
	for index in 5:
		var brain = sentry(
			Vector3(4, 0, 0).rotated(Vector3.UP, index * TAU / 5),
			settings.merged({movement_mode = 1})
		)
		brain.attack_started.connect(func(_target): attacks.append([index, played[0]]))
	for round_number in 4:
		await wait(4.3, func(): played[0] += 1)
		if seconds > 0:
			get_tree().paused = true
			await wait(seconds)
			get_tree().paused = false
	await clear()
	return attacks
