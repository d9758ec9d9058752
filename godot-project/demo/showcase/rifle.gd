extends Marker3D
## The player's weapon. It finds the height of an enemy by itself, so fliers can be shot from above.

const Effects := preload("res://demo/shared/effects/effects.gd")
const Player := preload("res://demo/shared/player/player.gd")
const REACH := 20.0
const DAMAGE := 20.0
const INTERVAL := 0.16
## It hits an enemy within this many metres of its line.
const AIM_ASSIST := 1.1
const BLAST_RADIUS := 2.2

@export var effects: Effects
@export var horde: EnemyHorde

var _wait := 0.0

@onready var _player: Player = get_parent()


func _physics_process(delta: float) -> void:
	_wait -= delta
	_player.is_aiming = _player.aim.is_firing
	if _player.aim.is_firing and _wait <= 0.0 and not _player.health.is_dead():
		_wait = INTERVAL
		_player.perform(&"shoot")
		_shoot(_player.aim.get_direction())


func _shoot(direction: Vector3) -> void:
	var end := _aim_point(direction)
	var ray := PhysicsRayQueryParameters3D.create(global_position, end, 5)
	var hit := get_world_3d().direct_space_state.intersect_ray(ray)
	end = hit.get("position", end)
	var ghoul := horde.intersect_ray(global_position, end)
	if ghoul:
		end = ghoul.position
		horde.damage_sphere(end + direction, BLAST_RADIUS, DAMAGE, _player)
		effects.ripple(end * Vector3(1, 0, 1) + direction, BLAST_RADIUS)
	elif hit and hit.collider.has_node(^"EnemyFSM"):
		hit.collider.get_node(^"EnemyFSM").take_damage(DAMAGE, _player)
	effects.trace_shot(global_position, end)
	AIServer.make_noise(global_position, 14.0, _player)


## The top half of the nearest enemy's collider that lies along the aim.
func _aim_point(direction: Vector3) -> Vector3:
	var best := global_position + direction * REACH
	for body: CollisionObject3D in get_tree().get_nodes_in_group(&"enemy"):
		var point := (body.get_node(^"CollisionShape3D") as Node3D).global_position
		point.y += minf(point.y - body.global_position.y, 0.6) * 0.8
		var offset := (point - global_position) * Vector3(1, 0, 1)
		var is_in_line := (
			offset.dot(direction) > 0.0 and offset.slide(direction).length() < AIM_ASSIST
		)
		if (
			body.collision_layer
			and is_in_line
			and global_position.distance_to(point) < global_position.distance_to(best)
		):
			best = point
	return best
