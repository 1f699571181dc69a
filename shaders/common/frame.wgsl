// What every pass shares. Bindings, and the structs and upper-case constants that no shader defines, come
// from the Rust side: see `render/shared.rs` and `render/prelude.rs`.

const PI = 3.14159265;
const UP = vec3f(0.0, 1.0, 0.0);
const FAR_AWAY = 1e9;
const DOWNWIND = vec3f(0.85, 0.0, 0.5);
// The alpha of a lit pixel: a chart, which is not light; what stands still; and what wind or current moves.
const IS_CHART = 0.0;
const IS_STILL = 1.0;
const IS_STIRRED = 2.0;
// Turns by the golden angle, which spreads any number of taps evenly.
const GOLDEN_TURN = mat2x2f(-0.7374, 0.6755, -0.6755, -0.7374);

// A condition on the frame's numbers, made to look as if it depended on a pixel's own finite `value`. Given a
// branch on those numbers alone, lavapipe compiles the shader anew for every draw.
fn holds(condition: bool, value: f32) -> bool {
    return condition & (value < FAR_AWAY);
}

fn is_under_water(value: f32) -> bool {
    return holds(frame.eye_depth > 0.0, value);
}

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
    return textureSampleLevel(pattern_texture, repeating, uv, i32(NOISE_LAYER), level);
}

// Toward a pixel, scaled to 1 along the view direction.
fn view_ray(pixel: vec2f) -> vec3f {
    let clip = (pixel / frame.size * 2.0 - 1.0) * vec2f(1.0, -1.0) - frame.jitter;
    return frame.forward + frame.right * clip.x + frame.up * clip.y;
}

// From 0 to 1 from the top left.
fn uv_from_clip(clip: vec4f) -> vec2f {
    return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

// Metres along the view direction, from a value in the depth buffer.
fn view_depth(stored: f32) -> f32 {
    return NEAR / max(stored, 1e-12);
}

struct Relief {
    height: f32,
    valley_floor: f32,
    open_sky: f32,
    // Past the world's edge, the height below which the sun is hidden.
    shadow_top: f32,
}

// How far past the world's edge a place is, in world widths. Negative inside.
fn outside(xz: vec2f) -> f32 {
    let past = abs(xz) / frame.world_size - 0.5;
    return max(past.x, past.y);
}

// The coarse relief of the world, or the coarser one of the country round it.
fn relief_at(xz: vec2f) -> Relief {
    let farthest = frame.world_size * (COUNTRY_WIDTHS + 0.5);
    let in_world = xz * frame.relief_scale + frame.relief_offset;
    let in_country = clamp(xz, -farthest, farthest) * frame.country_scale + frame.country_offset;
    let uv = select(in_world, in_country, any(abs(xz) > 0.5 * frame.world_size));
    let texel = textureSampleLevel(relief_texture, clamped, uv, 0.0);
    let heights = frame.relief_middle + texel.rga * frame.relief_half;
    return Relief(heights.x, heights.y, min(texel.b, 1.0), heights.z);
}

// One triangle over the whole target, at the far plane.
fn screen_corner(index: u32) -> vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@vertex
fn whole_screen(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return screen_corner(index);
}
