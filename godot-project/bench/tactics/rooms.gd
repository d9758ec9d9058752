extends "res://bench/level.gd"
## A row of rooms with a narrow doorway between each two, placed by a seed.

const COUNT := 16
const SIDE := 12.0
const DOORWAY := 1.8

## From the first room to the last.
var way: Array[Vector3] = []


func _init(map_seed: int) -> void:
	var random := RandomNumberGenerator.new()
	random.seed = map_seed
	var middle := Vector3(SIDE * (COUNT - 1) / 2.0, -0.5, 0.0)
	add_box(Vector3(SIDE * COUNT, 1.0, SIDE), Transform3D(Basis(), middle))
	for room in COUNT - 1:
		var door := Vector2(SIDE * (room + 0.5), random.randf_range(-4.0, 4.0))
		for side: float in [-1.0, 1.0]:
			add_wall(door + Vector2(0.0, side * (SIDE + DOORWAY) / 2.0), Vector2(0.4, SIDE))
		way.append_array([Vector3(door.x - 1.5, 0.0, door.y), Vector3(door.x + 1.5, 0.0, door.y)])
	navigation_mesh = bake()
