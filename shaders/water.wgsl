// Water over a bed that is already lit: it bends and dims the bed's light, and mirrors the rest.
#include common/depth
#include common/gbuffer
#include common/patches
#include common/patterns
#include light/air
#include light/light
#include light/sunlight
#include water/ice
#include water/sea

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
const FOAMING = vec2f(0.8, 1.8);
const FOAM_ALBEDO = 0.78;
// Metres over which foam repeats across the current, and how much longer it is along it.
const FOAM_SPAN = 3.3;
const FOAM_STRETCH = 3.5;
// Metres over which rapids and pools repeat, and the ropes of white water.
const RAPIDS_SPAN = 27.0;
const ROPE_SPAN = 19.0;
// From below, the sky shows through within this cosine of the vertical, and beyond it the deep is mirrored.
const SNELLS_WINDOW = 0.66;
// Metres of depth over which the surface fades in from the shore.
const SHALLOWS = 0.08;
const WATER_REFLECTANCE = 0.02;
// A ray in water is bent toward the vertical by this share of the surface's slope.
const BENDING = 0.25;
const BRIGHTEST_GLINT = 40.0;
// Without reflections, water also goes without swell, refraction and streaks of foam.
const PLAIN_WATER = REFLECTION_STEPS == 0u;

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

// Two copies of a texture drift with the current, each fading out before it has stretched.
fn drifting(plane: Projection, layer: f32, span: f32, flow: vec2f) -> vec4f {
    let phase = fract(frame.time * RENEWAL + vec2f(0.0, 0.5)) - 0.5;
    let drift = flow / (span * RENEWAL);
    let first = tap(plane, layer, span, frame.time * BREEZE - drift * phase.x);
    let second = tap(plane, layer, span, 0.43 - frame.time * BREEZE - drift * phase.y);
    let weights = vec2f(1.0 - abs(2.0 * phase.x), abs(2.0 * phase.x));
    return ((first - 0.5) * weights.x + (second - 0.5) * weights.y) / length(weights);
}

// White water: threads on a brisk stream, and sheets where it falls.
fn foam_at(plane: Projection, flow: vec2f, steepness: f32, dither: f32) -> f32 {
    let speed = length(flow);
    let rapids = mottling(plane, RAPIDS_SPAN).r - 0.5;
    let churn = 0.03 * speed + 0.4 * min(steepness, 0.7) + 0.9 * rapids - 0.17;
    let bubbles = drifting(plane, NOISE_LAYER, 0.5 * FOAM_SPAN, flow);
    var streaks = bubbles.abgr;
    var ropes = bubbles.r;
    if !PLAIN_WATER {
        let turned = drawn_out(plane, flow, FOAM_STRETCH, dither);
        streaks = drifting(turned, NOISE_LAYER, FOAM_SPAN, vec2f(speed / FOAM_STRETCH, 0.0));
        ropes = drifting(turned, NOISE_LAYER, ROPE_SPAN, vec2f(speed, 0.0)).g;
    }
    let threads = 0.8 * streaks.g + 0.5 * streaks.a + 0.6 * bubbles.g;
    // Even a waterfall comes down in ropes, with thinner water between them.
    let roped = saturate(0.8 + 1.8 * threads + 1.5 * ropes);
    return smoothstep(0.0, 0.36, threads + min(churn, 0.3)) * roped * smoothstep(FOAMING.x, FOAMING.y, speed);
}

