extends "res://tests/support/case.gd"

const NEAR = Vector3(0, 0, -1.5)


func with_hitbox():
	var body = Build.capsule()
	var hitbox = Build.with(AIHitbox.new(), {name = "Hitbox"})
	hitbox.add_child(Build.volume(Vector3(3, 1, 2), Vector3(0, 1, -1)))
	body.add_child(hitbox)
	return body


func test_it_stops_winds_up_and_hits_once_a_swing():
	level()
	var target = player(Vector3(0, 0, -6))
	var damage = record(target.get_node("AIHealth").damaged)
	var brain = sentry(Vector3.ZERO)
	var swings = record(brain.attack_started)
	var hits = record(brain.attack_hit)
	await until_state(brain, &"attack", 2)
	var stand = brain.global_position
	await wait(2.5)
	between(brain.global_position.distance_to(stand), 0, 0.01, "its drift")
	equal([swings.size(), hits.size(), damage.size()], [3, 3, 3], "swings, hits and wounds")
	between(hits[0][0] - swings[0][0], 0.29, 0.31, "the wind-up")
	between(swings[2][0] - swings[0][0], 1.99, 2.01, "two cooldowns")
	equal(hits[0].slice(1), [target, 10.0], "the hit")
	equal(damage[0].slice(1), [10.0, brain.get_parent()], "the wound")


func test_a_target_that_leaves_in_the_windup_is_missed_then_chased():
	level()
	for body in [Build.capsule(), with_hitbox()]:
		var target = player(NEAR)
		var brain = sentry(Vector3.ZERO, {}, body)
		var hits = record(brain.attack_hit)
		await brain.attack_started
		target.position.z = -6
		await wait(0.2)
		equal(brain.get_state(), &"attack", "the state in mid-swing")
		await until_state(brain, &"pursuit", 0.4)
		equal(hits.size(), 0, "the hits")
		await until(func(): return hits.size() == 1, 2, "it hits after the chase")
		body.free()
		target.free()


func test_a_hitbox_is_live_only_in_the_swing_and_hits_each_target_once():
	level()
	var targets = [player(NEAR), player(NEAR + Vector3(1, 0, -0.2))]
	var ally = sentry(NEAR + Vector3(-1.2, 0, 0), {chase_on_sight = false})
	var body = with_hitbox()
	var brain = sentry(Vector3.ZERO, {}, body)
	var hits = record(brain.attack_hit)
	await brain.attack_started
	var start = now()
	var live = []
	await wait(
		0.9, func(): live.append_array([now() - start] if body.get_node("Hitbox").is_live() else [])
	)
	between(live[0], 0.29, 0.32, "when it goes live")
	between(live[-1], 0.47, 0.52, "when it ends")
	equal(hits.size(), 2, "the hits")
	for target in targets:
		equal(target.get_node("AIHealth").health, 9990.0, "a target's health")
	equal(ally.get_health().health, 100.0, "the ally's health")


func test_a_hitbox_that_cannot_touch_the_target_says_so():
	level()
	player(NEAR).collision_layer = 2
	sentry(Vector3.ZERO, {}, with_hitbox())
	await wait(3)
	expect_message("collision_mask")


func test_damage_reaches_either_form_of_take_damage():
	level()
	var forms = {
		"amount: int": [10],
		"amount, source": [10.0, "body"],
		"amount: float, push := Vector3.ZERO": [10.0],
	}
	for parameters in forms:
		var kept = "[amount, 'body' if source is CharacterBody3D else '']"
		kept = kept if "source" in parameters else "[amount]"
		var source = "extends Node3D\nvar got\nfunc take_damage(%s): got = %s" % [parameters, kept]
		var target = add(Build.with(Build.scripted(Node3D.new(), source), {position = NEAR}))
		var brain = sentry(Vector3.ZERO)
		brain.target = target
		await until(func(): return target.got != null, 1, "it is called")
		equal(target.got, forms[parameters], parameters)
		brain.get_parent().free()
