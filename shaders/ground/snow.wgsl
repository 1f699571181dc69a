// Snow and ice.
#include ground/point

// The share of the slopes of the rock beneath it that show through.
const DRAPE = 0.08;
// The pixels across their pattern below which drifts fade out.
const DRIFT_PIXELS = 34.0;
// The season's snow has no cups yet, but ripples: its drifts again, this much as large.
const RIPPLES = 0.16;
// The height of the fine pattern, as a share of its span.
const CUP_DEPTH = 0.025;
// What tints old snow where dust has settled on it.
const DUST_TINT = vec3f(0.64, 0.635, 0.6);
// Light comes out of a hollow in snow bluer than it went in.
const HOLLOW_TINT = vec3f(0.66, 0.715, 0.78);
// The grit that melts out of ice and old snow, and the metres over which its specks repeat.
const GRIT_COLOR = vec3f(0.16, 0.15, 0.14);
const GRIT_SPAN = 0.27;
// The share of crystals that mirror the sun toward the eye, their least size, and how far off they show.
const GLINTS = 0.0012;
const CRYSTAL = 0.004;
const GLINT_REACH = 25.0;
const GLINT_ROUGHNESS = 0.2;
// Metres across a slope over which runnels repeat, and how much longer they are down it.
const RUNNEL_SPAN = 41.0;
const RUNNEL_STRETCH = 7.0;

// How much higher snow stands than rock: it lies on ledges and in cracks, and slides off steep facets.
fn snow_advantage(point: ShadingPoint, normal: vec3f, crags: vec4f, rock_height: f32) -> f32 {
    let ledge = bumped(normal, point.plane, crags.xy).y - normal.y;
    return 0.85 * ledge - 0.35 * (crags.w + rock_height) + dot(point.fine.rb - 0.5, vec2f(0.5, 0.45));
}

// Turns a few crystals, each about a pixel across, to face between the sun and the eye.
fn glinting(snow: Material, point: ShadingPoint, normal: vec3f) -> Material {
    let half_way = normalize(normalize(frame.eye - point.world) + frame.light_direction);
    let size = max(2.0 * exp2(floor(log2(point.pixel_metres))), CRYSTAL);
    let cell = bitcast<vec2u>(vec2i(floor(point.plane.at / size)));
    let luck = fract(f32(scramble(cell.x + scramble(cell.y)) >> 8u) / 16777216.0 + half_way.x * 0.05);
    if luck > GLINTS * (1.0 - point.distance / GLINT_REACH) {
        return snow;
    }
    let gradient = normal - half_way / max(dot(half_way, normal), 0.3);
    let along = vec2f(dot(gradient, point.plane.u), dot(gradient, point.plane.v));
    return Material(snow.albedo, GLINT_ROUGHNESS, along);
}

// Crevasses, and bands of blue ice and of grit between the white crust.
fn glacial(crust: Material, point: ShadingPoint, id: u32, relief: vec4f) -> Material {
    let crevasses = pattern(point.plane, surfaces[id].coarse, point.coarse_shift * 0.3);
    let clear = smoothstep(0.45, 0.7, 0.5 * point.broad.a + 0.5 * point.fine.r - 0.5 * relief.w);
    let blue = saturate(0.25 * clear - 1.5 * crevasses.z);
    let gritty = smoothstep(0.5, 0.75, 0.55 * point.broad.g + 0.45 * point.fine.g - 0.35 * relief.w);
    let ice = crust.albedo * mix(vec3f(1.0 + 0.5 * relief.z), surfaces[id].stained.rgb, blue);
    return Material(mix(ice, GRIT_COLOR, 0.7 * gritty), crust.roughness, crust.slope + crevasses.xy * 0.6);
}

// Old snow is coarse grains of ice, among which the wind leaves grit.
fn granular(albedo: vec3f, point: ShadingPoint, dusty: f32) -> vec3f {
    let noise = mottling(point.plane, GRIT_SPAN);
    let specks = smoothstep(0.74, 0.95, noise.g + 0.08 * dusty + 0.1 * (point.fine.g - 0.5));
    let grains = mix(vec3f(1.0), HOLLOW_TINT, 2.0 * (noise.g - 0.5));
    return mix(albedo * grains, GRIT_COLOR, 0.85 * specks);
}

