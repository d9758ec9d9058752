extends "res://bench/scale/stage.gd"
## Shots and effects in large numbers.

const SHOOTERS := 100
const SHOT_SPEED := 5.0


## Turrets in a ring round the target keep at least so many shots in the air, among pillars.
func shots(count: int) -> Dictionary:
	var pillars: Array[Rect2] = []
	for index in 40:
		pillars.append(Rect2(Vector2.from_angle(index * 2.4) * (22.0 + index), Vector2.ONE))
	await add_level(200.0, pillars)
	add_camera()
	add_target(Vector3.ZERO)
	var ring := AIAttack.new()
	ring.attack_type = AIAttack.ATTACK_PROJECTILE
	ring.max_range = 20.0
	ring.damage = 0.0
	ring.fan_angle = 360.0
	ring.projectile_speed = SHOT_SPEED
	ring.shot_count = ceili(count * 0.2 / SHOOTERS)
	var turrets := add_horde()
	turrets.profile.attacks.append(ring)
	turrets.profile.run_speed = 0.0
	for index in SHOOTERS:
		turrets.spawn(Vector3.RIGHT.rotated(Vector3.UP, index * TAU / SHOOTERS) * 18.0)
		await time_ticks(1)
	await time_ticks(600)
	var fewest := [INF]
	var batch := root.find_child("Projectiles", true, false).get_child(0) as MultiMeshInstance3D
	var count_shots := func(_tick: int) -> void:
		fewest[0] = minf(fewest[0] as float, batch.multimesh.visible_instance_count)
	return {times = await time_ticks(300, count_shots), batched = fewest[0]}


## The slow is paid for by a higher speed, so that both hordes do the same walking.
func chase(count: int, is_afflicted: int) -> Dictionary:
	await add_level(900.0)
	add_camera()
	add_target(Vector3.ZERO)
	var horde := add_horde()
	fill(horde, count, Vector3(0.0, 0.0, -200.0))
	if is_afflicted:
		horde.profile.run_speed *= 2.0
		for title: String in ["burn", "slow"]:
			var path := "res://addons/enemy_ai/presets/effects/%s.tres" % title
			var effect: AIEffect = load(path).duplicate()
			effect.duration = 11.0
			horde.apply_effect_in_sphere(Vector3.ZERO, 999.0, effect, null, true)
	await time_ticks(180)
	return {times = await time_ticks(300), health = horde.get_enemy_health(count)}
