@tool
extends Node3D
## Trees, objects and decor, as MultiMeshes. A run is one model's instances in one block of a tile. From afar it is drawn
## whole, and from near in small cells, each with the mesh that its distance calls for. The nearest cells have collision.

const Files := preload("files.gd")

const RECORD_BYTES := 20
const DECOR_BYTES := 32
const CELL_METRES := 32.0
const SOLID_WITHIN := 24.0
## What is loaded is kept until it is this much too far off.
const SLACK := 1.15
const RUNS_AT_ONCE := 128


class Cell:
	var bounds: AABB
	## As a MultiMesh takes them: twelve numbers for each instance, and for decor four more of its tint.
	var buffer := PackedFloat32Array()
	var drawn: MultiMeshInstance3D
	var body: StaticBody3D


class Run:
	var path: String
	var first: int
	var count: int
	var model: Dictionary
	var is_decor := false
	var bounds: AABB
	var cells: Array[Cell] = []
	var is_cut := false


var _files: Files
var _manifest: Dictionary
## By the folder of each tile that is in reach.
var _runs: Dictionary[String, Array] = {}
var _settled_at := Vector3.INF


func _init(files: Files, manifest: Dictionary) -> void:
	name = "Props"
	_files = files
	_manifest = manifest


func follow(eye: Vector3, detail: float, reach: float) -> void:
	if eye.distance_to(_settled_at) < 2.0:
		return
	var wanted: Array[Array] = []
	for tile: Dictionary in _manifest.tiles:
		var corner := Vector3(tile.origin[0], tile.minHeight, tile.origin[1])
		var distance := Files.distance(eye, AABB(corner, Vector3(tile.size[0], tile.maxHeight - tile.minHeight, tile.size[1])))
		if distance < reach and tile.folder not in _runs:
			_runs[tile.folder] = _list(tile)
		for run: Run in _runs.get(tile.folder, []):
			_follow(run, eye, detail, reach, wanted)
		if distance > reach * SLACK and _files.is_idle():
			_runs.erase(tile.folder)
	wanted.sort_custom(func(a: Array, b: Array) -> bool: return a[0] < b[0])
	if not wanted.is_empty():
		var batch := wanted.slice(0, RUNS_AT_ONCE)
		_files.request("props", func() -> Array: return batch.map(_read), _arrive.bind(batch))
	_settled_at = eye if wanted.is_empty() else Vector3.INF


func _follow(run: Run, eye: Vector3, detail: float, reach: float, wanted: Array[Array]) -> void:
	var ranges: Array = run.model.lodDistances
	var distance := Files.distance(eye, run.bounds)
	var farthest := minf(ranges[-1] * detail, reach)
	var near := maxf(minf(ranges[-2] * detail, 8.0 * CELL_METRES), SOLID_WITHIN)
	if distance > farthest * SLACK:
		_clear(run)
	elif distance < farthest and (run.cells.is_empty() or (distance > near * SLACK if run.is_cut else distance < near)):
		wanted.append([distance, run, distance < near])
	for cell in run.cells:
		var away := Files.distance(eye, cell.bounds)
		var level := mini(ranges.bsearch(away / detail), ranges.size() - 1)
		var meshes := _files.model(run.model, _manifest.view.wind)
		if cell.drawn.multimesh.mesh != meshes[level]:
			cell.drawn.multimesh.mesh = meshes[level]
		var is_solid: bool = run.model.get("isSolid", false)
		if cell.body == null and run.is_cut and away < SOLID_WITHIN and (is_solid or run.model.colliderRadius > 0.0):
			cell.body = _solids(_poses(cell), meshes[1]) if is_solid else _trunks(_poses(cell), run.model)
			cell.drawn.add_child(cell.body)


func _list(tile: Dictionary) -> Array[Run]:
	var runs: Array[Run] = []
	for block: Dictionary in _files.index(tile).blocks:
		var corner := Files.vector(block.bounds)
		var bounds := AABB(corner, Files.vector(block.bounds.slice(3)) - corner)
		for entry: Array in block.runs:
			var layer: Dictionary = _manifest.scatterLayers[entry[0]]
			runs.append(_run("%s/%s.bin" % [tile.folder, layer.fileStem], layer.models, entry.slice(1), bounds))
		for entry: Array in block.decor:
			runs.append(_run(tile.folder + "/decor.pieces.bin", _manifest.decor, entry, bounds))
			runs[-1].is_decor = true
	return runs


