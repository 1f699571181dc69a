// What the geometry passes leave for the lighting pass.

// The kinds of sample, and what the `parameter` of each holds.
const SOLID = 0.0; // roughness
const FOLIAGE = 1.0; // how far toward the sun its shadow is read, in units of FOLIAGE_DEPTH
const CHART = 2.0; // nothing: an overlay, shaded plainly
const TERRAIN = 3.0; // stored as a `TerrainAddress` instead
const FOLIAGE_DEPTH = 12.0;

struct GBufferSample {
    albedo: vec3f,
    // The share of the sky that reaches it.
    open_sky: f32,
    normal: vec3f,
    kind: f32,
    parameter: f32,
}

// Where a pixel of ground finds its material ids and colours. Its small triangles would shade most pixels
// two or three times over, so its look is worked out with its light instead.
struct TerrainAddress {
    // In the chunk cache.
    uv: vec2f,
    open_sky: f32,
    // One more than the side of the world's wall that it is on, or 0.
    wall: u32,
}

struct GBuffer {
    // The square root of the albedo, and the open sky.
    @location(0) color: vec4f,
    // The octahedral normal, the parameter and the kind.
    @location(1) shape: vec4f,
}

fn kind_of(stored: GBuffer) -> f32 {
    return round(stored.shape.a * TERRAIN);
}

fn fold(p: vec2f) -> vec2f {
    return (1.0 - abs(p.yx)) * select(vec2f(-1.0), vec2f(1.0), p >= vec2f(0.0));
}

fn pack_sample(in: GBufferSample) -> GBuffer {
    let p = in.normal.xz / dot(abs(in.normal), vec3f(1.0));
    let normal = select(p, fold(p), in.normal.y < 0.0) * 0.5 + 0.5;
    let color = sqrt(max(in.albedo, vec3f(0.0)));
    return GBuffer(vec4f(color, in.open_sky), vec4f(normal, in.parameter, in.kind / TERRAIN));
}

fn unpack_sample(stored: GBuffer) -> GBufferSample {
    let p = stored.shape.xy * 2.0 - 1.0;
    let y = 1.0 - abs(p.x) - abs(p.y);
    let xz = select(p, fold(p), y < 0.0);
    let albedo = stored.color.rgb * stored.color.rgb;
    let normal = normalize(vec3f(xz.x, y, xz.y));
    return GBufferSample(albedo, stored.color.a, normal, kind_of(stored), stored.shape.b);
}

// Each coordinate has 22 bits: ten in `shape`, eight in `color`, and four in its blue.
fn pack_address(address: TerrainAddress) -> GBuffer {
    let high = floor(address.uv * 1024.0);
    let rest = (address.uv * 1024.0 - high) * 256.0;
    let low = floor(fract(rest) * 16.0);
    return GBuffer(
        vec4f(vec3f(floor(rest), low.x * 16.0 + low.y) / 255.0, address.open_sky),
        vec4f(vec3f(high, f32(address.wall)) / 1023.0, 1.0),
    );
}

fn unpack_address(stored: GBuffer) -> TerrainAddress {
    let high = round(stored.shape.xyz * 1023.0);
    let rest = round(stored.color.rgb * 255.0);
    let low = vec2f(floor(rest.z / 16.0) / 16.0, fract(rest.z / 16.0));
    return TerrainAddress((high.xy + (rest.xy + low) / 256.0) / 1024.0, stored.color.a, u32(high.z));
}
