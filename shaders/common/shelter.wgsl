// How the trees, bushes and rocks near the eye shelter the ground. See `stream/shelter.rs`.
#include common/frame

// The metres from the eye between which the map gives out.
const SHELTER_REACH = vec2f(35.0, 60.0);
// The share of the sky's light that a closed canopy takes, and that a rock or a trunk does beside it.
const CANOPY_SHADE = 0.58;
const FOOT_SHADE = 0.6;

struct Shelter {
    // The shares of the sky that crowns hide, and that things at the foot do.
    crowns: f32,
    foot: f32,
    // The way to more light, which is longer the more one-sided that is.
    lightward: vec2f,
    // From 1 near the eye to 0 where nothing is known.
    known: f32,
}

fn shelter_at(relative: vec3f) -> Shelter {
    if CLOSE_DETAIL < 2u {
        return Shelter();
    }
    let known = 1.0 - smoothstep(SHELTER_REACH.x, SHELTER_REACH.y, length(relative));
    let uv = (frame.eye.xz + relative.xz) / SHELTER_SPAN;
    let texel = textureSampleLevel(shelter_texture, repeating, uv, 0.0);
    return Shelter(texel.r, texel.g * known, (texel.ba * 2.0 - 1.0) * known, known);
}

// Near the eye, the trees that really stand there take over from the forest's mean `canopy`.
fn real_canopy(canopy: f32, shelter: Shelter) -> f32 {
    return mix(canopy, saturate(shelter.crowns * (1.0 + 0.6 * shelter.foot)), 0.8 * shelter.known);
}

// The share of the sky's light that reaches the ground.
fn sky_through(canopy: f32, shelter: Shelter) -> f32 {
    return (1.0 - CANOPY_SHADE * canopy) * (1.0 - FOOT_SHADE * shelter.foot);
}
