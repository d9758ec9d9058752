extends Node

const FILE := "user://enemies.json"

@export var level: Node


func save_game() -> Error:
	return AIServer.save_to_file(level, FILE)


func load_game() -> Error:
	return AIServer.load_from_file(level, FILE)
