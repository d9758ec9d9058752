extends "res://tests/support/horde_case.gd"
## Every setting of a profile and of an attack changes what a horde does, or check_setup() names it.

const VICTIM = """extends CharacterBody3D
var story = []
func take_damage(amount): story.append(amount)
func other(amount): story.append(-amount)
func knock_back(push): story.append(push)
"""
## Sets of settings that others need in order to show.
const PLAIN = {field_of_view = 360, idle_time_min = 0.2, idle_time_max = 0.8, search_time = 2}
const GUN = {attack_type = 2, attack_range = 9, attack_cooldown = 0.5}
const WARY = {detection_time = 3, suspicion_drain_time = 1}
const STAGGERS = {stagger_threshold = 5}
const FLIES = {movement_mode = 2}
const LAYERS = {target_groups = [], target_layers = 6}
const FRIENDS = {faction = &"pack"}
## Floors that take a jump to cross.
const NEAR_BANK = AABB(Vector3(-25, -3, -12), Vector3(50, 3, 37))
const BANKS = {
	ledge = [NEAR_BANK, AABB(Vector3(-25, -4, -25), Vector3(50, 3, 13))],
	gap = [NEAR_BANK, AABB(Vector3(-25, -3, -25), Vector3(50, 3, 12))],
}
## Each setting with another value for it, what else it needs, and what else the scene needs.
const PROFILE = {
	max_health = [50],
	walk_speed = [1],
	run_speed = [3],
	movement_mode = [2],
	fly_height = [1, FLIES],
	fly_acceleration = [3, FLIES],
	sight_range = [3],
	attack_type = [1],
	attack_range = [4],
	attack_damage = [3],
	attack_cooldown = [2],
	target_groups = [["others"]],
	target_layers = [4, {target_groups = []}],
	target_layer_priority = [[3, 2], LAYERS],
	chase_on_sight = [false],
	retaliate = [false],
	faction = [&"player"],
	hostile_factions = [["others"], {target_groups = []}],
	friendly_fire = [true, GUN],
	alert_range = [40],
	threat_half_life = [0.1],
	threat_switch_ratio = [50],
	lose_range = [60],
	field_of_view = [5],
	require_line_of_sight = [false, {sight_range = 40, lose_range = 40}],
	sight_mask = [8, {sight_range = 40, lose_range = 40}],
	detection_time = [3],
	suspicion_drain_time = [30, WARY],
	investigate_at_suspicion = [0.1, WARY],
	hearing_range = [0],
	hearing_through_walls = [0],
	notices_corpses = [false, FRIENDS],
	activities = [["sit"], {}, "spot"],
	memory_time = [0.2],
	after_losing_target = [2],
	search_time = [0.1],
	search_radius = [2],
	run_distance = [3],
	leash_distance = [5],
	leash_heals = [true, {leash_distance = 2}],
	opens_doors = [false, KEEN],
	breaks_doors = [true, KEEN],
	attack_windup = [0.1],
	attack_active_time = [0.6],
	attack_knockback = [1],
	damage_method = [&"other"],
	attack_starts_on_cooldown = [true],
	projectile_speed = [5, GUN],
	attack_spread = [60, GUN],
	attack_lead = [0, GUN],
	magazine_size = [2, GUN],
	reload_time = [1, {magazine_size = 2, attack_type = 1}],
	attack_while_moving = [true, GUN],
	dodge_chance = [1, {attack_cooldown = 9}],
	block_chance = [1, {attack_cooldown = 9}],
	blocked_damage = [0.5, {attack_cooldown = 9, block_chance = 1}],
	preferred_distance = [3, {attack_type = 2, attack_range = 9, attack_cooldown = 2}],
	max_attackers = [1],
	waiting_gap = [4, {max_attackers = 1}],
	stagger_threshold = [5],
	stagger_time = [2, STAGGERS],
	stagger_cooldown = [0, STAGGERS],
	stagger_distance = [2, STAGGERS],
	poise = [25],
	poise_recovery_time = [0.1, {poise = 25}],
	contact_damage = [5, {attack_damage = 0}],
	stomp_damage = [5, {wander_radius = 0}, "drop"],
	stomp_bounce = [3, {wander_radius = 0, stomp_damage = 5}, "drop"],
	aim_limit = [5, GUN, "high"],
	resistances = [{&"fire": 0.5}],
	knockback_scale = [2],
	patrol_mode = [1, {walk_speed = 6, patrol_wait_time = 0}, "route"],
	patrol_wait_time = [0, {}, "route"],
	jump_height = [1.3, KEEN, "ledge"],
	drop_height = [3, KEEN, "ledge"],
	jump_distance = [2, KEEN, "gap"],
	turn_speed = [30],
	keep_spacing = [false],
	spacing = [1.5],
	idle_time_min = [0.7],
	idle_time_max = [3],
	wander_radius = [2],
	wander_radius_min = [9],
	wander_timeout = [0.3],
	wander_anchor = [1, {wander_radius = 2}],
	wander_box = [AABB(Vector3(-1, 0, -1), Vector3(2, 0, 2))],
	corpse_time = [0.1],
	corpse_removal = [2, {corpse_time = 0.1}],
}
const SHOT = {attack_type = 2, max_range = 9}
const RUSH = {max_range = 5, travel_distance = 5}
const ATTACK = {
	attack_name = [&"death", {}, "model"],
	attack_type = [1],
	min_range = [3, SHOT],
	max_range = [4],
	weight = [0],
	cooldown = [3],
	damage = [3],
	knockback = [1],
	blast_radius = [3, SHOT],
	heal_amount = [5, {max_range = 30}],
	summon_count = [1, {max_range = 9}],
	windup = [0.1],
	active_time = [0.6],
	projectile_speed = [5, SHOT],
	projectile_gravity = [9, SHOT],
	self_destructs = [true],
	show_telegraph = [true, {attack_type = 2, max_range = 9, projectile_speed = 4}],
	fan_angle = [40, {attack_type = 2, max_range = 9, shot_count = 2}],
	travel_distance = [5, {max_range = 5}],
	travel_height = [2, RUSH],
	travel_speed = [3, RUSH],
	recovery_time = [2],
	next_attack = [&"other"],
	shot_count = [3, SHOT],
	shot_interval = [0.2, {attack_type = 2, max_range = 9, shot_count = 2}],
	homing = [300, {attack_type = 2, max_range = 9, projectile_speed = 4, spread = 60}],
	spread = [60, SHOT],
	lead = [0, {attack_type = 2, max_range = 9, projectile_speed = 4}],
}
## Those that take a node, each with a value that asks for it.
const NODE_ONLY = {
	use_cover = true,
	flee_below_health = 0.5,
	fight_when_cornered = false,
	stance = 1,
	follow_distance = 5,
	catch_up_distance = 5,
	fatal_fall_height = 5,
	attack_makes_hitbox = true,
	attack_timed_by_animation = true,
}
## The tests of the side view show these for members.
const SIDE_VIEW_ONLY = [&"hop_height", &"hop_pause"]

