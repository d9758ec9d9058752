extends RefCounted
## Makes clips from poses. A pose has each bone's angles in degrees, and a "Lift" in metres.

const STANCES := {
	gun =
	{
		ArmR = Vector3(-35, 15, 0),
		ForearmR = Vector3(-55, 0, 0),
		ArmL = Vector3(-55, -35, 0),
		ForearmL = Vector3(-35, 0, 0)
	},
	club =
	{
		ArmR = Vector3(0, 0, -12),
		ForearmR = Vector3(-35, 0, 0),
		ArmL = Vector3(0, 0, 12),
		ForearmL = Vector3(-25, 0, 0)
	},
	folk = {ArmR = Vector3(0, 0, -10), ArmL = Vector3(0, 0, 10)},
	claws =
	{
		Spine = Vector3(12, 0, 0),
		Head = Vector3(-8, 0, 10),
		ArmR = Vector3(-90, 0, 0),
		ArmL = Vector3(-80, 0, 0)
	},
}
const KNEELING := {
	Lift = -0.43,
	Spine = Vector3(55, 0, 0),
	Head = Vector3(-25, 0, 0),
	ArmR = Vector3(-45, 0, 0),
	ArmL = Vector3(-45, 0, 0),
	ThighL = Vector3(-105, 0, 8),
	ShinL = Vector3(140, 0, 0),
	ThighR = Vector3(-95, 0, -8),
	ShinR = Vector3(140, 0, 0),
}


static func of_person(skeleton: Skeleton3D, stance: String) -> AnimationLibrary:
	var arms := 0.8 if stance in ["club", "folk"] else 0.1
	var raised := {ArmR = Vector3(-150, 0, 0), Spine = Vector3(-12, -20, 0)}
	var struck := {
		ArmR = Vector3(-35, 0, 0), ForearmR = Vector3(35, 0, 0), Spine = Vector3(25, 20, 0)
	}
	var fallen := {Root = Vector3(-88, 0, 0), ArmL = Vector3(40, 0, 50), ArmR = Vector3(40, 0, -50)}
	var tucked := {
		Spine = Vector3(20, 0, 0),
		ThighL = Vector3(-80, 0, 0),
		ShinL = Vector3(100, 0, 0),
		ThighR = Vector3(-35, 0, 0),
		ShinR = Vector3(85, 0, 0),
		ArmL = Vector3(0, 0, 50) * arms,
		ArmR = Vector3(0, 0, -50) * arms,
	}
	var landing := {
		Lift = -0.1,
		ThighL = Vector3(-35, 0, 0),
		ShinL = Vector3(55, 0, 0),
		ThighR = Vector3(-25, 0, 0),
		ShinR = Vector3(50, 0, 0),
	}
	var clips := {
		idle = {0.0: {}, 1.0: {Spine = Vector3(3, 0, 0), Lift = -0.01}, 2.0: {}},
		walk = _gait(0.8, Vector3(32, 0, 0), arms, 3.0),
		run = _gait(0.55, Vector3(52, 0, 0), arms, 10.0),
		hit = {0.0: {}, 0.08: {Spine = Vector3(-18, 8, 0), Head = Vector3(-15, 0, 0)}, 0.3: {}},
		death = {0.0: {}, 0.15: {Spine = Vector3(-20, 0, 0)}, 0.55: fallen, 0.7: fallen},
		jump = {0.0: landing, 0.12: {}, 0.3: tucked, 0.5: tucked, 0.75: landing},
		attack = {0.0: {}, 0.35: raised, 0.5: struck, 0.9: {}},
	}
	if stance == "claws":
		var swipe := func(angle: float) -> Dictionary:
			return {
				ArmL = Vector3(angle, 0, 0),
				ArmR = Vector3(angle, 0, 0),
				Spine = Vector3(angle / 2.0, 0, 0)
			}
		clips.attack = {0.0: {}, 0.25: swipe.call(-45.0), 0.4: swipe.call(35.0), 0.7: {}}
	if stance == "club":
		var high := raised.merged({ArmL = Vector3(-150, 0, 0), Lift = 0.25})
		var low := struck.merged(
			{Lift = -0.15, ThighL = Vector3(-45, 0, 0), ShinL = Vector3(60, 0, 0)}
		)
		clips.slam = {0.0: {}, 0.7: high, 0.9: low, 1.4: {}}
		var roar := {
			ArmL = Vector3(0, 0, 130), ArmR = Vector3(0, 0, -130), Head = Vector3(-30, 0, 0)
		}
		clips.summon = {0.0: {}, 0.4: roar, 0.8: roar, 1.2: {}}
		clips.ring = {0.0: {}, 0.6: landing, 0.8: roar, 1.0: roar, 1.3: {}}
		var across := {ArmR = Vector3(-80, 75, 0), Spine = Vector3(8, 45, 0)}
		var out := {ArmR = Vector3(-75, -70, 0), Spine = Vector3(8, -40, 0)}
		clips.backhand = {0.0: {}, 0.35: across, 0.5: out, 0.9: {}}
		var braced := landing.merged({Spine = Vector3(35, 0, 0), ArmR = Vector3(45, 0, 0)})
		var thrust := {Spine = Vector3(40, 0, 0), ArmR = Vector3(-80, 0, 0)}
		clips.charge = {0.0: {}, 0.3: braced, 0.7: braced, 0.8: thrust, 0.9: thrust}
		clips.pounce = {0.0: {}, 0.3: braced, 0.6: braced, 0.7: high, 0.8: high}
	if stance == "gun":
		var lowered := {
			ArmL = Vector3(40, 0, 0), ArmR = Vector3(20, 0, 0), Head = Vector3(20, 0, 0)
		}
		var lifted := {ArmL = Vector3(-100, 35, 0), Spine = Vector3(-10, 25, 0)}
		clips.erase(&"attack")
		clips.shoot = {
			0.0: {},
			0.1: {},
			0.14: {Spine = Vector3(-6, 0, 0), ForearmR = Vector3(-8, 0, 0)},
			0.3: {}
		}
		clips.throw = {0.0: {}, 0.35: lifted, 0.5: {Spine = Vector3(18, -20, 0)}, 0.8: {}}
		clips.heal = {0.0: {}, 0.3: lifted, 0.5: lifted, 0.8: {}}
		clips.reload = {0.0: {}, 0.3: lowered, 0.7: {Head = lowered.Head}, 1.1: lowered, 1.4: {}}
		clips.crouch = {0.0: KNEELING, 1.0: KNEELING.merged({Lift = -0.44}, true), 2.0: KNEELING}
		clips.strafe_left = _gait(0.6, Vector3(0, 0, -22), 0.0, 0.0)
		clips.strafe_right = _gait(0.6, Vector3(0, 0, 22), 0.0, 0.0)
	if stance == "folk":
		clips.merge(_of_daily_life())
	return library(skeleton, clips, STANCES[stance] as Dictionary)


