// What a pixel of the visibility buffer says about the ground.
#include common/visibility
#include ground/roads

struct GroundPixel {
    address: GroundAddress,
    relative: vec3f,
    terrain: TerrainSample,
    point: ShadingPoint,
    materials: MaterialIds,
    road: Road,
}

fn is_wall(address: GroundAddress) -> bool {
    return HAS_MIST_SEA && address.wall > 0u;
}

// The ground at an address, or the rock of a wall.
fn terrain_of(address: GroundAddress, world: vec3f) -> TerrainSample {
    var terrain = terrain_at(address.uv, world);
    if is_wall(address) {
        let side = address.wall - 1u;
        let axis = select(EAST, SOUTH, (side & 1u) == 1u);
        let color = frame.land.wall_color.rgb;
        let normal = axis * sign(f32(side) - 1.5);
        terrain = TerrainSample(color, WET_MARGIN, color, 1.0, color, 0.0, normal, false);
    }
    return terrain;
}

// From afar, mingled materials are blended.
fn materials_of(address: GroundAddress, point: ShadingPoint) -> MaterialIds {
    let sorted = sorting(point.fine);
    let patches = sorted.zw + 0.1 * (point.dither - 0.5) * (1.0 - point.nearness);
    let chance = mix(fract(point.dither * vec2f(2.0, 7.0)), sorted.xy, point.nearness);
    var materials = materials_at(address.uv, vec4f(chance, patches));
    if is_wall(address) {
        materials = MaterialIds(WALL_MATERIAL, WALL_MATERIAL, WALL_MATERIAL, 0.0);
    }
    return materials;
}

fn is_chart(address: GroundAddress) -> bool {
    return HAS_OVERLAY && (address.ink > 0u || frame.overlay == OVERLAY_COLORS);
}

fn ground_pixel(address: GroundAddress, relative: vec3f, terrain: TerrainSample, dither: f32) -> GroundPixel {
    let nearness = nearness_at(length(relative) * frame.footprint);
    var road = Road(0.0, ROAD_REACH, 0.0, 0.0, 0.0);
    if HAS_ROADS && nearness > 0.0 && !is_wall(address) {
        road = road_at(address.uv, frame.eye.xz + relative.xz);
    }
    let worn = with_road(terrain, road, nearness);
    let point = point_at(relative, worn.normal, dither);
    return GroundPixel(address, relative, worn, point, materials_of(address, point), road);
}

// How rock lies over soil at a pixel, and snow over both. All are from 0 to 1.
struct Layers {
    rock: f32,
    snow: f32,
    // How near it is to the lip of snow, or of turf round a rock; and how deep the snow is.
    lip: f32,
    depth: f32,
}

// The shares of a pixel that show soil, rock and snow.
fn shares_of(layers: Layers) -> vec3f {
    return vec3f(vec2f(1.0 - layers.rock, layers.rock) * (1.0 - layers.snow), layers.snow);
}
