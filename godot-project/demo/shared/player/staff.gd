extends ShapeCast3D
## The player's weapon. It casts a ball and not a ray, which forgives a near miss.

const Effects := preload("res://demo/shared/effects/effects.gd")
const Player := preload("res://demo/shared/player/player.gd")
const REACH := 16.0
const DAMAGE := 25.0
const RELOAD_TIME := 0.22

@export var effects: Effects

var _reload_left := 0.0

@onready var _player: Player = get_parent()


func _physics_process(delta: float) -> void:
	_reload_left -= delta
	_player.is_aiming = _player.aim.is_firing or is_instance_valid(_player.aim.locked_target)
	if _player.aim.is_firing and _reload_left <= 0.0 and not _player.health.is_dead():
		_reload_left = RELOAD_TIME
		_shoot(_player.aim.get_direction())


func _shoot(direction: Vector3) -> void:
	target_position = to_local(global_position + direction * REACH)
	force_shapecast_update()
	var length := REACH * get_closest_collision_safe_fraction() + 0.4
	effects.trace_shot(global_position + direction * 0.4, global_position + direction * length)
	_player.perform(&"attack")
	if is_colliding():
		var victim: AIHealth = get_collider(0).get_node_or_null(^"AIHealth")
		if victim:
			# Naming the source is what lets an enemy fight back.
			victim.take_damage(DAMAGE, _player)
