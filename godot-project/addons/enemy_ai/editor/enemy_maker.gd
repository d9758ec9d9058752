@tool
extends "maker.gd"
## Builds an enemy round a model.

const BodyParts := preload("body_parts.gd")
const ClipFiles := preload("clip_files.gd")
const ModelFit := preload("model_fit.gd")
const RagdollMaker := preload("ragdoll_maker.gd")
## Shares of the model's height: from the middle of an upright one, and from a long one's nose.
const REACH := 0.7
const LUNGE := 0.2
## From its skin to the middle of a target that it touches, in metres.
const TARGET_ROOM := 0.6
const LOD_DISTANCE := 15.0
## With no run clip, it chases by playing its walk up to this many times faster.
const FASTEST_WALK := 3.0
const FLINCH_ANGLE := 15.0

var _body := CharacterBody3D.new()
var _brain := EnemyFSM.new()


func _init(model: Node3D, with_ragdoll: bool) -> void:
	super(model, _body)
	_body.transform = Transform3D(Basis(Vector3.UP, model.rotation.y), model.position)
	_place_on_body = _body.transform.affine_inverse() * model.transform
	_move_model_in()
	_add_parts(with_ragdoll)
	_move_model_out()


func _add_parts(with_ragdoll: bool) -> void:
	_brain.use_model_front = true
	_brain.profile = EnemyProfile.new()
	body.add_child(_brain, true)
	_add_health()
	var animator := _add_animator()
	var fit := ModelFit.new(_body, animator.mixer if animator else null)
	_place_on_body = fit.correction * (_place_on_body as Transform3D)
	_model.set(&"transform", _place_on_body)
	if _model_parent:
		_body.transform *= fit.correction.affine_inverse()
	var parts := BodyParts.new(fit)
	_on_model = parts.on_model
	for hurtbox in parts.hurtboxes():
		body.add_child(hurtbox)
	for collider in parts.colliders():
		body.add_child(collider, true)
		body.move_child(collider, _brain.get_index())
	var reach := maxf(fit.height * REACH, fit.radius + TARGET_ROOM)
	if fit.length > 0.0:
		reach = fit.length / 2.0 + TARGET_ROOM + fit.height * LUNGE
	_brain.profile.attack_range = snappedf(reach, 0.1)
	if animator:
		_fit_profile(animator)
	if animator and with_ragdoll and fit.skeleton:
		animator.ragdoll = RagdollMaker.new(fit).make()
		_on_model[animator.ragdoll] = fit.skeleton
	problem = _first_problem(fit, animator, with_ragdoll)


func _first_problem(fit: ModelFit, animator: AIAnimator, with_ragdoll: bool) -> String:
	var solids := _model.find_children("*", "StaticBody3D", true, false)
	if not fit.has_mesh:
		return "It has no visible mesh to fit a collider to. Resize the CollisionShape3D."
	if not solids.is_empty():
		return 'It holds the StaticBody3D "%s", which blocks its way. Remove that.' % solids[0].name
	if animator == null:
		return "It has no clips, so it will glide. Import the model with its animations."
	var mistakes := animator.check_setup()
	if with_ragdoll and fit.skeleton == null:
		mistakes.append("It gets no ragdoll, because it has no Skeleton3D. Use a rigged model.")
	return "" if mistakes.is_empty() else mistakes[0]


## Null if there is nothing to play.
func _add_animator() -> AIAnimator:
	var animator := AIAnimator.new()
	body.add_child(animator, true)
	if not _has_a_cycle(animator):
		_try_clip_files(animator)
	if body.find_children("*", "AnimationMixer", true, false).is_empty():
		animator.free()
		return null
	animator.lod_distance = LOD_DISTANCE
	animator.fit_attack_to_windup = true
	if animator.get_clip_info(&"hit").is_empty():
		animator.flinch_angle = FLINCH_ANGLE
	return animator


func _has_a_cycle(animator: AIAnimator) -> bool:
	return [&"idle", &"walk", &"run"].map(animator.get_clip_info).count({}) < 3


func _try_clip_files(animator: AIAnimator) -> void:
	var player := AnimationPlayer.new()
	player.name = "Clips"
	player.add_animation_library(&"", ClipFiles.new(_model as Node3D).library)
	body.add_child(player, true)
	player.root_node = player.get_path_to(_model)
	animator.mixer = player
	if not _has_a_cycle(animator):
		animator.mixer = null
		player.free()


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
