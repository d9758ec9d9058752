extends "res://tests/support/flat_case.gd"
## The 2D classes have the members of the 3D ones, and speak in pixels.

const PLACED = (
	"EnemyFSM FleeBrain EnemySpawner EnemyHorde AIHitbox AIHurtbox AIDoor AINavVolume AISpot "
	+ "AIVisibilityArea AIDamageArea AILoot AISounds AIOverhead"
)
const ONLY_IN_3D = ["use_model_front", "model", "height", "cast_shadows", "lod_bias"]


func members(title):
	var all = (
		ClassDB.class_get_method_list(title, true) + ClassDB.class_get_signal_list(title, true)
	)
	return all + ClassDB.class_get_property_list(title, true)


func test_each_twin_has_the_same_members_and_nothing_of_3d():
	for title in PLACED.split(" "):
		var names = members(title + "2D").map(func(it): return it.name)
		for member in members(title):
			var bare = member.name.trim_prefix("get_").trim_prefix("set_")
			check(member.name in names or bare in ONLY_IN_3D, "%s2D has %s" % [title, member.name])
		for member in members(title + "2D"):
			for value in [member, member.get("return", {})] + Array(member.get("args", [])):
				var is_3d = value.get("type") in [TYPE_VECTOR3, TYPE_PACKED_VECTOR3_ARRAY]
				check(not is_3d and "3D" not in value.get("class_name", ""), member.name + " is 2D")


func test_a_brain_under_a_body_of_the_other_space_says_what_to_do():
	for row in [["EnemyFSM2D", "Node3D", "EnemyFSM."], ["FleeBrain", "Node2D", "FleeBrain2D."]]:
		var brain = ClassDB.instantiate(row[0])
		add(ClassDB.instantiate(row[1])).add_child(brain)
		await wait(3)
		expect_message("Change its type to " + row[2])
		equal(brain.check_setup().size(), 1, "the number of its warnings")
	var scene = load("res://addons/enemy_ai/scenes/zombie.tscn")
	add(Build.with(EnemySpawner2D.new(), {enemy_scene = scene, spawn_interval = 0.1}))
	await wait(1)
	expect_message("Give it a 2D root, and a body with an EnemyFSM2D")


func test_a_plainly_wrong_scale_is_one_message_with_the_setting():
	hero(Vector2(9000, 0))
	var brains = range(3).map(func(index): return hunter(Vector2(0, index * 400), {}, 100.0))
	await wait(4)
	expect_message("enemy_ai/2d/pixels_per_metre to about 250")
	equal(brains[0].check_setup().size(), 1, "the number of its warnings")
	ProjectSettings.set_setting(SCALE, 250)
	await wait(TICK)
	equal(brains[0].check_setup().size(), 0, "that number at the right scale")


func test_only_the_brain_turns_unless_the_body_is_to_rotate_and_a_flip_does_not_turn_it():
	hero(Vector2(-40, 0))
	var upright = hunter(Vector2.ZERO)
	var rotated = Build.with(hunter(Vector2(-40, -50)), {rotate_body = true})
	await wait(1.5)
	equal(upright.get_parent().rotation, 0.0, "the rotation of an upright body")
	between(absf(upright.global_rotation), 3.1, 3.15, "that of its brain")
	between(rotated.get_parent().rotation, 1.5, 1.65, "that of a body that rotates")
	upright.get_parent().scale.x = -1
	await wait(TICK * 2)
	between(upright.global_transform.x.x, -1.01, -0.99, "where a flipped one faces")


