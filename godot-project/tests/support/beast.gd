extends RefCounted
## A skinned animal of boxes, with any number of legs. It faces +Z, and its units are centimetres.

const NOSE = 1.2
const UNIT = 100.0


## Each bone's parent, and the box of its skin in metres.
static func bones(pairs):
	var all = {
		Body = ["", AABB(Vector3(-0.3, 0.6, -0.8), Vector3(0.6, 0.5, 1.6))],
		Head = ["Body", AABB(Vector3(-0.18, 0.9, 0.8), Vector3(0.36, 0.4, NOSE - 0.8))],
		Tail = ["Body", AABB(Vector3(-0.05, 0.9, -1.9), Vector3(0.1, 0.1, 1.1))],
	}
	for leg in pairs * 2:
		var corner = Vector3(0.15 - 0.45 * (leg % 2), 0, 0.6 - 1.35 * (leg >> 1) / (pairs - 1.0))
		all["Leg%d.%s" % [leg, "LR"[leg % 2]]] = ["Body", AABB(corner, Vector3(0.15, 0.6, 0.15))]
	return all


static func model(pairs = 2, turn = 0.0):
	var root = Node3D.new()
	root.name = "Beast"
	var skeleton = Skeleton3D.new()
	skeleton.basis = Basis(Vector3.UP, turn).scaled(Vector3.ONE / UNIT)
	var surface = SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	var all = bones(pairs)
	for title in all:
		var bone = skeleton.add_bone(title)
		var box = all[title][1]
		skeleton.set_bone_parent(bone, skeleton.find_bone(all[title][0]))
		skeleton.set_bone_rest(bone, Transform3D(Basis(), _rest(all, title)))
		surface.set_bones([bone, 0, 0, 0])
		surface.set_weights([1.0, 0.0, 0.0, 0.0])
		for corner in BoxMesh.new().get_faces():
			surface.add_vertex((box.get_center() + corner * box.size) * UNIT)
	skeleton.reset_bone_poses()
	surface.generate_normals()
	var mesh = MeshInstance3D.new()
	mesh.mesh = surface.commit()
	mesh.skeleton = ^".."
	mesh.skin = skeleton.create_skin_from_rest_transforms()
	skeleton.add_child(mesh, true)
	root.add_child(skeleton, true)
	var player = AnimationPlayer.new()
	player.add_animation_library("", _clips(all))
	root.add_child(player, true)
	for node in root.find_children("*", "", true, false):
		node.owner = root
	return root


## The body's own bone is at the origin.
static func _rest(all, title):
	return all[title][1].get_center() * UNIT if all[title][0] else Vector3.ZERO


static func _clips(all):
	var legs = all.keys().slice(3)
	var still = [Vector3.ZERO]
	var stride = [Vector3.BACK * 0.3, Vector3.ZERO, Vector3.FORWARD * 0.3, Vector3.UP * 0.15]
	var gait = {}
	for index in legs.size():
		var half = (index + (index >> 1)) % 2 * 2
		gait[legs[index]] = stride.slice(half) + stride.slice(0, half)
	var moves = {
		Idle = {Tail = still + [Vector3.UP * 0.02]},
		Gallop = gait,
		Attack_Bite = {Head = still + [Vector3.BACK * 0.4]},
		Attack_Kick = {legs[-1]: still + [Vector3(0, 0.4, -0.8)]},
	}
	var library = AnimationLibrary.new()
	for title in moves:
		var clip = Animation.new()
		clip.length = 0.3
		for bone in ["Head", "Tail"] + legs:
			var track = clip.add_track(Animation.TYPE_POSITION_3D)
			var places = moves[title].get(bone, still)
			clip.track_set_path(track, "Skeleton3D:" + bone)
			for key in places.size() + 1:
				var time = clip.length * key / places.size()
				var place = _rest(all, bone) + places[key % places.size()] * UNIT
				clip.position_track_insert_key(track, time, place)
		library.add_animation(title, clip)
	return library
