extends MeshInstance3D
## Paints on the floor what a guard can see, in the colour of its mood.

const SLICES := 28
const EYE_HEIGHT := 1.5
const CALM := Color(1.0, 0.88, 0.4, 0.6)
const ALARMED := Color(1.0, 0.15, 0.1, 0.7)
const MARKS: Dictionary[StringName, String] = {
	&"investigate": "?", &"report": "?!", &"pursuit": "!", &"attack": "!"
}

@export var brain: EnemyFSM
@export var mark: Label3D

var _fan := ImmediateMesh.new()

@onready var _player: Node3D = get_tree().get_first_node_in_group(&"player")


func _ready() -> void:
	mesh = _fan


func _physics_process(_delta: float) -> void:
	mark.text = MARKS.get(brain.get_state(), "")
	visible = brain.get_state() != &"dead"
	var color := (
		ALARMED if brain.get_current_target() else CALM.lerp(ALARMED, brain.get_suspicion())
	)
	var reach := brain.profile.sight_range * AIServer.get_effective_visibility(_player)
	var width := deg_to_rad(brain.profile.field_of_view)
	_fan.clear_surfaces()
	_fan.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for slice in SLICES + 1:
		var direction := Vector3.FORWARD.rotated(Vector3.UP, width * (float(slice) / SLICES - 0.5))
		_fan.surface_set_color(color)
		_fan.surface_add_vertex(Vector3.ZERO)
		_fan.surface_set_color(Color(color, color.a * 0.5))
		_fan.surface_add_vertex(direction * _clear_distance(direction, reach))
	_fan.surface_end()


func _clear_distance(direction: Vector3, reach: float) -> float:
	var eyes := global_position + Vector3.UP * EYE_HEIGHT
	var end := eyes + global_basis * direction * reach
	var ray := PhysicsRayQueryParameters3D.create(eyes, end, brain.profile.sight_mask)
	return eyes.distance_to(
		get_world_3d().direct_space_state.intersect_ray(ray).get("position", end)
	)
