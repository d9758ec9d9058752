extends Node3D
## Builds towers, and counts gold and lives. The creeps and their waves are settings.

const Cursor := preload("res://demo/shared/cursor.gd")
const Hud := preload("res://demo/shared/ui/hud.gd")
const Tower := preload("tower.gd")
const TOWER := preload("tower.tscn")
const CELL := 2.0
const PRICE := 10
const BOUNTY := 2
const STATUS := "Lives %d\n[color=#ffd98a]Gold %d[/color]\nNext tower: [color=#%s]%s[/color]"

var gold := 140
var lives := 20
var is_won := false
var towers: Dictionary[Vector3, Tower] = {}

var _order := 0

@onready var _cursor: Cursor = $Cursor
@onready var _hud: Hud = $HUD
@onready var _site: AINavVolume = $Site
@onready var _goal: Node3D = $Goal
@onready var _spawner: EnemySpawner = $EnemySpawner


func _ready() -> void:
	_cursor.clicked.connect(build_or_sell)
	for horde: EnemyHorde in get_tree().get_nodes_in_group(&"horde"):
		horde.enemy_died.connect(func(_id: int, _at: Vector3) -> void: gold += BOUNTY)
		horde.enemy_arrived.connect(_on_arrived.bind(horde))
		# One that the player has walled in starts again.
		horde.enemy_stuck.connect(horde.set_enemy_position.bind(_spawner.position))
	_spawner.wave_announced.connect(_on_wave_announced.unbind(1))
	_spawner.all_waves_finished.connect(_win)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"switch_mode"):
		_order = (_order + 1) % Tower.ORDERS.size()


func _process(_delta: float) -> void:
	var paint: StandardMaterial3D = ($Site/Mesh as MeshInstance3D).material_override
	var allows := can_build(_cursor.position) or _site.position in towers
	paint.albedo_color = Color(Color.WHITE if allows else Color.RED, 0.55)
	var order: Array = Tower.ORDERS[_order]
	_hud.show_status(STATUS % [lives, gold, (order[2] as Color).to_html(), order[1]])
	_draw_way(AIServer.find_path(_spawner, _goal.position))


func can_build(at: Vector3) -> bool:
	_site.position = at.snappedf(CELL)
	return gold >= PRICE and not _site.would_block(_spawner.position, _goal.position)


func build_or_sell(at: Vector3) -> void:
	var cell := at.snappedf(CELL)
	if cell in towers:
		towers[cell].queue_free()
		towers.erase(cell)
		gold += PRICE
	elif can_build(cell):
		var tower: Tower = TOWER.instantiate()
		tower.position = cell
		tower.order = _order
		tower.effects = $Effects
		$Towers.add_child(tower)
		towers[cell] = tower
		gold -= PRICE


func _draw_way(corners: PackedVector3Array) -> void:
	var mesh: ImmediateMesh = ($Way as MeshInstance3D).mesh
	mesh.clear_surfaces()
	if corners.size() < 2:
		return
	mesh.surface_begin(Mesh.PRIMITIVE_TRIANGLES)
	for index in corners.size() - 1:
		var leg := (corners[index + 1] - corners[index]) * Vector3(1, 0, 1)
		var ahead := leg.normalized() * 0.35
		var aside := ahead.cross(Vector3.UP) * 0.5
		for step in ceili(leg.length()):
			var at := corners[index] + leg * step / ceilf(leg.length())
			for corner: Vector3 in [-aside, ahead, aside]:
				mesh.surface_add_vertex(Vector3(at.x, 0.03, at.z) + corner)
	mesh.surface_end()


func _on_wave_announced(wave: int) -> void:
	_hud.announce("Wave %d" % (wave + 1))


func _on_arrived(id: int, horde: EnemyHorde) -> void:
	horde.despawn(id)
	lives = maxi(lives - 1, 0)
	if lives == 0 and _spawner.is_running():
		_spawner.stop()
		_hud.announce_end("They got through")


func _win() -> void:
	is_won = true
	_hud.announce_end("The house still stands")
