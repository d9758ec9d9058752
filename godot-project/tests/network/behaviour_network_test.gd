extends "res://tests/support/network_case.gd"
## What other peers see of steps, spots, items, corpses and the clock.

const Make = preload("res://tests/support/behaviour.gd")
const CALM = {target_groups = [], wander_radius = 0, faction = &"folk", field_of_view = 360}
const BUSY = {idle_time_min = 0, idle_time_max = 0.1, activities = ["steal"]}


## Adds what `make` returns to the world of each peer.
func on_both(spawners, title, make):
	var nodes = spawners.map(func(_spawner): return Build.with(make.call(), {name = title}))
	for index in 2:
		spawners[index].add_sibling(nodes[index])
	return nodes


func brains_on(spawners, at, settings):
	var body = spawners[0].spawn_at(at)
	var profile = Build.with(EnemyProfile.new(), settings.merged(CALM).merged(STILL))
	body.get_node("Brain").profile = profile
	var copy = await arrival_of(body, spawners[1])
	return [body.get_node("Brain"), Build.with(copy.get_node("Brain"), {profile = profile})]


func test_a_client_gets_the_signals_the_corpses_and_the_history_of_a_node():
	var spawners = [host(), client()]
	var rows = [Make.on(&"corpse_found", &"mourn")]
	var brains = await brains_on(spawners, Vector3.ZERO, {transitions = rows})
	var victims = await brains_on(spawners, Vector3(4, 0, 0), {})
	var cry = func(word): return Make.step(AIStep.ACTION_SEND_SIGNAL, {signal_name = word})
	var states = brains.map(func(it): return Make.state(it, "Mourn", [&"oh", &"no"].map(cry)))
	var signals = record(states[1].signal_sent)
	var finds = record(brains[1].corpse_found)
	victims[0].take_damage(999, null)
	await in_real_time(func(): return signals.size() == 2, "the client hears both")
	equal(signals.map(func(it): return it[1]), [&"oh", &"no"], "the signals")
	equal(finds.map(func(it): return it[1]), [victims[1].get_parent()], "the corpses")
	equal(brains[1].get_history()[0].reason, "transitions[0]: on corpse_found", "the reason")


func sees_an_item_go(in_horde):
	var spawners = [host(), client()]
	var item = {portable = true, use_time = 1}
	var gems = on_both(spawners, "Gem", Make.spot.bind(&"steal", Vector3(3, 0, 3), item))
	var heard = []
	for title in ["entered", "left", "taken", "dropped"]:
		gems[1].connect(title, func(_body): heard.append(title))
	var thieves
	await wait(0.5, OS.delay_msec.bind(2))
	if in_horde:
		var profile = Build.with(EnemyProfile.new(), BUSY.merged(CALM))
		thieves = on_both(
			spawners, "Horde", func(): return Build.with(EnemyHorde.new(), {profile = profile})
		)
		thieves[0].spawn(Vector3.ZERO)
	else:
		thieves = await brains_on(spawners, Vector3.ZERO, BUSY)
	await in_real_time(gems[1].get_carrier, "the client sees it taken")
	await wait(1.5, OS.delay_msec.bind(2))
	between(gems[1].position.distance_to(gems[0].position), 0, 0.3, "the gap between the peers")
	between(gems[1].position.y, 0.7, 1.3, "its height in the hand")
	thieves[0].callv(
		"damage_enemy" if in_horde else "take_damage", [1, 999, null].slice(0 if in_horde else 1)
	)
	await in_real_time(func(): return heard.size() == 4, "the client sees it dropped")
	equal(heard, ["entered", "taken", "left", "dropped"], "the signals")
	equal(gems[1].position, gems[0].position, "where it lies")


func test_a_client_sees_a_node_take_an_item():
	await sees_an_item_go(false)


func test_a_client_sees_a_member_take_an_item():
	await sees_an_item_go(true)


func test_a_client_follows_the_clock_and_the_shadows():
	var spawners = [host(), client()]
	var clocks = on_both(spawners, "Clock", AIClock.new)
	var shadows = on_both(spawners, "Shadow", Make.shadow.bind(Vector3.ZERO))
	clocks[0].hour = 21
	shadows[0].visibility = 0.9
	await in_real_time(
		func(): return absf(clocks[1].hour - clocks[0].hour) < 0.05, "the hours agree"
	)
	await in_real_time(func(): return shadows[1].visibility == 0.9, "the shadows agree")
