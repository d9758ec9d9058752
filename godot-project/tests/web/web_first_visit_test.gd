extends "res://tests/web/web_case.gd"
## It leaves saves for the second visit.

## In milliseconds. The browser stores a file some time after it is written.
const STORING_TIME = 3000


func test_enemies_chase_hit_and_die_and_the_game_is_saved():
	for title in GAMES:
		await open(title)
		await wait(3)
		var brains = living(title)
		var deaths = record(brains[1].died)
		var hits = record(brains[0].attack_hit)
		var start = brains[0].global_position
		brains[0].take_damage(MARK, hero)
		await until(func(): return not hits.is_empty(), 30, "one hits the player in " + title)
		check(brains[0].global_position.distance_to(start) > 2, "it has come for that")
		check(hero.health.health < hero.health.max_health, "the player is hurt")
		brains[1].take_damage(1000, hero)
		await wait(0.3)
		equal(deaths.size(), 1, "the deaths")
		await picture(title + "_saved")
		equal(AIServer.save_to_file(scene, SAVE % title), OK, "the result of saving")
	var end = Time.get_ticks_msec() + STORING_TIME
	# A game that saves all the time must not keep it from that.
	while Time.get_ticks_msec() < end:
		AIServer.save_to_file(scene, SAVE % GAMES.keys()[-1])
		await get_tree().process_frame
