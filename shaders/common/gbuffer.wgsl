// What the materials leave for the light.
#include common/frame
#include common/octahedral

// The most metres of a surface's `depth`, and of its `lift`.
const DEEPEST_SURFACE = 16.0;
const HIGHEST_SURFACE = 64.0;

// The kinds of surface. An overlay's chart is shaded plainly, and is not light.
const SOLID = 0u;
const LEAF = 1u;
const GLOWING = 2u;
const CHART = 3u;

struct Surface {
    kind: u32,
    albedo: vec3f,
    // The share of the light from around that its own relief, or its own crown, leaves it.
    open_sky: f32,
    // The same for the sun.
    sunlit: f32,
    normal: vec3f,
    roughness: f32,
    metal: f32,
    // How far light spreads under a solid's surface, or the share of its colour that a glowing one gives out.
    inner_light: f32,
    // Metres nearer to the eye than the depth buffer has it, as on an impostor's flat quad; and above the ground.
    depth: f32,
    lift: f32,
}

fn matt(albedo: vec3f, open_sky: f32, normal: vec3f, roughness: f32) -> Surface {
    return Surface(SOLID, albedo, open_sky, 1.0, normal, roughness, 0.0, 0.0, 0.0, 0.0);
}

struct GBuffer {
    // The square root of the albedo, and the open sky.
    @location(0) color: vec4f,
    // The octahedral normal, the roughness, and the kind.
    @location(1) shape: vec4f,
    // The inner light less the metal, since nothing has both; the sun; the depth; and the lift.
    @location(2) finish: vec4f,
    // See `motion_to`.
    @location(3) motion: vec2f,
}

fn pack_surface(in: Surface, motion: vec2f) -> GBuffer {
    let depth = sign(in.depth) * sqrt(abs(in.depth) / DEEPEST_SURFACE);
    let either = 0.5 + 0.5 * (in.inner_light - in.metal);
    return GBuffer(
        vec4f(sqrt(max(in.albedo, vec3f(0.0))), in.open_sky),
        vec4f(octahedral(in.normal) * 0.5 + 0.5, in.roughness, f32(in.kind) / 3.0),
        vec4f(either, in.sunlit, 0.5 + 0.5 * depth, sqrt(saturate(in.lift / HIGHEST_SURFACE))),
        motion,
    );
}

fn unpack_surface(color: vec4f, shape: vec4f, finish: vec4f) -> Surface {
    let normal = from_octahedral(shape.xy * 2.0 - 1.0);
    let root = finish.z * 2.0 - 1.0;
    let depth = root * abs(root) * DEEPEST_SURFACE;
    let lift = finish.w * finish.w * HIGHEST_SURFACE;
    let kind = u32(shape.w * 3.0 + 0.5);
    let either = saturate((finish.x - 0.5) * vec2f(-2.04, 2.04) - 0.02);
    return Surface(kind, color.rgb * color.rgb, color.a, finish.y, normal, shape.z, either.x, either.y, depth, lift);
}

// What is drawn after the G-buffer has been lit: its light, with IS_STILL or the like; and its motion.
struct Lit {
    @location(0) light: vec4f,
    @location(1) motion: vec2f,
}
