@tool
extends "maker.gd"
## Builds a 2D enemy round a sprite, or round a node that holds sprites.

## The radius of its collider, as a share of its width, and its size in pixels if it shows nothing.
const FOOT_SHARE := 0.35
const USUAL_SIZE := 16.0
## From its skin to the middle of a target that it touches, in metres.
const TARGET_ROOM := 0.6
const FLINCH_ANGLE := 15.0

var _body := CharacterBody2D.new()
var _brain := EnemyFSM2D.new()


func _init(model: Node2D) -> void:
	super(model, _body)
	var drawn := _drawn_area(model)
	var area := drawn if drawn.has_area() else Rect2(model.position, Vector2.ONE * USUAL_SIZE)
	var radius := maxf(roundf(minf(area.size.x, area.size.y) * FOOT_SHARE), 2.0)
	# A level sorts by the origin, so that is at the feet.
	var feet := Vector2(area.get_center().x, area.end.y - radius / 2.0).round()
	_body.position = feet if _model_parent else Vector2.ZERO
	_body.motion_mode = CharacterBody2D.MOTION_MODE_FLOATING
	_place_on_body = model.transform.translated(-feet)
	_move_model_in()
	_add_parts(Rect2(area.position - feet, area.size), radius)
	if not drawn.has_area():
		problem = "It has no picture to fit a collider to. Resize the CollisionShape2D."
	_move_model_out()


static func sprites_in(node: Node) -> Array[Node]:
	var is_sprite := func(it: Node) -> bool: return it is Sprite2D or it is AnimatedSprite2D
	return ([node] as Array[Node] + node.find_children("*", "Node2D", true, false)).filter(
		is_sprite
	)


func _add_parts(area: Rect2, radius: float) -> void:
	var circle := CircleShape2D.new()
	circle.radius = radius
	body.add_child(_collider(circle, Vector2.ZERO), true)
	_brain.profile = EnemyProfile.new()
	var pixels := AIServer.get_pixels_per_metre()
	var reach := radius / minf(pixels.x, pixels.y)
	_brain.profile.attack_range = snappedf(reach + maxf(reach * 1.5, TARGET_ROOM), 0.1)
	body.add_child(_brain, true)
	_add_health()
	var box := RectangleShape2D.new()
	box.size = area.size
	var hurtbox := AIHurtbox2D.new()
	hurtbox.add_child(_collider(box, area.get_center()), true)
	body.add_child(hurtbox, true)
	var animator := AIAnimator.new()
	animator.fit_attack_to_windup = true
	body.add_child(animator, true)
	if animator.get_clip_info(&"hit").is_empty():
		animator.flinch_angle = FLINCH_ANGLE
	var mistakes := animator.check_setup()
	if body.find_children("*", "AnimationMixer", true, false).is_empty():
		if sprites_in(_model).all(func(it: Node) -> bool: return it is Sprite2D):
			animator.free()
			mistakes = ["It has no clips, so it will glide. Use an AnimatedSprite2D."]
	problem = "" if mistakes.is_empty() else mistakes[0]


func _collider(shape: Shape2D, at: Vector2) -> CollisionShape2D:
	var collider := CollisionShape2D.new()
	collider.shape = shape
	collider.position = at
	return collider


## Round the pixels that show, in the coordinates of the model's parent.
func _drawn_area(model: Node2D) -> Rect2:
	var all := Rect2()
	for sprite: Node2D in sprites_in(model):
		var place := model.transform
		if sprite != model:
			place *= sprite.get_relative_transform_to_parent(model)
		var area := place * _opaque_area(sprite)
		if sprite.visible and area.has_area():
			all = all.merge(area) if all.has_area() else area
	return all


func _opaque_area(sprite: Node2D) -> Rect2:
	var picture := _picture_of(sprite)
	if picture == null:
		return Rect2()
	var area := Rect2(picture.get_used_rect())
	var size := Vector2(picture.get_size())
	if sprite.get(&"flip_h"):
		area.position.x = size.x - area.end.x
	area.position += (
		(sprite.get(&"offset") as Vector2) - size * (0.5 if sprite.get(&"centered") else 0.0)
	)
	return area


## The frame that it shows, or null.
func _picture_of(sprite: Node2D) -> Image:
	var still := sprite as Sprite2D
	var texture: Texture2D = still.texture if still else _frame_of(sprite as AnimatedSprite2D)
	var image := texture.get_image() if texture else null
	if image and image.is_compressed():
		image.decompress()
	if image == null or still == null:
		return image
	var sheet := (
		Rect2i(still.region_rect)
		if still.region_enabled
		else Rect2i(Vector2i.ZERO, image.get_size())
	)
	var size := Vector2i(still.get_rect().size)
	return image.get_region(Rect2i(sheet.position + size * still.frame_coords, size))


func _frame_of(sprite: AnimatedSprite2D) -> Texture2D:
	var frames := sprite.sprite_frames
	for clip: String in [sprite.animation] + Array(frames.get_animation_names()) if frames else []:
		if frames.has_animation(clip) and frames.get_frame_count(clip) > 0:
			return frames.get_frame_texture(clip, 0)
	return null
