@tool
extends EditorDebuggerPlugin
## Gives each debugger session an "Enemy AI" tab, and carries its messages.

const Tab := preload("debugger_tab.gd")
const GraphPanel := preload("graph_panel.gd")

var tabs: Dictionary[int, Tab] = {}
var graph_panel: GraphPanel


func _has_capture(channel: String) -> bool:
	return channel == "enemy_ai"


func _setup_session(session_id: int) -> void:
	var session := get_session(session_id)
	var tab := Tab.new()
	tabs[session_id] = tab
	tab.wish_changed.connect(_send_wish.bind(session_id))
	session.started.connect(tab.reset)
	session.stopped.connect(tab.show_stopped)
	session.stopped.connect(graph_panel.graph.light.bind({}))
	graph_panel.wish_changed.connect(_send_wish.bind(session_id))
	session.add_session_tab(tab)


func _capture(message: String, data: Array, session_id: int) -> bool:
	if message == "enemy_ai:hello":
		_send_wish(session_id)
	elif message == "enemy_ai:states":
		graph_panel.graph.light(data[0] as Dictionary)
	else:
		tabs[session_id].show_report(data)
	return true


func remove_tabs() -> void:
	for session_id in tabs:
		if is_instance_valid(tabs[session_id]):
			get_session(session_id).remove_session_tab(tabs[session_id])
	tabs.clear()


func _send_wish(session_id: int) -> void:
	if session_id in tabs and get_session(session_id).is_active():
		var wish := tabs[session_id].get_wish() + graph_panel.get_wish()
		get_session(session_id).send_message("enemy_ai:watch", wish)
