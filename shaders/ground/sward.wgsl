// Stands in for what grows and lies on soil, from where the real plants and stones give out.
#include ground/soil

// The metres that a pixel covers from where none of it can be made out.
const SWARD_FAR = 1.6;
// Of the ferns and bilberry under trees, and the metres over which their clumps repeat.
const UNDERGROWTH_COLOR = vec3f(0.036, 0.06, 0.018);
const CLUMP_SPAN = 7.3;
// What tints mats of dwarf shrubs, and the metres over which they and stray stones repeat.
const MAT_TINT = vec3f(0.58, 0.62, 0.58);
const MAT_SPAN = 83.0;
const STRAY_SPAN = 47.0;
// The metres over which far tufts repeat, how much longer they are away from the eye, and what tints them.
const TUFT_SPAN = 19.0;
const TUFT_STRETCH = 3.2;
const SWARD_TINT = vec3f(0.62, 0.66, 0.5);
// How far they slope toward the sun.
const SUNWARD_TUFTS = 0.42;

fn undergrowth(soil: Material, point: ShadingPoint, materials: MaterialIds, shown: f32) -> Material {
    let clumps = mottling(point.plane, CLUMP_SPAN);
    let thick = smoothstep(0.38, 0.52, 0.5 * point.fine.a + 0.5 * clumps.r);
    let color = UNDERGROWTH_COLOR * frame.land.grass * max(3.4 * clumps.g - 0.7, 0.2);
    let leaves = Material(color, 1.0, 2.5 * (clumps.ab - 0.5));
    return mix_materials(soil, leaves, thick * shown * smoothstep(0.1, 0.4, woodland(materials)));
}

fn speckled(turf: Material, point: ShadingPoint, stone: vec3f, shown: f32) -> Material {
    let mats = mottling(point.plane, MAT_SPAN);
    let mat = smoothstep(0.56, 0.62, 0.7 * mats.r + 0.3 * mats.g + 0.5 * (point.broad.r - 0.5));
    let shrubs = Material(turf.albedo * MAT_TINT * (2.0 * point.fine.g), 1.0, 3.0 * (point.fine.gb - 0.5));
    let strays = mottling(point.plane, STRAY_SPAN);
    let stray = smoothstep(0.7, 0.73, strays.g + 0.35 * (mats.r - 0.5) + 0.4 * (point.broad.b - 0.5));
    let stones = Material(stone * (0.4 + strays.a), 0.9, 3.0 * (point.fine.gb - 0.5));
    return mix_materials(mix_materials(turf, shrubs, mat * shown), stones, stray * shown);
}

// Seen aslant, turf shows the sides of its tufts, which hide the ground's own patches. The noise for them is
// drawn out away from the eye, so that they look round.
fn tufted(turf: Material, point: ShadingPoint, color: vec3f, aslant: f32) -> Material {
    let onto = mat2x3f(point.plane.u, point.plane.v);
    let plane = drawn_out(point.plane, (point.world - frame.eye) * onto, TUFT_STRETCH, point.dither);
    let tufts = mottling(plane, TUFT_SPAN);
    let stalks = mottling(plane, 0.37 * TUFT_SPAN);
    let albedo = color * SWARD_TINT * max(2.4 * tufts.g + 3.4 * stalks.g - 1.9, 0.2);
    // They also catch a sun that only grazes the ground.
    let slope = 0.5 * turf.slope - SUNWARD_TUFTS * (frame.light_direction * onto);
    return mix_materials(turf, Material(albedo, turf.roughness, slope), aslant);
}

// Knolls and hollows, which are drier and lusher.
fn rolling(soil: Material, point: ShadingPoint, id: u32) -> Material {
    let knolls = pattern(point.plane, surfaces[id].crags, point.coarse_shift);
    let far = smoothstep(0.25 * COVER_REACH, 2.0 * COVER_REACH, point.distance);
    let tint = 1.0 + far * (0.7 * knolls.z + 0.6 * knolls.w * surfaces[id].drying.rgb);
    return Material(soil.albedo * tint, soil.roughness, soil.slope + knolls.xy);
}

fn with_sward(level: Material, point: ShadingPoint, terrain: TerrainSample, materials: MaterialIds) -> Material {
    let soil = rolling(level, point, materials.soil);
    let beyond = smoothstep(0.25 * COVER_REACH, 0.8 * COVER_REACH, point.distance);
    let shown = beyond * saturate(2.0 - 2.0 * point.pixel_metres / SWARD_FAR);
    let grassy = beyond * smoothstep(0.4, 0.9, surfaces[materials.soil].growth);
    var turf = soil;
    if shown > 0.0 {
        turf = speckled(soil, point, terrain.rock_color, grassy * shown);
    }
    let facing = dot(frame.eye - point.world, terrain.normal) / point.distance;
    let aslant = grassy * (0.5 + 0.5 * shown) * mix(0.8, 0.5, smoothstep(0.2, 0.7, facing));
    let color = mottled(terrain.soil_color, materials.soil, point.broad, vec4f(0.5));
    return undergrowth(tufted(turf, point, color, aslant), point, materials, shown);
}
