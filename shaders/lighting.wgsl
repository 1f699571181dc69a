// Lights each pixel once, and draws the sky. The output is the square root of the tone-mapped colour.
#include air
#include nearby
#include shadow_space
#include surface

@group(1) @binding(0) var color_texture: texture_2d<f32>;
@group(1) @binding(1) var shape_texture: texture_2d<f32>;
@group(2) @binding(0) var world_shadow_map: texture_depth_2d;
@group(2) @binding(1) var near_shadow_map: texture_depth_2d;
@group(2) @binding(2) var shadow_sampler: sampler_comparison;

// A filmic curve: a short toe, and a long shoulder that keeps detail in snow and cloud.
fn tone_map(color: vec3f) -> vec3f {
    // At night the eye sees little colour.
    let x = max(mix(color, luminance(color) * vec3f(0.75, 0.98, 1.5), 0.6 * frame.night), vec3f(0.0));
    return sqrt(x * (1.04 * x + 0.055) / (x * (x + 0.5) + 0.075));
}

// Taps on a spiral that turns with each pixel and frame.
fn filtered(map: texture_depth_2d, clip: vec3f, texels: f32, dither: f32) -> f32 {
    var turn = wave(dither + vec4f(0.25, 0.0, 0.0, 0.0)).xy;
    var lit = 0.0;
    for (var index = 0u; index < SHADOW_TAPS; index++) {
        let offset = turn * (sqrt((f32(index) + fract(dither * 12.0)) / f32(SHADOW_TAPS)) * texels / SHADOW_SIZE);
        lit += textureSampleCompareLevel(map, shadow_sampler, clip.xy * vec2f(0.5, -0.5) + 0.5 + offset, clip.z);
        turn = GOLDEN_TURN * turn;
    }
    return lit / f32(SHADOW_TAPS);
}

// The world's mirror images are in no shadow map, so their shadows are looked for in the relief.
fn image_shadow(world: vec3f, dither: f32) -> f32 {
    let source = world - image_warp(world - image_warp(world));
    let start = relief_at(unmirrored(source.xz)).height + frame.relief_spacing;
    var steepest = -1.0;
    for (var index = 0u; index < OCCLUSION_TAPS; index++) {
        let run = frame.relief_half * 0.15 * exp2(6.0 * (f32(index) + dither) / f32(max(OCCLUSION_TAPS, 1u)));
        steepest = max(steepest, (relief_at(unmirrored(source.xz + frame.light_direction.xz * run)).height - start) / run);
    }
    return 1.0 - smoothstep(-0.03, 0.01, steepest - frame.light_direction.y);
}

// `depth` moves the point toward the light, out of the flat picture that casts a tree's shadow.
fn sunlight(relative: vec3f, relief: Relief, depth: f32, dither: f32) -> f32 {
    let world = frame.eye + relative;
    let toward = frame.light_direction;
    let beyond = smoothstep(0.0, 0.06, outside(world.xz));
    var lit = 1.0;
    if beyond < 1.0 {
        // The world map's ground is coarser than the ground drawn, so points beneath it are lifted onto it.
        let slack = frame.world_shadow_texel * 1.6 + frame.relief_spacing * 0.12;
        let lift = select(max(relief.height - world.y, 0.0), 0.0, world.y < relief.height - 4.0 * frame.relief_spacing) + slack;
        lit = mix(filtered(world_shadow_map, world_shadow_clip(relative + UP * lift + toward * (depth + slack)), 1.6, dither), 1.0, beyond);
    }
    if OCCLUSION_TAPS > 0u && beyond > 0.0 && !HAS_MIST_SEA {
        lit *= image_shadow(world, dither);
    }
    if lit == 0.0 {
        return 0.0;
    }
    if HAS_NEAR_SHADOWS {
        let place = (frame.near_shadow * vec4f(relative, 1.0)).xy;
        let rim = max(abs(place.x), abs(place.y));
        if rim < 1.0 {
            let near = filtered(near_shadow_map, near_shadow_clip(relative + toward * (depth + 0.15)), 1.5, dither);
            lit *= mix(near, 1.0, smoothstep(0.7, 1.0, rim));
        }
    }
    return lit * cloud_shadow(world);
}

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
    return a2 / (spread * spread) * mix(reflectance, roughness * -0.85 + 1.0, fifth_power(1.0 - cosine)) / (4.0 * max(cosine * cosine, 0.15));
}

fn ambient(normal: vec3f) -> vec3f {
    let sunward = dot(normal.xz, frame.sun_heading);
    let glow = frame.glow_light * (0.5 * sunward + 0.5 * length(normal.xz));
    return mix(frame.ground_light * 1.3, frame.sky_light * 1.3, 0.5 + 0.5 * normal.y) * (1.0 + 0.25 * sunward) + glow;
}

// Undoes the tone curve, closely enough for a reflection.
fn untone(color: vec3f) -> vec3f {
    let a = 1.04 - color;
    let b = 0.055 - 0.5 * color;
    return (sqrt(b * b + 0.3 * a * color) - b) / (2.0 * a);
}

