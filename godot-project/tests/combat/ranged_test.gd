extends "res://tests/support/case.gd"

const GUNNER = {attack_type = 1, attack_range = 15, sight_range = 20, lose_range = 30}
const ARCHER = {attack_type = 2, attack_range = 15, sight_range = 20, lose_range = 30}
const ARROW = """extends Node3D
var impacts = []
var flights = 1
func _on_impact(victim): impacts.append(victim)
func _reset_for_reuse(): flights += 1
"""


func arrow_scene():
	var root = Build.scripted(Node3D.new(), ARROW)
	root.add_to_group("arrows", true)
	return Build.pack(root)


func arrows():
	return get_tree().get_nodes_in_group("arrows")


func test_an_instant_shot_hits_at_once_from_the_muzzle():
	level()
	var target = player(Vector3(0, 0, -10))
	var brain = sentry(Vector3.ZERO, GUNNER)
	brain.muzzle = Build.with(Marker3D.new(), {position = Vector3(0.3, 1, -0.6)})
	brain.get_parent().add_child(brain.muzzle)
	var shots = record(brain.shot_fired)
	var hits = record(brain.attack_hit)
	await wait(0.6)
	equal(hits, [[shots[0][0], target, 10.0]], "the hit")
	equal(shots[0][1], brain.muzzle.global_position, "where the shot starts")
	between(shots[0][2].z, -9.7, -9.5, "where the shot ends")
	between(brain.global_position.length(), 0, 0.01, "how far it came")


func test_projectiles_fly_hit_and_are_reused():
	level()
	var target = player(Vector3(0, 0, -10))
	var brain = sentry(Vector3.ZERO, ARCHER.merged({projectile_scene = arrow_scene()}))
	var shots = record(brain.shot_fired)
	var hits = record(brain.attack_hit)
	await wait(5.2)
	between(hits[0][0] - shots[0][0], 0.44, 0.5, "the time of flight")
	equal(arrows().size(), 1, "the projectiles that were made")
	equal([arrows()[0].flights, arrows()[0].impacts.count(target)], [5, 5], "flights and impacts")
	equal(target.get_node("AIHealth").health, 9950.0, "the target's health")
	check(not arrows()[0].visible, "a spent one is hidden")


func test_a_projectile_can_be_dodged_and_stops_at_a_wall():
	level(60, [wall(0, -14, 10, 0.05)])
	var target = player(Vector3(0, 0, -10))
	var settings = {projectile_scene = arrow_scene(), projectile_speed = 90}
	var brain = sentry(Vector3.ZERO, ARCHER.merged(settings))
	await brain.shot_fired
	target.position.x = 2
	await wait(0.5)
	equal([arrows()[0].impacts, target.get_node("AIHealth").health], [[null], 10000.0], "the hit")
	between(arrows()[0].position.z, -14, -13.9, "where it stopped")


func test_a_projectile_outlives_its_shooter_and_obeys_pause():
	level()
	var target = player(Vector3(0, 0, -10))
	var brain = sentry(Vector3.ZERO, ARCHER)
	await brain.shot_fired
	brain.get_parent().queue_free()
	get_tree().paused = true
	await wait(2)
	equal(target.get_node("AIHealth").health, 10000.0, "the target's health in the pause")
	get_tree().paused = false
	await wait(0.6)
	equal(target.get_node("AIHealth").health, 9990.0, "the target's health")


func hits_on_a_runner(lead):
	level()
	var target = player(Vector3(0, 0, -10))
	var brain = sentry(Vector3.ZERO, ARCHER.merged({attack_lead = lead}))
	var hits = record(brain.attack_hit)
	await wait(10.2, func(): target.position = target.position.rotated(Vector3.UP, 0.3 * TICK))
	await clear()
	return hits.size()


func test_it_leads_a_moving_target():
	equal([await hits_on_a_runner(1), await hits_on_a_runner(0)], [10, 0], "the hits")


func test_spread_fills_its_cone_and_no_more():
	level()
	player(Vector3(0, 0, -10))
	var settings = {attack_spread = 20, attack_cooldown = 0.05, attack_windup = 0}
	var brain = sentry(Vector3.ZERO, GUNNER.merged(settings))
	var shots = record(brain.shot_fired)
	var hits = record(brain.attack_hit)
	await wait(10)
	var error = func(shot): return (shot[2] - shot[1]).angle_to(Vector3(0, 1.17, -10) - shot[1])
	between(rad_to_deg(shots.map(error).max()), 9.5, 10.05, "the widest shot")
	between(hits.size() / float(shots.size()), 0.08, 0.35, "the share of hits")


