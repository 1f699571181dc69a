// The spray of waterfalls.
#include common/depth
#include light/air
#include light/light
#include light/sunlight

// Seconds that a puff of spray lasts, for each square root of a metre of its fall's drop.
const PUFF_LIFE = 1.3;
const PUFF_OPACITY = 0.22;
// The metres of drop from which spray is at its thickest.
const FULL_SPRAY = 25.0;
const SPRAY_ALBEDO = 0.8;

struct Puff {
    @builtin(position) clip: vec4f,
    // From -1 to 1 across it; and in the noise that tears it.
    @location(0) uv: vec4f,
    // The light, and the opacity.
    @location(1) @interpolate(flat) color: vec4f,
    // Metres along the view direction, and its radius.
    @location(2) @interpolate(flat) reach: vec2f,
}

fn spray_light(relative: vec3f) -> vec3f {
    let world = frame.eye + relative;
    let relief = relief_at(world.xz);
    let direction = normalize(relative);
    let glow = 0.55 + 0.15 * min(henyey_greenstein(dot(direction, frame.light_direction), 0.6), 6.0);
    let sun = glow * sunlight(relative + frame.light_direction, relief, pixel_noise(vec2f(0.0)));
    let air = air_to(relative, uv_from_clip(frame.clip_from_relative * vec4f(relative, 1.0)), relief.valley_floor);
    return SPRAY_ALBEDO * (sun + irradiance(around_at(relative, 2.0, 0.0), UP)) * air.passed + air.added;
}

// Half of the puffs ride down the fall, and the rest boil up from its foot and drift downstream.
@vertex
fn puff(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Puff {
    let fall = falls[instance];
    let number = index / 6u;
    let drop = fall.lip.y - fall.foot.y;
    let lives = frame.time / (PUFF_LIFE * sqrt(drop)) + f32(number) * 0.618;
    let age = fract(lives);
    let random = random4(fall.seed + number * 977u + u32(lives) * 7919u);
    let ahead = normalize((fall.foot - fall.lip) * vec3f(1.0, 0.0, 1.0) + 1e-4);
    let size = 0.25 * min(fall.width, drop) + 0.35 * sqrt(drop) + 0.04 * drop;
    var middle = fall.foot + (UP * (0.3 + random.y) + ahead * (2.0 * random.z - 0.3)) * (size * sqrt(age));
    var radius = size * (0.4 + 0.9 * age);
    if number % 2u == 1u {
        let fallen = mix(0.1 + 0.6 * random.y, 1.0, age * age);
        middle = mix(fall.lip, fall.foot, fallen) + (ahead + UP) * (0.25 * size * fallen);
        radius = size * (0.25 + 0.5 * fallen);
    }
    middle += cross(ahead, UP) * ((random.x - 0.5) * (fall.width + radius)) - frame.eye;
    let corner = vec2f(vec2u(0x32u >> index % 6u, 0x2cu >> index % 6u) & vec2u(1u)) * 2.0 - 1.0;
    let relative = middle + (normalize(frame.right) * corner.x + normalize(frame.up) * corner.y) * radius;
    let fade = 4.0 * age * (1.0 - age) * (1.0 - smoothstep(0.6, 1.0, length(middle) / (drop * SPRAY_REACH)));
    return Puff(
        frame.clip_from_relative * vec4f(relative, 1.0),
        vec4f(corner, corner * 0.11 + random.zw),
        vec4f(spray_light(middle), PUFF_OPACITY * fade * min(drop / FULL_SPRAY, 1.0)),
        vec2f(dot(middle, frame.forward), radius),
    );
}

@fragment
fn spray(in: Puff) -> @location(0) vec4f {
    let noise = noise_at(in.uv.zw, 0.5);
    let round = saturate(1.0 - dot(in.uv.xy, in.uv.xy));
    let torn = round * saturate(round + 3.0 * (noise.a + 0.5 * noise.g - 0.85));
    // It thins toward whatever it touches, and toward the eye.
    let gaps = vec2f(depth_at(in.clip.xy) - in.reach.x, in.reach.x);
    let clear = saturate(gaps / in.reach.y + vec2f(0.5, -0.5));
    return vec4f(in.color.rgb, 1.0) * (in.color.a * torn * clear.x * clear.y);
}
