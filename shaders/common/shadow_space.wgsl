// From positions relative to the eye to the two shadow maps.
#include common/frame

// The near map is stretched about its middle: centimetres a texel there, and metres at its rim.
fn near_shadow_clip(relative: vec3f) -> vec3f {
    let p = (frame.near_shadow * vec4f(relative, 1.0)).xyz;
    return vec3f(p.xy * (1.0 + NEAR_SHADOW_CORE) / (abs(p.xy) + NEAR_SHADOW_CORE), p.z);
}

fn world_shadow_clip(relative: vec3f) -> vec3f {
    return (frame.world_shadow * vec4f(relative, 1.0)).xyz;
}
