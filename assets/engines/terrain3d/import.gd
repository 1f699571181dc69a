extends Node3D
## Builds terrain.tscn, beside this script, from a Ridgeline pack. It needs Godot 4.4 and Terrain3D 1.0, or later.

const TEXTURE_SIDE := 512

var _folder := (get_script() as Script).resource_path.get_base_dir()
var _manifest: Dictionary = _json("manifest.json")
var _textures: Dictionary[String, Texture2D] = {}


func _ready() -> void:
	# Terrain3D looks for a camera as soon as it is in the tree.
	add_child(Camera3D.new())
	var terrain := Terrain3D.new()
	terrain.name = "Terrain3D"
	add_child(terrain)
	await get_tree().process_frame
	terrain.region_size = _manifest.regionSize
	terrain.vertex_spacing = _manifest.vertexSpacing
	terrain.material.world_background = Terrain3DMaterial.NONE
	_add_textures(terrain.assets)
	for piece: Dictionary in _manifest.pieces:
		var maps: Array[Image] = [_map(piece.heightmap), _map(piece.folder + "/control.exr"), _image(piece.folder + "/color.png")]
		terrain.data.import_images(maps, Vector3(piece.importPosition[0], 0.0, piece.importPosition[1]), 0.0, 1.0)
	terrain.data.calc_height_range(true)
	_add_instances(terrain)
	_add_places(terrain)

	var regions := _folder.path_join("regions")
	DirAccess.make_dir_recursive_absolute(regions)
	terrain.data.save_directory(regions)
	terrain.data_directory = regions
	var scene := PackedScene.new()
	scene.pack(terrain)
	var error := ResourceSaver.save(scene, _folder.path_join("terrain.tscn"))
	print("%s: %s" % [_folder.path_join("terrain.tscn"), error_string(error)])
	get_tree().quit(error)


