extends RefCounted
## The characters on the ground who are not people. Each has its origin at its feet.

const Sculpture := preload("sculpture.gd")
const Clips := preload("clips.gd")
const DARK := Color("2b2d3a")
const GLOW := Color("ff4da6")
const HIT := {0.0: {}, 0.08: {Body = Vector3(-15, 0, 8)}, 0.3: {}}
const IDLE := {0.0: {}, 0.8: {Lift = -0.03}, 1.6: {}}


static func bomber() -> Node3D:
	var legs := {LegL = ["Root", Vector3(0.16, 0.3, 0)], LegR = ["Root", Vector3(-0.16, 0.3, 0)]}
	var it := Sculpture.new(_body(0.6).merged(legs))
	it.ball("Body", Color("e8862a"), Vector3(0, 0.62, 0), Vector3.ONE * 0.8)
	it.ball("Body", Color.WHITE, Vector3(0, 0.66, 0.33), Vector3(0.3, 0.3, 0.2))
	it.ball("Body", DARK, Vector3(0, 0.66, 0.41), Vector3(0.14, 0.14, 0.08))
	for spike in 5:
		var way := Vector3(0, 0.9, -0.3).rotated(Vector3.BACK, (spike - 2) * 0.8)
		var ends: Array[Vector3] = [way * 0.62 + Vector3.UP * 0.62, way * 0.35 + Vector3.UP * 0.62]
		it.limb("Body", DARK, ends, Vector2(0.0, 0.09))
	for leg: String in legs:
		var x: float = legs[leg][1].x
		it.box(leg, DARK, Vector3(x, 0.18, 0), Vector3(0.09, 0.26, 0.09))
		it.box(leg, DARK, Vector3(x, 0.05, 0.05), Vector3(0.17, 0.1, 0.28))
	var step := func(angle: float) -> Dictionary:
		return {
			LegL = Vector3(angle, 0, 0), LegR = Vector3(-angle, 0, 0), Body = Vector3.BACK * angle / 6
		}
	var shaking := {}
	for key in 13:
		shaking[key * 0.075] = {Body = Vector3(0, 0, key * (2 if key % 2 else -2)), Lift = key * 0.01}
	var clips := {
		idle = IDLE,
		walk = {0.0: step.call(35.0), 0.18: step.call(-35.0), 0.36: step.call(35.0)},
		run = {0.0: step.call(60.0), 0.11: step.call(-60.0), 0.22: step.call(60.0)},
		attack = shaking,
		hit = HIT,
		death = {0.0: {}, 0.3: {Body = Vector3(-60, 0, 20), Lift = -0.22}},
	}
	return it.finish("Bomber", Clips.library(it.skeleton, clips))


static func turret() -> Node3D:
	var it := Sculpture.new(_body(1.0))
	it.limb("Root", DARK, [Vector3(0, 0.75, 0), Vector3.ZERO], Vector2(0.2, 0.5))
	it.ball("Body", Color("8d97a8"), Vector3(0, 1.0, 0), Vector3(0.9, 0.7, 0.9))
	it.ball("Body", GLOW, Vector3(0, 1.32, 0), Vector3.ONE * 0.3)
	for barrel in 6:
		var end := Vector3.BACK.rotated(Vector3.UP, barrel * TAU / 6.0) * 0.58 + Vector3.UP
		it.limb("Body", DARK, [end, Vector3.UP], Vector2(0.09, 0.11))
		it.ball("Body", GLOW, end, Vector3.ONE * 0.13)
	var clips := {
		idle = IDLE,
		walk = IDLE,
		shoot = {0.0: {}, 0.25: {Lift = -0.12}, 0.3: {Lift = 0.06}, 0.5: {}},
		hit = HIT,
		death = {0.0: {}, 0.4: {Body = Vector3(35, 0, 25), Lift = -0.45}},
	}
	return it.finish("Turret", Clips.library(it.skeleton, clips))


static func slime() -> Node3D:
	var it := Sculpture.new(_body(0.1))
	it.ball("Body", Color("58c96b"), Vector3(0, 0.4, 0), Vector3(1.1, 0.9, 1.1))
	for side: float in [1.0, -1.0]:
		it.ball("Body", DARK, Vector3(side * 0.17, 0.58, 0.46), Vector3(0.12, 0.2, 0.1))
	var hop := {0.0: {Lift = -0.1}, 0.25: {Body = Vector3(10, 0, 0), Lift = 0.2}, 0.5: {Lift = -0.1}}
	var clips := {
		idle = IDLE, walk = hop, attack = hop, hit = HIT, death = {0.0: {}, 0.15: {Lift = -0.7}}
	}
	return it.finish("Slime", Clips.library(it.skeleton, clips))


static func _body(height: float) -> Dictionary:
	return {Root = ["", Vector3.ZERO], Body = ["Root", Vector3.UP * height]}
