// Water over a bed that is already lit: it bends and dims the bed's light, and mirrors the rest.
#include common/gbuffer
#include common/patches
#include light/light
#include light/rain
#include water/ice
#include water/mirror
#include water/sea
#include water/stream

// From afar a river is narrower than the ground's triangles, and lies in them. This brings it nearer.
const TOWARD_EYE = 0.9995;
const FOAM_ALBEDO = 0.78;
// From below, the sky shows through within this cosine of the vertical, and beyond it the deep is mirrored.
const SNELLS_WINDOW = 0.66;
// Metres of depth over which the surface fades in from the shore.
const SHALLOWS = 0.08;
const WATER_REFLECTANCE = 0.02;
// A ray in water is bent toward the vertical by this share of the surface's slope.
const BENDING = 0.25;
const BRIGHTEST_GLINT = 40.0;
// Metres of water over a stone within which a stream piles up on it.
const COLLAR = 0.12;
// The most metres of a far stream's depth that its banks hide.
const HIGHEST_BANKS = 0.7;
// The `blur` from which the ripples in a pixel cancel out.
const UNSEEN_RIPPLES = 0.0;
// Without reflections, water also goes without refraction and caustics.
const PLAIN_WATER = REFLECTION_STEPS == 0u;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> PatchVertex {
    var out = patch_vertex(index, patches[instance], WATER_PLANE);
    out.clip.z /= TOWARD_EYE;
    return out;
}

// The water that a pixel shows.
struct Water {
    relative: vec3f,
    // Of its surface as a whole.
    normal: vec3f,
    current: vec2f,
    // How fast that carries it down its bed, whose slope has no creases as its own has: 1 is two metres a second.
    descent: f32,
    // In metres: down to the ground, and to whatever the pixel shows under it.
    depth: f32,
    clearance: f32,
    // The way that the ground rises.
    shoreward: vec2f,
    is_sea: bool,
}

fn waves_at(water: Water, dither: f32) -> Waves {
    let plane = project(water.relative, water.normal, 0.5);
    let speed = length(water.current);
    let fall = dot(water.current, water.normal.xz) / max(water.normal.y, 0.2);
    let flow = vec3f(water.current.x, -fall, water.current.y) * mat2x3f(plane.u, plane.v);
    // Wind comes down on a lake in patches.
    let gusts = smoothstep(0.46, 0.66, noise_at((plane.at - 1.5 * frame.time * DOWNWIND.xz) / 520.0, 1.0).a);
    let stir = 0.004 + frame.wind * 0.13 * select(gusts, 0.25 + 0.5 * gusts, water.is_sea) + 0.05 * min(speed, 2.5);
    var waves = Waves(vec2f(0.0), 2.0 * stir * stir * smoothstep(-5.5, -1.5, plane.blur), 0.0);
    if plane.blur < UNSEEN_RIPPLES {
        waves.slope = 8.0 * stir * drifting(plane, RIPPLES_LAYER, RIPPLE_SPAN, flow).xy;
    }
    if water.normal.y * frame.weather.falling > 0.0 {
        waves = Waves(waves.slope + rain_rings(water.relative), waves.unseen + 0.004 * frame.weather.falling, 0.0);
    }
    if speed > FOAMING.x {
        let piled = fading(0.0, COLLAR, water.clearance) * smoothstep(0.0, COLLAR, water.depth - water.clearance);
        waves.foam = foam_at(plane, flow, water.descent + piled, dither);
    }
    if water.is_sea {
        let state = (0.5 + 2.0 * frame.wind) * mix(0.3 + gusts * 0.5, 1.0, SEA_STATE) * saturate(0.15 + water.depth);
        waves = together(waves, wind_waves(plane.at, 1.5 * exp2(plane.blur), state));
        if water.depth < REARING {
            waves = together(waves, surf(plane, water.depth, water.shoreward));
        }
    }
    return waves;
}

// The lit bed, displaced by the ripples unless that lands on something in front of the water.
fn refracted(in: PatchVertex, slope: vec2f, depth: f32) -> vec3f {
    if PLAIN_WATER {
        return textureLoad(dry_texture, vec2i(in.clip.xy), 0).rgb;
    }
    let offset = vec3f(slope.x, 0.0, slope.y) * (BENDING * min(depth, 2.0));
    let bent = uv_from_clip(frame.clip_from_relative * vec4f(in.relative + offset, 1.0)) * frame.size;
    let pixel = select(in.clip.xy, bent, depth_at(bent) > dot(in.relative, frame.forward));
    return textureSampleLevel(dry_texture, clamped, pixel * frame.per_size, 0.0).rgb;
}

fn from_below(in: PatchVertex, normal: vec3f) -> vec3f {
    let direction = normalize(in.relative);
    let window = smoothstep(-0.05, 0.05, dot(direction, normal) - SNELLS_WINDOW);
    let sky = frame.sky_light + frame.low_light * 0.15;
    let water = through_water(direction, length(in.relative));
    let deep = 1.8 * frame.land.deep_water.rgb * level_daylight() * water.passed;
    return mix(deep, sky, window) * water.passed + water.added;
}

// The share of the light that rough water mirrors (Bruneton, Neyret and Holzschuch 2010).
fn mean_fresnel(facing: f32, spread: f32) -> f32 {
    let tail = 1.0 + 22.7 * spread * sqrt(spread);
    let grazing = pow(1.0 - clamp(facing, 0.0, 0.999), 5.0 * exp(-2.69 * spread)) / tail;
    return mix(WATER_REFLECTANCE, 1.0, grazing);
}

