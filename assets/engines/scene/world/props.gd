@tool
extends Node3D
## Trees and objects, as MultiMeshes. A run is one model's instances in one block of a tile. From afar it is drawn whole,
## and from near in small cells, each with the mesh that its distance calls for. The nearest cells have collision.

const Files := preload("files.gd")

const RECORD_BYTES := 20
const CELL_METRES := 32.0
const SOLID_WITHIN := 24.0
## What is loaded is kept until it is this much too far off.
const SLACK := 1.15
const RUNS_AT_ONCE := 128


class Cell:
	var bounds: AABB
	## Twelve numbers for each instance, as a MultiMesh takes them.
	var buffer := PackedFloat32Array()
	var drawn: MultiMeshInstance3D
	var body: StaticBody3D


class Run:
	var path: String
	var first: int
	var count: int
	var model: Dictionary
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
		var mesh: Mesh = _files.model(run.model, _manifest.view.wind)[level]
		if cell.drawn.multimesh.mesh != mesh:
			cell.drawn.multimesh.mesh = mesh
		if cell.body == null and run.is_cut and away < SOLID_WITHIN and run.model.colliderRadius > 0.0:
			cell.body = _body(cell, run.model)
			cell.drawn.add_child(cell.body)


func _list(tile: Dictionary) -> Array[Run]:
	var runs: Array[Run] = []
	for block: Dictionary in _files.index(tile).blocks:
		var corner := Files.vector(block.bounds)
		for entry: Array in block.runs:
			var layer: Dictionary = _manifest.scatterLayers[entry[0]]
			var run := Run.new()
			run.path = "%s/%s.bin" % [tile.folder, layer.fileStem]
			run.model = layer.models[entry[1]]
			run.first = entry[2]
			run.count = entry[3]
			run.bounds = AABB(corner, Files.vector(block.bounds.slice(3)) - corner)
			runs.append(run)
	return runs


## Runs on another thread.
func _read(wish: Array) -> Array[Cell]:
	var run: Run = wish[1]
	var records := _files.bytes(run.path, run.first * RECORD_BYTES, run.count * RECORD_BYTES)
	var numbers := records.to_float32_array()
	var cells: Dictionary[Vector2i, Cell] = {}
	for number in run.count:
		var foot := Vector3(numbers[5 * number], numbers[5 * number + 1], numbers[5 * number + 2])
		var size := numbers[5 * number + 3]
		var turn := Vector2.from_angle(records.decode_u16(number * RECORD_BYTES + 16) * TAU / 65536.0) * size
		var key := Vector2i((Vector2(foot.x, foot.z) / CELL_METRES).floor()) if wish[2] else Vector2i.ZERO
		if key not in cells:
			cells[key] = Cell.new()
			cells[key].bounds = AABB(foot, Vector3.ZERO)
		var cell := cells[key]
		cell.bounds = cell.bounds.expand(foot)
		cell.buffer.append_array([turn.x, 0.0, turn.y, foot.x, 0.0, size, 0.0, foot.y, -turn.y, 0.0, turn.x, foot.z])
	return cells.values()


func _arrive(results: Array, wishes: Array) -> void:
	for number in wishes.size():
		var run: Run = wishes[number][1]
		_clear(run)
		run.cells.assign(results[number])
		run.is_cut = wishes[number][2]
		for cell in run.cells:
			var many := MultiMesh.new()
			many.transform_format = MultiMesh.TRANSFORM_3D
			many.mesh = _files.model(run.model, _manifest.view.wind)[-1]
			@warning_ignore("integer_division")
			many.instance_count = cell.buffer.size() / 12
			many.buffer = cell.buffer
			cell.drawn = MultiMeshInstance3D.new()
			cell.drawn.multimesh = many
			add_child(cell.drawn)


func _clear(run: Run) -> void:
	for cell in run.cells:
		cell.drawn.queue_free()
	run.cells.clear()


static func _body(cell: Cell, model: Dictionary) -> StaticBody3D:
	var body := StaticBody3D.new()
	for at in range(0, cell.buffer.size(), 12):
		var trunk := CylinderShape3D.new()
		trunk.radius = model.colliderRadius * cell.buffer[at + 5]
		trunk.height = model.height * cell.buffer[at + 5]
		var middle := Vector3(cell.buffer[at + 3], cell.buffer[at + 7] + trunk.height / 2.0, cell.buffer[at + 11])
		var holder := body.create_shape_owner(body)
		body.shape_owner_add_shape(holder, trunk)
		body.shape_owner_set_transform(holder, Transform3D(Basis.IDENTITY, middle))
	return body
