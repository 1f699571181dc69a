// The colour that soil and the plants on it share.
#include common/frame

// Broad patches of lighter, drier and darker growth and of heath.
fn mottled(color: vec3f, material: u32, broad: vec4f, fine: vec4f) -> vec3f {
    let dryness = (broad.g - 0.5) * 0.9 + (fine.r - 0.5) * 0.5;
    let heath = smoothstep(0.46, 0.66, 0.5 * broad.g + 0.2 * broad.r + 0.3 * fine.b);
    var tint = 1.0 + dryness * surfaces[material].drying - heath * surfaces[material].heath;
    if SEASONAL {
        tint *= mix(vec3f(1.0), frame.land.grass, surfaces[material].growth);
    }
    return color * tint * mix(0.4 + 0.6 * broad.a + 0.6 * fine.g, 1.0, surfaces[material].clean);
}
