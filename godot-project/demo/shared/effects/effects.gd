extends Node3D
## Short-lived sights and sounds, for any script in the scene to call on.

const Sounds := preload("res://demo/shared/effects/sounds.gd")
const TRACER := preload("res://demo/shared/effects/tracer.tscn")
const SPARKS := preload("res://demo/shared/effects/sparks.tscn")
const RING := preload("res://demo/shared/effects/ring.tscn")
const FLASH := preload("res://demo/shared/effects/flash.tres")

@onready var _sounds: Sounds = $Sounds


func play(sound: StringName) -> void:
	_sounds.play(sound)


func trace_shot(from: Vector3, to: Vector3) -> void:
	play(&"shot")
	if from.distance_to(to) < 0.1:
		return
	var tracer: Node3D = TRACER.instantiate()
	add_child(tracer)
	tracer.look_at_from_position(from.lerp(to, 0.5), to)
	tracer.scale.z = from.distance_to(to)
	var tween := tracer.create_tween()
	tween.tween_property(tracer, ^"scale", tracer.scale * Vector3(0.1, 0.1, 1.0), 0.15)
	tween.tween_callback(tracer.queue_free)


func scatter_sparks(at: Vector3) -> void:
	var sparks: CPUParticles3D = SPARKS.instantiate()
	sparks.position = to_local(at)
	add_child(sparks)
	sparks.emitting = true
	sparks.create_tween().tween_callback(sparks.queue_free).set_delay(sparks.lifetime)


func ripple(at: Vector3, radius: float) -> void:
	var ring: Node3D = RING.instantiate()
	ring.position = to_local(at) + Vector3.UP * 0.15
	add_child(ring)
	var tween := ring.create_tween().set_ease(Tween.EASE_OUT).set_trans(Tween.TRANS_QUAD)
	tween.tween_property(ring, ^"scale", Vector3(radius, 1.0, radius), 0.5)
	tween.tween_callback(ring.queue_free)


func flash(model: Node3D) -> void:
	var meshes := model.find_children("*", "MeshInstance3D")
	_overlay(meshes, FLASH)
	create_tween().tween_callback(_overlay.bind(meshes, null)).set_delay(0.07)


func _overlay(meshes: Array[Node], material: Material) -> void:
	for mesh: MeshInstance3D in meshes.filter(is_instance_valid):
		mesh.material_overlay = material
