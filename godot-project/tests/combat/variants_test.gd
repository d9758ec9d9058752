extends "res://tests/support/parity_case.gd"
## Elites, and enemies that grow stronger with time.

const GRUNT = preload("res://addons/enemy_ai/scenes/grunt.tscn")
const ELITE = preload("res://addons/enemy_ai/presets/variants/elite.tres")


func spawner(settings = {}):
	var own = {enemy_scene = GRUNT, autostart = false, random_seed = 1, spawn_delay = 0}
	own.area_size = Vector2(9, 9)
	return add(Build.with(EnemySpawner.new(), settings.merged(own)))


## Its health, its size in percent, and whether it is tinted.
func looks_of(body):
	var mesh = body.get_node("Model/Hips/Torso/Chest")
	var size = roundi(mesh.global_basis.y.length() * 100)
	return [body.get_node("EnemyFSM").get_health().max_health, size, mesh.material_overlay != null]


func test_a_variant_scales_health_damage_speed_and_size():
	var play = func():
		level()
		player(Vector3(0, 0, -20))
		var scales = {health_scale = 3, damage_scale = 2, speed_scale = 0.5, size_scale = 2}
		var variant = Build.with(AIVariant.new(), scales)
		var it = one({sight_range = 30, lose_range = 30, run_speed = 6, attack_damage = 7})
		if in_horde:
			it.horde.despawn(it.id)
			it.id = it.horde.spawn_variant(Vector3.ZERO, variant)
		else:
			it.brain.variant = variant
		var time = await time_until(func(): return it.hits, 9)
		var ends = [3.2, 4.0].map(func(height): return it.at() + Vector3.UP * height)
		var is_met = func(end):
			if in_horde:
				return not it.horde.intersect_ray(end + Vector3.RIGHT * 5, end).is_empty()
			var ray = PhysicsRayQueryParameters3D.create(end + Vector3.RIGHT * 5, end)
			return not get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
		equal(ends.map(is_met), [true, false], "the rays that meet it")
		return {health = it.health(), damage = damages(it)[0], time = time}
	await agree(play, {health = [300, 300, 0], damage = [14, 14, 0], time = [6, 6.8, 0.5]})


func test_the_pool_hands_out_no_variant_and_no_effect_twice():
	level()
	player(Vector3(0, 0, 28))
	var nest = spawner()
	var body = nest.spawn_at(Vector3.ZERO)
	var brain = body.get_node("EnemyFSM")
	await wait(0.1)
	var plain = looks_of(body)
	brain.variant = ELITE
	brain.get_health().apply_effect(ready_effect("burn"), null)
	await wait(0.1)
	equal(looks_of(body), [plain[0] * 4, 130, true], "the elite")
	nest.despawn(body)
	equal(nest.spawn_at(Vector3.ZERO), body, "the next enemy")
	await wait(1)
	equal([looks_of(body), brain.variant, brain.get_health().health], [plain, null, plain[0]], "it")


func test_a_wave_has_its_elite_and_a_save_keeps_it():
	level()
	player(Vector3(0, 0, 28))
	var entries = [{}, {variant = ELITE, weight = 0, guaranteed_count = 1}]
	var wave = Build.with(AIWave.new(), {count = 2, pause = 0, batch_size = 3})
	wave.entries.assign(entries.map(func(own): return Build.with(AIWaveEntry.new(), own)))
	var members = calm_horde()
	var nests = [spawner(), spawner({horde = members})]
	for nest in nests:
		nest.waves.append(wave)
		nest.start()
	for life in 2:
		await wait(2)
		var all = nests[0].find_children("*", "CharacterBody3D", false, false).map(looks_of)
		var healths = Array(members.get_ids()).map(members.get_enemy_health)
		all.sort_custom(func(a, b): return a[0] < b[0])
		healths.sort()
		equal(all, [[100.0, 100, false], [100.0, 100, false], [400.0, 130, true]], "the nodes")
		equal(healths, [100.0, 100.0, 400.0], "the members")
		var saved = JSON.stringify(AIServer.save_world(self))
		members.despawn_all()
		nests[0].find_children("*", "CharacterBody3D", false, false).map(nests[0].despawn)
		equal(AIServer.load_world(self, JSON.parse_string(saved)), OK, "the result")


func test_a_spawner_adds_a_share_each_minute_and_saves_its_clock():
	level()
	player(Vector3(0, 0, 28))
	var members = calm_horde()
	var growth = {health_growth = 6, damage_growth = 3, max_alive = 1, spawn_interval = 0.1}
	growth.autostart = true
	var nests = [spawner(growth), spawner(growth.merged({horde = members}))]
	await wait(10)
	var saved = JSON.stringify(AIServer.save_world(self))
	await wait(5)
	AIServer.load_world(self, JSON.parse_string(saved))
	nests[0].despawn(nests[0].find_children("*", "CharacterBody3D", false, false)[0])
	members.despawn_all()
	await wait(0.3)
	var brain = nests[0].find_children("*", "EnemyFSM", true, false)[0]
	var id = members.get_ids()[0]
	for health in [brain.get_health().health, members.get_enemy_health(id)]:
		between(health, 195, 205, "its health")
	for variant in [brain.variant, members.get_enemy_variant(id)]:
		between(variant.damage_scale, 1.47, 1.53, "its damage")


func test_promotion_keeps_variant_effects_and_combo():
	level(80)
	var target = player(Vector3(0, 0, -30))
	var opener = {attack_name = &"a", next_attack = &"b", damage = 2}
	var attacks = [attack(opener), attack({attack_name = &"b", weight = 0, damage = 4})]
	var node = horde({attacks = attacks}, {promote_distance = 6})
	var grunt = GRUNT.instantiate()
	grunt.get_node("EnemyFSM").profile = node.profile
	node.enemy_scene = Build.pack(grunt)
	var hits = record(target.get_node("AIHealth").damaged)
	var it = Subject.new(node, node.spawn_variant(Vector3(0, 0, -18), ELITE))
	it.afflict(effect({effect_name = &"rot", damage_per_second = 10, duration = 8}))
	await until(func(): return node.get_enemy_node(it.id), 5, "it is promoted")
	var body = node.get_enemy_node(it.id)
	await until(func(): return hits.size() == 2, 4, "it hits twice")
	equal([looks_of(body), hits[0][1], hits[1][1]], [[400.0, 130, true], 3.0, 6.0], "the node")
	check(body.get_node("EnemyFSM").get_health().has_effect(&"rot"), "the node rots")
	target.position.z = 30
	await until(func(): return not node.get_enemy_node(it.id), 3, "it goes back")
	check(it.has_effect(&"rot"), "the member rots")
	await until(func(): return not it.has_effect(&"rot"), 5, "that ends")
	equal(roundf(it.health()), 320.0, "its health in the end")
	equal(node.get_enemy_variant(it.id).variant_name, &"elite", "its variant")
