@tool
extends HSplitContainer
## Shows the states and transitions of the selected enemy, and edits those of its profile.

## What the game should report has changed.
signal wish_changed

const StateGraph := preload("state_graph.gd")
const Gizmos := preload("gizmos.gd")
## In the order in which they go round the graph. A state that a row names is added.
const USUAL_STATES: Array[StringName] = [
	StateGraph.ANY,
	&"idle",
	&"wander",
	&"patrol",
	&"returning",
	&"investigate",
	&"pursuit",
	&"attack",
	&"flee"
]
const HINT := (
	"Drag from the right dot of a state to the left dot of another to add a transition."
	+ " Click a state to read its built-in ones."
)

var undo_redo: EditorUndoRedoManager
## An EnemyFSM or an EnemyHorde.
var enemy: Node
var graph := StateGraph.new()
var rows := ItemList.new()
var remove_button := Button.new()
var raise_button := Button.new()

var _title := Label.new()
var _shown := []


func _init() -> void:
	custom_minimum_size.y = 300.0 * EditorInterface.get_editor_scale()
	graph.size_flags_horizontal = SIZE_EXPAND_FILL
	graph.size_flags_stretch_ratio = 3.0
	graph.transition_drawn.connect(add_transition)
	rows.size_flags_vertical = SIZE_EXPAND_FILL
	rows.auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	rows.allow_reselect = true
	rows.item_selected.connect(_inspect)
	raise_button.text = "Move Up"
	raise_button.tooltip_text = "The first transition that fits is taken."
	raise_button.pressed.connect(_raise_selected)
	remove_button.text = "Remove"
	remove_button.pressed.connect(_remove_selected)
	_title.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	var buttons := HBoxContainer.new()
	buttons.add_child(raise_button)
	buttons.add_child(remove_button)
	var side := VBoxContainer.new()
	side.size_flags_horizontal = SIZE_EXPAND_FILL
	for child: Control in [_title, rows, buttons]:
		side.add_child(child)
	add_child(graph)
	add_child(side)
	visibility_changed.connect(wish_changed.emit)


## The graph depends on a profile and on other nodes, so it is read afresh and compared.
func _process(_delta: float) -> void:
	if is_visible_in_tree():
		_follow_selection()
		_refresh()


## The file of the open scene and the path in it, by which the game finds its copies of the enemy.
func get_wish() -> Array:
	var root := EditorInterface.get_edited_scene_root()
	if not (is_visible_in_tree() and enemy and enemy.is_inside_tree() and root):
		return []
	return [root.scene_file_path, root.get_path_to(enemy)]


func add_transition(from: StringName, to: StringName) -> void:
	var row := AITransition.new()
	row.from_states = [from] if from else []
	row.to_state = to
	# With neither an event nor a condition, it would be taken at once.
	if from and _own_states().has(from):
		row.event = &"finished"
	else:
		row.condition = "state_time > 5"
	var all := _transitions()
	all.append(row)
	_change("Add Transition", all)
	_inspect(all.size() - 1)


func _follow_selection() -> void:
	var found: Node = enemy if is_instance_valid(enemy) and enemy.is_inside_tree() else null
	for selected: Node in EditorInterface.get_selection().get_selected_nodes().slice(0, 1):
		var near := [selected, selected.get_parent()] + Array(selected.get_children())
		var enemies := near.filter(
			func(it: Node) -> bool: return it.has_method(&"get_transitions")
		)
		found = enemies[0] if enemies else found
	if not is_same(found, enemy):
		enemy = found
		graph.light({})
		wish_changed.emit()


func _refresh() -> void:
	var arrows: Array[Dictionary] = []
	var states: Array[StringName] = []
	if enemy:
		arrows = enemy.call(&"get_transitions")
		var named := arrows.map(func(arrow: Dictionary) -> StringName: return arrow.to)
		named += arrows.map(func(arrow: Dictionary) -> StringName: return arrow.from)
		for state: StringName in Array(USUAL_STATES) + Array(_own_states()) + named:
			if state not in states:
				states.append(state)
	var texts := _transitions().map(_describe)
	if [states, arrows, texts] != _shown:
		_shown = [states, arrows, texts]
		graph.show_states(states, arrows)
		_title.text = HINT if enemy else "Select an EnemyFSM or an EnemyHorde."
		_list(texts)
	remove_button.disabled = not rows.is_anything_selected()
	raise_button.disabled = remove_button.disabled or rows.is_selected(0)


func _list(texts: Array) -> void:
	var selected := rows.get_selected_items()
	rows.clear()
	for index in texts.size():
		rows.add_item("[%d] %s" % [index, texts[index]])
		if index in selected:
			rows.select(index)


static func _describe(row: AITransition) -> String:
	if row == null:
		return "empty"
	var from := ", ".join(row.from_states) if row.from_states else "any state"
	var event := " on " + row.event if row.event else ""
	var condition := " if " + row.condition.left(256) if row.condition else ""
	return "%s to %s%s%s" % [from, row.to_state, event, condition]


func _own_states() -> Array[StringName]:
	var names: Array[StringName] = []
	for state: AIState in enemy.find_children("*", "AIState", false, false):
		names.append(
			state.state_name if state.state_name else StringName(state.name.to_snake_case())
		)
	return names


## A copy, so that the list before an edit can be put back.
func _transitions() -> Array[AITransition]:
	var all: Array[AITransition] = []
	var profile: EnemyProfile = enemy.get(&"profile") if enemy else null
	if profile:
		all.assign(profile.transitions)
	return all


func _inspect(index: int) -> void:
	_refresh()
	rows.select(index)
	if _transitions()[index]:
		EditorInterface.inspect_object(_transitions()[index], "", true)


func _raise_selected() -> void:
	var index := rows.get_selected_items()[0]
	var all := _transitions()
	all.insert(index - 1, all.pop_at(index))
	_change("Move Transition", all)
	rows.select(index - 1)


func _remove_selected() -> void:
	var all := _transitions()
	all.remove_at(rows.get_selected_items()[0])
	_change("Remove Transition", all)


func _change(title: String, transitions: Array[AITransition]) -> void:
	var profile: EnemyProfile = enemy.get(&"profile")
	undo_redo.create_action(title, UndoRedo.MERGE_DISABLE, enemy)
	if profile and not profile.resource_path.begins_with(Gizmos.ADDON_FOLDER):
		undo_redo.force_fixed_history()
		undo_redo.add_do_property(profile, &"transitions", transitions)
		undo_redo.add_undo_property(profile, &"transitions", _transitions())
	else:
		var own: EnemyProfile = (profile as Resource).duplicate() if profile else EnemyProfile.new()
		own.transitions = transitions
		undo_redo.add_do_property(enemy, &"profile", own)
		undo_redo.add_undo_property(enemy, &"profile", profile)
	undo_redo.commit_action()
