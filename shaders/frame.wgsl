// What every pass shares. The structs and the upper-case constants not defined here come from the Rust side.

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var repeating: sampler;
@group(0) @binding(3) var relief_texture: texture_2d<f32>;
@group(0) @binding(4) var detail_texture: texture_2d_array<f32>;
@group(0) @binding(5) var sky_texture: texture_2d<f32>;
@group(0) @binding(6) var chunk_texture: texture_2d_array<f32>;
@group(0) @binding(7) var<storage> chunk_heights: array<f32>;
@group(0) @binding(8) var foliage_texture: texture_2d_array<f32>;
@group(0) @binding(9) var impostor_texture: texture_2d_array<f32>;
@group(0) @binding(10) var billows_texture: texture_3d<f32>;

const PI = 3.14159265;
const UP = vec3f(0.0, 1.0, 0.0);
// Turns by the golden angle, which spreads any number of taps evenly.
const GOLDEN_TURN = mat2x2f(-0.7374, 0.6755, -0.6755, -0.7374);

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// Within 1% of the sRGB curve, with no `pow`.
fn linear_from_srgb(c: vec3f) -> vec3f {
    return c * (c * (c * 0.305306 + 0.682171) + 0.012523);
}

fn scramble(seed: u32) -> u32 {
    var bits = (seed ^ (seed >> 16u)) * 0x7feb352du;
    bits = (bits ^ (bits >> 15u)) * 0x846ca68bu;
    return bits ^ (bits >> 16u);
}

// Like a sine with a period of 1, for a fraction of the work.
fn wave(turns: vec4f) -> vec4f {
    let x = fract(turns) - 0.5;
    return x * (16.0 * abs(x) - 8.0);
}

// Four numbers from 0 to 1.
fn random4(seed: u32) -> vec4f {
    return unpack4x8unorm(scramble(seed));
}

// Even over any few pixels and over any few frames, so that choices made by it average out (Jimenez 2014).
fn pixel_noise(pixel: vec2f) -> f32 {
    return fract(52.9829189 * fract(dot(pixel, vec2f(0.06711056, 0.00583715))) + frame.noise_phase);
}

// Four smooth noises that repeat once per unit.
fn noise_at(uv: vec2f, level: f32) -> vec4f {
    return textureSampleLevel(detail_texture, repeating, uv, DETAIL_NOISE, level);
}

// Toward a pixel, scaled to 1 along the view direction.
fn view_ray(pixel: vec2f) -> vec3f {
    let clip = (pixel / frame.size * 2.0 - 1.0) * vec2f(1.0, -1.0) - frame.jitter;
    return frame.forward + frame.right * clip.x + frame.up * clip.y;
}

struct Relief {
    height: f32,
    valley_floor: f32,
    open_sky: f32,
}

// The coarse whole-world relief, at a place inside the world.
fn relief_at(xz: vec2f) -> Relief {
    let texel = textureSampleLevel(relief_texture, clamped, xz * frame.relief_scale + frame.relief_offset, 0.0);
    return Relief(frame.relief_middle + texel.r * frame.relief_half, frame.relief_middle + texel.g * frame.relief_half, texel.b);
}

// How far past the world's edge a place is, in world widths. Negative inside.
fn outside(xz: vec2f) -> f32 {
    let past = abs(xz) / frame.world_size - 0.5;
    return max(past.x, past.y);
}

// The place in the world that a place in one of its mirror images shows, but for the bending.
fn unmirrored(xz: vec2f) -> vec2f {
    return (abs(fract((xz / frame.world_size + 0.5) / 2.0 + 0.5) * 2.0 - 1.0) - 0.5) * frame.world_size;
}

// Bends the world's mirror images, so that they pass for other country. Zero in the world itself.
fn image_warp(world: vec3f) -> vec3f {
    let amount = smoothstep(0.0, 0.55, outside(world.xz));
    let extent = max(frame.world_size.x, frame.world_size.y);
    let p = world.xz / extent;
    let waves = sin(vec4f(p.y * 5.3 + p.x * 1.9 + 1.0, p.x * 4.7 - p.y * 2.3 + 2.5, p.x * 3.1 + p.y * 2.9, p.x * 2.3 - p.y * 4.1 + 0.7));
    let rise = (world.y - frame.relief_middle + frame.relief_half) * MIRROR_WARP_HEIGHT * (0.45 * (waves.z + waves.w) - 0.1);
    return amount * vec3f(waves.x * MIRROR_WARP_SIZE * extent, rise, waves.y * MIRROR_WARP_SIZE * extent);
}

// One triangle over the whole target, at the far plane.
@vertex
fn whole_screen(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}
