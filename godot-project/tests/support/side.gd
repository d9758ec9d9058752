@tool
extends RefCounted
## Makes levels that are seen from the side, out of tiles of 32 pixels.

const Build = preload("res://tests/support/build.gd")
const TILE = 32.0
## Only tiles that are not one-way have it.
const SOLID_LAYER = 16
## In a row: solid, one-way, and slopes that rise to the right and to the left.
const OUTLINES = {
	"#": [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)],
	"-": [Vector2(-16, -16), Vector2(16, -16), Vector2(16, -8), Vector2(-16, -8)],
	"<": [Vector2(-16, 16), Vector2(16, -16), Vector2(16, 16)],
	">": [Vector2(-16, -16), Vector2(16, 16), Vector2(-16, 16)],
}


static func tile_set():
	var made = Build.with(TileSet.new(), {tile_size = Vector2i(32, 32)})
	var source = TileSetAtlasSource.new()
	var image = Image.create_empty(128, 32, false, Image.FORMAT_RGB8)
	source.texture = ImageTexture.create_from_image(image)
	source.texture_region_size = made.tile_size
	made.add_source(source, 0)
	for layers in [1 | SOLID_LAYER, 1]:
		made.add_physics_layer()
		made.set_physics_layer_collision_layer(made.get_physics_layers_count() - 1, layers)
	for mark in OUTLINES:
		source.create_tile(atlas(mark))
		var data = source.get_tile_data(atlas(mark), 0)
		var index = int(mark == "-")
		data.add_collision_polygon(index)
		data.set_collision_polygon_points(index, 0, OUTLINES[mark])
		data.set_collision_polygon_one_way(index, 0, mark == "-")
	return made


static func atlas(mark):
	return Vector2i(OUTLINES.keys().find(mark), 0)


static func tiles(rows):
	var layer = Build.with(TileMapLayer.new(), {tile_set = tile_set()})
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] in OUTLINES:
				layer.set_cell(Vector2i(x, y), 0, atlas(rows[y][x]))
	return layer


## Where a body of this size stands in the cell that has a mark.
static func place(rows, mark, size):
	for y in rows.size():
		if mark in rows[y]:
			return Vector2(rows[y].find(mark) + 0.5, y + 1) * TILE - Vector2(0, size.y / 2)
	return Vector2.INF


## Ground with steps, slopes, pits and low ceilings, and platforms above it. "E" is on the ground at
## one end, and "P" on any floor.
static func generated(random, width = 36, height = 16):
	var cells = {}
	var ground = height - 4
	var x = 0
	while x < width:
		var roll = random.randf() if x > 2 else 1.0
		var length = random.randi_range(1, 4) if x > 0 else 3
		var slope = ""
		if roll < 0.2:
			x += random.randi_range(1, 3)
		elif roll < 0.4 and ground > 7 and ground < height - 2:
			slope = "<>"[random.randi() % 2]
			ground -= int(slope == "<")
		if not slope and roll < 0.8:
			ground = clampi(ground + random.randi_range(-2, 2), 7, height - 2)
		var ceiling = ground - random.randi_range(2, 4) if random.randf() < 0.15 else -1
		for column in range(x, mini(x + length, width)):
			var top = ground + int(slope == ">" and column > x)
			for y in range(top, height):
				cells[Vector2i(column, y)] = slope if slope and column == x and y == top else "#"
			if ceiling > 0 and x > 2 and not slope:
				cells[Vector2i(column, ceiling)] = "#"
		ground += int(slope == ">")
		x += length
	for platform in 12:
		var start = Vector2i(random.randi_range(3, width - 2), random.randi_range(3, height - 5))
		var mark = "#--"[random.randi() % 3]
		for step in random.randi_range(1, 5):
			cells.get_or_add(start + Vector2i(step, 0), mark)
	var is_floor = func(cell):
		var has_room = [1, 2].all(func(up): return cell - Vector2i(0, up) not in cells)
		return cells[cell] in "#-" and cell.x > 8 and cell.x < width and has_room
	var floors = cells.keys().filter(is_floor)
	cells[floors[random.randi() % floors.size()] + Vector2i.UP] = "P"
	cells[Vector2i(1, height - 5)] = "E"
	var row = func(y):
		var text = "".join(range(width).map(func(at): return cells.get(Vector2i(at, y), " ")))
		return "#%s#" % text
	var rows = range(height).map(row)
	return rows if random.randf() < 0.5 else rows.map(_mirrored)


static func _mirrored(row):
	return row.reverse().replace("<", "*").replace(">", "<").replace("*", ">")
