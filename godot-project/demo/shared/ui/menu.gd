extends CanvasLayer
## Pauses, restarts, and leads to the other scenes. Each scene's button is named after it.

@onready var _resume: Button = %Resume


func _ready() -> void:
	hide()
	_resume.pressed.connect(_set_open.bind(false))
	%Restart.pressed.connect(_restart)
	%Quit.pressed.connect(get_tree().quit)
	# A page can neither close itself nor host a game.
	for button: Button in [%Quit, %Scenes/Coop]:
		button.visible = not OS.has_feature("web")
	for button: Button in %Scenes.get_children():
		button.pressed.connect(
			_go_to.bind("res://demo/{0}/{0}.tscn".format([button.name.to_lower()]))
		)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"menu") or (visible and event.is_action_pressed(&"ui_cancel")):
		get_viewport().set_input_as_handled()
		_set_open(not visible)
	elif event.is_action_pressed(&"restart"):
		_restart()


func _set_open(is_open: bool) -> void:
	visible = is_open
	get_tree().paused = is_open
	if is_open:
		_resume.grab_focus()


func _restart() -> void:
	_go_to(get_tree().current_scene.scene_file_path)


func _go_to(path: String) -> void:
	_set_open(false)
	get_tree().change_scene_to_file.call_deferred(path)
