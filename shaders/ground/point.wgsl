// What soil, rock and snow all know about the pixel being shaded.
#include common/chunks
#include common/patterns
#include common/nearfield

// Where fine patterns start to fade, and from where they are skipped, in the metres that a pixel covers.
// By then they have blurred to grey.
const FINE_NEAR = 0.1;
const FINE_FAR = 0.36;
// Within this many metres a fine pattern is laid again, this much as large.
const GRAIN_REACH = 9.0;
const GRAIN = 0.23;
// Wet ground is this much as bright and this rough, up to this many metres above the water.
const WET_ALBEDO = 0.55;
const WET_ROUGHNESS = 0.3;
const WET_MARGIN = 0.14;
// The steps of a ray down through a pattern, the heights of it that they span, and the ray's least descent.
const PARALLAX_STEPS = 12u;
const PARALLAX_RANGE = vec2f(0.48, -0.36);
const LEAST_DESCENT = 0.14;

struct ShadingPoint {
    world: vec3f,
    distance: f32,
    pixel_metres: f32,
    plane: Projection,
    // Four noises each, about a half.
    broad: vec4f,
    fine: vec4f,
    // Slow waves, which keep the repeats of coarse and fine patterns from lining up.
    coarse_shift: vec2f,
    fine_shift: vec2f,
    // How much of a fine pattern shows.
    nearness: f32,
    // From 0 on a slope to 1 on a face.
    sheer: f32,
    dither: f32,
    // For rock: metres up the column of beds.
    bed: f32,
}

// One family of surfaces at a point.
struct Material {
    albedo: vec3f,
    roughness: f32,
    slope: vec2f,
}

// A point's coarse and fine shifts.
fn shifts_at(at: vec2f) -> vec4f {
    let waves = wave(at.yxxy / vec4f(83.0, 67.0, 13.1, 17.3) + at.xyyx / vec4f(211.0, -173.0, 29.0, -23.0));
    return vec4f(waves.xy * 0.05, waves.xy * 0.6 + waves.zw * 0.1);
}

fn sheerness(normal: vec3f) -> f32 {
    return 1.0 - smoothstep(0.35, 0.8, normal.y);
}

fn point_at(relative: vec3f, normal: vec3f, dither: f32) -> ShadingPoint {
    let plane = project(relative, normal, dither);
    let distance = length(relative);
    let pixel_metres = distance * frame.footprint;
    let shifts = shifts_at(plane.at);
    return ShadingPoint(
        frame.eye + relative, distance, pixel_metres, plane,
        mottling(plane, BROAD_NOISE), mottling(plane, FINE_NOISE),
        shifts.xy, shifts.zw,
        1.0 - smoothstep(FINE_NEAR, FINE_FAR, pixel_metres), sheerness(normal), dither, 0.0,
    );
}

// Where the eye's ray meets a pattern's relief, which stands `depth` of its span high. Flat, a pattern is
// squeezed into streaks when seen aslant; this way its near sides show, and hide what is behind them.
fn standing(point: ShadingPoint, normal: vec3f, tiling: vec3f, shift: vec2f, depth: f32) -> ShadingPoint {
    let metres = depth * tiling.y * tiling.z;
    if CLOSE_DETAIL < 2u || metres < point.pixel_metres {
        return point;
    }
    let ray = (point.world - frame.eye) / point.distance;
    let descent = max(-dot(ray, normal), LEAST_DESCENT);
    let faded = metres * saturate(metres / point.pixel_metres - 1.0);
    let back = vec2f(dot(ray, point.plane.u), dot(ray, point.plane.v)) * (-faded / descent);
    let stride = (PARALLAX_RANGE.x - PARALLAX_RANGE.y) / f32(PARALLAX_STEPS);
    let level = point.plane.blur + log2(PATTERN_SIZE / tiling.y) - 0.5;
    var height = PARALLAX_RANGE.x + stride * point.dither;
    var clearance = stride;
    for (var index = 0u; index < PARALLAX_STEPS; index++) {
        height -= stride;
        let uv = (point.plane.at + back * height) / tiling.y + shift;
        let sunk = textureSampleLevel(pattern_texture, plainly_repeating, uv, i32(tiling.x), level).a - 0.5 - height;
        if sunk > 0.0 {
            height += stride * sunk / (sunk + clearance);
            break;
        }
        clearance = -sunk;
    }
    var met = point;
    met.plane.at += back * height;
    return met;
}

// See `pattern`.
fn fine_pattern(point: ShadingPoint, tiling: vec3f, shift: vec2f) -> vec4f {
    var relief = pattern(point.plane, tiling, shift) * point.nearness;
    if CLOSE_DETAIL > 1u && point.distance < GRAIN_REACH {
        let grain = pattern(point.plane, tiling * vec3f(1.0, GRAIN, 0.7), vec2f(0.0));
        let low = saturate(0.9 - 2.5 * relief.w);
        relief += grain * vec4f(1.0, 1.0, 0.9, 0.0) * (low * (1.0 - point.distance / GRAIN_REACH));
    }
    return relief;
}

// Where two materials of a family mingle, noise sorts them into patches. See `materials_at`.
fn sorting(fine: vec4f) -> vec4f {
    return vec4f(saturate(2.6 * fine.gb - 0.8), 0.5 + 0.8 * (fine.ga - 0.5));
}

fn mix_materials(under: Material, over: Material, cover: f32) -> Material {
    let roughness = mix(under.roughness, over.roughness, cover);
    return Material(mix(under.albedo, over.albedo, cover), roughness, mix(under.slope, over.slope, cover));
}

// A partial cover becomes all or nothing, by how much higher the upper material stands.
fn interlock(point: ShadingPoint, cover: f32, advantage: f32) -> f32 {
    let softness = 0.08 + 0.03 * clamp(point.plane.blur + 1.0, 0.0, 5.0);
    let contested = min(1.0, 6.0 * cover * (1.0 - cover));
    return smoothstep(-softness, softness, (cover - 0.5) * (1.0 + 2.0 * softness) + advantage * contested);
}
