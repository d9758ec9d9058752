extends "res://tests/support/parity_case.gd"
## Jumps that need no links, for nodes and for members.

const JUMPS = {jump_height = 1.3, drop_height = 3.0, jump_distance = 2.0}
const NEAR = Vector3(0, 0, 6)


## The near side is at height 0 and ends at z = 0. The far side starts `gap` beyond that.
func two_sides(rise, gap, extra = []):
	var near = AABB(Vector3(-6, -6, 0), Vector3(12, 6, 10))
	var far = AABB(Vector3(-6, rise - 6, -10 - gap), Vector3(12, 6, 10))
	return add(Build.region([near, far] + extra))


func jumper(settings = JUMPS, at = NEAR):
	return one(settings.merged(KEEN), at)


## Whether it gets to a player on the far side. No part of its body may enter a solid on the way.
func crosses(subject, rise = 0.0, seconds = 6, x = 0.0):
	player(Vector3(x, rise, -8))
	var query = PhysicsShapeQueryParameters3D.new()
	query.shape = Build.with(CapsuleShape3D.new(), {radius = 0.28, height = 1.5})
	var is_level = func(hit): return hit.collider is StaticBody3D
	var has_hit = func():
		query.transform.origin = subject.at() + Vector3.UP * 0.95
		var touched = get_world_3d().direct_space_state.intersect_shape(query)
		check(not touched.any(is_level), "it is in a solid at %s" % subject.at())
		return not subject.hits.is_empty()
	return await time_until(has_hit, seconds) >= 0


func in_every_form(play):
	await super(func(settings, form): await play.call(JUMPS.merged(settings), form))


func test_it_takes_the_ledges_gaps_and_walls_within_its_settings_and_no_others():
	var fence = func(height): return [wall(0, 0, 12, 0.1, height)]
	var roof = func(height): return [AABB(Vector3(-6, height, -4), Vector3(12, 0.3, 8))]
	var rows = [
		[1.25, 0, [], true],
		[1.5, 0, [], false],
		[-2.9, 0, [], true],
		[-3.3, 0, [], false],
		[0, 1.95, [], true],
		[0, 2.3, [], false],
		[1, 1.5, [], true],
		[0, 0, fence.call(1.2), true],
		[0, 0, fence.call(1.5), false],
		[-2, 0, fence.call(1.0), true],
		[0, 1.5, roof.call(2.1), true],
		[0, 0, fence.call(1.0) + roof.call(2.4), false],
	]
	var play = func(settings, form):
		for row in rows:
			two_sides(row[0], row[1], row[2])
			equal(await crosses(jumper(settings), row[0]), row[3], "%s as %s" % [row, form])
			await clear()
	await in_every_form(play)


func test_each_setting_serves_alone_and_nobody_jumps_by_default():
	var rows = [
		[{}, 0.8, 0, false],
		[{}, -0.8, 0, false],
		[{jump_height = 1}, 0.8, 0, true],
		[{jump_height = 1}, -0.8, 0, true],
		[{jump_height = 1}, 0, 1, false],
		[{drop_height = 1}, -0.8, 0, true],
		[{drop_height = 1}, 0.8, 0, false],
		[{jump_distance = 6}, 0, 5.8, true],
		[{jump_distance = 6}, 0.8, 1, false],
	]
	for row in rows:
		two_sides(row[1], row[2])
		# Its jumps are no use to anyone else.
		one(JUMPS.merged({jump_distance = 7, target_groups = []}, true), NEAR + Vector3.RIGHT * 4)
		equal(await crosses(jumper(row[0]), row[1]), row[3], str(row))
		await clear()


func test_a_strip_that_was_left_off_the_navmesh_is_not_jumped():
	var sides = two_sides(0, 1)
	sides.add_child(Build.block(AABB(Vector3(-6, -1, -1), Vector3(12, 1, 1))))
	check(not await crosses(jumper()), "it stays on its side")


func test_jumps_follow_what_is_put_in_their_way_and_regions_that_come():
	var play = func(settings, form):
		add(Build.region([AABB(Vector3(-6, -6, 0), Vector3(12, 6, 10))]))
		var subject = jumper(settings)
		player(Vector3.DOWN * 900)
		await wait(1)
		add(Build.region([AABB(Vector3(-6, -6, -11.5), Vector3(12, 6, 10))]))
		await wait(1)
		var pane = add(Build.block(wall(0, -0.75, 12, 0.05, 4)))
		check(not await crosses(subject), "a pane stops it as " + form)
		pane.free()
		await until(func(): return subject.hits.size() > 0, 20, "it crosses as " + form)
	await in_every_form(play)


func test_jumps_go_with_a_deck_that_moves_and_a_wall_volume_shuts_them():
	var deck = two_sides(1, 1)
	var subject = jumper()
	var volume = Build.with(AINavVolume.new(), {size = Vector3(14, 6, 0.5)})
	deck.add_child(Build.with(volume, {position = Vector3(0, 1, -0.5)}))
	var hero = player(Vector3(0, 1, -8))
	hero.reparent(deck)
	var sail = func(): deck.position.x += TICK
	await wait(5, sail)
	equal(subject.hits.size(), 0, "its hits through the volume")
	volume.blocked = false
	await wait(6, sail)
	check(subject.hits.size() > 0, "it has crossed on the moving deck")


