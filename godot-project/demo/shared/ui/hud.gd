extends CanvasLayer
## What every scene shows: a title, a line to try, the controls, a status, and two bars.

enum Device { KEYBOARD, GAMEPAD, TOUCH }

const TouchControls := preload("res://demo/shared/ui/touch_controls.gd")
const WRAPS_BELOW_WIDTH := 900.0

@export var title := ""
@export var hint := ""
@export var keyboard_controls := ""
@export var gamepad_controls := ""
@export var touch_controls := "Stick: move"
## The text of each action that has a button on a touch screen.
@export var touch_buttons: Dictionary[StringName, String] = {}
## The player's, in scenes where they can be hurt.
@export var health: AIHealth

var _banner_fade: Tween
var _device := Device.KEYBOARD

@onready var status: RichTextLabel = %Status
@onready var banner: Label = %Banner
@onready var meter: ProgressBar = %Meter
@onready var health_bar: ProgressBar = %Health
@onready var _meter_caption: Label = %MeterCaption
@onready var _controls: Label = %Controls
@onready var _wound: Control = %Wound
@onready var _touch: TouchControls = %Touch


func _ready() -> void:
	%Title.text = title
	%Hint.text = hint
	for action in touch_buttons:
		_touch.add_button(action, touch_buttons[action])
	_touch.add_button(&"menu", "Menu")
	_show_controls(Device.TOUCH if DisplayServer.is_touchscreen_available() else Device.KEYBOARD)
	_fit_window()
	get_viewport().size_changed.connect(_fit_window)
	health_bar.hide()
	if health:
		show_health(health)


func _input(event: InputEvent) -> void:
	if not event.is_pressed() or event.device == InputEvent.DEVICE_ID_EMULATION:
		return
	if event is InputEventJoypadButton or event is InputEventJoypadMotion:
		_show_controls(Device.GAMEPAD)
	elif event is InputEventScreenTouch:
		_show_controls(Device.TOUCH)
	elif event is InputEventKey or event is InputEventMouse:
		_show_controls(Device.KEYBOARD)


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
	var ways: Array[String] = ["R plays again", "Back plays again", "Restart is in the menu"]
	announce("%s\n%s" % [text, ways[_device]], INF)


func _fit_window() -> void:
	var is_narrow := get_viewport().get_visible_rect().size.x < WRAPS_BELOW_WIDTH
	%Hint.custom_minimum_size.x = 370.0 if is_narrow else 0.0
	_controls.custom_minimum_size.x = 650.0 if is_narrow else 0.0
	for label: Label in [%Hint, _controls]:
		label.autowrap_mode = TextServer.AUTOWRAP_WORD if is_narrow else TextServer.AUTOWRAP_OFF


func _show_controls(device: Device) -> void:
	_device = device
	_touch.visible = device == Device.TOUCH
	match device:
		Device.KEYBOARD:
			_controls.text = keyboard_controls + "  ·  F3: debug  ·  Esc: more scenes"
		Device.GAMEPAD:
			_controls.text = gamepad_controls + "  ·  Y: debug  ·  Start: more scenes"
		Device.TOUCH:
			_controls.text = touch_controls


func _on_health_changed(left: float) -> void:
	health_bar.ratio = left / health.max_health


func _flash_wound() -> void:
	create_tween().tween_property(_wound, ^"modulate:a", 0.0, 0.4).from(1.0)
