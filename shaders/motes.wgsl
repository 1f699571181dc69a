// Rain, snow and the strokes of `life`, over the finished picture. Each is a line with round ends, which is lit and
// toned once, and is never drawn thinner than a pixel but fainter instead.
#include common/depth
#include common/nearfield
#include common/tone
#include light/air
#include light/light
#include light/rain
#include light/sunlight

// The least radius drawn, in pixels.
const THINNEST = 0.55;
// The sides in metres of the two boxes round the eye that drops fall through.
const DROP_BOXES = vec2f(7.0, 22.0);
// For rain and for snow: the metres a second that it sinks at and that a full wind carries it at, and its radius.
const SINKING = vec2f(7.5, 1.1);
const CARRIED = vec2f(4.0, 3.0);
const DROP_RADII = vec2f(0.0011, 0.006);
// The seconds over which the eye smears a drop.
const PERSISTENCE = vec2f(0.018, 0.008);
// The share of what falls that thick crowns catch.
const CAUGHT = 0.8;

struct Mote {
    @builtin(position) clip: vec4f,
    // Its ends and their radii, in pixels shown.
    @location(0) @interpolate(flat) ends: vec4f,
    @location(1) @interpolate(flat) radii: vec2f,
    @location(2) @interpolate(flat) color: vec4f,
    // Metres along the view direction, and its softness.
    @location(3) @interpolate(flat) depth: vec2f,
}

// What is so small lets light through, and is brightest against the sun.
fn light_on(relative: vec3f) -> vec3f {
    let world = frame.eye + relative;
    let relief = relief_at(world.xz);
    let sun = sun_at(world.y) * broad_sunlight(world, relief) * cascade_shadow(relative);
    let glow = 0.45 + 0.15 * min(henyey_greenstein(dot(normalize(relative), frame.light_direction), 0.6), 6.0);
    return sun * glow + irradiance(around_at(relative, max(world.y - relief.height, 1.5), 0.0), UP);
}

// `it` is relative to the eye.
fn mote_of(it: Stroke, index: u32) -> Mote {
    let clips = frame.clip_from_relative * mat2x4f(vec4f(it.start, 1.0), vec4f(it.end, 1.0));
    let depths = vec2f(clips[0].w, clips[1].w);
    if min(depths.x, depths.y) < 0.3 || it.opacity == 0.0 {
        return Mote();
    }
    let unjitter = frame.jitter * vec2f(0.5, -0.5);
    let start = (uv_from_clip(clips[0]) - unjitter) * frame.target_size;
    let end = (uv_from_clip(clips[1]) - unjitter) * frame.target_size;
    let radii = vec2f(it.start_radius, it.end_radius) / depths * (0.5 * frame.target_size.y / length(frame.up));
    let drawn = max(radii, vec2f(THINNEST * (1.0 + 2.0 * it.softness)));
    let areas = vec2f(dot(radii, vec2f(0.5)), dot(drawn, vec2f(0.5)));
    let covered = areas * (areas + 0.64 * distance(start, end));

    let stops = textureLoad(exposure_texture, vec2i(0), 0).r;
    let passed = haze_passed(frame.eye + it.start, depths.x * (1.0 - 0.8 * it.glow)).g;
    let lit = it.color * light_on(it.start) * white_balance(stops) * exp2(stops);
    let color = srgb_from_linear(tone_map(mix(lit, it.color, it.glow) * frame.exposure));

    let corner = billboard_corner(index);
    let along = normalize(end - start + vec2f(1e-3, 0.0));
    let out = (along * corner.x + vec2f(-along.y, along.x) * corner.y) * (max(drawn.x, drawn.y) + 0.5);
    let pixel = select(start, end, corner.x > 0.0) + out;
    let clip = vec4f((pixel * frame.per_target_size * 2.0 - 1.0) * vec2f(1.0, -1.0), 0.0, 1.0);
    // A light that is spread thin still shows.
    let opacity = it.opacity * passed * pow(covered.x / covered.y, 1.0 - 0.6 * it.glow);
    return Mote(clip, vec4f(start, end), drawn, vec4f(color, opacity), vec2f(depths.x, it.softness));
}

@vertex
fn stroke(@builtin(vertex_index) index: u32) -> Mote {
    var it = strokes[index / 6u];
    it.start -= frame.eye;
    it.end -= frame.eye;
    return mote_of(it, index);
}

// Drops are fixed in a pattern that repeats with their box, and the whole of that falls.
@vertex
fn drop(@builtin(vertex_index) index: u32) -> Mote {
    let number = index / 6u;
    let luck = random4(number);
    let kind = u32(luck.x < snowiness(frame.eye.y) * 1.01 - 0.005);
    let side = DROP_BOXES[min(number % 3u, 1u)];
    let sinking = SINKING[kind] * (0.75 + 0.5 * luck.y);
    let carried = DOWNWIND * (CARRIED[kind] * (0.8 + 0.4 * luck.z));
    let home = vec3f(unpack2x16unorm(scramble(~number)), unpack2x16unorm(scramble(number * 7u + 3u)).x);
    let swirl = wave(frame.time * vec4f(0.31, 0.47, 0.23, 0.0) * (0.5 + luck.w) + luck * 9.0).xyz * (0.2 * f32(kind));
    let gone = carried * frame.weather.blown - UP * (sinking * frame.time) + swirl;
    let relative = (fract(home + fract(gone / side) - fract(frame.eye / side)) - 0.5) * side;
    let trail = (carried * frame.wind - UP * sinking) * PERSISTENCE[kind];

    // Each far one stands for several.
    let radius = DROP_RADII[kind] * (0.6 + 0.8 * luck.y) * sqrt(side / DROP_BOXES.x);
    let canopy = real_canopy(land_at(frame.eye.xz).a, shelter_at(relative));
    let is_under = frame.eye.y - relief_at(frame.eye.xz).height < frame.tree_height;
    let looks = select(vec2f(0.9, 0.45), vec2f(1.1, 0.95), kind == 1u);
    let in_reach = fading(0.35, 0.5, length(relative) / side) * smoothstep(0.4, 1.2, length(relative));
    let opacity = in_reach * f32(!is_under || luck.w > CAUGHT * canopy) * looks.y;
    let it = Stroke(relative, radius, relative - trail, 0.6 * radius, vec3f(looks.x), opacity, 0.0, 0.0, vec2f(0.0));
    return mote_of(it, index);
}

@fragment
fn mote(in: Mote) -> @location(0) vec4f {
    let along = in.ends.zw - in.ends.xy;
    let share = saturate(dot(in.clip.xy - in.ends.xy, along) / max(dot(along, along), 1e-6));
    let off = distance(in.clip.xy, in.ends.xy + along * share);
    let radius = mix(in.radii.x, in.radii.y, share);
    let soft = saturate(1.0 - off / radius);
    let cover = mix(saturate(radius + 0.5 - off), soft * soft * (3.0 - 2.0 * soft), in.depth.y);
    let clear = saturate((depth_at(in.clip.xy * frame.size * frame.per_target_size) / in.depth.x - 1.0) * 30.0 + 0.7);
    return vec4f(in.color.rgb, in.color.a * cover * clear);
}
