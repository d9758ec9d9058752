extends "res://tests/support/flat_case.gd"
## Sprites show what their enemy does, and which way it faces.

const WAYS = [Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT, Vector2.UP]


func frames(names):
	var colours = {}
	for title in names.split(" "):
		colours[title] = Color.RED
	return Flat.frames(colours)


func animated(parts):
	var brain = hunter(Vector2.ZERO, {target_groups = []})
	for part in parts + [AIAnimator.new()]:
		brain.get_parent().add_child(part)
	return brain


## What `read` gives while it walks each way.
func walk_round(brain, read):
	var shown = []
	for way in WAYS:
		brain.order_move(brain.global_position + way * 200, 64)
		await wait(0.8)
		shown.append(read.call())
	return " ".join(shown)


func test_an_animated_sprite_has_a_clip_or_a_flip_for_each_way():
	var packs = {
		"idle walk": "walk walk !walk !walk",
		"default": "default default !default !default",
		"Idle_Down Run_Side Run_Down Run_Up": "Run_Side Run_Down !Run_Side Run_Up",
		"walk_e walk_s walk_w walk_n": "walk_e walk_s walk_w walk_n",
	}
	for pack in packs:
		var sprite = Build.with(AnimatedSprite2D.new(), {sprite_frames = frames(pack)})
		var changes = record(sprite.frame_changed)
		var read = func(): return ("!" if sprite.flip_h else "") + sprite.animation
		equal(await walk_round(animated([sprite]), read), packs[pack], "what it shows")
		check(changes.size() > 10, "its frames change")
		await clear()


func test_it_attacks_and_dies_once_although_the_clips_loop():
	var sprite = Build.with(AnimatedSprite2D.new(), {sprite_frames = frames("idle attack die")})
	var brain = animated([sprite, AnimationPlayer.new()])
	brain.order_attack(hero(Vector2(-30, 0)))
	await until(func(): return sprite.animation == &"attack" and sprite.flip_h, 2, "it attacks")
	await until(func(): return sprite.animation == &"idle", 1, "it stands again")
	var ends = record(sprite.animation_finished)
	brain.take_damage(1000, null)
	await wait(1.5)
	equal([sprite.animation, sprite.frame, ends.size()], [&"die", 1, 1], "how it lies")


func test_a_player_animates_a_plain_sprite():
	var sprite = Build.with(Sprite2D.new(), {name = "Sprite", hframes = 4})
	var library = AnimationLibrary.new()
	for title in ["front_idle", "side_walk", "front_walk", "back_walk"]:
		var clip = Animation.new()
		clip.track_set_path(clip.add_track(Animation.TYPE_VALUE), "Sprite:frame")
		clip.value_track_set_update_mode(0, Animation.UPDATE_DISCRETE)
		clip.track_insert_key(0, 0, library.get_animation_list_size())
		library.add_animation(title, clip)
	var player = AnimationPlayer.new()
	player.add_animation_library(&"", library)
	var read = func(): return ("!" if sprite.flip_h else "") + str(sprite.frame)
	equal(await walk_round(animated([sprite, player]), read), "1 2 !1 3", "its frames")


func test_a_sprite_in_3d_shows_the_side_that_the_camera_sees():
	level()
	var camera = add(Camera3D.new())
	var brain = sentry(Vector3.ZERO, {target_groups = []})
	var pack = frames("idle_front idle_back idle_side")
	var sprite = Build.with(AnimatedSprite3D.new(), {sprite_frames = pack})
	brain.get_parent().add_child(sprite)
	brain.get_parent().add_child(AIAnimator.new())
	var shown = []
	for way in [Vector3.FORWARD, Vector3.RIGHT, Vector3.BACK, Vector3.LEFT]:
		camera.look_at_from_position(way * 5 + Vector3.UP, Vector3.ZERO)
		await wait(0.3)
		shown.append(("!" if sprite.flip_h else "") + sprite.animation)
	equal(" ".join(shown), "idle_front idle_side idle_back !idle_side", "what it shows")


## The y, the mirroring and the cell of each, in the order of drawing.
func drawn(node):
	var strips = node.get_children(true).filter(func(child): return child.visible)
	strips.sort_custom(func(a, b): return a.position.y < b.position.y)
	var all = []
	for strip in strips:
		var floats = strip.multimesh.buffer
		for at in range(0, strip.multimesh.visible_instance_count * 16, 16):
			between(floats[at + 7], -4, 4, "how far a sprite is from its strip")
			all.append([strip.global_position.y + floats[at + 7], floats[at] < 0, floats[at + 12]])
	return all


func test_a_horde_draws_those_in_view_from_the_top_down_and_facing_their_way():
	var node = swarm({}, {sprite_frames = frames("idle walk"), position = Vector2(50, 70)})
	hero(Vector2(-400, 300))
	for index in 60:
		node.spawn(Vector2(300 + index % 6 * 40, 100 + index * 7.3))
	node.spawn(Vector2(3000, 0))
	await wait(1)
	var all = drawn(node)
	var heights = all.map(func(it): return it[0])
	var sorted = heights.duplicate()
	sorted.sort()
	equal(all.size(), 60, "the number that are drawn")
	check(range(60).all(func(at): return absf(heights[at] - sorted[at]) < 0.1), "they are sorted")
	check(all.all(func(it): return it[1] and it[2] >= 2), "they walk to the left")
	check(node.y_sort_enabled and node.texture_filter == CanvasItem.TEXTURE_FILTER_NEAREST, "crisp")
	node.clip_names = {walk = "stroll"}
	await wait(0.1)
	expect_message('cannot play "stroll"')


func test_members_become_nodes_near_their_target():
	var scene = Build.pack(Flat.enemy(Vector2.ZERO, KEEN))
	var node = swarm({}, {enemy_scene = scene, promote_distance = 100.0})
	hero(Vector2(400, 0))
	var promotions = record(node.enemy_promoted)
	node.spawn(Vector2.ZERO)
	await until(func(): return not promotions.is_empty(), 5, "it is promoted")
	between(promotions[0][2].global_position.x, 295, 335, "its x")
