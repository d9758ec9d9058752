extends "res://tests/support/parity_case.gd"
## Blades, auras, bullets and traps.

const CALM = {target_groups = [], keep_spacing = false}


func area(settings = {}, shape = null, at = Vector3.UP):
	var node = Build.with(AIDamageArea.new(), settings.merged({position = at}))
	var ball = Build.with(SphereShape3D.new(), {radius = 0.1})
	node.add_child(Build.with(CollisionShape3D.new(), {shape = shape if shape else ball}))
	return node


func sphere(radius):
	return Build.with(SphereShape3D.new(), {radius = radius})


func healths(subjects):
	return subjects.map(func(it): return it.health())


func test_a_fast_bullet_pierces_nodes_and_members_in_order_and_goes():
	level()
	var row = []
	for step in [3, 1, 4, 2]:
		in_horde = step % 2 == 0
		row.append(one(CALM, Vector3(0.3, 0, -2 * step)))
	await wait(0.2)
	var bullet = add(area({speed = 900, max_hits = 3}))
	var signals = [record(bullet.hit), record(bullet.spent)]
	await wait(0.1)
	equal(signals[0].map(func(hit): return roundi(hit[1].z)), [-2, -4, -6], "where it hit")
	equal([healths(row), signals[1].size()], [[90.0, 90.0, 100.0, 90.0], 1], "the outcome")
	check(not is_instance_valid(bullet), "it is freed")


func test_a_bullet_stops_at_a_thin_wall_and_one_that_misses_grows_old():
	var play = func(settings, form):
		level(60, [wall(0, -6, 20, 0.05)])
		var both = several([Vector3(0, 0, -5), Vector3(0, 0, -7)], settings.merged(CALM))
		await wait(0.2)
		var bullets = [5, 400].map(func(speed): return add(area({speed = speed})))
		bullets.append(add(area({speed = 5, lifetime = 1, rotation = Vector3(0, PI, 0)})))
		await wait(1.5)
		equal(healths(both), [80.0, 100.0], "the healths of " + form)
		equal(bullets.filter(is_instance_valid), [], "the bullets that are left")
	await in_every_form(play)


func test_an_aura_hits_by_its_interval_slows_and_is_stopped_by_walls():
	var play = func(settings, form):
		level(60, [wall(0, -2, 20, 0.2)])
		var places = [Vector3(2, 0, 0), Vector3(0, 0, -3), Vector3(4.6, 0, 0)]
		var all = several(places, settings.merged(CALM).merged({resistances = {&"ice": 2.0}}))
		await wait(0.2)
		var rules = {hit_interval = 0.5, damage_type = &"ice", effects = [ready_effect("slow")]}
		var aura = add(area(rules, sphere(4), Vector3.ZERO))
		await wait(1.2)
		equal(healths(all), [40.0, 100.0, 100.0], "the healths of " + form)
		check(all[0].has_effect(&"slow"), "it is slowed")
		aura.monitoring = false
		await wait(1)
		aura.get_child(0).shape.radius = 4.4
		aura.monitoring = true
		await wait(0.1)
		equal(healths(all), [20.0, 100.0, 80.0], "the healths once it has grown")
	await in_every_form(play)


func test_a_fast_blade_misses_nobody_and_its_bearer_is_blamed_and_spared():
	var play = func(settings, form):
		level()
		var hero = player(Vector3.ZERO)
		var places = range(7).map(func(index): return Vector3.RIGHT.rotated(Vector3.UP, index) * 3)
		var all = several(places, settings.merged({chase_on_sight = false, run_speed = 0}))
		var friend = one(settings.merged(CALM).merged({faction = &"player"}), Vector3(0, 0, 2))
		await wait(0.2)
		var blade = area({}, Build.with(BoxShape3D.new(), {size = Vector3(3, 0.1, 0.05)}))
		blade.get_child(0).position.x = 2
		hero.add_child(blade)
		await wait(0.3, func(): blade.rotation.y += 0.5)
		equal(healths(all).filter(func(left): return left != 90), [], "those of %s spared" % form)
		check(all.all(func(it): return it.is_fighting()), "they turn on the player")
		equal(friend.health(), 100.0, "the health of a friend")
		blade.reset()
		await wait(0.3, func(): blade.rotation.y += 0.5)
		equal(all[0].health(), 80.0, "a health after a second swing")
	await in_every_form(play)


func test_knockback_pushes_outwards_and_a_pause_stops_it_all():
	process_mode = Node.PROCESS_MODE_PAUSABLE
	var play = func(settings, form):
		level()
		var it = one(settings.merged(CALM), Vector3(2, 0, 0))
		await wait(0.2)
		get_tree().paused = true
		add(area({knockback = 3}, sphere(2)))
		await wait(0.5)
		equal(it.health(), 100.0, "the health in the pause")
		get_tree().paused = false
		await wait(1)
		between(it.at().x, 4.7, 5.3, "where %s is" % form)
	await in_every_form(play)


func test_hits_agree_with_brute_force():
	level(100)
	seed(3)
	var node = calm_horde({keep_spacing = false, max_health = 999})
	for member in 1500:
		node.spawn(Vector3(randf_range(-20, 20), 0, randf_range(-20, 20)))
	await wait(0.5)
	var ways = range(40).map(func(_each): return Vector3(randf_range(-20, 20), 1, randf() * 20))
	var areas = ways.map(func(at): return add(area({damage = 1}, sphere(0.6), at)))
	await wait(TICK * 2)
	areas.map(func(each): each.position += Vector3(7, 0, -20))
	await wait(0.1)
	var total = 0
	for id in node.get_ids():
		var at = node.get_enemy_position(id) * Vector3(1, 0, 1) + Vector3.UP
		var gap = func(from):
			var end = from + Vector3(7, 0, -20)
			return Geometry3D.get_closest_point_to_segment(at, from, end).distance_to(at) - 1.0
		var counts = [-0.001, 0.001].map(
			func(slack): return ways.filter(func(from): return gap.call(from) < slack).size()
		)
		between(999 - node.get_enemy_health(id), counts[0], counts[1], "the hits on %d" % id)
		total += counts[0]
	between(total, 800, 3000, "all hits")


func test_a_trap_hits_each_life_of_a_pooled_body():
	level()
	var scene = load("res://tests/fixtures/enemy.tscn")
	player(Vector3(28, 0, 28))
	var nest = add(Build.with(EnemySpawner.new(), {enemy_scene = scene, autostart = false}))
	var hits = record(add(area({}, sphere(3))).hit)
	for life in 3:
		var body = nest.spawn_at(Vector3.ZERO)
		await wait(0.2)
		nest.despawn(body)
	equal(hits.size(), 3, "its hits")


func test_handlers_may_free_it_or_the_horde_and_no_shape_is_one_warning():
	level()
	var node = calm_horde()
	fill(node, 9)
	await wait(0.1)
	var doomed = add(area({}, sphere(5)))
	doomed.hit.connect(func(_at, _amount): doomed.queue_free())
	var killer = add(area({}, sphere(5)))
	killer.hit.connect(func(_at, _amount): node.free(), CONNECT_ONE_SHOT)
	for copy in 5:
		add(AIDamageArea.new())
	await wait(0.2)
	check(not is_instance_valid(node) and not is_instance_valid(doomed), "both are gone")
	expect_message("It has no shape")
