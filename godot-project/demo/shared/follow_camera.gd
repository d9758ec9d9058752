extends Camera3D
## Trails a node from where it was placed, and backs away when the window is narrow.

const CATCH_UP_RATE := 5.0

@export var subject: Node3D
## In a window narrower than this shape, the view keeps its width.
@export var narrowest_aspect := 1.2

@onready var _focus := subject.global_position
@onready var _offset := global_position - _focus


func _physics_process(delta: float) -> void:
	var aspect := get_viewport().get_visible_rect().size.aspect()
	_focus = _focus.lerp(subject.global_position, CATCH_UP_RATE * delta)
	global_position = _focus + _offset * maxf(1.0, narrowest_aspect / aspect)
