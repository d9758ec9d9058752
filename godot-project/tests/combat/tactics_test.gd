extends "res://tests/support/case.gd"
## Cover, squads and the ways of fighting on the move.

const Trials = preload("res://bench/tactics/trials.gd")
const RIFLE = {attack_type = 1, attack_range = 20, sight_range = 30, lose_range = 40}
const LOW = AABB(Vector3(-1.5, 0, 11.6), Vector3(3, 1.2, 0.8))


func soldier(at, settings = {}, squad = &""):
	return Build.with(
		Build.ready_made(self, "soldier", at, settings.merged(STILL)),
		{squad = squad, use_model_front = false}
	)


func kinds(callouts):
	return callouts.map(func(callout): return callout[1])


func test_on_generated_maps_soldiers_hide_hit_flush_and_escort():
	var trials = add(Trials.new())
	for map in [1, 2]:
		var lone = await trials.lone(map)
		between(lone.hidden, 0.5, 0.9, "the share of the time hidden")
		between(lone.longest_gap, 0, 5, "the longest wait for a hit")
		equal((await trials.flush(map)).flushed, 1, "whether a hidden target is hit")
	var escort = await trials.escort(1)
	check(escort.near > 0.9 and escort.trapped == 0, "the companion's figures: %s" % escort)


func test_it_crouches_behind_low_cover_where_shots_pass_over_it_and_reloads_there():
	level(60, [LOW])
	player(Vector3.ZERO)
	var brain = soldier(Vector3(4, 0, 17))
	var callouts = record(brain.callout)
	var clips = brain.get_parent().get_node("Model/AnimationPlayer")
	var ray = PhysicsRayQueryParameters3D.create(Vector3(0, 1.5, 1), Vector3.ZERO)
	var is_hit = func():
		ray.to = brain.global_position + Vector3.UP * 1.5
		return not get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
	await until(brain.is_crouching, 5, "it crouches")
	await wait(0.4)
	equal(
		[brain.get_state(), brain.is_in_cover(), clips.current_animation],
		[&"cover", true, &"crouch"],
		"it"
	)
	check(not is_hit.call(), "a shot at its head's height passes")
	await until(func(): return not brain.is_crouching(), 3, "it stands up")
	await wait(0.1)
	check(is_hit.call(), "it can be hit while it shoots")
	await until(func(): return &"reloading" in kinds(callouts), 15, "it reloads")
	await wait(0.1)
	await wait(1.2, func(): check(brain.is_crouching(), "it hides to reload"))
	brain.take_damage(999, null)
	await wait(0.1)
	between(
		brain.get_parent().get_node("CollisionShape3D").shape.height,
		1.79,
		1.81,
		"the corpse's height"
	)


func test_it_can_be_freed_in_the_tick_in_which_it_crouches():
	level(60, [LOW])
	player(Vector3.ZERO)
	var source = "extends AIState\nvar act\nfunc _update(_delta): act.call()"
	var watch = Build.with(Build.scripted(AIState.new(), source), {name = "Watch"})
	var watcher = sentry(Vector3(-20, 0, -20), {target_groups = []})
	var brain = weakref(soldier(Vector3(4, 0, 17)))
	watch.act = func():
		if brain.get_ref() and brain.get_ref().is_crouching():
			brain.get_ref().get_parent().free()
	watcher.add_child(watch)
	watcher.change_state(&"watch")
	await until(func(): return not brain.get_ref(), 5, "it is freed")
	equal(messages.take_all(), [], "the messages")


func test_it_leaves_cover_that_is_flanked_or_destroyed():
	for how in ["flanked", "destroyed"]:
		level(60)
		var crate = add(Build.block(LOW))
		crate.add_child(Build.with(AINavVolume.new(), {size = LOW.size}))
		var target = player(Vector3.ZERO)
		var brain = soldier(Vector3(2, 0, 16))
		var callouts = record(brain.callout)
		await until(brain.is_in_cover, 5, "it takes cover")
		if how == "flanked":
			target.position = Vector3(12, 0, 15)
		else:
			crate.free()
		await until(func(): return &"flanked" in kinds(callouts), 4, "it is " + how)
		check(not brain.is_in_cover(), "it has left")
		await clear()


