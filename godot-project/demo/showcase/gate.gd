extends StaticBody3D
## A door that is not baked into the navmesh. It sinks when opened, and falls when broken.

@onready var _door: AIDoor = $AIDoor
@onready var _model: Node3D = $Model


func _ready() -> void:
	var health: AIHealth = get_node_or_null(^"AIHealth")
	if health:
		health.died.connect(_give_way.bind(^"rotation:x", PI / 2.0))


func open() -> void:
	_give_way(^"position:y", -_door.size.y)


func _give_way(property: NodePath, value: float) -> void:
	collision_layer = 0
	_door.is_open = true
	create_tween().tween_property(_model, property, value, 0.5).set_trans(Tween.TRANS_QUAD)
