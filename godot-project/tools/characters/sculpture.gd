extends RefCounted
## A skeleton with one skinned mesh, put together from simple shapes. It faces +Z.

const PALETTE_SIZE := 16

var skeleton := Skeleton3D.new()

var _surface := SurfaceTool.new()
var _palette := PackedColorArray()
## The sides of each round shape.
var _sides: int


## Each bone has its parent's name and its place in the model.
func _init(bones: Dictionary, sides := 10) -> void:
	_sides = sides
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for title: String in bones:
		var bone := skeleton.add_bone(title)
		var parent: String = bones[title][0]
		var place: Vector3 = bones[title][1] - (bones[parent][1] if parent else Vector3.ZERO)
		skeleton.set_bone_parent(bone, skeleton.find_bone(parent))
		skeleton.set_bone_rest(bone, Transform3D(Basis(), place))
	skeleton.reset_bone_poses()


func box(bone: String, color: Color, at: Vector3, size: Vector3) -> void:
	_add(BoxMesh.new(), bone, color, Transform3D(Basis.from_scale(size), at))


func ball(bone: String, color: Color, at: Vector3, size: Vector3, is_dome := false) -> void:
	var mesh := SphereMesh.new()
	mesh.radial_segments = _sides
	mesh.rings = floori(_sides / 2.0)
	mesh.is_hemisphere = is_dome
	_add(mesh, bone, color, Transform3D(Basis.from_scale(size), at))


## With `bends`, its first end follows the parent bone by half, as skin does at a joint.
func limb(bone: String, color: Color, ends: Array[Vector3], radii: Vector2, bends := false) -> void:
	var mesh := CylinderMesh.new()
	mesh.radial_segments = _sides
	mesh.rings = 0
	mesh.top_radius = radii.x
	mesh.bottom_radius = radii.y
	mesh.height = ends[0].distance_to(ends[1])
	var turn := Basis(Quaternion(Vector3.UP, ends[1].direction_to(ends[0])))
	_add(mesh, bone, color, Transform3D(turn, ends[0].lerp(ends[1], 0.5)), bends)


func finish(title: String, clips: AnimationLibrary) -> Node3D:
	var root := Node3D.new()
	var body := MeshInstance3D.new()
	var player := AnimationPlayer.new()
	_surface.index()
	_surface.set_material(_material())
	body.mesh = _surface.commit()
	body.skeleton = ^".."
	body.skin = skeleton.create_skin_from_rest_transforms()
	player.add_animation_library("", clips)
	root.name = title
	root.add_child(skeleton, true)
	root.add_child(player, true)
	skeleton.add_child(body, true)
	for node: Node in [skeleton, body, player]:
		node.owner = root
	return root


func _add(
	mesh: PrimitiveMesh, bone: String, color: Color, place: Transform3D, bends := false
) -> void:
	if color not in _palette:
		_palette.append(color)
	var arrays := mesh.get_mesh_arrays()
	var own := skeleton.find_bone(bone)
	for index: int in arrays[Mesh.ARRAY_INDEX]:
		var point: Vector3 = arrays[Mesh.ARRAY_VERTEX][index]
		var normal: Vector3 = place.basis.inverse().transposed() * arrays[Mesh.ARRAY_NORMAL][index]
		var share := 0.5 if bends and point.y > 0.0 else 0.0
		_surface.set_bones([own, maxi(skeleton.get_bone_parent(own), 0), 0, 0])
		_surface.set_weights([1.0 - share, share, 0.0, 0.0])
		_surface.set_normal(normal.normalized())
		_surface.set_uv(Vector2((_palette.find(color) + 0.5) / PALETTE_SIZE, 0.5))
		_surface.add_vertex(place * point)


## The colours lie side by side in a texture, so that the whole model is one surface.
func _material() -> StandardMaterial3D:
	var strip := GradientTexture1D.new()
	strip.width = PALETTE_SIZE * 4
	strip.gradient = Gradient.new()
	strip.gradient.interpolation_mode = Gradient.GRADIENT_INTERPOLATE_CONSTANT
	strip.gradient.offsets = range(_palette.size()).map(
		func(it: int) -> float: return it / float(PALETTE_SIZE)
	)
	strip.gradient.colors = _palette
	var material := StandardMaterial3D.new()
	material.albedo_texture = strip
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_NEAREST
	material.roughness = 0.9
	return material
