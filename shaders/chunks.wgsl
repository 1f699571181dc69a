// Reads the chunk cache. Places are in a chunk's own cells, 0 to CHUNK_CELLS.
#include frame

fn chunk_height(slot: f32, cell: vec2f) -> f32 {
    let corner = min(floor(cell), vec2f(CHUNK_CELLS - 1.0));
    let t = cell - corner;
    let side = u32(CHUNK_CELLS) + 1u;
    let i = (u32(slot) * side + u32(corner.y)) * side + u32(corner.x);
    let north = mix(chunk_heights[i], chunk_heights[i + 1u], t.x);
    return mix(north, mix(chunk_heights[i + side], chunk_heights[i + side + 1u], t.x), t.y);
}

fn chunk_uv(slot: f32, cell: vec2f) -> vec2f {
    let columns = u32(frame.atlas_side);
    let corner = vec2f(f32(u32(slot) % columns), f32(u32(slot) / columns));
    return (corner + (cell + 0.5) / (CHUNK_CELLS + 1.0)) / frame.atlas_side;
}

// A chunk's textures at one place, decoded.
struct Ground {
    soft: vec3f,
    turf: f32,
    stone: vec3f,
    stone_cover: f32,
    snow: vec3f,
    snow_cover: f32,
    normal: vec3f,
    loose: f32,
    roughness: f32,
    // Metres above water.
    shore: f32,
    current: vec2f,
    canopy: f32,
}

fn ground_at(uv: vec2f) -> Ground {
    let soft = textureSampleLevel(chunk_texture, clamped, uv, 0, 0.0);
    let stone = textureSampleLevel(chunk_texture, clamped, uv, 1, 0.0);
    let snow = textureSampleLevel(chunk_texture, clamped, uv, 2, 0.0);
    let shape = textureSampleLevel(chunk_texture, clamped, uv, 3, 0.0);
    let extra = textureSampleLevel(chunk_texture, clamped, uv, 4, 0.0);
    let lean = shape.xy * 2.0 - 1.0;
    let squeezed = extra.r * 2.0 - 1.0;
    return Ground(
        linear_from_srgb(soft.rgb), soft.a,
        linear_from_srgb(stone.rgb), stone.a,
        linear_from_srgb(snow.rgb), snow.a,
        vec3f(lean.x, sqrt(max(1.0 - dot(lean, lean), 0.002)), lean.y), shape.z, shape.w,
        SHORE_SCALE * squeezed / (1.001 - abs(squeezed)),
        (extra.gb * 255.0 - 128.0) * (FASTEST_CURRENT / 127.0), extra.a,
    );
}

// Broad patches of lighter, drier and darker growth and of heath, shared by the ground and the grass on it.
fn mottled(color: vec3f, turf: f32, broad: vec4f, fine: vec4f) -> vec3f {
    let dryness = (broad.g - 0.5) * 0.9 + (fine.r - 0.5) * 0.5;
    let heath = turf * smoothstep(0.5, 0.58, 0.5 * broad.g + 0.2 * broad.r + 0.3 * fine.b);
    return color * (0.4 + 0.6 * broad.a + 0.6 * fine.g) * (1.0 + dryness * vec3f(0.55, 0.12, -0.1) - heath * vec3f(0.4, 0.36, 0.25));
}

// Metres over which the two mottling noises repeat.
const BROAD_NOISE = 311.0;
const FINE_NOISE = 23.7;