func test_two_do_not_share_cover_and_a_marker_is_preferred():
	level(60, [wall(-4, 12, 1.6, 0.8, 1.2), wall(5, 12, 1.6, 0.8, 1.2)])
	player(Vector3.ZERO)
	add(Build.with(Marker3D.new(), {position = Vector3(5, 0, 13)})).add_to_group(&"ai_cover")
	var first = soldier(Vector3(0, 0, 16))
	await until(first.is_in_cover, 6, "it takes cover")
	between(first.global_position.x, 4, 6, "the first one's place")
	var second = soldier(Vector3(4, 0, 16))
	await until(second.is_in_cover, 6, "the second does")
	between(second.global_position.x, -5.5, -3, "its place")


func test_with_no_cover_anywhere_it_fights_in_the_open():
	level()
	player(Vector3.ZERO)
	var brain = soldier(Vector3(0, 0, 12))
	var changes = record(brain.state_changed)
	var hits = record(brain.attack_hit)
	await wait(8)
	equal(changes.map(func(change): return change[2]), [&"pursuit", &"attack"], "its states")
	between(hits.size(), 9, 18, "its hits, with a reload among them")


func test_a_squad_shares_only_what_a_member_has_seen():
	level(80, [wall(20, 5, 1, 30)])
	var target = player(Vector3(0, 0, -35))
	var still = {run_speed = 0, walk_speed = 0, use_cover = false}
	var scout = soldier(Vector3(0, 0, 10), still, &"a")
	var mate = soldier(Vector3(25, 0, 10), still, &"a")
	var stranger = soldier(Vector3(27, 0, 10), still, &"b")
	var callouts = record(scout.callout)
	await wait(1)
	equal(mate.get_current_target(), null, "its target before any sight")
	target.position = Vector3.ZERO
	await wait(1)
	equal([mate.get_current_target(), stranger.get_current_target()], [target, null], "the targets")
	equal(kinds(callouts), [&"spotted"], "the callouts")
	target.position = Vector3(0, 0, -38)
	await wait(2)
	between(mate.get_destination().length(), 0, 1, "how far its goal is from the last sighting")


func test_squad_mates_do_not_shoot_through_each_other():
	level()
	player(Vector3.ZERO)
	var front = soldier(Vector3(0, 0, 6), {use_cover = false}, &"a")
	var back = soldier(Vector3(0, 0, 10), {use_cover = false, attack_spread = 0}, &"a")
	var shots = record(back.shot_fired)
	await wait(4)
	check(shots.size() > 2, "it shoots")
	for shot in shots:
		var nearest = Geometry3D.get_closest_point_to_segment(
			front.global_position + Vector3.UP, shot[1], shot[2]
		)
		between(flat_distance(nearest, front.global_position), 0.4, 9, "a shot's gap to its mate")


func test_all_of_a_squad_in_a_corridor_fight():
	level(60, [wall(-1.1, 15, 0.4, 28), wall(1.1, 15, 0.4, 28)])
	var hero = player(Vector3(0, 0, 4))
	var shots = []
	for z in [14, 16, 18]:
		var brain = soldier(Vector3(0, 0, z), {}, &"file")
		brain.take_damage(0, hero)
		shots.append(record(brain.shot_fired))
	await until(func(): return shots.all(func(own): return own.size() > 2), 12, "all three fire")


func test_it_finishes_the_weakest_foe_unless_it_is_taunted():
	level(60)
	var foes = [-2, 2].map(func(x): return player(Vector3(x, 0, 0)))
	var brain = soldier(Vector3(-2, 0, 12), {attack_damage = 0})
	await wait(1)
	equal(brain.get_current_target(), foes[0], "its first target")
	for foe in foes:
		brain.take_damage(1, foe)
	foes[1].get_node("AIHealth").take_damage(7000, null)
	await until(func(): return brain.get_current_target() == foes[1], 1, "it turns to the weakest")
	brain.add_threat(500, foes[0])
	await wait(1)
	equal(brain.get_current_target(), foes[0], "its target after a taunt")


func test_with_cover_four_beat_four_without():
	var trials = add(Trials.new())
	var won = 0
	for map in range(0, 24, 3):
		won += (await trials.fight(map)).won
	between(won, 6, 8, "the fights won, of 8")


