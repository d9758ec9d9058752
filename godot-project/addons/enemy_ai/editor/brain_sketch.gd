@tool
extends "sketch.gd"
## The ranges, cone, jumps, wander area and patrol route of an EnemyFSM or a FleeBrain.

## Jumps are shown within this many metres, and looked for again after this many milliseconds.
const JUMPS_RADIUS := 15.0
const JUMPS_LIFE := 2000
## In a large level they are kept for this many times as long as finding them took.
const LIFE_PER_COST := 100
const MOST_PIXELS := 3200.0

## By the brain's id: what its jumps were found for, until when they count, and the jumps.
static var _jumps: Dictionary[int, Array] = {}

var _centre: Vector3
var _forward: Vector3
var _profile: Resource
## The profile, or the defaults in its place.
var _settings: Resource


func _init(brain: Node) -> void:
	var body := brain.get_parent() if has_place(brain.get_parent()) else brain
	_centre = _middle_of(body)
	_forward = forward_of(brain if brain is Node2D else body)
	if brain.get(&"use_model_front"):
		_forward = -_forward
	_profile = brain.get(&"profile")
	_settings = _profile if _profile else new_profile_for(brain)
	if _hunts(brain):
		_draw_senses()
		_draw_attacks()
		_ring("leash", _settings, "leash_distance", 160)
		_draw_jumps(brain)
		var route: Node = brain.get(&"patrol_route")
		if route and route.is_inside_tree():
			_draw_route(route)
			return
	else:
		_ring("notice", _settings, "detect_range", 0)
		_ring("lose", _settings, "safe_distance", -30)
	_draw_wander_area()


static func new_profile_for(brain: Node) -> Resource:
	return EnemyProfile.new() as Resource if _hunts(brain) else FleeProfile.new()


static func _hunts(brain: Node) -> bool:
	return brain is EnemyFSM or brain is EnemyFSM2D


## A 2D body is where its collider is.
static func _middle_of(body: Node) -> Vector3:
	var shapes := body.find_children("*", "CollisionShape2D", false, false)
	return place_of(shapes[0] if shapes.size() == 1 and body is PhysicsBody2D else body)


## Each ring has its handle at another bearing, so that equal ranges can be told apart.
func _ring(colour: String, source: Resource, property: String, bearing: float) -> void:
	var radius: float = source.get(property)
	if radius > 0.0:
		arc(colour, _centre, _forward * radius)
		_range_handle(source, property, bearing)


func _range_handle(source: Resource, property: String, bearing: float) -> void:
	var way := _forward.rotated(Vector3.UP, deg_to_rad(bearing))
	var radius: float = source.get(property)
	var owner := _profile if source == _settings else source
	handle(_centre + way * radius, owner, property, _distance_to.bind(_centre))


func _draw_senses() -> void:
	var angle := deg_to_rad(_settings.get(&"field_of_view") as float)
	var reach: Vector3 = _forward * _settings.get(&"sight_range")
	arc("notice", _centre, reach, angle)
	_range_handle(_settings, "sight_range", 0)
	for side: float in [-0.5, 0.5] if angle < TAU - 0.001 else []:
		path("notice", [_centre, _centre + reach.rotated(Vector3.UP, angle * side)])
	var edge := _centre + reach.rotated(Vector3.UP, angle / 2.0) * 0.75
	handle(edge, _profile, "field_of_view", _cone_through.bind(_centre, _forward))
	_ring("lose", _settings, "lose_range", -30)


func _draw_attacks() -> void:
	var attacks: Array[AIAttack] = _settings.get(&"attacks")
	if attacks.is_empty():
		_ring("attack", _settings, "attack_range", -90)
	for index in attacks.size():
		if attacks[index]:
			_ring("attack", attacks[index], "max_range", -90 - 20 * index)


func _draw_jumps(brain: Node) -> void:
	var now := Time.get_ticks_msec()
	for id: int in _jumps.keys():
		if now > _jumps[id][1]:
			_jumps.erase(id)
	var cause: Array = [&"jump_height", &"drop_height", &"jump_distance"].map(_settings.get)
	cause.append_array([_centre.snappedf(JUMPS_RADIUS / 4.0), brain.get(&"side_view")])
	var id := brain.get_instance_id()
	if id not in _jumps or _jumps[id][0] != cause:
		var scale := AIServer.get_pixels_per_metre().x if brain is Node2D else 1.0
		var found: Array = brain.call(&"find_jumps", minf(JUMPS_RADIUS * scale, MOST_PIXELS))
		var life := maxi(JUMPS_LIFE, (Time.get_ticks_msec() - now) * LIFE_PER_COST)
		_jumps[id] = [cause, now + life, found]
	for jump: Dictionary in _jumps[id][2]:
		var points := Array(jump.points)
		path("jump" if jump.two_way else "drop", points.map(from_pixels) if brain is Node2D else points)


func _draw_wander_area() -> void:
	_ring("wander", _settings, "wander_radius", 200)
	var box: AABB = _settings.get(&"wander_box")
	if box.size.x > 0.0 and box.size.z > 0.0:
		var middle := _centre + box.get_center() * Vector3(1, 0, 1)
		rectangle("wander", middle, Vector3.RIGHT * box.size.x / 2, Vector3.BACK * box.size.z / 2)


func _draw_route(route: Node) -> void:
	var points := PackedVector3Array()
	if route is Path3D:
		points = route.global_transform * route.curve.tessellate() if route.curve else points
	elif route is Path2D:
		var curve := (route as Path2D).curve
		for point: Vector2 in curve.tessellate() if curve else PackedVector2Array():
			points.append(from_pixels((route as Path2D).to_global(point)))
	else:
		for child: Node in route.get_children().filter(has_place):
			points.append(place_of(child))
			marker("route", child)
	if points and _settings.get(&"patrol_mode") == EnemyProfile.PATROL_LOOP:
		points.append(points[0])
	path("route", points)


static func _distance_to(point: Vector3, centre: Vector3) -> float:
	return maxf(snappedf(((point - centre) * Vector3(1, 0, 1)).length(), 0.1), 0.1)


static func _cone_through(point: Vector3, centre: Vector3, forward: Vector3) -> float:
	return roundf(rad_to_deg(forward.angle_to((point - centre) * Vector3(1, 0, 1))) * 2.0)