var _stories = {}
var _has_differed = false


func settings_of(type):
	var is_own = func(entry): return entry.usage & PROPERTY_USAGE_STORAGE
	var own = ClassDB.class_get_property_list(type, true).filter(is_own)
	return own.map(func(entry): return StringName(entry.name))


func marked_scene():
	var node = Node3D.new()
	node.add_to_group("marked", true)
	return Build.pack(node)


func test_every_setting_of_a_profile_is_honoured_or_named():
	var rows = PROFILE.merged({projectile_scene = [marked_scene(), GUN]})
	rows.attacks = [[Build.with(AIAttack.new(), {damage = 3})]]
	rows.attack_on_death = [Build.with(AIAttack.new(), {summon_count = 1})]
	var lonely = Build.with(AITransition.new(), {to_state = &"idle", condition = "allies_near < 1"})
	rows.transitions = [[lonely]]
	rows.ally_range = [0, {transitions = [lonely]}]
	for setting in settings_of(&"EnemyProfile"):
		if setting in NODE_ONLY:
			is_named(setting, {setting: NODE_ONLY[setting]})
		elif setting not in SIDE_VIEW_ONLY and check(setting in rows, "no row has " + setting):
			await shows(setting, rows[setting], func(settings): return settings)


func test_every_setting_of_an_attack_is_honoured_or_named():
	var rows = ATTACK.merged({projectile_scene = [marked_scene(), SHOT]})
	rows.blast_scene = [marked_scene(), {blast_radius = 3, attack_type = 1, max_range = 9}]
	rows.telegraph_scene = [marked_scene(), {show_telegraph = true}]
	rows.effects = [[Build.with(AIEffect.new(), {damage_per_second = 3})], {}, "health"]
	var tough = Build.with(AIVariant.new(), {health_scale = 2})
	rows.summon_variant = [tough, {summon_count = 1, max_range = 9}]
	rows.max_splits = [0, {summon_count = 1}, "death"]
	rows.damage_type = [&"fire", {}, "health"]
	var other = Build.with(AIAttack.new(), {attack_name = &"other", weight = 0})
	var listed = func(settings): return {attacks = [Build.with(AIAttack.new(), settings), other]}
	for setting in settings_of(&"AIAttack"):
		if setting == &"timed_by_animation":
			is_named(setting, listed.call({setting: true}))
		elif check(setting in rows, "no row has " + setting):
			var as_profile = func(own): return listed.call(own).merged(FRIENDS)
			if setting == &"max_splits":
				as_profile = func(own): return {attack_on_death = Build.with(AIAttack.new(), own)}
			await shows(setting, rows[setting], as_profile)


