extends CanvasLayer
## What every scene shows: a title, a line to try, the controls, a status, and two bars.

const WRAPS_BELOW_WIDTH := 900.0

@export var title := ""
@export var hint := ""
@export var keyboard_controls := ""
@export var gamepad_controls := ""
## The player's, in scenes where they can be hurt.
@export var health: AIHealth

var _banner_fade: Tween
var _uses_gamepad := false

@onready var status: RichTextLabel = %Status
@onready var banner: Label = %Banner
@onready var meter: ProgressBar = %Meter
@onready var health_bar: ProgressBar = %Health
@onready var _meter_caption: Label = %MeterCaption
@onready var _controls: Label = %Controls
@onready var _wound: Control = %Wound


func _ready() -> void:
	%Title.text = title
	%Hint.text = hint
	_show_controls(false)
	_fit_window()
	get_viewport().size_changed.connect(_fit_window)
	health_bar.hide()
	if health:
		show_health(health)


func _input(event: InputEvent) -> void:
	if event.is_pressed():
		_show_controls(event is InputEventJoypadButton or event is InputEventJoypadMotion)


## The menu's title would be mixed up with it.
func _notification(what: int) -> void:
	if what in [NOTIFICATION_PAUSED, NOTIFICATION_UNPAUSED] and banner:
		banner.self_modulate.a = float(what == NOTIFICATION_UNPAUSED)


func show_health(of_player: AIHealth) -> void:
	health = of_player
	health_bar.show()
	health_bar.ratio = 1.0
	health.health_changed.connect(_on_health_changed)
	health.damaged.connect(_flash_wound.unbind(2))
	health.died.connect(announce_end.bind("You fell"))


func show_status(bbcode: String) -> void:
	%Board.show()
	status.text = bbcode


func show_meter(caption: String, ratio: float) -> void:
	meter.show()
	meter.ratio = ratio
	_meter_caption.text = caption


func announce(text: String, seconds := 2.0) -> void:
	if _banner_fade:
		_banner_fade.kill()
	banner.text = text
	_banner_fade = create_tween()
	_banner_fade.tween_property(banner, ^"modulate:a", 1.0, 0.2).from(0.0)
	if is_finite(seconds):
		_banner_fade.tween_property(banner, ^"modulate:a", 0.0, 0.4).set_delay(seconds)


func announce_end(text: String) -> void:
	announce("%s\n%s plays again" % [text, "Back" if _uses_gamepad else "R"], INF)


func _fit_window() -> void:
	var is_narrow := get_viewport().get_visible_rect().size.x < WRAPS_BELOW_WIDTH
	%Hint.custom_minimum_size.x = 370.0 if is_narrow else 0.0
	_controls.custom_minimum_size.x = 650.0 if is_narrow else 0.0
	for label: Label in [%Hint, _controls]:
		label.autowrap_mode = TextServer.AUTOWRAP_WORD if is_narrow else TextServer.AUTOWRAP_OFF


func _show_controls(for_gamepad: bool) -> void:
	_uses_gamepad = for_gamepad
	if for_gamepad:
		_controls.text = gamepad_controls + "  ·  Y: debug  ·  Start: more scenes"
	else:
		_controls.text = keyboard_controls + "  ·  F3: debug  ·  Esc: more scenes"


func _on_health_changed(left: float) -> void:
	health_bar.ratio = left / health.max_health


func _flash_wound() -> void:
	create_tween().tween_property(_wound, ^"modulate:a", 0.0, 0.4).from(1.0)
