// Reads the chunk cache, as `stream/texels.rs` packs it. Places are in a chunk's cells, 0 to CHUNK_CELLS.
#include common/season

// The two planes of heights that each slot has.
const GROUND_PLANE = 0u;
const WATER_PLANE = 1u;

// Metres of water through which nothing of the bed shows.
const UNSEEN_DEPTH = 7.0;

const SOIL_LAYER = 0;
const ROCK_LAYER = 1;
const SNOW_LAYER = 2;
const SHAPE_LAYER = 3;
const SOIL_IDS_LAYER = 4;
const ROCK_IDS_LAYER = 5;
const ROAD_LAYER = 6;

fn chunk_height(slot: f32, plane: u32, cell: vec2f) -> f32 {
    let corner = min(floor(cell), vec2f(CHUNK_CELLS - 1.0));
    let t = cell - corner;
    let side = u32(CHUNK_CELLS) + 1u;
    let i = ((2u * u32(slot) + plane) * side + u32(corner.y)) * side + u32(corner.x);
    let north = mix(chunk_heights[i], chunk_heights[i + 1u], t.x);
    return mix(north, mix(chunk_heights[i + side], chunk_heights[i + side + 1u], t.x), t.y);
}

fn chunk_uv(slot: f32, cell: vec2f) -> vec2f {
    let columns = u32(frame.atlas_side);
    let corner = vec2f(f32(u32(slot) % columns), f32(u32(slot) / columns));
    return (corner + (cell + 0.5) / (CHUNK_CELLS + 1.0)) / frame.atlas_side;
}

fn chunk_layer(uv: vec2f, layer: i32) -> vec4f {
    return textureSampleLevel(chunk_texture, clamped, uv, layer, 0.0);
}

// Metres above water, from the soil layer.
fn shore_of(soil: vec4f) -> f32 {
    let squeezed = soil.a * 2.0 - 1.0;
    return SHORE_SCALE * squeezed / (1.001 - abs(squeezed));
}

// Metres a second, from the shape layer.
fn current_of(shape: vec4f) -> vec2f {
    return (shape.zw * 255.0 - 128.0) * (FASTEST_CURRENT / 127.0);
}

fn normal_of(shape: vec4f) -> vec3f {
    let lean = shape.xy * 2.0 - 1.0;
    return vec3f(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.002)), lean.y);
}

// What varies smoothly over the ground: each family's colour and cover, the slope and the shore.
struct TerrainSample {
    soil_color: vec3f,
    shore: f32,
    rock_color: vec3f,
    rock_cover: f32,
    snow_color: vec3f,
    snow_cover: f32,
    normal: vec3f,
    // Whether that snow is the season's, and not a material.
    is_fresh: bool,
}

fn terrain_at(uv: vec2f, world: vec3f) -> TerrainSample {
    let soil = chunk_layer(uv, SOIL_LAYER);
    let rock = chunk_layer(uv, ROCK_LAYER);
    let snow = chunk_layer(uv, SNOW_LAYER);
    var terrain = TerrainSample(
        linear_from_srgb(soil.rgb), shore_of(soil),
        linear_from_srgb(rock.rgb), rock.a,
        linear_from_srgb(snow.rgb), snow.a,
        normal_of(chunk_layer(uv, SHAPE_LAYER)), false,
    );
    if SEASONAL {
        let fresh = fresh_snow(world, terrain.normal) * smoothstep(0.0, 0.3, terrain.shore);
        terrain.snow_color = mix(terrain.snow_color, frame.land.snow_color.rgb, saturate(8.0 * fresh));
        terrain.is_fresh = fresh > min(terrain.snow_cover, 0.9);
        terrain.snow_cover = max(terrain.snow_cover, fresh);
    }
    return terrain;
}

// The id of each family's material, which is its row in `surfaces`.
struct MaterialIds {
    soil: u32,
    rock: u32,
    snow: u32,
    // The share of the sky that trees hide.
    canopy: f32,
}

// Ids cannot be blended, so they are picked by chance, which blends them over a few frames. `chance` is
// from 0 to 1: xy pick among the four samples around, and z and w between a sample's soils and rocks.
fn materials_at(uv: vec2f, chance: vec4f) -> MaterialIds {
    let texel = vec2i(uv * (frame.atlas_side * (CHUNK_CELLS + 1.0)) + (chance.xy - 0.5) * 0.98);
    let soils = textureLoad(chunk_texture, texel, SOIL_IDS_LAYER, 0);
    let rocks = textureLoad(chunk_texture, texel, ROCK_IDS_LAYER, 0);
    let soil = select(soils.x, soils.y, soils.z > chance.z);
    let ids = vec3u(vec3f(soil, select(rocks.x, rocks.y, rocks.z > chance.w), rocks.w) * 255.0 + 0.5);
    return MaterialIds(ids.x, ids.y, ids.z, soils.w);
}

// Whether water that stands at a point is the sea's.
fn is_sea(world: vec3f, distance: f32) -> bool {
    return HAS_SEA && world.y < frame.land.sea_level + 0.25 + 1e-3 * distance;
}
