// Lays the catalogue's patterns over a surface of any slope.
#include common/frame

// Metres over which the two mottling noises repeat.
const BROAD_NOISE = 311.0;
const FINE_NOISE = 23.7;
// Accumulating frames resolves what a sharper mip level leaves aliased.
const SHARPNESS = 0.7;
// The directions in half a turn that a pattern can be drawn out in.
const WAYS = 8.0;

// The plane that patterns are projected from, so that nothing stretches on a cliff.
struct Projection {
    u: vec3f,
    v: vec3f,
    at: vec2f,
    per_pixel_x: vec2f,
    per_pixel_y: vec2f,
    // The base-2 logarithm of the metres that a pixel covers.
    blur: f32,
}

// The level direction along a face that leans toward `lean`: along an axis, or with fine detail a diagonal.
fn along_face(lean: vec2f, dither: f32) -> vec3f {
    let size = abs(lean) * vec2f(0.97 + 0.06 * dither, 1.0);
    let axis = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), size.x > size.y);
    let is_oblique = CLOSE_DETAIL > 1u && min(size.x, size.y) > 0.414 * max(size.x, size.y);
    return select(axis, vec3f(0.7071, 0.0, -0.7071 * sign(lean.x * lean.y)), is_oblique);
}

fn project(relative: vec3f, normal: vec3f, dither: f32) -> Projection {
    let from_above = abs(normal.y) * (1.08 + 0.04 * fract(dither * 6.0)) > length(normal.xz);
    let u = select(along_face(normal.xz, dither), vec3f(1.0, 0.0, 0.0), from_above);
    let v = select(UP, vec3f(0.0, 0.0, 1.0), from_above);
    // Where the next pixels' rays meet the surface. Its slant is understated, for sharpness.
    let distance = length(relative);
    let approach = clamp(2.5 * dot(relative, normal), -distance, -0.08 * distance);
    let across = frame.right * (2.0 * dot(relative, frame.forward) / frame.target_size.x);
    let up = frame.up * (2.0 * dot(relative, frame.forward) / frame.target_size.y);
    let dx = across - relative * (dot(across, normal) / approach);
    let dy = up - relative * (dot(up, normal) / approach);
    // In steps: software adapters sample four times as fast where neighbours agree on a mip level.
    let slant = f32(approach > -0.35 * distance) + f32(approach > -0.12 * distance);
    let shown_footprint = frame.footprint * frame.size.y / frame.target_size.y;
    let blur = 0.5 * floor(2.0 * log2(distance * shown_footprint)) + slant;
    let onto = mat2x3f(u, v);
    return Projection(u, v, (frame.eye + relative) * onto, dx * onto, dy * onto, blur);
}

// A projection turned to a way within it, and stretched along that. It turns in steps, picked between by
// chance, since a smooth turn would smear a pattern far from the origin.
fn drawn_out(plane: Projection, way: vec2f, stretch: f32, dither: f32) -> Projection {
    let steps = atan2(way.y, way.x + 1e-6) * (WAYS / PI);
    let angle = floor(steps + 0.3 + 0.4 * dither) * (PI / WAYS);
    let along = vec2f(cos(angle), sin(angle));
    let turn = mat2x2f(along / stretch, vec2f(-along.y, along.x));
    let across = plane.per_pixel_x * turn;
    return Projection(plane.u, plane.v, plane.at * turn, across, plane.per_pixel_y * turn, plane.blur);
}

// Derivatives are passed in, so this is safe inside a branch.
fn tap(plane: Projection, layer: f32, metres: f32, shift: vec2f) -> vec4f {
    let uv = plane.at / metres + shift;
    if ANISOTROPIC {
        let scale = SHARPNESS / metres;
        let across = plane.per_pixel_x * scale;
        let up = plane.per_pixel_y * scale;
        return textureSampleGrad(pattern_texture, repeating, uv, i32(layer), across, up);
    }
    let level = plane.blur + log2(PATTERN_SIZE / metres);
    return textureSampleLevel(pattern_texture, repeating, uv, i32(layer), level);
}

// A pattern's slope (xy), its change of brightness (z) and its height (w), all about 0. A tiling is its
// layer, the metres over which it repeats, and its strength.
fn pattern(plane: Projection, tiling: vec3f, shift: vec2f) -> vec4f {
    let scale = vec4f(2.0 * PATTERN_SLOPE, 2.0 * PATTERN_SLOPE, 2.0, 1.0) * tiling.z;
    return (tap(plane, tiling.x, tiling.y, shift) - 0.5) * scale;
}

// Cuts a height into terraces, one to each whole number, whose edges are sharp however near the eye comes.
// Each has its own slope (xy) and change of brightness (z), and is shaded under the next.
fn terrace(height: f32) -> vec3f {
    let own = fract(floor(height) * vec3f(0.755, 0.57, 0.618)) - 0.5;
    return vec3f(own.xy, 0.6 * own.z + 0.13 - 0.85 * smoothstep(0.7, 1.0, fract(height)));
}

// Mikkelsen's surface gradient: the part of a height's gradient that lies in the surface tilts the normal.
fn bumped(normal: vec3f, plane: Projection, slope: vec2f) -> vec3f {
    let gradient = plane.u * slope.x + plane.v * slope.y;
    return normalize(normal - (gradient - normal * dot(gradient, normal)));
}
