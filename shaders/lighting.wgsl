// Lights each pixel of the G-buffer once, and draws the sky.
#include light/light
#include light/nearby
#include light/shafts
#include light/sky
#include light/sunlight

// Metres toward the light that a solid's shadow is read, and a leaf's.
const SOLID_BIAS = 0.06;
const LEAF_BIAS = 0.35;
// Metres within which a solid has contact shadows.
const CONTACT_REACH = 25.0;
// Occlusion darkens a crown as a whole, so with it leaves are given more light to start from.
const LEAF_BOUNCE = select(0.9, 1.1, OCCLUSION_TAPS > 0u);
const LEAF_SUN = 1.2;
// The metres that a pixel covers from where the wind in a tree cannot be seen.
const UNSEEN_SWAY = 0.5;
// Metres from the eye to which shadows may sway.
const SWAYING_SHADOWS = select(0.0, 30.0, HAS_NEAR_SHADOWS);
// How much brighter white is in the shade for the light that it passes to and fro.
const SELF_LIGHTING = vec3f(0.95, 0.8, 0.6);
// Charts are lit from the north-west, as maps are.
const CHART_LIGHT = vec3f(-0.5, 0.7, -0.5);
// What tints the fill light on white, so that shaded snow stays blue.
const SNOW_FILL = vec3f(0.75, 1.15, 2.1);
// How much brighter things among trees are on the side of a gap.
const GAP_LIGHT = 0.7;
const HAS_FILL = CLOSE_DETAIL > 0u;

struct Incoming {
    sun: vec3f,
    // How deep it is in a broad shadow, and the share of the sky that nearby things leave open.
    shaded: f32,
    open: f32,
}

fn incoming(in: Surface, pixel: vec2f, relative: vec3f, relief: Relief) -> Incoming {
    let dither = pixel_noise(pixel.yx);
    let leaf = in.translucency > 0.0;
    let is_facing = leaf || dot(in.normal, frame.light_direction) > 0.0;
    let broad = broad_sunlight(frame.eye + relative, relief);
    var sun = broad * f32(is_facing);
    if sun > 0.0 {
        let bias = frame.light_direction * select(SOLID_BIAS, LEAF_BIAS * min(length(relative) / 8.0, 1.0), leaf);
        sun *= nearby_shadow(relative - normalize(relative) * in.depth + bias, dither);
    }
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
    return Incoming(frame.light_color * sun, 1.0 - broad, open);
}

fn shade(in: Surface, pixel: vec2f, relative: vec3f) -> vec3f {
    let distance = length(relative);
    let direction = relative / distance;
    let world = frame.eye + relative;
    let relief = relief_at(world.xz);
    let leaf = in.translucency > 0.0;
    let reaching = incoming(in, pixel, relative, relief);
    let sun = reaching.sun;
    let facing = dot(in.normal, frame.light_direction);
    let diffuse = select(vec3f(saturate(facing) * (1.0 - in.metal)), leaf_diffuse(facing, direction), leaf);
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
    if (CLOSE_DETAIL > 1u || in.metal > 0.0) && !leaf && sun.r > 0.0 {
        light += sun * sheen(in, -direction) * in.open_sky;
    }
    let air = air_to(relative, pixel / frame.size, relief.valley_floor);
    return light * air.passed + air.added + shafts(direction, distance, pixel_noise(pixel));
}

#early_depth
@fragment
fn geometry(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let color = textureLoad(color_texture, texel, 0);
    let in = unpack_surface(color, textureLoad(shape_texture, texel, 0), textureLoad(finish_texture, texel, 0));
    if HAS_OVERLAY && in.is_chart {
        let shading = 0.5 + 0.55 * saturate(dot(in.normal, CHART_LIGHT));
        return vec4f(in.albedo * (shading * shading), IS_CHART);
    }
    let relative = view_ray(pixel.xy) * depth_at(pixel.xy);
    // What does not sway itself may lie in the shadow of what does.
    let reach = select(SWAYING_SHADOWS, UNSEEN_SWAY * frame.wind / frame.footprint, in.translucency > 0.0);
    let sways = frame.wind > 0.0 && length(relative) < reach;
    return vec4f(shade(in, pixel.xy, relative), select(IS_STILL, IS_STIRRED, sways));
}

#early_depth
@fragment
fn background(@builtin(position) pixel: vec4f) -> Lit {
    let direction = normalize(view_ray(pixel.xy));
    let state = select(IS_STILL, IS_STIRRED, frame.wind * frame.clouds > 0.0);
    return Lit(vec4f(sky(direction, pixel.xy / frame.size), state), motion_to(vec4f(direction, 0.0), vec3f(0.0)));
}