// What ripples multiply the light on the bed by. `sunny` is the sun's share of that.
fn dappling(water: Water, sunny: f32) -> f32 {
    if PLAIN_WATER {
        return 1.0;
    }
    let bed = water.relative * (1.0 + water.clearance / max(-water.relative.y, 0.05));
    return mix(1.0, caustics(bed, water.clearance), sunny);
}

fn shade_water(in: PatchVertex, water: Water) -> vec3f {
    let dither = pixel_noise(in.clip.yx);
    let direction = normalize(in.relative);
    let world = frame.eye + in.relative;
    var waves = waves_at(water, dither);
    var cover = vec4f(vec3f(FOAM_ALBEDO), waves.foam);
    if IS_WINTER && !water.is_sea && frozen(world, water.current) > dither {
        cover = lake_ice(project(in.relative, UP, 0.5));
        waves = Waves(vec2f(0.0), 0.0, 1.0);
    }
    let normal = normalize(water.normal - vec3f(waves.slope.x, 0.0, waves.slope.y) * (1.0 + 2.0 * waves.foam));
    if water_ahead(direction) > 0.0 {
        return from_below(in, normal);
    }
    let relief = relief_at(world.xz);
    let nearby = cascade_shadow(in.relative + 0.35 * frame.light_direction + 0.25 * (dither - 0.5) * EAST);
    let sun = sun_at(world.y) * broad_sunlight(world, relief) * nearby;
    let direct = sun * saturate(dot(frame.light_direction, mix(UP, normal, 0.8 * waves.foam)));
    let daylight = direct + irradiance(around_at(in.relative, 0.0, dither), UP);

    let spread = sqrt(0.5 * waves.unseen + 1e-6);
    let glassy = smoothstep(0.0, SHALLOWS, water.clearance) * (1.0 - cover.a);
    let fresnel = mean_fresnel(dot(normal, -direction), spread) * glassy;
    let glint = specular(normal, -direction, sqrt(1.4 * spread + 0.012), vec3f(WATER_REFLECTANCE)) * glassy;
    let seen = saturate(2.0 - water.depth * (2.5 / UNSEEN_DEPTH));
    let clarity = exp(-water.clearance * frame.land.water_absorption.rgb) * seen;
    let body = mix(frame.land.deep_water.rgb * (1.0 - clarity), cover.rgb, waves.foam) * daylight;
    let reflection = mirrored(in.relative, normal, spread, dither);
    let own = mix(body, reflection, fresnel) + sun * min(glint, vec3f(BRIGHTEST_GLINT));

    // The bed has come through the same air already.
    let air = air_to(in.relative, in.clip.xy * frame.per_size, relief.valley_floor);
    var bed = vec3f(0.0);
    if water.depth < UNSEEN_DEPTH {
        bed = max(refracted(in, waves.slope, water.clearance) - air.added, vec3f(0.0));
        bed *= dappling(water, luminance(direct) / luminance(daylight + 1e-9));
    }
    return bed * clarity * ((1.0 - fresnel) * (1.0 - waves.foam)) + own * air.passed + air.added;
}

// The metres of water over what the depth buffer has. From afar that cannot be told from the ground's `depth`.
fn clearance_at(in: PatchVertex, depth: f32) -> f32 {
    let beneath = in.relative.y * (1.0 - depth_at(in.clip.xy) / dot(in.relative, frame.forward));
    return mix(clamp(beneath, 0.0, depth), depth, smoothstep(20.0, 60.0, length(in.relative)));
}

// From afar a stream's banks and stones are too small to be drawn. They hide this many metres of its depth.
fn behind_banks(relative: vec3f, current: vec2f) -> f32 {
    let far = smoothstep(0.15, 0.9, length(relative) * frame.footprint) * smoothstep(0.2, 0.8, length(current));
    if far == 0.0 {
        return 0.0;
    }
    return far * HIGHEST_BANKS * smoothstep(0.42, 0.62, noise_at((frame.eye.xz + relative.xz) / 290.0, 1.0).g);
}

#early_depth
@fragment
fn fragment(in: PatchVertex) -> Lit {
    let facet = normalize(cross(dpdy(in.relative), dpdx(in.relative)));
    let uv = patch_uv(in, pixel_noise(in.clip.xy));
    let is_sea = is_sea(frame.eye + in.relative, length(in.relative));
    var depth = -shore_of(chunk_layer(uv, SOIL_LAYER));
    if is_sea && depth < UNSEEN_DEPTH + 1.0 {
        depth -= backwash(frame.eye.xz + in.relative.xz);
    }
    var color = textureLoad(dry_texture, vec2i(in.clip.xy), 0);
    var moved = vec3f(0.0);
    let shape = chunk_layer(uv, SHAPE_LAYER);
    let current = current_of(shape);
    depth -= behind_banks(in.relative, current);
    if depth > 0.0 && color.a > IS_CHART {
        // Only white water is seen to move with the current. Elsewhere the bed and the reflections stay put.
        let carried = current * smoothstep(FOAMING.x, FOAMING.y, length(current));
        moved = vec3f(carried.x, 0.0, carried.y) * (frame.time - frame.last_time);
        // Banks tilt the triangles at the water's edge, so only their fall along the current counts.
        let downhill = max(dot(facet.xz * sign(facet.y), current), 0.0);
        let fall = current * (downhill / max(dot(current, current), 0.1));
        let surface = normalize(vec3f(fall.x, abs(facet.y) + 1e-3, fall.y));
        let shoreward = normalize(0.5 - shape.xy + 1e-4);
        let descent = saturate(dot(shape.xy - 0.5, current));
        let water = Water(in.relative, surface, current, descent, depth, clearance_at(in, depth), shoreward, is_sea);
        color = vec4f(shade_water(in, water), IS_STIRRED);
    }
    return Lit(color, motion_to(vec4f(in.relative, 1.0), moved));
}
