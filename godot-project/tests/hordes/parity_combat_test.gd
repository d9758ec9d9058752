extends "res://tests/support/two_spaces_case.gd"
## A member of a horde attacks, and takes a hit, as a node does, in 3D and in 2D.

const YES = [1, 1, 0]
const NO = [0, 0, 0]
const RIFLE = {attack_type = 1, attack_range = 14.0, sight_range = 20.0, lose_range = 25.0}
const CALM = {chase_on_sight = false, retaliate = false}


func gaps(it):
	return range(1, it.hits.size()).map(func(i): return it.hits[i].time - it.hits[i - 1].time)


func test_it_turns_to_within_30_degrees_before_it_swings():
	var play = func():
		level()
		var hero = player(Vector3(0, 0, -1.5))
		var it = one({turn_speed = 60.0, attack_cooldown = 0.5})
		await wait(4)
		var count = it.hits.size()
		await time_until(func(): return it.hits.size() > count, 2)
		put(hero, Vector3(0, 0, 1.5))
		return {turning = await time_until(func(): return it.hits.size() > count + 1, 5)}
	await agree(play, {turning = [2.7, 2.9, STRIDE]})


func test_melee_does_not_reach_far_above_the_head():
	for row in [[1.9, YES], [2.4, NO]]:
		var play = func():
			level()
			player(Vector3(0, row[0], -1.2))
			var it = one({attack_range = 4.0})
			await wait(2)
			return {reach = not it.hits.is_empty()}
		await agree_in_3d(play, {reach = row[1]})


func test_a_magazine_counts_only_shots():
	var play = func():
		level()
		var hero = player(Vector3(0, 0, -1.5))
		var club = attack({max_range = 2.0})
		var gun = attack({attack_type = 1, min_range = 3.0, max_range = 14.0})
		var settings = {attacks = [club, gun], attack_cooldown = 0.5, magazine_size = 3}
		var it = one(settings)
		await time_until(func(): return it.hits.size() == 2, 3)
		put(hero, Vector3(0, 0, -9))
		await wait(5)
		var reload = gaps(it).max()
		return {reload = reload, attacks_before_it = gaps(it).find(reload) + 1}
	await agree(play, {reload = [2.25, 2.35, STRIDE], attacks_before_it = [5, 5, 0]})


func test_each_of_eight_attacks_has_its_own_cooldown():
	var play = func():
		level()
		player(Vector3(0, 0, -1.5))
		var attacks = range(8).map(func(i): return attack({damage = i + 1, cooldown = 100.0}))
		var it = one({attacks = attacks, attack_cooldown = 0.5})
		await wait(6)
		return {damage = it.hits.reduce(func(sum, hit): return sum + hit.damage, 0.0)}
	await agree(play, {damage = [36, 36, 0]})


func test_turns_are_fair_and_shared_with_all_other_nodes_and_hordes():
	var play = func():
		level()
		player(Vector3.ZERO)
		var places = range(6).map(func(i): return Vector3(6, 0, 0).rotated(Vector3.UP, i))
		var settings = {max_attackers = 1}
		var all = several(places.slice(0, 2), settings) + several(places.slice(2, 4), settings)
		in_horde = false
		all += several(places.slice(4), settings)
		await wait(25)
		var times = all.reduce(func(sum, it): return sum + it.hits.map(func(h): return h.time), [])
		times.sort()
		var least = range(1, times.size()).map(func(i): return times[i] - times[i - 1]).min()
		return {gap = least, fewest = all.map(func(it): return it.hits.size()).min()}
	await agree(play, {gap = [0.98, 1.6, 0.3], fewest = [2, 4, 1]})


func test_a_stagger_goes_its_scaled_distance_and_lasts_its_time():
	var play = func():
		level()
		var hero = player(Vector3(0, 0, -25))
		var settings = {stagger_threshold = 5.0, stagger_distance = 2.0, knockback_scale = 0.5}
		var it = one(settings.merged(CALM))
		await wait(0.45)
		it.hurt(10, hero)
		var time = await time_until(func(): return it.state() != &"stagger", 2)
		return {time = time, distance = it.at().z}
	await agree(play, {time = [0.48, 0.55, TICK], distance = [0.98, 1.02, 0.02]})


