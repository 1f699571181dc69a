// Stands in for what grows and lies on soil, from where the real plants and stones give out.
#include ground/soil

// The metres that a pixel covers from where none of it can be made out.
const SWARD_FAR = 1.6;
// Of the ferns and bilberry under trees, and the metres over which their clumps repeat.
const UNDERGROWTH_COLOR = vec3f(0.036, 0.06, 0.018);
const CLUMP_SPAN = 7.3;
// Metres of height between the steps that creep and hooves cut in steep turf, and what tints their risers.
const TERRACETTE = 0.95;
const RISER_TINT = vec3f(0.66, 0.56, 0.5);
// What tints mats of dwarf shrubs, and the metres over which they and stray stones repeat.
const MAT_TINT = vec3f(0.42, 0.48, 0.46);
const MAT_SPAN = 83.0;
const STRAY_SPAN = 47.0;

fn undergrowth(soil: Coat, spot: Spot, materials: Materials, shown: f32) -> Coat {
    let clumps = tap(spot.plane, NOISE_LAYER, CLUMP_SPAN, vec2f(0.0));
    let thick = smoothstep(0.38, 0.52, 0.5 * spot.fine.a + 0.5 * clumps.r);
    let color = UNDERGROWTH_COLOR * land.grass * max(3.4 * clumps.g - 0.7, 0.2);
    let leaves = Coat(color, 1.0, 2.5 * (clumps.ab - 0.5));
    return mix_coats(soil, leaves, thick * shown * smoothstep(0.1, 0.4, woodland(materials)));
}

fn terracettes(turf: Coat, spot: Spot, normal: vec3f, shown: f32) -> Coat {
    let steps = (spot.world.y + 2.6 * spot.fine.r + 0.9 * spot.fine.b + 9.0 * spot.broad.b) / TERRACETTE;
    let steep = smoothstep(0.9, 0.82, normal.y) * smoothstep(0.42, 0.56, spot.broad.a);
    let depth = shown * steep * saturate(1.5 - 3.0 * spot.pixel_metres / TERRACETTE);
    let riser = smoothstep(0.2, 0.9, sin(2.0 * PI * steps) + 3.0 * (spot.fine.g - 0.5)) * depth;
    let fall = vec2f(dot(normal, spot.plane.u), dot(normal, spot.plane.v));
    let tint = mix(vec3f(1.0 + 0.1 * depth), RISER_TINT, riser);
    return Coat(turf.albedo * tint, turf.roughness, turf.slope + fall * (0.25 * depth - 0.8 * riser));
}

fn speckled(turf: Coat, spot: Spot, stone: vec3f, shown: f32) -> Coat {
    let mats = tap(spot.plane, NOISE_LAYER, MAT_SPAN, vec2f(0.0));
    let mat = smoothstep(0.57, 0.6, 0.55 * mats.b + 0.45 * mats.g + 0.5 * (spot.broad.r - 0.5));
    let shrubs = Coat(turf.albedo * MAT_TINT * (2.0 * spot.fine.g), 1.0, 3.0 * (spot.fine.gb - 0.5));
    let strays = tap(spot.plane, NOISE_LAYER, STRAY_SPAN, vec2f(0.0));
    let stray = smoothstep(0.7, 0.73, strays.g + 0.35 * (mats.r - 0.5) + 0.4 * (spot.broad.b - 0.5));
    let stones = Coat(stone * (0.4 + strays.a), 0.9, 3.0 * (spot.fine.gb - 0.5));
    return mix_coats(mix_coats(turf, shrubs, mat * shown), stones, stray * shown);
}

// Knolls and hollows, which are drier and lusher.
fn rolling(soil: Coat, spot: Spot, id: u32) -> Coat {
    let knolls = pattern(spot.plane, surfaces[id].crags, spot.coarse_shift);
    let far = smoothstep(0.25 * GRASS_REACH, 2.0 * GRASS_REACH, spot.distance);
    let tint = 1.0 + far * (0.7 * knolls.z + 0.6 * knolls.w * surfaces[id].drying.rgb);
    return Coat(soil.albedo * tint, soil.roughness, soil.slope + knolls.xy);
}

fn with_sward(level: Coat, spot: Spot, terrain: TerrainSample, materials: Materials) -> Coat {
    let soil = rolling(level, spot, materials.soil);
    let beyond = smoothstep(0.25 * GRASS_REACH, 0.8 * GRASS_REACH, spot.distance);
    let shown = beyond * saturate(2.0 - 2.0 * spot.pixel_metres / SWARD_FAR);
    if shown == 0.0 {
        return soil;
    }
    let grassy = shown * smoothstep(0.5, 0.9, surfaces[materials.soil].growth);
    let turf = speckled(terracettes(soil, spot, terrain.normal, grassy), spot, terrain.rock_color, grassy);
    return undergrowth(turf, spot, materials, shown);
}
