@tool
extends EditorPlugin
## Adds the gizmos, the menus, the graph, the debugger tab and the check of exports.
## It keeps the warnings current. The library starts it.

const Gizmos := preload("gizmos.gd")
const Gizmos2D := preload("gizmos_2d.gd")
const Debugger := preload("debugger.gd")
const ExportCheck := preload("export_check.gd")
const GraphPanel := preload("graph_panel.gd")
const MakeEnemyMenu := preload("make_enemy_menu.gd")
const CHECKED := [
	"EnemyFSM",
	"FleeBrain",
	"EnemySpawner",
	"EnemyHorde",
	"AIHealth",
	"AIHitbox",
	"AIAnimator",
	"AIState",
	"AIHurtbox",
	"AIBoneShape",
	"AILoot",
	"AISounds",
	"AISpot",
	"AIVisibilityArea"
]
## A warning can depend on any node or resource in the scene, so a few are checked every frame.
const CHECKS_A_FRAME := 2
## Each has its default and its range.
const SETTINGS := {
	"enemy_ai/max_threads": [0, "0,64"],
	"enemy_ai/2d/pixels_per_metre": [32.0, "1,512,0.5,or_greater"],
	"enemy_ai/2d/vertical_scale": [0.0, "0,2,0.01"],
}

var gizmos := Gizmos.new()
var gizmos_2d := Gizmos2D.new(gizmos)
var debugger := Debugger.new()
var export_check := ExportCheck.new()
var graph_panel: GraphPanel
var menus: Dictionary[int, MakeEnemyMenu] = {
	EditorContextMenuPlugin.CONTEXT_SLOT_FILESYSTEM: MakeEnemyMenu.new(),
	EditorContextMenuPlugin.CONTEXT_SLOT_SCENE_TREE: MakeEnemyMenu.new(),
}

var _warnings: Dictionary[int, PackedStringArray] = {}
var _unchecked: Array[int] = []


func _enter_tree() -> void:
	for setting: String in SETTINGS:
		var default: Variant = SETTINGS[setting][0]
		var info := {name = setting, type = typeof(default), hint = PROPERTY_HINT_RANGE}
		ProjectSettings.set_setting(setting, ProjectSettings.get_setting(setting, default))
		ProjectSettings.set_initial_value(setting, default)
		ProjectSettings.add_property_info(info.merged({hint_string = SETTINGS[setting][1]}))
		ProjectSettings.set_as_basic(setting, "2d" in setting)
	gizmos.undo_redo = get_undo_redo()
	add_node_3d_gizmo_plugin(gizmos)
	graph_panel = GraphPanel.new()
	graph_panel.undo_redo = get_undo_redo()
	add_control_to_bottom_panel(graph_panel, "Enemy States")
	debugger.graph_panel = graph_panel
	add_debugger_plugin(debugger)
	add_export_plugin(export_check)
	for slot in menus:
		menus[slot].undo_redo = get_undo_redo()
		add_context_menu_plugin(slot, menus[slot])
	get_tree().node_added.connect(_watch)
	if EditorInterface.get_edited_scene_root():
		for node in EditorInterface.get_edited_scene_root().find_children("*"):
			_watch(node)


func _exit_tree() -> void:
	get_tree().node_added.disconnect(_watch)
	for slot in menus:
		remove_context_menu_plugin(menus[slot])
	debugger.remove_tabs()
	remove_debugger_plugin(debugger)
	remove_export_plugin(export_check)
	remove_control_from_bottom_panel(graph_panel)
	graph_panel.free()
	remove_node_3d_gizmo_plugin(gizmos)


func _process(_delta: float) -> void:
	gizmos.follow(EditorInterface.get_selection().get_selected_nodes())
	if gizmos_2d.has_changed():
		(get_parent() as EditorPlugin).update_overlays()
	if _unchecked.is_empty():
		_unchecked = _warnings.keys()
	for count in mini(CHECKS_A_FRAME, _unchecked.size()):
		_check(_unchecked.pop_back() as int)


## The library passes these three on, since the editor asks only its plugin.
func has_gizmo_2d(object: Object) -> bool:
	return object is Node2D and Gizmos2D.is_near_sketch(object as Node2D)


func draw_gizmos_2d(overlay: Control) -> void:
	gizmos_2d.draw(overlay)


func drag_gizmos_2d(event: InputEvent) -> bool:
	return gizmos_2d.take_input(event)


func _watch(node: Node) -> void:
	if node.get_class().trim_suffix("2D") in CHECKED:
		_warnings[node.get_instance_id()] = PackedStringArray()


func _check(id: int) -> void:
	var node := instance_from_id(id) as Node
	if node == null or not node.is_inside_tree():
		_warnings.erase(id)
		return
	var warnings: PackedStringArray = node.call(&"check_setup")
	if warnings != _warnings.get(id):
		_warnings[id] = warnings
		node.update_configuration_warnings()
