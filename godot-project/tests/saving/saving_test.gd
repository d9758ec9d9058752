extends "res://tests/support/case.gd"

const ENEMY = preload("res://tests/fixtures/enemy.tscn")
const FIXTURE = "res://tests/fixtures/save_version_1.json"
const ROAMER = {idle_time_min = 0.3, idle_time_max = 1, target_groups = []}


func named_player(at):
	return Build.with(player(at), {name = "Player"})


func spawner(settings = {}):
	var usual = {enemy_scene = ENEMY, name = "Spawner", area_size = Vector2(20, 20)}
	return add(Build.with(EnemySpawner.new(), usual.merged(settings, true)))


## Its changes of state, each with the time and the place.
func future_of(brain, seconds):
	var start = now()
	var future = []
	var note = func(_from, to):
		future.append([to, roundi((now() - start) * 10), brain.global_position.snappedf(0.1)])
	brain.state_changed.connect(note)
	await wait(seconds)
	brain.state_changed.disconnect(note)
	return future


func test_a_loaded_enemy_or_animal_has_the_future_of_the_saved_one():
	for make in [enemy.bind(ROAMER), animal.bind({threat_groups = []})]:
		level()
		var brain = make.call(Vector3.ZERO)
		await wait(5)
		var saved = Build.through_json(brain.save_state())
		var future = await future_of(brain, 20)
		brain.get_parent().free()
		var other = make.call(Vector3(9, 0, 9))
		other.random_seed = 99
		equal(other.load_state(saved), OK, "the result")
		check(future.size() > 3, "there is a future to compare")
		equal(await future_of(other, 20), future, "its future")
		await clear()


func test_a_fight_goes_on_in_mid_swing():
	level()
	var target = named_player(Vector3(1, 0, -1))
	var brain = sentry(Vector3.ZERO, {attack_windup = 0.5})
	brain.take_damage(35, target)
	await brain.attack_started
	await wait(0.2)
	var saved = Build.through_json(brain.save_state())
	var place = brain.global_transform
	brain.get_parent().free()
	var other = sentry(Vector3(9, 0, 9), {attack_windup = 0.5})
	var hits = record(other.attack_hit)
	var changes = record(other.state_changed)
	var start = now()
	other.load_state(saved)
	check(other.global_transform.is_equal_approx(place), "it stands and faces as it did")
	equal([other.get_current_target(), other.get_health().health], [target, 65.0], "its state")
	between(other.get_threat_from(target), 33, 35, "its grudge")
	await wait(1.5)
	equal(changes.map(func(change): return change[2]), [&"attack"], "the signals")
	between(hits[0][0] - start, 0.28, 0.32, "the rest of the wind-up")
	between(hits[1][0] - start, 1.28, 1.32, "the rest of the cooldown")


func test_loading_revives_the_dead_and_lays_the_living_to_rest():
	level()
	named_player(Vector3(0, 0, -8))
	var brain = sentry(Vector3.ZERO)
	await wait(0.5)
	var alive = brain.save_state()
	brain.take_damage(1000, null)
	await wait(2)
	var dead = brain.save_state()
	var deaths = record(brain.died)
	equal(brain.load_state(alive), OK, "the result")
	equal([brain.get_parent().collision_layer, brain.get_health().health], [1, 100.0], "its body")
	await until_state(brain, &"attack", 2)
	brain.load_state(dead)
	equal([brain.get_state(), deaths.size()], [&"dead", 0], "state, and deaths told of twice")
	await wait(2.1)
	check(not is_instance_valid(brain), "the corpse went on time")


