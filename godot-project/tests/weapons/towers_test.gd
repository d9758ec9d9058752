extends "res://tests/support/parity_case.gd"
## What players do to a maze and to their weapons.

const CELL = 2.0


func tower(x, z, settings = {}):
	var place = {size = Vector3(CELL, 3, CELL), position = Vector3(x, 0, z)}
	return add(Build.with(AINavVolume.new(), settings.merged(place)))


func creep(settings, at, goal):
	var it = one(settings.merged({walk_speed = 4, target_groups = []}), at)
	it.holder().goal = add(Build.with(Marker3D.new(), {position = goal}))
	return it


func ball(settings, radius):
	var area = Build.with(AIDamageArea.new(), settings.merged({position = Vector3.UP}))
	var shape = Build.with(SphereShape3D.new(), {radius = radius})
	area.add_child(Build.with(CollisionShape3D.new(), {shape = shape}))
	return add(area)


func test_one_that_is_pushed_along_a_bullets_way_is_hit_once():
	var play = func(settings, form):
		level()
		var it = one(settings.merged({target_groups = []}), Vector3(0, 0, -2))
		await wait(0.2)
		ball({speed = 4, knockback = 14, lifetime = 4}, 0.2)
		await wait(3)
		check(it.at().z < -3, form + " is pushed")
		equal(it.health(), 90.0, "the health of " + form)
	await in_every_form(play)


func test_two_blasts_in_a_tick_kill_once_and_the_dead_use_up_no_hit():
	var play = func(settings, form):
		level()
		var both = several([Vector3.RIGHT, Vector3.LEFT * 2], settings.merged({target_groups = []}))
		var deaths = record(both[0].horde.enemy_died if both[0].horde else both[0].brain.died)
		await wait(0.2)
		for blast in 2:
			ball({damage = 100, max_hits = 1}, 1.2)
		ball({damage = 10, max_hits = 1}, 3)
		await wait(0.3)
		equal([deaths.size(), both[1].health()], [1, 90.0], "the deaths and a health of " + form)
	await in_every_form(play)


func test_towers_that_touch_at_their_corners_are_a_wall():
	var play = func(settings, form):
		level(18)
		[-8, -6, -4, -2, 2, 4, 6, 8].map(func(step): tower(step, step))
		var last = tower(0, 0, {blocked = false})
		await wait(0.2)
		check(last.would_block(Vector3(5, 0, -5), Vector3(-5, 0, 5)), "the last one would block")
		last.blocked = true
		var it = creep(settings, Vector3(5, 0, -5), Vector3(-5, 0, 5))
		await wait(8)
		check(it.at().x > it.at().z, "%s does not slip through" % form)
		expect_message("no way to its goal")
	await in_every_form(play)


func test_one_that_is_built_upon_walks_out_and_a_juggled_one_turns_round():
	var play = func(settings, form):
		level(22)
		range(-8, 9, 2).map(func(x): tower(x, 0))
		var plugs = [tower(-10, 0), tower(10, 0, {blocked = false})]
		var it = creep(settings, Vector3(0, 0, 6), Vector3(0, 0, -6))
		var arrivals = arrivals_of(it)
		await until(func(): return it.at().x > 2, 3, form + " sets off")
		tower(it.at().x, it.at().z + 0.5)
		for side in [1, -1, 1]:
			await until(func(): return it.at().x * side > 5, 6, "%s turns to %d" % [form, side])
			plugs.map(func(plug): plug.blocked = not plug.blocked)
		await until(func(): return arrivals, 12, form + " arrives")
	await in_every_form(play)


func test_one_that_is_moved_is_found_at_its_new_place_at_once():
	level()
	var node = horde({target_groups = []})
	var id = node.spawn(Vector3.ZERO)
	var guns = [add(Node3D.new()), add(Build.with(Node3D.new(), {position = Vector3(20, 1, 0)}))]
	var counts = func(): return guns.map(func(gun): return AIServer.find_enemies(gun, 3).size())
	await wait(0.2)
	equal(counts.call(), [1, 0], "what the guns find")
	node.set_enemy_position(id, Vector3(20, 0, 0))
	equal(counts.call(), [0, 1], "what they find after the move")


func test_a_disabled_enemy_is_left_alone_but_a_paused_game_still_has_targets():
	var play = func(settings, form):
		level()
		var it = one(settings.merged({target_groups = []}), Vector3.RIGHT)
		var gun = add(Node3D.new())
		await wait(0.2)
		get_tree().paused = true
		await wait(0.2)
		equal(AIServer.find_enemies(gun, 9).size(), 1, "those of %s found in the pause" % form)
		get_tree().paused = false
		it.holder().process_mode = Node.PROCESS_MODE_DISABLED
		await wait(0.2)
		ball({}, 3)
		await wait(0.2)
		equal([AIServer.find_enemies(gun, 9), it.health()], [[], 100.0], "the outcome for " + form)
	await in_every_form(play)
