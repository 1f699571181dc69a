// Lays repeating textures over a surface of any slope.
#include common/frame

// Metres over which the two mottling noises repeat.
const BROAD_NOISE = 311.0;
const FINE_NOISE = 23.7;
// The cosines of the slopes from which textures are laid up a hillside, and up a face.
const SLOPING = 0.9;
const STEEP = 0.62;

// The texture coordinates of a point, in metres. On a slope the second runs uphill, and on a face it goes by height.
struct Projection {
    u: vec3f,
    v: vec3f,
    at: vec2f,
    per_pixel_x: vec2f,
    per_pixel_y: vec2f,
    // The base-2 logarithm of the metres that a pixel covers.
    blur: f32,
}

// The level direction along a face that leans toward `lean`: along an axis or a diagonal.
fn along_face(lean: vec2f, dither: f32) -> vec3f {
    let size = abs(lean) * vec2f(0.97 + 0.06 * dither, 1.0);
    let axis = select(EAST, SOUTH, size.x > size.y);
    let is_oblique = min(size.x, size.y) > 0.414 * max(size.x, size.y);
    return select(axis, vec3f(0.7071, 0.0, -0.7071 * sign(lean.x * lean.y)), is_oblique);
}

// The metres from a point of a surface to those that the next pixels across and up show. Its slant is bounded by what
// the sampler can filter.
fn pixel_steps(relative: vec3f, normal: vec3f) -> mat2x3f {
    let distance = length(relative);
    let approach = min(dot(relative, normal), -distance / (2.0 * ANISOTROPY + 2.0));
    let across = frame.right * (2.0 * dot(relative, frame.forward) * frame.per_target_size.x);
    let up = frame.up * (2.0 * dot(relative, frame.forward) * frame.per_target_size.y);
    return mat2x3f(across - relative * (dot(across, normal) / approach), up - relative * (dot(up, normal) / approach));
}

fn project(relative: vec3f, normal: vec3f, dither: f32) -> Projection {
    let level = abs(normal.y) + 0.008 * (fract(dither * 6.0) - 0.5);
    let from_above = level > SLOPING;
    let along = along_face(normal.xz, dither);
    let across = cross(along, UP);
    let upward = select(UP * 1.08, 0.62 * UP - 0.785 * across * sign(dot(across, normal)), level > STEEP);
    let onto = mat2x3f(select(along, EAST, from_above), select(upward, SOUTH, from_above));
    let steps = pixel_steps(relative, normal);
    let blur = 0.5 * log2(length(cross(steps[0], steps[1])));
    return Projection(onto[0], onto[1], (frame.eye + relative) * onto, steps[0] * onto, steps[1] * onto, blur);
}

// A projection turned to a way within it, and stretched along that. It turns in 16 steps, picked between by
// chance, since a smooth turn would smear a texture far from the origin.
fn drawn_out(plane: Projection, way: vec2f, stretch: f32, dither: f32) -> Projection {
    let on_square = (way + 1e-6) * (2.0 / max(abs(way.x + 1e-6), abs(way.y + 1e-6)));
    let along = normalize(floor(on_square + 0.3 + 0.4 * dither));
    let turn = mat2x2f(along / stretch, vec2f(-along.y, along.x));
    let across = plane.per_pixel_x * turn;
    return Projection(plane.u, plane.v, plane.at * turn, across, plane.per_pixel_y * turn, plane.blur);
}

// A repeating texture, filtered over a pixel. Where the sampler cannot do that anisotropically, the level is that of
// the footprint's short side, and the jitter of successive frames takes the taps along its long one.
fn over_pixel(layers: texture_2d_array<f32>, uv: vec2f, layer: f32, across: vec2f, up: vec2f) -> vec4f {
    if ANISOTROPY > 1.0 && HAS_ANISOTROPIC_SAMPLER {
        return textureSampleGrad(layers, repeating, uv, i32(layer), across, up);
    }
    let sides = vec2f(length(across), length(up));
    let width = max(min(sides.x, sides.y), max(sides.x, sides.y) / max(ANISOTROPY, 2.0));
    return textureSampleLevel(layers, repeating, uv, i32(layer), log2(width * f32(textureDimensions(layers).x)));
}

// Derivatives are passed in, so this is safe inside a branch.
fn tap(plane: Projection, layer: f32, metres: f32, shift: vec2f) -> vec4f {
    let scale = SHARPNESS / metres;
    let uv = plane.at / metres + shift;
    return over_pixel(noise_texture, uv, layer, plane.per_pixel_x * scale, plane.per_pixel_y * scale);
}

// Four smooth noises that repeat over some metres. They have no edges for anisotropic filtering to keep.
fn mottling(plane: Projection, metres: f32) -> vec4f {
    return noise_at(plane.at / metres, plane.blur + log2(SHARPNESS * NOISE_SIDE / metres));
}

// Mikkelsen's surface gradient: the part of a height's gradient that lies in the surface tilts the normal.
fn bumped(normal: vec3f, plane: Projection, slope: vec2f) -> vec3f {
    let gradient = plane.u * slope.x + plane.v * slope.y;
    return normalize(normal - (gradient - normal * dot(gradient, normal)));
}
