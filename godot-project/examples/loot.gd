extends CharacterBody3D

var loot := 3


func _reset_for_reuse() -> void:
	loot = 3
