extends "res://tests/support/character_case.gd"
## Fitting into a game that has its own weapons and health.

const CALLS = "extends CharacterBody3D\nvar calls = []\n"


func own_player(source):
	var body = Build.scripted(Build.capsule(Vector3(0, 0, -1.5)), CALLS + source)
	body.add_to_group("player")
	return add(body)


func sound(seconds, loops = false):
	var data = PackedByteArray()
	data.resize(int(8000 * seconds))
	var settings = {data = data, mix_rate = 8000, loop_mode = int(loops), loop_end = data.size()}
	return Build.with(AudioStreamWAV.new(), settings)


func test_the_damage_method_gets_what_its_parameters_ask_for():
	level()
	var target = own_player(
		"""
func hurt(who: Node3D, point: Vector3, direction: Vector3, amount: int, flash := true):
	calls.append([who, point, direction, amount, flash])
"""
	)
	var brain = sentry(Vector3.ZERO, {damage_method = &"hurt"})
	await brain.attack_hit
	var call = target.calls[0]
	equal([call[0], call[3], call[4]], [brain.get_parent(), 10, true], "source, amount and default")
	between(call[1].distance_to(Vector3(0, 0.9, -1.1)), 0, 0.1, "the point's error")
	between(call[2].distance_to(Vector3.FORWARD), 0, 0.05, "the direction's error")


func test_a_target_that_cannot_be_hurt_is_one_warning():
	level()
	own_player("")
	sentry(Vector3.ZERO)
	sentry(Vector3(1, 0, 0))
	await wait(3)
	expect_message("Add an AIHealth to it, or set damage_method")


func test_a_target_is_known_dead_by_its_own_script():
	level()
	var sources = [
		"var health = 10\nfunc take_damage(amount): health -= amount",
		"func is_dead(): return not calls.is_empty()\nfunc take_damage(amount): calls.append(amount)",
		"var alive = true\nfunc take_damage(_amount): alive = false",
	]
	for source in sources:
		var target = own_player(source)
		var brain = sentry(Vector3.ZERO)
		var hits = record(brain.attack_hit)
		await wait(2.5)
		equal([hits.size(), brain.get_current_target()], [1, null], "the hits and the target")
		target.free()
		brain.get_parent().free()


func test_the_games_weapons_call_the_body_by_their_own_method():
	level()
	var body = Build.capsule()
	var health = Build.with(AIHealth.new(), {hurt_method = &"damage", default_damage = 7})
	body.add_child(health)
	sentry(Vector3.ZERO, {}, body)
	var shooter = add(Node3D.new())
	for row in [
		[[5], 95], [[Vector3.UP, Vector3.LEFT], 88], [[{damage = 8}], 80], [[shooter, 2.5], 77.5]
	]:
		body.callv("damage", row[0])
		equal(health.health, float(row[1]), "the health after %s" % [row[0]])
	equal(health.get_last_attacker(), shooter, "the last attacker")


func test_a_body_with_a_script_of_its_own_is_told_which_line_to_add():
	var body = Build.scripted(Build.capsule(), CALLS)
	body.add_child(Build.with(AIHealth.new(), {hurt_method = &"damage"}))
	add(body)
	expect_message("AIHealth.take_hit(self, arguments)")


func test_a_hit_on_a_body_without_health_names_the_body():
	var body = add(Build.capsule())
	AIHealth.take_hit(body, [5])
	expect_message('AIHealth: take_hit did nothing, because CharacterBody3D "%s"' % body.get_path())


func test_a_hurtbox_multiplies_the_damage_however_it_is_reached():
	level()
	var body = add(made_enemy(false))
	var health = body.get_node("AIHealth")
	var head = body.get_node("HeadHurtbox")
	var hits = record(head.hit)
	await wait(0.1)
	head.take_damage(10, self)
	equal([health.health, hits[0].slice(1)], [80.0, [20.0, self]], "the health and the signal")
	body.take_damage(10, Vector3(0, 1.65, 0.3), Vector3.FORWARD)
	equal(health.health, 60.0, "the health after a ray to the head")
	body.take_damage(10, Vector3(0, 1.1, 0.3), Vector3.FORWARD)
	equal(health.health, 50.0, "the health after a ray to the chest")
	head.take_damage(100, self)
	await wait(0.1)
	equal(
		[head.collision_layer, health.get_last_attacker()], [0, self], "a corpse's layer and killer"
	)


