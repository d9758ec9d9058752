extends Node3D
## Follows the navigation server's path to the prey, or to where the prey is heading.

const SPEED := 4.0
const REPATH_TICKS := 6
const LONGEST_LEAD := 2.0

var prey: CharacterBody3D
var leads := false

var _path := PackedVector3Array()
var _next := 0
var _ticks := 0


func _physics_process(delta: float) -> void:
	if _ticks % REPATH_TICKS == 0 or _next >= _path.size():
		var aim := prey.global_position
		if leads:
			aim += prey.velocity * minf(global_position.distance_to(aim) / SPEED, LONGEST_LEAD)
		var map := get_world_3d().navigation_map
		_path = NavigationServer3D.map_get_path(map, global_position, aim + Vector3.UP * 0.5, true)
		_next = 1
	_ticks += 1
	var at := global_position
	var left := SPEED * delta
	while left > 0.0 and _next < _path.size():
		var distance := at.distance_to(_path[_next])
		at = at.move_toward(_path[_next], left)
		_next += 1 if distance <= left else 0
		left -= distance
	global_position = at