func test_searches_orders_and_own_states_are_restored():
	level()
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	brain.add_child(Build.with(AIState.new(), {name = "Errand"}))
	await wait(0.1)
	AIServer.make_noise(Vector3(0, 0, 8), 10, null)
	await wait(1)
	var searching = Build.through_json(brain.save_state())
	brain.change_state(&"errand")
	brain.order_move(Vector3(-5, 0, 0))
	var on_errand = Build.through_json(brain.save_state())
	brain.load_state(searching)
	await wait(0.1)
	equal([brain.get_state(), brain.get_destination()], [&"investigate", Vector3(0, 0, 8)], "it")
	brain.load_state(on_errand)
	await brain.order_finished
	equal([brain.get_state(), roundi(brain.global_position.x)], [&"errand", -5], "state and place")
	equal(sentry(Vector3.ONE, ROAMER).load_state(on_errand), ERR_DOES_NOT_EXIST, "the result")
	expect_message("Add an AIState")


func test_a_target_that_is_loaded_later_in_the_frame_is_found():
	level()
	var target = named_player(Vector3(0, 0, -30))
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	brain.take_damage(1, target)
	await wait(0.1)
	var saved = brain.save_state()
	target.free()
	brain.load_state(saved)
	target = named_player(Vector3(0, 0, -30))
	await wait(0.1)
	equal([brain.get_state(), brain.get_current_target()], [&"pursuit", target], "state and target")


func test_a_damaged_or_newer_save_is_refused_and_changes_nothing():
	level()
	named_player(Vector3(0, 0, -8))
	var source = spawner({autostart = false})
	source.spawn_at(Vector3(5, 0, 0))
	var brain = sentry(Vector3.ZERO)
	await wait(0.5)
	for node in [brain, source]:
		var good = node.save_state()
		var broken = good.duplicate(true)
		(broken if node == brain else broken.enemies[0].state).brain.random = "dice"
		var refusals = [
			[null, ERR_INVALID_DATA, "not a dictionary"],
			[{}, ERR_INVALID_DATA, "no valid version"],
			[good.merged({version = 2}, true), ERR_FILE_UNRECOGNIZED, "Update the addon"],
			[good.merged({"class": "FleeBrain"}, true), ERR_INVALID_DATA, "its class"],
			[good.merged({launches = NAN, yaw = NAN}, true), ERR_INVALID_DATA, "out of range"],
			[broken, ERR_INVALID_DATA, "brain.random"],
		]
		for refusal in refusals:
			equal(node.load_state(refusal[0]), refusal[1], "the result")
			expect_message(refusal[2])
			equal(node.save_state(), good, "the state afterwards")


func test_a_spawner_brings_back_its_living_enemies_and_its_schedule():
	level()
	named_player(Vector3(25, 0, 25))
	var waves = [Build.with(AIWave.new(), {count = 8, pause = 0})]
	var source = spawner({waves = waves})
	var spawned = record(source.enemy_spawned)
	await wait(4.5)
	spawned[0][1].get_node("Brain").take_damage(1000, null)
	spawned[1][1].get_node("Brain").take_damage(30, spawned[2][1])
	await wait(0.1)
	var saved = Build.through_json(source.save_state())
	var describe = func(body):
		var brain = body.get_node("Brain")
		var target = brain.get_current_target()
		return [body.name, body.position, brain.get_health().health, target and target.name]
	var before = spawned.slice(1).map(func(spawn): return describe.call(spawn[1]))
	var start = now()
	await wait(8)
	var times = spawned.slice(4).map(func(spawn): return roundi((spawn[0] - start) * 60))
	for is_fresh in [false, true]:
		if is_fresh:
			source.free()
			source = spawner({waves = waves})
		var restored = record(source.enemy_spawned)
		start = now()
		equal(source.load_state(saved), OK, "the result")
		equal([source.get_alive_count(), source.get_upcoming_count()], [3, 4], "the counts")
		var places = restored.map(func(spawn): return describe.call(spawn[1]).slice(0, 3))
		equal(places, before.map(func(one): return one.slice(0, 3)), "the enemies")
		await wait(0.05)
		equal(restored[0][1].get_node("Brain").get_current_target(), restored[1][1], "a target")
		await wait(8)
		equal(restored.slice(3).map(func(s): return roundi((s[0] - start) * 60)), times, "times")


