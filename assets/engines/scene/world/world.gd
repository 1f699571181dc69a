@tool
extends Node3D
## A world exported from Ridgeline. It loads what is near the current camera, and lets go of the rest.

## Everything that the camera needs from where it is has arrived.
signal loaded

const Files := preload("files.gd")
const Ground := preload("ground.gd")
const Places := preload("places.gd")
const Props := preload("props.gd")

## The seconds between looks at what is needed, while nothing is loading.
const PAUSE := 0.15

## Multiplies the distances at which the ground and the models lose detail.
@export_range(0.25, 4.0) var detail := 1.0
## The metres beyond which no tree or object is loaded.
@export_range(0.0, 20000.0) var prop_distance := 2500.0
## In an exported game, the folder beside the program that is a copy of this scene's [code]data[/code].
@export var shipped_folder := "data"

var manifest: Dictionary
## The height of the lowest ground.
var lowest := INF
var is_loaded := false

var _files: Files
var _ground: Ground
var _props: Props
var _wait := 0.0


func _ready() -> void:
	var folder := (get_script() as Script).resource_path.get_base_dir().path_join("data")
	if OS.has_feature("template"):
		folder = OS.get_executable_path().get_base_dir().path_join(shipped_folder)
	if not FileAccess.file_exists(folder.path_join("world.json")):
		push_error("The world's files are not in %s" % folder)
		set_process(false)
		return
	_files = Files.new(folder)
	manifest = _files.json("world.json")
	for tile: Dictionary in manifest.tiles:
		lowest = minf(lowest, tile.minHeight)
	_ground = Ground.new(_files, manifest)
	_props = Props.new(_files, manifest)
	add_child(_ground)
	add_child(_props)
	Places.add_all(self, _files, manifest)


func _exit_tree() -> void:
	if _files:
		_files.finish()


func _process(delta: float) -> void:
	_wait -= delta
	var camera := _camera()
	if _files == null or camera == null or not (_files.collect() or _wait <= 0.0):
		return
	_wait = PAUSE
	var eye := to_local(camera.global_position)
	_ground.follow(eye, detail)
	_props.follow(eye, detail, prop_distance)
	var was_loaded := is_loaded
	is_loaded = _files.is_idle()
	if is_loaded and not was_loaded:
		loaded.emit()


## Whether a body at this place should wait for the ground under it.
func is_loading_under(place: Vector3) -> bool:
	return not is_loaded and not _ground.is_solid_under(to_local(place))


func _camera() -> Camera3D:
	if Engine.is_editor_hint():
		return Engine.get_singleton("EditorInterface").get_editor_viewport_3d().get_camera_3d()
	return get_viewport().get_camera_3d()
