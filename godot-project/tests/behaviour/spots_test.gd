extends "res://tests/support/behaviour_case.gd"
## Beds, benches, bells and items, for nodes and for members.

const BED = AABB(Vector3(5, 0, -1), Vector3(1.2, 0.6, 2.2))


func visitor(settings, activities, at = Vector3.ZERO):
	return one(settings.merged(BUSY).merged({activities = activities}), at)


func until_used(spot, form, seconds = 6):
	return await until(spot.get_user, seconds, "%s gets on %s" % [form, spot.activity])


func test_one_at_a_time_uses_a_spot_for_its_time():
	var play = func(settings, form):
		var bench = add(Make.spot(&"Sit", Vector3(5, 0, 0), {use_time = 2, settle_time = 0.5}))
		var entries = record(bench.entered)
		var exits = record(bench.left)
		settings.activities = ["sit"]
		var all = several(
			[Vector3.ZERO, Vector3(0, 0, 2), Vector3(0, 0, -2)], settings.merged(BUSY)
		)
		var on_it = func(it): return flat_distance(it.at(), bench.position) < 0.5
		await until_used(bench, form)
		await wait(1)
		equal(all.filter(on_it).size(), 1, "those on the bench, as " + form)
		await until(func(): return entries.size() == 3, 15, "it is used again and again")
		equal(exits.size(), 2, "the exits of " + form)
		between(exits[0][0] - entries[0][0], 2.9, 3.5, "the length of a use by " + form)
	await in_every_yard(play)


func test_a_sleeper_gets_onto_a_bed_sees_nothing_and_is_woken_by_a_hit():
	var play = func(settings, form):
		var bed = add(Make.spot(&"sleep", Vector3(5.6, 0.6, 0), {use_time = 0}))
		settings.erase("target_groups")
		var hero = player(Vector3(0, 0, 24))
		var it = visitor(settings.merged({dodge_chance = 1}), ["sleep"])
		await until_used(bed, form)
		await wait(1.5)
		between(it.at().distance_to(bed.position), 0, 0.15, "how far %s is from the bed" % form)
		hero.position = Vector3(5.6, 0, -4)
		await wait(2)
		equal([it.state(), it.can_see(hero.position)], [&"wander", false], "the sleeping " + form)
		it.hurt(10, hero)
		equal(it.health(), 90.0, "the health of %s, who always dodges" % form)
		await until(func(): return it.hits, 4, form + " gets up and fights")
		equal(bed.get_user(), null, "the bed's user")
		between(it.at().y, -0.1, 0.3, "the height of " + form)
	await in_every_yard(play, [BED])


func test_it_sits_in_a_low_bench_that_the_navmesh_covers():
	var play = func(settings, form):
		var seat = add(Make.spot(&"sit", Vector3(4, 0, 0), {use_time = 0}))
		var it = visitor(settings, ["sit"])
		await until_used(seat, form)
		await wait(1)
		between(it.at().distance_to(seat.position), 0, 0.3, "how far %s is from the seat" % form)
	await in_every_yard(play, [wall(4, 0, 0.5, 2.2, 0.42)])


func test_a_clock_and_conditions_make_a_routine():
	var play = func(settings, form):
		var clock = add(Build.with(AIClock.new(), {hour = 9, day_length = 24}))
		var hours = record(clock.hour_started)
		var plan = {work = "8 <= hour < 16", sleep = "hour >= 22 or hour < 6", sit = ""}
		var spots = {}
		for activity in plan:
			var own = {condition = plan[activity], use_time = 0 if plan[activity] else 0.5}
			spots[activity] = add(Make.spot(activity, Vector3(spots.size() * 3, 0, 2), own))
		visitor(settings, plan.keys())
		for moment in [[13, "work"], [20, "sit"], [3, "sleep"], [12, "work"]]:
			await until(func(): return hours and hours[-1][1] == moment[0], 20, "the hour comes")
			await until_used(spots[moment[1]], form, 1)
	await in_every_yard(play)


func test_no_death_or_edit_leaves_a_spot_taken():
	var play = func(settings, form):
		var bench = add(Make.spot(&"sit", Vector3(3, 0, 0), {use_time = 0}))
		var exits = record(bench.left)
		var first = visitor(settings, ["sit"])
		await until_used(bench, form)
		var second = visitor(settings, ["sit"], Vector3(0, 0, 4))
		first.hurt(999)
		await until(func(): return exits and bench.get_user(), 5, "another takes it from " + form)
		bench.enabled = false
		await until(func(): return not bench.get_user(), 1.5, form + " leaves one that is off")
		Build.with(bench, {enabled = true, position = Vector3(-4, 0, 0)})
		await until_used(bench, form)
		between(flat_distance(second.at(), bench.position), 0, 0.6, "its gap to the moved spot")
		add(Make.spot(&"sit", Vector3.ZERO, {enabled = false}))
		bench.free()
		await until_in(second, &"idle", 1, form)
	await in_every_yard(play)


