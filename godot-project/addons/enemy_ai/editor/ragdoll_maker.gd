@tool
extends RefCounted
## Makes physical bones that fit a model's skin.

const ModelFit := preload("model_fit.gd")
## A bone whose skin is shorter than this share of the model's height moves with its parent.
const LEAST_LENGTH := 0.12
## A limb has at least this share of the bones of the largest branch beside it.
const LEAST_BRANCH := 0.2
## A box round a limb has empty corners.
const SNUGNESS := 0.85
const TOTAL_MASS := 60.0
const SWING := 50.0
const TWIST := 20.0

var _fit: ModelFit
var _boxes: Dictionary[int, AABB] = {}


func _init(fit: ModelFit) -> void:
	_fit = fit


func make() -> PhysicalBoneSimulator3D:
	var tops: Array[int] = []
	for root in _fit.skeleton.get_parentless_bones():
		tops.append_array(_choose(root, false))
	_without_strays(tops)
	var bulk := 0.0
	for bone in _boxes:
		bulk += _size(bone).length()
	var simulator := PhysicalBoneSimulator3D.new()
	simulator.name = "Ragdoll"
	var bones := _boxes.keys()
	bones.reverse()
	for bone: int in bones:
		simulator.add_child(_make_bone(bone, TOTAL_MASS / bulk), true)
	return simulator


## Fills the boxes, children first. Returns the bones of this branch that hang from no other.
func _choose(bone: int, has_holder: bool) -> Array[int]:
	var skeleton := _fit.skeleton
	var box: AABB = _fit.of_bone.get(bone, AABB())
	var is_large := _is_long(bone, box)
	var loose: Array[int] = []
	for child in skeleton.get_bone_children(bone):
		var branch := _choose(child, has_holder or is_large)
		loose.append_array(branch)
		var small := _of_branch(child) if branch.is_empty() else AABB()
		if small != AABB() and box != AABB():
			box = box.merge(skeleton.get_bone_rest(child) * small)
	if not has_holder and not _is_long(bone, box):
		loose = _without_strays(loose)
	if not _is_long(bone, box) and (has_holder or loose.size() < 2):
		return loose
	_boxes[bone] = box if box != AABB() else _between(bone, loose)
	return [bone]


## A foot that hangs from the root, beside the whole body, gets no bone. It goes with its leg.
func _without_strays(tops: Array[int]) -> Array[int]:
	var branches := tops.map(_chosen_below)
	var largest: int = branches.map(func(bones: Array) -> int: return bones.size()).reduce(maxi, 0)
	var kept: Array[int] = []
	for index in tops.size():
		var bones: Array = branches[index]
		if bones.size() < largest * LEAST_BRANCH:
			bones.map(func(stray: int) -> void: _boxes.erase(stray))
		else:
			kept.append(tops[index])
	return kept


func _chosen_below(bone: int) -> Array:
	var bones := [bone] if bone in _boxes else []
	for child in _fit.skeleton.get_bone_children(bone):
		bones.append_array(_chosen_below(child))
	return bones


## Of a bone and all that hang from it, in its own space.
func _of_branch(bone: int) -> AABB:
	var box: AABB = _fit.of_bone.get(bone, AABB())
	for child in _fit.skeleton.get_bone_children(bone):
		var branch := _of_branch(child)
		if branch != AABB():
			box = box.merge(_fit.skeleton.get_bone_rest(child) * branch)
	return box


func _is_long(bone: int, box: AABB) -> bool:
	return box.get_longest_axis_size() * _scale(bone) >= _fit.height * LEAST_LENGTH


## For a bone that has no skin, and holds others together.
func _between(bone: int, others: Array[int]) -> AABB:
	var to_bone := _fit.rest(bone).affine_inverse()
	var box := AABB(to_bone * _fit.rest(others[0]).origin, Vector3.ZERO)
	for other in others:
		box = box.expand(to_bone * _fit.rest(other).origin)
	return box


func _scale(bone: int) -> float:
	return _fit.rest(bone).basis.y.length()


func _size(bone: int) -> Vector3:
	var size := _boxes[bone].size * _scale(bone) * SNUGNESS
	return size.maxf(_fit.height * LEAST_LENGTH / 3.0)


func _make_bone(bone: int, density: float) -> PhysicalBone3D:
	var made := PhysicalBone3D.new()
	var centre := _boxes[bone].get_center()
	var size := _size(bone)
	made.name = _fit.skeleton.get_bone_name(bone).to_pascal_case().validate_node_name()
	made.set(&"bone_name", _fit.skeleton.get_bone_name(bone))
	made.collision_layer = 0
	# By length and not by volume, since joints between very unequal masses tremble.
	made.mass = snappedf(size.length() * density, 0.1)
	made.angular_damp = 3.0
	made.body_offset = Transform3D(Basis.from_scale(Vector3.ONE / _scale(bone)), centre)
	# A cone joint twists about its X axis.
	var along := Quaternion(Vector3.RIGHT, centre.normalized()) if centre else Quaternion()
	made.joint_offset = Transform3D(Basis(along), -centre * _scale(bone))
	made.joint_type = PhysicalBone3D.JOINT_TYPE_CONE
	made.set(&"joint_constraints/swing_span", SWING)
	made.set(&"joint_constraints/twist_span", TWIST)
	var collider := CollisionShape3D.new()
	var box := BoxShape3D.new()
	box.size = size
	collider.shape = box
	made.add_child(collider, true)
	return made
