@tool
extends RefCounted
## Makes the colliders, the hurtboxes and the head's aim that fit a model.

const ModelFit := preload("model_fit.gd")
const HEADSHOT := 2.0
## What a navmesh is baked for by default. A body that is a little wider is made to fit it.
const USUAL_RADIUS := 0.5
## The capsule along a long body is slimmer than the one that it stands on, to clear ramps.
const SPINE_SLIMNESS := 0.85

## Each node that goes inside the model, and its parent there.
var on_model: Dictionary[Node, Node] = {}

var _fit: ModelFit
var _hurtboxes: Dictionary[StringName, AIHurtbox] = {}


func _init(fit: ModelFit) -> void:
	_fit = fit
	for part in fit.hurtboxes:
		_add_hull(part)
	if fit.head.get("node") is Skeleton3D:
		_add_head_aim(fit.head.node as Skeleton3D, fit.head.bone as int)


func hurtboxes() -> Array[AIHurtbox]:
	return _hurtboxes.values()


func colliders() -> Array[CollisionShape3D]:
	var is_near_usual := _fit.radius < USUAL_RADIUS * 1.5
	var radius := minf(_fit.radius, USUAL_RADIUS) if is_near_usual else _fit.radius
	var upright := _capsule(radius, _fit.height, _fit.height / 2.0)
	if _fit.length == 0.0:
		return [upright]
	radius *= SPINE_SLIMNESS
	var lying := _capsule(
		radius, _fit.length, clampf(_fit.spine_height, radius, _fit.height - radius)
	)
	lying.name = "Trunk"
	lying.rotation.x = PI / 2.0
	return [upright, lying]


func _capsule(radius: float, length: float, height: float) -> CollisionShape3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = snappedf(radius, 0.001)
	capsule.height = snappedf(length, 0.001)
	var collider := CollisionShape3D.new()
	collider.shape = capsule
	collider.position.y = height
	return collider


## One area holds all the shapes of a part, or a sword or a blast would hit each limb again.
func _hurtbox_of(part_name: StringName) -> AIHurtbox:
	if part_name not in _hurtboxes:
		var hurtbox := AIHurtbox.new()
		hurtbox.part_name = part_name
		hurtbox.name = part_name.capitalize() + "Hurtbox"
		hurtbox.damage_multiplier = HEADSHOT if part_name == &"head" else 1.0
		hurtbox.collision_mask = 0
		_hurtboxes[part_name] = hurtbox
	return _hurtboxes[part_name]


func _add_hull(part: Dictionary) -> void:
	var joint: Node3D = part.node
	var hull := ConvexPolygonShape3D.new()
	hull.points = part.corners
	var collider := AIBoneShape.new()
	if part.bone >= 0:
		collider.bone_name = (joint as Skeleton3D).get_bone_name(part.bone as int)
	var title := collider.bone_name if collider.bone_name else String(joint.name)
	collider.name = title.to_pascal_case().validate_node_name()
	collider.shape = hull
	collider.follow = joint
	collider.offset = part.place
	collider.transform = _fit.rest(part.bone as int, joint) * collider.offset
	_hurtbox_of(&"head" if part.is_head else &"body").add_child(collider, true)


func _add_head_aim(skeleton: Skeleton3D, head: int) -> void:
	var to_bone := _fit.rest(head, skeleton).basis.inverse()
	var ahead := to_bone * Vector3.MODEL_FRONT
	var axis := ahead.abs().max_axis_index()
	var up := (to_bone * Vector3.UP).abs()
	up[axis] = -1.0
	var aim := LookAtModifier3D.new()
	aim.name = "HeadAim"
	aim.bone_name = skeleton.get_bone_name(head)
	aim.forward_axis = (axis * 2 + int(ahead[axis] < 0.0)) as SkeletonModifier3D.BoneAxis
	aim.primary_rotation_axis = up.max_axis_index() as Vector3.Axis
	aim.duration = 0.25
	aim.use_angle_limitation = true
	aim.symmetry_limitation = true
	aim.primary_limit_angle = deg_to_rad(120.0)
	aim.secondary_limit_angle = deg_to_rad(50.0)
	on_model[aim] = skeleton
