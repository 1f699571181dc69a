// Snow and ice.
#include ground/spot

// The share of the slopes of the rock beneath it that show through.
const DRAPE = 0.08;
// Drifts are this many times as large as the fine pattern.
const DRIFTS = 6.3;
// Old snow melts into cups this many metres wide, which show within this many. Their rims are dusty.
const SUN_CUP = 0.34;
const CUP_STEEPNESS = 0.45;
const CUP_REACH = 45.0;
const DUST_TINT = vec3f(0.87, 0.85, 0.81);
// Light comes out of a hollow in snow bluer than it went in.
const HOLLOW_TINT = vec3f(0.76, 0.81, 0.88);
// The grit that melts out of ice.
const GRIT_COLOR = vec3f(0.16, 0.15, 0.14);
// The share of crystals that mirror the sun toward the eye, their least size, and how far off they show.
const GLINTS = 0.0012;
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

// The slope of the cups, which lie in patches; and in z how near their rims are.
fn sun_cups(spot: Spot) -> vec3f {
    let at = GOLDEN_TURN * spot.plane.at / SUN_CUP + 7.0 * spot.fine.ra + 2.0 * spot.fine.g;
    // From the middles of the two nearest, among four that are each astray of a corner of the grid.
    var nearest = vec3f(0.0, 0.0, 9.0);
    var second = 9.0;
    for (var index = 0u; index < 4u; index++) {
        let corner = floor(at) + vec2f(vec2u(index & 1u, index >> 1u));
        let cell = bitcast<vec2u>(vec2i(corner));
        let off = at - corner - 0.62 * (random4(cell.x + scramble(cell.y)).xy - 0.5);
        second = min(second, max(dot(off, off), nearest.z));
        nearest = select(nearest, vec3f(off, dot(off, off)), dot(off, off) < nearest.z);
    }
    let resolved = saturate(1.3 - 5.0 * spot.pixel_metres / SUN_CUP);
    let patches = smoothstep(0.42, 0.66, spot.fine.b);
    let shown = resolved * patches * saturate(3.0 - 3.0 * spot.distance / CUP_REACH);
    let rim = 1.0 - smoothstep(0.0, 0.22, second - nearest.z);
    return vec3f(nearest.xy * GOLDEN_TURN * (CUP_STEEPNESS * (1.0 - rim)), rim) * shown;
}

// Crevasses, and bands of blue ice and of grit between the white crust.
fn glacial(crust: Coat, spot: Spot, id: u32, relief: vec4f) -> Coat {
    let crevasses = pattern(spot.plane, surfaces[id].coarse, spot.coarse_shift * 0.3);
    let clear = smoothstep(0.45, 0.7, 0.5 * spot.broad.a + 0.5 * spot.fine.r - 0.5 * relief.w);
    let blue = saturate(0.25 * clear - 1.5 * crevasses.z);
    let gritty = smoothstep(0.5, 0.75, 0.55 * spot.broad.g + 0.45 * spot.fine.g - 0.35 * relief.w);
    let ice = crust.albedo * mix(vec3f(1.0 + 0.5 * relief.z), surfaces[id].stained.rgb, blue);
    return Coat(mix(ice, GRIT_COLOR, 0.7 * gritty), crust.roughness, crust.slope + crevasses.xy * 0.6);
}

fn snow_coat(spot: Spot, normal: vec3f, color: vec3f, id: u32, crags: vec4f) -> Coat {
    var relief = vec4f(crags.xy * DRAPE, 0.0, 0.0);
    if spot.pixel_metres < FINE_FAR * DRIFTS {
        let shown = saturate(2.0 - 2.0 * spot.pixel_metres / (FINE_FAR * DRIFTS));
        relief += pattern(spot.plane, surfaces[id].fine * vec3f(1.0, DRIFTS, 0.9), spot.coarse_shift) * shown;
    }
    if CLOSE_DETAIL > 0u && spot.nearness > 0.0 {
        relief += pattern(spot.plane, surfaces[id].fine, spot.fine_shift) * spot.nearness;
    }
    var albedo = color * (0.95 + 0.15 * relief.z) * mix(vec3f(1.0), HOLLOW_TINT, saturate(-1.1 * relief.w));
    let is_ice = HAS_ICE && surfaces[id].coarse.z > 0.0;
    if CLOSE_DETAIL > 1u && spot.distance < CUP_REACH && !is_ice {
        let cups = sun_cups(spot);
        albedo *= mix(vec3f(1.0), DUST_TINT, cups.z * smoothstep(0.25, 0.7, spot.fine.r));
        relief += vec4f(cups.xy, 0.0, 0.0);
    }
    var coat = Coat(albedo, surfaces[id].roughness, relief.xy);
    if HAS_ICE && is_ice {
        coat = glacial(coat, spot, id, relief);
    } else if CLOSE_DETAIL > 1u && spot.distance < GLINT_REACH {
        coat = glinting(coat, spot, normal);
    }
    return coat;
}