func test_a_shield_stops_an_enemys_attack_from_the_front_only():
	level()
	for side in [1, -1]:
		var target = player(Vector3(0, 0, -1.5))
		var shield = Build.with(AIHurtbox.new(), {damage_multiplier = 0})
		shield.add_child(Build.volume(Vector3(1, 2, 0.1), Vector3(0, 1, 0.45 * side)))
		target.add_child(shield)
		var back = AIHurtbox.new()
		back.add_child(Build.volume(Vector3(0.6, 2, 0.6), Vector3(0, 1, 0)))
		target.add_child(back)
		var brain = sentry(Vector3.ZERO)
		await brain.attack_hit
		equal(target.get_node("AIHealth").health, 10000.0 if side == 1 else 9990.0, "the health")
		await wait(TICK)
		target.free()
		brain.get_parent().free()


func test_invulnerability_and_the_hook_change_the_damage_and_are_saved():
	level()
	var body = Build.capsule()
	var source = "extends AIHealth\nfunc _modify_damage(amount, _source): return amount / 2"
	var health = Build.scripted(AIHealth.new(), source)
	body.add_child(health)
	var brain = sentry(Vector3.ZERO, {}, body)
	brain.take_damage(20, self)
	health.invulnerable = true
	brain.take_damage(20, null)
	equal(health.health, 90.0, "the health")
	var saved = brain.save_state()
	health.invulnerable = false
	brain.take_damage(20, null)
	brain.load_state(saved)
	equal([health.invulnerable, health.get_last_attacker()], [true, self], "what is loaded")


func test_loot_drops_once_for_each_death_and_not_for_a_loaded_corpse():
	level()
	var body = Build.capsule()
	body.add_child(EnemyFSM.new(), true)
	var settings = {scene = Build.pack(Node3D.new()), count_min = 3, count_max = 3}
	body.add_child(Build.with(AILoot.new(), settings), true)
	var spawner = add(
		Build.with(EnemySpawner.new(), {enemy_scene = Build.pack(body), autostart = false})
	)
	body = spawner.spawn_at(Vector3(5, 0, 0))
	var drops = record(body.get_node("AILoot").dropped)
	var brain = body.get_node("EnemyFSM")
	for life in 2:
		await wait(0.1)
		var alive = brain.save_state()
		brain.take_damage(1000, null)
		await wait(0.1)
		var dead = brain.save_state()
		brain.load_state(alive)
		brain.load_state(dead)
		await wait(0.1)
		equal(drops.size(), 3 * life + 3, "the pieces")
		between(flat_distance(drops[-1][1].global_position, body.position), 0, 0.51, "the spread")
		spawner.despawn(body)
		spawner.spawn_at(Vector3(-5, 0, 0))


func test_sounds_follow_states_attacks_pain_and_death():
	level()
	var cries = {attack_sound = sound(1), hurt_sound = sound(1), death_sound = sound(1)}
	var voice = Build.with(AISounds.new(), cries)
	voice.state_sounds = {pursuit = sound(1, true)}
	var body = Build.capsule()
	body.add_child(voice)
	var brain = sentry(Vector3.ZERO, {}, body)
	player(Vector3(0, 0, -6))
	await until_state(brain, &"pursuit", 1)
	equal([voice.stream, voice.playing], [voice.state_sounds[&"pursuit"], true], "in pursuit")
	await brain.attack_hit
	equal(voice.stream, cries.attack_sound, "the sound of an attack")
	brain.take_damage(1, null)
	equal(voice.stream, cries.hurt_sound, "the sound of pain")
	brain.take_damage(1000, null)
	await wait(0.1)
	equal([voice.stream, voice.playing], [cries.death_sound, true], "the sound of death")
	voice.state_sounds = {chase = sound(1)}
	check('no state "chase"' in voice.check_setup()[0], "a wrong name is a mistake")
	voice.stop()
