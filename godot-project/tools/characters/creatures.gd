extends RefCounted
## Animals and machines. One that flies or swims has its origin at its middle.

const Sculpture := preload("sculpture.gd")
const Clips := preload("clips.gd")
const BODY := {Root = ["", Vector3.ZERO], Body = ["Root", Vector3.ZERO]}
const DARK := Color("2b2d3a")
const RED := Color("ff5030")
const HIT := {0.0: {}, 0.08: {Body = Vector3(-30, 0, 15)}, 0.3: {}}
const BITE := {0.0: {}, 0.1: {Body = Vector3(-25, 0, 0)}, 0.2: {Body = Vector3(30, 0, 0)}, 0.45: {}}
const DEATH := {
	0.0: {}, 0.3: {Body = Vector3(0, 0, 90)}, 0.6: {Body = Vector3(0, 0, 170), Lift = -0.15}
}


static func wolf() -> Node3D:
	var bones := {Root = ["", Vector3.ZERO], Body = ["Root", Vector3(0, 0.6, 0)]}
	for leg in 4:
		bones["Leg%d" % leg] = [
			"Body", Vector3(leg % 2 * 0.28 - 0.14, 0.55, 0.35 if leg < 2 else -0.35)
		]
	var it := Sculpture.new(bones)
	var fur := Color("7d8594")
	it.ball("Body", fur, Vector3(0, 0.64, 0), Vector3(0.46, 0.48, 1.15))
	it.ball("Body", fur.lightened(0.15), Vector3(0, 0.86, 0.56), Vector3.ONE * 0.38)
	it.box("Body", DARK, Vector3(0, 0.8, 0.8), Vector3(0.14, 0.13, 0.24))
	it.limb("Body", DARK, [Vector3(0, 0.6, -1.0), Vector3(0, 0.74, -0.5)], Vector2(0.03, 0.09))
	for x: float in [0.1, -0.1]:
		it.limb("Body", DARK, [Vector3(x, 1.18, 0.5), Vector3(x, 0.98, 0.52)], Vector2(0.0, 0.07))
		it.ball("Body", Color("ffd24a"), Vector3(x, 0.92, 0.71), Vector3.ONE * 0.06)
	var clips := {idle = {0.0: {}, 1.0: {Lift = -0.015}, 2.0: {}}, walk = {}, run = {}}
	for leg in 4:
		var bone := "Leg%d" % leg
		var hip: Vector3 = bones[bone][1]
		it.limb(bone, fur.darkened(0.2), [hip * Vector3(1, 0, 1), hip], Vector2(0.05, 0.09))
		for key in 5:
			var swing := Vector3.RIGHT * cos(key * TAU / 4.0) * (1.0 if leg in [0, 3] else -1.0)
			(clips.walk.get_or_add(key * 0.15, {}) as Dictionary)[bone] = swing * 28.0
			(clips.run.get_or_add(key * 0.09, {}) as Dictionary)[bone] = swing * 55.0
	var fallen := {Body = Vector3(0, 0, 90), Lift = -0.36}
	clips.merge({attack = BITE, hit = HIT, death = {0.0: {}, 0.4: fallen}})
	return it.finish("Wolf", Clips.library(it.skeleton, clips))


