// What every pass shares. Bindings, and the structs and upper-case constants that no shader defines, come
// from the Rust side: see `render/resident/mod.rs` and `render/prelude.rs`.

const PI = 3.14159265;
const EAST = vec3f(1.0, 0.0, 0.0);
const UP = vec3f(0.0, 1.0, 0.0);
const SOUTH = vec3f(0.0, 0.0, 1.0);
const FAR_AWAY = 1e9;
const DOWNWIND = vec3f(0.85, 0.0, 0.5);
// The alpha of a lit pixel: a chart, which is not light; what stands still; and what wind or current moves.
const IS_CHART = 0.0;
const IS_STILL = 1.0;
const IS_STIRRED = 2.0;
// Textures are read as if pixels were this much as wide. Accumulating frames resolves what that leaves aliased.
const SHARPNESS = 0.6;
// Turns by the golden angle, which spreads any number of taps evenly.
const GOLDEN_TURN = mat2x2f(-0.7374, 0.6755, -0.6755, -0.7374);

fn luminance(color: vec3f) -> f32 {
    return dot(color, vec3f(0.2126, 0.7152, 0.0722));
}

// Within 1% of the sRGB curve, with no `pow`.
fn linear_from_srgb(c: vec3f) -> vec3f {
    return c * (c * (c * 0.305306 + 0.682171) + 0.012523);
}

// From 1 at `low` to 0 at `high`. Some drivers cannot be given the edges of a `smoothstep` reversed.
fn fading(low: f32, high: f32, x: f32) -> f32 {
    return 1.0 - smoothstep(low, high, x);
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

// The coverage below which a pixel is a hole. Each layer has its own `luck`, or their holes would all line up.
fn soft_cutoff(dither: f32, luck: f32) -> f32 {
    return 0.5 + CUTOFF_SPREAD * (fract(dither * 5.0 + luck) - 0.5);
}

// Four smooth noises that repeat once per unit.
fn noise_at(uv: vec2f, level: f32) -> vec4f {
    return textureSampleLevel(noise_texture, plainly_repeating, uv, i32(NOISE_LAYER), level);
}

// Toward a pixel, scaled to 1 along the view direction.
fn view_ray(pixel: vec2f) -> vec3f {
    let clip = (pixel * frame.per_size * 2.0 - 1.0) * vec2f(1.0, -1.0) - frame.jitter;
    return frame.forward + frame.right * clip.x + frame.up * clip.y;
}

// The directions across the picture and up it.
fn picture_axes() -> mat2x3f {
    return mat2x3f(frame.right * frame.per_spread.x, frame.up * frame.per_spread.y);
}

// From 0 to 1 from the top left.
fn uv_from_clip(clip: vec4f) -> vec2f {
    return clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5;
}

// The pixels shown from where a point is to where it was in the last frame, since when it has `moved`. With a last
// coordinate of 0 it is a direction.
fn motion_to(relative: vec4f, moved: vec3f) -> vec2f {
    let was = frame.last_clip_from_relative * (relative - vec4f(moved, 0.0));
    let now = uv_from_clip(frame.clip_from_relative * relative) - frame.jitter * vec2f(0.5, -0.5);
    return select(vec2f(3.0), clamp(uv_from_clip(was) - now, vec2f(-3.0), vec2f(3.0)), was.w > 0.0) * frame.target_size;
}

// Metres along the view direction, from a value in the depth buffer.
fn view_depth(stored: f32) -> f32 {
    return NEAR / max(stored, 1e-12);
}

struct Relief {
    height: f32,
    valley_floor: f32,
}

// How far past the world's edge a place is, in world widths. Negative inside.
fn outside(xz: vec2f) -> f32 {
    let past = abs(xz) * frame.per_world_size - 0.5;
    return max(past.x, past.y);
}

// In the coarse relief of the world, or in the coarser one of the country round it.
fn relief_uv(xz: vec2f) -> vec2f {
    let farthest = frame.world_size * (COUNTRY_WIDTHS + 0.5);
    let in_world = xz * frame.relief_scale + frame.relief_offset;
    let in_country = clamp(xz, -farthest, farthest) * frame.country_scale + frame.country_offset;
    return select(in_world, in_country, any(abs(xz) > 0.5 * frame.world_size));
}

fn relief_at(xz: vec2f) -> Relief {
    let texel = textureSampleLevel(relief_texture, clamped, relief_uv(xz), 0.0);
    let heights = frame.relief_middle + texel.rg * frame.relief_half;
    return Relief(heights.x, heights.y);
}

// The albedo of the land from far above, and the share of the sky that its forest hides.
fn land_at(xz: vec2f) -> vec4f {
    return textureSampleLevel(land_texture, clamped, xz * frame.per_world_size + 0.5, 0.0);
}

// From -1 to 1, for a list of quads that have six vertices each.
fn billboard_corner(index: u32) -> vec2f {
    return vec2f(vec2u(0x32u >> index % 6u, 0x2cu >> index % 6u) & vec2u(1u)) * 2.0 - 1.0;
}

// One triangle over the whole target, at the far plane.
fn screen_corner(index: u32) -> vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}

@vertex
fn whole_screen(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return screen_corner(index);
}
