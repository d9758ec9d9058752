extends "res://tests/support/case.gd"
## A game's own states, its veto, its orders and its own movement.

const Charge = preload("res://examples/charge.gd")
const Leaf = preload("res://examples/go_to_leaf.gd")
const LOGGER = """extends AIState
var calls = []
var time = 0.0
func _enter(from): calls.append("enter from " + from)
func _update(delta): time += delta
func _exit(to): calls.append("exit to " + to)
"""


func state(brain, title, settings = {}):
	var node = Build.with(Build.scripted(AIState.new(), LOGGER), settings.merged({name = title}))
	brain.add_child(node)
	return node


func test_an_added_state_is_entered_updated_and_left():
	level()
	var target = player(Vector3(25, 0, 25))
	var brain = sentry(Vector3.ZERO, {stagger_threshold = 1})
	var dance = state(brain, "WarDance")
	var changes = record(brain.state_changed)
	brain.change_state(&"war_dance", "it felt like it")
	equal([dance.calls, brain.get_state_reason()], [["enter from idle"], "it felt like it"], "it")
	target.position = Vector3(0, 0, -5)
	brain.take_damage(5, target)
	await wait(1)
	equal([brain.get_state(), brain.get_current_target()], [&"war_dance", target], "its state")
	between(dance.time, 0.98, 1.02, "the time that it was updated for")
	brain.take_damage(1000, null)
	equal([dance.calls[-1], changes[-1][1]], ["exit to dead", &"war_dance"], "how it ended")


func test_an_interruptible_state_ends_on_a_new_target():
	level()
	var target = player(Vector3(25, 0, 25))
	var brain = sentry(Vector3.ZERO)
	var nap = state(brain, "Anything", {state_name = &"nap", interruptible = true})
	brain.change_state(&"nap")
	await wait(1)
	target.position = Vector3(0, 0, -5)
	await until_state(brain, &"pursuit", 0.2)
	equal(nap.calls, ["enter from idle", "exit to pursuit"], "the calls")


func test_a_built_in_state_can_be_replaced():
	level()
	var target = player(Vector3(25, 0, 25))
	var brain = enemy(Vector3.ZERO)
	var idle = state(brain, "Idle")
	var attack = state(brain, "Attack")
	var swings = record(brain.attack_started)
	await wait(6)
	equal([brain.get_state(), idle.calls.size()], [&"idle", 1], "its own idle never wanders")
	target.position = Vector3(0, 0, -5)
	await until_state(brain, &"attack", 2)
	await wait(2)
	equal([idle.calls[-1], attack.calls], ["exit to pursuit", ["enter from pursuit"]], "the calls")
	equal(swings.size(), 0, "the swings of its own attack")
	brain.order_attack(target)
	await brain.order_finished
	equal([swings.size(), brain.get_state()], [1, &"attack"], "an order within the state")
	attack.free()
	await until(func(): return swings.size() > 1, 1.2, "the built-in state is back")


func test_a_removed_state_is_left_and_an_unknown_one_is_refused():
	level()
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	var nap = state(brain, "Nap")
	brain.change_state(&"nap")
	await wait(0.1)
	sentry(Vector3(3, 0, 0), {target_groups = []}).change_state(&"nap")
	expect_message("no such state")
	nap.free()
	await until_state(brain, &"idle", 0.05)


func test_a_script_can_veto_a_transition_but_not_death():
	level()
	player(Vector3(0, 0, -5))
	var body = add(Build.capsule())
	var brain = preload("res://examples/truce.gd").new()
	body.add_child(brain)
	var changes = record(brain.state_changed)
	await wait(3)
	equal(changes.map(func(change): return change[2]), [&"pursuit"], "the states under the truce")
	brain.truce = false
	await until_state(brain, &"attack", 0.05)
	equal(brain.get_state_reason(), "the target is in reach", "the reason")
	var stubborn = Build.scripted(
		EnemyFSM.new(), "extends EnemyFSM\nfunc _allow_transition(_from, _to): return false"
	)
	add(Build.capsule(Vector3(3, 0, 0))).add_child(stubborn)
	await wait(5)
	equal(stubborn.get_state(), &"idle", "the state of one that allows nothing")
	stubborn.take_damage(1000, null)
	equal(stubborn.get_state(), &"dead", "its state after a fatal hit")


