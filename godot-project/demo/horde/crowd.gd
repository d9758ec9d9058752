extends MultiMeshInstance3D
## Draws the whole horde in a few calls. The imps' own scene has no mesh.

const MODEL := preload("res://demo/horde/imp_model.tscn")

@export var capacity := 5000

## A set, since thousands may leave at once.
var bodies: Dictionary[Node3D, bool] = {}


func _ready() -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = _merge_model()
	multimesh.instance_count = capacity
	multimesh.visible_instance_count = 0


func _process(_delta: float) -> void:
	var index := 0
	for body in bodies:
		if index < capacity:
			multimesh.set_instance_transform(index, body.global_transform)
			index += 1
	multimesh.visible_instance_count = index


func add(body: Node3D) -> void:
	bodies[body] = true


func remove(body: Node3D) -> void:
	bodies.erase(body)


## One mesh, with a surface for each material.
func _merge_model() -> ArrayMesh:
	var model := MODEL.instantiate()
	var surfaces: Dictionary[Material, SurfaceTool] = {}
	for part: MeshInstance3D in model.get_children():
		var surface: SurfaceTool = surfaces.get_or_add(
			part.get_active_material(0), SurfaceTool.new()
		)
		surface.append_from(part.mesh, 0, part.transform)
	model.free()
	var merged := ArrayMesh.new()
	for material in surfaces:
		surfaces[material].set_material(material)
		surfaces[material].commit(merged)
	return merged
