@tool
extends RefCounted
## Puts a body in the place of a model or a sprite, and can take it apart again.

const PathKeeper := preload("path_keeper.gd")

var body: Node
## What it could not do, or nothing.
var problem := ""

var _model: Node
## Transforms of the model's own kind.
var _model_place: Variant
var _place_on_body: Variant
var _model_parent: Node
var _model_index := 0
var _owners: Dictionary[Node, Node] = {}
var _paths: PathKeeper
## The nodes that go inside the model with their parents, and the spare weapons that are hidden.
var _on_model: Dictionary[Node, Node] = {}
var _spares: Array[MeshInstance3D] = []


func _init(model: Node, new_body: Node) -> void:
	body = new_body
	body.name = "%sEnemy" % model.name.to_pascal_case()
	_model = model
	_model_place = model.get(&"transform")
	_model_parent = model.get_parent()
	for node in _branch(model):
		_owners[node] = node.owner
	if _model_parent:
		_model_index = model.get_index()


## The body takes the model's place. With no scene root, it becomes the root itself.
func assemble(scene_root: Node = null) -> void:
	var root := scene_root if scene_root else body
	_paths = PathKeeper.new(scene_root) if scene_root else null
	_move_model_in()
	if _model_parent:
		_model_parent.add_child(body, true)
		_model_parent.move_child(body, _model_index)
	for node in _on_model:
		_on_model[node].add_child(node, true)
	for spare in _spares:
		spare.visible = false
	for node in _branch(body):
		if node != root and (node not in _owners or node == _model):
			node.owner = root
		elif _owners.get(node):
			node.owner = _owners[node]
	if _model.scene_file_path:
		root.set_editable_instance(_model, true)
	_model.set_display_folded(true)
	if _paths:
		_paths.mend()


func take_apart() -> void:
	for node in _on_model:
		_on_model[node].remove_child(node)
	for spare in _spares:
		spare.visible = true
	_model_parent.remove_child(body)
	_move_model_out()
	_paths.restore()


## All that it has made, each of which is outside the tree while it is taken apart.
func made_nodes() -> Array[Node]:
	return [body] as Array[Node] + _on_model.keys()


## Unlike find_children(), it leaves out the engine's internal nodes.
func _branch(node: Node) -> Array[Node]:
	var nodes: Array[Node] = [node]
	for child in node.get_children():
		nodes.append_array(_branch(child))
	return nodes


func _move_model_in() -> void:
	if _model.get_parent():
		_model.get_parent().remove_child(_model)
	_model.owner = null
	_model.set(&"transform", _place_on_body)
	body.add_child(_model)
	body.move_child(_model, 0)


func _move_model_out() -> void:
	_model.owner = null
	body.remove_child(_model)
	_model.set(&"transform", _model_place)
	if _model_parent:
		_model_parent.add_child(_model)
		_model_parent.move_child(_model, _model_index)
	for node in _owners:
		node.owner = _owners[node]


func _add_health() -> void:
	var health := AIHealth.new()
	health.use_profile_health = true
	health.hurt_method = &"take_damage"
	body.add_child(health, true)
