extends RefCounted
## The characters who walk.

const Sculpture := preload("sculpture.gd")
const BONES := {
	Root = ["", Vector3.ZERO],
	Hips = ["Root", Vector3(0, 0.72, 0)],
	Spine = ["Hips", Vector3(0, 0.8, 0)],
	Head = ["Spine", Vector3(0, 1.28, 0)],
	ArmL = ["Spine", Vector3(0.29, 1.2, 0)],
	ForearmL = ["ArmL", Vector3(0.29, 0.95, 0)],
	ArmR = ["Spine", Vector3(-0.29, 1.2, 0)],
	ForearmR = ["ArmR", Vector3(-0.29, 0.95, 0)],
	ThighL = ["Hips", Vector3(0.12, 0.7, 0)],
	ShinL = ["ThighL", Vector3(0.12, 0.38, 0)],
	FootL = ["ShinL", Vector3(0.12, 0.08, 0)],
	ThighR = ["Hips", Vector3(-0.12, 0.7, 0)],
	ShinR = ["ThighR", Vector3(-0.12, 0.38, 0)],
	FootR = ["ShinR", Vector3(-0.12, 0.08, 0)],
}
const HAND := Vector3(-0.29, 0.68, 0)
const SKIN := Color("e8b48c")
const DARK := Color("2b2d3a")
const STEEL := Color("8d97a8")


static func soldier(uniform := Color("b8433a")) -> Sculpture:
	var it := _body(uniform, uniform.darkened(0.45), SKIN)
	it.ball("Head", uniform.darkened(0.2), Vector3(0, 1.67, -0.01), Vector3(0.56, 0.24, 0.56), true)
	it.box("Spine", DARK, Vector3(0, 1.05, 0.13), Vector3(0.32, 0.26, 0.14))
	_gun(it, Color("ffb347"))
	return it


static func grenadier() -> Sculpture:
	var it := soldier(Color("d9822b"))
	it.box("Spine", Color("5d4a36"), Vector3(0, 1.05, -0.28), Vector3(0.4, 0.42, 0.22))
	for x: float in [-0.13, 0.0, 0.13]:
		it.ball("Spine", Color("e5402a"), Vector3(x, 0.88, 0.22), Vector3.ONE * 0.12)
	return it


static func hero() -> Sculpture:
	var it := _body(Color("3478d4"), Color("27406b"), SKIN)
	it.ball("Head", Color("6b3f24"), Vector3(0, 1.67, -0.04), Vector3(0.52, 0.24, 0.52), true)
	it.limb(
		"Spine", Color("ffd24a"), [Vector3(0, 1.33, 0), Vector3(0, 1.23, 0)], Vector2(0.18, 0.23)
	)
	it.box("Spine", Color("ffd24a"), Vector3(0.06, 1.08, -0.25), Vector3(0.14, 0.36, 0.04))
	_gun(it, Color("6fe3ff"))
	return it


static func companion() -> Sculpture:
	var it := _body(Color("f2f4f7"), Color("2fa99a"), Color("c68a5e"))
	it.ball("Head", Color("2fa99a"), Vector3(0, 1.67, -0.03), Vector3(0.53, 0.22, 0.53), true)
	it.ball("Head", DARK, Vector3(0, 1.5, -0.28), Vector3.ONE * 0.22)
	it.box("Spine", Color("2fa99a"), Vector3(0, 1.05, -0.27), Vector3(0.36, 0.36, 0.18))
	for size: Vector3 in [Vector3(0.24, 0.08, 0.02), Vector3(0.08, 0.24, 0.02)]:
		it.box("Spine", Color.WHITE, Vector3(0, 1.05, -0.365), size)
	_gun(it, Color("7dffb0"))
	return it


static func villager() -> Sculpture:
	var it := _body(Color("c9a25a"), Color("5d4a36"), SKIN)
	it.ball("Head", Color("4f7d4a"), Vector3(0, 1.67, -0.03), Vector3(0.53, 0.26, 0.53), true)
	it.box("Spine", Color("f0e6c8"), Vector3(0, 0.95, 0.2), Vector3(0.3, 0.42, 0.06))
	return it


static func boss() -> Sculpture:
	var it := _body(Color("5b3a8c"), DARK, Color("9c8fb0"), Color("ff5030"))
	it.ball("Head", DARK, Vector3(0, 1.68, -0.01), Vector3(0.54, 0.22, 0.54), true)
	for side: float in [1.0, -1.0]:
		var horn: Array[Vector3] = [Vector3(side * 0.42, 1.98, 0.05), Vector3(side * 0.18, 1.66, 0)]
		it.limb("Head", Color("f0e6c8"), horn, Vector2(0.0, 0.08))
		it.ball(
			"ArmL" if side > 0 else "ArmR",
			STEEL,
			Vector3(side * 0.33, 1.22, 0),
			Vector3(0.34, 0.26, 0.34)
		)
	it.limb(
		"ForearmR",
		Color("5d4a36"),
		[HAND + Vector3.BACK * 0.8, HAND + Vector3.FORWARD * 0.15],
		Vector2(0.035, 0.035)
	)
	it.box("ForearmR", STEEL, HAND + Vector3.BACK * 0.8, Vector3(0.26, 0.48, 0.26))
	return it