func test_shoves_do_not_add_up():
	var play = func():
		level()
		var it = one()
		await wait(0.3)
		for shove in 4:
			it.push(Vector3.RIGHT)
		await wait(1)
		return {distance = it.at().x}
	await agree(play, {distance = [0.98, 1.02, 0.02]})


func test_a_dodge_takes_it_aside_unhurt_and_a_block_softens_a_hit():
	for row in [["dodge_chance", 100, 2.0], ["block_chance", 90, 0.0]]:
		var play = func():
			level()
			var hero = player(Vector3(0, 0, -1.5))
			var it = one({row[0]: 1.0, &"blocked_damage": 0.25, &"attack_cooldown": 50.0})
			await wait(2)
			it.hurt(40, hero)
			await wait(0.33)
			return {health = it.health(), aside = absf(it.at().x)}
		await agree(play, {health = [row[1], row[1], 0], aside = [row[2], row[2] + 0.3, 0.3]})


func test_a_node_dodges_a_member_and_turns_on_it():
	var play = func():
		level()
		var victim = sentry(Vector3(0, 0, -5), {faction = &"a", dodge_chance = 1.0}.merged(CALM))
		victim.get_parent().rotation += PI if in_2d else Vector3.UP * PI
		var dodges = record(victim.callout)
		var other = sentry(Vector3(20, 0, -5), {faction = &"a", chase_on_sight = false})
		several([Vector3.ZERO, Vector3(20, 0, 0)], {hostile_factions = ["a"], max_health = 1000})
		await wait(2)
		return {dodging = not dodges.is_empty(), revenge = other.get_state() == &"attack"}
	await agree(play, {dodging = YES, revenge = YES})


func test_grenades_are_kept_for_a_target_that_hides():
	var play = func():
		level(60, [wall(4, -8, 5, 0.4, 2.0)])
		var hero = player(Vector3(0, 0, -10))
		var gun = attack({attack_type = 1, max_range = 14.0, damage = 1.0})
		var bomb = {attack_type = 2, max_range = 14.0, projectile_gravity = 12.0, blast_radius = 3}
		var settings = {attacks = [gun, attack(bomb)], run_speed = 0.0, memory_time = 9.0}
		var it = one(settings.merged(RIFLE))
		var grenades = func(): return it.hits.filter(func(hit): return hit.damage > 1).size()
		await wait(4)
		var figures = {in_the_open = grenades.call()}
		await wait(1, func(): put(hero, place_of(hero) + Vector3.RIGHT * 0.04))
		await wait(4)
		return figures.merged({in_hiding = grenades.call() > 0})
	await agree_in_3d(play, {in_the_open = NO, in_hiding = YES})


func test_no_grenade_is_thrown_at_a_friend():
	for row in [[-9.0, NO], [3.0, YES]]:
		var play = func():
			level()
			player(Vector3(0, 0, -10))
			var bomb = {
				attack_type = 2, max_range = 14.0, projectile_gravity = 12, blast_radius = 3
			}
			one(CALM.merged({run_speed = 0.0}), Vector3(1, 0, row[0]))
			var it = one({attacks = [attack(bomb)], run_speed = 0.0}.merged(RIFLE))
			await wait(3)
			return {throwing = not it.hits.is_empty()}
		await agree(play, {throwing = row[1]})


func test_a_shooter_keeps_its_distance():
	var play = func():
		level()
		var hero = player(Vector3(0, 0, -3))
		var it = one(RIFLE.merged({preferred_distance = 9.0}))
		await wait(7)
		return {distance = flat_distance(it.at(), place_of(hero))}
	await agree(play, {distance = [8.9, 9.3, 0.3]})


