// How the wind and the walker move a plant. Stem, branches and leaves each have their own pace.
#include things/posed

// The metres that a full wind sways the branches of a plant one metre tall. It grows as the square root of that.
const SWAY = 0.022;
// The metres that it shakes a leaf by.
const TREMBLE = 0.009;
// The metres from the walker within which plants are pushed aside, and from the eye down to the ankles.
const PARTING = 0.65;
const WALKER_HEIGHT = 1.9;

// How far a bend moves a point that is `height` metres up.
fn bent(bend: vec2f, height: f32) -> vec3f {
    return vec3f(bend.x, 0.0, bend.y) * (height * abs(height));
}

// The most metres that any part strays from its bent stem.
fn flutter_reach(it: Thing) -> f32 {
    return frame.wind * (SWAY * sqrt(it.scale.y) + TREMBLE);
}

// How far the wind moves a point, which is relative to its plant's foot. Branches toss most in a gust.
fn blown(it: Thing, bend: vec2f, offset: vec3f, flutter: f32, is_leaf: bool, time: f32) -> vec3f {
    let gust = 0.5 + 0.5 * saturate(40.0 * it.scale.y * dot(bend, DOWNWIND.xz));
    let phase = dot(offset, vec3f(0.19, 0.14, 0.16)) + 9.0 * it.rotation.y;
    var shaken = wave(time * vec4f(0.46, 0.59, 0.37, 0.0) + phase).xyz * (SWAY * sqrt(it.scale.y));
    if is_leaf {
        shaken += wave(time * vec4f(1.9, 2.6, 2.2, 0.0) + 5.0 * phase).xyz * (TREMBLE * min(it.scale.y, 1.0));
    }
    return bent(bend, offset.y) + shaken * (flutter * gust * frame.wind);
}

// How far the walker pushes aside a point that is `height` metres above its plant's foot.
fn parted(relative: vec3f, height: f32, flutter: f32) -> vec3f {
    let away = vec3f(relative.x, max(relative.y, 0.0) + min(relative.y + WALKER_HEIGHT, 0.0), relative.z);
    let distance = length(away) + 1e-3;
    let give = min(PARTING - distance, 0.8 * height) * saturate(3.0 * flutter);
    return away * (0.7 * max(give, 0.0) / distance);
}