func test_the_scene_repeats_and_a_plain_profile_has_no_mistake():
	equal(await story(PLAIN, ""), await story(PLAIN, ""), "the second story")
	equal(calm_horde().check_setup(), PackedStringArray(), "its mistakes")


func test_a_summoning_with_no_spawner_and_a_route_with_no_points_are_named():
	is_named("summon_spawner", {attacks = [Build.with(AIAttack.new(), {summon_count = 1})]})
	var node = calm_horde({}, {patrol_route = add(Node3D.new())})
	check("patrol_route" in " ".join(node.check_setup()), "the route is named")


func is_named(setting, profile):
	var mistakes = calm_horde(profile).check_setup()
	check(mistakes.size() == 1 and setting in mistakes[0], "%s is named: %s" % [setting, mistakes])


func shows(setting, row, as_profile):
	var base = row[1] if row.size() > 1 else {}
	var scene = row[2] if row.size() > 2 else ""
	var key = [base, scene]
	if key not in _stories:
		_stories[key] = await story(as_profile.call(base).merged(PLAIN), scene)
	var changed = as_profile.call({setting: row[0]}.merged(base)).merged(PLAIN)
	check(await story(changed, scene, _stories[key]) != _stories[key], setting + " changes nothing")


## Hashes of all that shows of a short life: a stroll, a noise, a fight, a chase and a death.
## It is cut short once it differs from the usual story.
func story(settings, scene, usual = []):
	_has_differed = false
	var walls = [wall(-13.25, -9, 23.5, 0.5), wall(13.25, -9, 23.5, 0.5)]
	var ground = add(Build.region(BANKS[scene])) if scene in BANKS else level(50, walls)
	var leaf = Build.block(wall(0, -9, DOORWAY.x, DOORWAY.z))
	var door = Build.with(AIDoor.new(), {size = DOORWAY})
	var parts = [door, Build.with(AIHealth.new(), {name = "AIHealth", max_health = 1000})]
	parts.map(leaf.add_child)
	ground.add_child(leaf)
	var requests = record(door.open_requested)
	var hero = victim("player", 2)
	var other = victim("others", 4)
	if scene == "health":
		hero.add_child(Build.with(AIHealth.new(), {max_health = 9999}))
		hero.get_child(-1).resistances[&"fire"] = 0.5
	var node = make_horde(settings, scene)
	await wait(0.2)
	var ids = [Vector3.ZERO, Vector3(1, 0, 1), Vector3(-14, 0, 14)].map(node.spawn)
	var told = []
	var note = func():
		hero.position.x += 0.01
		var marked = get_tree().get_node_count_in_group("marked")
		var seen = [ids.map(node.get_enemy_position), ids.map(node.get_enemy_state), marked]
		seen += [ids.map(node.get_enemy_health), hero.story.size(), other.story.size()]
		seen += drawn(node).map(func(floats): return floats[16]) if scene == "model" else []
		_has_differed = _has_differed or not usual.is_empty() and usual[told.size()] != hash(seen)
		told.append(hash(seen))
	if scene in ["drop", "high"]:
		hero.position = Vector3(0 if scene == "drop" else 4, 5, 0)
		await wait(2, func(): hero.position.y -= 0.04 * int(scene == "drop"))
	await live(node, ids[0], [hero, other], note)
	told.append(hash([hero.velocity, hero.story, other.story, requests.size(), parts[1].health]))
	var healths = find_children("*", "AIHealth", true, false).map(func(it): return it.health)
	told.append([node.get_alive_count(), healths])
	await clear()
	return told


