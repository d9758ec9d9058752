extends RefCounted
## A level as one triangle mesh, with its links and its bake settings.

const Build = preload("res://tests/support/build.gd")

var faces = PackedVector3Array()
## Each is [start, end, bidirectional].
var links = []
## The level is baked as this many regions across.
var tiles = 1
var bake_settings = {agent_height = 2.0}
## Applies to whatever is added next.
var place = Transform3D()

var _cube = BoxMesh.new().get_faces()


func box(size, centre, basis = Basis()):
	faces.append_array(place * Transform3D(basis * Basis.from_scale(size), centre) * _cube)


## Its top is centred on a point.
func slab(top, width, depth, thickness, turn = 0.0):
	var centre = top + Vector3.DOWN * thickness / 2.0
	box(Vector3(width, thickness, depth), centre, Basis(Vector3.UP, turn))


func ramp(from, to, width):
	var shape = Build.ramp(from, to, width)
	box(shape[0], shape[1].origin, shape[1].basis)


## Solid down to the foot, with no step higher than `rise`.
func stairs(foot, top, width, rise):
	var count = ceili((top.y - foot.y) / rise)
	var run = (top - foot) * Vector3(1, 0, 1) / count
	for step in count:
		var height = (top.y - foot.y) * (step + 1) / count
		var centre = foot + run * (step + 0.5) + Vector3.UP * height
		slab(centre, width, run.length(), height, atan2(run.x, run.z))


func link(start, end, bidirectional):
	links.append([place * start, place * end, bidirectional])


func build():
	var level = Node3D.new()
	var shape = ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	level.add_child(StaticBody3D.new())
	level.get_child(0).add_child(Build.with(CollisionShape3D.new(), {shape = shape}))
	var source = NavigationMeshSourceGeometryData3D.new()
	source.add_faces(faces, Transform3D())
	for tile in tiles * tiles:
		var navmesh = Build.with(NavigationMesh.new(), bake_settings)
		if tiles > 1:
			var side = 48.0 / tiles
			var corner = Vector3(tile % tiles, 0, floori(tile / float(tiles))) * side
			var bounds = AABB(corner - Vector3(24, 10, 24), Vector3(side, 30, side))
			Build.with(navmesh, {filter_baking_aabb = bounds.grow(2), border_size = 2})
			navmesh.edge_max_error = 1.0
		NavigationServer3D.bake_from_source_geometry_data(navmesh, source)
		level.add_child(Build.with(NavigationRegion3D.new(), {navigation_mesh = navmesh}))
	for ends in links:
		var settings = {start_position = ends[0], end_position = ends[1], bidirectional = ends[2]}
		level.add_child(Build.with(NavigationLink3D.new(), settings))
	return level
