// Surfaces as the geometry passes leave them for the lighting pass.

// What a surface's `parameter` holds.
const SOLID = 0.0; // roughness
const FOLIAGE = 1.0; // how far toward the sun its shadow is read, in units of FOLIAGE_DEPTH
const WATER = 2.0; // how much of the pixel is water
const CHART = 3.0; // nothing: an overlay, shaded plainly
const FOLIAGE_DEPTH = 12.0;

struct GBuffer {
    // The square root of the albedo, and the share of the sky that reaches the surface.
    @location(0) color: vec4f,
    // The octahedral normal, the parameter and the kind.
    @location(1) shape: vec4f,
}

fn fold(p: vec2f) -> vec2f {
    return (1.0 - abs(p.yx)) * select(vec2f(-1.0), vec2f(1.0), p >= vec2f(0.0));
}

fn pack_surface(albedo: vec3f, open_sky: f32, normal: vec3f, kind: f32, parameter: f32) -> GBuffer {
    let p = normal.xz / (abs(normal.x) + abs(normal.y) + abs(normal.z));
    return GBuffer(vec4f(sqrt(max(albedo, vec3f(0.0))), open_sky), vec4f(select(p, fold(p), normal.y < 0.0) * 0.5 + 0.5, parameter, kind / 3.0));
}

fn unpack_normal(shape: vec4f) -> vec3f {
    let p = shape.xy * 2.0 - 1.0;
    let y = 1.0 - abs(p.x) - abs(p.y);
    let xz = select(p, fold(p), y < 0.0);
    return normalize(vec3f(xz.x, y, xz.y));
}
