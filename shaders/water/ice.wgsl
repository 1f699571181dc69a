// The ice of winter on still water.
#include common/projection
#include common/season

const BLACK_ICE = vec3f(0.1, 0.16, 0.2);
// The current, in metres a second, that keeps water open.
const THAWING = 0.7;

// How much of it is frozen, from 0 to 1.
fn frozen(world: vec3f, current: vec2f) -> f32 {
    return smoothstep(0.0, 0.1, min(coldness(world), 1.0) - length(current) / THAWING);
}

// Its albedo, and how much of that is snow. The wind sweeps it clear in streaks, where cracks show.
fn lake_ice(plane: Projection) -> vec4f {
    let broad = mottling(plane, 260.0);
    let fine = mottling(plane, 17.0);
    let snow = smoothstep(0.44, 0.56, 0.65 * broad.g + 0.35 * fine.a);
    let cracks = 1.0 - smoothstep(0.0, 0.004, min(abs(broad.r - 0.5), 3.0 * abs(fine.r - 0.5)));
    let ice = BLACK_ICE * (0.6 + 1.6 * fine.g) + 0.25 * cracks;
    return vec4f(mix(ice, frame.land.snow_color.rgb * 0.95, snow), snow);
}
