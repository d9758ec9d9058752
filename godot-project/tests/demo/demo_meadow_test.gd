extends "res://tests/support/demo_case.gd"


func test_a_monster_roams_until_hit_and_the_lock_lets_go():
	await open("meadow")
	var lock = scene.get_node("TargetLock")
	var roams = func(brain): return brain.get_state() == &"wander"
	await until(func(): return brains().any(roams), 5, "a monster roams")
	await wait(2)
	check("Angry 0" in status(), "none minds the player")
	await tap(pad, JOY_BUTTON_LEFT_SHOULDER)
	var brain = lock.brain
	if not check(brain != null and lock.visible and hud.meter.visible, "one is locked"):
		return
	await tap(key, KEY_TAB)
	equal(lock.brain, null, "the lock after a second press")
	await tap(key, KEY_TAB)
	brain = lock.brain
	axis(JOY_AXIS_TRIGGER_RIGHT, 1)
	await until(func(): return brain.get_current_target() == hero, 3, "it turns on the player")
	await until_state(brain, &"dead", 6)
	await wait(0.1)
	check(lock.brain == null and not lock.visible and not hud.meter.visible, "the lock lets go")
	equal(hero.aim.locked_target, null, "what the player aims at")
	check("Roaming 4" in status(), "the others are still at peace")
