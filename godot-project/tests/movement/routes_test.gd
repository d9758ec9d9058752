extends "res://tests/support/ways.gd"
## On generated maps of tiles with costs and links, routes agree with the navigation server's.

const ACROSS = 7
const TILE = 6.0
const TRIPS = 6

var _random = RandomNumberGenerator.new()
## By the cell.
var _tiles = {}
var _links = []


func centre_of(cell):
	return Vector3(cell.x, 0, cell.y) * TILE


func cell_at(point):
	return Vector2i(roundi(point.x / TILE), roundi(point.z / TILE))


func any_place():
	var offset = Vector3(_random.randf_range(-2, 2), 0, _random.randf_range(-2, 2))
	return centre_of(_tiles.keys()[_random.randi() % _tiles.size()]) + offset


func generate(map_seed):
	_random.seed = map_seed
	_tiles.clear()
	_links.clear()
	var navmesh = NavigationMesh.new()
	var corners = [Vector3(-1, 0, -1), Vector3(1, 0, -1), Vector3(1, 0, 1), Vector3(-1, 0, 1)]
	navmesh.vertices = corners.map(func(corner): return corner * TILE / 2)
	navmesh.add_polygon([0, 1, 2, 3])
	add(Build.block(Build.ground(TILE * ACROSS * 2)))
	for index in ACROSS * ACROSS:
		var cell = Vector2i(index % ACROSS, floori(index / float(ACROSS)))
		var settings = {navigation_mesh = navmesh, position = centre_of(cell)}
		settings.travel_cost = [1, 1, 1, 0.5, 2, 5][_random.randi() % 6]
		settings.enter_cost = 20 * int(_random.randf() < 0.15)
		if _random.randf() < 0.85:
			_tiles[cell] = add(Build.with(NavigationRegion3D.new(), settings))
			NavigationServer3D.region_set_use_async_iterations(_tiles[cell].get_rid(), false)
	for index in 4:
		var settings = {start_position = any_place(), end_position = any_place()}
		settings.merge({travel_cost = [0.1, 1, 0.3, 3][index], bidirectional = index != 2})
		_links.append(add(Build.with(NavigationLink3D.new(), settings)))
	var map = get_world_3d().navigation_map
	var is_known = func(tile):
		return NavigationServer3D.map_get_closest_point_owner(map, tile.position) == tile.get_rid()
	while NavigationServer3D.map_get_iteration_id(map) == 0 or not _tiles.values().all(is_known):
		await wait(0.1, OS.delay_msec.bind(1))
	await wait(0.2, OS.delay_msec.bind(1))


func link_cost(from, to):
	for link in _links:
		for ends in [[from, to], [to, from]]:
			if (
				ends[0].distance_to(link.start_position) + ends[1].distance_to(link.end_position)
				< 1
			):
				return from.distance_to(to) * link.travel_cost
	return null


## A toll is paid for a tile that is entered by more than a corner's rounding.
func cost_of(points):
	var cost = 0.0
	var paid = cell_at(points[0])
	for index in points.size() - 1:
		var jump = link_cost(points[index], points[index + 1])
		var length = points[index].distance_to(points[index + 1])
		cost += jump if jump != null else 0.0
		var steps = 0 if jump != null else ceili(length / 0.1)
		for step in steps:
			var at = points[index].lerp(points[index + 1], (step + 0.5) / steps)
			var tile = _tiles.get(cell_at(at))
			cost += length / steps * (tile.travel_cost if tile else 1.0)
			if tile and cell_at(at) != paid and (at - tile.position).abs()[0] < TILE / 2 - 0.01:
				if absf(at.z - tile.position.z) < TILE / 2 - 0.01:
					cost += tile.enter_cost
					paid = cell_at(at)
	return cost


## Each has its brain, the server's path, and the places that it has been to.
func start_trips(settings = {}):
	var trips = []
	while trips.size() < TRIPS * MODES.size():
		var ends = [any_place(), any_place()]
		var path = NavigationServer3D.map_get_path(
			get_world_3d().navigation_map, ends[0], ends[1], true
		)
		if ends[0].distance_to(ends[1]) < 12 or not path or path[-1].distance_to(ends[1]) > 0.1:
			continue
		for mode in MODES:
			var body = Build.with(Build.capsule(), {collision_layer = 0})
			var own = settings.merged({keep_spacing = false, run_speed = 8})
			var trip = {brain = walker(mode, own, ends[0], body), path = path, trail = [ends[0]]}
			trip.brain.order_move(ends[1])
			trip.brain.link_reached.connect(_note_link.bind(trip))
			trips.append(trip)
	return trips


func _note_link(_link, from, to, trip):
	trip.trail.append_array([from * Vector3(1, 0, 1), to * Vector3(1, 0, 1)])
	trip.landing = to


func finish(trips):
	var is_running = func(trip): return trip.brain.get_order_status() == EnemyFSM.ORDER_RUNNING
	for tick in 2400:
		var running = trips.filter(is_running)
		if not running:
			break
		await wait(TICK)
		for trip in running:
			if "landing" not in trip:
				trip.trail.append(trip.brain.global_position * Vector3(1, 0, 1))
			elif flat_distance(trip.brain.global_position, trip.landing) < 0.01:
				trip.erase("landing")
	for trip in trips:
		var ends = [trip.path[0], trip.path[-1], trip.brain.global_position]
		equal(trip.brain.get_order_status(), EnemyFSM.ORDER_SUCCEEDED, "the walk %s" % [ends])


func test_a_walk_costs_little_more_than_the_servers_path():
	for map_seed in 40 if is_full_run() else 4:
		await generate(map_seed)
		var trips = start_trips()
		await finish(trips)
		for trip in trips:
			var what = "map %d, %s to %s: its cost" % [map_seed, trip.path[0], trip.path[-1]]
			between(cost_of(trip.trail) / cost_of(trip.path), 0, 1.1, what)
		await clear()


## Crates stand on the tiles' corners and doors across their sides, so every way remains.
func test_every_walk_arrives_among_doors_and_crates():
	for map_seed in 40 if is_full_run() else 4:
		await generate(100 + map_seed)
		var crates = []
		for cell in _tiles:
			var at = centre_of(cell) + Vector3(TILE, 0, TILE) / 2
			if _random.randf() < 0.5:
				crates.append(wall(at.x, at.z, 0.9, 0.9, 1.5))
				add(Build.block(crates[-1]))
			if _random.randf() < 0.3:
				var settings = {
					size = Vector3(TILE, 2, 0.2), position = at - Vector3(TILE / 2, 0, 0)
				}
				var door = add(Build.with(AIDoor.new(), settings))
				door.open_requested.connect(door.set.bind("is_open", true).unbind(1))
		var trips = start_trips()
		await finish(trips)
		for trip in trips:
			for crate in crates:
				var inside = trip.trail.filter(func(at): return crate.has_point(at + Vector3.UP))
				equal(inside, [], "map %d: its places in a crate" % map_seed)
		await clear()
