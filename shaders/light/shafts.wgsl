// Sunbeams in the still, damp air among trees.
#include common/nearfield
#include light/sunlight

// Metres along a ray that are searched, in how many taps, and the share of the sun that each scatters.
const SHAFT_REACH = 45.0;
const SHAFT_TAPS = 4u;
const SHAFT_SCATTERING = 0.0005;
const SHAFT_TINT = vec3f(1.0, 0.98, 0.85);
// Metres above the eye at which that air has thinned out.
const SHAFT_HEIGHT = 25.0;

fn shafts(direction: vec3f, distance: f32, dither: f32) -> vec3f {
    if CLOSE_DETAIL < 2u {
        return vec3f(0.0);
    }
    let stride = min(distance, SHAFT_REACH) / f32(SHAFT_TAPS);
    var lit = 0.0;
    for (var index = 0u; index < SHAFT_TAPS; index++) {
        let relative = direction * (stride * (f32(index) + dither));
        let shelter = shelter_at(relative);
        let wooded = smoothstep(0.25, 0.6, shelter.crowns) * shelter.known;
        let clip = frame.shadow_from_relative[1] * vec4f(relative, 1.0);
        let layer = u32(frame.shadow_layers[1]);
        let passed = textureSampleCompareLevel(cascade_maps, shadow_sampler, uv_from_clip(clip), layer, clip.z);
        lit += passed * wooded * saturate(1.0 - relative.y / SHAFT_HEIGHT);
    }
    let phase = 0.4 + henyey_greenstein(dot(direction, frame.light_direction), 0.55);
    let sun = frame.light_color * broad_sunlight(frame.eye, relief_at(frame.eye.xz));
    return sun * SHAFT_TINT * (lit * f32(frame.shadow_layers[1] >= 0.0) * stride * SHAFT_SCATTERING * phase);
}
