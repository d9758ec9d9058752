extends "res://tests/support/parity_case.gd"
## Health bars, damage numbers and suspicion meters.

const BAR = -1
const QUESTION_MARK = 10
const EXCLAMATION_MARK = 11


func over(it):
	add(Build.with(Camera3D.new(), {position = Vector3(0, 5, 12), current = true}))
	var overhead = AIOverhead.new()
	(it.horde if it.horde else it.brain.get_parent()).add_child(overhead)
	return overhead


## The kind of each sign, and how full it is in percent.
func signs(overhead):
	return drawn(overhead).map(func(floats): return [int(floats[16]), roundi(floats[17] * 100)])


func test_a_hit_shows_a_bar_over_the_head_and_a_number_that_goes():
	var play = func(settings, form):
		level()
		player(Vector3(0, 0, 28))
		var it = one(settings)
		var overhead = over(it)
		await wait(0.2)
		equal(signs(overhead), [], "the signs at full health")
		it.hurt(37)
		await wait(0.2)
		equal(signs(overhead), [[BAR, 63], [7, 100], [3, 100]], "the signs of " + form)
		between(drawn(overhead)[0][7] - it.at().y, 2, 2.2, "the height of the bar")
		await wait(1)
		equal(signs(overhead), [[BAR, 63]], "the signs later")
		it.hurt(999)
		await wait(1.2)
		equal(signs(overhead), [], "the signs of a corpse")
	await in_every_form(play)


func test_suspicion_fills_a_question_mark():
	var play = func(settings, form):
		level()
		player(Vector3(0, 0, -9))
		var it = one(settings.merged({detection_time = 3, walk_speed = 0}))
		var overhead = over(it)
		await wait(1)
		var mark = signs(overhead)[0]
		check(mark[0] == QUESTION_MARK and mark[1] > 10 and mark[1] < 90, "%s has %s" % [form, mark])
		await until(func(): return signs(overhead) == [[EXCLAMATION_MARK, 100]], 5, "it is alarmed")
		await until(func(): return signs(overhead) == [], 2, "that goes")
	await in_every_form(play)


func test_a_horde_has_one_batch_for_those_near_the_camera():
	level(200)
	var node = calm_horde()
	fill(node, 400)
	fill(node, 400, Vector3(0, 0, -80))
	var overhead = Build.with(over(Subject.new(node, 1)), {hide_when_full = false})
	await wait(0.2)
	equal([batches(overhead).size(), drawn(overhead).size()], [1, 400], "the batches and the bars")


func test_one_with_nothing_to_show_says_so():
	var holder = add(Node3D.new())
	holder.add_child(AIOverhead.new())
	await wait(0.2)
	expect_message("Its parent has no health")


func test_thousands_of_shots_take_one_batch_and_still_stop_at_walls():
	level(80, [wall(0, 9, 80, 0.1)])
	player(Vector3(0, 0, -8))
	var behind = player(Vector3(0, 0, 10)).get_node("AIHealth")
	var ring = {attack_type = 2, max_range = 9, shot_count = 1000, fan_angle = 360}
	var settings = {attacks = [attack(ring.merged({projectile_speed = 5}))], attack_cooldown = 99}
	several([Vector3.ZERO, Vector3.RIGHT], settings)
	var before = get_tree().get_node_count()
	await wait(1)
	between(get_tree().get_node_count() - before, 0, 220, "the new nodes")
	var counts = get_tree().root.find_children("*", "MultiMeshInstance3D", true, false).map(
		func(batch): return batch.multimesh.visible_instance_count
	)
	equal(counts, [1900], "the shots in each batch")
	await wait(3)
	equal(behind.health, 10000.0, "the health behind the wall")


func test_a_load_that_lowers_health_shows_no_number():
	var play = func(settings, form):
		level()
		player(Vector3(0, 0, 28))
		var it = one(settings)
		var overhead = over(it)
		var saver = it.horde if it.horde else it.brain
		await wait(0.2)
		var whole = saver.save_state()
		it.hurt(37)
		for saved in [whole, saver.save_state()]:
			saver.load_state(saved)
			await wait(0.2)
		equal(signs(overhead), [[BAR, 63]], "the signs of " + form)
	await in_every_form(play)
