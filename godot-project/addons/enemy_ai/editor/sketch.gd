@tool
extends RefCounted
## The lines and handles of one node's gizmo, in global coordinates.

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
func marker(colour: String, node: Node3D) -> void:
	var place := node.global_position
	arc(colour, place, Vector3.FORWARD * 0.5)
	handle(place, node, "global_position", _at_height.bind(place.y))
	handles[-1].title = node.name


static func forward_of(node: Node3D) -> Vector3:
	var forward := -node.global_basis.z * Vector3(1, 0, 1)
	return Vector3.FORWARD if forward.is_zero_approx() else forward.normalized()


static func _at_height(point: Vector3, height: float) -> Vector3:
	return Vector3(snappedf(point.x, 0.1), height, snappedf(point.z, 0.1))
