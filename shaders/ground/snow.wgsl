// Snow and ice.
#include ground/spot

// The share of the slopes of the rock beneath it that show through.
const DRAPE = 0.08;
// The pixels across their pattern below which drifts fade out.
const DRIFT_PIXELS = 34.0;
// The season's snow has no cups yet, but ripples: its drifts again, this much as large.
const RIPPLES = 0.16;
// What tints old snow where dust has settled on it.
const DUST_TINT = vec3f(0.64, 0.635, 0.6);
// Light comes out of a hollow in snow bluer than it went in.
const HOLLOW_TINT = vec3f(0.66, 0.715, 0.78);
// The grit that melts out of ice and old snow, and the metres over which its specks repeat.
const GRIT_COLOR = vec3f(0.16, 0.15, 0.14);
const GRIT_SPAN = 0.5;
// The share of crystals that mirror the sun toward the eye, their least size, and how far off they show.
const GLINTS = 0.0012;
const CRYSTAL = 0.004;
const GLINT_REACH = 25.0;
const GLINT_ROUGHNESS = 0.2;
// Metres across a slope over which runnels repeat, and how much longer they are down it.
const RUNNEL_SPAN = 41.0;
const RUNNEL_STRETCH = 7.0;

// How much higher snow stands than rock: it lies on ledges and in cracks, and slides off steep facets.
fn snow_advantage(spot: Spot, normal: vec3f, crags: vec4f, rock_height: f32) -> f32 {
    let ledge = bumped(normal, spot.plane, crags.xy).y - normal.y;
    return 0.85 * ledge - 0.35 * (crags.w + rock_height) + dot(spot.fine.rb - 0.5, vec2f(0.5, 0.45));
}

// Turns a few crystals, each about a pixel across, to face between the sun and the eye.
fn glinting(snow: Coat, spot: Spot, normal: vec3f) -> Coat {
    let half_way = normalize(normalize(frame.eye - spot.world) + frame.light_direction);
    let cell = bitcast<vec2u>(vec2i(floor(spot.plane.at / max(exp2(floor(spot.plane.blur)) * 2.0, CRYSTAL))));
    let luck = fract(f32(scramble(cell.x + scramble(cell.y)) >> 8u) / 16777216.0 + half_way.x * 0.05);
    if luck > GLINTS * (1.0 - spot.distance / GLINT_REACH) {
        return snow;
    }
    let gradient = normal - half_way / max(dot(half_way, normal), 0.3);
    let along = vec2f(dot(gradient, spot.plane.u), dot(gradient, spot.plane.v));
    return Coat(snow.albedo, GLINT_ROUGHNESS, along);
}

// Crevasses, and bands of blue ice and of grit between the white crust.
fn glacial(crust: Coat, spot: Spot, id: u32, relief: vec4f) -> Coat {
    let crevasses = pattern(spot.plane, surfaces[id].coarse, spot.coarse_shift * 0.3);
    let clear = smoothstep(0.45, 0.7, 0.5 * spot.broad.a + 0.5 * spot.fine.r - 0.5 * relief.w);
    let blue = saturate(0.25 * clear - 1.5 * crevasses.z);
    let gritty = smoothstep(0.5, 0.75, 0.55 * spot.broad.g + 0.45 * spot.fine.g - 0.35 * relief.w);
    let ice = crust.albedo * mix(vec3f(1.0 + 0.5 * relief.z), surfaces[id].stained.rgb, blue);
    return Coat(mix(ice, GRIT_COLOR, 0.7 * gritty), crust.roughness, crust.slope + crevasses.xy * 0.6);
}

// The share of a pixel that is grit, which the wind leaves on old snow.
fn grit(spot: Spot, dusty: f32) -> f32 {
    let noise = tap(spot.plane, NOISE_LAYER, GRIT_SPAN, vec2f(0.0));
    let specks = smoothstep(0.74, 0.86, noise.g + 0.08 * dusty + 0.25 * (spot.fine.g - 0.5));
    return (0.85 * specks + 0.5 * saturate(0.55 - noise.b)) * spot.nearness;
}

