@tool
extends EditorNode3DGizmoPlugin
## Shows the sketch of each selected node of the addon, and lets its handles be dragged.
## `gizmos_2d.gd` shows the same sketches in the 2D view.

const Sketch := preload("sketch.gd")
const BrainSketch := preload("brain_sketch.gd")
const SpawnerSketch := preload("spawner_sketch.gd")
const SpotSketch := preload("spot_sketch.gd")
const VolumeSketch := preload("volume_sketch.gd")
const COLOURS := {
	notice = Color(1.0, 0.85, 0.2),
	lose = Color(0.3, 0.9, 0.4),
	attack = Color(1.0, 0.25, 0.2),
	wander = Color(0.35, 0.6, 1.0),
	leash = Color(0.8, 0.5, 1.0),
	route = Color(0.2, 0.95, 0.95),
	jump = Color(0.6, 1.0, 0.1),
	drop = Color(1.0, 0.6, 0.1),
	spawn = Color(1.0, 0.45, 0.15),
	wall = Color(1.0, 0.35, 0.7),
	cost = Color(0.75, 0.6, 0.35),
	door = Color(1.0, 1.0, 1.0),
}
## Selecting a whole horde must not slow the editor down.
const MOST_SHOWN := 16
## A drag towards the horizon stops here.
const FARTHEST_DRAG := 1000.0
## An update replaces what is in here, so a drag works on a copy.
const ADDON_FOLDER := "res://addons/enemy_ai/"

var undo_redo: EditorUndoRedoManager
## By the instance id of the node.
var sketches: Dictionary[int, Sketch] = {}

## The profile that the current drag had to make, and the one that it replaced.
var _new_profile: Resource
var _old_profile: Resource
## The other properties that the current drag has changed, with their values before it.
var _dragged_along: Dictionary[StringName, Variant] = {}


func _init() -> void:
	for colour: String in COLOURS:
		var material := StandardMaterial3D.new()
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.albedo_color = COLOURS[colour]
		material.no_depth_test = true
		material.disable_fog = true
		# By default the wander radius equals the sight range, and would hide the cone.
		material.render_priority = 0 if colour == "wander" else 1
		add_material(colour, material)
	create_handle_material("handles")


func _get_gizmo_name() -> String:
	return "Enemy AI"


func _has_gizmo(node: Node3D) -> bool:
	return has_sketch(node)


static func has_sketch(node: Node) -> bool:
	return _kind_of(node) in ["EnemyFSM", "FleeBrain", "EnemySpawner"] or is_always_drawn(node)


static func is_always_drawn(node: Node) -> bool:
	return _kind_of(node) in ["AINavVolume", "AIDoor", "AISpot"]


static func _kind_of(node: Node) -> String:
	return node.get_class().trim_suffix("2D")


## A sketch depends on profiles and on other nodes, so it is drawn afresh and compared.
func follow(selection: Array[Node]) -> void:
	var before := sketches
	sketches = {}
	for selected in selection.slice(0, MOST_SHOWN) as Array[Node]:
		for node: Node in [selected] + Array(selected.get_children()) + [selected.get_parent()]:
			if node and node.is_inside_tree() and has_sketch(node):
				if sketches.size() < MOST_SHOWN:
					sketches[node.get_instance_id()] = _sketch(node)
	for id: int in before.merged(sketches):
		var node := instance_from_id(id) as Node3D
		var is_same := id in before and id in sketches and before[id].lines == sketches[id].lines
		if node and not is_same:
			# A node that was there before this plugin, as after a reload, has to ask again.
			if not node.get_gizmos().any(_is_ours):
				node.clear_gizmos()
			node.update_gizmos()


func _is_ours(gizmo: Node3DGizmo) -> bool:
	return gizmo is EditorNode3DGizmo and (gizmo as EditorNode3DGizmo).get_plugin() == self


