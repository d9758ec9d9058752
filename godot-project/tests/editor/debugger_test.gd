@tool
extends "res://tests/editor/editor_case.gd"
## Plays a game from the editor, as a user would.

const Flat = preload("res://tests/support/flat.gd")


## The game runs in real time.
func soon(condition, what):
	var deadline = Time.get_ticks_msec() + 30000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(10)
		await frames(1)
	return check(condition.call(), what)


func reveal(control):
	while control is Control:
		control.show()
		control = control.get_parent()


func choose(tab, filter):
	tab.filter.text = filter
	tab.filter.text_changed.emit(filter)
	var rows = tab.list.get_root()
	var is_listed = func():
		return rows.get_child_count() == 1 and filter in rows.get_child(0).get_text(0)
	if await soon(is_listed, "the filter finds " + filter):
		rows.get_child(0).select(0)


func test_the_tab_lists_a_thousand_agents_and_explains_one():
	var target = Build.with(Build.capsule(Vector3(0, 0, 5)), {name = "Hero"})
	target.add_to_group("player", true)
	var calm = Build.with(EnemyProfile.new(), {wander_radius = 0, movement_mode = 1})
	var restless = {idle_time_min = 0, idle_time_max = 0.1, wander_radius = 0.5, target_groups = []}
	var nodes = [Build.level(100, []), target]
	for index in 1000:
		var at = Vector3(index % 40 - 20, 0, -10 - floori(index / 40.0)) * 1.2
		nodes.append(Build.with(Node3D.new(), {position = at, name = "Extra%d" % index}))
		nodes[-1].add_child(Build.with(EnemyFSM.new(), {profile = calm}))
	nodes.append(Build.with(agent(Build.with(EnemyFSM.new(), {profile = calm})), {name = "Sentry"}))
	var pacer = Build.with(EnemyFSM.new(), {profile = Build.with(EnemyProfile.new(), restless)})
	nodes.append(Build.with(agent(pacer, Vector3(20, 0, 20)), {name = "Pacer"}))
	var slam = {attack_name = &"slam", max_range = 30, windup = 999}
	var nap = Build.with(AIStep.new(), {action = AIStep.ACTION_WAIT, wait_time = 999})
	pacer.add_child(Build.with(AIState.new(), {name = "Nap", steps = [nap]}))
	var tired = {to_state = &"nap", condition = "home_distance > 0.2", from_states = ["idle"]}
	pacer.profile.transitions.append(Build.with(AITransition.new(), tired))
	var boss = {attacks = [Build.with(AIAttack.new(), slam)], poise = 40, field_of_view = 360}
	var elite = {variant = load("res://addons/enemy_ai/presets/variants/elite.tres")}
	elite.profile = Build.with(EnemyProfile.new(), boss)
	nodes.append(agent(Build.with(EnemyFSM.new(), elite), Vector3(4, 0, 9)))
	nodes[-1].name = "Boss"
	ResourceSaver.save(Build.pack(holding(nodes)), "res://played.tscn")
	EditorInterface.play_custom_scene("res://played.tscn")
	var debugger = plugin().debugger
	if not await soon(func(): return debugger.get_session(0).is_active(), "the game connects"):
		return
	var tab = debugger.tabs[0]
	await wait(2, OS.delay_msec.bind(16))
	equal(tab.list.get_root().get_child_count(), 0, "the rows while the tab is closed")
	reveal(tab)
	await soon(func(): return tab.count.text == "1003 of 1003 (first 200 shown)", "it lists them")
	await choose(tab, "Sentry")
	for fact in ["Hero is 5.0 m away and outside its field_of_view", "its wander_radius is 0"]:
		await soon(func(): return fact in tab.details.get_parsed_text(), "it says: " + fact)
	await choose(tab, "Boss")
	for fact in ['"slam"', 'variant "elite"', "poise 40 of 40"]:
		await soon(func(): return fact in tab.details.get_parsed_text(), "it says: " + fact)
	await choose(tab, "Pacer")
	await soon(func(): return "wander to idle: arrived" in tab.history.get_parsed_text(), "history")
	for fact in ["steps[0], waiting", "its step does not move it"]:
		await soon(func(): return fact in tab.details.get_parsed_text(), "it says: " + fact)
	EditorInterface.stop_playing_scene()
	await frames()


func test_a_late_tab_goes_back_to_why_and_the_graph_lights_up():
	var row = Build.with(AITransition.new(), {to_state = &"wander", condition = "hour > 9"})
	var settings = {target_groups = [], transitions = [row], movement_mode = 1}
	var profile = Build.with(EnemyProfile.new(), settings.merged(STILL))
	var horde = Build.with(EnemyHorde.new(), {name = "Mob", profile = profile})
	var filler = GDScript.new()
	filler.source_code = "extends EnemyHorde\nfunc _ready(): spawn(Vector3.ONE)\n"
	ResourceSaver.save(filler, "res://filler.gd")
	horde.set_script(load("res://filler.gd"))
	var clock = Build.with(AIClock.new(), {day_length = 24})
	var walker = agent(Build.with(EnemyFSM.new(), {profile = profile}), Vector3(4, 0, 0))
	var root = await open(holding([Build.level(40, []), clock, horde, walker]))
	EditorInterface.play_current_scene()
	var debugger = plugin().debugger
	if not await soon(func(): return debugger.get_session(0).is_active(), "the game connects"):
		return
	var panel = plugin().graph_panel
	plugin().make_bottom_panel_item_visible(panel)
	await select(root.get_node("Body"))
	await soon(func(): return panel.graph.live == {"wander": 1}, "the live state lights up")
	var tab = debugger.tabs[0]
	reveal(tab)
	await wait(1, OS.delay_msec.bind(16))
	debugger.get_session(0).send_message("break", [])
	await soon(debugger.get_session(0).is_breaked, "the editor pauses the game")
	reveal(tab)
	for wanted in ["Body", "#1"]:
		await choose(tab, wanted)
		var why = "idle to wander: transitions[0]: hour > 9"
		await soon(func(): return why in tab.history.get_parsed_text(), wanted + " says why")
		await soon(func(): return "hour = " in tab.details.get_parsed_text(), "it shows the fact")
		tab.timeline.slider.value = 0.5
		var is_at_rest = func(): return ", at rest" in tab.details.get_parsed_text()
		await soon(is_at_rest, wanted + " is shown as it was")
		check("idle" in tab.details.get_parsed_text(), "its state then")
		tab.timeline.now_button.pressed.emit()
		await soon(func(): return not is_at_rest.call(), "it is shown as it is")
	EditorInterface.stop_playing_scene()
	await frames()


func test_the_tab_explains_one_in_2d():
	var body = Flat.enemy(Vector2.ZERO, STILL)
	var hero = Build.with(Flat.body(Vector2(-160, 0)), {name = "Hero"})
	hero.add_to_group("player", true)
	var pair = Build.with(Node2D.new(), {name = "Level"})
	for node in [Build.with(body, {name = "Sentry"}), hero]:
		pair.add_child(node)
	await open(pair)
	EditorInterface.play_current_scene()
	var debugger = plugin().debugger
	if await soon(func(): return debugger.get_session(0).is_active(), "the game connects"):
		var tab = debugger.tabs[0]
		reveal(tab)
		await choose(tab, "Sentry")
		var fact = "Hero is 5.0 m away and outside its field_of_view"
		await soon(func(): return fact in tab.details.get_parsed_text(), "it says: " + fact)
	EditorInterface.stop_playing_scene()
	await frames()