func test_one_of_a_squad_flanks_while_the_other_pins_the_target():
	level(70, [wall(-2, 14, 2, 0.8, 1.2), wall(2, 14, 2, 0.8, 1.2), wall(0, 1.2, 4, 0.6)])
	var target = player(Vector3(3.5, 0, 0.3))
	var pinner = soldier(Vector3(-2, 0, 17), {}, &"a")
	var flanker = soldier(Vector3(2, 0, 17), {}, &"a")
	var callouts = [record(pinner.callout), record(flanker.callout)]
	await until(pinner.is_in_cover, 4, "they take cover")
	await until(flanker.is_in_cover, 4, "both do")
	await until(func(): return not flanker.can_see_target(), 4, "it hides")
	await until(flanker.can_see_target, 4, "it peeks")
	await wait(0.7, func(): target.position.x -= 4.0 * TICK)
	await until(func(): return flanker.global_position.z < 6, 12, "it goes round")
	check(
		&"suppressing" in kinds(callouts[0]) and &"flanking" in kinds(callouts[1]), "their callouts"
	)
	check(pinner.is_in_cover(), "the other stays")


func test_a_lunge_hits_a_target_that_walks_out_of_a_standing_attack():
	for moves in [false, true]:
		level(80)
		var target = player(Vector3(0, 0, -1.5))
		var brain = sentry(Vector3.ZERO, {attack_while_moving = moves, attack_windup = 0.6})
		var hits = record(brain.attack_hit)
		await brain.attack_started
		await wait(0.8, func(): target.position.z -= 3.5 * TICK)
		equal(hits.size(), int(moves), "the hits")
		await clear()


func test_a_moving_shooter_circles_while_it_winds_up():
	level()
	player(Vector3.ZERO)
	var brain = sentry(
		Vector3(0, 0, 8), RIFLE.merged({attack_while_moving = true, attack_windup = 0.8})
	)
	var hits = record(brain.attack_hit)
	await brain.attack_started
	await wait(1)
	between(absf(brain.global_position.x), 1, 3, "how far it has gone round")
	equal(hits.size(), 1, "its hits")


func test_it_blocks_only_from_the_front_and_dodges_aside():
	level()
	var blocker = sentry(
		Vector3.ZERO,
		{block_chance = 1, blocked_damage = 0.25, target_groups = [], retaliate = false}
	)
	var dodger = sentry(
		Vector3(20, 0, 0), {dodge_chance = 1, target_groups = [], retaliate = false}
	)
	var callouts = record(blocker.callout)
	await wait(0.1)
	for z in [-5, 5]:
		blocker.take_damage(40, player(Vector3(0, 0, z)))
		dodger.take_damage(40, player(Vector3(20, 0, z)))
	await wait(0.6)
	equal([blocker.get_health().health, dodger.get_health().health], [50.0, 60.0], "their health")
	equal(kinds(callouts), [&"block"], "the callouts")
	between(absf(dodger.global_position.x - 20), 1.5, 3, "the dodge")


func test_a_query_finds_a_hidden_place_and_takes_a_scripts_score():
	level(60, [wall(0, 10, 6, 1)])
	player(Vector3.ZERO)
	var brain = sentry(Vector3(6, 0, 12), RIFLE)
	brain.debug_draw = true
	await wait(0.5)
	var query = Build.with(
		AIPositionQuery.new(), {sight = AIPositionQuery.SIGHT_HIDDEN, candidate_count = 200}
	)
	var best = query.find_best(brain)
	check(
		best.z > 10.5 and absf(best.x) < best.z * 0.33 and best.x > 2,
		"%s is near, behind the wall" % best
	)
	Build.scripted(
		query, "extends AIPositionQuery\nfunc _score(at): return -INF if at.x > 0 else 0.0"
	)
	check(query.find_all(brain).size() > 3 and query.find_best(brain).x <= 0, "the script's veto")
	query.max_radius = 0.5
	equal(query.find_best(brain), Vector3.INF, "the answer with no such place")
	await wait(0.1)


func test_a_games_own_state_called_cover_replaces_the_built_in_one():
	level()
	var target = player(Vector3(0, 0, -5))
	var brain = sentry(Vector3.ZERO)
	var source = "extends AIState\nvar entries = 0\nfunc _enter(_from): entries += 1"
	var own = Build.with(Build.scripted(AIState.new(), source), {name = "Cover"})
	brain.add_child(own)
	await wait(0.5)
	brain.change_state(&"cover")
	await wait(0.5)
	equal([brain.get_state(), own.entries], [&"cover", 1], "its state, and the script's entries")
	target.position.z = -29
	await until(func(): return brain.get_state() != &"cover", 5, "it ends as the built-in one does")
