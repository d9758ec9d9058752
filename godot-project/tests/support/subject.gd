extends RefCounted
## One enemy, as a node or as a member of a horde, behind the same questions and commands.

const Flat = preload("res://tests/support/flat.gd")

var brain
var horde
var id = 0
## The victim and the time of each of its hits.
var hits = []


func _init(owner, member = 0):
	if member:
		horde = owner
		id = member
		horde.attack_hit.connect(_on_member_hit)
	else:
		brain = owner
		if brain.has_signal("attack_hit"):
			brain.attack_hit.connect(_on_hit)


func at():
	var place = horde.get_enemy_position(id) if horde else brain.global_position
	return Flat.metres(place) if place is Vector2 else place


func state():
	return horde.get_enemy_state(id) if horde else brain.get_state()


func health():
	return horde.get_enemy_health(id) if horde else brain.get_health().health


func is_fighting():
	return state() in [&"pursuit", &"attack"]


## The node that holds its `patrol_route`, its `summon_spawner` and its `target`.
func holder():
	return horde if horde else brain


func hurt(amount, source = null, damage_type = &""):
	if horde:
		horde.damage_enemy(id, amount, source, damage_type)
	else:
		brain.take_damage(amount, source, damage_type)


func afflict(effect, source = null):
	if horde:
		return horde.apply_effect(id, effect, source)
	return brain.get_health().apply_effect(effect, source)


func has_effect(title):
	return horde.has_effect(id, title) if horde else brain.get_health().has_effect(title)


func cure(title):
	return horde.remove_effect(id, title) if horde else brain.get_health().remove_effect(title)


func push(by):
	by = Flat.pixels(by) if holder() is Node2D else by
	if horde:
		horde.push_enemy(id, by)
	else:
		brain.knock_back(by)


func send(event):
	if horde:
		horde.send_event(id, event)
	else:
		brain.send_event(event)


func set_fact(title, value):
	if horde:
		horde.set_enemy_fact(id, title, value)
	else:
		brain.set_fact(title, value)


func fact(title):
	return horde.get_enemy_fact(id, title) if horde else brain.get_fact(title)


func history(with_details = false):
	return horde.get_enemy_history(id, with_details) if horde else brain.get_history(with_details)


## Those that its history has it enter.
func states():
	return history().map(func(entry): return entry.to)


func can_see(point):
	return horde.can_enemy_see(id, point) if horde else brain.can_see(point)


func _on_member_hit(attacker, victim, damage):
	if attacker == id:
		_on_hit(victim, damage)


func _on_hit(victim, damage):
	hits.append({victim = victim, damage = damage, time = Engine.get_physics_frames() / 60.0})
