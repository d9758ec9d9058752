extends "res://tests/support/side_case.gd"
## Walkers, hoppers, floaters and shooters, and what touching them does.

const ISLAND = ["            ", "   E    #   ", " #########  "]
const FIELD = ["                ", "                ", "  E        P    ", "################"]


func test_a_walker_turns_at_an_edge_and_at_a_wall():
	for is_member in [false, true]:
		stage(ISLAND)
		var it = either(is_member, at("E"), PACER)
		await range_of(it, 6)
		var box = await range_of(it, 8)
		between(box.position.x, 32, 32 + BODY.x / 2 + 6, "its left end")
		between(box.end.x, 256 - BODY.x / 2 - 6, 256 - BODY.x / 2 + 0.5, "its right end")
		between(box.position.y, at("E").y - 0.1, at("E").y + 0.1, "its height")
		between(box.size.y, 0, 0.1, "its change of height")
		await clear()


func test_it_falls_to_its_floor_gets_out_of_one_and_dies_in_a_pit():
	for is_member in [false, true]:
		stage(ISLAND)
		for offset in [-200, 20]:
			var placed = either(is_member, at("E") + Vector2(0, offset), {target_groups = []})
			await wait(1)
			between(placed.place.call().distance_to(at("E")), 0, 0.1, "its distance from its floor")
		var lost = either(is_member, Vector2(-100, 0), PACER.merged({fatal_fall_height = 10}))
		await until(func(): return lost.state.call() == &"dead", 2, "it dies")
		await clear()


func test_a_hopper_only_moves_in_the_air_and_ducks_under_a_ceiling():
	for is_member in [false, true]:
		stage(["       #####    ", "                ", " E             P", "################"])
		var it = either(is_member, at("E"), {hop_height = 1.5, attack_range = 1})
		var hits = record(it.node.attack_hit)
		var trail = []
		await wait(12, func(): trail.append(it.place.call()))
		check(hits, "it arrives")
		between(at("E").y - trail.map(func(place): return place.y).min(), 46, 49, "a hop's height")
		var walks = func(i): return trail[i] != trail[i + 1] and trail[i].y == trail[i + 1].y
		between(range(trail.size() - 1).filter(walks).size(), 0, 6, "the ticks that it walks")
		var rests = func(i): return trail[i] == trail[i + 1]
		var takes_off = func(i): return rests.call(i - 1) and not rests.call(i)
		var hops = range(1, trail.size() - 1).filter(takes_off)
		between(range(hops[0], hops[1]).filter(rests).size(), 17, 20, "the ticks of a pause")
		check(not trail.any(is_in_wall), "it keeps out of the ceiling")
		await clear()


func test_a_floater_goes_over_a_wall_and_through_a_one_way_and_falls_when_dead():
	for is_member in [false, true]:
		stage(["#######", "#   #P#", "# # #-#", "#E#   #", "#######"])
		var it = either(is_member, at("E") - Vector2(0, 4), {movement_mode = 2}, Vector2(16, 16))
		await until_it_hits(it.node, 6)
		if is_member:
			it.node.damage_enemy(it.id, 999, null)
		else:
			it.node.take_damage(999, null)
		await wait(1)
		between(it.place.call().y, 118, 122, "the height of its corpse")
		await clear()


func test_a_level_shooter_fires_along_its_line_and_only_at_one_who_is_on_it():
	var gun = {attack_type = 2, attack_range = 15, aim_limit = 0, run_speed = 0}
	var player = stage(FIELD)
	player.position.y -= 64
	var brain = runner(at("E"), gun)
	var shots = record(brain.shot_fired)
	await wait(2)
	equal(shots.size(), 0, "the shots at one who is above")
	player.position.y += 54
	await until_it_hits(brain, 3)
	between(shots[0][2].y - shots[0][1].y, -0.01, 0.01, "the rise of the shot")


func test_a_throw_arcs_up_the_screen_and_over_a_wall():
	stage(["                ", "      #         ", "  E   #    P    ", "################"])
	var lob = {attack_type = 2, max_range = 15, projectile_gravity = 20, blast_radius = 1}
	var attacks = [Build.with(AIAttack.new(), lob)] as Array[AIAttack]
	await until_it_hits(runner(at("E"), {attacks = attacks, run_speed = 0}), 5)


