@tool
extends EditorExportPlugin
## Says in plain words why an export will have no enemies, and turns on what the web needs.

const ARCHITECTURES: Array[String] = [
	"x86_64", "x86_32", "arm64", "arm32", "rv64", "ppc64", "loongarch64", "wasm32"
]
const LOSS := "The game would start without its enemies. "


func _get_name() -> String:
	return "Enemy AI"


func _supports_platform(_platform: EditorExportPlatform) -> bool:
	return true


func _get_export_options_overrides(platform: EditorExportPlatform) -> Dictionary:
	return {"variant/extensions_support": true} if platform is EditorExportPlatformWeb else {}


func _export_file(path: String, _type: String, features: PackedStringArray) -> void:
	if path.get_file() == "enemy_ai.gdextension":
		var platform := get_export_platform()
		var problem := find_problem(path, platform.get_os_name(), features)
		if problem:
			platform.add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, "Enemy AI", problem)


## Empty if the manifest has a library for each processor of an export with these feature tags.
static func find_problem(manifest: String, system: String, features: PackedStringArray) -> String:
	if "web" in features and "threads" in features:
		var fix := "Turn Thread Support off in this export preset."
		return "Its library for the web does not load in a game with threads. " + LOSS + fix
	if "web_noextensions" in features:
		var fix := "Turn Extensions Support on in this export preset."
		return "It is an extension, which this game cannot load. " + LOSS + fix
	var libraries := _libraries_at_hand(manifest)
	var missing: Array[String] = []
	for architecture in ARCHITECTURES:
		var is_given := func(tag: String) -> bool:
			return tag == architecture or tag in features and tag not in ARCHITECTURES
		var fits := func(key: String) -> bool: return Array(key.split(".")).all(is_given)
		if architecture in features and not libraries.any(fits):
			missing.append(architecture)
	if missing.is_empty():
		return ""
	var present := libraries.map(func(key: String) -> String: return key.trim_suffix(".single"))
	return (
		"It has no library for %s (%s). %sThis copy has: %s. %s"
		% [
			system,
			", ".join(missing),
			LOSS,
			", ".join(present),
			'Export for one of those, or see "Platforms" in its manual for how to build more.'
		]
	)


## Their keys in the manifest.
static func _libraries_at_hand(manifest: String) -> Array:
	var config := ConfigFile.new()
	config.load(manifest)
	var exists := func(key: String) -> bool:
		var path: String = config.get_value("libraries", key)
		return FileAccess.file_exists(
			path if path.is_absolute_path() else manifest.get_base_dir().path_join(path)
		)
	return Array(config.get_section_keys("libraries")).filter(exists)
