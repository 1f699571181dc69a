// The maps of the ground round the eye: its unevenness, and how things shelter it. See `placement/nearfield.rs`.
#include common/frame

// The metres from the eye between which they give out.
const NEARFIELD_REACH = vec2f(35.0, 60.0);
// The most cells from the eye at which the ground is drawn finely enough to be uneven.
const UNEVEN_CELLS = 200.0;

fn nearfield_uv(relative: vec3f) -> vec2f {
    return (relative.xz - frame.nearfield_corner) / NEARFIELD_SPAN;
}

// 1 within the maps and 0 beyond, where the eye has outrun them.
fn within_nearfield(uv: vec2f) -> f32 {
    let off = abs(uv - 0.5);
    return saturate(20.0 * (0.49 - max(off.x, off.y)));
}

// How much of the ground's unevenness is drawn at a place.
fn uneven_share(relative: vec3f) -> f32 {
    let reach = min(NEARFIELD_REACH.y, UNEVEN_CELLS * frame.spacing);
    return within_nearfield(nearfield_uv(relative)) * fading(0.5, 1.0, length(relative) / reach);
}

// All of it, some texels from a place.
fn unevenness_beside(relative: vec3f, texels: vec2f) -> f32 {
    let uv = nearfield_uv(relative) + (texels + 0.5) * (UNEVENNESS_SPACING / NEARFIELD_SPAN);
    return textureSampleLevel(unevenness_texture, clamped, uv, 0.0).r;
}

// The metres by which the ground at a place is raised.
fn unevenness(relative: vec3f) -> f32 {
    return unevenness_beside(relative, vec2f(0.0)) * uneven_share(relative);
}

// A normal of the ground, with its unevenness.
fn uneven(normal: vec3f, relative: vec3f) -> vec3f {
    if CLOSE_DETAIL == 0u || length(relative) > NEARFIELD_REACH.y {
        return normal;
    }
    let step = vec3f(0.6, 0.0, -0.6);
    let east = unevenness_beside(relative, step.xy) - unevenness_beside(relative, step.zy);
    let south = unevenness_beside(relative, step.yx) - unevenness_beside(relative, step.yz);
    let steepness = normal.y * uneven_share(relative) / (2.0 * step.x * UNEVENNESS_SPACING);
    return normalize(normal - vec3f(east, 0.0, south) * steepness);
}

struct Shelter {
    // The shares of the sky that crowns hide, and that things at the foot do.
    crowns: f32,
    foot: f32,
    // From 1 near the eye to 0 where nothing is known.
    known: f32,
}

fn shelter_at(relative: vec3f) -> Shelter {
    if CLOSE_DETAIL == 0u {
        return Shelter();
    }
    let uv = nearfield_uv(relative);
    let known = within_nearfield(uv) * (1.0 - smoothstep(NEARFIELD_REACH.x, NEARFIELD_REACH.y, length(relative)));
    let texel = textureSampleLevel(shelter_texture, clamped, uv, 0.0);
    return Shelter(texel.r, texel.g * known, known);
}

// Near the eye, the trees that really stand there take over from the forest's mean `canopy`.
fn real_canopy(canopy: f32, shelter: Shelter) -> f32 {
    return mix(canopy, saturate(shelter.crowns * (1.0 + 0.6 * shelter.foot)), 0.8 * shelter.known);
}
