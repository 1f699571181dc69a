@tool
extends Node3D
## The ground: a quadtree for each tile, whose nodes are one flat grid, lifted by their heights on the GPU.
## A skirt around each node hides the gap to a coarser neighbour. The finest nodes have collision.

const Files := preload("files.gd")
const SHADER := preload("ground.gdshader")

## A node gives way to its children within this many of its widths, and drops them beyond the second.
const SPLIT := 0.7
const MERGE := 0.9
const TEXTURE_SIDE := 512
const OWN_TEXTURE_SIDE := 1024


class Patch:
	var tile: Dictionary
	var level: int
	var place: Vector2i
	## The world's cells that it covers.
	var cells: Vector2i
	var bounds: AABB
	var children: Array[Patch] = []
	var drawn: MeshInstance3D


var _files: Files
var _manifest: Dictionary
var _roots: Array[Patch] = []
var _grids: Dictionary[int, ArrayMesh] = {}
var _material := ShaderMaterial.new()


func _init(files: Files, manifest: Dictionary) -> void:
	name = "Ground"
	_files = files
	_manifest = manifest
	for tile: Dictionary in manifest.tiles:
		_roots.append(_patch(tile, int(tile.levels) - 1, Vector2i.ZERO, [tile.minHeight, tile.maxHeight]))
	_material.shader = SHADER
	_load_textures()


func follow(eye: Vector3, detail: float) -> void:
	_follow(_roots, eye, detail)


func is_solid_under(place: Vector3) -> bool:
	var patches := _roots
	while true:
		var found := patches.find_custom(func(patch: Patch) -> bool: return _is_over(place, patch.bounds))
		if found < 0 or patches[found].level == 0:
			return found >= 0 and patches[found].drawn != null
		patches = patches[found].children
	return false


static func _is_over(place: Vector3, bounds: AABB) -> bool:
	return bounds.grow(0.001).has_point(Vector3(place.x, bounds.position.y, place.z))


## The nearest go first, so that the ground underfoot is not kept waiting by the horizon.
func _follow(patches: Array[Patch], eye: Vector3, detail: float) -> void:
	patches.sort_custom(func(a: Patch, b: Patch) -> bool: return Files.distance(eye, a.bounds) < Files.distance(eye, b.bounds))
	for patch in patches:
		if patch.drawn == null:
			_files.request(_stem(patch), _read.bind(patch), _arrive.bind(patch))
			continue
		var widths := Files.distance(eye, patch.bounds) / (_width(patch.level) * detail)
		if patch.level > 0 and widths < SPLIT and patch.children.is_empty():
			_split(patch)
		elif widths > MERGE:
			_merge(patch)
		patch.drawn.mesh = _grid(_fineness(patch, widths))
		_follow(patch.children, eye, detail)
	if patches == _roots:
		for root in _roots:
			_show(root, true)


func _show(patch: Patch, is_in_use: bool) -> void:
	var gives_way := not patch.children.is_empty() and patch.children.all(func(child: Patch) -> bool: return child.drawn != null)
	if patch.drawn:
		patch.drawn.visible = is_in_use and not gives_way
	for child in patch.children:
		_show(child, is_in_use and gives_way)


func _width(level: int) -> float:
	return _manifest.nodeCells * _manifest.spacing * (1 << level)


## The quads along a node's grid, at a distance of so many of its widths.
func _fineness(patch: Patch, widths: float) -> int:
	var halvings := 0 if patch.level == 0 and widths < 0.5 else 1 if widths < 1.5 else 2 if widths < 4.0 else 3
	return int(_manifest.nodeCells) >> halvings


func _patch(tile: Dictionary, level: int, place: Vector2i, heights: Array) -> Patch:
	var patch := Patch.new()
	var span := int(_manifest.nodeCells) << level
	var corner := Vector2(tile.origin[0], tile.origin[1]) + Vector2(place) * _width(level)
	patch.tile = tile
	patch.level = level
	patch.place = place
	patch.cells = (Vector2i(tile.cells[0], tile.cells[1]) - place * span).mini(span)
	var size: Vector2 = Vector2(patch.cells) * _manifest.spacing
	patch.bounds = AABB(Vector3(corner.x, heights[0], corner.y), Vector3(size.x, heights[1] - heights[0], size.y))
	return patch


func _split(patch: Patch) -> void:
	var rows: Array = _files.index(patch.tile).nodes[patch.level - 1]
	for offset: Vector2i in [Vector2i(0, 0), Vector2i(1, 0), Vector2i(0, 1), Vector2i(1, 1)]:
		var place := patch.place * 2 + offset
		if place.y < rows.size() and place.x < rows[0].size():
			patch.children.append(_patch(patch.tile, patch.level - 1, place, rows[place.y][place.x]))


func _merge(patch: Patch) -> void:
	for child in patch.children:
		_merge(child)
		child.tile = {}
		if child.drawn:
			child.drawn.queue_free()
	patch.children.clear()


