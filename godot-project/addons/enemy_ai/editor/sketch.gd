@tool
extends RefCounted
## The lines and handles of one node's gizmo, in the world's metres. A 2D node's x and y are x and z
## here.

const SEGMENTS := 64
## Keeps lines out of the floor.
const LIFT := Vector3.UP * 0.05

## By the name of their colour.
var lines: Dictionary[String, PackedVector3Array] = {}
## Each has a title, a place, an owner, a property, and a Callable that turns a point into a value.
## An owner of null stands for a profile that does not exist yet. One that `is_upright` is
## dragged up and down, and the others along the ground.
var handles: Array[Dictionary] = []


func path(colour: String, points: PackedVector3Array) -> void:
	var segments: PackedVector3Array = lines.get(colour, PackedVector3Array())
	for index in points.size() - 1:
		segments.append_array([points[index] + LIFT, points[index + 1] + LIFT])
	lines[colour] = segments


## It spans `angle` radians, half to either side of `radius`.
func arc(colour: String, centre: Vector3, radius: Vector3, angle := TAU) -> void:
	var points := PackedVector3Array()
	for index in SEGMENTS + 1:
		points.append(centre + radius.rotated(Vector3.UP, angle * (float(index) / SEGMENTS - 0.5)))
	path(colour, points)


func rectangle(colour: String, centre: Vector3, half_x: Vector3, half_z: Vector3) -> void:
	var corners := PackedVector3Array()
	for corner: Vector2 in [
		Vector2(1, 1), Vector2(1, -1), Vector2(-1, -1), Vector2(-1, 1), Vector2(1, 1)
	]:
		corners.append(centre + half_x * corner.x + half_z * corner.y)
	path(colour, corners)


func handle(place: Vector3, owner: Object, property: String, value_at: Callable) -> void:
	var title := property.capitalize()
	handles.append(
		{
			title = title,
			place = place + LIFT,
			owner = owner,
			property = property,
			value_at = value_at
		}
	)


## A ring round a marker, with a handle that slides it along the ground.
func marker(colour: String, node: Node) -> void:
	var place := place_of(node)
	arc(colour, place, Vector3.FORWARD * 0.5)
	handle(place, node, "global_position", _at_height.bind(place.y, node is Node2D))
	handles[-1].title = node.name


static func from_pixels(pixels: Vector2) -> Vector3:
	var metres := pixels / AIServer.get_pixels_per_metre()
	return Vector3(metres.x, 0, metres.y)


static func to_pixels(point: Vector3) -> Vector2:
	return Vector2(point.x, point.z) * AIServer.get_pixels_per_metre()


static func has_place(node: Node) -> bool:
	return node is Node3D or node is Node2D


## In 2D, a metre of it is a pixel of the node.
static func transform_of(node: Node) -> Transform3D:
	if node is Node3D:
		return (node as Node3D).global_transform
	var flat := (node as Node2D).global_transform
	return Transform3D(from_pixels(flat.x), Vector3.UP, from_pixels(flat.y), from_pixels(flat.origin))


static func place_of(node: Node) -> Vector3:
	return transform_of(node).origin


static func forward_of(node: Node) -> Vector3:
	var basis := transform_of(node).basis
	var forward := basis.x if node is Node2D else -basis.z * Vector3(1, 0, 1)
	return Vector3.FORWARD if forward.is_zero_approx() else forward.normalized()


static func _at_height(point: Vector3, height: float, is_2d: bool) -> Variant:
	if is_2d:
		return to_pixels(point).round()
	return Vector3(snappedf(point.x, 0.1), height, snappedf(point.z, 0.1))
