@tool
extends RefCounted
## Builds an enemy round a model, and can take it apart again.

const ModelBounds := preload("model_bounds.gd")
const RagdollMaker := preload("ragdoll_maker.gd")
const HEAD := "(?i)head"
const LEFT := "(?i)left|[._ -]l$|(^|[_ ])l[_ ]"
const HEADSHOT := 2.0
## These two are shares of the model's height.
const LEAST_RADIUS := 0.18
const REACH := 0.7
## What a navmesh is baked for by default. A body that is a little wider is made to fit it.
const USUAL_RADIUS := 0.5
const LOD_DISTANCE := 15.0
## With no run clip, it chases by playing its walk up to this many times faster.
const FASTEST_WALK := 3.0
const FLINCH_ANGLE := 15.0

var body := CharacterBody3D.new()
## What it could not do, or nothing.
var problem := ""

var _model: Node3D
var _model_place: Transform3D
var _model_parent: Node
var _model_index := 0
var _owners: Dictionary[Node, Node] = {}
var _bounds: ModelBounds
var _brain := EnemyFSM.new()
## The nodes that go on the skeleton, and the spare weapons that are hidden.
var _on_skeleton: Array[Node] = []
var _spares: Array[MeshInstance3D] = []


func _init(model: Node3D, with_ragdoll: bool) -> void:
	_model = model
	_model_place = model.transform
	_model_parent = model.get_parent()
	for node in _branch(model):
		_owners[node] = node.owner
	if _model_parent:
		_model_index = model.get_index()
	body.name = "%sEnemy" % model.name.to_pascal_case()
	body.transform = Transform3D(Basis(Vector3.UP, model.rotation.y), model.position)
	_move_model_in()
	_bounds = ModelBounds.new(model)
	_add_parts(with_ragdoll)
	_move_model_out()


## The body takes the model's place. With no scene root, it becomes the root itself.
func assemble(scene_root: Node = null) -> void:
	var root := scene_root if scene_root else body
	_move_model_in()
	if _model_parent:
		_model_parent.add_child(body, true)
		_model_parent.move_child(body, _model_index)
	for node in _on_skeleton:
		_bounds.skeleton.add_child(node, true)
	for spare in _spares:
		spare.visible = false
	for node in _branch(body):
		if node != root and (node not in _owners or node == _model):
			node.owner = root
		elif _owners.get(node):
			node.owner = _owners[node]
	if _model.scene_file_path:
		root.set_editable_instance(_model, true)
	_model.set_display_folded(true)


func take_apart() -> void:
	for node in _on_skeleton:
		_bounds.skeleton.remove_child(node)
	for spare in _spares:
		spare.visible = true
	_model_parent.remove_child(body)
	_move_model_out()


## All that it has made, each of which is outside the tree while it is taken apart.
func made_nodes() -> Array[Node]:
	return [body] as Array[Node] + _on_skeleton


## Unlike find_children(), it leaves out the engine's internal nodes.
func _branch(node: Node) -> Array[Node]:
	var nodes: Array[Node] = [node]
	for child in node.get_children():
		nodes.append_array(_branch(child))
	return nodes


func _move_model_in() -> void:
	if _model.get_parent():
		_model.get_parent().remove_child(_model)
	_model.owner = null
	_model.transform = body.transform.affine_inverse() * _model_place
	body.add_child(_model)
	body.move_child(_model, 0)


func _move_model_out() -> void:
	_model.owner = null
	body.remove_child(_model)
	_model.transform = _model_place
	if _model_parent:
		_model_parent.add_child(_model)
		_model_parent.move_child(_model, _model_index)
	for node in _owners:
		node.owner = _owners[node]


func _add_parts(with_ragdoll: bool) -> void:
	if not _bounds.whole.has_volume():
		problem = "It has no mesh to fit a collider to. Resize the CollisionShape3D."
		_bounds.whole = AABB(Vector3(-0.4, 0.0, -0.4), Vector3(0.8, 1.8, 0.8))
	var box := _bounds.whole
	# Arms are stretched out at rest, so only the narrower side says how thick it is.
	var radius := maxf(minf(box.size.x, box.size.z) / 2.0, box.size.y * LEAST_RADIUS)
	var slim := minf(radius, USUAL_RADIUS) if radius < USUAL_RADIUS * 1.5 else radius
	body.add_child(_capsule(slim, box.position.y, box.end.y), true)
	var left := _bounds.find_bone(LEFT)
	_brain.use_model_front = left < 0 or _bounds.rest(left).origin.x >= 0.0
	_brain.profile = EnemyProfile.new()
	_brain.profile.attack_range = snappedf(maxf(box.size.y * REACH, radius + 0.6), 0.1)
	body.add_child(_brain, true)
	var health := AIHealth.new()
	health.use_profile_health = true
	health.hurt_method = &"take_damage"
	body.add_child(health, true)
	var neck := _add_head()
	body.add_child(_hurtbox("Body", 1.0, _capsule(radius * 1.05, box.position.y, neck)), true)
	_add_animator(with_ragdoll)


func _capsule(radius: float, bottom: float, top: float) -> CollisionShape3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = snappedf(minf(radius, (top - bottom) / 2.0), 0.001)
	capsule.height = snappedf(top - bottom, 0.001)
	var collider := CollisionShape3D.new()
	collider.shape = capsule
	collider.position.y = (top + bottom) / 2.0
	return collider


