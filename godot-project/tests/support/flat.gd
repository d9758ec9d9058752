@tool
extends RefCounted
## Makes 2D levels and bodies. Those that take a Vector3 give the 2D form of a 3D test's scene.

const Build = preload("res://tests/support/build.gd")
const PIXELS = 32.0
const WALL = Vector2i(1, 0)
const PIT = Vector2i(2, 0)
const PIT_LAYER = 8


static func pixels(at):
	return Vector2(at.x, at.z) * PIXELS


static func metres(at):
	return Vector3(at.x, 0, at.y) / PIXELS


static func collider(size, at = Vector2.ZERO):
	var shape = RectangleShape2D.new() if size is Vector2 else CircleShape2D.new()
	shape.set("size" if size is Vector2 else "radius", size)
	return Build.with(CollisionShape2D.new(), {shape = shape, position = at})


## Its size is a radius, or that of a rectangle.
static func body(at = Vector2.ZERO, size = 0.4 * PIXELS, node = null):
	node = node if node else CharacterBody2D.new()
	node.add_child(collider(size))
	node.position = at
	return node


static func hero(at, size = 0.4 * PIXELS, group = "player"):
	var node = body(at, size)
	node.add_to_group(group)
	node.add_child(Build.with(AIHealth.new(), {name = "AIHealth", max_health = 10000}))
	return node


static func enemy(at, settings = {}, size = 0.4 * PIXELS, node = null):
	node = body(at, size, node)
	var profile = Build.with(EnemyProfile.new(), settings)
	node.add_child(
		Build.with(EnemyFSM2D.new(), {name = "Brain", profile = profile, random_seed = 1})
	)
	return node


static func block(box):
	return body(pixels(box.get_center()), pixels(box.size), StaticBody2D.new())


static func region(area):
	var polygons = NavigationPolygon.new()
	var corners = [Vector2.ZERO, Vector2.RIGHT, Vector2.ONE, Vector2.DOWN]
	polygons.vertices = corners.map(func(corner): return area.position + area.size * corner)
	polygons.add_polygon([0, 1, 2, 3])
	return Build.with(NavigationRegion2D.new(), {navigation_polygon = polygons})


static func level(side, boxes):
	var made = region(Rect2(-Vector2.ONE * side * PIXELS / 2, Vector2.ONE * side * PIXELS))
	for box in boxes:
		made.add_child(block(box))
	return made


## It has a floor, a wall, and a pit that is on a physics layer of its own.
static func tile_set(size, is_isometric = false, has_navigation = false):
	var tiles = Build.with(TileSet.new(), {tile_size = size, tile_shape = int(is_isometric)})
	var image = Image.create_empty(size.x * 3, size.y, false, Image.FORMAT_RGB8)
	var source = TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(image)
	source.texture_region_size = size
	tiles.add_source(source, 0)
	var corners = [Vector2(-1, -1), Vector2(1, -1), Vector2(1, 1), Vector2(-1, 1)]
	corners = [Vector2.UP, Vector2.RIGHT, Vector2.DOWN, Vector2.LEFT] if is_isometric else corners
	var outline = PackedVector2Array(corners.map(func(corner): return corner * Vector2(size) / 2))
	for index in 2:
		tiles.add_physics_layer()
		tiles.set_physics_layer_collision_layer(index, [1, PIT_LAYER][index])
	for index in 3:
		source.create_tile(Vector2i(index, 0))
		if index > 0:
			var data = source.get_tile_data(Vector2i(index, 0), 0)
			data.add_collision_polygon(index - 1)
			data.set_collision_polygon_points(index - 1, 0, outline)
	if has_navigation:
		tiles.add_navigation_layer()
		var polygons = Build.with(NavigationPolygon.new(), {vertices = outline})
		polygons.add_polygon([0, 1, 2, 3])
		source.get_tile_data(Vector2i.ZERO, 0).set_navigation_polygon(0, polygons)
	return tiles


## In each row, "#" is a wall, "o" a pit, " " no tile, and all else floor.
static func tiles(rows, tile_set_used):
	var layer = Build.with(TileMapLayer.new(), {tile_set = tile_set_used})
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] != " ":
				layer.set_cell(Vector2i(x, y), 0, Vector2i("#o".find(rows[y][x]) + 1, 0))
	return layer


## Rows with corridors of one tile, some loops, and so many cells to each side.
static func maze(cells, random):
	var open = {Vector2i.ONE: true}
	var trail = [Vector2i.ONE]
	var inside = Rect2i(1, 1, cells * 2 - 1, cells * 2 - 1)
	while trail:
		var ways = [Vector2i.UP, Vector2i.DOWN, Vector2i.LEFT, Vector2i.RIGHT].filter(
			func(way): return inside.has_point(trail[-1] + way * 2)
		)
		var fresh = ways.filter(func(way): return trail[-1] + way * 2 not in open)
		if fresh:
			var way = fresh[random.randi() % fresh.size()]
			open.merge({trail[-1] + way: true, trail[-1] + way * 2: true})
			trail.append(trail[-1] + way * 2)
		else:
			if random.randf() < 0.1:
				open[trail[-1] + ways[random.randi() % ways.size()]] = true
			trail.pop_back()
	var row = func(y):
		return "".join(range(cells * 2 + 1).map(func(x): return "#."[int(Vector2i(x, y) in open)]))
	return range(cells * 2 + 1).map(row)


## Each clip has so many frames of one colour.
static func frames(colours, count = 2, size = 16):
	var made = SpriteFrames.new()
	made.remove_animation(&"default")
	for clip in colours:
		made.add_animation(clip)
		for frame in count:
			var image = Image.create_empty(size, size, false, Image.FORMAT_RGBA8)
			image.fill(colours[clip])
			made.add_frame(clip, ImageTexture.create_from_image(image))
	return made
