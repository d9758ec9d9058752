extends Node
## Slides an enemy along every link in one second, in place of the jump.

@export var brain: EnemyFSM


func _ready() -> void:
	brain.link_reached.connect(_on_link_reached)


func _on_link_reached(_link: NavigationLink3D, from: Vector3, to: Vector3) -> void:
	brain.take_over_link()
	var body: Node3D = brain.get_parent()
	var tween := body.create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.tween_property(body, "global_position", to - from, 1.0).as_relative()
	tween.tween_callback(brain.finish_link)
