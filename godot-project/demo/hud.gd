extends CanvasLayer
## Health, score, and flashes for hits given and taken.

@onready var _bar: ProgressBar = $Health
@onready var _score: Label = $Score
@onready var _crosshair: Label = $Crosshair
@onready var _wound: ColorRect = $Wound
@onready var _game_over: Label = $GameOver


func show_health(health: float) -> void:
	_bar.value = health
	_game_over.visible = health <= 0.0


func show_score(kills: int, rabbits: int) -> void:
	_score.text = "Enemies killed: %d\nRabbits caught: %d" % [kills, rabbits]


func flash_wound() -> void:
	create_tween().tween_property(_wound, ^"color:a", 0.0, 0.4).from(0.35)


func flash_shot(hit: bool) -> void:
	if hit:
		create_tween().tween_property(_crosshair, ^"modulate", Color.WHITE, 0.2).from(Color.RED)
