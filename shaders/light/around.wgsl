// Reads the light from around. Each probe has three texels, for red, green and blue: the mean radiance, and twice its
// mean times the direction. Their product with a normal is then what a white surface would show.
#include common/frame

// Metres between the probes of the finest grid.
const PROBE_SPACING = 128.0 / f32(PROBE_SIDE);
// Metres from the ground to the lowest.
const LOWEST_PROBE = 0.6;

alias Around = mat3x4f;

fn probe_spacing(grid: u32) -> f32 {
    return PROBE_SPACING * f32(1u << (2u * grid));
}

// Metres from the lowest probes to the highest, which clear the trees. Those between crowd toward the ground.
fn probe_height() -> f32 {
    return max(1.2 * frame.tree_height, 8.0);
}

// The slice of the texture that has a grid's lowest red.
fn probe_slice(grid: u32) -> u32 {
    return 3u * PROBE_LAYERS * grid;
}

// `lift` is the metres above the ground. Where one grid gives way to the next, `chance` picks between them.
fn around_at(relative: vec3f, lift: f32, chance: f32) -> Around {
    let reach = PROBE_SPACING * (0.5 * f32(PROBE_SIDE) - 2.0) * (1.0 - 0.35 * chance);
    let widths = max(max(abs(relative.x), abs(relative.z)) / reach, 0.5);
    let grid = min(u32(ceil(0.5 * log2(widths))), PROBE_GRIDS - 1u);
    let uv = (frame.eye.xz + relative.xz) / (probe_spacing(grid) * f32(PROBE_SIDE));
    let layer = sqrt(saturate((lift - LOWEST_PROBE) / probe_height())) * f32(PROBE_LAYERS - 1u);
    let slices = f32(probe_slice(grid)) + layer + 0.5 + f32(PROBE_LAYERS) * vec3f(0.0, 1.0, 2.0);
    let w = slices / f32(probe_slice(PROBE_GRIDS));
    return Around(
        textureSampleLevel(probe_texture, plainly_repeating, vec3f(uv, w.r), 0.0),
        textureSampleLevel(probe_texture, plainly_repeating, vec3f(uv, w.g), 0.0),
        textureSampleLevel(probe_texture, plainly_repeating, vec3f(uv, w.b), 0.0),
    );
}

fn mean_radiance(around: Around) -> vec3f {
    return vec4f(1.0, 0.0, 0.0, 0.0) * around;
}

// What a white surface would show. So few terms ring below zero opposite a bright side.
fn irradiance(around: Around, normal: vec3f) -> vec3f {
    return max(vec4f(1.0, normal) * around, 0.12 * mean_radiance(around));
}
