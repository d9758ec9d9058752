@tool
extends RefCounted
## Makes levels and bodies.


static func with(object, properties):
	for property in properties:
		assert(property in object, "%s has no property %s" % [object, property])
		object.set(property, properties[property])
	return object


## Its origin is at its feet, unless it is centred.
static func capsule(at = Vector3.ZERO, body = null, centred = false):
	body = body if body else CharacterBody3D.new()
	var shape = with(CapsuleShape3D.new(), {radius = 0.4, height = 1.8})
	var lift = Vector3(0, 0.0 if centred else 0.9, 0)
	body.add_child(with(CollisionShape3D.new(), {shape = shape, position = lift}))
	body.position = at
	return body


## The brain of one of the addon's ready-made enemies, with some of its settings changed.
static func ready_made(parent, title, at, settings = {}):
	var body = load("res://addons/enemy_ai/scenes/%s.tscn" % title).instantiate()
	var brain = body.get_node("EnemyFSM")
	brain.profile = with(brain.profile.duplicate(), settings)
	brain.random_seed = parent.get_child_count() + 1
	parent.add_child(with(body, {position = at}))
	return brain


static func volume(size, at = Vector3.ZERO):
	return with(
		CollisionShape3D.new(), {shape = with(BoxShape3D.new(), {size = size}), position = at}
	)


static func block(box):
	var body = StaticBody3D.new()
	body.add_child(volume(box.size if box is AABB else box[0]))
	body.transform = Transform3D(Basis(), box.get_center()) if box is AABB else box[1]
	return body


## A slab whose top runs from one point to the other.
static func ramp(from, to, width):
	var basis = Basis.looking_at(to - from)
	var centre = (from + to) / 2.0 - basis.y * 0.15
	return [Vector3(width, 0.3, from.distance_to(to)), Transform3D(basis, centre)]


static func ground(side):
	return AABB(Vector3(-side / 2.0, -1, -side / 2.0), Vector3(side, 1, side))


static func level(side, boxes):
	return region([ground(side)] + boxes)


static func region(boxes):
	var made = NavigationRegion3D.new()
	for box in boxes:
		made.add_child(block(box))
	made.navigation_mesh = bake(boxes)
	return made


## With the default settings, as most users would.
static func bake(boxes):
	var source = NavigationMeshSourceGeometryData3D.new()
	for box in boxes:
		var mesh = with(BoxMesh.new(), {size = box.size if box is AABB else box[0]})
		var place = Transform3D(Basis(), box.get_center()) if box is AABB else box[1]
		source.add_faces(mesh.get_faces(), place)
	var navmesh = NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(navmesh, source)
	return navmesh


static func pack(root):
	for node in root.find_children("*", "", true, false):
		node.owner = root
	var scene = PackedScene.new()
	scene.pack(root)
	root.free()
	return scene


static func scripted(node, source):
	var script = GDScript.new()
	script.source_code = '@warning_ignore_start("untyped_declaration")\n' + source
	script.reload()
	node.set_script(script)
	return node


## The primary or secondary colour that is nearest.
static func pure(color):
	return Color(roundf(color.r), roundf(color.g), roundf(color.b))


static func through_json(saved):
	return JSON.parse_string(JSON.stringify(saved))
