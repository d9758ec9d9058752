@tool
extends "res://tests/editor/editor_case.gd"
## The panel that draws an enemy's states.

const PRESET = "res://addons/enemy_ai/presets/grunt.tres"


func open_panel(brain):
	var root = await open(holding([agent(brain)]))
	plugin().make_bottom_panel_item_visible(plugin().graph_panel)
	await select(root.get_node("Body"))
	return plugin().graph_panel


func drag(panel, from, to):
	var boxes = panel.graph.boxes
	panel.graph.connection_request.emit(boxes[from].name, 0, boxes[to].name, 0)
	await frames()


func own_arrows(panel):
	var own = panel.graph.arrows.filter(func(arrow): return arrow.row >= 0)
	return own.map(func(arrow): return [arrow.from, arrow.to])


func test_a_drag_adds_a_transition_and_undo_takes_it_back():
	var brain = Build.with(EnemyFSM.new(), {profile = load(PRESET)})
	brain.add_child(Build.with(AIState.new(), {name = "RingBell"}))
	var panel = await open_panel(brain)
	var is_chase = func(arrow): return [arrow.from, arrow.to] == [&"idle", &"pursuit"]
	check(panel.graph.arrows.any(is_chase), "it has the built-in transitions")
	await drag(panel, &"", &"ring_bell")
	await drag(panel, &"ring_bell", &"investigate")
	var both = [[&"", &"ring_bell"], [&"ring_bell", &"investigate"]]
	equal(own_arrows(panel), both, "its own arrows")
	equal(load(PRESET).transitions, [], "the rows of the preset")
	equal(
		EditorInterface.get_inspector().get_edited_object().event, &"finished", "what is inspected"
	)
	panel.raise_button.pressed.emit()
	await frames()
	equal(own_arrows(panel), [both[1], both[0]], "the arrows after a move")
	panel.remove_button.pressed.emit()
	await frames()
	equal(own_arrows(panel), [both[0]], "the arrows after a removal")
	for expected in [[both[1], both[0]], both, [both[0]], []]:
		undo()
		await frames()
		equal(own_arrows(panel), expected, "the arrows after an undo")
	equal(panel.enemy.profile.resource_path, PRESET, "its profile")


func test_an_enemy_with_no_profile_gets_one_and_the_panel_empties_when_it_goes():
	var panel = await open_panel(EnemyFSM.new())
	await drag(panel, &"idle", &"flee")
	equal(panel.rows.get_item_text(0), "[0] idle to flee if state_time > 5", "the list")
	EditorInterface.save_scene_as(SCENE, false)
	check('to_state = &"flee"' in FileAccess.get_file_as_string(SCENE), "it is saved")
	EditorInterface.close_scene()
	await frames()
	equal([panel.graph.boxes.size(), panel.rows.item_count], [0, 0], "what is left")
