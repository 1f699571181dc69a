extends SceneTree
## Opens what a Terrain3D pack's script has built, and writes what it finds. Arguments: as for probe.gd.


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var asked: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(paths[0]))
	var shift: Array = JSON.parse_string(FileAccess.get_file_as_string("res://pack/manifest.json")).godotOffset
	var offset := Vector3(shift[0], 0.0, shift[1])
	root.disable_3d = true
	root.add_child(Camera3D.new())
	var terrain := (load("res://pack/terrain.tscn") as PackedScene).instantiate() as Terrain3D
	terrain.free_editor_textures = false
	root.add_child(terrain)
	await process_frame
	var found := {"heights": [], "instances": [], "roughness": []}
	for asset: Terrain3DTextureAsset in terrain.assets.texture_list:
		var image := asset.normal_texture.get_image()
		found.roughness.append([0.25, 0.75].map(func(share: float) -> float: return image.get_pixel(int(share * image.get_width()), 0).a + asset.roughness))
	for ray: Array in asked.rays:
		found.heights.append(terrain.data.get_height(Vector3(ray[0], 0.0, ray[2]) + offset))
	for region: Terrain3DRegion in terrain.data.get_regions_active():
		var corner := Vector3(region.location.x, 0.0, region.location.y) * terrain.region_size * terrain.vertex_spacing
		for cells: Dictionary in region.instances.values():
			for cell: Array in cells.values():
				for pose: Transform3D in cell[0]:
					var foot := pose.origin + corner - offset
					found.instances.append([foot.x, foot.y, foot.z, pose.basis.y.length(), rad_to_deg(pose.basis.get_euler().y)])
	FileAccess.open(paths[1], FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()
