@tool
extends "res://tests/support/case.gd"
## What tests inside the editor inherit.

const SCENE = "res://edited.tscn"


func _exit_tree():
	EditorInterface.close_scene()


func frames(count = 5):
	for frame in count:
		await get_tree().process_frame


## Saves a scene, opens it, and returns its root.
func open(root):
	ResourceSaver.save(Build.pack(root), SCENE)
	EditorInterface.open_scene_from_path(SCENE)
	await frames()
	return EditorInterface.get_edited_scene_root()


func plugin():
	return get_tree().root.find_children("*", "EnemyAIEditorPlugin", true, false)[0].get_child(0)


func select(node):
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(node)
	await frames()


func undo():
	var manager = EditorInterface.get_editor_undo_redo()
	var root = EditorInterface.get_edited_scene_root()
	manager.get_history_undo_redo(manager.get_object_history_id(root)).undo()


## A body named Body with a brain named Brain.
func agent(brain = EnemyFSM.new(), at = Vector3.ZERO):
	var body = Build.with(Build.capsule(at), {name = "Body"})
	body.add_child(Build.with(brain, {name = "Brain"}))
	return body


func holding(nodes):
	var root = Build.with(Node3D.new(), {name = "Level"})
	for node in nodes:
		root.add_child(node, true)
	return root
