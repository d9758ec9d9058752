extends "res://tests/support/side_case.gd"
## Chases through generated levels, checked against a search that uses the engine's physics.

const JumpSearch = preload("res://tests/support/jump_search.gd")
const SIZES = [Vector2(20, 28), Vector2(14, 14), Vector2(26, 50), Vector2(40, 24)]


func _exit_tree():
	super()
	Engine.physics_ticks_per_second = 60


func has_way(size, settings):
	var search = add(Flat.body(Vector2.ZERO, size, JumpSearch.new()))
	search.collision_layer = 0
	search.size = size
	search.rise = settings.jump_height * 32
	search.drop = settings.drop_height * 32
	search.distance = settings.jump_distance * 32
	await wait(TICK * 2)
	return search.has_way(at("E", size), at("P", size))


## "arrived", "no way", or what went wrong.
func chase(number):
	var random = Build.with(RandomNumberGenerator.new(), {seed = number})
	var size = SIZES[random.randi() % SIZES.size()]
	var settings = {
		jump_height = random.randi_range(2, 4),
		drop_height = random.randi_range(4, 9),
		jump_distance = random.randi_range(3, 5),
		run_speed = random.randi_range(3, 7),
		attack_range = 0.5,
	}
	var rate = [30, 60, 120][number % 3]
	Engine.physics_ticks_per_second = rate
	stage(Side.generated(random))
	var it = either(number % 4 == 3, at("E", size), settings, size)
	var hits = record(it.node.attack_hit)
	var last = [it.place.call(), 0]
	var trouble = "it is still under way"
	for tick in rate * 60:
		await get_tree().physics_frame
		var place = it.place.call()
		last = last if place == last[0] else [place, tick]
		if place.y > rows.size() * 32 or is_in_wall(place, size):
			return "it is in a wall or a pit at %s" % (place / 32)
		if hits or tick - last[1] > rate:
			trouble = ""
			break
	Engine.physics_ticks_per_second = 60
	if hits or trouble:
		return trouble if trouble else "arrived"
	it.node.queue_free()
	return "it stopped at %s" % (last[0] / 32) if await has_way(size, settings) else "no way"


func test_every_chaser_arrives_where_physics_finds_a_way():
	var outcomes = []
	for number in 500 if is_full_run() else 24:
		outcomes.append(await chase(number))
		var level = "\n".join(rows)
		check(outcomes[-1] in ["arrived", "no way"], "%d: %s\n%s" % [number, outcomes[-1], level])
		await clear()
	progress("%d arrived, %d had no way" % ["arrived", "no way"].map(outcomes.count))
	check(outcomes.count("arrived") > outcomes.size() / 2, "most levels have a way")


func test_the_search_itself_finds_jumps_and_knows_its_limits():
	stage(["      P  ", "     --- ", "         ", "E     ## ", "##   ####"])
	check(await has_way(BODY, JUMPER.merged({jump_distance = 4}, true)), "with jumps of 4 m")
	check(not await has_way(BODY, JUMPER.merged({jump_distance = 2}, true)), "not with 2 m")
