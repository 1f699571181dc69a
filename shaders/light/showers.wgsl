// The curtains of rain or snow that hang under clouds, and the bows that the sun makes in them.
#include light/cumulus
#include light/rain
#include light/sunlight

const SHOWER_STEPS = max(AIR_STEPS + 2u, 4u);
// The metres searched, in the spans over which the clouds repeat.
const SHOWER_REACH = 0.4;
// The extinction per metre under the thickest cloud, and round the eye.
const SHOWER_EXTINCTION = vec2f(0.0013, 0.0003);
// Within these metres they give way to the haze that rain brings, which is worked out for each pixel.
const NEAR_SHOWERS = 2000.0;
// The metres that a curtain trails behind its cloud for each that it has fallen, in a full wind.
const TRAILING = 0.45;
// The degrees from the point opposite the sun of the first bow's red, green and blue, and of the second's.
const FIRST_BOW = vec3f(42.1, 41.35, 40.65);
const SECOND_BOW = vec3f(50.6, 51.9, 53.2);
const BOW_BRIGHTNESS = 0.22;

// What drops send back of the sun. The sky is brighter within the first bow, and darkest between the two.
fn bows(direction: vec3f) -> vec3f {
    let angle = degrees(acos(clamp(-dot(direction, frame.light_direction), -1.0, 1.0)));
    let first = (angle - FIRST_BOW) / 0.62;
    let second = (angle - SECOND_BOW) / 1.1;
    let within = saturate(-first) * (0.08 + 0.2 * exp(min(first, vec3f(0.0)) / 7.0));
    return BOW_BRIGHTNESS * (exp(-first * first) + 0.22 * exp(-second * second) + within);
}

fn shower_at(world: vec3f) -> f32 {
    let fallen = frame.weather.base - world.y;
    let uv = cloud_uv(world.xz - DOWNWIND.xz * (fallen * TRAILING * frame.wind));
    let streaks = smoothstep(0.3, 0.7, noise_at(uv * 9.0, 1.0).g);
    let curtain = smoothstep(0.25, 0.8, cloud_cover(uv, 2.0)) * (0.25 + streaks) * sqrt(frame.weather.showers);
    return dot(vec2f(curtain, frame.weather.falling), SHOWER_EXTINCTION) * smoothstep(-200.0, 100.0, fallen);
}

// Its span is in metres.
fn showers_along(direction: vec3f, metres: f32, dither: f32) -> Cloud {
    let to_base = (frame.weather.base + 200.0 - frame.eye.y) / direction.y;
    let under_cloud = select(FAR_AWAY, max(to_base, 0.0), direction.y > 0.0);
    let reach = min(min(metres, SHOWER_REACH * frame.weather.span), under_cloud);
    // The sunlight and the share of the ray that have been stopped, the distance at which, and its square.
    var sum = vec4f(0.0);
    for (var t = dither / f32(SHOWER_STEPS); t < 1.0; t += 1.0 / f32(SHOWER_STEPS)) {
        let along = reach * t * t;
        let world = frame.eye + direction * along;
        let depth = shower_at(world) * smoothstep(0.0, NEAR_SHOWERS, along) * reach * 2.0 * t / f32(SHOWER_STEPS);
        let lit = mountain_shadow(world) * cloud_shadow(world);
        sum += vec4f(lit, 1.0, along, along * along) * ((1.0 - sum.y) * (1.0 - exp(-depth)));
    }
    // An even veil with the same mean and variance.
    let moments = sum.zw / max(sum.y, 1e-6);
    let spread = sqrt(3.0 * max(moments.y - moments.x * moments.x, 0.0)) + 0.25 * moments.x;
    let bow = bows(direction) * (1.0 - snowiness(frame.eye.y)) * (1.0 - frame.night);
    let forward = 0.05 + 0.06 * min(henyey_greenstein(dot(direction, frame.light_direction), 0.7), 8.0);
    let light = mix(0.8 * frame.sky_light, haze_color(direction), 0.25 + 0.6 * frame.weather.overcast) * sum.y;
    let sun = sun_at(frame.eye.y) * (forward + bow) * sum.x;
    return Cloud(vec4f(light + sun, sum.y), clamp(moments.x + vec2f(-spread, spread), vec2f(0.0), vec2f(reach)));
}
