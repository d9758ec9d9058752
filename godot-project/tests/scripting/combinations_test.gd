extends "res://tests/support/case.gd"
## Features that meet: scripts, pools, staggers, turns and several attacks.

const RED = {faction = &"red", hostile_factions = ["blue"], field_of_view = 360}
const NO_PURSUIT = """extends EnemyFSM
func _allow_transition(_from, to): return to != &"pursuit"
"""
const LOGGER = """extends AIState
var calls = []
func _enter(_from): calls.append("enter")
func _exit(_to): calls.append("exit")
func _reset_for_reuse(): calls.append("reset")
"""
const WALKER = """extends AIState
var outcomes = []
func _enter(_from):
	get_brain().order_move(Vector3(3, 0, 0))
	outcomes.append(await get_brain().order_finished)
"""


func attack(settings):
	return Build.with(AIAttack.new(), settings)


func state(title, source):
	return Build.with(Build.scripted(AIState.new(), source), {name = title})


func breed(settings = {}, own_state = null):
	var body = Build.with(Build.capsule(), {name = "Grunt"})
	var profile = Build.with(EnemyProfile.new(), STILL.merged(settings))
	body.add_child(Build.with(EnemyFSM.new(), {profile = profile, name = "Brain"}))
	if own_state:
		body.get_node("Brain").add_child(own_state)
	return Build.pack(body)


func spawner(settings):
	var usual = {spawn_delay = 0, random_seed = 1, autostart = false}
	return add(Build.with(EnemySpawner.new(), usual.merged(settings, true)))


func pacifist(settings = {}):
	var profile = Build.with(EnemyProfile.new(), STILL.merged(settings))
	return _with_brain(Build.scripted(EnemyFSM.new(), NO_PURSUIT), profile, Vector3.ZERO, null)


func test_a_stop_after_the_last_wave_does_not_lose_the_ending():
	level()
	var waves = [0, 1].map(func(_n): return Build.with(AIWave.new(), {count = 0, pause = 0.1}))
	var source = spawner({enemy_scene = breed(), waves = waves})
	var ends = record(source.all_waves_finished)
	var starts = record(source.wave_started)
	source.wave_finished.connect(func(_wave): source.stop())
	for shop_visit in 3:
		if ends.is_empty():
			source.start()
		await wait(1)
	equal(ends.size(), 1, "the number of endings")
	equal(starts.map(func(start): return start[1]), [0, 1], "the waves")


func test_a_veto_on_pursuit_does_not_hold_it_in_stagger():
	level()
	player(Vector3(0, 0, -5))
	var brain = pacifist()
	await wait(0.5)
	brain.knock_back(Vector3.ZERO)
	await wait(5)
	equal(brain.get_state(), &"idle", "the state long after a stagger")


func test_a_veto_on_pursuit_does_not_hold_it_in_ordered():
	level()
	var target = player(Vector3(0, 0, -5))
	var brain = pacifist()
	await wait(0.5)
	brain.order_face(target.position)
	await wait(5)
	equal(brain.get_state(), &"idle", "the state long after its order")


func test_a_pooled_enemy_leaves_its_faction_in_every_life():
	level()
	var source = spawner({enemy_scene = breed({faction = &"red", target_groups = []})})
	await wait(0.2)
	for life in 2:
		var body = source.spawn_at(Vector3.ZERO)
		await wait(0.2)
		body.get_node("Brain").profile = Build.with(EnemyProfile.new(), {faction = &"blue"})
		await wait(0.2)
		check(not body.is_in_group("red"), "it has left its old faction in life %d" % life)
		source.despawn(body)
		await wait(0.2)


func test_a_pooled_enemy_enters_its_replaced_idle_in_every_life():
	level()
	var source = spawner({enemy_scene = breed({target_groups = []}, state("Idle", LOGGER))})
	await wait(0.2)
	var body = source.spawn_at(Vector3.ZERO)
	await wait(0.2)
	source.despawn(body)
	await wait(0.2)
	source.spawn_at(Vector3.ZERO)
	await wait(0.2)
	equal(body.get_node("Brain/Idle").calls, ["enter", "exit", "reset", "enter"], "the hooks")


func test_a_despawned_enemy_exits_its_state_before_its_next_life():
	level()
	var source = spawner({enemy_scene = breed({target_groups = []}, state("Dance", LOGGER))})
	await wait(0.2)
	var body = source.spawn_at(Vector3.ZERO)
	body.get_node("Brain").change_state(&"dance")
	await wait(0.2)
	source.despawn(body)
	await wait(0.2)
	source.spawn_at(Vector3.ZERO)
	await wait(0.2)
	equal(body.get_node("Brain/Dance").calls, ["enter", "exit", "reset"], "the hooks")


func test_those_who_take_turns_have_time_to_walk_in_while_a_throw_cools_down():
	level()
	player(Vector3.ZERO)
	var throw = {attack_type = AIAttack.ATTACK_INSTANT, max_range = 20, cooldown = 60}
	var attacks = [attack({max_range = 2}), attack(throw)]
	var settings = {attacks = attacks, max_attackers = 1, sight_range = 25, lose_range = 25}
	var swings = []
	for index in 3:
		var at = Vector3(index * 3 - 3, 0, 15)
		swings.append(record(sentry(at, settings.merged({run_speed = 3})).attack_started))
	await wait(40)
	for own in swings:
		between(own.size(), 2, 40, "the attacks of each")


