extends Node

const FILE := "user://enemies.json"

@export var spawner: EnemySpawner


func save_game() -> void:
	FileAccess.open(FILE, FileAccess.WRITE).store_string(JSON.stringify(spawner.save_state()))


func load_game() -> Error:
	return spawner.load_state(JSON.parse_string(FileAccess.get_file_as_string(FILE)))
