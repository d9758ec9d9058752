extends SceneTree
## Runs every strategy in every setting on the kinds of map that are named after "--", and prints
## a line of JSON for each chase.

const Arena := preload("res://bench/flee/arena.gd")
const Chase := preload("res://bench/flee/chase.gd")
const LAYOUTS := 4
const STARTS := 5
const SPEED_RATIOS: Array[float] = [1.1, 1.0, 0.9]
const HUNTERS: Array[String] = ["direct", "leading", "pair"]


func _initialize() -> void:
	await physics_frame
	for kind in OS.get_cmdline_user_args():
		for layout in LAYOUTS:
			var arena := Arena.new(kind, layout)
			root.add_child(arena)
			await arena.until_synced()
			for start in range(layout * STARTS, (layout + 1) * STARTS):
				await _run_settings(arena, {map = kind, start = start})
			arena.free()
	quit()


func _run_settings(arena: Arena, known: Dictionary) -> void:
	var starts := arena.pick_starts(known.start, 2)
	var settings: Array[Dictionary] = [{ratio = 1.1, hunter = "direct", wide = false}]
	for ratio in SPEED_RATIOS:
		for hunter in HUNTERS:
			settings.append({ratio = ratio, hunter = hunter, wide = true})
	for setting in settings:
		for strategy in 4:
			var own_starts := starts.slice(0, 3 if setting.hunter == "pair" else 2)
			var chase := Chase.new(own_starts, strategy, setting.ratio, setting.hunter == "leading")
			if setting.wide:
				chase.widen_ranges()
			root.add_child(chase)
			await chase.run()
			var result := {strategy = strategy, survived = chase.survived}
			result.overspeed = chase.top_speed / chase.brain.profile.run_speed
			if known.start == 0 and setting == settings[1]:
				result.side = arena.side
				result.walls = arena.outlines.map(_plain)
				result.tracks = chase.tracks.map(_plain)
			print("result ", JSON.stringify(result.merged(known).merged(setting)))
			chase.free()


func _plain(points: PackedVector2Array) -> Array:
	return Array(points).map(func(point: Vector2) -> Array: return [point.x, point.y])