func test_an_attack_without_weight_does_not_stop_it_backing_away():
	level()
	player(Vector3(0, 0, -2))
	var bow = attack({attack_type = AIAttack.ATTACK_INSTANT, min_range = 5, max_range = 9})
	var brain = sentry(Vector3.ZERO, {attacks = [attack({weight = 0}), bow]})
	var swings = record(brain.attack_started)
	await wait(8)
	check(swings.size() > 0, "it shoots")


func test_it_backs_away_for_its_bow_while_its_blow_cools_down():
	level()
	player(Vector3(0, 0, -3))
	var bow = attack({attack_type = AIAttack.ATTACK_INSTANT, min_range = 5, max_range = 9})
	var brain = sentry(Vector3.ZERO, {attacks = [attack({cooldown = 30}), bow]})
	var swings = record(brain.attack_started)
	await wait(15)
	check(swings.size() > 1, "it attacks more than once")


func test_an_order_given_on_entering_a_state_gets_its_own_outcome():
	level()
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	var walker = state("Walk", WALKER)
	brain.add_child(walker)
	brain.order_move(Vector3(-20, 0, 0))
	await wait(0.2)
	brain.change_state(&"walk")
	await wait(4)
	equal(walker.outcomes, [true], "the outcome that it awaited")


func test_an_order_to_attack_makes_one_attack_despite_a_stagger():
	level()
	var target = player(Vector3(0, 0, -1.5))
	var brain = sentry(Vector3.ZERO, {chase_on_sight = false})
	var hits = record(brain.attack_hit)
	brain.order_attack(target)
	await brain.attack_hit
	brain.knock_back(Vector3.ZERO)
	await until(func(): return brain.get_order_status() != EnemyFSM.ORDER_RUNNING, 5, "it ends")
	equal(hits.size(), 1, "the hits")


func test_max_attackers_also_limits_a_replaced_attack():
	level()
	player(Vector3.ZERO)
	var brains = []
	for index in 4:
		brains.append(sentry(Vector3(index * 2 - 3, 0, 6), {max_attackers = 1}))
		brains[-1].add_child(state("Attack", LOGGER))
	await wait(6)
	var attacking = brains.filter(func(brain): return brain.get_state() == &"attack")
	equal(attacking.size(), 1, "the attackers")


func test_a_turret_stays_on_the_enemy_that_carries_it():
	level()
	player(Vector3(6, 0, -14))
	var keen = {sight_range = 90, lose_range = 90, field_of_view = 360, keep_spacing = false}
	var carrier = sentry(Vector3.ZERO, keen.merged({movement_mode = 1})).get_parent()
	var turret = sentry(
		Vector3(0, 0, 0.1),
		keen.merged({run_speed = 0, walk_speed = 0, turn_speed = 20}),
		Node3D.new()
	)
	turret.get_parent().rotation.y = PI
	turret.get_parent().reparent(carrier)
	await wait(3)
	check(carrier.position.length() > 10, "the carrier has run")
	between(
		flat_distance(turret.global_position, carrier.position), 0.05, 0.15, "the turret's offset"
	)


func test_an_edit_to_the_flee_profile_beside_an_enemy_applies_at_once():
	level()
	player(Vector3(0, 0, -5))
	var brain = sentry(Vector3.ZERO, {run_speed = 0, chase_on_sight = false})
	var animal_brain = Build.with(FleeBrain.new(), {profile = FleeProfile.new()})
	brain.add_sibling(animal_brain)
	for attempt in 3:
		Build.with(animal_brain.profile, {detect_range = 8, safe_distance = 12})
		brain.change_state(&"flee")
		await wait(0.62)
		equal(brain.get_state(), &"flee", "the state before the edit")
		Build.with(animal_brain.profile, {detect_range = 1, safe_distance = 2})
		await wait(2 * TICK)
		equal(brain.get_state(), &"idle", "the state after it")


func test_a_handler_may_free_the_link_that_it_is_told_of():
	add(
		Build.region(
			[
				AABB(Vector3(-5, -1, -5), Vector3(10, 1, 10)),
				AABB(Vector3(-5, -1, -18), Vector3(10, 1, 10))
			]
		)
	)
	add(
		Build.with(
			NavigationLink3D.new(),
			{start_position = Vector3(0, 0, -4), end_position = Vector3(0, 0, -9)}
		)
	)
	player(Vector3(0, 0, -14))
	var brain = sentry(Vector3.ZERO, {sight_range = 30, lose_range = 30})
	var animal_brain = FleeBrain.new()
	brain.add_sibling(animal_brain)
	brain.link_reached.connect(func(link, _from, _to): link.free())
	var told = record(animal_brain.link_reached)
	await until_state(brain, &"attack", 6)
	equal(
		told.map(func(entry): return entry[1]), [null], "the links that the other node is told of"
	)
