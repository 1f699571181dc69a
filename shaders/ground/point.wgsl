// What soil, rock and snow all know about the pixel being shaded.
#include common/chunks
#include common/nearfield
#include common/projection

// The metres that a pixel covers between which what is underfoot comes to be too small to see.
const FINE_NEAR = 0.1;
const FINE_FAR = 0.36;
// Wet ground is this much as bright and this rough, up to this many metres above the water.
const WET_ALBEDO = 0.55;
const WET_ROUGHNESS = 0.3;
const WET_MARGIN = 0.14;

struct ShadingPoint {
    world: vec3f,
    distance: f32,
    to_eye: vec3f,
    pixel_metres: f32,
    normal: vec3f,
    plane: Projection,
    // Four noises each, about a half.
    broad: vec4f,
    fine: vec4f,
    // How much of what is underfoot shows.
    nearness: f32,
    dither: f32,
    // The share of a swatch's depth that rays are followed into.
    relief: f32,
}

fn nearness_at(pixel_metres: f32) -> f32 {
    return 1.0 - smoothstep(FINE_NEAR, FINE_FAR, pixel_metres);
}

fn point_at(relative: vec3f, normal: vec3f, dither: f32) -> ShadingPoint {
    let plane = project(relative, normal, dither);
    let world = frame.eye + relative;
    let distance = length(relative);
    let pixel_metres = distance * frame.footprint;
    // Wherever cover can grow, the noises lie as it reads them.
    var level = plane;
    level.at = select(plane.at, world.xz, normal.y > STEEP);
    return ShadingPoint(
        world, distance, -relative / distance, pixel_metres, normal, plane,
        mottling(level, BROAD_NOISE), mottling(level, FINE_NOISE),
        nearness_at(pixel_metres), dither, 1.0,
    );
}

// Whether the water that is `shore` metres below a point is the open sea.
fn is_by_surf(point: ShadingPoint, shore: f32) -> bool {
    return HAS_OPEN_SEA && is_sea(point.world - UP * shore, point.distance);
}

// Noise about 0, a hand across, which frays the edge of a patch.
fn fraying(point: ShadingPoint) -> f32 {
    return mottling(point.plane, 3.1).g - 0.5;
}

// Where two materials of a family mingle, noise sorts them into patches. See `materials_at`.
fn sorting(fine: vec4f) -> vec4f {
    return vec4f(saturate(2.6 * fine.gb - 0.8), 0.5 + 0.8 * (fine.ga - 0.5));
}

// A partial cover becomes all or nothing, by how much higher the upper material stands. From afar that is too small
// to see, and the two blend.
fn interlock(point: ShadingPoint, cover: f32, advantage: f32) -> f32 {
    let softness = 0.02 + 0.05 * clamp(point.plane.blur + 3.0, 0.0, 6.0);
    let contested = min(1.0, 6.0 * cover * (1.0 - cover));
    return smoothstep(-softness, softness, (cover - 0.5) * (1.0 + 2.0 * softness) + advantage * contested);
}
