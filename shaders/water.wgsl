// Water over a bed that is already lit: it bends and dims the bed's light, and mirrors the rest.
#include common/gbuffer
#include common/patches
#include common/patterns
#include light/air
#include light/light
#include light/nearby
#include light/sunlight

// From afar a river is narrower than the ground's triangles, and lies in them. This brings it nearer.
const TOWARD_EYE = 0.9995;
// Metres over which ripples and swell repeat.
const RIPPLE_SPAN = 5.0;
const SWELL_SPAN = 37.0;
// How often a second the ripples that drift with the current are renewed.
const RENEWAL = 0.35;
// Spans a second that the breeze moves ripples.
const BREEZE = vec2f(0.021, 0.013);
// The currents, in metres a second, between which foam appears.
const FOAMING = vec2f(1.2, 2.2);
const FOAM_ALBEDO = 0.7;
// Metres of depth over which the surface fades in from the shore.
const SHALLOWS = 0.08;
const WATER_REFLECTANCE = 0.02;
// A ray in water is bent toward the vertical by this share of the surface's slope.
const BENDING = 0.25;
const BRIGHTEST_GLINT = 6.0;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> PatchVertex {
    var out = patch_vertex(index, patches[instance], WATER_PLANE);
    out.clip.z /= TOWARD_EYE;
    return out;
}

struct Waves {
    slope: vec2f,
    foam: f32,
}

// Two copies of the ripples drift with the current, each fading out before it has stretched.
fn drifting_ripples(plane: Projection, current: vec2f) -> vec4f {
    let phase = fract(frame.time * RENEWAL + vec2f(0.0, 0.5)) - 0.5;
    let drift = current / (RIPPLE_SPAN * RENEWAL);
    let tiling = vec3f(RIPPLES_LAYER, RIPPLE_SPAN, 1.0);
    let first = pattern(plane, tiling, frame.time * BREEZE - drift * phase.x);
    let second = pattern(plane, tiling, 0.43 - frame.time * BREEZE - drift * phase.y);
    return mix(first, second, abs(2.0 * phase.x));
}

fn waves_at(plane: Projection, current: vec2f) -> Waves {
    let speed = length(current);
    let ripples = drifting_ripples(plane, current);
    let swell = pattern(plane, vec3f(RIPPLES_LAYER, SWELL_SPAN, 1.0), frame.time * BREEZE * 0.3);
    let gusts = smoothstep(0.42, 0.75, tap(plane, NOISE_LAYER, BROAD_NOISE, vec2f(0.0)).a);
    let stir = 0.012 + frame.wind * 0.22 * gusts + 0.1 * min(speed, 2.5);
    let crests = smoothstep(0.3, 0.9, (speed - 1.6) * 0.3 + ripples.w * 1.5);
    let foam = crests * smoothstep(FOAMING.x, FOAMING.y, speed);
    return Waves(ripples.xy * stir + swell.xy * (0.008 + 0.15 * stir), foam);
}

// What the picture shows along a reflected ray, and how sure that is.
fn reflection(relative: vec3f, direction: vec3f, dither: f32) -> vec4f {
    var along = length(relative) * 0.02 + 0.3;
    let growth = pow(frame.relief_half * 16.0 / along + 2.0, 1.0 / f32(max(REFLECTION_STEPS, 1u)));
    along *= pow(growth, dither);
    for (var index = 0u; index < REFLECTION_STEPS; index++) {
        let clip = frame.clip_from_relative * vec4f(relative + direction * along, 1.0);
        let uv = uv_from_clip(clip);
        if clip.w <= 0.0 || uv.y < 0.0 || uv.y >= 1.0 {
            break;
        }
        let behind = clip.w - depth_at(uv * frame.size);
        if behind > 0.0 && behind < along * (growth - 1.0) * 2.5 {
            return vec4f(textureSampleLevel(dry_texture, clamped, uv, 0.0).rgb, smoothstep(0.0, 0.05, uv.y));
        }
        along *= growth;
    }
    return vec4f(0.0);
}