func test_a_spot_behind_a_wall_or_on_a_roof_is_not_used_from_outside():
	var room = [wall(4, 0, 0.2, 4), wall(8, 0, 0.2, 4), wall(6, 2, 4, 0.2), wall(6, -2, 4, 0.2)]
	var play = func(settings, form):
		var shut_in = add(Make.spot(&"sit", Vector3(4.5, 0, 0)))
		var high = add(Make.spot(&"sit", Vector3(-3, 4, 0)))
		var entries = [record(shut_in.entered), record(high.entered)]
		var far = add(Make.spot(&"sit", Vector3(0, 0, 12)))
		visitor(settings, ["sit"])
		await until_used(far, form)
		equal(entries, [[], []], "the other uses of " + form)
	await in_every_yard(play, room + [wall(-3, 0, 2, 2, 4)])


func test_a_sleeper_is_loaded_in_its_bed_at_the_saved_hour():
	var play = func(settings, form):
		var clock = add(Build.with(AIClock.new(), {hour = 23, day_length = 0}))
		var night = {use_time = 0, condition = "hour > 22"}
		var bed = add(Make.spot(&"sleep", Vector3(5.6, 0.6, 0), night))
		var it = visitor(settings.merged({wander_radius = 9, wander_radius_min = 6}), ["sleep"])
		await until_used(bed, form)
		await wait(1)
		var saved = Build.through_json(AIServer.save_world(self))
		clock.hour = 8
		await wait(4)
		equal(bed.get_user(), null, "its user by day")
		equal(AIServer.load_world(self, saved), OK, "the load")
		var gaps = []
		await wait(1, func(): gaps.append(it.at().distance_to(bed.position)))
		between(gaps.max(), 0, 0.15, "the farthest that %s is from its bed" % form)
		equal([clock.hour, bed.get_user() != null], [23.0, true], "the hour, and the use")
	await in_every_yard(play, [BED])


func test_no_load_puts_two_in_one_bed():
	var play = func(settings, form):
		var beds = [3, -3].map(
			func(x): return add(Make.spot(&"sleep", Vector3(x, 0, 0), {use_time = 1}))
		)
		settings.activities = ["sleep"]
		var all = several(
			[Vector3.ZERO, Vector3(0, 0, 2), Vector3(0, 0, -2)], settings.merged(BUSY)
		)
		var shut_eyes = func(it): return not it.can_see(it.at() + Vector3(1, 1, 0))
		var saved = AIServer.save_world(self)
		var most = 0
		for turn in 40:
			await wait(0.37)
			var sleepers = all.filter(shut_eyes).map(func(it): return signf(it.at().x))
			check(sleepers.count(1.0) < 2 and sleepers.count(-1.0) < 2, form + " shares a bed")
			most = maxi(most, sleepers.size())
			if turn % 7 == 6:
				AIServer.load_world(self, saved)
			elif turn % 7 == 3:
				saved = AIServer.save_world(self)
		equal(most, beds.size(), "the most who sleep at once, as " + form)
	await in_every_yard(play)


func test_a_sleeper_by_a_wall_is_on_its_own_side_after_a_shove_or_the_loss_of_its_bed():
	var play = func(settings, form):
		var bed = add(Make.spot(&"sleep", Vector3(5.6, 0.6, 0), {use_time = 0}))
		add(Make.spot(&"sleep", Vector3.ZERO, {enabled = false}))
		var it = visitor(settings, ["sleep"])
		for disturb in [it.push.bind(Vector3.RIGHT * 4), bed.queue_free]:
			await until_used(bed, form)
			await wait(1)
			disturb.call()
			await wait(0.6)
			between(it.at().x, 0, 6.2, "how far east %s is" % form)
		between(it.at().y, -0.1, 0.3, "the height of " + form)
	await in_every_yard(play, [BED, wall(6.3, 0, 0.2, 20)])


func test_a_sleeper_stays_in_its_bed_on_a_ship_that_turns():
	var play = func(settings, form):
		var ship = level(20, [BED])
		var bed = Make.spot(&"sleep", Vector3(5.6, 0.6, 0), {use_time = 0})
		ship.add_child(bed)
		var exits = record(bed.left)
		var it = visitor(settings.merged(PEACEFUL), ["sleep"])
		await until_used(bed, form)
		var sail = func():
			ship.position.x += 2 * TICK
			ship.rotation.y += 0.1 * TICK
		await wait(12, sail)
		between(it.at().distance_to(bed.global_position), 0, 0.2, "how far %s is from it" % form)
		equal(exits, [], "the exits of " + form)
	await in_every_form(play)


