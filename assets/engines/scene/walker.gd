extends CharacterBody3D
## Walks, or flies, by the keys where WASD are.

const World := preload("world/world.gd")

const WALK := 4.0
const RUN := 10.0
const FLY := 12.0
const JUMP := 5.0
const GRAVITY := 14.0
## Radians for each pixel that the mouse moves.
const LOOK := 0.0025

var is_flying := false

var _world: World
var _spawn: Vector3

@onready var _eye: Camera3D = $Eye


func start(world: World, spawn: Vector3, ahead: Vector3) -> void:
	_world = world
	_spawn = spawn + Vector3.UP * 0.3
	position = _spawn
	rotation.y = atan2(-ahead.x, -ahead.z)


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var key := event as InputEventKey
	if event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif motion and Input.mouse_mode == Input.MOUSE_MODE_CAPTURED:
		rotation.y -= motion.relative.x * LOOK
		_eye.rotation.x = clampf(_eye.rotation.x - motion.relative.y * LOOK, -1.55, 1.55)
	elif key and key.pressed and not key.echo and key.physical_keycode == KEY_ESCAPE:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE
	elif key and key.pressed and not key.echo and key.physical_keycode == KEY_F:
		is_flying = not is_flying


func _physics_process(delta: float) -> void:
	if _world == null:
		return
	var wish := Vector3(_held(KEY_D) - _held(KEY_A), 0.0, _held(KEY_S) - _held(KEY_W)).normalized()
	var speed := lerpf(WALK, RUN, _held(KEY_SHIFT))
	if is_flying:
		velocity = Vector3.ZERO
		position += _eye.global_basis * wish * speed * FLY * delta
	elif not _world.is_loading_under(global_position):
		var rise := JUMP * _held(KEY_SPACE) if is_on_floor() else velocity.y - GRAVITY * delta
		velocity = basis * wish * speed + Vector3.UP * rise
		move_and_slide()
		if position.y < _world.lowest - 100.0:
			position = _spawn
			velocity = Vector3.ZERO


static func _held(key: Key) -> float:
	return 1.0 if Input.is_physical_key_pressed(key) else 0.0
