extends SceneTree
## Runs the tests that need no editor.


func _initialize():
	root.add_child(preload("res://tests/support/runner.gd").new())