func test_a_version_1_save_still_opens():
	level()
	var target = named_player(Vector3(0, 0, -6))
	var saves = JSON.parse_string(FileAccess.get_file_as_string(FIXTURE))
	var brain = sentry(Vector3.ZERO)
	var prey = animal(Vector3.ONE)
	var source = spawner({waves = [AIWave.new()], pacing = AIPacing.new()})
	equal([brain.load_state(saves.enemy), prey.load_state(saves.animal)], [OK, OK], "the results")
	equal(source.load_state(saves.spawner), OK, "the spawner's result")
	equal([brain.get_state(), brain.get_health().health], [&"attack", 75.0], "the enemy")
	equal([brain.get_current_target(), prey.get_state()], [target, &"flee"], "target and animal")
	equal([source.get_alive_count(), source.get_upcoming_count()], [2, 8], "the spawner's counts")
	for pair in [[brain, saves.enemy], [prey, saves.animal], [source, saves.spawner]]:
		equal(
			part_like(Build.through_json(pair[0].save_state()), pair[1]),
			pair[1],
			"what it saves again"
		)


## Without the keys that were added to the format later.
func part_like(saved, older):
	if saved is Array and older is Array and saved.size() == older.size():
		return range(saved.size()).map(func(index): return part_like(saved[index], older[index]))
	if not (saved is Dictionary and older is Dictionary):
		return saved
	var part = {}
	for key in older.keys().filter(func(key): return key in saved):
		part[key] = part_like(saved[key], older[key])
	return part


func test_the_example_saves_to_a_file():
	level()
	named_player(Vector3(25, 0, 25))
	var game = add(load("res://examples/save_game.gd").new())
	var source = spawner({autostart = false})
	game.level = self
	source.spawn_at(Vector3.ZERO)
	game.save_game()
	source.spawn_at(Vector3.ONE)
	equal([game.load_game(), source.get_alive_count()], [OK, 1], "result and count")


func test_a_route_under_the_body_stays_put_when_a_save_is_loaded_at_the_start():
	var saved = null
	for run in 2:
		level()
		var brain = enemy(Vector3.ZERO, {target_groups = [], idle_time_max = 1})
		brain.patrol_route = Node3D.new()
		for x in [0, 10]:
			var marker = Build.with(Marker3D.new(), {position = Vector3(x, 0, 0)})
			brain.patrol_route.add_child(marker)
		brain.get_parent().add_child(brain.patrol_route)
		if saved:
			equal(brain.load_state(saved), OK, "the result")
			var offsets = []
			await wait(20, func(): offsets.append(absf(brain.global_position.z)))
			between(offsets.max(), 0, 1, "its distance from its route")
		else:
			await until(func(): return brain.global_position.x > 8, 15, "it patrols")
			saved = brain.save_state()
		await clear()


func test_a_blow_that_has_hit_does_not_hit_again_after_a_load():
	level()
	named_player(Vector3(0, 0, -1.5))
	var brain = Build.ready_made(self, "guard", Vector3.ZERO)
	await brain.attack_hit
	await wait(TICK)
	var saved = Build.through_json(brain.save_state())
	await wait(0.4)
	var hits = record(brain.attack_hit)
	brain.load_state(saved)
	await wait(0.4)
	equal(hits, [], "the hits")


func test_a_brain_that_was_moved_to_another_body_leaves_the_first_alone():
	level()
	player(Vector3(0, 0, -9))
	var brain = sentry(Vector3.ZERO, {field_of_view = 360})
	var first = brain.get_parent()
	var second = sentry(Vector3(4, 0, 0)).get_parent()
	await wait(1)
	var saved = brain.save_state()
	# The second has a brain already, so this one gets no hold on it.
	brain.reparent(second, false)
	first.velocity = Vector3.UP
	equal(brain.load_state(saved), OK, "the result")
	equal(first.velocity, Vector3.UP, "the first body's velocity")
	first.free()
	equal(brain.load_state(saved), OK, "the result once the first is freed")
	equal(brain.save_state().health, saved.health, "the health in a new save")
	expect_message("already has a brain")