## An entry is the number of a model, its first record and its count.
static func _run(path: String, models: Array, entry: Array, bounds: AABB) -> Run:
	var run := Run.new()
	run.path = path
	run.model = models[entry[0]]
	run.first = entry[1]
	run.count = entry[2]
	run.bounds = bounds
	return run


## Runs on another thread.
func _read(wish: Array) -> Array[Cell]:
	var run: Run = wish[1]
	var each := DECOR_BYTES if run.is_decor else RECORD_BYTES
	var records := _files.bytes(run.path, run.first * each, run.count * each)
	var cells: Dictionary[Vector2i, Cell] = {}
	for at in range(0, records.size(), each):
		var foot := Vector3(records.decode_float(at), records.decode_float(at + 4), records.decode_float(at + 8))
		var pose := _decor_basis(records, at) if run.is_decor else _instance_basis(records, at)
		var key := Vector2i((Vector2(foot.x, foot.z) / CELL_METRES).floor()) if wish[2] else Vector2i.ZERO
		if key not in cells:
			cells[key] = Cell.new()
			cells[key].bounds = AABB(foot, Vector3.ZERO)
		var cell := cells[key]
		cell.bounds = cell.bounds.merge(AABB(foot, Vector3.ZERO).grow(pose.x.length() if run.is_decor else 0.0))
		for row in 3:
			cell.buffer.append_array([pose.x[row], pose.y[row], pose.z[row], foot[row]])
		if run.is_decor:
			cell.buffer.append_array([records.decode_half(at + 24), records.decode_half(at + 26), records.decode_half(at + 28), 1.0])
	return cells.values()


static func _instance_basis(records: PackedByteArray, at: int) -> Basis:
	return Basis(Vector3.UP, records.decode_u16(at + 16) * TAU / 65536.0) * records.decode_float(at + 12)


static func _decor_basis(records: PackedByteArray, at: int) -> Basis:
	var turn := Quaternion(records.decode_s16(at + 12), records.decode_s16(at + 14), records.decode_s16(at + 16), records.decode_s16(at + 18))
	var across := records.decode_half(at + 20)
	return Basis(turn.normalized()) * Basis.from_scale(Vector3(across, records.decode_half(at + 22), across))


func _arrive(results: Array, wishes: Array) -> void:
	for number in wishes.size():
		var run: Run = wishes[number][1]
		_clear(run)
		run.cells.assign(results[number])
		run.is_cut = wishes[number][2]
		for cell in run.cells:
			var many := MultiMesh.new()
			many.transform_format = MultiMesh.TRANSFORM_3D
			many.use_colors = run.is_decor
			many.mesh = _files.model(run.model, _manifest.view.wind)[-1]
			@warning_ignore("integer_division")
			many.instance_count = cell.buffer.size() / (16 if run.is_decor else 12)
			many.buffer = cell.buffer
			cell.drawn = MultiMeshInstance3D.new()
			cell.drawn.multimesh = many
			add_child(cell.drawn)


func _clear(run: Run) -> void:
	for cell in run.cells:
		cell.drawn.queue_free()
	run.cells.clear()


static func _poses(cell: Cell) -> Array[Transform3D]:
	var poses: Array[Transform3D] = []
	for at in range(0, cell.buffer.size(), 16 if cell.drawn.multimesh.use_colors else 12):
		var columns := [0, 1, 2, 3].map(
			func(column: int) -> Vector3: return Vector3(cell.buffer[at + column], cell.buffer[at + column + 4], cell.buffer[at + column + 8])
		)
		poses.append(Transform3D(columns[0], columns[1], columns[2], columns[3]))
	return poses


static func _trunks(poses: Array[Transform3D], model: Dictionary) -> StaticBody3D:
	var body := StaticBody3D.new()
	for pose in poses:
		var trunk := CylinderShape3D.new()
		trunk.radius = model.colliderRadius * pose.basis.x.length()
		trunk.height = model.height * pose.basis.y.length()
		var holder := body.create_shape_owner(body)
		body.shape_owner_add_shape(holder, trunk)
		body.shape_owner_set_transform(holder, Transform3D(Basis.IDENTITY, pose.origin + Vector3.UP * trunk.height / 2.0))
	return body


## A shape cannot be scaled unevenly, so their faces are put in place instead.
static func _solids(poses: Array[Transform3D], mesh: Mesh) -> StaticBody3D:
	var own := mesh.get_faces()
	var faces := PackedVector3Array()
	for pose in poses:
		faces.append_array(pose * own)
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	var body := StaticBody3D.new()
	body.shape_owner_add_shape(body.create_shape_owner(body), shape)
	return body