func test_spawned_enemies_stand_on_free_floor_off_screen_and_are_reused():
	tiles(["#####", "#.#.#", "#...#", "#####"]).position = Vector2(2000, 0)
	var target = hero(Vector2(2000, 0) + middle(2, 2))
	var scene = Build.pack(Flat.enemy(Vector2.ZERO, {corpse_time = 0.5, run_speed = 0.0}, 6.0))
	var settings = {enemy_scene = scene, target = target, max_alive = 3, spawn_interval = 0.1}
	settings.merge({position = Vector2(1000, 0), area_size = Vector2(2400, 300), concealment = 1})
	var spawner = add(Build.with(EnemySpawner2D.new(), settings))
	var spawned = record(spawner.enemy_spawned)
	await until(func(): return spawned.size() == 3, 5, "three come")
	for it in spawned:
		check(Rect2(2037, 37, 86, 54).has_point(it[1].global_position), "it is in the room")
	var first = spawned[0][1]
	first.get_node("Brain").take_damage(1000, null)
	await wait(5)
	spawned[-1][1].get_node("Brain").take_damage(1000, null)
	await until(func(): return spawned.slice(3).any(func(it): return it[1] == first), 8, "reuse")
	equal([first.modulate.a, first.collision_layer], [1.0, 1], "its opacity and its layer")


func test_weapons_noises_and_loot_are_in_pixels():
	add(Flat.body(Vector2(400, 0), Vector2(8, 300), StaticBody2D.new()))
	var node = swarm({target_groups = []})
	var coin = Build.pack(Node2D.new())
	node.add_child(Build.with(AILoot2D.new(), {scene = coin, spread = 0.0}))
	var drops = record(node.get_child(0).dropped)
	var ids = [100, 200, 500].map(func(x): return node.spawn(Vector2(x, 0)))
	var brain = hunter(Vector2(300, 0), {target_groups = []})
	await wait(0.2)
	equal(node.intersect_ray(Vector2.ZERO, Vector2(600, 0)).position, Vector2(92, 0), "the hit")
	equal(node.intersect_ray_all(Vector2.ZERO, Vector2(600, 0)).size(), 2, "those before the wall")
	equal(Array(node.get_ids_in_sphere(Vector2(140, 0), 40)), [ids[0]], "those in a circle")
	var gun = add(Node2D.new())
	var found = AIServer.find_enemies(gun, 310, 9).map(func(it): return it.position.x)
	equal(found, [100.0, 200.0, 300.0], "those who are found")
	var bullet = Flat.body(Vector2.ZERO, 3.0, AIDamageArea2D.new())
	add(Build.with(bullet, {speed = 900.0, damage = 100.0, knockback = 20.0}))
	await wait(1)
	equal(ids.map(node.get_enemy_health), [0.0, 0.0, 100.0], "their health")
	equal(brain.get_state(), &"dead", "a node's state")
	equal(drops.size(), 2, "the number of drops")
	between(drops[0][1].global_position.x, 99, 125, "the x of the first")
	var listener = hunter(Vector2(0, 500), {target_groups = []})
	var noises = record(listener.noise_heard)
	for radius in [90, 110]:
		await wait(0.1)
		AIServer.make_noise(Vector2(100, 500), radius, null)
	await wait(0.1)
	equal(noises.map(func(it): return it[1]), [Vector2(100, 500)], "the noises that it heard")


func test_shots_hitboxes_telegraphs_and_shields_work_from_above():
	var target = hero(Vector2(0, 200))
	var rifle = {attack_type = 2, attack_range = 12.0, attack_spread = 4.0, attack_cooldown = 0.4}
	var archer = hunter(Vector2.ZERO, rifle)
	var hits = record(archer.attack_hit)
	var shots = record(archer.shot_fired)
	var shield = Flat.body(Vector2(0, -8), Vector2(30, 4), AIHurtbox2D.new())
	target.add_child(Build.with(shield, {damage_multiplier = 0.5}))
	await wait(5)
	between(hits.size(), shots.size() - 2, shots.size(), "the number of hits")
	equal(hits[0][2], 5.0, "the damage through a shield")
	archer.get_parent().free()
	await until_it_hits(hunter(Vector2(90, 200), {attack_makes_hitbox = true}), 3)
	var slam = Build.with(AIAttack.new(), {blast_radius = 2.0, show_telegraph = true, windup = 1.0})
	hunter(Vector2(-50, 200), {attacks = [slam]})
	var is_zone = func(child): return child is MeshInstance2D
	await until(func(): return get_children(true).any(is_zone), 2, "its zone shows")


