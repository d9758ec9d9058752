@tool
extends RefCounted
## A skinned figure of boxes, as an importer would give it: it faces +Z, and no clip loops.

## Each bone's parent, its place at rest, and the box of its skin.
const BONES := {
	Root = ["", Vector3.ZERO, AABB()],
	Hips = ["Root", Vector3(0, 0.9, 0), AABB(Vector3(-0.2, 0.85, -0.12), Vector3(0.4, 0.25, 0.24))],
	Chest = ["Hips", Vector3(0, 1.1, 0), AABB(Vector3(-0.2, 1.1, -0.12), Vector3(0.4, 0.4, 0.24))],
	Head = ["Chest", Vector3(0, 1.5, 0), AABB(Vector3(-0.15, 1.5, -0.15), Vector3(0.3, 0.3, 0.3))],
	ArmL = ["Chest", Vector3(0.25, 1.4, 0), AABB(Vector3(0.2, 0.9, -0.05), Vector3(0.1, 0.5, 0.1))],
	ArmR =
	["Chest", Vector3(-0.25, 1.4, 0), AABB(Vector3(-0.3, 0.9, -0.05), Vector3(0.1, 0.5, 0.1))],
	LegL =
	["Hips", Vector3(0.1, 0.85, 0), AABB(Vector3(0.03, 0, -0.07), Vector3(0.14, 0.85, 0.14))],
	LegR =
	["Hips", Vector3(-0.1, 0.85, 0), AABB(Vector3(-0.17, 0, -0.07), Vector3(0.14, 0.85, 0.14))],
}
const WALK_SPEED := 1.5
const RUN_SPEED := 3.0
const GAIT_LENGTH := 0.6
const STRIKE_TIME := 0.5


static func scene() -> PackedScene:
	return packed(model(true))


## This frees the root.
static func packed(root: Node) -> PackedScene:
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var result := PackedScene.new()
	result.pack(root)
	root.free()
	return result


## With `travels`, its walk and its run carry the root bone forward.
static func model(travels := false) -> Node3D:
	var root := Node3D.new()
	root.name = "Figure"
	var skeleton := Skeleton3D.new()
	for title: String in BONES:
		var bone := skeleton.add_bone(title)
		skeleton.set_bone_parent(bone, skeleton.find_bone(BONES[title][0] as String))
		skeleton.set_bone_rest(bone, Transform3D(Basis(), _rest(title)))
	skeleton.reset_bone_poses()
	root.add_child(skeleton, true)
	skeleton.add_child(_skin(skeleton), true)
	skeleton.add_child(_sword(), true)
	var player := AnimationPlayer.new()
	player.add_animation_library("", _clips(travels))
	root.add_child(player, true)
	for node in root.find_children("*", "", true, false):
		node.owner = root
	return root


static func _rest(title: String) -> Vector3:
	var parent: String = BONES[title][0]
	return BONES[title][1] - BONES[parent][1] if parent else Vector3.ZERO


static func _skin(skeleton: Skeleton3D) -> MeshInstance3D:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	surface.set_smooth_group(-1)
	for bone in range(1, BONES.size()):
		var box: AABB = BONES.values()[bone][2]
		surface.set_bones([bone, 0, 0, 0])
		surface.set_weights([1.0, 0.0, 0.0, 0.0])
		for corner in BoxMesh.new().get_faces():
			surface.add_vertex(box.get_center() + corner * box.size)
	surface.generate_normals()
	var mesh := MeshInstance3D.new()
	mesh.mesh = surface.commit()
	mesh.skeleton = ^".."
	mesh.skin = skeleton.create_skin_from_rest_transforms()
	return mesh


static func _sword() -> BoneAttachment3D:
	var blade := BoxMesh.new()
	blade.size = Vector3(0.04, 0.08, 0.8)
	var sword := MeshInstance3D.new()
	sword.name = "Sword"
	sword.mesh = blade
	sword.position = Vector3(0, -0.5, 0.35)
	var mount := BoneAttachment3D.new()
	mount.bone_name = "ArmR"
	mount.add_child(sword)
	return mount


static func _clips(travels: bool) -> AnimationLibrary:
	var clips := {
		"Idle": _tilt("Chest", {0.0: 0.0, 1.0: 0.05, 2.0: 0.0}),
		"Walking_A": _gait(Vector3.BACK * WALK_SPEED, travels),
		"Running_A": _gait(Vector3.BACK * RUN_SPEED, travels),
		"Walking_Backwards": _gait(Vector3.FORWARD * WALK_SPEED, false),
		"Strafe_Left": _gait(Vector3.RIGHT * WALK_SPEED, false),
		"Strafe_Right": _gait(Vector3.LEFT * WALK_SPEED, false),
		"1H_Attack_Chop": _tilt("ArmR", {0.0: 0.0, 0.35: 0.5, STRIKE_TIME: -1.5, 0.9: 0.0}),
		"1H_Attack_Stab": _tilt("ArmR", {0.0: 0.0, 0.15: 0.2, 0.25: -1.5, 0.8: 0.0}),
		"Hit_A": _tilt("Chest", {0.0: 0.0, 0.1: -0.5, 0.5: 0.0}),
		"Death_A": _tilt("Root", {0.0: 0.0, 0.5: -1.5}),
		"Cheer": _tilt("ArmL", {0.0: 0.0, 0.5: -3.0, 1.0: 0.0}),
	}
	var library := AnimationLibrary.new()
	for title: String in clips:
		library.add_animation(title, clips[title] as Animation)
	return library


## Every bone has a position track and then a rotation track, each with its rest as the one key.
static func _at_rest(length: float) -> Animation:
	var clip := Animation.new()
	clip.length = length
	for title: String in BONES:
		for type: Animation.TrackType in [Animation.TYPE_POSITION_3D, Animation.TYPE_ROTATION_3D]:
			clip.track_set_path(clip.add_track(type), "Skeleton3D:" + title)
		clip.position_track_insert_key(clip.get_track_count() - 2, 0.0, _rest(title))
		clip.rotation_track_insert_key(clip.get_track_count() - 1, 0.0, Quaternion())
	return clip


static func _tilt(bone: String, angles: Dictionary) -> Animation:
	var clip := _at_rest(angles.keys()[-1] as float)
	for time: float in angles:
		var tilt := Quaternion(Vector3.RIGHT, angles[time] as float)
		clip.rotation_track_insert_key(BONES.keys().find(bone) * 2 + 1, time, tilt)
	return clip


## Each leg slides back along the ground for half of the clip, and is carried forward in the air.
static func _gait(velocity: Vector3, travels: bool) -> Animation:
	var clip := _at_rest(GAIT_LENGTH)
	var step := velocity * GAIT_LENGTH / 4.0
	var offsets: Array[Vector3] = [step, Vector3.ZERO, -step, Vector3.UP * 0.2]
	for key in 5:
		for leg: String in ["LegL", "LegR"]:
			var place := _rest(leg) + offsets[(key + 2 * int(leg == "LegR")) % 4]
			clip.position_track_insert_key(
				BONES.keys().find(leg) * 2, key * GAIT_LENGTH / 4.0, place
			)
	if travels:
		clip.position_track_insert_key(0, GAIT_LENGTH, velocity * GAIT_LENGTH)
	return clip
