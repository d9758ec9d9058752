extends AINavVolume
## A wall that shoots. Its colour says whom it picks.

const Effects := preload("res://demo/shared/effects/effects.gd")
const REACH := 6.0
const DAMAGE := 9.0
const RELOAD_TIME := 0.5
## Each with its name and its colour.
const ORDERS := [
	[AIServer.BY_FIRST, "first", Color("e5602a")],
	[AIServer.BY_LAST, "last", Color("3478d4")],
	[AIServer.BY_STRONGEST, "strongest", Color("a05ad0")],
	[AIServer.BY_WEAKEST, "weakest", Color("ffd24a")],
]

var effects: Effects
## A place in ORDERS.
var order := 0

var _wait := 0.0

@onready var _gun: MeshInstance3D = $Gun


func _ready() -> void:
	var paint := StandardMaterial3D.new()
	paint.albedo_color = ORDERS[order][2]
	_gun.material_override = paint


func _physics_process(delta: float) -> void:
	_wait -= delta
	for enemy in AIServer.find_enemies(_gun, REACH, 1, ORDERS[order][0] as int):
		var at: Vector3 = enemy.position
		_gun.look_at(at + Vector3.RIGHT * 0.01)
		if _wait <= 0.0:
			_wait = RELOAD_TIME
			AIServer.damage_enemy(enemy, DAMAGE, self)
			effects.trace_shot(_gun.global_position, at)