func _hurtbox(part: String, multiplier: float, collider: CollisionShape3D) -> AIHurtbox:
	var hurtbox := AIHurtbox.new()
	hurtbox.name = part + "Hurtbox"
	hurtbox.part_name = part.to_lower()
	hurtbox.damage_multiplier = multiplier
	hurtbox.collision_mask = 0
	hurtbox.add_child(collider, true)
	return hurtbox


## Returns the height at which the rest of the body ends.
func _add_head() -> float:
	var head := _bounds.find_bone(HEAD)
	if head < 0:
		return _bounds.whole.end.y
	var box := _bounds.of_branch(head)
	var sphere := SphereShape3D.new()
	sphere.radius = box.get_longest_axis_size() / 2.0
	var collider := CollisionShape3D.new()
	collider.shape = sphere
	collider.position = box.get_center()
	var mount := BoneAttachment3D.new()
	mount.name = "HeadMount"
	mount.bone_name = _bounds.skeleton.get_bone_name(head)
	mount.add_child(_hurtbox("Head", HEADSHOT, collider))
	_on_skeleton.append_array([mount, _head_aim(head)])
	var chin := (_bounds.rest(head) * box).position.y
	return (
		chin
		if chin > _bounds.whole.position.y + _bounds.whole.size.y / 3.0
		else _bounds.whole.end.y
	)


func _head_aim(head: int) -> LookAtModifier3D:
	var to_bone := _bounds.rest(head).basis.inverse()
	var ahead := to_bone * (Vector3.MODEL_FRONT if _brain.use_model_front else Vector3.FORWARD)
	var axis := ahead.abs().max_axis_index()
	var aim := LookAtModifier3D.new()
	aim.name = "HeadAim"
	aim.bone_name = _bounds.skeleton.get_bone_name(head)
	aim.forward_axis = (axis * 2 + int(ahead[axis] < 0.0)) as SkeletonModifier3D.BoneAxis
	aim.primary_rotation_axis = (to_bone * Vector3.UP).abs().max_axis_index() as Vector3.Axis
	aim.duration = 0.25
	aim.use_angle_limitation = true
	aim.symmetry_limitation = true
	aim.primary_limit_angle = deg_to_rad(120.0)
	aim.secondary_limit_angle = deg_to_rad(50.0)
	return aim


func _add_animator(with_ragdoll: bool) -> void:
	if _model.find_children("*", "AnimationMixer", true, false).is_empty():
		problem = "It has no clips, so it will glide. Import the model with its animations."
		return
	var animator := AIAnimator.new()
	body.add_child(animator, true)
	animator.lod_distance = LOD_DISTANCE
	animator.fit_attack_to_windup = true
	if animator.get_clip_info(&"hit").is_empty():
		animator.flinch_angle = FLINCH_ANGLE
	if with_ragdoll and _bounds.of_bone.is_empty():
		problem = "It gets no ragdoll, because it has no Skeleton3D with a skin. Use a rigged model."
	elif with_ragdoll:
		animator.ragdoll = RagdollMaker.new(_bounds).make()
		_on_skeleton.append(animator.ragdoll)
	_fit_profile(animator)
	var mistakes := animator.check_setup()
	if not mistakes.is_empty():
		problem = mistakes[0]


func _fit_profile(animator: AIAnimator) -> void:
	var profile := _brain.profile
	var walk := animator.get_clip_info(&"walk")
	var run := animator.get_clip_info(&"run")
	var attack := animator.get_clip_info(&"attack")
	animator.root_motion = true in [walk.get("has_root_motion"), run.get("has_root_motion")]
	if run.get("ground_speed"):
		profile.run_speed = snappedf(run.ground_speed as float, 0.01)
	if walk.get("ground_speed"):
		profile.walk_speed = snappedf(walk.ground_speed as float, 0.01)
		if run.is_empty():
			profile.run_speed = minf(profile.run_speed, profile.walk_speed * FASTEST_WALK)
	profile.walk_speed = minf(profile.walk_speed, profile.run_speed * 0.6)
	if attack.get("strike_time"):
		profile.attack_windup = snappedf(attack.strike_time as float, 0.01)
		var cooldown := maxf(profile.attack_cooldown, attack.length as float + 0.2)
		profile.attack_cooldown = snappedf(cooldown, 0.1)
	_find_spares(attack.get("names", [""])[0] as String)


## Packs put all their weapons in a character's hands at once. Each hand keeps one.
func _find_spares(attack_clip: String) -> void:
	var held: Dictionary[String, Array] = {}
	for mount: BoneAttachment3D in _model.find_children("*", "BoneAttachment3D", true, false):
		if mount.bone_name.containsn("hand"):
			var items := mount.get_children().filter(_is_shown_mesh)
			(held.get_or_add(mount.bone_name, []) as Array).append_array(items)
	for items: Array in held.values():
		var scores := items.map(_suitability.bind(attack_clip))
		if items.size() > 1:
			items.remove_at(scores.find(scores.max()))
			_spares.append_array(items)


func _is_shown_mesh(node: Node) -> bool:
	return node is MeshInstance3D and (node as MeshInstance3D).visible


func _suitability(item: Node, attack_clip: String) -> int:
	var is_named := attack_clip.containsn(item.name.get_slice("_", 0))
	return int(is_named) - 2 * int(item.name.containsn("offhand"))
