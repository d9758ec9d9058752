extends "res://bench/level.gd"
## A square with low and high walls, scattered by a seed.

const PRESETS := "res://addons/enemy_ai/presets/%s.tres"
const LOW := 1.15
const HIGH := 2.6
const SQUARE_METRES_A_WALL := 70.0

var random := RandomNumberGenerator.new()


## No wall comes near the points of `clearings`. `with_shelter` adds a high one before the origin.
## A yard `of_houses` has houses for its high walls, and crates for its low ones.
func _init(
	map_seed: int, side: float, clearings: Array[Vector2], with_shelter := false, of_houses := false
) -> void:
	random.seed = map_seed
	add_floor(side)
	var taken: Array[Vector2] = clearings.duplicate()
	for index in int(side * side / SQUARE_METRES_A_WALL):
		var at := Vector2(random.randf() - 0.5, random.randf() - 0.5) * (side - 6.0)
		if taken.all(func(other: Vector2) -> bool: return other.distance_to(at) > 4.2):
			var size := Vector3(random.randf_range(2.0, 4.0), [LOW, HIGH][index % 2] as float, 0.8)
			if of_houses:
				size = Vector3(size.x * 1.5, 4.0, 4.0) if index % 4 == 1 else Vector3(1.3, LOW, 1.3)
			var turn := Basis(Vector3.UP, random.randf() * PI)
			add_box(size, Transform3D(turn, Vector3(at.x, size.y / 2.0, at.y)))
			taken.append(at)
	if with_shelter:
		add_wall(Vector2(0.0, 1.2), Vector2(4.0, 0.6))
	navigation_mesh = bake()


## Returns the brain, which faces the origin.
func add_fighter(preset: String, at: Vector3, settings := {}) -> EnemyFSM:
	var brain := EnemyFSM.new()
	brain.profile = load(PRESETS % preset).duplicate()
	for setting: String in settings:
		brain.profile.set(setting, settings[setting])
	brain.random_seed = random.randi() + 1
	var body := make_body()
	body.transform = Transform3D(Basis.looking_at(-at), at)
	body.add_child(brain)
	add_child(body)
	return brain


func add_player(at: Vector3) -> CharacterBody3D:
	var body := make_body()
	var health := AIHealth.new()
	health.max_health = 1e6
	body.position = at
	body.add_to_group(&"player")
	body.add_child(health)
	add_child(body)
	return body


## Whether the head or the chest of a body shows from these eyes, as its collider is now.
func is_in_view(body: Node3D, eyes: Vector3) -> bool:
	var height := ((body.get_child(0) as CollisionShape3D).shape as CapsuleShape3D).height
	var shows := func(share: float) -> bool:
		var ray := PhysicsRayQueryParameters3D.create(
			eyes, body.position + Vector3.UP * height * share, 1
		)
		return get_world_3d().direct_space_state.intersect_ray(ray).is_empty()
	return [0.95, 0.65].any(shows)
