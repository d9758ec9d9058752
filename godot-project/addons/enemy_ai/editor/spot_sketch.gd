@tool
extends "sketch.gd"
## A ring where the user of an AISpot stands, and an arrow the way that it faces.

const RADIUS := 0.4


func _init(spot: Node) -> void:
	var centre := place_of(spot)
	var ahead := forward_of(spot) * RADIUS
	var aside := ahead.cross(Vector3.UP) * 0.4
	arc("route", centre, ahead)
	path("route", [centre, centre + ahead * 2.0])
	path(
		"route", [centre + ahead * 1.4 + aside, centre + ahead * 2.0, centre + ahead * 1.4 - aside]
	)
