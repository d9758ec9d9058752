extends NavigationRegion3D
## A level made of boxes, with a navmesh baked at the default settings.

## Seen from above, for drawing.
var outlines: Array[PackedVector2Array] = []

var _geometry := NavigationMeshSourceGeometryData3D.new()


func add_floor(side: float) -> void:
	add_box(Vector3(side, 1.0, side), Transform3D(Basis(), Vector3.DOWN * 0.5))


func add_wall(centre: Vector2, size: Vector2, turn := 0.0) -> void:
	var place := Transform3D(Basis(Vector3.UP, turn), Vector3(centre.x, 1.5, centre.y))
	add_box(Vector3(size.x, 3.0, size.y), place)


## A solid slope whose top runs from one point to the other.
func add_ramp(from: Vector3, to: Vector3, width: float) -> void:
	var tilt := Basis.looking_at(to - from)
	var place := Transform3D(tilt, (from + to) / 2.0 - tilt.y * 1.5)
	add_box(Vector3(width, 3.0, from.distance_to(to)), place)


func add_box(size: Vector3, place: Transform3D) -> void:
	var shape := BoxShape3D.new()
	shape.size = size
	var collision := CollisionShape3D.new()
	collision.shape = shape
	var body := StaticBody3D.new()
	body.transform = place
	body.add_child(collision)
	add_child(body)
	var mesh := BoxMesh.new()
	mesh.size = size
	_geometry.add_faces(mesh.get_faces(), place)
	var outline := PackedVector2Array()
	for corner: Vector2 in [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]:
		var point := place * (Vector3(corner.x, 1.0, corner.y) * size / 2.0)
		outline.append(Vector2(point.x, point.z))
	outlines.append(outline)


func bake() -> NavigationMesh:
	var navmesh := NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(navmesh, _geometry)
	return navmesh


## Waits until the server answers for this level, and not for the one before it.
func until_synced() -> void:
	var map := get_navigation_map()
	NavigationServer3D.region_set_use_async_iterations(get_rid(), false)
	await stop_building_on_threads(map)
	for tick in 10:
		await get_tree().physics_frame
	while not _is_own(NavigationServer3D.map_get_closest_point_owner(map, Vector3.ZERO)):
		await get_tree().physics_frame


## A map that is switched while a thread builds it never changes again. So this waits for the
## tick in which a build ends.
static func stop_building_on_threads(map: RID) -> void:
	if not NavigationServer3D.map_get_use_async_iterations(map):
		return
	var iteration := NavigationServer3D.map_get_iteration_id(map)
	var change := NavigationServer3D.link_create()
	NavigationServer3D.link_set_map(change, map)
	while NavigationServer3D.map_get_iteration_id(map) == iteration:
		await (Engine.get_main_loop() as SceneTree).physics_frame
	NavigationServer3D.map_set_use_async_iterations(map, false)
	NavigationServer3D.free_rid(change)


func _is_own(region: RID) -> bool:
	if not region.is_valid():
		return false
	var node := instance_from_id(NavigationServer3D.region_get_owner_id(region)) as Node
	return node == self or node != null and is_ancestor_of(node)


static func square(width: float) -> NavigationMesh:
	var navmesh := NavigationMesh.new()
	var half := width / 2.0
	navmesh.vertices = [
		Vector3(-half, 0, -half),
		Vector3(half, 0, -half),
		Vector3(half, 0, half),
		Vector3(-half, 0, half)
	]
	navmesh.add_polygon([0, 1, 2, 3])
	return navmesh


## On the enemies' layer, colliding only with the level.
static func make_body(radius := 0.4) -> CharacterBody3D:
	var shape := CapsuleShape3D.new()
	shape.radius = radius
	shape.height = 1.8
	var collision := CollisionShape3D.new()
	collision.shape = shape
	collision.position.y = 0.9
	var body := CharacterBody3D.new()
	body.collision_layer = 4
	body.add_child(collision)
	return body