func test_orders_move_turn_and_attack_whatever_it_sees():
	level(60, [wall(5, 0, 1, 8)])
	player(Vector3(0, 0, -5))
	var victim = player(Vector3(-20, 0, 20), "bystander")
	var brain = sentry(Vector3.ZERO)
	var finished = record(brain.order_finished)
	var hits = record(brain.attack_hit)
	equal(brain.get_order_status(), EnemyFSM.ORDER_NONE, "the status at first")
	brain.order_move(Vector3(10, 0, 0), 6)
	equal([brain.get_state(), brain.get_order_status()], [&"ordered", 1], "state and status")
	await brain.order_finished
	between(brain.global_position.distance_to(Vector3(10, 0, 0)), 0, 0.2, "how far off it is")
	brain.order_face(Vector3(10, 0, 10))
	await brain.order_finished
	between(absf(brain.global_rotation_degrees.y), 178, 180, "its turn")
	brain.order_attack(victim)
	await brain.order_finished
	equal(hits.map(func(hit): return hit[1]), [victim], "whom it hit")
	equal(finished.map(func(end): return end[1]), [true, true, true], "the outcomes")
	equal(brain.get_previous_state(), &"idle", "it stayed in one state throughout")


func test_an_order_fails_when_it_is_impossible_or_cancelled():
	level(20)
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	var finished = record(brain.order_finished)
	brain.order_move(Vector3(30, 0, 0))
	await until_state(brain, &"idle", 4)
	var victim = player(Vector3(-5, 0, 0))
	brain.order_attack(victim)
	await wait(0.5)
	victim.free()
	await until_state(brain, &"idle", 0.1)
	brain.order_move(Vector3.ZERO)
	brain.cancel_order()
	equal(finished.map(func(end): return end[1]), [false, false, false], "the outcomes")
	equal(brain.get_order_status(), EnemyFSM.ORDER_FAILED, "the status")
	brain.order_move(Vector3.INF)
	expect_message("order_move was ignored")


func test_an_order_outlasts_a_stagger_and_can_be_repeated_every_tick():
	level()
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	var finished = record(brain.order_finished)
	brain.order_move(Vector3(6, 0, 0))
	brain.knock_back(Vector3.LEFT)
	await wait(0.4, func(): brain.order_move(Vector3(6, 0, 0)))
	equal(brain.get_state(), &"stagger", "the state")
	await wait(1, func(): brain.order_move(Vector3(6, 0, 0)))
	await wait(1.2)
	equal(finished.map(func(end): return end[1]), [true], "the outcomes")


func test_the_example_boss_charges_and_is_dazed_by_a_miss():
	check((Charge as Script).source_code.count("\n") < 40, "it is under 40 lines")
	for dodges in [false, true]:
		level()
		var target = player(Vector3(0, 0, -9))
		var row = {from_states = ["pursuit"], to_state = &"charge", condition = "sees_target"}
		var rows = [Build.with(AITransition.new(), row.merged({cooldown = 6}))]
		var brain = sentry(Vector3.ZERO, {transitions = rows})
		brain.add_child(Build.with(Charge.new(), {name = "Charge"}))
		await until_state(brain, &"charge", 0.3)
		await wait(1)
		between(brain.get_parent().velocity.length(), 11.9, 12.1, "its speed")
		target.position.x = 4 if dodges else 0
		await brain.state_changed
		equal(brain.get_state(), &"stagger" if dodges else &"pursuit", "the state afterwards")
		equal(target.get_node("AIHealth").health, 10000.0 if dodges else 9970.0, "the health")
		await clear()


