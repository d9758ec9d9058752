@tool
extends RefCounted
## Gathers a model's clips from the files beside it. Mixamo gives one file for each clip.

const KINDS: Array[String] = ["fbx", "glb", "gltf", "dae", "blend", "scn", "tscn", "res", "tres"]
const MOST_FILES := 200
## A clip is for this model if it has this share of the clip's bones.
const LEAST_KNOWN_BONES := 0.8

var library := AnimationLibrary.new()

var _skeleton_path: String
var _bones: Dictionary[String, String] = {}
## Mixamo numbers its prefix differently for each character.
var _prefix := RegEx.create_from_string("^mixamorig\\d*_?")


func _init(model: Node3D) -> void:
	var skeletons := model.find_children("*", "Skeleton3D", true, false)
	if skeletons.is_empty() or model.scene_file_path.is_empty():
		return
	var skeleton := skeletons[0] as Skeleton3D
	_skeleton_path = model.get_path_to(skeleton)
	for bone in skeleton.get_bone_count():
		_bones[_prefix.sub(skeleton.get_bone_name(bone), "")] = skeleton.get_bone_name(bone)
	for path in _files_near(model.scene_file_path.get_base_dir()).slice(0, MOST_FILES):
		_add_file(path)


## Those in the folder, and in one such as `animations` that is in it or beside it.
func _files_near(own: String) -> PackedStringArray:
	var folders := [own]
	for parent: String in [own, own.get_base_dir()]:
		for folder in DirAccess.get_directories_at(parent):
			if folder.containsn("anim") and parent.path_join(folder) not in folders:
				folders.append(parent.path_join(folder))
	var paths := PackedStringArray()
	for folder: String in folders:
		for file in DirAccess.get_files_at(folder):
			var path := folder.path_join(file)
			if file.get_extension().to_lower() in KINDS and ResourceLoader.exists(path):
				paths.append(path)
	return paths


func _add_file(path: String) -> void:
	var clips: Dictionary[String, Animation] = {}
	var file := load(path)
	var has_mesh := false
	if file is Animation:
		clips[""] = file
	elif file is AnimationLibrary:
		_read(file, clips)
	elif file is PackedScene:
		var root := (file as PackedScene).instantiate()
		has_mesh = not root.find_children("*", "MeshInstance3D").is_empty()
		for player in root.find_children("*", "AnimationPlayer"):
			_read(player, clips)
		root.free()
	# One that has a mesh and several clips is another character.
	if clips.size() == 1:
		_add_clip(path.get_file().get_basename(), clips.values()[0] as Animation)
	elif not has_mesh:
		for title in clips:
			_add_clip(title, clips[title])


func _read(holder: Object, clips: Dictionary[String, Animation]) -> void:
	for title: String in holder.call(&"get_animation_list"):
		var clip: Animation = holder.call(&"get_animation", title)
		if range(clip.get_track_count()).any(_changes.bind(clip)):
			clips[title] = clip


func _changes(track: int, clip: Animation) -> bool:
	for key in range(1, clip.track_get_key_count(track)):
		if clip.track_get_key_value(track, key) != clip.track_get_key_value(track, 0):
			return true
	return false


func _add_clip(title: String, source: Animation) -> void:
	var clip := source.duplicate() as Animation
	for track in range(clip.get_track_count() - 1, -1, -1):
		var bone := _prefix.sub(clip.track_get_path(track).get_concatenated_subnames(), "")
		if bone in _bones:
			clip.track_set_path(track, "%s:%s" % [_skeleton_path, _bones[bone]])
		else:
			clip.remove_track(track)
	title = RegEx.create_from_string("[/:,\\[]").sub(title, "_", true)
	var is_ours := clip.get_track_count() > source.get_track_count() * LEAST_KNOWN_BONES
	if is_ours and not library.has_animation(title):
		library.add_animation(title, clip)
