extends "res://tests/support/case.gd"
## What tests of rigged characters inherit.

const Rig = preload("res://bench/rig.gd")
const EnemyMaker = preload("res://addons/enemy_ai/editor/enemy_maker.gd")
const ALL_SEEING = {field_of_view = 360, sight_range = 60, lose_range = 60}


## Somebody far away, since a level with no player is a mistake.
func _ready():
	add(Build.with(Node3D.new(), {position = Vector3.UP * 1000})).add_to_group("player")


## A capsule with the figure and an animator, but no brain yet.
func figure(settings = {}, travels = false):
	var body = Build.capsule()
	body.add_child(Rig.model(travels))
	body.add_child(Build.with(AIAnimator.new(), settings), true)
	return body


func brain_for(body, at = Vector3.ZERO, settings = {}):
	var brain = sentry(at, ALL_SEEING.merged(settings, true), body)
	brain.use_model_front = true
	return brain


## As the editor's action makes it.
func made_enemy(with_ragdoll, size = 1.0):
	var model = Rig.model()
	model.scale *= size
	var maker = EnemyMaker.new(model, with_ragdoll)
	maker.assemble()
	Build.with(maker.body.get_node("EnemyFSM").profile, STILL)
	var mount = Build.with(BoneAttachment3D.new(), {name = "HeadMount", bone_name = "Head"})
	skeleton(maker.body).add_child(mount)
	return maker.body


## It shows the pose with its modifiers and its ragdoll.
func head_mount(body):
	return skeleton(body).get_node("HeadMount")


func clips(body):
	return body.get_node("Figure/AnimationPlayer")


func skeleton(body):
	return body.get_node("Figure/Skeleton3D")


## Where a bone is shown, in the world.
func bone_place(body, bone):
	var bones = skeleton(body)
	return bones.global_transform * bones.get_bone_global_pose(bones.find_bone(bone)).origin


func tilt(body, bone):
	return skeleton(body).get_bone_pose_rotation(skeleton(body).find_bone(bone)).get_euler().x


func until_playing(body, clip, seconds):
	await until(func(): return clips(body).assigned_animation == clip, seconds, "it plays " + clip)


## The median speed over the ground of the lower foot.
func foot_slide(body, seconds):
	var speeds = []
	var last = {}
	var watch = func():
		var feet = ["LegL", "LegR"].map(func(leg): return bone_place(body, leg))
		var lower = int(feet[1].y < feet[0].y)
		if last:
			speeds.append(flat_distance(feet[lower], last.feet[lower]) / TICK)
		last.feet = feet
	await wait(seconds, watch)
	speeds.sort()
	return speeds[speeds.size() / 2]


func clip_node(clip):
	return Build.with(AnimationNodeAnimation.new(), {animation = clip})


## Gives the figure a tree over its player.
func add_tree(body, root):
	var tree = Build.with(
		AnimationTree.new(), {tree_root = root, anim_player = ^"../AnimationPlayer"}
	)
	body.get_node("Figure").add_child(tree, true)
	return tree