func test_a_world_goes_on_from_its_save():
	tiles(["########", "#......#", "#.####.#", "#......#", "########"])
	hero(middle(6, 3))
	var brain = hunter(middle(1, 1))
	var node = swarm()
	var id = node.spawn(middle(1, 3))
	var volume = add(Build.with(AINavVolume2D.new(), {position = Vector2(900, 0)}))
	var spawner = {enemy_scene = Build.pack(Flat.enemy(Vector2.ZERO)), autostart = false}
	spawner = add(Build.with(EnemySpawner2D.new(), spawner))
	await wait(0.3)
	spawner.spawn_at(Vector2(600, 0))
	var saved = Build.through_json(AIServer.save_world(self))
	var facts = func():
		var places = [brain.global_position, node.get_enemy_position(id), volume.position]
		places = places.map(func(at): return at.round())
		return places + [snappedf(brain.rotation, 0.01), volume.size, spawner.get_alive_count()]
	var before = facts.call()
	await wait(1)
	Build.with(volume, {position = Vector2(700, 5), size = Vector2(5, 5)})
	spawner.spawn_at(Vector2(600, 90))
	equal(AIServer.load_world(self, saved), OK, "the outcome")
	equal(facts.call(), before, "what is there")
	await until_it_hits(brain, 5)


func test_prey_flees_cover_is_found_spots_are_used_and_bushes_hide():
	var target = hero(Vector2.ZERO)
	var rabbit = Flat.body(Vector2(60, 0), 6.0)
	rabbit.add_child(FleeBrain2D.new())
	add(rabbit)
	await until(func(): return rabbit.position.length() > 300, 6, "it gets away")
	add(Flat.body(Vector2(-250, 0), Vector2(16, 70), StaticBody2D.new()))
	var soldier = {attack_type = 1, attack_range = 14.0, use_cover = true}
	await until(hunter(Vector2(-250, 90), soldier).is_in_cover, 8, "it takes cover")
	var bench = {activity = &"sit", position = Vector2(0, 900), rotation = PI / 2}
	var users = record(add(Build.with(AISpot2D.new(), bench)).entered)
	var idler = {activities = ["sit"], target_groups = [], idle_time_min = 0.1, idle_time_max = 0.2}
	var sitter = hunter(Vector2(100, 900), idler)
	await until(func(): return not users.is_empty(), 6, "it sits")
	await wait(1.5)
	between(sitter.global_rotation, 1.5, 1.65, "the way that it faces")
	add(Flat.body(Vector2.ZERO, 20.0, AIVisibilityArea2D.new()))
	equal(AIServer.get_effective_visibility(target), 0.3, "the player's visibility")


func test_all_ready_made_scenes_attack_but_the_rabbit():
	var folder = "res://addons/enemy_ai/scenes/2d/"
	for title in ["archer", "bat", "grunt", "horde", "rabbit", "slime", "zombie"]:
		var health = hero(Vector2(60, 20)).get_node("AIHealth")
		var made = add(load(folder + title + ".tscn").instantiate())
		if title == "horde":
			Build.with(made.get_child(0), {max_alive = 20, min_player_distance = 0})
		else:
			made.get_node("AIHealth").take_damage(1, health.get_parent())
		await wait(6)
		equal(health.health < 10000, title != "rabbit", "whether the %s did harm" % title)
		await clear()


func test_one_that_does_not_turn_itself_looks_where_a_script_turns_it_while_it_walks():
	var brain = hunter(Vector2.ZERO, {target_groups = [], field_of_view = 60})
	brain.turn_body = false
	brain.order_move(Vector2(2000, 0), 64)
	await wait(0.5)
	brain.rotation = PI
	await wait(0.2)
	var sees = func(way): return brain.can_see(brain.global_position + way * 64)
	equal([Vector2.LEFT, Vector2.RIGHT].map(sees), [true, false], "whether it sees left and right")
