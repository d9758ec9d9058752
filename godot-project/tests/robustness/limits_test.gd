extends "res://tests/support/case.gd"
## Each limit on a size: at it all works, and past it there is one short message.


func refuses(object, property, value):
	var before = object.get(property)
	object.set(property, value)
	var found = messages.take_containing(property + " cannot be")
	equal(found.size(), 1, "the messages about " + property)
	for text in found:
		print("expected: " + text.get_slice("\n", 0))
		between(text.length(), 20, 300, "the length of the one about " + property)
	equal(object.get(property), before, property)


func rows(count, type):
	return range(count).map(func(_index): return ClassDB.instantiate(type))


func test_a_list_is_taken_at_its_limit_and_refused_briefly_past_it():
	var spawner = add(Build.with(EnemySpawner.new(), {autostart = false}))
	var lists = [
		[EnemyProfile.new(), "attacks", "AIAttack"],
		[spawner, "waves", "AIWave"],
		[AIWave.new(), "entries", "AIWaveEntry"],
	]
	for list in lists:
		list[0].set(list[1], rows(250, list[2]))
		equal(list[0].get(list[1]).size(), 250, "the rows of " + list[1])
		refuses(list[0], list[1], rows(251, list[2]))
		refuses(list[0], list[1], range(1000000))
	var profile = Build.with(EnemyProfile.new(), {target_groups = range(64).map(str)})
	refuses(profile, "target_groups", range(100000).map(str))


func test_a_number_is_taken_at_its_limit_and_refused_past_it():
	level()
	player(Vector3(0, 0, -9))
	var limits = {sight_range = 1e5, lose_range = 1e5, run_speed = 1000, attack_damage = 1e9}
	limits.merge({attack_cooldown = 1e9, alert_range = 1e5, wander_radius = 1e5, spacing = 20})
	var brain = sentry(Vector3.ZERO, limits)
	for property in limits:
		refuses(brain.profile, property, limits[property] * 1.01)
	await until(func(): return brain.get_state() == &"attack", 2, "it attacks")
	var spawner = add(Build.with(EnemySpawner.new(), {autostart = false}))
	for property in ["max_alive", "batch_size", "prewarm_count"]:
		refuses(spawner, property, 100001)


func test_rows_that_are_appended_past_the_limit_are_named():
	level()
	player(Vector3(0, 0, -25))
	var brain = sentry(Vector3.ZERO, {attacks = rows(250, "AIAttack")})
	await wait(0.1)
	brain.profile.attacks.append(AIAttack.new())
	await wait(2)
	expect_message("only the first 250 attacks")


func test_an_attack_that_the_cooldown_cuts_short_is_named():
	level()
	player(Vector3(0, 0, -25))
	sentry(Vector3.ZERO, {attack_active_time = 2})
	await wait(2)
	expect_message("an attack ends early")


func test_prewarming_is_spread_over_ticks_and_ends_before_the_memory_does():
	var scene = load("res://addons/enemy_ai/scenes/grunt.tscn")
	var settings = {enemy_scene = scene, prewarm_count = 100000, autostart = false}
	var spawner = add(Build.with(EnemySpawner.new(), settings))
	await wait(11 * TICK)
	between(spawner.get_pooled_count(), 180, 220, "those made in 11 ticks")
	if is_full_run():
		await wait(60)
		expect_message("it makes no more enemies")
		between(spawner.get_pooled_count(), 10000, 30000, "those made in all")