func test_nobody_sits_down_in_a_player():
	level()
	var hero = player(Vector3(4, 0, 0))
	var seat = add(Make.spot(&"sit", hero.position, {use_time = 0}))
	var entries = record(seat.entered)
	visitor(PEACEFUL.merged({movement_mode = MODES[0]}), ["sit"])
	await wait(15)
	equal(entries, [], "the uses of a seat that is not free")
	hero.position.z = 5
	await until_used(seat, "it")


func test_nobody_gets_into_a_bed_that_a_player_is_in():
	var play = func(settings, form):
		var bed = add(Make.spot(&"sleep", Vector3(5.6, 0.6, 0), {use_time = 0}))
		var entries = record(bed.entered)
		var hero = player(Vector3(0, 0, 24))
		var it = visitor(settings, ["sleep"])
		await until(func(): return it.at().x > 1, 4, form + " sets off")
		hero.position = bed.position
		await wait(8)
		equal(entries, [], "the uses by " + form)
		hero.position.z = 24
		await until_used(bed, form, 20)
	await in_every_yard(play, [BED])


func test_an_item_is_carried_saved_and_dropped():
	var play = func(settings, form):
		var gem = add(Make.spot(&"steal", Vector3(4, 0, 0), {portable = true, use_time = 0.2}))
		var drops = record(gem.dropped)
		var it = visitor(settings.merged({wander_radius = 9, wander_radius_min = 6}), ["steal"])
		var before = Build.through_json(AIServer.save_world(self))
		await until(gem.get_carrier, 5, form + " takes it")
		await wait(2)
		between(flat_distance(gem.position, it.at()), 0.1, 0.8, "its gap to " + form)
		var carried = Build.through_json(AIServer.save_world(self))
		AIServer.load_world(self, before)
		equal([gem.position, it.fact(&"carries_item")], [Vector3(4, 0, 0), false], "an older save")
		AIServer.load_world(self, carried)
		await wait(0.5)
		equal([gem.get_carrier() != null, it.fact(&"carries_item")], [true, true], "a newer save")
		var feet = it.at()
		it.hurt(999)
		await wait(0.2)
		equal([drops.size(), gem.get_carrier()], [2, null], "the drops, and the carrier")
		between(gem.position.distance_to(feet), 0, 0.2, "where it lies")
	await in_every_yard(play)


func test_a_model_plays_the_clips_of_a_spot():
	level()
	var clips = {enter_clip = &"ring", clip = &"summon", exit_clip = &"slam", use_time = 2}
	var altar = add(Make.spot(&"pray", Vector3(3, 0, 0), clips))
	var settings = BUSY.merged(PEACEFUL).merged({activities = ["pray"]})
	var body = Build.ready_made(self, "duellist", Vector3.ZERO, settings).get_parent()
	var mixer = body.find_children("*", "AnimationPlayer")[0]
	await until_used(altar, "a node")
	for expected in [[0.3, "ring"], [0.6, "summon"], [1.5, "summon"], [0.5, "slam"]]:
		await wait(expected[0])
		equal(mixer.current_animation, expected[1], "its clip")


func test_a_member_is_drawn_with_the_clip_of_its_spot():
	level()
	var model = load("res://addons/enemy_ai/scenes/models/duellist_model.tscn")
	var node = calm_horde(BUSY.merged({activities = ["pray"]}), {model = model})
	var altar = add(Make.spot(&"pray", Vector3(2, 0, 0), {use_time = 0, clip = &"summon"}))
	node.spawn(Vector3.ZERO)
	var rows = []
	await wait(0.5, func(): rows.append_array(drawn(node).map(func(floats): return floats[16])))
	await until_used(altar, "a member")
	await wait(1)
	check(drawn(node)[0][16] > rows.max() + 30, "its pose is of another clip than its gaits")


func test_mistakes_are_named_once():
	level()
	add(Make.spot(&"", Vector3.ZERO))
	for index in 2:
		add(Make.spot(&"sit", Vector3.ZERO, {condition = "huor > > 3"}))
		add(Make.spot(&"eat", Vector3.ZERO, {condition = "is_hungry"}))
		visitor(PEACEFUL, ["dance"])
	await wait(5)
	for part in ["it has no activity", "at character 8", '"is_hungry"', '"dance" in activities']:
		expect_message(part)
