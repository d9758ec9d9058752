@tool
extends HSplitContainer
## Lists the running game's agents, and explains the chosen one, now and in its past.

## What the game should report has changed.
signal wish_changed

const Timeline := preload("timeline.gd")
const COLUMNS: Array[String] = ["Agent", "State", "Target"]
const NO_CHOICE := "Choose an agent to see what it senses, and why it does what it does."

var filter := LineEdit.new()
var count := Label.new()
var list := Tree.new()
var details := RichTextLabel.new()
var history := RichTextLabel.new()
var timeline := Timeline.new()

var _chosen := 0


func _init() -> void:
	name = "Enemy AI"
	filter.placeholder_text = "Filter by name, state or target"
	filter.clear_button_enabled = true
	filter.size_flags_horizontal = SIZE_EXPAND_FILL
	filter.text_changed.connect(wish_changed.emit.unbind(1))
	list.columns = COLUMNS.size()
	list.column_titles_visible = true
	list.hide_root = true
	list.hide_folding = true
	list.select_mode = Tree.SELECT_ROW
	list.size_flags_vertical = SIZE_EXPAND_FILL
	list.item_selected.connect(_choose)
	list.create_item()
	for column in COLUMNS.size():
		list.set_column_title(column, COLUMNS[column])
		list.set_column_title_alignment(column, HORIZONTAL_ALIGNMENT_LEFT)
	history.meta_underlined = false
	history.meta_clicked.connect(timeline.go_to)
	timeline.moment_changed.connect(wish_changed.emit)
	timeline.hide()
	var texts := HSplitContainer.new()
	texts.size_flags_vertical = SIZE_EXPAND_FILL
	for text: RichTextLabel in [details, history]:
		text.size_flags_horizontal = SIZE_EXPAND_FILL
		texts.add_child(text)
	var right := VBoxContainer.new()
	right.size_flags_horizontal = SIZE_EXPAND_FILL
	right.size_flags_stretch_ratio = 2.5
	right.add_child(timeline)
	right.add_child(texts)
	var bar := HBoxContainer.new()
	bar.add_child(filter)
	bar.add_child(count)
	var left := VBoxContainer.new()
	left.size_flags_horizontal = SIZE_EXPAND_FILL
	left.add_child(bar)
	left.add_child(list)
	add_child(left)
	add_child(right)
	visibility_changed.connect(wish_changed.emit)
	details.text = "Run the game to see its agents here."


func get_wish() -> Array:
	return [is_visible_in_tree(), filter.text, _chosen, timeline.moment]


func reset() -> void:
	_chosen = 0
	timeline.moment = null
	show_report([0, 0, [], {}, {}])


## The last report stays, since that is often the one that matters.
func show_stopped() -> void:
	count.text = "Stopped"


func show_report(report: Array) -> void:
	var rows: Array = report[2]
	count.text = "%d of %d" % [report[1], report[0]]
	if rows.size() < report[1]:
		count.text += " (first %d shown)" % rows.size()
	_show_rows(rows)
	var past: Dictionary = report[4]
	timeline.show_past(past)
	_show_details(past.get("then", report[3]) as Dictionary)
	_show_history(past)


## Items are reused, so that the list keeps its scroll position.
func _show_rows(rows: Array) -> void:
	var root := list.get_root()
	while root.get_child_count() > rows.size():
		root.get_child(-1).free()
	list.set_block_signals(true)
	list.deselect_all()
	for index in rows.size():
		var item := root.get_child(index) if index < root.get_child_count() else root.create_child()
		item.set_metadata(0, rows[index][0])
		for column in COLUMNS.size():
			item.set_text(column, str(rows[index][column + 1]))
		if rows[index][0] == _chosen:
			item.select(0)
	list.set_block_signals(false)


func _show_details(facts: Dictionary) -> void:
	details.clear()
	if facts.is_empty():
		details.add_text("That agent is gone." if _chosen else NO_CHOICE)
		return
	details.push_table(2)
	for heading: String in facts:
		_add_row(details, heading, str(facts[heading]))
	details.pop()


## The newest first. A click goes to that moment, and what comes after the moment is dimmed.
func _show_history(past: Dictionary) -> void:
	history.clear()
	if past.is_empty():
		return
	if not past.entries:
		history.add_text("Its state and its target have never changed.")
	history.push_table(2)
	for entry: Array in past.entries:
		var is_later: bool = timeline.moment != null and entry[0] > timeline.moment
		var age := "%.1f s ago" % (past.now - entry[0])
		_add_row(history, age, str(entry[2]), entry[0], 0.4 if is_later else 1.0)
	history.pop()


func _add_row(
	label: RichTextLabel, heading: String, text: String, moment: Variant = null, alpha := 1.0
) -> void:
	for cell: Array in [[heading + "   ", &"accent_color"], [text, &"font_color"]]:
		label.push_cell()
		label.push_context()
		label.push_color(Color(get_theme_color(cell[1] as StringName, &"Editor"), alpha))
		if moment != null:
			label.push_meta(moment)
		label.add_text(str(cell[0]))
		label.pop_context()
		label.pop()


func _choose() -> void:
	timeline.moment = null
	_chosen = list.get_selected().get_metadata(0)
	wish_changed.emit()
