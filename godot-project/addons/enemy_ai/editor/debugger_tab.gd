@tool
extends HSplitContainer
## Lists the running game's agents, and explains the chosen one.

## What the game should report has changed.
signal wish_changed

const COLUMNS: Array[String] = ["Agent", "State", "Target"]
const NO_CHOICE := "Choose an agent to see what it senses, and why it does what it does."

var filter := LineEdit.new()
var count := Label.new()
var list := Tree.new()
var details := RichTextLabel.new()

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
	details.size_flags_horizontal = SIZE_EXPAND_FILL
	details.size_flags_stretch_ratio = 1.5
	var bar := HBoxContainer.new()
	bar.add_child(filter)
	bar.add_child(count)
	var left := VBoxContainer.new()
	left.size_flags_horizontal = SIZE_EXPAND_FILL
	left.add_child(bar)
	left.add_child(list)
	add_child(left)
	add_child(details)
	visibility_changed.connect(wish_changed.emit)
	details.text = "Run the game to see its agents here."


func get_wish() -> Array:
	return [is_visible_in_tree(), filter.text, _chosen]


func reset() -> void:
	_chosen = 0
	show_report([0, 0, [], {}, []])


## The last report stays, since that is often the one that matters.
func show_stopped() -> void:
	count.text = "Stopped"


func show_report(report: Array) -> void:
	var rows: Array = report[2]
	count.text = "%d of %d" % [report[1], report[0]]
	if rows.size() < report[1]:
		count.text += " (first %d shown)" % rows.size()
	_show_rows(rows)
	_show_details(report[3] as Dictionary, report[4] as Array)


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


func _show_details(facts: Dictionary, transitions: Array) -> void:
	details.clear()
	if facts.is_empty():
		details.add_text("That agent is gone." if _chosen else NO_CHOICE)
		return
	details.push_table(2)
	for heading: String in facts:
		_add_row(heading, str(facts[heading]))
	if transitions.is_empty():
		_add_row("History", "no change of state since this tab was opened")
	for change: Array in transitions:
		_add_row("%.1f s ago" % change[0], "%s to %s: %s" % change.slice(1))
	details.pop()


func _add_row(heading: String, text: String) -> void:
	details.push_cell()
	details.push_color(get_theme_color(&"accent_color", &"Editor"))
	details.add_text(heading + "   ")
	details.pop()
	details.pop()
	details.push_cell()
	details.add_text(text)
	details.pop()


func _choose() -> void:
	_chosen = list.get_selected().get_metadata(0)
	wish_changed.emit()