// Melt water grooves old snow down the fall line, and washes dust into the grooves.
fn runnelled(snow: Material, point: ShadingPoint, normal: vec3f) -> Material {
    let fall = vec2f(dot(normal, point.plane.u), dot(normal, point.plane.v));
    let downhill = drawn_out(point.plane, fall, RUNNEL_STRETCH, point.dither);
    let noise = mottling(downhill, RUNNEL_SPAN);
    let steep = 1.0 - smoothstep(0.88, 0.98, normal.y);
    let groove = smoothstep(0.5, 0.7, 0.5 * noise.b + 0.5 * noise.g + 0.5 * (point.broad.a - 0.5)) * steep;
    let dirt = smoothstep(0.5, 0.72, 0.65 * noise.r + 0.35 * point.fine.g) * steep;
    let tint = mix(vec3f(1.0), HOLLOW_TINT, 0.55 * groove) * mix(vec3f(1.0), DUST_TINT, 0.5 * dirt);
    let across = fall.yx * vec2f(1.5, -1.5) * (noise.a - 0.5);
    return Material(snow.albedo * tint, snow.roughness, snow.slope + across);
}

// The cups of old snow, or the ripples of the season's.
fn pitted(drifted: Material, point: ShadingPoint, normal: vec3f, id: u32, height: f32) -> Material {
    let is_fresh = SEASONAL && id == FRESH_SNOW;
    let tiling = select(surfaces[id].fine, surfaces[id].crags * vec3f(1.0, RIPPLES, 1.0), is_fresh);
    let shift = point.fine_shift * 0.5;
    let cup = standing(point, normal, tiling, shift, CUP_DEPTH);
    let depth = 0.6 + 0.8 * smoothstep(0.42, 0.62, point.fine.r + 0.25 * height);
    let grain = fine_pattern(cup, tiling, shift) * depth;
    let dusty = smoothstep(0.42, 0.75, point.fine.a + 0.3 * height) * point.nearness * f32(!is_fresh);
    let dust = mix(vec3f(1.0), DUST_TINT, dusty * saturate(0.45 + 1.6 * grain.w));
    let hollow = 0.25 + 0.75 * tanh(2.4 * dot(grain.xy, frame.sun_heading) - 2.2 * grain.w - 0.35);
    var albedo = drifted.albedo * dust * mix(vec3f(1.0), HOLLOW_TINT, hollow + 0.3 * point.nearness);
    if CLOSE_DETAIL > 1u && !is_fresh {
        albedo = granular(albedo, cup, dusty);
    }
    // Light spreads within snow, so that a low sun leaves no hard shadows in its cups.
    let modelled = mix(0.3, 1.4, smoothstep(0.1, 0.95, abs(dot(normal, frame.light_direction))));
    return Material(albedo * (1.0 + 0.3 * grain.z), drifted.roughness, drifted.slope + grain.xy * modelled);
}

struct Drifted {
    material: Material,
    relief: vec4f,
}

// Snow as it is seen from afar.
fn drifted_snow(point: ShadingPoint, color: vec3f, id: u32, crags: vec4f) -> Drifted {
    var relief = vec4f(crags.xy * DRAPE, 0.0, 0.0);
    let drifts = surfaces[id].crags;
    let shown = saturate(2.0 - point.pixel_metres * DRIFT_PIXELS / drifts.y);
    if shown > 0.0 {
        relief += pattern(point.plane, drifts, point.coarse_shift) * shown;
    }
    let averted = select(0.0, dot(relief.xy, frame.sun_heading), CLOSE_DETAIL > 0u);
    let hollow = saturate(2.0 * averted - 1.1 * relief.w);
    return Drifted(Material(color * mix(vec3f(0.95), HOLLOW_TINT, hollow), surfaces[id].roughness, relief.xy), relief);
}

fn snow_material(point: ShadingPoint, normal: vec3f, color: vec3f, id: u32, crags: vec4f) -> Material {
    let drifted = drifted_snow(point, color, id, crags);
    let relief = drifted.relief;
    var material = drifted.material;
    if CLOSE_DETAIL > 0u && point.nearness > 0.0 {
        material = pitted(material, point, normal, id, relief.w);
    }
    if CLOSE_DETAIL > 1u && !(SEASONAL && id == FRESH_SNOW) {
        material = runnelled(material, point, normal);
    }
    if HAS_ICE && surfaces[id].coarse.z > 0.0 {
        material = glacial(material, point, id, relief);
    } else if CLOSE_DETAIL > 1u && point.distance < GLINT_REACH {
        material = glinting(material, point, normal);
    }
    return material;
}
