// What meshes and impostors share, so that one turns into the other unseen.
#include common/frame
#include common/gbuffer

// In heights of a tree: the span over which a forest's colour drifts.
const STAND_SPAN = 60.0;
const FOLIAGE_DRIFT = vec3f(0.22, 0.12, 0.02);
const SOLID_DRIFT = vec3f(0.08);
// As fractions of a tree's height: its own tilt, and how far gusts and flutter move its top.
const TILT = 0.03;
const GUST_SWAY = 0.022;
const FLUTTER_SWAY = 0.011;

// Counted through all the catalogue's models.
fn prop_variant(prop: Prop) -> u32 {
    return prop.look >> 24u;
}

// Its row in `models`.
fn prop_model(prop: Prop) -> u32 {
    return prop_variant(prop) / VARIANTS;
}

fn is_solid(prop: Prop) -> bool {
    return models[prop_model(prop)].grain_layer >= 0.0;
}

// Its own colour, drifting from one part of a forest to the next.
fn prop_color(prop: Prop) -> vec3f {
    let p = prop.position.xz / (frame.tree_height * STAND_SPAN);
    let waves = wave(p.x * vec4f(1.0, 0.37, -0.61, 1.9) + p.y * vec4f(0.23, 1.13, 0.71, -1.3));
    let drift = dot(waves, vec4f(0.35)) * select(FOLIAGE_DRIFT, SOLID_DRIFT, is_solid(prop));
    var color = linear_from_srgb(unpack4x8unorm(prop.look).rgb) * (1.0 + drift);
    if SEASONAL {
        // A stand turns as one.
        color *= mix(vec3f(1.0), models[prop_model(prop)].leaves, saturate(0.85 + 0.3 * (waves.x + waves.w)));
    }
    return color;
}

// The share of its leaves that have fallen.
fn bareness(prop: Prop) -> f32 {
    return select(0.0, models[prop_model(prop)].fallen, SEASONAL);
}

// What decides its level of detail.
fn apparent_size(prop: Prop, distance: f32) -> f32 {
    return prop.height * models[prop_model(prop)].importance / distance;
}

// How far it has turned into a mesh, from 0 to 1.
fn mesh_share(prop: Prop, distance: f32) -> f32 {
    return saturate((apparent_size(prop, distance) / frame.mesh_from - 1.0) / MESH_FADE);
}

// Shrinks a prop to nothing as it nears the distance at which it is dropped.
fn presence(prop: Prop, distance: f32) -> f32 {
    return saturate(4.0 * (min(prop.reach, 1e6) / (distance * frame.prop_footprint) - 1.0));
}

// Where its top leans to, as a fraction of its height: its own tilt, and the wind's.
fn lean(prop: Prop) -> vec3f {
    let front = dot(prop.position.xz, vec2f(0.005, 0.0027));
    let phases = vec4f(0.0, 0.0, frame.time * 0.15 - front, frame.time * 0.33);
    let waves = wave(prop.rotation * vec4f(2.1, 4.6, 0.0, 1.4) + phases);
    let xz = TILT * waves.xy + DOWNWIND.xz * (frame.wind * (GUST_SWAY * waves.z + FLUTTER_SWAY * waves.w));
    return select(vec3f(xz.x, 0.0, xz.y), vec3f(0.0), is_solid(prop));
}

fn bark_color(bytes: u32) -> vec3f {
    return linear_from_srgb(unpack4x8unorm(bytes).rgb);
}

// Foliage textures hold brightness, and bark instead of leaf.
fn foliage_albedo(leaf: vec3f, bark: vec3f, brightness: f32, is_bark: f32) -> vec3f {
    return mix(leaf * mix(SHADED_LEAF, OPEN_LEAF, brightness), bark, is_bark) * (2.0 * brightness);
}