func test_a_stomp_hurts_it_and_bounces_the_player_unhurt_and_a_touch_hurts_the_player():
	var settings = {contact_damage = 40, attack_damage = 0, stomp_damage = 30, run_speed = 0}
	for is_member in [false, true]:
		for height in [60, 400]:
			stage(ISLAND)
			var it = either(is_member, at("E"), settings.merged({chase_on_sight = false}))
			var stomps = record(it.node.enemy_stomped if is_member else it.node.stomped)
			var player = faller(at("E") + Vector2(12, -height))
			await until(func(): return not stomps.is_empty(), 2, "it is stomped")
			var box = await range_of({place = player.get_position}, 0.4)
			between(at("E").y - BODY.y - box.position.y, 30, 56, "the height of the bounce")
			equal(stomps.size(), 1, "the number of stomps")
			var health = it.node.get_enemy_health(it.id) if is_member else it.node.get_health().health
			equal(health, 70.0, "its health")
			equal(player.get_node("AIHealth").health, 10000.0, "the player's health")
			player.position = at("E") + Vector2(BODY.x + 1, 0)
			player.velocity = Vector2.ZERO
			await wait(0.5)
			between(player.get_node("AIHealth").health, 9970, 9990, "that after a touch")
			await clear()


func test_it_neither_strikes_nor_touches_through_a_floor():
	var player = stage(["   P   ", " ----- ", "   E   ", "#######"])
	runner(at("E"), {attack_range = 3, contact_damage = 10})
	await wait(3)
	equal(player.get_node("AIHealth").health, 10000.0, "the player's health")


func test_it_sees_ahead_and_through_one_ways_and_not_through_floors():
	var eyes = {field_of_view = 120, require_line_of_sight = true, run_speed = 0}
	var sights = {"---------": true, "#########": false}
	for row in sights:
		for is_body in [false, true]:
			var player = stage(["        P", " " if is_body else row, "    E    ", "#########"])
			if is_body:
				var floor_body = add(Flat.body(Vector2(144, 36), Vector2(288, 8), StaticBody2D.new()))
				floor_body.get_child(0).one_way_collision = sights[row]
			player.position.x = 16
			var brain = runner(at("E"), eyes)
			await wait(1)
			equal(brain.get_current_target(), null, "its target, with the player behind it")
			player.position = at("P")
			await wait(1)
			equal(brain.get_current_target() == player, sights[row], "sight through " + row)
			await clear()


func test_facing_left_mirrors_what_is_on_the_brain_or_the_body():
	for rotates in [false, true]:
		stage(FIELD).position.x = 16
		var brain = Build.with(runner(at("P"), {run_speed = 0.1}), {rotate_body = rotates})
		var muzzle = Build.with(Marker2D.new(), {position = Vector2(10, -8)})
		brain.add_child(muzzle)
		await wait(0.5)
		var offset = muzzle.global_position - brain.global_position
		between(offset.distance_to(Vector2(-10, -8)), 0, 0.01, "the muzzle's error")
		await clear()


func test_a_charge_stops_at_an_edge_and_a_leap_rises_on_the_screen():
	var charge = {max_range = 8, travel_distance = 10, windup = 0.1}
	for height in [0, 1.5]:
		stage(["           ", "           ", " E     P   ", "########   "])
		var attack = Build.with(AIAttack.new(), charge.merged({travel_height = height}))
		var it = either(false, at("E"), {attacks = [attack] as Array[AIAttack]})
		var hits = record(it.node.attack_hit)
		var box = await range_of(it, 1.5)
		check(hits, "it hits")
		between(box.size.y, height * 30, height * 32 + 0.1, "its rise")
		between(box.end.x, 190, 256, "its right end")
		await clear()


func test_a_level_with_no_floor_gets_one_warning():
	var brain = runner(Vector2.ZERO)
	stand_in(Vector2(200, 0))
	await wait(3.5)
	expect_message("nothing that it could stand on")
	equal(brain.global_position, Vector2.ZERO, "its place")
