extends "res://tests/support/case.gd"
## Several attacks on one enemy, and hits that an animation times.

const NEAR = Vector3(0, 0, -1.5)


func attack(title, settings = {}):
	return Build.with(AIAttack.new(), settings.merged({attack_name = title}))


func names_used(brain):
	var used = []
	brain.attack_started.connect(func(_target): used.append(brain.get_attack_name()))
	return used


func test_attacks_are_chosen_by_weight_and_deal_their_own_damage():
	level()
	var target = player(NEAR)
	var brain = sentry(Vector3.ZERO, {attack_cooldown = 0.35})
	brain.profile.attacks.append(attack(&"jab", {weight = 3, damage = 1}))
	brain.profile.attacks.append(attack(&"hook", {damage = 10}))
	brain.profile.attacks.append(attack(&"never", {weight = 0}))
	brain.profile.attacks.append(null)
	var used = names_used(brain)
	await wait(70)
	await brain.attack_hit
	between(used.count(&"jab") / float(used.size()), 0.67, 0.83, "the share of jabs")
	var damage = used.count(&"jab") + used.count(&"hook") * 10.0
	equal(target.get_node("AIHealth").health, 10000 - damage, "the target's health")
	equal(used.count(&"never"), 0, "the uses of a weight of 0")


func test_it_throws_from_afar_then_closes_in_while_that_cools_down():
	level()
	var target = player(Vector3(0, 0, -9))
	var throw = attack(&"throw", {attack_type = 2, min_range = 4, max_range = 12, cooldown = 8})
	var brain = sentry(Vector3.ZERO, {attacks = [attack(&"punch"), throw]})
	var used = names_used(brain)
	await wait(10)
	equal([used[0], used.count(&"throw")], [&"throw", 1], "the first attack, and the throws")
	between(used.count(&"punch"), 7, 9, "the punches")
	target.position.z -= 7
	await wait(1.1)
	equal(used[-1], &"throw", "the attack on a target that got away")


func test_an_edit_to_an_attack_applies_at_once():
	level()
	player(NEAR)
	var jab = attack(&"jab")
	var brain = sentry(Vector3.ZERO, {attacks = [jab]})
	var hits = record(brain.attack_hit)
	await brain.attack_started
	jab.damage = 7
	await brain.attack_hit
	equal(hits[0][2], 7.0, "the damage")


func test_a_method_track_times_the_hit_of_the_attacks_own_animation():
	level()
	player(NEAR)
	var brain = sentry(Vector3.ZERO, {attacks = [attack(&"slam", {timed_by_animation = true})]})
	brain.name = "Brain"
	var clip = Animation.new()
	clip.track_set_path(clip.add_track(Animation.TYPE_METHOD), "Brain")
	clip.track_insert_key(0, 0.7, {method = &"land_hit", args = []})
	var animations = AnimationPlayer.new()
	animations.add_animation_library("", AnimationLibrary.new())
	animations.get_animation_library("").add_animation("slam", clip)
	brain.add_sibling(animations)
	brain.add_sibling(AIAnimator.new())
	await wait(0.05)
	var swings = record(brain.attack_started)
	var hits = record(brain.attack_hit)
	await wait(2.5)
	between(hits[-1][0] - swings.filter(func(s): return s[0] < hits[-1][0])[-1][0], 0.7, 0.77, "it")


func test_an_animation_that_never_calls_gets_one_warning_and_late_hits():
	level()
	player(NEAR)
	var hits = record(sentry(Vector3.ZERO, {attack_timed_by_animation = true}).attack_hit)
	await wait(8)
	equal(hits.size(), 2, "the hits")
	expect_message("land_hit")


func test_a_profile_lets_go_of_the_scenes_of_attacks_that_it_no_longer_has():
	level()
	var shot = attack(&"shot", {projectile_scene = Build.pack(Node3D.new())})
	var scene = weakref(shot.projectile_scene)
	var brain = sentry(Vector3.ZERO, {attacks = [shot], target_groups = []})
	await wait(0.1)
	shot = null
	brain.profile.attacks = []
	equal(scene.get_ref(), null, "the scene")
