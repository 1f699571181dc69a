// The water that leaves the rock at a fall, and its spray.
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
// The first quads of each fall are its sheet. That is thrown clear over at most this many metres.
const SHEET_QUADS = 6u;
const THROW = 12.0;

struct Puff {
    @builtin(position) clip: vec4f,
    // From -1 to 1 across it; and in the noise that tears it.
    @location(0) uv: vec4f,
    // The light, and the opacity.
    @location(1) color: vec4f,
    // Metres along the view direction, and its radius.
    @location(2) reach: vec2f,
}

// A corner of the sheet, or of a puff.
struct Wisp {
    relative: vec3f,
    // Where it is lit.
    middle: vec3f,
    uv: vec4f,
    opacity: f32,
    radius: f32,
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

// Where water is, a share of the way through its time in the air. Down a long slope it is thrown only a little clear.
fn in_flight(fall: Waterfall, time: f32) -> vec3f {
    let fallen = mix(time, time * time, min(THROW / distance(fall.lip.xz, fall.foot.xz), 1.0));
    return mix(fall.lip, fall.foot, vec3f(time, fallen, time)) - frame.eye;
}

// It spreads as it falls, and its streaks draw out as it gathers speed. In section it is a flat ellipse, whose outline
// from the eye is drawn.
fn sheet(fall: Waterfall, number: u32, corner: vec2f) -> Wisp {
    let drop = fall.lip.y - fall.foot.y;
    let time = (f32(number) + 0.5 + 0.5 * corner.y) / f32(SHEET_QUADS);
    let middle = in_flight(fall, time);
    let along = normalize(in_flight(fall, time + 0.1) - middle);
    let across = normalize(cross(fall.foot - fall.lip, UP) + 1e-4);
    let spread = 0.1 + 0.2 * time * sqrt(drop);
    let section = mat2x3f(across * (0.5 * fall.width + spread), cross(along, across) * spread);
    let outline = section * normalize(cross(along, middle) * section + 1e-6);
    let relative = middle + outline * corner.x;
    let streaks = vec2f(0.09 * fall.width * corner.x, 0.08 * (0.45 * sqrt(drop) * time - frame.time));
    let sheer = smoothstep(1.0, 1.8, drop / distance(fall.lip.xz, fall.foot.xz));
    let opacity = sheer * saturate(4.0 * time) * saturate(6.0 - 6.0 * time);
    return Wisp(relative, middle, vec4f(corner.x, 0.0, streaks), opacity, spread);
}

// Half of the puffs ride down the fall, and the rest boil up from its foot and drift downstream.
fn mist(fall: Waterfall, number: u32, corner: vec2f) -> Wisp {
    let drop = fall.lip.y - fall.foot.y;
    let lives = frame.time / (PUFF_LIFE * sqrt(drop)) + f32(number) * 0.618;
    let age = fract(lives);
    let random = random4(fall.seed + number * 977u + u32(lives) * 7919u);
    let ahead = normalize((fall.foot - fall.lip) * vec3f(1.0, 0.0, 1.0) + 1e-4);
    let size = 0.25 * min(fall.width, drop) + 0.35 * sqrt(drop) + 0.04 * drop;
    var middle = fall.foot - frame.eye + (UP * (0.3 + random.y) + ahead * (2.0 * random.z - 0.3)) * (size * sqrt(age));
    var radius = size * (0.4 + 0.9 * age);
    if number % 2u == 1u {
        let fallen = mix(0.1 + 0.6 * random.y, 1.0, age * age);
        middle = in_flight(fall, fallen) + (ahead + UP) * (0.15 * size * fallen);
        radius = size * (0.25 + 0.5 * fallen);
    }
    middle += cross(ahead, UP) * ((random.x - 0.5) * (fall.width + radius));
    let relative = middle + picture_axes() * corner * radius;
    let opacity = PUFF_OPACITY * 4.0 * age * (1.0 - age) * min(drop / FULL_SPRAY, 1.0);
    return Wisp(relative, middle, vec4f(corner, corner * 0.11 + random.zw), opacity, radius);
}

@vertex
fn puff(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Puff {
    let fall = falls[instance];
    let corner = billboard_corner(index);
    var wisp = mist(fall, index / 6u, corner);
    if index / 6u < SHEET_QUADS {
        wisp = sheet(fall, index / 6u, corner);
    }
    let near = fading(0.6, 1.0, length(wisp.middle) / ((fall.lip.y - fall.foot.y) * SPRAY_REACH));
    return Puff(
        frame.clip_from_relative * vec4f(wisp.relative, 1.0),
        wisp.uv,
        vec4f(spray_light(wisp.middle), wisp.opacity * near),
        vec2f(dot(wisp.relative, frame.forward), wisp.radius),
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
