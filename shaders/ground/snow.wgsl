// Snow and ice.
#include ground/spot

// The share of the slopes of the rock beneath it that show through.
const DRAPE = 0.08;
// Drifts are this many times as large as the fine pattern.
const DRIFTS = 6.3;
// The share of crystals that mirror the sun toward the eye, their least size, and how far off they show.
const GLINTS = 0.004;
const CRYSTAL = 0.004;
const GLINT_REACH = 25.0;
const GLINT_ROUGHNESS = 0.2;

// How much higher snow stands than rock: it lies on ledges and in cracks, and slides off steep facets.
fn snow_advantage(spot: Spot, normal: vec3f, crags: vec4f, rock_height: f32) -> f32 {
    let ledge = bumped(normal, spot.plane, crags.xy).y - normal.y;
    return 0.85 * ledge - 0.35 * (crags.w + rock_height) + 0.5 * (spot.fine.r - 0.5);
}

// Turns a few crystals, each about a pixel across, to face between the sun and the eye.
fn glinting(snow: Coat, spot: Spot, normal: vec3f) -> Coat {
    let half_way = normalize(normalize(frame.eye - spot.world) + frame.light_direction);
    let cell = bitcast<vec2u>(vec2i(floor(spot.plane.at / max(exp2(floor(spot.plane.blur)) * 2.0, CRYSTAL))));
    let luck = fract(f32(scramble(cell.x + scramble(cell.y)) >> 8u) / 16777216.0 + half_way.x * 0.05);
    if luck > GLINTS * (1.0 - spot.distance / GLINT_REACH) {
        return snow;
    }
    let gradient = normal - half_way / max(dot(half_way, normal), 0.3);
    let along = vec2f(dot(gradient, spot.plane.u), dot(gradient, spot.plane.v));
    return Coat(snow.albedo, GLINT_ROUGHNESS, along);
}

fn snow_coat(spot: Spot, normal: vec3f, color: vec3f, id: u32, crags: vec4f) -> Coat {
    var relief = vec4f(crags.xy * DRAPE, 0.0, 0.0);
    if spot.pixel_metres < FINE_FAR * DRIFTS {
        let shown = saturate(2.0 - 2.0 * spot.pixel_metres / (FINE_FAR * DRIFTS));
        relief += pattern(spot.plane, surfaces[id].fine * vec3f(1.0, DRIFTS, 0.7), spot.coarse_shift) * shown;
    }
    if spot.nearness > 0.0 {
        relief += pattern(spot.plane, surfaces[id].fine, spot.fine_shift) * spot.nearness;
    }
    var coat = Coat(color * (0.95 + 0.15 * relief.z + 0.3 * relief.w), surfaces[id].roughness, relief.xy);
    if surfaces[id].coarse.z > 0.0 {
        let crevasses = pattern(spot.plane, surfaces[id].coarse, spot.coarse_shift * 0.3);
        coat.albedo *= mix(vec3f(1.0), surfaces[id].stained.rgb, saturate(-1.5 * crevasses.z));
        coat.slope += crevasses.xy * 0.6;
    }
    if spot.distance < GLINT_REACH {
        coat = glinting(coat, spot, normal);
    }
    return coat;
}
