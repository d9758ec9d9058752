@tool
extends HBoxContainer
## A slider through the past of the chosen agent, with a mark for each entry of its history.

signal moment_changed

const MARK_COLOURS := {
	state = Color(1.0, 0.85, 0.2), target = Color(0.3, 0.9, 0.4), attack = Color(1.0, 0.25, 0.2)
}

var slider := HSlider.new()
var age := Label.new()
var now_button := Button.new()
## In seconds of the agent's life, or null for now.
var moment: Variant

var _entries := []


func _init() -> void:
	slider.step = 0.0
	slider.size_flags_horizontal = SIZE_EXPAND_FILL
	slider.size_flags_vertical = SIZE_FILL
	slider.tooltip_text = "Drag back to see where it was and what it sensed, here and in the game."
	slider.value_changed.connect(go_to)
	slider.draw.connect(_draw_marks)
	age.custom_minimum_size.x = 90.0 * EditorInterface.get_editor_scale()
	now_button.text = "Now"
	now_button.pressed.connect(go_to.bind(null))
	for child: Control in [slider, age, now_button]:
		add_child(child)


func go_to(time: Variant) -> void:
	moment = time
	moment_changed.emit()


func show_past(past: Dictionary) -> void:
	visible = not past.is_empty()
	if visible:
		_entries = past.entries
		slider.set_block_signals(true)
		slider.max_value = past.now
		slider.min_value = past.start
		slider.value = past.now if moment == null else moment
		slider.set_block_signals(false)
		slider.queue_redraw()
		age.text = "" if moment == null else "%.1f s ago" % (slider.max_value - slider.value)
		now_button.disabled = moment == null


func _draw_marks() -> void:
	var margin := slider.get_theme_icon(&"grabber").get_width() / 2.0
	var span := maxf(slider.max_value - slider.min_value, 0.001)
	for entry: Array in _entries:
		var share: float = (entry[0] - slider.min_value) / span
		var x := lerpf(margin, slider.size.x - margin, clampf(share, 0.0, 1.0))
		var colour: Color = MARK_COLOURS[entry[1]]
		slider.draw_line(Vector2(x, 0.0), Vector2(x, slider.size.y * 0.3), colour, 2.0)
