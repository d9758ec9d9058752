extends "res://tests/support/demo_case.gd"

var guest


func slowly(condition, seconds, what):
	return await play_until(OS.delay_msec.bind(1), condition, seconds, what)


func join_late():
	var world = add(Build.with(SubViewport.new(), {own_world_3d = true}))
	var copy = load("res://demo/coop/coop.tscn").instantiate()
	get_tree().set_multiplayer(SceneMultiplayer.new(), world.get_path())
	tree_exited.connect(get_tree().set_multiplayer.bind(null, world.get_path()))
	world.add_child(copy)
	await wait(0.1)
	copy.get_node("Session").port = scene.multiplayer.multiplayer_peer.host.get_local_port()
	copy.get_node("%Join").pressed.emit()
	return copy


func test_a_friend_who_joins_late_sees_the_same_fight():
	await open("coop")
	hero = scene.get_node("Players/1")
	hero.health.invulnerable = true
	scene.get_node("Session").port = 0
	await tap(click, pixel_in(scene.get_node("%Host")))
	check("Hosting" in status(), "it hosts")
	scene.get_node("Monster/EnemyFSM").take_damage(9999, null)
	await wait(10)
	var horde = scene.get_node("Horde")
	check(Array(horde.get_positions()).all(func(at): return at.z < -3), "the gate holds the ghouls")
	var door = scene.get_node("Gate/AIDoor")
	await play_until(steer_to.bind(Vector3(0, 0, 2)), func(): return door.is_open, 5, "it opens")
	lean(Vector2.ZERO)
	var deaths = record(horde.enemy_died)
	click(pixel_of(Vector3(0, 1, -3)))
	await until(func(): return deaths.size() > 5, 10, "ghouls are shot")
	click(Vector2.ZERO, false)
	scene.get_node("Ghouls").stop()
	guest = await join_late()
	await slowly(func(): return guest.get_node("Players").get_child_count() == 2, 20, "both play")
	var agree = func(): return guest.get_node("Horde").get_alive_count() == horde.get_alive_count()
	await slowly(agree, 20, "the guest has the ghouls")
	await wait(1, OS.delay_msec.bind(1))
	equal(guest.get_node("Gate").collision_layer, 0, "the layer of the guest's open gate")
	equal(guest.get_node("Monster/EnemyFSM").get_state(), &"dead", "the guest's monster")
	check(brains(guest.get_node("Grunts")).size() > 0, "the guest has the grunts")
