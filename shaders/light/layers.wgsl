// The clouds that are flat: cirrus and sheets of small heaps above the cumulus, and a sea of cloud in the valleys.
#include light/sunlight

// Metres above the cumulus, and over which each repeats.
const CIRRUS = vec2f(6500.0, 90000.0);
const SHEETS = vec2f(3000.0, 52000.0);
// The earth's radius, as the layers curve.
const EARTH = 2.5e6;
// Metres over which the sea's billows repeat, and that they rise; and that light goes into it.
const SEA_SPAN = 5200.0;
const SEA_SWELL = 260.0;
const SEA_DEPTH = 110.0;

struct Crossing {
    // Along the wind and across it, in the layer's spans.
    uv: vec2f,
    blur: f32,
    // How much of it shows through the haze.
    clarity: f32,
}

fn crossing(layer: vec2f, direction: vec3f) -> Crossing {
    let height = max(frame.weather.base + layer.x - frame.eye.y, 1.0);
    let metres = 2.0 * height / (direction.y + sqrt(direction.y * direction.y + 2.0 * height / EARTH));
    let xz = frame.eye.xz + direction.xz * metres - 1.5 * frame.weather.drift * DOWNWIND.xz;
    let uv = xz * mat2x2f(DOWNWIND.xz, DOWNWIND.zx * vec2f(1.0, -1.0)) / layer.y;
    let texels = metres * frame.footprint * NOISE_SIDE / (layer.y * sqrt(max(direction.y, 0.02)));
    return Crossing(uv, log2(texels), exp(-metres / 7e4) * smoothstep(0.0, 0.05, direction.y));
}

// Ice falls from small heads, and the wind draws it out into hooked threads. Premultiplied, and its opacity.
fn cirrus(direction: vec3f) -> vec4f {
    let at = crossing(CIRRUS, direction);
    let broad = noise_at(at.uv * vec2f(0.8, 1.3), at.blur + 1.5);
    let bend = noise_at(at.uv * 0.35 + 0.4, max(at.blur + 3.5, 4.0)).r - 0.5;
    let threads = noise_at(at.uv * vec2f(0.7, 2.6) + bend * vec2f(0.0, 0.3), at.blur + 1.4);
    let heads = noise_at(at.uv * vec2f(3.1, 4.3) + 0.12 * threads.ra, at.blur + 2.1);
    let field = smoothstep(0.0, 0.34, broad.r - mix(0.66, 0.42, frame.weather.cirrus));
    let wisps = 0.3 * (threads.g + threads.a) + 0.2 * (heads.g + heads.r);
    let thickness = field * smoothstep(0.34, 0.85, wisps + 0.1 * field);
    let glow = 0.42 + 0.14 * min(henyey_greenstein(dot(direction, frame.light_direction), 0.7), 14.0);
    let light = min(frame.cirrus_light, vec3f(12.0)) * glow + frame.sky_light;
    return vec4f(light, 1.0) * (0.62 * thickness * at.clarity * saturate(4.0 * frame.weather.cirrus));
}

// Rafts of small heaps, which merge in their middles.
fn sheets(direction: vec3f) -> vec4f {
    let at = crossing(SHEETS, direction);
    let broad = noise_at(at.uv * vec2f(0.7, 1.0) + 0.37, at.blur + 0.5);
    let cells = noise_at(at.uv * vec2f(9.0, 7.0) + 0.5 * broad.ra, at.blur + 3.0);
    let raft = broad.a - mix(0.72, 0.46, frame.weather.sheets);
    let heaps = 1.3 * (cells.b - 0.56) + 0.4 * (cells.g - 0.5);
    let thickness = max(2.6 * raft + 0.7 * heaps + 0.08, 0.0) * smoothstep(-0.1, 0.08, raft);
    let glow = 0.42 + 0.16 * min(henyey_greenstein(dot(direction, frame.light_direction), 0.6), 9.0);
    let sun = min(mix(frame.cloud_light, frame.cirrus_light, 0.4), vec3f(12.0));
    let light = sun * (glow / (1.0 + 2.0 * thickness)) + frame.sky_light;
    let opacity = 1.0 - exp(-2.6 * thickness * min(4.0 * thickness, 1.0));
    return vec4f(light, 1.0) * (opacity * at.clarity * saturate(4.0 * frame.weather.sheets));
}

fn over(front: vec4f, back: vec4f) -> vec4f {
    return front + back * (1.0 - front.a);
}

fn high_clouds(direction: vec3f) -> vec4f {
    return over(sheets(direction), cirrus(direction)) * (1.0 - frame.weather.overcast);
}

fn sea_rise(xz: vec2f) -> f32 {
    let noise = noise_at((xz - 0.2 * frame.weather.drift * DOWNWIND.xz) / SEA_SPAN, 0.5);
    return SEA_SWELL * (0.55 * noise.b + 0.9 * noise.r - 0.725);
}

// The metres along a ray to the top of the sea of cloud.
fn to_cloud_sea(direction: vec3f) -> f32 {
    let fall = max(-direction.y, 0.01);
    var metres = (frame.eye.y - frame.weather.sea_top) / fall;
    for (var index = 0u; index < 3u; index++) {
        let at = frame.eye + direction * metres;
        metres += 0.7 * (at.y - frame.weather.sea_top - sea_rise(at.xz)) / max(fall, 0.25);
    }
    return max(metres, 0.0);
}

fn cloud_sea_light(at: vec3f) -> vec3f {
    let step = 0.3 * SEA_SWELL;
    let facing = frame.light_direction.y - (sea_rise(at.xz + frame.light_direction.xz * step) - sea_rise(at.xz)) / step;
    let sun = sun_at(at.y) * mountain_shadow(at + UP * step) * cloud_shadow(at);
    return 0.85 * (sun * saturate(0.3 + 0.7 * facing) + frame.sky_light);
}
