@tool
extends RefCounted
## The room that a model takes at rest: as a whole, and for each of its bones.

## A larger surface is sampled.
const MOST_VERTICES := 20000

## In the space of the model's parent.
var whole := AABB()
## That of its first skinned mesh, if it has one.
var skeleton: Skeleton3D
## Of the skin that follows each bone, in that bone's own space.
var of_bone: Dictionary[int, AABB] = {}

var _model: Node3D


func _init(model: Node3D) -> void:
	_model = model
	var meshes: Array[MeshInstance3D] = []
	meshes.assign(model.find_children("*", "MeshInstance3D", true, false))
	if model is MeshInstance3D:
		meshes.append(model)
	meshes = meshes.filter(func(it: MeshInstance3D) -> bool: return it.mesh != null and it.visible)
	for mesh in meshes:
		_add_skin(mesh)
	# Beside a skin, the other meshes are what it holds or wears.
	if of_bone.is_empty():
		for mesh in meshes:
			var box := place(mesh) * mesh.get_aabb()
			whole = whole.merge(box) if whole != AABB() else box


## Where a node of the model is, in the space of the model's parent.
func place(node: Node) -> Transform3D:
	var own := (node as Node3D).transform if node is Node3D else Transform3D()
	return own if node == _model else place(node.get_parent()) * own


func rest(bone: int) -> Transform3D:
	return place(skeleton) * skeleton.get_bone_global_rest(bone)


## The bone nearest to the root whose name matches, or -1.
func find_bone(pattern: String) -> int:
	var wanted := RegEx.create_from_string(pattern)
	var queue := skeleton.get_parentless_bones() if skeleton else PackedInt32Array()
	var next := 0
	while next < queue.size():
		if queue[next] in of_bone and wanted.search(skeleton.get_bone_name(queue[next])):
			return queue[next]
		queue.append_array(skeleton.get_bone_children(queue[next]))
		next += 1
	return -1


## Of a bone and all that hang from it, in its own space.
func of_branch(bone: int) -> AABB:
	var box: AABB = of_bone.get(bone, AABB())
	for child in skeleton.get_bone_children(bone):
		var branch := of_branch(child)
		if branch != AABB():
			box = box.merge(skeleton.get_bone_rest(child) * branch)
	return box


func _add_skin(mesh: MeshInstance3D) -> void:
	var holder := mesh.get_node_or_null(mesh.skeleton) as Skeleton3D if mesh.skeleton else null
	if holder == null or skeleton not in [null, holder]:
		return
	skeleton = holder
	var skin := mesh.skin if mesh.skin else skeleton.create_skin_from_rest_transforms()
	var bones := PackedInt32Array()
	for bind in skin.get_bind_count():
		var title := skin.get_bind_name(bind)
		bones.append(skeleton.find_bone(title) if title else skin.get_bind_bone(bind))
	for surface in mesh.mesh.get_surface_count():
		var arrays := mesh.mesh.surface_get_arrays(surface)
		if arrays[Mesh.ARRAY_BONES] != null:
			_add_surface(arrays, skin, bones)


func _add_surface(arrays: Array, skin: Skin, bones: PackedInt32Array) -> void:
	var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var binds: PackedInt32Array = arrays[Mesh.ARRAY_BONES]
	var weights: PackedFloat32Array = arrays[Mesh.ARRAY_WEIGHTS]
	var rests := Array(bones).map(func(bone: int) -> Transform3D: return rest(maxi(bone, 0)))
	var each := roundi(float(binds.size()) / points.size())
	for index in range(0, points.size(), ceili(float(points.size()) / MOST_VERTICES)):
		var strongest := index * each
		for slot in range(strongest + 1, strongest + each):
			strongest = slot if weights[slot] > weights[strongest] else strongest
		var bind := binds[strongest]
		if bind < bones.size() and bones[bind] >= 0:
			var point := skin.get_bind_pose(bind) * points[index]
			var placed := (rests[bind] as Transform3D) * point
			whole = whole.expand(placed) if of_bone else AABB(placed, Vector3.ZERO)
			var box: AABB = of_bone.get(bones[bind], AABB(point, Vector3.ZERO))
			of_bone[bones[bind]] = box.expand(point)
