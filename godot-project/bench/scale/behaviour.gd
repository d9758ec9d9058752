extends "res://bench/scale/stage.gd"
## Transitions and spots in large numbers.

## None of them ever holds, so each is read in full, and all hordes do the same walking.
const CONDITIONS: Array[String] = [
	"health < 0.3 and target_distance > 5",
	"hour >= 22 or hour < 6",
	"has_target and target_health < 0",
	"state_time > 900 and not sees_target",
	"target_distance < 0 or is_scared",
]


func chase(count: int, has_rows: int, counts_allies: int) -> Dictionary:
	await add_level(900.0)
	add_camera()
	add_target(Vector3.ZERO)
	AIServer.set_fact(&"hour", 12)
	AIServer.set_fact(&"is_scared", false)
	var horde := add_horde()
	for condition in CONDITIONS.slice(0, CONDITIONS.size() * has_rows) as Array[String]:
		var row := AITransition.new()
		row.to_state = &"flee"
		row.condition = condition
		horde.profile.transitions.append(row)
	if counts_allies:
		horde.profile.transitions[0].condition = "allies_near < 2"
	fill(horde, count, Vector3(0.0, 0.0, -200.0))
	await time_ticks(180)
	return {times = await time_ticks(300), state = horde.get_enemy_state(count)}


## With one spot for every two of them, or with none.
func village(count: int, has_spots: int) -> Dictionary:
	await add_level(900.0)
	add_camera()
	var horde := add_horde()
	horde.profile.target_groups = []
	horde.profile.activities = ["sit"] if has_spots else []
	var across := ceili(sqrt(count))
	var uses := [0]
	for index in count:
		var at := Vector3(index % across - across / 2.0, 0.0, floorf(index / float(across))) * 4.0
		horde.spawn(at)
		if has_spots and index % 2 == 0:
			var spot := AISpot.new()
			spot.activity = &"sit"
			spot.position = at + Vector3.BACK * 2.0
			spot.entered.connect(func(_body: Node3D) -> void: uses[0] += 1)
			root.add_child(spot)
	await time_ticks(600)
	return {times = await time_ticks(300), uses = uses[0]}
