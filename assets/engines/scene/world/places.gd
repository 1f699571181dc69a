@tool
extends RefCounted
## What is loaded once: water, bridges, roads and markers.

const Files := preload("files.gd")
const WATER := preload("water.gdshader")


static func add_all(world: Node3D, files: Files, manifest: Dictionary) -> void:
	if manifest.water:
		world.add_child(_water(files, manifest.water))
	if manifest.bridges:
		world.add_child(_bridges(files, manifest.bridges))
	world.add_child(_group("Roads", (manifest.roads as Array).map(_road)))
	world.add_child(_group("Markers", (manifest.markers as Array).map(_marker.bind(files))))


static func _group(title: String, members: Array) -> Node3D:
	var group := Node3D.new()
	group.name = title
	for member: Node in members:
		group.add_child(member, true)
	return group


static func _water(files: Files, entry: Dictionary) -> Node3D:
	var ripples := NoiseTexture2D.new()
	ripples.noise = FastNoiseLite.new()
	ripples.seamless = true
	ripples.as_normal_map = true
	var material := ShaderMaterial.new()
	material.shader = WATER
	material.set_shader_parameter("ripples", ripples)
	material.set_shader_parameter("deep", Color(entry.color))
	material.set_shader_parameter("absorption", Files.vector(entry.absorption))
	var water := files.scene(entry.file)
	water.name = "Water"
	for sheet: MeshInstance3D in water.get_children():
		sheet.material_override = material
		sheet.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return water


static func _bridges(files: Files, path: String) -> Node3D:
	var bridges := files.scene(path)
	bridges.name = "Bridges"
	for part: MeshInstance3D in bridges.get_children():
		(part.mesh.surface_get_material(0) as BaseMaterial3D).vertex_color_use_as_albedo = true
		part.create_trimesh_collision()
	return bridges


## A node's name cannot hold every character, so the metadata has the true one.
static func _label(node: Node, entry: Dictionary, keys: Array[String]) -> void:
	node.name = (entry.name if entry.name else node.get_class()).validate_node_name()
	for key in keys:
		node.set_meta(key, entry[key])


static func _road(entry: Dictionary) -> Path3D:
	var road := Path3D.new()
	road.curve = Curve3D.new()
	road.curve.bake_interval = 2.0
	for point: Array in entry.points:
		road.curve.add_point(Files.vector(point))
	_label(road, entry, ["name", "kind", "width"])
	return road


static func _marker(entry: Dictionary, files: Files) -> Marker3D:
	var marker := Marker3D.new()
	marker.position = Files.vector(entry.position)
	marker.rotation_degrees.y = entry.rotation
	marker.scale = Vector3.ONE * entry.scale
	_label(marker, entry, ["name", "kind", "data"])
	if entry.model:
		var meshes := files.model(entry.model, 0.0)
		var ranges: Array = entry.model.lodDistances
		for level in meshes.size():
			var drawn := MeshInstance3D.new()
			drawn.mesh = meshes[level]
			drawn.visibility_range_begin = ranges[level - 1] * entry.scale if level > 0 else 0.0
			drawn.visibility_range_end = ranges[level] * entry.scale if level + 1 < meshes.size() else 0.0
			marker.add_child(drawn)
		(marker.get_child(1) as MeshInstance3D).create_trimesh_collision()
	return marker
