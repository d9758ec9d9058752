@tool
extends "sketch.gd"
## The points of an EnemySpawner, or else its area.


func _init(spawner: Node) -> void:
	var centre := place_of(spawner)
	for child in spawner.get_children():
		if child is Marker3D or child is Marker2D:
			marker("spawn", child)
			path("spawn", [centre, place_of(child), place_of(child) + forward_of(child)])
	if not handles.is_empty():
		return
	var size: Vector2 = spawner.get(&"area_size")
	var units := AIServer.get_pixels_per_metre() if spawner is Node2D else Vector2.ONE
	var ahead := forward_of(spawner)
	var across := ahead if spawner is Node2D else ahead.cross(Vector3.UP)
	var ways: Array[Vector3] = [across, across.cross(Vector3.UP)]
	var half := size / units / 2.0
	rectangle("spawn", centre, ways[0] * half.x, ways[1] * half.y)
	for axis in 2:
		for way: Vector3 in [ways[axis], -ways[axis]]:
			var resized := _resized.bind(centre, way * units[axis], size, axis)
			handle(centre + way * half[axis], spawner, "area_size", resized)


static func _resized(
	point: Vector3, centre: Vector3, way: Vector3, size: Vector2, axis: int
) -> Vector2:
	size[axis] = snappedf(absf((point - centre).dot(way)) * 2.0, 0.5)
	return size
