@tool
extends Node3D
## Lights the world as Ridgeline does, and puts the walker at the spawn point.

const World := preload("world/world.gd")
const Files := preload("world/files.gd")
const Walker := preload("walker.gd")

@onready var _world: World = $World


func _ready() -> void:
	if _world.manifest.is_empty():
		return
	var view: Dictionary = _world.manifest.view
	_light(view)
	if not Engine.is_editor_hint():
		var walker: Walker = $Walker
		walker.start(_world, Files.vector(view.spawn), Files.vector(view.lookAt) - Files.vector(view.camera))


func _light(view: Dictionary) -> void:
	var elevation := deg_to_rad(view.sunElevation)
	var day := smoothstep(-0.1, 0.15, elevation)
	var sun: DirectionalLight3D = $Sun
	sun.rotation = Vector3(-maxf(elevation, 0.02), PI - deg_to_rad(view.sunAzimuth), 0.0)
	sun.light_color = Color(1.0, 0.62, 0.35).lerp(Color(1.0, 0.96, 0.9), smoothstep(0.0, 0.5, elevation))
	sun.light_energy = lerpf(0.1, 1.45, day)

	var dome := ProceduralSkyMaterial.new()
	dome.sky_top_color = Color(0.22, 0.4, 0.7)
	dome.sky_horizon_color = Color(0.58, 0.7, 0.82)
	dome.ground_horizon_color = dome.sky_horizon_color
	dome.ground_bottom_color = Color(0.36, 0.44, 0.48)
	dome.energy_multiplier = lerpf(0.1, 1.0, day)
	var air := Environment.new()
	air.background_mode = Environment.BG_SKY
	air.sky = Sky.new()
	air.sky.sky_material = dome
	air.ambient_light_color = Color(0.55, 0.55, 0.52) * dome.energy_multiplier
	air.ambient_light_sky_contribution = 0.7
	air.tonemap_mode = Environment.TONE_MAPPER_FILMIC
	air.tonemap_white = 4.0
	air.tonemap_exposure = 0.8
	air.fog_enabled = true
	air.fog_light_color = Color(0.6, 0.7, 0.84) * dome.energy_multiplier
	air.fog_density = 0.00001 + 0.0001 * view.haze
	air.fog_sky_affect = 0.0
	($Sky as WorldEnvironment).environment = air
