extends Node

const FILE := "user://enemies.json"

@export var level: Node


func save_game() -> void:
	var saved := AIServer.save_world(level)
	FileAccess.open(FILE, FileAccess.WRITE).store_string(JSON.stringify(saved))


func load_game() -> Error:
	return AIServer.load_world(level, JSON.parse_string(FileAccess.get_file_as_string(FILE)))
