@tool
extends "res://tests/editor/editor_case.gd"
## Plays a game from the editor, as a user would.


## The game runs in real time.
func soon(condition, what):
	var deadline = Time.get_ticks_msec() + 30000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		OS.delay_msec(10)
		await frames(1)
	return check(condition.call(), what)


func choose(tab, filter):
	tab.filter.text = filter
	tab.filter.text_changed.emit(filter)
	var is_listed = func():
		return (
			tab.count.text == "1 of 1003" and filter in tab.list.get_root().get_child(0).get_text(0)
		)
	if await soon(is_listed, "the filter finds " + filter):
		tab.list.get_root().get_child(0).select(0)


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
	var ancestor = tab
	while ancestor is Control:
		ancestor.show()
		ancestor = ancestor.get_parent()
	await soon(func(): return tab.count.text == "1003 of 1003 (first 200 shown)", "it lists them")
	await choose(tab, "Sentry")
	for fact in ["Hero is 5.0 m away and outside its field_of_view", "its wander_radius is 0"]:
		await soon(func(): return fact in tab.details.get_parsed_text(), "it says: " + fact)
	await choose(tab, "Boss")
	for fact in ['"slam"', 'variant "elite"', "poise 40 of 40"]:
		await soon(func(): return fact in tab.details.get_parsed_text(), "it says: " + fact)
	await choose(tab, "Pacer")
	await soon(func(): return "wander to idle: arrived" in tab.details.get_parsed_text(), "history")
	EditorInterface.stop_playing_scene()
	await frames()