func test_a_healer_mends_a_hurt_friend():
	var play = func():
		level()
		var friend = one({faction = &"a"}, Vector3(3, 0, 0))
		one({faction = &"a", attacks = [attack({heal_amount = 15.0, max_range = 6.0})]})
		await wait(0.2)
		friend.hurt(50)
		await wait(5)
		return {health = friend.health()}
	await agree(play, {health = [80, 80, 0]})


func test_a_summoner_calls_up_helpers():
	var play = func():
		level()
		player(Vector3(0, 0, -8))
		var scene = enemy_scene()
		var nest = add(Build.with(make("EnemySpawner"), {enemy_scene = scene, autostart = false}))
		var summons = attack({summon_count = 3, max_range = 12.0, cooldown = 100.0})
		one({attacks = [summons]}).holder().set("summon_spawner", nest)
		await wait(2)
		return {helpers = nest.get_alive_count()}
	await agree(play, {helpers = [3, 3, 0]})


func test_a_shot_hits_whoever_is_in_the_way():
	for kind in [EnemyProfile.ATTACK_INSTANT, EnemyProfile.ATTACK_PROJECTILE]:
		var play = func():
			level()
			player(Vector3(0, 0, -12))
			var bystander = one(CALM.merged({faction = &"a"}), Vector3(0, 0, -6))
			var settings = {attack_type = kind, target_groups = ["player", "a"]}
			several([Vector3.ZERO], settings.merged(RIFLE))
			await wait(3)
			return {health = bystander.health()}
		await agree(play, {health = [70, 80, 10]})


func test_a_door_that_stays_shut_is_broken_after_three_seconds():
	var play = func():
		one_way()
		player(GOAL)
		var leaf = block(wall(0, 0, DOORWAY.x, DOORWAY.z))
		var health = Build.with(AIHealth.new(), {name = "AIHealth"})
		var door = Build.with(make("AIDoor"), {size = units(DOORWAY)})
		leaf.add_child(health)
		leaf.add_child(door)
		var requests = record(door.open_requested)
		one(KEEN.merged({breaks_doors = true}), START)
		await time_until(func(): return not requests.is_empty(), 5)
		var patience = await time_until(func(): return health.health < 100, 6)
		await wait(2.5)
		return {patience = patience, health = health.health}
	await agree(play, {patience = [3.2, 3.4, STRIDE], health = [70, 70, 0]})


func test_it_summons_only_while_it_has_a_living_target():
	var play = func():
		level()
		var hero = player(Vector3(0, 0, -28))
		var nest = {enemy_scene = enemy_scene(), autostart = false}
		var spawner = add(Build.with(make("EnemySpawner"), nest))
		var call = attack({summon_count = 1, max_range = 60, cooldown = 1})
		one({attacks = [call], sight_range = 10}).holder().summon_spawner = spawner
		await wait(3)
		var figures = {alone = spawner.get_alive_count()}
		put(hero, Vector3(0, 0, -8))
		await until(func(): return spawner.get_alive_count() == 1, 3, "it summons")
		hero.get_node("AIHealth").health = 0
		await wait(3)
		return figures.merged({after_its_death = spawner.get_alive_count()})
	await agree(play, {alone = [0, 0, 0], after_its_death = [1, 1, 0]})


func test_the_blasts_of_one_side_do_not_start_a_brawl_within_it():
	var play = func():
		level()
		var hero = player(Vector3.ZERO)
		var slam = attack({blast_radius = 4, damage = 1})
		var places = [Vector3(2, 0, 0), Vector3(-2, 0, 0), Vector3(0, 0, 2)]
		var pack = several(places, {attacks = [slam], faction = &"pack"})
		await wait(5)
		var lost = pack.reduce(func(sum, it): return sum + 100 - it.health(), 0)
		return {lost = lost, is_hurt = pack[0].hits.any(func(hit): return hit.victim == hero)}
	await agree(play, {lost = [0, 0, 0], is_hurt = [1, 1, 0]})