// `surface` is the normal of the water as a whole.
fn waves_at(relative: vec3f, surface: vec3f, current: vec2f, depth: f32, dither: f32) -> Waves {
    let plane = project(relative, surface, 0.5);
    let speed = length(current);
    let velocity = vec3f(current.x, -dot(current, surface.xz) / max(surface.y, 0.2), current.y);
    let flow = vec2f(dot(velocity, plane.u), dot(velocity, plane.v));
    let ripples = drifting(plane, RIPPLES_LAYER, RIPPLE_SPAN, flow).xy * (2.0 * PATTERN_SLOPE);
    var swell = vec2f(0.0);
    if !PLAIN_WATER {
        swell = pattern(plane, vec3f(RIPPLES_LAYER, SWELL_SPAN, 1.0), frame.time * BREEZE * 0.3).xy;
    }
    let gusts = smoothstep(0.42, 0.75, mottling(plane, BROAD_NOISE).a);
    let stir = 0.012 + frame.wind * 0.22 * gusts + 0.13 * min(speed, 2.5);
    var waves = Waves(ripples * stir + swell * (0.008 + 0.15 * stir), 0.0);
    if speed > FOAMING.x {
        waves.foam = foam_at(plane, flow, length(surface.xz), dither);
    }
    if HAS_SEA && is_sea(frame.eye + relative, length(relative)) {
        let pixel_metres = length(relative) * frame.footprint;
        // Waves too small to see still hide their far sides, so the sea leans toward the eye.
        let lean = normalize(relative.xz + 1e-4) * (FAR_WAVES * saturate(pixel_metres * 2.0));
        let chop = (0.12 * ripples + 0.2 * swell + lean) * SEA_STATE;
        waves.slope += swell_slope(plane.at, pixel_metres) + chop;
        waves.foam = max(waves.foam, surf(plane, depth));
    }
    return waves;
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

// The picture's own clouds where it has that part of the sky, and elsewhere their plan.
fn mirrored_sky(world: vec3f, bounce: vec3f) -> vec3f {
    let cover = smoothstep(-0.1, 0.8, cloud_over(world, bounce, 2.5)) * smoothstep(0.03, 0.2, bounce.y);
    var cloud = vec4f(overcast_sky(bounce), 1.0) * (0.7 * cover);
    if !PLAIN_WATER {
        let clip = frame.clip_from_relative * vec4f(bounce, 0.0);
        let inside = saturate(10.0 * (1.0 - max(abs(clip.x), abs(clip.y)) / max(clip.w, 1e-3)));
        let uv = uv_from_clip(vec4f(clip.xyz, max(clip.w, 1e-3)));
        let is_sky = depth_at(uv * frame.size) > FAR_AWAY;
        cloud = mix(cloud, textureSampleLevel(cloud_texture, clamped, uv, 0.0), inside * f32(is_sky));
    }
    return backdrop(bounce) * (1.0 - cloud.a) + cloud.rgb;
}

// What is mirrored from outside the picture: the sky, or a dark hillside where the relief is in the way.
fn distant_reflection(world: vec3f, bounce: vec3f, dither: f32) -> vec3f {
    let sky = mirrored_sky(world, bounce);
    let probes = frame.relief_half * (vec2f(0.15, 1.6) + vec2f(1.0, 1.4) * dither);
    let near = relief_at(world.xz + bounce.xz * probes.x).height - world.y;
    let far = relief_at(world.xz + bounce.xz * probes.y).height - world.y;
    let hidden = smoothstep(-0.05, 0.05, max(near / probes.x, far / probes.y) - bounce.y);
    let hillside = land_at(world.xz + bounce.xz * probes.y).rgb * level_daylight() + frame.sky_light * 0.12;
    return mix(sky, hillside, hidden * 0.9);
}

fn mirrored(relative: vec3f, normal: vec3f, dither: f32) -> vec3f {
    var bounce = reflect(normalize(relative), normal);
    bounce.y = max(abs(bounce.y), 0.005);
    let found = reflection(relative, bounce, dither);
    return mix(distant_reflection(frame.eye + relative, bounce, dither), found.rgb, found.a);
}

// The lit bed, displaced by the ripples unless that lands on something in front of the water.
fn refracted(in: PatchVertex, slope: vec2f, depth: f32) -> vec3f {
    if PLAIN_WATER {
        return textureLoad(dry_texture, vec2i(in.clip.xy), 0).rgb;
    }
    let offset = vec3f(slope.x, 0.0, slope.y) * (BENDING * min(depth, 2.0));
    let bent = uv_from_clip(frame.clip_from_relative * vec4f(in.relative + offset, 1.0)) * frame.size;
    let pixel = select(in.clip.xy, bent, depth_at(bent) > dot(in.relative, frame.forward));
    return textureSampleLevel(dry_texture, clamped, pixel / frame.size, 0.0).rgb;
}

fn from_below(in: PatchVertex, normal: vec3f) -> vec3f {
    let direction = normalize(in.relative);
    let window = smoothstep(-0.05, 0.05, dot(direction, normal) - SNELLS_WINDOW);
    let sky = clear_sky(normalize(direction + normal - UP)) + frame.low_light * 0.15;
    let water = through_water(direction, length(in.relative));
    let deep = through_water(direction * vec3f(1.0, -0.2, 1.0), 1e4).added;
    return mix(deep, sky, window) * water.passed + water.added;
}

fn shade_water(in: PatchVertex, surface: vec3f, depth: f32, current: vec2f) -> vec3f {
    let dither = pixel_noise(in.clip.yx);
    let distance = length(in.relative);
    let direction = in.relative / distance;
    let world = frame.eye + in.relative;
    var waves = waves_at(in.relative, surface, current, depth, dither);
    var cover = vec4f(vec3f(FOAM_ALBEDO), waves.foam);
    if IS_WINTER && !is_sea(world, distance) && frozen(world, current) > dither {
        cover = lake_ice(project(in.relative, UP, 0.5));
        waves = Waves(vec2f(0.0), 1.0);
    }
    let normal = normalize(vec3f(-waves.slope.x, 1.0, -waves.slope.y));
    if water_ahead(direction) > 0.0 {
        return from_below(in, normal);
    }
    let relief = relief_at(world.xz);
    let sun = sunlight(in.relative + 0.35 * frame.light_direction, relief, dither);
    let around = around_at(in.relative, 0.0, dither);
    let daylight = sun * saturate(frame.light_direction.y) + irradiance(around, UP);

    let glassy = smoothstep(0.0, SHALLOWS, depth) * (1.0 - cover.a);
    let fresnel = mix(0.03, 1.0, fifth_power(1.0 - saturate(dot(normal, -direction)))) * glassy;
    let glint = specular(normal, -direction, 0.11 + min(distance * 1e-4, 0.15), vec3f(WATER_REFLECTANCE)) * glassy;
    let clarity = exp(-depth * frame.land.water_absorption.rgb) * saturate(2.0 - depth * (2.5 / UNSEEN_DEPTH));
    let body = mix(frame.land.deep_water.rgb * (1.0 - clarity), cover.rgb, waves.foam) * daylight;
    let own = mix(body, mirrored(in.relative, normal, dither), fresnel) + sun * min(glint, vec3f(BRIGHTEST_GLINT));

    // The bed has come through the same air already.
    let air = air_to(in.relative, in.clip.xy / frame.size, relief.valley_floor);
    var bed = vec3f(0.0);
    if depth < UNSEEN_DEPTH {
        bed = max(refracted(in, waves.slope, depth) - air.added, vec3f(0.0));
    }
    return bed * clarity * ((1.0 - fresnel) * (1.0 - waves.foam)) + own * air.passed + air.added;
}

#early_depth
@fragment
fn fragment(in: PatchVertex) -> Lit {
    let facet = normalize(cross(dpdy(in.relative), dpdx(in.relative)));
    let uv = patch_uv(in, pixel_noise(in.clip.xy));
    let depth = -shore_of(chunk_layer(uv, SOIL_LAYER));
    var color = textureLoad(dry_texture, vec2i(in.clip.xy), 0);
    var moved = vec3f(0.0);
    if depth > 0.0 && color.a > IS_CHART {
        let current = current_of(chunk_layer(uv, SHAPE_LAYER));
        // Only white water is seen to move with the current. Elsewhere the bed and the reflections stay put.
        let carried = current * smoothstep(FOAMING.x, FOAMING.y, length(current));
        moved = vec3f(carried.x, 0.0, carried.y) * (frame.time - frame.last_time);
        // Banks tilt the triangles at the water's edge, so only their fall along the current counts.
        let downhill = max(dot(facet.xz * sign(facet.y), current), 0.0);
        let fall = current * (downhill / max(dot(current, current), 0.1));
        let surface = normalize(vec3f(fall.x, abs(facet.y) + 1e-3, fall.y));
        color = vec4f(shade_water(in, surface, depth, current), IS_STIRRED);
    }
    return Lit(color, motion_to(vec4f(in.relative, 1.0), moved));
}
