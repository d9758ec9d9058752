@tool
extends "sketch.gd"
## The points of an EnemySpawner, or else its area.


func _init(spawner: EnemySpawner) -> void:
	var centre := spawner.global_position
	for child in spawner.get_children():
		if child is Marker3D:
			var point := child as Marker3D
			marker("spawn", point)
			path(
				"spawn", [centre, point.global_position, point.global_position + forward_of(point)]
			)
	if not handles.is_empty():
		return
	var size := spawner.area_size
	var ways: Array[Vector3] = [forward_of(spawner).cross(Vector3.UP), -forward_of(spawner)]
	rectangle("spawn", centre, ways[0] * size.x / 2.0, ways[1] * size.y / 2.0)
	for axis in 2:
		for way: Vector3 in [ways[axis], -ways[axis]]:
			var resized := _resized.bind(centre, way, size, axis)
			handle(centre + way * size[axis] / 2.0, spawner, "area_size", resized)


static func _resized(
	point: Vector3, centre: Vector3, way: Vector3, size: Vector2, axis: int
) -> Vector2:
	size[axis] = snappedf(absf((point - centre).dot(way)) * 2.0, 0.5)
	return size
