extends CharacterBody2D
## Looks for a way by playing: it walks, jumps and falls with move_and_slide(). It knows nothing of
## the addon's ledges. Call it in a tick of 1/60 s.

const GRAVITY = 980.0
const STEP = 16.0
const LONGEST_FLIGHT = 120

var size
## In pixels.
var rise
var drop
var distance


func has_way(from, to):
	var open = [from]
	var seen = {}
	while open:
		open.sort_custom(func(a, b): return a.distance_squared_to(to) > b.distance_squared_to(to))
		var place = open.pop_back()
		if absf(place.x - to.x) < STEP and absf(place.y - to.y) < 2:
			return true
		for next in _moves(place):
			var key = (next / Vector2(STEP, 8)).round()
			if key not in seen:
				seen[key] = true
				open.append(next)
	return false


func _moves(from):
	var top = sqrt(2 * GRAVITY * (rise + 4))
	var speed = maxf(distance * GRAVITY / top / 2, 128)
	var ends = [_fly(from, Vector2(0, -top), 0), _drop_through(from)]
	for side in [-1, 1]:
		ends.append(_walk(from, side))
		for takeoff in [Vector2(1, 1), Vector2(1, 0.7), Vector2(0.5, 1), Vector2(1, 0.3)]:
			ends.append(_fly(from, takeoff * Vector2(speed * side, -top), 0))
		ends.append(_fly(from, Vector2(speed * side, -top), top / GRAVITY * 0.7))
	var is_allowed = func(end):
		var way = end - from
		return -way.y <= rise + 1 and way.y <= drop + 1 and absf(way.x) <= distance
	return ends.filter(func(end): return end.is_finite() and is_allowed.call(end))


func _walk(from, side):
	position = from
	for tick in 8:
		velocity = Vector2(side * STEP * 60 / 8, 20)
		move_and_slide()
	return _fly(position, Vector2.ZERO, 0)


func _drop_through(from):
	var start = from + Vector2(0, 9)
	var query = PhysicsPointQueryParameters2D.new()
	query.collision_mask = collision_mask
	for side in [-1, 0, 1]:
		query.position = start + Vector2(size.x / 2 * side, size.y / 2 + 1)
		if get_world_2d().direct_space_state.intersect_point(query):
			return Vector2.INF
	return _fly(start, Vector2.ZERO, 0)


## It steers after `delay` seconds. It must come down with its middle over the floor.
func _fly(from, takeoff, delay):
	position = from
	velocity = takeoff
	for tick in LONGEST_FLIGHT:
		velocity.x = takeoff.x * int(tick >= delay * 60)
		velocity.y += GRAVITY / 60
		move_and_slide()
		if is_on_floor():
			var below = position + Vector2(0, (size.y + size.x) / 2 + 1)
			var ray = PhysicsRayQueryParameters2D.create(position, below, collision_mask)
			var is_over_floor = get_world_2d().direct_space_state.intersect_ray(ray)
			return position if is_over_floor else Vector2.INF
	return Vector2.INF
