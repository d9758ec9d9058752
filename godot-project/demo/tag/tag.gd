extends Node3D
## Times each rabbit. Its clock runs only while it flees, so the order of the hunt is no matter.

const Effects := preload("res://demo/shared/effects/effects.gd")
const Hud := preload("res://demo/shared/ui/hud.gd")

var survival_times: Dictionary[FleeBrain, float] = {}

var _caught := 0

@onready var _effects: Effects = $Effects
@onready var _hud: Hud = $HUD


func _ready() -> void:
	for brain: FleeBrain in $Rabbits.find_children("*", "FleeBrain"):
		survival_times[brain] = 0.0
		brain.died.connect(_on_caught.bind(brain))


func _physics_process(delta: float) -> void:
	var lines := PackedStringArray()
	for brain in survival_times:
		if brain.get_state() == &"flee":
			survival_times[brain] += delta
		lines.append(_describe(brain))
	_hud.show_status("\n".join(lines))


func _describe(brain: FleeBrain) -> String:
	var tag: Label3D = brain.get_node(^"../NameTag")
	var caught := ", caught at" if brain.get_state() == &"dead" else ""
	var parts := [tag.modulate.to_html(), tag.text, caught, survival_times[brain]]
	return "[color=#%s]%s[/color]%s  %.1f s" % parts


func _on_caught(brain: FleeBrain) -> void:
	_caught += 1
	_effects.play(&"chime")
	_effects.ripple(brain.global_position, 3.0)
	if _caught == survival_times.size():
		_hud.announce_end("You caught them all")
	else:
		_hud.announce("%s lasted %.1f s" % [brain.get_parent().name, survival_times[brain]])
