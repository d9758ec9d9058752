@tool
extends "sketch.gd"
## The box of an AINavVolume or an AIDoor, with a handle on each face.

const LEAST_SIDE := 0.1


func _init(volume: Node) -> void:
	var own: Variant = volume.get(&"size")
	var size: Vector3 = own if volume is Node3D else Vector3(own.x as float, 0, own.y as float)
	var place := transform_of(volume)
	var is_door := volume is AIDoor or volume is AIDoor2D
	var box := AABB(size / -2.0, size)
	var colour := "door" if is_door else "wall" if volume.get(&"blocked") else "cost"
	for corner in 8:
		for bit: int in [1, 2, 4]:
			if not corner & bit:
				var edge := [box.get_endpoint(corner), box.get_endpoint(corner | bit)]
				path(colour, place * PackedVector3Array(edge))
	for axis: int in [0, 1, 2] if volume is Node3D else [0, 2]:
		for side: float in [-0.5, 0.5]:
			var face := place.origin + place.basis[axis] * size[axis] * side
			handle(face, volume, "size", _resized.bind(place, size, axis))
			handles[-1].is_upright = absf(place.basis[axis].normalized().y) > 0.7


static func _resized(point: Vector3, place: Transform3D, size: Vector3, axis: int) -> Variant:
	var half := absf((place.affine_inverse() * (point - LIFT))[axis])
	size[axis] = maxf(snappedf(half * 2.0, 0.1), LEAST_SIDE)
	# Only a 2D box has no height.
	return size if size.y > 0.0 else Vector2(size.x, size.z).round().maxf(1.0)