func _sketch(node: Node) -> Sketch:
	if _kind_of(node) == "EnemySpawner":
		return SpawnerSketch.new(node)
	if _kind_of(node) == "AISpot":
		return SpotSketch.new(node)
	if is_always_drawn(node):
		return VolumeSketch.new(node)
	return BrainSketch.new(node)


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	var sketch: Sketch = sketches.get(node.get_instance_id())
	# A box or a spot has no mesh, so its lines are what can be clicked.
	if is_always_drawn(node):
		sketch = _sketch(node)
	if sketch == null or is_zero_approx(node.global_basis.determinant()):
		return
	var to_local := node.global_transform.affine_inverse()
	for colour in sketch.lines:
		if sketch.lines[colour]:
			gizmo.add_lines(to_local * sketch.lines[colour], get_material(colour))
			if is_always_drawn(node):
				gizmo.add_collision_segments(to_local * sketch.lines[colour])
	var places := PackedVector3Array()
	for handle in sketch.handles:
		places.append(to_local * (handle.place as Vector3))
	if places:
		gizmo.add_handles(places, get_material("handles"), [])


func _get_handle_name(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> String:
	return _handle(gizmo, id).title


func _get_handle_value(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> Variant:
	return value_of(gizmo.get_node_3d(), _handle(gizmo, id))


func value_of(node: Node, handle: Dictionary) -> Variant:
	var owner: Object = handle.owner
	return (owner if owner else BrainSketch.new_profile_for(node)).get(handle.property)


func _set_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, cursor: Vector2
) -> void:
	var handle := _handle(gizmo, id)
	var eye := camera.project_ray_origin(cursor)
	var normal := Sketch.forward_of(camera) if handle.get("is_upright") else Vector3.UP
	var ground := Plane(normal, handle.place as Vector3)
	var point: Variant = ground.intersects_ray(eye, camera.project_ray_normal(cursor))
	if point != null and (point as Vector3).distance_to(handle.place as Vector3) <= FARTHEST_DRAG:
		drag(gizmo.get_node_3d(), handle, point as Vector3)


func drag(node: Node, handle: Dictionary, point: Vector3) -> void:
	var owner := _editable(node, handle.owner as Object)
	var value: Variant = (handle.value_at as Callable).call(point)
	owner.set(handle.property, value)
	if handle.property == "wander_radius":
		var least: float = _dragged_along.get_or_add(
			&"wander_radius_min", owner.get(&"wander_radius_min")
		)
		owner.set(&"wander_radius_min", minf(least, value as float))


func _editable(node: Node, owner: Object) -> Object:
	var is_profile: bool = owner == node.get(&"profile")
	if not is_profile or owner and not (owner as Resource).resource_path.begins_with(ADDON_FOLDER):
		return owner
	_old_profile = owner
	_new_profile = _old_profile.duplicate() if owner else BrainSketch.new_profile_for(node)
	node.set(&"profile", _new_profile)
	return _new_profile


func _commit_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, before: Variant, is_cancelled: bool
) -> void:
	commit(gizmo.get_node_3d(), _handle(gizmo, id), before, is_cancelled)


func commit(node: Node, handle: Dictionary, before: Variant, is_cancelled: bool) -> void:
	var owner: Object = handle.owner
	var values_before := _dragged_along.merged({StringName(handle.property as String): before})
	if owner and is_cancelled:
		for property: StringName in values_before:
			owner.set(property, values_before[property])
		if _new_profile:
			node.set(&"profile", _old_profile)
	elif owner:
		undo_redo.create_action("Set %s" % handle.title, UndoRedo.MERGE_DISABLE, node)
		if _new_profile:
			undo_redo.add_do_property(node, &"profile", _new_profile)
			undo_redo.add_undo_property(node, &"profile", _old_profile)
		else:
			undo_redo.force_fixed_history()
			for property: StringName in values_before:
				undo_redo.add_do_property(owner, property, owner.get(property))
				undo_redo.add_undo_property(owner, property, values_before[property])
		# Committing marks a profile as edited, so one in a file of its own is saved with the scene.
		undo_redo.commit_action()
	_new_profile = null
	_old_profile = null
	_dragged_along.clear()


func _handle(gizmo: EditorNode3DGizmo, id: int) -> Dictionary:
	return handle_of(gizmo.get_node_3d(), id)


func handle_of(node: Node, id: int) -> Dictionary:
	return _sketch(node).handles[id]
