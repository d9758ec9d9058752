@tool
extends GraphEdit
## Draws states round an oval, and transitions as arrows between them.

## An empty `from` is any state.
signal transition_drawn(from: StringName, to: StringName)

const ANY := &""
const OWN_COLOUR := Color(1.0, 0.75, 0.25)
const LIVE_COLOUR := Color(0.2, 0.62, 0.3)
## In pixels, at an editor scale of 1.
const ARROW_LENGTH := 11.0
const LANE_WIDTH := 7.0
const LEAST_RADII := Vector2(330, 120)

## By the name of the state.
var boxes: Dictionary[StringName, GraphNode] = {}
## As get_transitions() returns them.
var arrows: Array[Dictionary] = []
## From the name of a state to the number who are in it, in the running game.
var live := {}

var _canvas := Control.new()
var _scale := EditorInterface.get_editor_scale()


func _init() -> void:
	show_menu = false
	minimap_enabled = false
	snapping_enabled = false
	show_grid = false
	_canvas.mouse_filter = MOUSE_FILTER_IGNORE
	_canvas.draw.connect(_draw_arrows)
	add_child(_canvas)
	connection_request.connect(_on_connection_request)
	resized.connect(_arrange)


## Boxes can be dragged, and the view panned and zoomed.
func _process(_delta: float) -> void:
	if is_visible_in_tree():
		_canvas.queue_redraw()


func show_states(states: Array[StringName], transitions: Array[Dictionary]) -> void:
	arrows = transitions
	if states != boxes.keys():
		for box: GraphNode in boxes.values():
			remove_child(box)
			box.queue_free()
		boxes.clear()
		for state in states:
			boxes[state] = _make_box(state)
			add_child(boxes[state], true)
		_arrange()
	for state in boxes:
		var is_used := func(it: Dictionary) -> bool: return state in [it.from, it.to]
		boxes[state].modulate.a = 1.0 if state == ANY or arrows.any(is_used) else 0.5
	light(live)


func light(counts: Dictionary) -> void:
	live = counts
	var lit := get_theme_stylebox(&"panel", &"GraphNode").duplicate() as StyleBox
	lit.set(&"bg_color", LIVE_COLOUR)
	for state in boxes:
		var count: int = counts.get(String(state), 0)
		var label := boxes[state].get_child(0) as Label
		label.text = (
			(String(state) if state else "any state") + (" (%d)" % count if count > 1 else "")
		)
		for style: StringName in [&"panel", &"panel_selected"]:
			if count:
				boxes[state].add_theme_stylebox_override(style, lit)
			else:
				boxes[state].remove_theme_stylebox_override(style)


func _make_box(state: StringName) -> GraphNode:
	var box := GraphNode.new()
	box.set_meta(&"state", state)
	box.get_titlebar_hbox().get_child(0, true).set(&"visible", false)
	for style: StringName in [&"titlebar", &"titlebar_selected"]:
		box.add_theme_stylebox_override(style, StyleBoxEmpty.new())
	var label := Label.new()
	label.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	box.add_child(label)
	box.set_slot(0, state != ANY, 0, OWN_COLOUR, state != &"dead", 0, OWN_COLOUR)
	return box


func _arrange() -> void:
	var radii := (size / 2.0 - Vector2(90, 34) * _scale).max(LEAST_RADII * _scale)
	var count := boxes.size()
	for index in count:
		# Equal angles would crowd the two ends of a flat oval.
		var angle := TAU * index / count
		var place := Vector2.from_angle(PI + angle + sin(2.0 * angle) * 0.22) * radii
		var box: GraphNode = boxes.values()[index]
		box.position_offset = place - Vector2(50, 20) * _scale
	zoom = clampf((size / (radii + Vector2(90, 34) * _scale)).x / 2.0, 0.5, 1.0)
	set_deferred(&"scroll_offset", size / -2.0)


func _on_connection_request(from: StringName, _from_port: int, to: StringName, _port: int) -> void:
	var states := [from, to].map(
		func(box: String) -> StringName: return get_node(box).get_meta(&"state")
	)
	transition_drawn.emit(states[0], states[1])


func _draw_arrows() -> void:
	var lanes := {}
	for arrow in arrows:
		var pair := [arrow.from, arrow.to]
		if arrow.from in boxes and arrow.to in boxes and (arrow.row >= 0 or pair not in lanes):
			lanes[pair] = lanes.get(pair, 0) + 1
			_draw_arrow(arrow, lanes[pair] as int)


func _draw_arrow(arrow: Dictionary, lane: int) -> void:
	var from := _rect_of(boxes[arrow.from])
	var to := _rect_of(boxes[arrow.to])
	var way := from.get_center().direction_to(to.get_center())
	var side := way.orthogonal() * LANE_WIDTH * _scale * (lane - 0.5)
	var start := _edge(from, way) + side
	var end := _edge(to, -way) + side
	if from == to:
		way = Vector2.DOWN
		end = from.position + Vector2(from.size.x * 0.2 * lane, 0.0)
		start = end - way * ARROW_LENGTH * 2.5 * _scale
	var is_own: bool = arrow.row >= 0
	var is_chosen := boxes[arrow.from].selected
	var colour := get_theme_color(&"font_color", &"Editor")
	colour = OWN_COLOUR if is_own else Color(colour, 0.9 if is_chosen else 0.2)
	var back := -way * ARROW_LENGTH * _scale
	_canvas.draw_line(start, end + back * 0.8, colour, _scale * (2.0 if is_own else 1.0), true)
	_canvas.draw_colored_polygon([end, end + back.rotated(0.4), end + back.rotated(-0.4)], colour)
	if is_own or is_chosen:
		_draw_label(
			str(arrow.reason).trim_prefix("transitions"), start.lerp(end, 0.45 / lane), colour
		)


func _draw_label(text: String, centre: Vector2, colour: Color) -> void:
	var font := get_theme_default_font()
	var font_size := roundi(12 * _scale)
	text = text if text.length() <= 48 else text.left(45) + "..."
	var extent := font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size)
	var corner := centre - extent / 2.0
	var paper := get_theme_color(&"dark_color_2", &"Editor")
	_canvas.draw_rect(Rect2(corner, extent).grow(2.0), Color(paper, 0.9))
	corner.y += font.get_ascent(font_size)
	_canvas.draw_string(font, corner, text, HORIZONTAL_ALIGNMENT_LEFT, -1, font_size, colour)


static func _rect_of(box: GraphNode) -> Rect2:
	return box.get_rect().grow(3.0)


## Where a line from the middle leaves it.
static func _edge(rect: Rect2, way: Vector2) -> Vector2:
	var reach := rect.size / 2.0 / way.abs().maxf(0.001)
	return rect.get_center() + way * minf(reach.x, reach.y)
