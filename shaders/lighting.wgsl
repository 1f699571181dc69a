// Lights each pixel once, and draws the sky. The output is the square root of the tone-mapped colour.
#include air
#include gbuffer
#include nearby
#include shadow_space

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
        let offset = turn * (sqrt((f32(index) + fract(dither * 13.0)) / f32(SHADOW_TAPS)) * texels / SHADOW_SIZE);
        lit += textureSampleCompareLevel(map, shadow_sampler, clip.xy * vec2f(0.5, -0.5) + 0.5 + offset, clip.z);
        turn = GOLDEN_TURN * turn;
    }
    return lit / f32(SHADOW_TAPS);
}

// `depth` moves the point toward the light, out of the flat picture that casts a tree's shadow.
fn sunlight(relative: vec3f, relief: Relief, depth: f32, dither: f32) -> f32 {
    let world = frame.eye + relative;
    let toward = frame.light_direction;
    // The world map's ground is coarser than the ground drawn, so points beneath it are lifted onto it.
    let slack = frame.world_shadow_texel * 1.6 + frame.relief_spacing * 0.12;
    let lift = select(max(relief.height - world.y, 0.0), 0.0, world.y < relief.height - 4.0 * frame.relief_spacing) + slack;
    var lit = filtered(world_shadow_map, world_shadow_clip(relative + UP * lift + toward * (depth + slack)), 1.6, dither);
    lit = mix(lit, 1.0, smoothstep(0.0, 0.06, outside(world.xz)));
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

#early_depth
@fragment
fn surfaces(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let texel = vec2i(pixel.xy);
    let stored = textureLoad(color_texture, texel, 0);
    let color = vec4f(stored.rgb * stored.rgb, stored.a);
    let shape = textureLoad(shape_texture, texel, 0);
    let relative = view_ray(pixel.xy) * (NEAR / max(textureLoad(depth_texture, texel, 0), 1e-12));
    let kind = round(shape.a * 3.0);
    let normal = unpack_normal(shape);
    let distance = length(relative);
    let direction = relative / distance;
    let world = frame.eye + relative;
    let dither = pixel_noise(pixel.yx);
    let facing = dot(normal, frame.light_direction);
    if HAS_OVERLAY && kind == CHART {
        return vec4f(stored.rgb * (0.5 + 0.55 * saturate(dot(normal, vec3f(-0.5, 0.7, -0.5)))), 1.0);
    }

    let mirrored = (abs(fract((world.xz / frame.world_size + 0.5) / 2.0 + 0.5) * 2.0 - 1.0) - 0.5) * frame.world_size;
    let relief = relief_at(mirrored);
    let leaf = kind == FOLIAGE;
    var sun = frame.light_color * sunlight(relative, relief, select(0.35, shape.b * FOLIAGE_DEPTH, leaf), dither);
    var open = 1.0;
    if OCCLUSION_TAPS > 0u && kind != WATER {
        // A leaf's normal is its crown's, which says little about its neighbours.
        open = openness(pixel.xy, relative, normalize(normal - direction * select(0.0, 1.5, leaf)), dither);
        sun *= mix(1.0, open, 0.35);
        if leaf && sun.r > 0.0 {
            sun *= contact_shadow(relative, dither);
        }
    }
    // Leaves pass light on: it wraps round a crown, and glows through it against the sun.
    let through = saturate(dot(direction, frame.light_direction));
    let diffuse = select(vec3f(saturate(facing)), saturate(facing * 0.72 + 0.28) + vec3f(0.36, 0.4, 0.1) * (through * through * through), leaf);
    var light = color.rgb * (sun * diffuse + (ambient(normal) * color.a + frame.ground_light * (1.3 * (1.0 - color.a) + select(0.0, 0.9, leaf))) * open);

    if HAS_WATER && kind == WATER {
        var bounce = reflect(direction, normal);
        bounce.y = max(abs(bounce.y), 0.005);
        var mirror = clear_sky(bounce);
        let cover = smoothstep(0.05, 0.5, cloud_over(world, bounce, 2.0));
        mirror = mix(mirror, frame.cloud_light * 0.5 + frame.sky_light, 0.6 * cover * smoothstep(0.03, 0.2, bounce.y));
        // Where the relief stands in the way, water mirrors the dark hillside instead of the sky.
        let probe = frame.relief_half * (0.2 + 2.2 * dither * dither);
        let hidden = smoothstep(-0.05, 0.05, (relief_at(world.xz + bounce.xz * probe).height - world.y) / probe - bounce.y);
        mirror = mix(mirror, frame.ground_light * 0.9 + frame.sky_light * 0.12, hidden * 0.9);
        if REFLECTION_STEPS > 0u {
            let found = reflection(relative, bounce, dither);
            mirror = mix(mirror, untone(found.rgb * found.rgb), found.a);
        }
        let fresnel = (0.05 + 0.95 * fifth_power(1.0 - saturate(dot(normal, -direction)))) * shape.b;
        light = mix(light, mirror, fresnel) + sun * min(specular(normal, -direction, 0.11 + min(distance * 1e-4, 0.15), 0.02) * saturate(facing) * shape.b, 20.0);
    } else if kind == SOLID {
        light += sun * (specular(normal, -direction, shape.b, 0.03) * saturate(facing) * color.a * saturate(3.6 - 3.4 * shape.b));
    }
    return vec4f(tone_map(through_air(light, world, direction, distance, relief.valley_floor)), 1.0);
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
