@tool
extends RefCounted
## Keeps the node paths of a scene leading where they did, while one of its nodes is moved.

## Each is the node that a value's paths start from, the value, and a callable that sets it.
var _uses: Array[Array] = []
## By a starting node and a path.
var _targets: Dictionary[Array, Node] = {}
var _changed: Array[Array] = []
var _root: Node


## Before the move.
func _init(root: Node) -> void:
	_root = root
	for node: Node in [root] + root.find_children("*", "", true, false):
		_note_properties(node, node, [])
		if node is AnimationMixer:
			_note_clips(node as AnimationMixer)
		elif node is MultiplayerSynchronizer:
			_note_replication(node as MultiplayerSynchronizer)


## After the move.
func mend() -> void:
	for use in _uses:
		var mended: Variant = _mapped(use[1], _mended_path.bind(use[0]))
		if mended != use[1]:
			(use[2] as Callable).call(mended)
			_changed.append(use)


## After the move has been undone.
func restore() -> void:
	for use in _changed:
		(use[2] as Callable).call(use[1])


func _note(start: Node, value: Variant, setter: Callable) -> void:
	var paths: Array[NodePath] = []
	_mapped(value, func(path: NodePath) -> void: paths.append(path))
	for path in paths:
		_targets[[start, path]] = start.get_node_or_null(path) if start and path else null
	if start and not paths.is_empty():
		_uses.append([start, value, setter])


func _note_properties(object: Object, start: Node, seen: Array) -> void:
	seen.append(object)
	for property in object.get_property_list():
		var title: String = property.name
		var is_kept: bool = property.usage & PROPERTY_USAGE_STORAGE
		if is_kept and property.type in [TYPE_NODE_PATH, TYPE_ARRAY, TYPE_DICTIONARY, TYPE_OBJECT]:
			var value: Variant = object.get(title)
			var from := _root if object is ViewportTexture else start
			if object is AnimationMixer and title == "root_motion_track":
				from = start.get_node_or_null((object as AnimationMixer).root_node)
			_note(from, value, func(mended: Variant) -> void: object.set(title, mended))
			for inner: Variant in value if value is Array else [value]:
				if _may_hold_paths(inner) and inner not in seen:
					_note_properties(inner as Resource, start, seen)


func _may_hold_paths(value: Variant) -> bool:
	if value is not Resource or not (value as Resource).is_built_in():
		return false
	return value is ViewportTexture or value is Material or (value as Resource).get_script() != null


func _note_clips(mixer: AnimationMixer) -> void:
	var start := mixer.get_node_or_null(mixer.root_node)
	for title in mixer.get_animation_list():
		var clip := mixer.get_animation(title)
		for track in clip.get_track_count():
			var setter := func(path: NodePath) -> void: clip.track_set_path(track, path)
			_note(start, clip.track_get_path(track), setter)


func _note_replication(synchronizer: MultiplayerSynchronizer) -> void:
	var config := synchronizer.replication_config
	var start := synchronizer.get_node_or_null(synchronizer.root_path)
	for index in config.get_properties().size() if config else 0:
		_note(start, config.get_properties()[index], _set_replicated.bind(config, index))


func _set_replicated(path: NodePath, config: SceneReplicationConfig, index: int) -> void:
	var old := config.get_properties()[index]
	if old != path:
		config.add_property(path, index)
		config.property_set_spawn(path, config.property_get_spawn(old))
		config.property_set_replication_mode(path, config.property_get_replication_mode(old))
		config.remove_property(old)


func _mended_path(path: NodePath, start: Node) -> NodePath:
	var target := _targets[[start, path]]
	if target == null or start.get_node_or_null(path) == target:
		return path
	var property := ":" + path.get_concatenated_subnames() if path.get_subname_count() else ""
	return NodePath(String(start.get_path_to(target)) + property)


## A copy of a value, in which each path has gone through `change`.
func _mapped(value: Variant, change: Callable) -> Variant:
	if value is NodePath:
		var changed: Variant = change.call(value)
		return changed if changed is NodePath else value
	if value is Array:
		var items := (value as Array).duplicate()
		items.assign(items.map(_mapped.bind(change)))
		return items
	if value is Dictionary:
		var entries := (value as Dictionary).duplicate()
		entries.clear()
		for key: Variant in value:
			entries[_mapped(key, change)] = _mapped(value[key], change)
		return entries
	return value