static func _stem(patch: Patch) -> String:
	return "%s/lod%d/x%d_z%d" % [patch.tile.get("folder"), patch.level, patch.place.x, patch.place.y]


## Runs on another thread.
func _read(patch: Patch) -> Dictionary:
	var stem := _stem(patch)
	if patch.tile.is_empty():
		return {}
	var maps := {}
	for map: String in ["color", "normal", "material"]:
		maps[map + "_map"] = _files.image("%s_%s.png" % [stem, map])
	var size: Vector2i = maps.color_map.get_size()
	maps.color_map.generate_mipmaps()
	maps.normal_map.generate_mipmaps()
	maps.height_map = Image.create_from_data(size.x, size.y, false, Image.FORMAT_RF, _files.bytes(stem + ".f32"))
	return maps


func _arrive(maps: Dictionary, patch: Patch) -> void:
	if patch.tile.is_empty():
		return
	var material := _material.duplicate() as ShaderMaterial
	var skirt := minf(_width(patch.level) / 16.0, patch.bounds.size.y + _manifest.spacing)
	for map: String in maps:
		material.set_shader_parameter(map, ImageTexture.create_from_image(maps[map]))
	material.set_shader_parameter("node_cells", _manifest.nodeCells)
	material.set_shader_parameter("cell", _manifest.spacing * (1 << patch.level))
	material.set_shader_parameter("extent", Vector2(patch.bounds.size.x, patch.bounds.size.z))
	material.set_shader_parameter("skirt", skirt)
	patch.drawn = MeshInstance3D.new()
	patch.drawn.visible = false
	patch.drawn.material_override = material
	patch.drawn.position = patch.bounds.position * Vector3(1.0, 0.0, 1.0)
	patch.drawn.custom_aabb = AABB(patch.bounds.position * Vector3.UP, patch.bounds.size).grow(skirt)
	if patch.level == 0:
		patch.drawn.add_child(_body(maps.height_map, patch.bounds.size))
	add_child(patch.drawn)


## A height map's cells are one unit wide, and physics takes only an even scale.
func _body(heights: Image, size: Vector3) -> StaticBody3D:
	var shape := HeightMapShape3D.new()
	shape.update_map_data_from_image(heights, 0.0, 1.0 / _manifest.spacing)
	var collider := CollisionShape3D.new()
	collider.shape = shape
	collider.scale = Vector3.ONE * _manifest.spacing
	var body := StaticBody3D.new()
	body.position = size * Vector3(0.5, 0.0, 0.5)
	body.add_child(collider)
	return body


## A unit square with a border one step down, which becomes the skirt.
func _grid(quads: int) -> ArrayMesh:
	if quads not in _grids:
		var side := quads + 3
		var vertices := PackedVector3Array()
		var indices := PackedInt32Array()
		for z in side:
			for x in side:
				var inner := Vector2i(x - 1, z - 1).clampi(0, quads)
				vertices.append(Vector3(inner.x, 0 if inner == Vector2i(x - 1, z - 1) else -quads, inner.y) / quads)
				if x > 0 and z > 0:
					var last := z * side + x
					indices.append_array([last - side - 1, last - side, last - 1, last - side, last, last - 1])
		var arrays := []
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = vertices
		arrays[Mesh.ARRAY_INDEX] = indices
		_grids[quads] = ArrayMesh.new()
		_grids[quads].add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	return _grids[quads]


## Puts every tiling texture in an array, and makes a table of four texels for each material's id:
## its fine and coarse layers as (colour, normal, metres, strength), its mean and roughness, and its roughness layer.
func _load_textures() -> void:
	var paths := []
	var layer := func(path: Variant) -> float:
		if path != null and path not in paths:
			paths.append(path)
		return paths.find(path)
	var table := Image.create_empty(256, 4, false, Image.FORMAT_RGBAF)
	for material: Dictionary in _manifest.materials:
		var fine: Dictionary = material.textures
		for row in 2:
			var tiling: Variant = fine.coarse if row == 1 else fine
			var texel := Color(0.0, -1.0, 1.0, 0.0)
			if tiling:
				texel = Color(layer.call(tiling.color), layer.call(tiling.normal), tiling.size, tiling.strength)
			table.set_pixel(material.id, row, texel)
		table.set_pixel(material.id, 2, Color(fine.mean[0], fine.mean[1], fine.mean[2], material.roughness))
		table.set_pixel(material.id, 3, Color(layer.call(fine.roughness), 0.0, 0.0))
	var images: Array[Image] = []
	images.assign(paths.map(_files.image))
	var side := OWN_TEXTURE_SIDE if images.any(func(image: Image) -> bool: return image.get_width() > TEXTURE_SIDE) else TEXTURE_SIDE
	for image in images:
		image.convert(Image.FORMAT_RGBA8)
		image.resize(side, side, Image.INTERPOLATE_TRILINEAR)
		image.generate_mipmaps()
	var tilings := Texture2DArray.new()
	tilings.create_from_images(images)
	_material.set_shader_parameter("tilings", tilings)
	_material.set_shader_parameter("table", ImageTexture.create_from_image(table))
