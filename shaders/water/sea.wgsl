// Swell, and the surf that it breaks into.
#include common/patterns

// The lengths of its four trains of waves in metres, their headings in turns, and their steepness.
const SWELL_LENGTHS = vec4f(83.0, 47.0, 29.0, 13.0);
const SWELL_HEADINGS = vec4f(0.08, 0.14, 0.01, 0.2);
const SWELL_SLOPES = vec4f(0.07, 0.07, 0.06, 0.06);
// A sea among land has this share of an open one's.
const SEA_STATE = select(0.25, 1.0, HAS_OPEN_SEA);
// The metres of depth at which waves break, and how many arrive in a second.
const BREAKING = 2.6 * SEA_STATE;
const BREAKERS = 0.11;

fn is_sea(world: vec3f, distance: f32) -> bool {
    return HAS_SEA && world.y < frame.land.sea_level + 0.25 + 1e-3 * distance;
}

// Each train runs at the speed that gravity gives its length, and comes in groups.
fn swell_slope(xz: vec2f, pixel_metres: f32) -> vec2f {
    let east = wave(SWELL_HEADINGS + 0.25);
    let south = wave(SWELL_HEADINGS);
    let groups = noise_at(xz / 700.0, 1.0);
    let travel = (xz.x * east + xz.y * south - 1.25 * sqrt(SWELL_LENGTHS) * frame.time) / SWELL_LENGTHS;
    let resolved = saturate(0.05 * SWELL_LENGTHS / pixel_metres - 0.1);
    let slopes = wave(travel + 3.0 * groups) * SWELL_SLOPES * resolved * 2.0 * groups.yzwx;
    return vec2f(dot(slopes, east), dot(slopes, south)) * SEA_STATE;
}

// Breakers follow the depth's contours ashore, each white at its front and trailing lace.
fn surf(plane: Projection, depth: f32) -> f32 {
    let broad = mottling(plane, 420.0);
    let lace = tap(plane, NOISE_LAYER, 11.0, vec2f(frame.time * 0.01));
    let behind = fract(2.4 * sqrt(depth) + frame.time * BREAKERS + 2.5 * broad.r + 0.15 * lace.r);
    let breaking = (1.0 - smoothstep(0.5, 1.0, depth / BREAKING)) * smoothstep(0.35, 0.55, broad.b);
    let wash = (1.0 - smoothstep(0.0, 0.22 * SEA_STATE, depth)) * 0.62;
    let churn = max(breaking * smoothstep(0.0, 0.04, behind) * pow(1.0 - behind, 3.0), wash);
    return smoothstep(0.0, 0.45, churn + 1.3 * (lace.g + lace.a - 1.0) - 0.35) * saturate(6.0 * churn);
}
