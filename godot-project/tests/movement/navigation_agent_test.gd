extends "res://tests/support/ways.gd"
## The body's NavigationAgent3D means what it says.


func with_agent(mode, settings = {}):
	var body = Build.capsule()
	body.add_child(Build.with(NavigationAgent3D.new(), settings.merged({name = "Agent"})))
	return walker(mode, {}, START, body)


func test_its_signals_follow_a_walk_across_a_link():
	for mode in MODES:
		var halves = [2, -12].map(func(z): return AABB(Vector3(-5, -1, z), Vector3(10, 1, 10)))
		add(Build.region(halves))
		var ends = {start_position = Vector3(3, 0, 3), end_position = Vector3(3, 0, -3)}
		var link = add(Build.with(NavigationLink3D.new(), ends))
		var brain = with_agent(mode)
		var agent = brain.get_node("../Agent")
		var heard = []
		for title in ["path_changed", "target_reached", "navigation_finished"]:
			agent.connect(title, heard.append.bind(title))
		for title in ["waypoint_reached", "link_reached"]:
			agent.connect(title, heard.append.bind(title).unbind(1))
		var links = record(agent.link_reached)
		await wait(0.2)
		brain.order_move(GOAL)
		await wait(6)
		var expected = ["path_changed", "waypoint_reached", "waypoint_reached", "link_reached"]
		expected += ["waypoint_reached", "target_reached", "navigation_finished"]
		equal(heard, expected, "the signals")
		equal([links[0][1].owner, agent.target_position], [link, GOAL], "the link and the target")
		heard.clear()
		brain.order_move(Vector3(0, 0, -30))
		await wait(2)
		equal(heard, ["path_changed", "waypoint_reached", "navigation_finished"], "those of a miss")
		await clear()


func test_an_order_ends_at_the_target_desired_distance():
	level()
	var brain = with_agent(MODES[1], {target_desired_distance = 3.0})
	brain.order_move(Vector3.ZERO)
	await wait(3)
	equal(brain.get_order_status(), EnemyFSM.ORDER_SUCCEEDED, "how its walk ended")
	between(brain.global_position.z, 2.9, 3.01, "where it stopped")


func test_the_games_avoidance_agents_go_round_an_enemy():
	level()
	var brain = walker(MODES[0], {}, Vector3(0.1, 0, 0))
	var villager = add(Build.with(Node3D.new(), {position = START}))
	var agent = Build.with(NavigationAgent3D.new(), {avoidance_enabled = true})
	villager.add_child(agent)
	agent.target_position = GOAL
	agent.velocity_computed.connect(func(safe): villager.position += safe * TICK)
	var walk = func():
		agent.velocity = villager.position.direction_to(GOAL) * 2
		between(flat_distance(villager.position, brain.global_position), 0.7, 99, "their gap")
	await wait(8, walk)
	between(villager.position.z, -8, -4, "how far the villager got")


func test_velocity_computed_carries_its_velocity():
	level()
	var brain = with_agent(MODES[1], {avoidance_enabled = true})
	var velocities = record(brain.get_node("../Agent").velocity_computed)
	brain.order_move(GOAL)
	await wait(1)
	between(velocities[-1][1].distance_to(Vector3.FORWARD * 4), 0, 0.1, "its error")


func test_a_setting_that_is_ignored_is_named_once():
	level()
	var settings = {simplify_path = true, path_max_distance = 2.0, path_desired_distance = 0.5}
	var brains = [with_agent(MODES[1], settings), with_agent(MODES[1], settings)]
	await wait(3)
	expect_message("it ignores path_max_distance, simplify_path of")
	check("simplify_path" in "".join(brains[0].check_setup()), "the editor warns too")
	brains[0].get_node("../Agent").target_position = GOAL
	await wait(2)
	expect_message("it ignores the target_position")