## Each clip maps times to poses, which are added to the stance.
static func library(skeleton: Skeleton3D, clips: Dictionary, stance := {}) -> AnimationLibrary:
	var made := AnimationLibrary.new()
	for title: String in clips:
		var poses: Dictionary = clips[title]
		var clip := Animation.new()
		clip.length = poses.keys()[-1]
		clip.loop_mode = (
			Animation.LOOP_LINEAR
			if title in ["idle", "walk", "run", "fly", "swim"]
			else Animation.LOOP_NONE
		)
		for bone in skeleton.get_bone_count():
			var part := skeleton.get_bone_name(bone)
			clip.track_set_path(clip.add_track(Animation.TYPE_ROTATION_3D), "Skeleton3D:" + part)
			for time: float in poses:
				var angles: Vector3 = (
					poses[time].get(part, Vector3.ZERO) + stance.get(part, Vector3.ZERO)
				)
				clip.rotation_track_insert_key(
					bone, time, Quaternion.from_euler(angles * PI / 180.0)
				)
		var lift := clip.add_track(Animation.TYPE_POSITION_3D)
		clip.track_set_path(lift, "Skeleton3D:" + skeleton.get_bone_name(1))
		for time: float in poses:
			var rise: float = poses[time].get("Lift", 0.0)
			clip.position_track_insert_key(
				lift, time, skeleton.get_bone_rest(1).origin + Vector3.UP * rise
			)
		made.add_animation(title, clip)
	return made


static func _of_daily_life() -> Dictionary:
	var sitting := {
		Lift = -0.2,
		ThighL = Vector3(-85, 0, 5),
		ShinL = Vector3(80, 0, 0),
		ThighR = Vector3(-85, 0, -5),
		ShinR = Vector3(80, 0, 0),
		ArmL = Vector3(-35, 0, -10),
		ArmR = Vector3(-35, 0, 10),
	}
	var lying := {Root = Vector3(-90, 0, 0), Lift = -0.85}
	var bent := {Spine = Vector3(18, 0, 0), ArmL = Vector3(-60, 0, -10)}
	var ducking := KNEELING.merged({ArmL = Vector3(-170, 0, 0), ArmR = Vector3(-170, 0, 0)}, true)
	var poses := {
		sit = [2.0, sitting, {Head = Vector3(0, 25, 0)}],
		sleep = [1.5, lying, {Spine = Vector3(4, 0, 0)}],
		work = [0.35, bent.merged({ArmR = Vector3(-60, 0, 10)}), {ArmR = Vector3(-140, 0, 10)}],
		ring = [0.25, {ArmR = Vector3(-150, 0, 0)}, {ArmR = Vector3(-85, 0, 0)}],
		cower = [0.2, ducking, {Lift = -0.45}],
	}
	var clips := {}
	for title: String in poses:
		var half: float = poses[title][0]
		var pose: Dictionary = poses[title][1]
		clips[title] = {
			0.0: pose, half: pose.merged(poses[title][2] as Dictionary, true), half * 2.0: pose
		}
	return clips


static func _gait(length: float, swing: Vector3, arms: float, lean: float) -> Dictionary:
	var poses := {}
	for key in 9:
		var phase := Vector2.from_angle(key * TAU / 8.0)
		poses[length * key / 8.0] = {
			Lift = (cos(deg_to_rad(swing.length() * phase.x)) - 1.0) * 0.4,
			Spine = Vector3(lean, 0, 0),
			ThighL = swing * -phase.x,
			ThighR = swing * phase.x,
			ShinL = Vector3(maxf(-phase.y, 0.0) * swing.length() * 1.7, 0, 0),
			ShinR = Vector3(maxf(phase.y, 0.0) * swing.length() * 1.7, 0, 0),
			ArmL = swing * phase.x * arms,
			ArmR = swing * -phase.x * arms,
		}
	return poses
