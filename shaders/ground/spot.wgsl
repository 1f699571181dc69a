// What soil, rock and snow all know about the pixel being shaded.
#include common/chunks
#include common/patterns
#include common/shelter

// Where fine patterns start to fade, and from where they are skipped, in the metres that a pixel covers.
// By then they have blurred to grey.
const FINE_NEAR = 0.1;
const FINE_FAR = 0.36;
// Within this many metres a fine pattern is laid again, this much as large.
const GRAIN_REACH = 9.0;
const GRAIN = 0.23;
// Wet ground is this much as bright, up to this many metres above the water.
const WET_ALBEDO = 0.55;
const WET_MARGIN = 0.14;

struct Spot {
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
    dither: f32,
    // For rock: metres up the column of beds.
    bed: f32,
}

// One family of surfaces at a spot.
struct Coat {
    albedo: vec3f,
    roughness: f32,
    slope: vec2f,
}

// A spot's coarse and fine shifts.
fn shifts_at(at: vec2f) -> vec4f {
    let waves = wave(at.yxxy / vec4f(83.0, 67.0, 13.1, 17.3) + at.xyyx / vec4f(211.0, -173.0, 29.0, -23.0));
    return vec4f(waves.xy * 0.05, waves.xy * 0.6 + waves.zw * 0.1);
}

fn spot_at(relative: vec3f, normal: vec3f, dither: f32) -> Spot {
    let plane = project(relative, normal, dither);
    let distance = length(relative);
    let pixel_metres = distance * frame.footprint;
    let shifts = shifts_at(plane.at);
    return Spot(
        frame.eye + relative, distance, pixel_metres, plane,
        tap(plane, NOISE_LAYER, BROAD_NOISE, vec2f(0.0)), tap(plane, NOISE_LAYER, FINE_NOISE, vec2f(0.0)),
        shifts.xy, shifts.zw,
        1.0 - smoothstep(FINE_NEAR, FINE_FAR, pixel_metres), dither, 0.0,
    );
}

// See `pattern`.
fn fine_pattern(spot: Spot, tiling: vec3f, shift: vec2f) -> vec4f {
    var relief = pattern(spot.plane, tiling, shift) * spot.nearness;
    if CLOSE_DETAIL > 1u && spot.distance < GRAIN_REACH {
        let grain = pattern(spot.plane, tiling * vec3f(1.0, GRAIN, 0.7), vec2f(0.0));
        relief += grain * vec4f(1.0, 1.0, 0.9, 0.0) * (1.0 - spot.distance / GRAIN_REACH);
    }
    return relief;
}

fn mix_coats(under: Coat, over: Coat, cover: f32) -> Coat {
    let roughness = mix(under.roughness, over.roughness, cover);
    return Coat(mix(under.albedo, over.albedo, cover), roughness, mix(under.slope, over.slope, cover));
}

// A partial cover becomes all or nothing, by how much higher the upper coat stands.
fn interlock(spot: Spot, cover: f32, advantage: f32) -> f32 {
    let softness = 0.08 + 0.03 * clamp(spot.plane.blur + 1.0, 0.0, 5.0);
    let contested = min(1.0, 6.0 * cover * (1.0 - cover));
    return smoothstep(-softness, softness, (cover - 0.5) * (1.0 + 2.0 * softness) + advantage * contested);
}
