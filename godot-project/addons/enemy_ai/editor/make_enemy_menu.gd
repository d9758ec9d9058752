@tool
extends EditorContextMenuPlugin
## The "Make Enemy" items, for a model or a sprite in the FileSystem dock or in the Scene dock.

const EnemyMaker := preload("enemy_maker.gd")
const Maker := preload("maker.gd")
const SpriteEnemyMaker := preload("sprite_enemy_maker.gd")
const TITLE := "Make Enemy"

var undo_redo: EditorUndoRedoManager

## What each scene file held when it was made. One that has changed since is never removed.
var _checksums: Dictionary[String, String] = {}


func _popup_menu(paths: PackedStringArray) -> void:
	if paths.size() == 1 and (_is_scene_file(paths[0]) or _is_model(_edited_node(paths[0]))):
		# The icon cannot be preloaded, since in a new project it is imported after this script starts.
		var folder := (get_script() as Script).resource_path.get_base_dir()
		var icon := load(folder.path_join("../icons/enemy_fsm.svg")) as Texture2D
		add_context_menu_item(TITLE, _on_chosen.bind(false), icon)
		if _edited_node(paths[0]) is not Node2D:
			add_context_menu_item(TITLE + " with Ragdoll", _on_chosen.bind(true), icon)


## Saves an enemy scene beside the model, and opens it. Returns its path, or nothing.
func make_from_file(model_path: String, with_ragdoll: bool) -> String:
	var node := (load(model_path) as PackedScene).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	if not _is_model(node):
		_tell(node.name, "It is no 3D model and no sprite, or it has a brain already. Choose one.")
		node.free()
		return ""
	var maker := _maker_for(node, with_ragdoll)
	maker.assemble()
	var scene := PackedScene.new()
	scene.pack(maker.body)
	_tell(node.name, maker.problem)
	maker.body.free()
	var path := _free_path(model_path.get_basename() + "_enemy")
	undo_redo.create_action(TITLE, UndoRedo.MERGE_DISABLE, undo_redo)
	undo_redo.add_do_method(self, &"_save_and_open", scene, path)
	undo_redo.add_undo_method(self, &"_close_and_remove", path)
	undo_redo.commit_action()
	return path


## Puts an enemy in the place of a model in the open scene. Returns its body, or null.
func make_in_scene(model: Node, with_ragdoll: bool) -> Node:
	var root := EditorInterface.get_edited_scene_root()
	var base := _base_scene_of(model, root)
	if base:
		var fix := 'Choose the root of this scene instead, or make the enemy in "%s".' % base
		_tell(model.name, "It is inherited from another scene, so it cannot be moved. " + fix)
		return null
	var was_editable := root.is_editable_instance(model)
	EditorInterface.get_selection().clear()
	var maker := _maker_for(model, with_ragdoll)
	undo_redo.create_action(TITLE, UndoRedo.MERGE_DISABLE, root)
	undo_redo.add_do_method(self, &"_assemble", maker, root)
	undo_redo.add_undo_method(self, &"_take_apart", maker)
	undo_redo.add_undo_method(root, &"set_editable_instance", model, was_editable)
	for node in maker.made_nodes():
		undo_redo.add_do_reference(node)
	undo_redo.commit_action()
	_tell(model.name, maker.problem)
	return maker.body


func _on_chosen(chosen: Variant, with_ragdoll: bool) -> void:
	var model: Variant = chosen[0]
	if model is String:
		make_from_file(model as String, with_ragdoll)
	elif model != EditorInterface.get_edited_scene_root():
		make_in_scene(model as Node, with_ragdoll)
	elif (model as Node).scene_file_path:
		make_from_file((model as Node).scene_file_path, with_ragdoll)
	else:
		_tell((model as Node).name, "Its scene has no file yet. Save the scene first.")


func _is_scene_file(path: String) -> bool:
	return EditorInterface.get_resource_filesystem().get_file_type(path) == "PackedScene"


func _edited_node(path: String) -> Node:
	var root := EditorInterface.get_edited_scene_root()
	var node := root.get_node_or_null(path) if root and not path.begins_with("res://") else null
	# A node inside an instance cannot be moved.
	return node if node == root or node and node.owner == root else null


## The file that the scene inherits this node from, or nothing.
func _base_scene_of(node: Node, root: Node) -> String:
	var packed := PackedScene.new()
	packed.pack(root)
	var base := packed.get_state().get_node_instance(0)
	if base == null:
		return ""
	var inherited := base.instantiate()
	var is_inherited := inherited.has_node(root.get_path_to(node))
	inherited.free()
	return base.resource_path if is_inherited else ""


func _maker_for(model: Node, with_ragdoll: bool) -> Maker:
	if model is Node2D:
		return SpriteEnemyMaker.new(model as Node2D)
	return EnemyMaker.new(model as Node3D, with_ragdoll)


func _is_model(node: Node) -> bool:
	if node == null:
		return false
	var brains := ["EnemyFSM", "FleeBrain", "EnemyFSM2D", "FleeBrain2D"]
	if brains.any(_has_descendant.bind(node)):
		return false
	if node is Node2D:
		return not SpriteEnemyMaker.sprites_in(node).is_empty()
	return node is Node3D and (node is MeshInstance3D or _has_descendant("MeshInstance3D", node))


func _has_descendant(type: String, node: Node) -> bool:
	return not node.find_children("*", type, true, false).is_empty()


func _free_path(stem: String) -> String:
	var path := stem + ".tscn"
	var number := 1
	while FileAccess.file_exists(path):
		number += 1
		path = "%s_%d.tscn" % [stem, number]
	return path


func _tell(model_name: String, problem: String) -> void:
	if problem:
		var message := '%s "%s": %s' % [TITLE, model_name, problem]
		push_warning(message)
		EditorInterface.get_editor_toaster().push_toast(message, EditorToaster.SEVERITY_WARNING)


func _assemble(maker: Maker, root: Node) -> void:
	maker.assemble(root)
	EditorInterface.get_selection().add_node(maker.body)


func _take_apart(maker: Maker) -> void:
	maker.take_apart()


func _save_and_open(scene: PackedScene, path: String) -> void:
	if not FileAccess.file_exists(path) and ResourceSaver.save(scene, path) == OK:
		_checksums[path] = FileAccess.get_md5(path)
		EditorInterface.get_resource_filesystem().update_file(path)
		EditorInterface.open_scene_from_path.call_deferred(path)


func _close_and_remove(path: String) -> void:
	if FileAccess.get_md5(path) != _checksums.get(path):
		return
	var root := EditorInterface.get_edited_scene_root()
	if root and root.scene_file_path == path:
		EditorInterface.close_scene.call_deferred()
	DirAccess.remove_absolute(path)
	EditorInterface.get_resource_filesystem().update_file(path)