func test_it_keeps_its_distance_facing_the_target():
	for mode in MODES:
		level()
		var target = player(Vector3(0, 0, -3))
		var settings = {preferred_distance = 8, movement_mode = mode}
		var brain = sentry(Vector3.ZERO, ARCHER.merged(settings))
		var gap = func(): return brain.global_position.distance_to(target.position)
		await wait(4, func(): between(brain.global_rotation.y, -0.1, 0.1, "its facing"))
		between(gap.call(), 6, 8.2, "the gap after backing off")
		target.position.z -= 6
		await wait(4)
		between(gap.call(), 7.8, 10, "the gap after following")
		await clear()


func test_it_steps_aside_for_a_clear_shot_across_a_chasm():
	var far_side = AABB(Vector3(-15, -1, -20), Vector3(30, 1, 13))
	var near_side = AABB(Vector3(-15, -1, -3), Vector3(30, 1, 13))
	add(Build.region([far_side, near_side, wall(0, -8, 1.6, 0.5)]))
	player(Vector3(0, 0, -10))
	var brain = sentry(Vector3.ZERO, ARCHER.merged({require_line_of_sight = false}))
	var hits = record(brain.attack_hit)
	await until(func(): return hits.size() > 0, 4, "it hits")
	between(absf(brain.global_position.x), 1, 6.5, "its step aside")


func test_it_shoots_at_a_head_above_cover():
	level(60, [wall(0, -9, 30, 0.3, 1.5)])
	player(Vector3(0, 0, -10))
	var hits = record(sentry(Vector3.ZERO, GUNNER).attack_hit)
	await wait(0.6)
	equal(hits.size(), 1, "the hits")


func test_shots_pass_an_ally_or_else_it_moves_to_miss_the_ally():
	for friendly_fire in [false, true]:
		level()
		player(Vector3(0, 0, -10))
		var ally = sentry(Vector3(0, 0, -4), {chase_on_sight = false})
		var brain = sentry(Vector3.ZERO, GUNNER.merged({friendly_fire = friendly_fire}))
		var hits = record(brain.attack_hit)
		await until(func(): return hits.size() > 0, 2, "it hits")
		equal(ally.get_health().health, 100.0, "the ally's health")
		equal(brain.global_position.length() > 0.5, friendly_fire, "whether it moved")
		await clear()


func test_with_friendly_fire_a_projectile_hurts_whoever_steps_in():
	level()
	player(Vector3(0, 0, -14))
	var ally = sentry(Vector3(5, 0, -10), {chase_on_sight = false, retaliate = false})
	await sentry(Vector3.ZERO, ARCHER.merged({friendly_fire = true})).shot_fired
	ally.get_parent().position.x = 0
	await wait(0.8)
	equal(ally.get_health().health, 90.0, "the ally's health")


func test_a_shot_from_before_a_load_does_no_harm_after_it():
	level()
	var target = Build.with(player(Vector3(25, 0, 25)), {name = "Player"})
	var settings = {attack_type = EnemyProfile.ATTACK_PROJECTILE, attack_range = 12}
	var brain = sentry(Vector3.ZERO, settings.merged({projectile_speed = 5}))
	await wait(0.2)
	var saved = brain.save_state()
	target.position = Vector3(0, 0, 5)
	brain.add_threat(1, target)
	await brain.shot_fired
	await wait(0.1)
	brain.load_state(saved)
	await wait(2)
	equal(target.get_node("AIHealth").health, 10000.0, "the player's health")


func test_with_friendly_fire_a_shot_hurts_a_second_player_in_the_way():
	level()
	var target = player(Vector3(0, 0, -8))
	var settings = {attack_type = EnemyProfile.ATTACK_PROJECTILE, attack_range = 12}
	var brain = sentry(Vector3.ZERO, settings.merged({friendly_fire = true}))
	brain.target = target
	await brain.shot_fired
	var other = player(Vector3(0, 0, -6))
	await wait(0.8)
	equal(other.get_node("AIHealth").health, 9990.0, "the health of the one in the way")
