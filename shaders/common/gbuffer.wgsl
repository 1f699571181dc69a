// What the materials leave for the light.
#include common/frame
#include common/octahedral

// The most metres of a surface's `depth`.
const DEEPEST_SURFACE = 16.0;

struct Surface {
    albedo: vec3f,
    // The share of the sky that reaches it.
    open_sky: f32,
    normal: vec3f,
    roughness: f32,
    metal: f32,
    // From 0 to 1 for a leaf.
    translucency: f32,
    // Metres nearer to the eye than the depth buffer has it, as on an impostor's flat quad.
    depth: f32,
    // An overlay is shaded plainly, and is not light.
    is_chart: bool,
}

fn matt(albedo: vec3f, open_sky: f32, normal: vec3f, roughness: f32) -> Surface {
    return Surface(albedo, open_sky, normal, roughness, 0.0, 0.0, 0.0, false);
}

struct GBuffer {
    // The square root of the albedo, and the open sky.
    @location(0) color: vec4f,
    // The octahedral normal, the roughness, and whether it is a chart.
    @location(1) shape: vec4f,
    // The metal, the translucency and the depth.
    @location(2) finish: vec4f,
    // See `motion_to`.
    @location(3) motion: vec2f,
}

fn pack_surface(in: Surface, motion: vec2f) -> GBuffer {
    let depth = sign(in.depth) * sqrt(abs(in.depth) / DEEPEST_SURFACE);
    return GBuffer(
        vec4f(sqrt(max(in.albedo, vec3f(0.0))), in.open_sky),
        vec4f(octahedral(in.normal) * 0.5 + 0.5, in.roughness, f32(in.is_chart)),
        vec4f(in.metal, in.translucency, 0.5 + 0.5 * depth, 0.0),
        motion,
    );
}

fn unpack_surface(color: vec4f, shape: vec4f, finish: vec4f) -> Surface {
    let normal = from_octahedral(shape.xy * 2.0 - 1.0);
    let root = finish.z * 2.0 - 1.0;
    let depth = root * abs(root) * DEEPEST_SURFACE;
    return Surface(color.rgb * color.rgb, color.a, normal, shape.z, finish.x, finish.y, depth, shape.w > 0.5);
}

// What is drawn after the G-buffer has been lit: its light, with IS_STILL or the like; and its motion.
struct Lit {
    @location(0) light: vec4f,
    @location(1) motion: vec2f,
}