func test_the_example_leaf_runs_until_it_arrives():
	level(20)
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	var leaf = add(Build.with(Leaf.new(), {brain = brain, place = add(Node3D.new())}))
	for trip in [[5, Leaf.Status.SUCCESS], [30, Leaf.Status.FAILURE]]:
		leaf.place.position.x = trip[0]
		var statuses = [leaf.tick()]
		while statuses[-1] == Leaf.Status.RUNNING and statuses.size() < 200:
			await wait(TICK)
			statuses.append(leaf.tick())
		equal([statuses[0], statuses[-1]], [Leaf.Status.RUNNING, trip[1]], "the statuses")
	leaf.tick()
	leaf.interrupt()
	await until_state(brain, &"idle", 0.05)


func test_with_move_body_off_the_game_moves_it_by_root_motion():
	level(60, [wall(0, -4, 4, 1, 1)])
	player(Vector3(0, 0, -9))
	var body = Build.capsule(Vector3.ZERO, load("res://examples/root_motion.gd").new())
	body.add_child(Build.with(Node3D.new(), {name = "Root"}))
	var stride = Build.with(Animation.new(), {loop_mode = Animation.LOOP_LINEAR})
	stride.track_set_path(stride.add_track(Animation.TYPE_POSITION_3D), "Root")
	stride.position_track_insert_key(0, 0, Vector3.ZERO)
	stride.position_track_insert_key(0, 1, Vector3.FORWARD * 1.5)
	body.animation = Build.with(AnimationPlayer.new(), {root_motion_track = ^"Root"})
	body.animation.add_animation_library("", AnimationLibrary.new())
	body.animation.get_animation_library("").add_animation("walk", stride)
	body.add_child(body.animation)
	var brain = sentry(Vector3.ZERO, {}, body)
	body.brain = brain
	brain.move_body = false
	await wait(0.5)
	between(brain.get_desired_velocity().length(), 3.99, 4.01, "the speed that it wants")
	between(body.position.length(), 0, 0.01, "how far it came with no animation")
	body.animation.play("walk")
	await wait(1)
	between(body.position.length(), 1.4, 1.55, "how far the animation took it")
	await until_state(brain, &"attack", 6)


func test_with_turn_body_off_it_walks_without_turning():
	level()
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	brain.turn_body = false
	brain.order_move(Vector3(4, 0, 0))
	await brain.order_finished
	equal([roundi(brain.global_position.x), brain.global_rotation.y], [4, 0.0], "place and turn")


func test_the_sneaking_example():
	level()
	var source = Build.capsule(Vector3(0, 0, -7), load("res://examples/sneaking.gd").new())
	add(source).add_to_group("player")
	source.meter = add(ProgressBar.new())
	source.set_crouching(true)
	var brain = sentry(Vector3.ZERO, {detection_time = 2})
	await wait(1)
	equal(brain.get_suspicion(), 0.0, "its suspicion of a croucher")
	source.set_crouching(false)
	await wait(1)
	source.show_suspicion_of(brain)
	between(source.meter.ratio, 0.4, 0.51, "the meter")
	source.position.z = 4
	source.make_footstep()
	await until_state(brain, &"investigate", 0.05)


func test_reach_leads_from_a_replaced_pursuit_to_a_replaced_attack_and_back():
	level()
	var target = player(Vector3(0, 0, -6))
	var brain = sentry(Vector3.ZERO)
	state(brain, "Pursuit")
	state(brain, "Attack")
	await until_state(brain, &"pursuit", 0.3)
	brain.order_move(target.position)
	await until_state(brain, &"attack", 2)
	brain.order_move(Vector3(0, 0, 3))
	await wait(1.5, func(): equal(brain.get_state(), &"attack", "the state during its order"))
	await until_state(brain, &"pursuit", 1)
