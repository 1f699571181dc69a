@tool
extends RefCounted
## Reads a world's files, the large ones in the background.

const FOLIAGE := preload("foliage.gdshader")
## The most jobs under way, so that what is asked for next is still what the camera needs.
const MOST_JOBS := 8

var _folder: String
## By key: the task, the list that its result goes into, and what to call with that.
var _jobs: Dictionary[String, Array] = {}
var _indexes: Dictionary[String, Dictionary] = {}
var _models: Dictionary[String, Array] = {}


func _init(folder: String) -> void:
	_folder = folder


static func vector(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


static func distance(from: Vector3, to: AABB) -> float:
	return from.distance_to(from.clamp(to.position, to.end))


func json(path: String) -> Dictionary:
	return JSON.parse_string(FileAccess.get_file_as_string(_folder.path_join(path)))


## A tile's list of nodes and blocks.
func index(tile: Dictionary) -> Dictionary:
	if tile.folder not in _indexes:
		_indexes[tile.folder] = json(tile.folder + "/index.json")
	return _indexes[tile.folder]


## To the file's end, unless there is a length.
func bytes(path: String, offset := 0, length := -1) -> PackedByteArray:
	var file := FileAccess.open(_folder.path_join(path), FileAccess.READ)
	file.seek(offset)
	return file.get_buffer(length if length >= 0 else file.get_length())


func image(path: String) -> Image:
	var picture := Image.new()
	picture.load_png_from_buffer(bytes(path))
	return picture


func scene(path: String) -> Node3D:
	var reader := GLTFDocument.new()
	var state := GLTFState.new()
	state.set_handle_binary_image(GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED)
	reader.append_from_buffer(bytes(path), "", state)
	var root := reader.generate_scene(state) as Node3D
	# The editor makes meshes of its own kind, which draw nothing.
	for node: ImporterMeshInstance3D in root.find_children("*", "ImporterMeshInstance3D", false, false):
		var plain := MeshInstance3D.new()
		plain.mesh = node.mesh.get_mesh()
		node.replace_by(plain)
		plain.name = node.name
		node.free()
	return root


## A model's meshes, from the finest.
func model(entry: Dictionary, wind: float) -> Array:
	if entry.file not in _models:
		var root := scene(entry.file)
		var finishes: Dictionary[Material, Material] = {}
		_models[entry.file] = root.get_children().map(func(node: MeshInstance3D) -> Mesh: return node.mesh)
		for mesh: Mesh in _models[entry.file]:
			for surface in mesh.get_surface_count():
				var plain := mesh.surface_get_material(surface) as BaseMaterial3D
				if plain not in finishes:
					finishes[plain] = _finish(plain, wind)
				mesh.surface_set_material(surface, finishes[plain])
		root.free()
	return _models[entry.file]


static func _finish(plain: BaseMaterial3D, wind: float) -> Material:
	plain.vertex_color_use_as_albedo = true
	if plain.albedo_texture:
		var picture := plain.albedo_texture.get_image()
		picture.generate_mipmaps()
		plain.albedo_texture = ImageTexture.create_from_image(picture)
	if plain.transparency != BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR:
		return plain
	var leaves := ShaderMaterial.new()
	leaves.shader = FOLIAGE
	leaves.set_shader_parameter("picture", plain.albedo_texture)
	leaves.set_shader_parameter("cutoff", plain.alpha_scissor_threshold)
	leaves.set_shader_parameter("wind", wind)
	leaves.set_shader_parameter("is_two_sided", plain.cull_mode == BaseMaterial3D.CULL_DISABLED)
	return leaves


## Runs [param work] on another thread, and later [param done] here with its result. Ask again until that has happened.
func request(key: String, work: Callable, done: Callable) -> void:
	if key not in _jobs and _jobs.size() < MOST_JOBS:
		var result := []
		_jobs[key] = [WorkerThreadPool.add_task(func() -> void: result.append(work.call()), true), result, done]


## Hands over the results that are ready, and says whether there were any.
func collect() -> bool:
	var ready := _jobs.keys().filter(func(key: String) -> bool: return WorkerThreadPool.is_task_completed(_jobs[key][0]))
	for key: String in ready:
		_hand_over(key)
	return not ready.is_empty()


func finish() -> void:
	for key: String in _jobs.keys():
		_hand_over(key)


func is_idle() -> bool:
	return _jobs.is_empty()


func _hand_over(key: String) -> void:
	var job: Array = _jobs[key]
	_jobs.erase(key)
	WorkerThreadPool.wait_for_task_completion(job[0])
	(job[2] as Callable).callv(job[1])
