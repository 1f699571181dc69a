// Lights each pixel of the G-buffer once, and draws the sky.
#include ground/ground
#include light/light
#include light/nearby
#include light/shafts
#include light/sky
#include light/sunlight

// Metres toward the light that a solid's shadow is read, and within which it has contact shadows.
const SOLID_BIAS = 0.12;
const CONTACT_REACH = 25.0;
// Occlusion darkens a crown as a whole, so with it leaves are given more light to start from.
const LEAF_BOUNCE = select(0.9, 1.1, OCCLUSION_TAPS > 0u);
const LEAF_SUN = 1.2;
// The metres that a pixel covers from where the wind in a tree cannot be seen.
const UNSEEN_SWAY = 0.5;
// How much brighter white is in the shade for the light that it passes to and fro.
const SELF_LIGHTING = vec3f(0.95, 0.8, 0.6);
// Charts are lit from the north-west, as maps are.
const CHART_LIGHT = vec3f(-0.5, 0.7, -0.5);
// What tints the fill light on white, so that shaded snow stays blue.
const SNOW_FILL = vec3f(0.75, 1.15, 2.1);
// How much brighter things among trees are on the side of a gap.
const GAP_LIGHT = 0.7;
const HAS_FILL = IS_LARGE_WORLD && CLOSE_DETAIL > 0u;

struct Incoming {
    sun: vec3f,
    // How deep it is in a broad shadow, and the share of the sky that nearby things leave open.
    shaded: f32,
    open: f32,
}

fn incoming(in: GBufferSample, pixel: vec2f, relative: vec3f, relief: Relief) -> Incoming {
    let dither = pixel_noise(pixel.yx);
    let leaf = in.kind == FOLIAGE;
    let is_facing = leaf || dot(in.normal, frame.light_direction) > 0.0;
    var passed = vec2f(0.0);
    if HAS_FILL || is_facing {
        passed = sunlight(relative, relief, select(SOLID_BIAS, in.parameter * FOLIAGE_DEPTH, leaf), dither);
    }
    var sun = passed.x * f32(is_facing);
    var open = 1.0;
    if OCCLUSION_TAPS > 0u {
        // A leaf's normal is its crown's, which says little about its neighbours.
        let normal = normalize(in.normal - normalize(relative) * select(0.0, 1.5, leaf));
        open = openness(pixel, relative, normal, dither);
        sun *= mix(1.0, open, 0.3);
        sun *= select(1.0, LEAF_SUN, leaf);
        if CONTACT_TAPS > 0u && (leaf || length(relative) < CONTACT_REACH) && sun > 0.0 {
            sun *= contact_shadow(relative, dither);
        }
    }
    return Incoming(frame.light_color * sun, 1.0 - passed.y, open);
}

fn shade(in: GBufferSample, pixel: vec2f, relative: vec3f) -> vec3f {
    let distance = length(relative);
    let direction = relative / distance;
    let world = frame.eye + relative;
    let relief = relief_at(world.xz);
    let leaf = in.kind == FOLIAGE;
    let reaching = incoming(in, pixel, relative, relief);
    let sun = reaching.sun;
    let facing = dot(in.normal, frame.light_direction);
    let diffuse = select(vec3f(saturate(facing)), leaf_diffuse(facing, direction), leaf);
    let land = land_light(world.xz);
    var around = ambient(in.normal, land);
    if HAS_FILL {
        let tint = mix(vec3f(1.0), SNOW_FILL, in.albedo.b * in.albedo.b);
        around += fill_light(in.normal, distance) * tint * (reaching.shaded * in.open_sky);
    }
    var unshaded = 1.0;
    if CLOSE_DETAIL > 1u {
        // Among trees, light comes from the gaps, and the land around is in shade too.
        let shelter = shelter_at(relative);
        around *= 1.0 + GAP_LIGHT * dot(in.normal.xz, shelter.lightward);
        unshaded = mix(1.0, in.open_sky * in.open_sky, saturate(1.5 * shelter.crowns) * shelter.known);
    }
    let passed_on = select(0.0, LEAF_BOUNCE * sqrt(unshaded), leaf);
    let bounced = land * (AMBIENT_GAIN * (1.0 - in.open_sky) * unshaded + passed_on);
    // Bright surfaces light their own hollows, and each other.
    let open = mix(reaching.open, 1.0, in.albedo.g) * (1.0 + SELF_LIGHTING * in.albedo * in.albedo);
    var light = in.albedo * (sun * diffuse + (around * in.open_sky + bounced) * open);
    if CLOSE_DETAIL > 1u && !leaf && sun.r > 0.0 {
        light += sun * (ground_sheen(in.normal, -direction, in.parameter) * in.open_sky);
    }
    let air = air_to(world, direction, distance, relief.valley_floor);
    return light * air.passed + air.added + shafts(direction, distance, pixel_noise(pixel));
}

#early_depth
@fragment
fn geometry(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let stored = GBuffer(textureLoad(color_texture, texel, 0), textureLoad(shape_texture, texel, 0));
    let relative = view_ray(pixel.xy) * view_depth(textureLoad(depth_texture, texel, 0));
    var in = unpack_sample(stored);
    var is_seen = true;
    if in.kind == TERRAIN {
        let address = unpack_address(stored);
        let terrain = terrain_of(address, frame.eye + relative);
        is_seen = !HAS_WATER || terrain.shore > -UNSEEN_DEPTH || frame.eye_depth > 0.0;
        if is_seen {
            in = ground_sample(address, terrain, relative, pixel_noise(pixel.xy));
        }
    } else if SEASONAL && in.kind != CHART {
        in.albedo = snowed_on(in.albedo, frame.eye + relative, in.normal, in.kind == FOLIAGE);
    }
    var color = vec4f(frame.ground_light * 0.5, IS_STILL);
    if HAS_OVERLAY && in.kind == CHART {
        let shading = 0.5 + 0.55 * saturate(dot(in.normal, CHART_LIGHT));
        color = vec4f(in.albedo * (shading * shading), IS_CHART);
    } else if is_seen {
        let sways = in.kind == FOLIAGE && length(relative) * frame.footprint < UNSEEN_SWAY * frame.wind;
        color = vec4f(shade(in, pixel.xy, relative), select(IS_STILL, IS_STIRRED, sways));
    }
    return color;
}

#early_depth
@fragment
fn background(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let direction = normalize(view_ray(pixel.xy));
    let drifts = frame.wind * frame.clouds > 0.0;
    return vec4f(sky(direction, pixel_noise(pixel.xy)), select(IS_STILL, IS_STIRRED, drifts));
}