// Melt water grooves old snow down the fall line, and washes dust into the grooves.
fn runnelled(snow: Coat, spot: Spot, normal: vec3f) -> Coat {
    let fall = vec2f(dot(normal, spot.plane.u), dot(normal, spot.plane.v));
    let downhill = drawn_out(spot.plane, fall, RUNNEL_STRETCH, spot.dither);
    let noise = tap(downhill, NOISE_LAYER, RUNNEL_SPAN, vec2f(0.0));
    let steep = smoothstep(0.98, 0.88, normal.y);
    let groove = smoothstep(0.5, 0.7, 0.5 * noise.b + 0.5 * noise.g + 0.5 * (spot.broad.a - 0.5)) * steep;
    let dirt = smoothstep(0.5, 0.72, 0.65 * noise.r + 0.35 * spot.fine.g) * steep;
    let tint = mix(vec3f(1.0), HOLLOW_TINT, 0.55 * groove) * mix(vec3f(1.0), DUST_TINT, 0.5 * dirt);
    let across = fall.yx * vec2f(1.5, -1.5) * (noise.a - 0.5);
    return Coat(snow.albedo * tint, snow.roughness, snow.slope + across);
}

fn snow_coat(spot: Spot, normal: vec3f, color: vec3f, id: u32, crags: vec4f) -> Coat {
    var relief = vec4f(crags.xy * DRAPE, 0.0, 0.0);
    let drifts = surfaces[id].crags;
    let shown = saturate(2.0 - spot.pixel_metres * DRIFT_PIXELS / drifts.y);
    if shown > 0.0 {
        relief += pattern(spot.plane, drifts, spot.coarse_shift) * shown;
    }
    var albedo = color * mix(vec3f(0.95), HOLLOW_TINT, saturate(-1.1 * relief.w));
    let is_fresh = SEASONAL && id == FRESH_SNOW;
    if CLOSE_DETAIL > 0u && spot.nearness > 0.0 {
        let tiling = select(surfaces[id].fine, drifts * vec3f(1.0, RIPPLES, 1.0), is_fresh);
        // Cups are deepest where the sun strikes squarely.
        let melted = 1.0 + 1.2 * smoothstep(0.6, 0.95, dot(normal, frame.light_direction));
        let pitted = 0.7 + 0.7 * smoothstep(0.42, 0.62, spot.fine.r + 0.25 * relief.w);
        let grain = fine_pattern(spot, tiling, spot.fine_shift * 0.5) * (pitted * melted);
        let dusty = smoothstep(0.42, 0.75, spot.fine.a + 0.3 * relief.w) * spot.nearness * f32(!is_fresh);
        albedo *= mix(vec3f(1.0), DUST_TINT, dusty * saturate(0.45 + 1.6 * grain.w)) * (1.0 + 0.3 * grain.z);
        albedo *= mix(vec3f(1.0), HOLLOW_TINT, saturate(-1.6 * grain.w + 1.2 * grain.x));
        if CLOSE_DETAIL > 1u && !is_fresh {
            albedo = mix(albedo, GRIT_COLOR, grit(spot, dusty));
        }
        relief += grain;
    }
    let is_ice = HAS_ICE && surfaces[id].coarse.z > 0.0;
    var coat = Coat(albedo, surfaces[id].roughness, relief.xy);
    if CLOSE_DETAIL > 1u && !is_fresh {
        coat = runnelled(coat, spot, normal);
    }
    if HAS_ICE && is_ice {
        coat = glacial(coat, spot, id, relief);
    } else if CLOSE_DETAIL > 1u && spot.distance < GLINT_REACH {
        coat = glinting(coat, spot, normal);
    }
    return coat;
}
