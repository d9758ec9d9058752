extends RefCounted
## The characters who fly or swim. Each has its origin at its middle.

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