// What water mirrors.
fn mirrored(relative: vec3f, normal: vec3f, dither: f32) -> vec3f {
    let world = frame.eye + relative;
    var bounce = reflect(normalize(relative), normal);
    bounce.y = max(abs(bounce.y), 0.005);
    let cover = smoothstep(-0.1, 0.8, cloud_over(world, bounce, 2.5));
    var mirror = mix(clear_sky(bounce), frame.cloud_light * 0.35 + frame.sky_light, 0.5 * cover * smoothstep(0.03, 0.2, bounce.y));
    // Where the relief stands in the way, water mirrors the dark hillside instead of the sky.
    let probes = frame.relief_half * (vec2f(0.15, 1.6) + vec2f(1.0, 1.4) * dither);
    let rises = vec2f(relief_at(unmirrored(world.xz + bounce.xz * probes.x)).height, relief_at(unmirrored(world.xz + bounce.xz * probes.y)).height) - world.y;
    let hidden = smoothstep(-0.05, 0.05, max(rises.x / probes.x, rises.y / probes.y) - bounce.y);
    mirror = mix(mirror, frame.ground_light * 0.9 + frame.sky_light * 0.12, hidden * 0.9);
    if REFLECTION_STEPS > 0u {
        let found = reflection(relative, bounce, dither);
        mirror = mix(mirror, untone(found.rgb * found.rgb), found.a);
    }
    return mirror;
}

fn shade(surface: Surface, pixel: vec2f, relative: vec3f) -> vec3f {
    let normal = surface.normal;
    let distance = length(relative);
    let direction = relative / distance;
    let world = frame.eye + relative;
    let dither = pixel_noise(pixel.yx);
    let facing = dot(normal, frame.light_direction);
    let relief = relief_at(unmirrored(world.xz));
    let leaf = surface.kind == FOLIAGE;

    var sun = vec3f(0.0);
    if leaf || facing > 0.0 {
        sun = frame.light_color * sunlight(relative, relief, select(0.35, surface.parameter * FOLIAGE_DEPTH, leaf), dither);
    }
    var open = 1.0;
    if OCCLUSION_TAPS > 0u && surface.kind != WATER {
        // A leaf's normal is its crown's, which says little about its neighbours.
        open = openness(pixel, relative, normalize(normal - direction * select(0.0, 1.5, leaf)), dither);
        sun *= mix(1.0, open, 0.3);
        if (leaf || distance < 25.0) && sun.r > 0.0 {
            sun *= select(1.0, 1.2, leaf) * contact_shadow(relative, dither);
        }
    }
    // Leaves pass light on: it wraps round a crown, and glows through it against the sun.
    let through = saturate(dot(direction, frame.light_direction));
    let diffuse = select(vec3f(saturate(facing)), saturate(facing * 0.72 + 0.28) + vec3f(0.36, 0.4, 0.1) * (through * through * through), leaf);
    let bounced = frame.ground_light * (1.3 * (1.0 - surface.open_sky) + select(0.0, select(0.9, 1.9, OCCLUSION_TAPS > 0u), leaf));
    var light = surface.albedo * (sun * diffuse + (ambient(normal) * surface.open_sky + bounced) * open);

    if HAS_WATER && surface.kind == WATER {
        let fresnel = (0.05 + 0.95 * fifth_power(1.0 - saturate(dot(normal, -direction)))) * surface.parameter;
        let glint = specular(normal, -direction, 0.11 + min(distance * 1e-4, 0.15), 0.02) * saturate(facing) * surface.parameter;
        light = mix(light, mirrored(relative, normal, dither), fresnel) + sun * min(glint, 20.0);
    } else if !leaf && sun.r > 0.0 {
        light += sun * (specular(normal, -direction, surface.parameter, 0.03) * saturate(facing) * surface.open_sky * saturate(3.6 - 3.4 * surface.parameter));
    }
    return through_air(light, world, direction, distance, relief.valley_floor);
}

#early_depth
@fragment
fn surfaces(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let stored = GBuffer(textureLoad(color_texture, texel, 0), textureLoad(shape_texture, texel, 0));
    let relative = view_ray(pixel.xy) * (NEAR / max(textureLoad(depth_texture, texel, 0), 1e-12));
    var surface: Surface;
    if stored.shape.a > 0.9 {
        surface = ground_surface(unpack_footing(stored), relative, pixel_noise(pixel.xy));
    } else {
        surface = unpack_surface(stored);
    }
    if HAS_OVERLAY && surface.kind == CHART {
        return vec4f(stored.color.rgb * (0.5 + 0.55 * saturate(dot(surface.normal, vec3f(-0.5, 0.7, -0.5)))), 1.0);
    }
    return vec4f(tone_map(shade(surface, pixel.xy, relative)), 1.0);
}

fn stars(direction: vec3f) -> f32 {
    let p = direction * 140.0;
    let cell = vec3u(vec3i(floor(p)) + 512);
    let star = random4(cell.x + (cell.y << 10u) + (cell.z << 20u));
    let off = length(fract(p) - 0.2 - 0.6 * star.xyz);
    return (1.0 - smoothstep(0.0, 0.16, off)) * pow(star.w, 14.0) * 1.5;
}

#early_depth
@fragment
fn sky(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let direction = normalize(view_ray(pixel.xy));
    var color = haze_color(direction);
    if direction.y > 0.0 {
        color = mix(color, clear_sky(direction), smoothstep(0.0, 0.08, direction.y));
        let off = length(direction - frame.light_direction);
        color += frame.light_color * ((1.0 - smoothstep(0.009, 0.0105, off)) * 30.0 + 0.004 / (off * off * 8.0 + 0.004) * 0.6);
        if frame.night > 0.0 {
            color += stars(direction) * frame.night * smoothstep(0.0, 0.2, direction.y);
        }
        let cloud = clouds(direction, pixel_noise(pixel.xy));
        color = color * cloud.a + cloud.rgb;
    } else if HAS_MIST_SEA {
        color = mist_sea(direction);
    }
    return vec4f(tone_map(color), 1.0);
}
