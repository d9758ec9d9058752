extends RefCounted
## Says how to play the showcase, for its test and for its pictures.

const RANGE := 13.0
## Each stage is fought from here, or else entered by way of here.
const POSTS := {
	Squad = Vector3(0, 0, -27),
	Fliers = Vector3(1, 0, -62),
	Boss = Vector3(2, 0, -70.5),
	Horde = Vector3(0, 0, -118)
}
const RETREAT := Vector3(2, 0, -58)

var _scene: Node
var _hero: Node3D


func _init(scene: Node) -> void:
	_scene = scene
	_hero = scene.get_node(^"Player")


## The nearest enemy that is alive and not behind the player, or else `Vector3.INF`.
func nearest_foe() -> Vector3:
	var places := Array((_scene.get_node(^"EnemyHorde") as EnemyHorde).get_positions())
	for body: CollisionObject3D in _scene.get_tree().get_nodes_in_group(&"enemy"):
		if body.collision_layer and body.global_position.z < _hero.position.z + RANGE:
			places.append(body.global_position)
	var nearest := Vector3.INF
	for place: Vector3 in places:
		if _hero.position.distance_squared_to(place) < _hero.position.distance_squared_to(nearest):
			nearest = place
	return nearest


func is_in_view(foe: Vector3) -> bool:
	var eyes := _hero.position + Vector3.UP * 1.4
	var ray := PhysicsRayQueryParameters3D.create(eyes, Vector3(foe.x, maxf(foe.y, 1.4), foe.z), 1)
	return (
		eyes.distance_to(foe) < RANGE
		and not _hero.get_world_3d().direct_space_state.intersect_ray(ray)
	)


## The way to walk, along the navmesh.
func way(foe: Vector3) -> Vector3:
	var map := _hero.get_world_3d().navigation_map
	for corner in NavigationServer3D.map_get_path(map, _hero.position, _goal(foe), true):
		var offset := (corner - _hero.position) * Vector3(1, 0, 1)
		if offset.length() > 0.4:
			return offset.normalized()
	return Vector3.ZERO


func _goal(foe: Vector3) -> Vector3:
	var stages := _scene.get_node(^"Stages").get_children()
	var next := stages.find_custom(func(stage: Node) -> bool: return not stage.get(&"has_started"))
	var is_coming := func(spawner: EnemySpawner) -> bool: return spawner.is_running()
	if next == -1:
		return (
			POSTS.Horde
			+ Vector3.RIGHT.rotated(Vector3.UP, Engine.get_physics_frames() / 50.0) * 2.0
		)
	if not foe.is_finite():
		var waits: bool = (
			next > 0 and stages[next - 1].find_children("*", "EnemySpawner", false).any(is_coming)
		)
		return POSTS[stages[next - int(waits)].name]
	if next == POSTS.size() - 1 and _hero.position.distance_to(foe) < 7.0:
		return RETREAT
	if is_in_view(foe):
		return _hero.position
	return foe * Vector3(1, 0, 1) if next < POSTS.size() - 1 else POSTS.Fliers
