// Surfaces as the geometry passes leave them for the lighting pass.

// The kinds of surface, and what the `parameter` of each holds.
const SOLID = 0.0; // roughness
const FOLIAGE = 1.0; // how far toward the sun its shadow is read, in units of FOLIAGE_DEPTH
const CHART = 2.0; // nothing: an overlay, shaded plainly
const WATER = 4.0; // how much of the pixel is water; it is never stored, and a stored 3 marks a `Footing`
const FOLIAGE_DEPTH = 12.0;

struct Surface {
    albedo: vec3f,
    // The share of the sky that reaches it.
    open_sky: f32,
    normal: vec3f,
    kind: f32,
    parameter: f32,
}

// Where a pixel of ground finds its materials. Its small triangles would shade most pixels two or three times over,
// so its look is worked out with its light instead.
struct Footing {
    // In the chunk cache.
    uv: vec2f,
    open_sky: f32,
    // 1 and 2 if it is mirrored along x and z; and 4 times one more than the side of the wall that it is on.
    flags: u32,
}

struct GBuffer {
    // The square root of the albedo, and the open sky.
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

fn unpack_surface(stored: GBuffer) -> Surface {
    let p = stored.shape.xy * 2.0 - 1.0;
    let y = 1.0 - abs(p.x) - abs(p.y);
    let xz = select(p, fold(p), y < 0.0);
    return Surface(stored.color.rgb * stored.color.rgb, stored.color.a, normalize(vec3f(xz.x, y, xz.y)), round(stored.shape.a * 3.0), stored.shape.b);
}

// Each coordinate has 22 bits: ten in `shape`, eight in `color`, and four in its blue.
fn pack_footing(footing: Footing) -> GBuffer {
    let high = floor(footing.uv * 1024.0);
    let rest = (footing.uv * 1024.0 - high) * 256.0;
    let low = floor(fract(rest) * 16.0);
    return GBuffer(vec4f(vec3f(floor(rest), low.x * 16.0 + low.y) / 255.0, footing.open_sky), vec4f(vec3f(high, f32(footing.flags)) / 1023.0, 1.0));
}

fn unpack_footing(stored: GBuffer) -> Footing {
    let high = round(stored.shape.xyz * 1023.0);
    let rest = round(stored.color.rgb * 255.0);
    let low = vec2f(floor(rest.z / 16.0) / 16.0, fract(rest.z / 16.0));
    return Footing((high.xy + (rest.xy + low) / 256.0) / 1024.0, stored.color.a, u32(high.z));
}