// What is mirrored from outside the picture: the sky, or a dark hillside where the relief is in the way.
fn distant_reflection(world: vec3f, bounce: vec3f, dither: f32) -> vec3f {
    let cover = smoothstep(-0.1, 0.8, cloud_over(world, bounce, 2.5)) * smoothstep(0.03, 0.2, bounce.y);
    let sky = mix(clear_sky(bounce), frame.cloud_light * 0.35 + frame.sky_light, 0.5 * cover);
    let probes = frame.relief_half * (vec2f(0.15, 1.6) + vec2f(1.0, 1.4) * dither);
    let near = relief_at(world.xz + bounce.xz * probes.x).height - world.y;
    let far = relief_at(world.xz + bounce.xz * probes.y).height - world.y;
    let hidden = smoothstep(-0.05, 0.05, max(near / probes.x, far / probes.y) - bounce.y);
    return mix(sky, frame.ground_light * 0.9 + frame.sky_light * 0.12, hidden * 0.9);
}

fn mirrored(relative: vec3f, normal: vec3f, dither: f32) -> vec3f {
    var bounce = reflect(normalize(relative), normal);
    bounce.y = max(abs(bounce.y), 0.005);
    let found = reflection(relative, bounce, dither);
    return mix(distant_reflection(frame.eye + relative, bounce, dither), found.rgb, found.a);
}

// The lit bed, displaced by the ripples unless that lands on something in front of the water.
fn refracted(in: PatchVertex, slope: vec2f, depth: f32) -> vec3f {
    let offset = vec3f(slope.x, 0.0, slope.y) * (BENDING * min(depth, 2.0));
    let bent = uv_from_clip(frame.clip_from_relative * vec4f(in.relative + offset, 1.0)) * frame.size;
    let pixel = select(in.clip.xy, bent, depth_at(bent) > dot(in.relative, frame.forward));
    return textureSampleLevel(dry_texture, clamped, pixel / frame.size, 0.0).rgb;
}

fn shade_water(in: PatchVertex, depth: f32, current: vec2f) -> vec3f {
    let dither = pixel_noise(in.clip.yx);
    let distance = length(in.relative);
    let direction = in.relative / distance;
    let world = frame.eye + in.relative;
    let waves = waves_at(project(in.relative, UP, 0.5), current);
    let normal = normalize(vec3f(-waves.slope.x, 1.0, -waves.slope.y));
    let relief = relief_at(world.xz);
    let sun = frame.light_color * sunlight(in.relative, relief, 0.35, dither);
    let daylight = sun * saturate(frame.light_direction.y) + ambient(UP) * in.grid.w;

    let glassy = smoothstep(0.0, SHALLOWS, depth) * (1.0 - waves.foam);
    let fresnel = mix(0.05, 1.0, fifth_power(1.0 - saturate(dot(normal, -direction)))) * glassy;
    let glint = specular(normal, -direction, 0.11 + min(distance * 1e-4, 0.15), WATER_REFLECTANCE) * glassy;
    let clarity = exp(-depth * land.water_absorption.rgb) * saturate(2.0 - depth * (2.5 / UNSEEN_DEPTH));
    let body = mix(land.deep_water.rgb * (1.0 - clarity), vec3f(FOAM_ALBEDO), waves.foam) * daylight;
    let own = mix(body, mirrored(in.relative, normal, dither), fresnel) + sun * min(glint, BRIGHTEST_GLINT);

    // The bed has come through the same air already.
    let air = air_to(world, direction, distance, relief.valley_floor);
    var bed = vec3f(0.0);
    if depth < UNSEEN_DEPTH {
        bed = max(refracted(in, waves.slope, depth) - air.added, vec3f(0.0));
    }
    return bed * clarity * ((1.0 - fresnel) * (1.0 - waves.foam)) + own * air.passed + air.added;
}

#early_depth
@fragment
fn fragment(in: PatchVertex) -> @location(0) vec4f {
    let uv = patch_uv(in, pixel_noise(in.clip.xy));
    let depth = -shore_of(chunk_layer(uv, SOIL_LAYER));
    var color = textureLoad(dry_texture, vec2i(in.clip.xy), 0);
    if depth > 0.0 && color.a > 0.0 {
        let current = current_of(chunk_layer(uv, SHAPE_LAYER));
        color = vec4f(shade_water(in, depth, current), 1.0);
    }
    return color;
}
