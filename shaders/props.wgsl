// What meshes and impostors share, so that one turns into the other unseen.
#include frame
#include gbuffer

const BARK = vec3f(0.095, 0.072, 0.054);

fn prop_model(prop: Prop) -> u32 {
    return prop.look >> 24u;
}

fn is_solid(prop: Prop) -> bool {
    return prop_model(prop) >= FIRST_SOLID_MODEL;
}

// Its own colour, drifting from one part of a forest to the next.
fn prop_color(prop: Prop) -> vec3f {
    let p = prop.position.xz / (frame.tree_height * 60.0);
    let drift = dot(wave(p.x * vec4f(1.0, 0.37, -0.61, 1.9) + p.y * vec4f(0.23, 1.13, 0.71, -1.3)), vec4f(0.35));
    return linear_from_srgb(unpack4x8unorm(prop.look).rgb) * (1.0 + drift * select(vec3f(0.22, 0.12, 0.02), vec3f(0.08), is_solid(prop)));
}

// How far it has turned into its full mesh (x) and into any mesh (y), from 0 to 1.
fn mesh_share(prop: Prop, distance: f32) -> vec2f {
    let size = prop.height * select(1.0, SOLID_IMPORTANCE, is_solid(prop)) / distance;
    return saturate((size / frame.mesh_from - 1.0) / MESH_FADE);
}

// Shrinks a prop to nothing as it nears the distance at which it is dropped.
fn presence(prop: Prop, distance: f32) -> f32 {
    return saturate(4.0 * (prop.reach / (distance * frame.prop_footprint) - 1.0));
}

// Where its top leans to, as a fraction of its height: its own tilt, and the wind's.
fn lean(prop: Prop) -> vec3f {
    let front = dot(prop.position.xz, vec2f(0.005, 0.0027));
    let waves = wave(prop.rotation * vec4f(2.1, 4.6, 0.0, 1.4) + vec4f(0.0, 0.0, frame.time * 0.15 - front, frame.time * 0.33));
    let xz = 0.03 * waves.xy + vec2f(0.85, 0.5) * (frame.wind * (0.022 * waves.z + 0.011 * waves.w));
    return select(vec3f(xz.x, 0.0, xz.y), vec3f(0.0), is_solid(prop));
}

// Foliage textures hold brightness, bark instead of leaf, and coverage.
fn foliage_albedo(color: vec3f, brightness: f32, bark: f32) -> vec3f {
    return mix(color * mix(vec3f(0.9, 0.9, 0.92), vec3f(1.15, 0.92, 0.75), brightness), BARK, bark) * (2.0 * brightness);
}
