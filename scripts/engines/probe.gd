extends SceneTree
## Runs an exported scene, and writes what Godot finds in it. Arguments: a file of questions, and one for the answers.

var _world: Node3D
var _camera := Camera3D.new()


func _initialize() -> void:
	var paths := OS.get_cmdline_user_args()
	var asked: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(paths[0]))
	var main := (load(asked.scene) as PackedScene).instantiate()
	root.add_child(main)
	_world = main.get_node("World")
	# Software takes seconds for a frame, so only those that are kept are drawn.
	root.disable_3d = true
	await _settle()
	var walker := main.get_node("Walker") as CharacterBody3D
	for step in 60:
		await physics_frame
	var found := {"walker": _list(walker.position), "isOnFloor": walker.is_on_floor(), "heights": []}

	root.add_child(_camera)
	_camera.fov = 50.0
	_camera.far = 100000.0
	_camera.make_current()
	for view: Dictionary in asked.views:
		_camera.look_at_from_position(_vector(view.camera), _vector(view.lookAt))
		await _settle()
		root.disable_3d = false
		for frame in 3:
			await RenderingServer.frame_post_draw
		root.get_texture().get_image().save_png(view.picture)
		print("%s: %d triangles" % [view.picture.get_file(), root.get_render_info(Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME)])
		root.disable_3d = true
	for place: Array in asked.rays:
		_camera.position = _vector(place) + Vector3.UP * 2.0
		await _settle()
		found.heights.append(_ground_under(_vector(place)))
	if asked.lists:
		_world.detail = 50.0
		_world.prop_distance = 20000.0
		_camera.position.y += 10.0
		await _settle()
		found.merge(_lists())
	FileAccess.open(paths[1], FileAccess.WRITE).store_string(JSON.stringify(found))
	quit()


func _settle() -> void:
	await create_timer(0.4).timeout
	await process_frame
	while not _world.is_loaded:
		await process_frame
	await physics_frame


static func _vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


static func _list(vector: Vector3) -> Array:
	return [vector.x, vector.y, vector.z]


func _ground_under(place: Vector3) -> Variant:
	var ray := PhysicsRayQueryParameters3D.create(place + Vector3.UP * 500.0, place + Vector3.DOWN * 500.0)
	var hit := root.world_3d.direct_space_state.intersect_ray(ray)
	while hit and not _world.get_node("Ground").is_ancestor_of(hit.collider):
		ray.exclude = ray.exclude + [hit.rid]
		hit = root.world_3d.direct_space_state.intersect_ray(ray)
	return hit.position.y if hit else null


static func _pose(transform: Transform3D) -> Array:
	return _list(transform.origin) + [transform.basis.y.length(), rad_to_deg(transform.basis.get_euler().y)]


func _lists() -> Dictionary:
	var lists := {"instances": [], "decor": [], "water": {}, "markers": {}, "roads": {}}
	for drawn: MultiMeshInstance3D in _world.get_node("Props").get_children():
		for number in 0 if drawn.is_queued_for_deletion() else drawn.multimesh.instance_count:
			var pose := drawn.multimesh.get_instance_transform(number)
			if drawn.multimesh.use_colors:
				lists.decor.append(_list(pose * Vector3.ONE))
			else:
				lists.instances.append(_pose(pose))
	for sheet: MeshInstance3D in _world.get_node("Water").get_children():
		lists.water[sheet.name] = (sheet.global_transform * sheet.get_aabb()).end.y
	for marker: Marker3D in _world.get_node("Markers").get_children():
		lists.markers[marker.get_meta("name")] = {"pose": _pose(marker.transform), "data": marker.get_meta("data") if marker.has_meta("data") else null}
	for road: Path3D in _world.get_node("Roads").get_children():
		lists.roads[road.get_meta("name")] = _list(road.curve.get_point_position(0))
	return lists
