extends "res://tests/support/case.gd"
## A hostile player against every preset that moves, on cluttered levels. PLAYTEST_SEEDS chooses
## the seeds, as in "5000-5100". A failure is shrunk, and saved as a scene in target/playtest.
## PLAYTEST_SHRINKS=0 turns that off, and PLAYTEST_TRACE=1 prints where everyone is.

const Plan = preload("res://tests/support/playtest/plan.gd")
const Game = preload("res://tests/support/playtest/game.gd")
const MOST_SHRUNK = 5
## Rare situations, each of another kind.
const RARE_SEEDS = [
	169, 10034, 10041, 10138, 10463, 10785, 10971, 11079, 11309, 11918, 20507, 21687, 31721,
	60935, 61690, 1000011, 1000160, 1000201, 1000226
]


func test_no_trick_breaks_an_enemy():
	var map = get_world_3d().navigation_map
	await preload("res://bench/level.gd").stop_building_on_threads(map)
	var chosen = OS.get_environment("PLAYTEST_SEEDS").split("-", false)
	var seeds = range(2000 if is_full_run() else Plan.presets().size() * 3) + RARE_SEEDS
	var count = 600 if is_full_run() else Plan.SPECIALISTS.size() * 2
	seeds += range(Plan.FIRST_SPECIALIST_SEED, Plan.FIRST_SPECIALIST_SEED + count)
	seeds = range(int(chosen[0]), int(chosen[-1]) + 1) if chosen else seeds
	var broken = 0
	for plan_seed in seeds:
		var plan = Plan.new().draw(plan_seed)
		var fault = await play(plan)
		if not check(fault.is_empty(), "seed %d: %s" % [plan_seed, fault]):
			broken += 1
			print("seed %d, %s as %s, %s: %s" % [plan_seed, plan.preset, plan.form, plan.ending, fault])
			if broken <= MOST_SHRUNK and OS.get_environment("PLAYTEST_SHRINKS") != "0":
				await report(await shrunk(plan, fault[0]))
		if plan_seed % 200 == 199:
			progress("seed %d, with %d broken" % [plan_seed, broken])
	NavigationServer3D.map_set_use_async_iterations(map, true)


## The rule that it breaks and how, or nothing.
func play(plan):
	var game = add(Game.new(plan))
	if await game.set_up():
		await game.play()
	var fault = [game.broken, game.details] if game.broken else []
	await clear()
	return fault


func shrunk(plan, rule):
	for smaller in Plan.smaller(plan):
		if rule in await play(smaller):
			return await shrunk(smaller, rule)
	return plan


func report(plan):
	print("  shrunk to %s: %s" % [plan, await play(plan)])
	var game = add(Game.new(plan))
	await game.set_up()
	var folder = OS.get_environment("ENEMY_AI_ROOT").path_join("target/playtest")
	DirAccess.make_dir_recursive_absolute(folder)
	remove_child(game)
	game.set_script(null)
	game.get_child(0).set_script(null)
	ResourceSaver.save(Build.pack(game), folder.path_join("%d.tscn" % plan.seed))
	await clear()
