@tool
extends RefCounted
## The measures of the model under a body, as it stands in its idle. The library takes them.

## Takes the model from where it is to where it faces +Z, with its feet on the body's origin.
var correction := Transform3D()
var has_mesh := false
var radius := 0.4
var height := 1.8
## From nose to rump, and the height of that line. It is 0 if an upright capsule fits.
var length := 0.0
var spine_height := 0.0
## Each has the `node` and the `bone` (or -1) that it follows, its `place` on that, the
## `corners` of its hull and `is_head`. The largest comes first.
var hurtboxes: Array[Dictionary] = []
## The `node` and the `bone`, if it has a head.
var head := {}
## The one with the most bones in use, if there is any.
var skeleton: Skeleton3D
## Of the skin that follows each of its bones, in that bone's own space.
var of_bone: Dictionary[int, AABB] = {}

var _body: Node3D


func _init(body: Node3D, mixer: AnimationMixer) -> void:
	_body = body
	var fit: Dictionary = ClassDB.class_call_static(&"EnemyAIModelFitter", &"fit", body, mixer)
	has_mesh = not fit.is_empty()
	if not has_mesh:
		return
	correction = Transform3D(Basis(Vector3.UP, fit.turn as float), -(fit.feet as Vector3))
	for measure: String in ["radius", "height", "length", "spine_height", "head"]:
		set(measure, fit[measure])
	hurtboxes.assign(fit.hurtboxes as Array)
	var skins: Dictionary[Node, Dictionary] = {}
	for skin: Dictionary in fit.skins:
		if skin.bone >= 0:
			skins.get_or_add(skin.node, {})[skin.bone] = skin.box
	for holder in skins:
		if skins[holder].size() > of_bone.size():
			skeleton = holder as Skeleton3D
			of_bone.assign(skins[holder])


## Where a bone rests in the body's space or, for the bone -1, the node itself.
func rest(bone: int, node: Node3D = skeleton) -> Transform3D:
	var own := (node as Skeleton3D).get_bone_global_rest(bone) if bone >= 0 else Transform3D()
	return _place(node) * own


func _place(node: Node) -> Transform3D:
	if node == _body or node is not Node3D:
		return Transform3D()
	return _place(node.get_parent()) * (node as Node3D).transform
