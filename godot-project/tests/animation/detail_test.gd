extends "res://tests/support/character_case.gd"
## How often characters are posed.


func test_distant_and_unseen_characters_are_posed_less_often_but_keep_time():
	level(120)
	add(Build.with(Camera3D.new(), {position = Vector3(0, 2, 5)}))
	var rows = [[Vector3.ZERO, 120, 120], [Vector3(0, 0, -45), 12, 30], [Vector3(0, 0, 45), 3, 8]]
	for row in rows:
		var body = figure({lod_distance = 15})
		brain_for(body, row[0])
		await wait(0.1)
		var before = clips(body).current_animation_position
		var poses = record(clips(body).mixer_applied)
		await wait(2)
		between(poses.size(), row[1], row[2], "the poses at %s" % row[0])
		between(
			wrapf(clips(body).current_animation_position - before, -1, 1), -0.55, 0.15, "the lag"
		)


func test_every_camera_of_the_world_keeps_a_character_smooth():
	level(120)
	add(Build.with(Camera3D.new(), {position = Vector3(-40, 2, 5)}))
	var second = add(SubViewport.new())
	second.add_child(Build.with(Camera3D.new(), {position = Vector3(40, 2, 5)}))
	var body = figure({lod_distance = 15})
	brain_for(body, Vector3(40, 0, 0))
	for row in [[false, 120, 120], [true, 3, 8]]:
		second.own_world_3d = row[0]
		await wait(0.1)
		var poses = record(clips(body).mixer_applied)
		await wait(2)
		between(poses.size(), row[1], row[2], "the poses, with a world of its own %s" % row[0])


func test_an_unseen_attack_that_is_timed_by_its_clip_lands_on_time():
	level(120)
	add(Camera3D.new())
	player(Vector3(0, 0, 46.5))
	var body = figure({lod_distance = 5})
	var brain = brain_for(body, Vector3(0, 0, 45), {attack_timed_by_animation = true})
	var clip = clips(body).get_animation("1H_Attack_Stab")
	var track = clip.add_track(Animation.TYPE_METHOD)
	clip.track_set_path(track, body.get_node("Figure").get_path_to(brain))
	clip.track_insert_key(track, 0.25, {method = &"land_hit", args = []})
	var starts = record(brain.attack_started)
	var hits = record(brain.attack_hit)
	await until(func(): return hits.size() == 4, 6, "four hits land")
	for index in hits.size():
		between(hits[index][0] - starts[index][0], 0.24, 0.32, "the wind-up")
