extends "res://tests/support/network_case.gd"
## An EnemyHorde on a host and on a client.


func horde_beside(spawner):
	var profile = Build.with(EnemyProfile.new(), {sight_range = 99, field_of_view = 360})
	var node = Build.with(EnemyHorde.new(), {name = "Horde", profile = profile})
	profile.lose_range = 99
	spawner.add_sibling(node)
	return node


func test_a_late_client_sees_it_move_die_and_go_within_the_budget():
	var own = horde_beside(host())
	own.network_budget = 20000
	for index in 400:
		own.spawn(Vector3(index % 20 - 10, 0, 8 + floorf(index / 20.0)))
	await wait(0.5)
	var copy = horde_beside(client())
	var deaths = record(copy.enemy_died)
	await in_real_time(func(): return copy.get_alive_count() == 400, "all arrive")
	var connection = own.multiplayer.multiplayer_peer.host
	connection.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA)
	await wait(3, OS.delay_msec.bind(1))
	var sent = connection.pop_statistic(ENetConnection.HOST_TOTAL_SENT_DATA)
	between(sent / 3, 5000, 20000, "the bytes a second")
	# The budget does not reach all in each round, so those near the target go first.
	var hero = own.get_tree().get_first_node_in_group("player")
	for id in own.get_ids():
		var lag = own.get_enemy_position(id).distance_to(copy.get_enemy_position(id))
		var is_near = own.get_enemy_position(id).distance_to(hero.position) < 12
		between(lag / own.profile.run_speed, 0, 0.6 if is_near else 1.5, "a lag in seconds")
	check(not copy.damage_enemy(1, 999, null), "a client deals no damage")
	own.damage_enemy(2, 999, null)
	own.despawn(3)
	await in_real_time(func(): return copy.get_alive_count() == 398, "two go")
	equal(deaths.map(func(death): return death[1]), [2], "who died")
	equal(copy.spawn(Vector3.ZERO), 0, "the id of a client's own")
	expect_message("another peer is its authority")


## A host's horde and a client's, once that has all of its members.
func pair(count, settings = {}, profile = {}):
	var hordes = [horde_beside(host()), horde_beside(client())]
	for node in hordes:
		Build.with(Build.with(node, settings).profile, profile)
	for index in count:
		hordes[0].spawn(Vector3(index % 150 * 0.3 - 22, 0, floorf(index / 150.0) * 0.2))
	await in_real_time(func(): return hordes[1].get_alive_count() == count, "all arrive")
	return hordes


func test_a_client_hears_of_each_of_20000_deaths_at_once():
	var hordes = await pair(20000, {network_budget = 1000000}, {target_groups = [], corpse_time = 0})
	var deaths = record(hordes[1].enemy_died)
	hordes[0].network_budget = 64000
	hordes[0].damage_sphere(Vector3.ZERO, 99, 999, null)
	await in_real_time(func(): return deaths.size() >= 20000, "they die")
	await wait(1, OS.delay_msec.bind(1))
	equal([deaths.size(), hordes[1].get_alive_count()], [20000, 0], "the deaths, and the living")


func test_a_client_follows_a_load_and_a_horde_that_is_made_again():
	var hordes = await pair(20, {}, {corpse_time = 1000})
	var saved = hordes[0].save_state()
	hordes[0].damage_sphere(Vector3.ZERO, 99, 999, null)
	await in_real_time(func(): return hordes[1].get_alive_count() == 0, "they die")
	equal(hordes[0].load_state(saved), OK, "the result")
	await in_real_time(func(): return hordes[1].get_alive_count() == 20, "they are back")
	var spawner = hordes[0].get_node("../Spawner")
	hordes[0].free()
	var id = horde_beside(spawner).spawn(Vector3.ZERO)
	await in_real_time(func(): return Array(hordes[1].get_ids()) == [id], "only the new one lives")


func test_a_client_sees_shots_and_hits_that_do_no_harm_there():
	var scene = Build.pack(Build.with(Node3D.new(), {name = "Arrow"}))
	var bow = {attack_type = 2, attack_range = 30, projectile_scene = scene, projectile_speed = 20}
	var hordes = await pair(1, {}, bow)
	var world = hordes[1].get_parent()
	var hits = record(hordes[1].attack_hit)
	await in_real_time(func(): return world.find_child("Arrow*", true, false) != null, "it flies")
	await in_real_time(func(): return hits.size() > 0, "it hits")
	equal(hits[0].slice(1), [1, world.get_node("Player")], "the hit")
	equal(world.get_node("Player/AIHealth").health, 10000.0, "the client's player's health")


func test_a_client_sees_a_promoted_member_as_a_node_and_hears_of_its_death():
	var hordes = await pair(1, {enemy_scene = enemy_scene, promote_distance = 8})
	var heard = [hordes[1].enemy_promoted, hordes[1].enemy_died].map(record)
	if not await in_real_time(func(): return heard[0].size() > 0, "it is promoted"):
		return
	var copy = hordes[1].get_enemy_node(1)
	await in_real_time(func(): return copy.get_node("Brain").get_state() == &"attack", "it attacks")
	await wait(1, OS.delay_msec.bind(1))
	var gap = copy.global_position.distance_to(hordes[0].get_enemy_position(1))
	between(gap, 0, 0.3, "the gap")
	var deaths = record(copy.get_node("Brain").died)
	hordes[0].get_enemy_node(1).get_node("Brain").take_damage(999, null)
	await in_real_time(func(): return not copy.is_inside_tree(), "its corpse goes")
	equal([heard[1].size(), deaths.size(), hordes[1].get_alive_count()], [1, 1, 0], "the deaths")