static func drone() -> Node3D:
	var it := Sculpture.new(BODY.merged(_pair("Rotor", Vector3(0.36, 0.16, 0))))
	it.ball("Body", Color("b8433a"), Vector3.ZERO, Vector3(0.52, 0.38, 0.6))
	it.ball("Body", Color("ffd24a"), Vector3(0, 0.02, 0.26), Vector3.ONE * 0.18)
	it.box("Body", DARK, Vector3(0, 0.09, 0), Vector3(0.78, 0.06, 0.1))
	it.box("Body", DARK, Vector3(0, -0.2, 0.16), Vector3(0.07, 0.07, 0.4))
	for side: float in [1.0, -1.0]:
		it.box(
			_side("Rotor", side),
			Color("dfe4ee"),
			Vector3(side * 0.36, 0.16, 0),
			Vector3(0.5, 0.02, 0.07)
		)
	var spin := {}
	for key in 7:
		spin[key * 0.04] = {RotorL = Vector3(0, key * 120, 0), RotorR = Vector3(0, key * -120, 0)}
	var shot := spin.duplicate(true)
	shot.values()[3].Body = Vector3(-15, 0, 0)
	return it.finish(
		"Drone",
		Clips.library(
			it.skeleton, {idle = spin, fly = spin, shoot = shot, hit = HIT, death = DEATH}
		)
	)


static func bat() -> Node3D:
	var it := Sculpture.new(BODY.merged(_pair("Wing", Vector3(0.12, 0.05, 0))), 8)
	var fur := Color("4a3563")
	it.ball("Body", fur, Vector3.ZERO, Vector3(0.36, 0.34, 0.46))
	for side: float in [1.0, -1.0]:
		var flip := Vector3(side, 1, 1)
		it.limb(
			"Body",
			fur,
			[Vector3(0.14, 0.33, 0.1) * flip, Vector3(0.08, 0.1, 0.1) * flip],
			Vector2(0.0, 0.07)
		)
		it.ball("Body", RED, Vector3(0.07, 0.05, 0.2) * flip, Vector3.ONE * 0.08)
		it.ball(
			_side("Wing", side),
			Color("8a5bb0"),
			Vector3(0.36, 0.05, -0.04) * flip,
			Vector3(0.55, 0.03, 0.42)
		)
		it.ball(_side("Wing", side), fur, Vector3(0.5, 0.06, 0.1) * flip, Vector3(0.7, 0.05, 0.14))
	var flap := func(angle: float) -> Dictionary:
		return {WingL = Vector3(0, 0, angle), WingR = Vector3(0, 0, -angle), Lift = angle / -900.0}
	var flight := {0.0: flap.call(45.0), 0.18: flap.call(-40.0), 0.42: flap.call(45.0)}
	return it.finish(
		"Bat",
		Clips.library(
			it.skeleton, {idle = flight, fly = flight, attack = BITE, hit = HIT, death = DEATH}
		)
	)


static func fish() -> Node3D:
	var it := Sculpture.new(BODY.merged({Tail = ["Body", Vector3(0, 0, -0.25)]}))
	var fin := Color("e5602a")
	it.ball("Body", Color("3f8fb5"), Vector3.ZERO, Vector3(0.3, 0.46, 0.75))
	it.ball("Body", fin, Vector3(0, 0.22, -0.05), Vector3(0.04, 0.26, 0.36))
	it.ball("Body", Color.WHITE, Vector3(0, -0.08, 0.29), Vector3(0.18, 0.08, 0.16))
	it.ball("Tail", fin, Vector3(0, 0, -0.46), Vector3(0.04, 0.46, 0.26))
	for side: float in [1.0, -1.0]:
		it.ball("Body", DARK, Vector3(side * 0.1, 0.07, 0.24), Vector3.ONE * 0.07)
	var wag := func(angle: float) -> Dictionary:
		return {Tail = Vector3(0, angle, 0), Body = Vector3(0, angle / -5.0, 0)}
	var stroke := {0.0: wag.call(30.0), 0.35: wag.call(-30.0), 0.7: wag.call(30.0)}
	return it.finish(
		"Fish",
		Clips.library(
			it.skeleton, {idle = stroke, swim = stroke, attack = BITE, hit = HIT, death = DEATH}
		)
	)


static func _pair(part: String, left: Vector3) -> Dictionary:
	return {part + "L": ["Body", left], part + "R": ["Body", left * Vector3(-1, 1, 1)]}


static func _side(part: String, side: float) -> String:
	return part + ("L" if side > 0.0 else "R")