static func duellist() -> Sculpture:
	var cloth := Color("1f7a8c")
	var it := _body(cloth, DARK, SKIN)
	it.ball("Head", STEEL, Vector3(0, 1.66, -0.01), Vector3(0.54, 0.26, 0.54), true)
	it.ball("Head", Color("f2f4f7"), Vector3(0, 1.82, -0.1), Vector3(0.08, 0.26, 0.44))
	it.box("Spine", cloth.darkened(0.4), Vector3(0, 0.88, -0.26), Vector3(0.46, 0.76, 0.04))
	it.box("ForearmR", Color("dfe4ee"), HAND + Vector3.BACK * 0.6, Vector3(0.03, 0.1, 1.0))
	it.box("ForearmR", Color("ffd24a"), HAND + Vector3.BACK * 0.1, Vector3(0.06, 0.28, 0.05))
	it.ball("ForearmL", STEEL, Vector3(0.38, 0.8, 0), Vector3(0.08, 0.44, 0.44))
	return it


static func charger() -> Sculpture:
	var fur := Color("8a5433")
	var it := _body(fur, fur.darkened(0.45), fur.lightened(0.15), Color("ffd24a"))
	it.ball("Spine", fur.darkened(0.2), Vector3(0, 1.17, -0.06), Vector3(0.78, 0.5, 0.56))
	it.ball("Head", Color("d9a48a"), Vector3(0, 1.41, 0.22), Vector3(0.28, 0.18, 0.22))
	for side: float in [1.0, -1.0]:
		var bend := Vector3(side * 0.42, 1.68, 0.04)
		var tip := bend + Vector3(0, 0.16, 0.36)
		it.limb("Head", Color("f0e6c8"), [bend, Vector3(side * 0.16, 1.6, 0)], Vector2(0.07, 0.09))
		it.limb("Head", Color("f0e6c8"), [tip, bend], Vector2(0.0, 0.075))
	return it


## It has few triangles, since thousands are drawn.
static func ghoul() -> Sculpture:
	var it := Sculpture.new(BONES, 4)
	var skin := Color("86b95a")
	it.box("Spine", Color("7a5c8f"), Vector3(0, 1.0, 0), Vector3(0.46, 0.56, 0.28))
	it.box("Head", skin, Vector3(0, 1.49, 0.02), Vector3(0.4, 0.42, 0.38))
	for side: String in ["L", "R"]:
		var x := 1.0 if side == "L" else -1.0
		it.box("Head", Color("fff06a"), Vector3(x * 0.1, 1.53, 0.21), Vector3(0.09, 0.07, 0.02))
		it.box("Arm" + side, skin, Vector3(x * 0.29, 0.94, 0), Vector3(0.12, 0.6, 0.13))
		it.box("Thigh" + side, DARK, Vector3(x * 0.12, 0.55, 0), Vector3(0.18, 0.38, 0.2))
		it.box("Shin" + side, skin, Vector3(x * 0.12, 0.19, 0), Vector3(0.15, 0.38, 0.17))
	return it


static func _body(shirt: Color, trousers: Color, skin: Color, eyes := DARK) -> Sculpture:
	var it := Sculpture.new(BONES)
	it.limb("Spine", shirt, [Vector3(0, 0.78, 0), Vector3(0, 1.26, 0)], Vector2(0.2, 0.24), true)
	it.limb("Hips", DARK, [Vector3(0, 0.8, 0), Vector3(0, 0.66, 0)], Vector2(0.22, 0.22))
	it.ball("Head", skin, Vector3(0, 1.52, 0), Vector3.ONE * 0.48)
	for side: String in ["L", "R"]:
		var x := 1.0 if side == "L" else -1.0
		var joint := func(bone: String) -> Vector3: return BONES[bone + side][1]
		var hand := HAND * Vector3(-x, 1, 1)
		it.box("Head", eyes, Vector3(x * 0.09, 1.5, 0.22), Vector3(0.05, 0.08, 0.03))
		it.ball("Arm" + side, shirt, joint.call("Arm") as Vector3, Vector3.ONE * 0.2)
		it.limb(
			"Arm" + side, shirt, [joint.call("Arm"), joint.call("Forearm")], Vector2(0.085, 0.075)
		)
		it.limb("Forearm" + side, shirt, [joint.call("Forearm"), hand], Vector2(0.08, 0.06), true)
		it.ball("Forearm" + side, skin, hand, Vector3.ONE * 0.16)
		it.limb(
			"Thigh" + side,
			trousers,
			[joint.call("Thigh"), joint.call("Shin")],
			Vector2(0.11, 0.09),
			true
		)
		it.limb(
			"Shin" + side,
			trousers,
			[joint.call("Shin"), joint.call("Foot")],
			Vector2(0.1, 0.075),
			true
		)
		it.box("Foot" + side, DARK, Vector3(x * 0.12, 0.06, 0.05), Vector3(0.17, 0.12, 0.29))
	return it


## It lies along the forearm, which the stance points ahead.
static func _gun(it: Sculpture, glow: Color) -> void:
	it.box("ForearmR", DARK, HAND + Vector3(0, -0.1, 0.09), Vector3(0.09, 0.56, 0.14))
	it.box("ForearmR", STEEL, HAND + Vector3(0, -0.48, 0.11), Vector3(0.05, 0.24, 0.05))
	it.box("ForearmR", glow, HAND + Vector3(0, -0.16, 0.17), Vector3(0.05, 0.26, 0.03))
