// How surfaces answer the sun and the sky. Light is linear, and 1 is what white facing it would show.
#include common/gbuffer

const AMBIENT_GAIN = 1.3;
// The share of the land's light that comes from near enough to have the colour of the place.
const LOCAL_BOUNCE = 0.8;
// How much of that colour the stone, bark and haze among it take away.
const BOUNCE_PALING = 0.62;
// The share of the land's light that even level ground gets, from the slopes above it.
const SKYLINE = 0.2;
// How much brighter the sky is on the sun's side. It is what models the ground in the shade.
const SUNWARD_SKY = 0.5;
// The light of sunlit clouds and slopes in the shade of a mountain or a cloud, as a share of the sun's. It
// fades over some metres, which keeps far shadows deep while near ones can be seen into.
const FILL = vec3f(0.19, 0.17, 0.125);
const FILL_REACH = 900.0;
// Leaves pass light on: it wraps this far round a crown, and glows this colour through it against the sun.
const LEAF_WRAP = 0.28;
const LEAF_GLOW = vec3f(0.36, 0.4, 0.1);
// Of light that meets stone or soil squarely.
const GROUND_REFLECTANCE = 0.03;

fn fifth_power(x: f32) -> f32 {
    return x * x * x * x * x;
}

// GGX with Kelemen's visibility term and Schlick's Fresnel term, times pi, as the diffuse term is.
fn specular(normal: vec3f, to_eye: vec3f, roughness: f32, reflectance: f32) -> f32 {
    let half_way = normalize(to_eye + frame.light_direction);
    let cosine = max(dot(half_way, to_eye), 0.1);
    let a2 = max(roughness * roughness * roughness * roughness, 1e-4);
    let n_h = dot(normal, half_way);
    let spread = n_h * n_h * (a2 - 1.0) + 1.0;
    let fresnel = mix(reflectance, 1.0 - 0.85 * roughness, fifth_power(1.0 - cosine));
    let facing = saturate(dot(normal, frame.light_direction));
    return a2 / (spread * spread) * fresnel * facing / (4.0 * max(cosine * cosine, 0.15));
}

// The roughest ground shades its own highlights.
fn sheen(in: Surface, to_eye: vec3f) -> vec3f {
    let glint = specular(in.normal, to_eye, in.roughness, mix(GROUND_REFLECTANCE, 1.0, in.metal));
    return mix(vec3f(saturate(3.6 - 3.4 * in.roughness)), in.albedo, in.metal) * glint;
}

fn leaf_diffuse(facing: f32, direction: vec3f) -> vec3f {
    let against = saturate(dot(direction, frame.light_direction));
    return saturate(mix(facing, 1.0, LEAF_WRAP)) + LEAF_GLOW * (against * against * against);
}

// The light that comes back from the land around a place, in that land's colour.
fn land_light(xz: vec2f) -> vec3f {
    if CLOSE_DETAIL < 2u {
        return frame.ground_light;
    }
    let own = textureSampleLevel(land_texture, clamped, xz / frame.world_size + 0.5, 0.0).rgb;
    let color = mix(own, vec3f(luminance(own)), BOUNCE_PALING);
    let daylight = frame.light_color * max(frame.light_direction.y, 0.0) + frame.sky_light;
    return mix(frame.ground_light, color * daylight, LOCAL_BOUNCE * saturate(1.0 - 20.0 * outside(xz)));
}

// The light of the sky and of the land, on a surface in the open.
fn ambient(normal: vec3f, land_light: vec3f) -> vec3f {
    let sunward = dot(normal.xz, frame.sun_heading);
    let glow = frame.glow_light * (0.5 * sunward + 0.5 * length(normal.xz));
    let around = mix(land_light, frame.sky_light, 0.5 + 0.5 * normal.y) + land_light * SKYLINE;
    return around * (AMBIENT_GAIN * (1.0 + SUNWARD_SKY * sunward)) + glow;
}

// It comes from above and from the side, so that it models what the sun does not reach.
fn fill_light(normal: vec3f, distance: f32) -> vec3f {
    let aside = dot(normal.zx, frame.sun_heading * vec2f(1.0, -1.0));
    let facing = saturate(0.15 + 0.6 * normal.y + 0.9 * aside);
    let near = FILL_REACH / (FILL_REACH + distance);
    let risen = saturate(2.0 * frame.light_direction.y);
    return frame.light_color * FILL * ((0.2 + facing) * near * near * risen);
}
