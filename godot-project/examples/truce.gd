extends EnemyFSM

var truce := true


func _allow_transition(_from: StringName, to: StringName) -> bool:
	return not (truce and to == &"attack")