func go_on(seconds, note):
	if not _has_differed:
		await wait(seconds, note)


func live(node, id, foes, note):
	var beside = func(offset): return node.get_enemy_position(id) * Vector3(1, 0, 1) + offset
	await go_on(4, note)
	AIServer.make_noise(Vector3(0, 0, -10), 40, null)
	await go_on(0.5, note)
	AIServer.make_noise(beside.call(Vector3(1, 0, 1)), 2, null)
	await go_on(3, note)
	foes[0].position = beside.call(Vector3(0, 0, 6))
	await go_on(0.5, note)
	foes[0].position.y = 100
	await go_on(0.5, note)
	foes[0].position.y = 0
	foes[1].position = beside.call(Vector3(7, 0, 2))
	await go_on(3, note)
	for blow in [[20, 0], [7, 1], [6, 0], [30, 1]]:
		node.damage_enemy(id, blow[0], foes[blow[1]], &"fire")
		await go_on(0.7, note)
	node.push_enemy(id, Vector3.RIGHT)
	foes[0].position = Vector3(0, 0, -22)
	foes[1].position = Vector3(4, 0, -22)
	await go_on(9, note)
	node.damage_enemy(id, 1000, null)
	await go_on(1.2, note)


func victim(group, layer):
	var body = Build.scripted(Build.capsule(Vector3(20, 100, 20)), VICTIM)
	body.add_to_group(group)
	return add(Build.with(body, {collision_layer = layer}))


func make_horde(settings, scene):
	var node = Build.with(EnemyHorde.new(), {random_seed = 1})
	node.profile = Build.with(EnemyProfile.new(), settings)
	if scene == "death":
		return add(Build.with(node, {summon_spawner = null}))
	var helper = Build.capsule()
	helper.add_child(Build.with(FleeBrain.new(), {process_mode = Node.PROCESS_MODE_DISABLED}))
	var nest = {enemy_scene = Build.pack(helper), autostart = false, random_seed = 1}
	node.summon_spawner = add(Build.with(EnemySpawner.new(), nest))
	if scene == "model":
		node.model = load("res://addons/enemy_ai/scenes/models/ghoul_model.tscn")
	if scene == "spot":
		add(Build.with(AISpot.new(), {activity = &"sit", position = Vector3(3, 0, 0)}))
	if scene == "route":
		node.patrol_route = add(Node3D.new())
		for at in [Vector3(2, 0, 0), Vector3(2, 0, 2), Vector3(0, 0, 2)]:
			node.patrol_route.add_child(Build.with(Marker3D.new(), {position = at}))
	return add(node)