func test_a_jump_goes_on_after_a_pause_and_a_load_and_is_no_link():
	var play = func(settings, form):
		two_sides(-2, 1.5)
		var subject = jumper(settings)
		var links = record(subject.brain.link_reached) if subject.brain else []
		player(Vector3(0, -2, -8))
		await until(func(): return subject.at().z < -0.5, 4, "it takes off")
		var saved = JSON.parse_string(JSON.stringify(AIServer.save_world(self)))
		var in_air = subject.at()
		get_tree().paused = true
		await wait(0.2)
		equal(subject.at(), in_air, "its place in a pause")
		get_tree().paused = false
		await wait(0.8)
		var landed = subject.at()
		equal(AIServer.load_world(self, saved), OK, "the load")
		await wait(0.8)
		between(subject.at().distance_to(landed), 0, 0.3, "how far off it lands as " + form)
		equal(links, [], "the links that it has told of")
	await in_every_form(play)


func test_a_wanderer_keeps_off_crates_and_gets_down_from_one():
	level(14, [wall(0, 0, 4, 4, 1)])
	var restless = JUMPS.merged({idle_time_min = 0, idle_time_max = 0, target_groups = []})
	var brains = [Vector3(4, 0, 4), Vector3.UP].map(func(at): return enemy(at, restless))
	await until(func(): return brains[1].global_position.y < 0.1, 30, "it gets down")
	var on_top = [0]
	await wait(30, func(): on_top[0] += int(brains[0].global_position.y > 0.9))
	between(on_top[0] * TICK, 0, 3, "its seconds on the crate")


func test_the_ready_made_enemies_and_hordes_play_their_jump():
	two_sides(1, 1)
	var hero = player(Vector3(0, 1, -4))
	for title in ["grunt", "guard", "zombie", "monster", "boss"]:
		var brain = Build.ready_made(self, title, Vector3(0, 0, 4))
		var clips = brain.get_parent().find_children("*", "AnimationPlayer")[0]
		await wait(0.1)
		brain.take_damage(1, hero)
		await until(func(): return brain.global_position.y > 0.9, 6, title + " takes off")
		equal(clips.current_animation, "jump", "the clip of " + title)
		await until(func(): return brain.get_state() == &"attack", 4, title + " arrives")
		await wait(0.5)
		check(clips.current_animation != "jump", title + " has ended its jump")
		brain.get_parent().free()
	var rows = []
	for clip in [&"jump", &"death"]:
		var model = load("res://addons/enemy_ai/scenes/models/ghoul_model.tscn")
		var node = horde(JUMPS, {model = model, clip_names = {&"jump": clip}})
		var id = node.spawn(Vector3(0, 0, 4))
		await until(func(): return node.get_enemy_position(id).y > 0.9, 6, "a member takes off")
		rows.append(drawn(node)[0][16])
		node.free()
	check(rows[0] != rows[1], "a member's pose is that of its jump clip")


func test_its_jumps_can_be_listed():
	two_sides(-2, 0)
	var brain = sentry(Vector3(0, 0, 2), JUMPS.merged({target_groups = []}))
	await wait(0.1)
	var drops = brain.find_jumps(20)
	between(drops.size(), 5, 12, "the drops along 12 m")
	for drop in drops:
		check(not drop.two_way, "it is one way")
		between(drop.points[0].y - drop.points[-1].y, 1.99, 2.01, "its height")
	brain.profile.jump_height = 2
	check(brain.find_jumps(20).all(func(jump): return jump.two_way), "all are two-way")
	equal(brain.find_jumps(-1), [], "the jumps for a bad radius")
	expect_message("find_jumps")


func test_more_kinds_of_jumper_than_a_map_keeps_all_get_across():
	two_sides(0, 1)
	var all = []
	for index in 24:
		var settings = {jump_distance = 1.2 + index * 0.1, keep_spacing = false}
		all.append(jumper(settings, NEAR + Vector3.RIGHT * (index * 0.4 - 5)))
	player(Vector3(0, 0, -8))
	await until(func(): return all.all(func(it): return it.at().z < -1), 8, "all cross")


func test_it_does_not_hop_under_a_player_who_flies():
	var play = func(settings, form):
		level(20)
		player(Vector3.UP * 6)
		var subject = jumper(settings)
		await wait(6, func(): between(subject.at().y, -0.1, 0.55, "its height as " + form))
	await in_every_form(play)


func test_it_goes_round_when_something_stands_where_it_would_land():
	var play = func(settings, form):
		var ramp = Build.ramp(Vector3(4.5, 0, 5), Vector3(4.5, 1, 0), 3)
		two_sides(1, 0, [ramp, wall(2.9, 2.5, 0.2, 5, 4)])
		var subject = jumper(settings, Vector3(-3, 0, 6))
		player(Vector3.DOWN * 900)
		await wait(1)
		add(Build.block(AABB(Vector3(-6, 1, -1), Vector3(9, 3, 1))))
		check(await crosses(subject, 1, 20, 4.5), "it takes the ramp as " + form)
	await in_every_form(play)


func test_it_crosses_a_row_of_stepping_stones():
	var play = func(settings, form):
		var stone = func(index): return AABB(Vector3(-1, -6, -3.5 - index * 3.5), Vector3(2, 6, 2))
		two_sides(0, 15.5, range(4).map(stone))
		player(Vector3(0, 0, -20))
		var subject = jumper(settings)
		await until(func(): return subject.hits.size() > 0, 15, "it arrives as " + form)
	await in_every_form(play)