func _bytes(path: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(_folder.path_join(path))


func _json(path: String) -> Dictionary:
	return JSON.parse_string(_bytes(path).get_string_from_utf8())


func _image(path: String) -> Image:
	var image := Image.new()
	image.load_png_from_buffer(_bytes(path))
	return image


func _map(path: String) -> Image:
	var image := Image.load_from_file(ProjectSettings.globalize_path(_folder.path_join(path)))
	image.convert(Image.FORMAT_RF)
	return image


## Saves a resource in binary, which keeps the scene's own file small.
func _kept(resource: Resource, title: String) -> Resource:
	var path := _folder.path_join("resources").path_join(title + ".res")
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	ResourceSaver.save(resource, path, ResourceSaver.FLAG_COMPRESS)
	return load(path)


## One of a material's images, at the size that all must share, or else a plain colour.
func _tiling(path: Variant, plain: Color) -> Image:
	var image := _image(path) if path else Image.create_empty(1, 1, false, Image.FORMAT_RGBA8)
	if not path:
		image.fill(plain)
	image.convert(Image.FORMAT_RGBA8)
	image.resize(TEXTURE_SIDE, TEXTURE_SIDE, Image.INTERPOLATE_TRILINEAR)
	return image


## Terrain3D reads roughness from the normal map's alpha, which is 1 where there is no image of it.
func _normal_and_roughness(textures: Dictionary) -> Image:
	var pixels := _tiling(textures.normal, Color(0.5, 0.5, 1.0)).get_data()
	var roughness := _tiling(textures.roughness, Color.WHITE).get_data()
	for red in range(0, pixels.size(), 4):
		pixels[red + 3] = roughness[red + 1]
	return Image.create_from_data(TEXTURE_SIDE, TEXTURE_SIDE, false, Image.FORMAT_RGBA8, pixels)


## Materials that are made from the same files share a texture.
func _texture(role: String, paths: Array, make: Callable) -> Texture2D:
	var title := role
	for path: Variant in paths:
		title += "_" + ((path as String).get_file().get_basename() if path else "plain")
	if title not in _textures:
		var image: Image = make.call()
		image.generate_mipmaps()
		_textures[title] = _kept(ImageTexture.create_from_image(image), title)
	return _textures[title]


func _add_textures(assets: Terrain3DAssets) -> void:
	for place: int in _manifest.materials.size():
		var number: int = _manifest.textureOfMaterial[place]
		if number < assets.get_texture_count():
			continue
		var entry: Dictionary = _manifest.materials[place]
		var textures: Dictionary = entry.textures
		var mean: Array = textures.mean
		var asset := Terrain3DTextureAsset.new()
		asset.name = entry.name
		asset.albedo_texture = _texture("color", [textures.color], _tiling.bind(textures.color, Color.GRAY))
		asset.normal_texture = _texture("normal", [textures.normal, textures.roughness], _normal_and_roughness.bind(textures))
		# The colour map has the colour, so the texture's own is divided out.
		asset.albedo_color = Color(1.0 / mean[0], 1.0 / mean[1], 1.0 / mean[2]).linear_to_srgb()
		# This is added to that alpha.
		asset.roughness = 0.0 if textures.roughness else entry.roughness - 1.0
		asset.uv_scale = 1.0 / textures.size
		assets.call("set_texture_asset" if assets.has_method("set_texture_asset") else "set_texture", number, asset)


func _gltf(path: String) -> Node3D:
	var reader := GLTFDocument.new()
	var state := GLTFState.new()
	reader.append_from_buffer(_bytes(path), "", state)
	var root := reader.generate_scene(state) as Node3D
	for node: MeshInstance3D in root.get_children():
		for surface in node.mesh.get_surface_count():
			(node.mesh.surface_get_material(surface) as BaseMaterial3D).vertex_color_use_as_albedo = true
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	return (_kept(scene, path.get_file().get_basename()) as PackedScene).instantiate()


func _add_instances(terrain: Terrain3D) -> void:
	var first := 0
	for layer: Dictionary in _manifest.scatterLayers:
		for number: int in layer.models.size():
			var entry: Dictionary = layer.models[number]
			var model := _gltf(entry.file)
			var asset := Terrain3DMeshAsset.new()
			asset.scene_file = load(model.scene_file_path)
			asset.name = entry.name
			for level: int in entry.lodDistances.size():
				asset.set_lod_range(level, entry.lodDistances[level])
			terrain.assets.set_mesh_asset(first + number, asset)
			model.free()
		for piece: Dictionary in _manifest.pieces:
			var lists := _read_list(piece.folder.path_join("instances").path_join(layer.fileStem))
			for number: int in lists:
				terrain.instancer.add_transforms(first + number, lists[number], PackedColorArray(), false)
		first += layer.models.size()


## The transforms of each model's instances.
func _read_list(stem: String) -> Dictionary[int, Array]:
	var lists: Dictionary[int, Array] = {}
	var rows := _bytes(stem + ".csv").get_string_from_ascii().split("\n", false)
	var models := _bytes(stem + ".models.txt").get_string_from_ascii().split("\n", false)
	for line in range(1, rows.size()):
		var row := rows[line].split_floats(",")
		var turn := Basis(Vector3.UP, deg_to_rad(row[3])).scaled(Vector3.ONE * row[4])
		lists.get_or_add(int(models[line]), [] as Array[Transform3D]).append(Transform3D(turn, Vector3(row[0], row[1], row[2])))
	return lists


func _add_places(terrain: Terrain3D) -> void:
	var adopt := func(node: Node3D, parent: Node3D, title: String) -> void:
		node.name = title.validate_node_name()
		parent.add_child(node, true)
		node.owner = terrain
	var offset := Vector3(_manifest.godotOffset[0], 0.0, _manifest.godotOffset[1])
	for file: Variant in [_manifest.water.file if _manifest.water else null, _manifest.bridges]:
		if file:
			var meshes := _gltf(file)
			meshes.position = offset
			adopt.call(meshes, terrain, (file as String).get_basename().capitalize())
	for entry: Dictionary in _json("places.json").markers:
		var marker := Marker3D.new()
		marker.position = Vector3(entry.position.x, entry.position.y, entry.position.z)
		marker.rotation_degrees.y = entry.rotation
		marker.scale = Vector3.ONE * entry.scale
		for key: String in ["name", "kind", "data"]:
			marker.set_meta(key, entry[key])
		adopt.call(marker, terrain, entry.name if entry.name else "Marker")
		if entry.model:
			var levels := _gltf(entry.model.file)
			var finest := MeshInstance3D.new()
			finest.mesh = (levels.get_child(0) as MeshInstance3D).mesh
			adopt.call(finest, marker, "Model")
			levels.free()
