@tool
extends EditorPlugin
## Adds the gizmos, the menus, the graph and the debugger tab, and keeps the warnings current.
## The library starts it.

const Gizmos := preload("gizmos.gd")
const Debugger := preload("debugger.gd")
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
const MAX_THREADS := "enemy_ai/max_threads"

var gizmos := Gizmos.new()
var debugger := Debugger.new()
var graph_panel: GraphPanel
var menus: Dictionary[int, MakeEnemyMenu] = {
	EditorContextMenuPlugin.CONTEXT_SLOT_FILESYSTEM: MakeEnemyMenu.new(),
	EditorContextMenuPlugin.CONTEXT_SLOT_SCENE_TREE: MakeEnemyMenu.new(),
}

var _warnings: Dictionary[int, PackedStringArray] = {}
var _unchecked: Array[int] = []


func _enter_tree() -> void:
	ProjectSettings.set_setting(MAX_THREADS, ProjectSettings.get_setting(MAX_THREADS, 0))
	ProjectSettings.set_initial_value(MAX_THREADS, 0)
	ProjectSettings.add_property_info(
		{name = MAX_THREADS, type = TYPE_INT, hint = PROPERTY_HINT_RANGE, hint_string = "0,64"}
	)
	gizmos.undo_redo = get_undo_redo()
	add_node_3d_gizmo_plugin(gizmos)
	graph_panel = GraphPanel.new()
	graph_panel.undo_redo = get_undo_redo()
	add_control_to_bottom_panel(graph_panel, "Enemy States")
	debugger.graph_panel = graph_panel
	add_debugger_plugin(debugger)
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
	remove_control_from_bottom_panel(graph_panel)
	graph_panel.free()
	remove_node_3d_gizmo_plugin(gizmos)


func _process(_delta: float) -> void:
	gizmos.follow(EditorInterface.get_selection().get_selected_nodes())
	if _unchecked.is_empty():
		_unchecked = _warnings.keys()
	for count in mini(CHECKS_A_FRAME, _unchecked.size()):
		_check(_unchecked.pop_back() as int)


func _watch(node: Node) -> void:
	if node.get_class() in CHECKED:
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
