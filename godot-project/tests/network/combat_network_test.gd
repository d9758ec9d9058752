extends "res://tests/support/network_case.gd"
## What other peers see of telegraphs, volleys, effects and elites.

const Telegraphs = preload("res://tests/support/telegraphs.gd")
const ELITE = preload("res://addons/enemy_ai/presets/variants/elite.tres")
const SLOW = preload("res://addons/enemy_ai/presets/effects/slow.tres")
const SLAM = {max_range = 30, blast_radius = 25, windup = 3, show_telegraph = true}
const RING = {attack_type = 2, max_range = 30, shot_count = 12, fan_angle = 360, windup = 1}


func armed(settings):
	var own = {sight_range = 30, lose_range = 30, field_of_view = 360, attack_cooldown = 99}
	own.attacks = [Build.with(AIAttack.new(), settings.merged({projectile_speed = 2}))]
	return Build.with(EnemyProfile.new(), own.merged({run_speed = 0}))


## The enemies of the host and of the client, as brains or as hordes.
func pair(spawners, profile, in_horde):
	if in_horde:
		var hordes = spawners.map(func(_spawner): return EnemyHorde.new())
		for index in 2:
			spawners[index].add_sibling(Build.with(hordes[index], {name = "Horde"}))
			hordes[index].profile = Build.with(EnemyProfile.new(), STILL.merged({sight_range = 0}))
		hordes[0].spawn_variant(Vector3.ZERO, ELITE)
		await in_real_time(func(): return hordes[1].get_alive_count() == 1, "it arrives")
		return hordes.map(func(each): return Build.with(each, {profile = profile}))
	var body = spawners[0].spawn_at(Vector3.ZERO)
	body.get_node("Brain").variant = ELITE
	var bodies = [body, await arrival_of(body, spawners[1])]
	return bodies.map(func(each): return Build.with(each.get_node("Brain"), {profile = profile}))


func sees_a_telegraph_come_and_go(in_horde):
	var spawners = [host(), client()]
	var both = await pair(spawners, armed(SLAM), in_horde)
	var worlds = spawners.map(func(spawner): return spawner.get_parent())
	if not await in_real_time(func(): return Telegraphs.under(worlds[1]), "the client shows it"):
		return
	var boxes = worlds.map(func(world): return Telegraphs.under(world)[0].get_aabb())
	between(boxes[0].size.distance_to(boxes[1].size), 0, 0.1, "how far the shapes differ")
	if in_horde:
		both[0].damage_enemy(1, 999, null)
	else:
		both[0].take_damage(999, null)
	await wait(0.5, OS.delay_msec.bind(2))
	equal(Telegraphs.under(worlds[1]), [], "the telegraphs of the dead")


func test_a_client_sees_a_nodes_telegraph():
	await sees_a_telegraph_come_and_go(false)


func test_a_client_sees_a_members_telegraph():
	await sees_a_telegraph_come_and_go(true)


func test_a_late_client_sees_a_members_telegraph():
	var profile = armed(SLAM.merged({windup = 999}, true))
	var add_horde = func(spawner):
		spawner.add_sibling(Build.with(EnemyHorde.new(), {name = "Horde", profile = profile}))
		return spawner.get_parent()
	var first = add_horde.call(host())
	first.get_node("Horde").spawn(Vector3.ZERO)
	await until(func(): return Telegraphs.under(first), 3, "the host shows it")
	var late = add_horde.call(client())
	await in_real_time(func(): return Telegraphs.under(late), "the client shows it")


func sees_a_ring(in_horde):
	var spawners = [host(), client()]
	var orb = Node3D.new()
	orb.add_to_group("orb", true)
	await pair(spawners, armed(RING.merged({projectile_scene = Build.pack(orb)})), in_horde)
	var count = func():
		return (
			get_tree()
			. get_nodes_in_group("orb")
			. filter(spawners[1].get_parent().is_ancestor_of)
			. size()
		)
	await in_real_time(func(): return count.call() == 12, "the client has the whole ring")


func test_a_client_sees_a_nodes_ring():
	await sees_a_ring(false)


func test_a_client_sees_a_members_ring():
	await sees_a_ring(true)


func test_a_client_knows_the_variant_and_the_effects_of_a_node():
	var brains = await pair([host(), client()], armed(SLAM), false)
	var copy = brains[1].get_health()
	var starts = record(copy.effect_started)
	check(not copy.apply_effect(SLOW, null), "a client applies nothing")
	brains[0].get_health().apply_effect(SLOW, null)
	await in_real_time(func(): return copy.has_effect(&"slow"), "the client knows of it")
	equal([copy.health, brains[1].variant.variant_name, starts.size()], [400.0, &"elite", 1], "it")
	between(brains[1].get_node("../Shape").global_basis.y.length(), 1.29, 1.31, "its size")
	await in_real_time(func(): return not copy.has_effect(&"slow"), "it ends")


func test_a_client_draws_a_member_with_its_size_and_its_tint():
	var hordes = await pair([host(), client()], armed(SLAM), true)
	var looks = func(node):
		var batch = node.get_children(true).filter(func(it): return it is MultiMeshInstance3D)[0]
		var floats = batch.multimesh.buffer
		return Vector4(floats[5], floats[12], floats[13], floats[14])
	await wait(0.5, OS.delay_msec.bind(1))
	var before = looks.call(hordes[0])
	between(before.x, 1.29, 1.31, "its size")
	hordes[0].apply_effect(1, SLOW, null)
	await wait(1, OS.delay_msec.bind(1))
	check(looks.call(hordes[0]) != before, "the effect shows")
	between(looks.call(hordes[1]).distance_to(looks.call(hordes[0])), 0, 0.05, "the difference")
	between(hordes[1].get_enemy_health(1), 399, 400, "its health")
