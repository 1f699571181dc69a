// Turf, earth, sand and litter.
#include ground/mottled
#include ground/swatches

// What tints turf in the shade of its own blades, and where they are too far off to be drawn.
const THATCH = vec3f(0.6, 0.55, 0.5);
const SWARD = vec3f(0.88, 0.78, 0.82);
// The growth below which turf is worn through, and above which its blades hide it.
const WORN_GROWTH = 0.35;
const THICK_GROWTH = 0.7;

// The shade of trees that the ground is moist enough to make a forest's floor of.
fn woodland(materials: MaterialIds) -> f32 {
    return materials.canopy * saturate(1.0 - 2.0 * surfaces[materials.soil].clean);
}

// The swatch that lies bare in place of turf, or a negative number. `rim` is 1 beside a rock or a trail.
fn bare_swatch(point: ShadingPoint, materials: MaterialIds, rim: f32) -> f32 {
    let frayed = fraying(point);
    let vigour = surfaces[materials.soil].growth;
    if woodland(materials) + 0.5 * (point.fine.g - 0.5) + 0.4 * frayed > 0.36 {
        return select(frame.land.litter, frame.land.moss, point.fine.b + point.fine.a + 0.7 * frayed > 1.12);
    }
    let growth = vigour * (1.0 - 0.6 * rim) + point.fine.g - 0.5 + 0.8 * frayed;
    return select(-1.0, surfaces[materials.soil].worn, vigour > WORN_GROWTH && growth < WORN_GROWTH);
}

fn soil_material(point: ShadingPoint, terrain: TerrainSample, materials: MaterialIds) -> Material {
    let id = materials.soil;
    var albedo = mottled(terrain.soil_color, id, point.broad, point.fine);
    var tilings = tilings_of(point, id);
    // Surf wipes the beach smooth.
    let wiped = fading(0.4, 1.1, terrain.shore) * f32(is_by_surf(point, terrain.shore));
    tilings[1].z *= 1.0 - 0.9 * wiped;
    tilings[2].z *= 1.0 - 0.6 * wiped;
    let drowned = fading(-0.2, 0.0, terrain.shore);
    let among_blades = saturate(1.0 - point.distance / (0.55 * COVER_REACH));
    albedo *= mix(vec3f(1.0), mix(SWARD, THATCH, among_blades), surfaces[id].growth);
    // Where real blades stand on it, nothing can be seen of its own relief.
    var turf = point;
    turf.relief = select(1.0, saturate(point.distance / (0.4 * COVER_REACH) - 1.0), surfaces[id].growth > THICK_GROWTH);
    if point.nearness > 0.0 {
        let bare = bare_swatch(point, materials, saturate(2.0 * terrain.rock_cover) + 3.0 * drowned);
        if bare >= 0.0 {
            // It has its own colour, until the undergrowth hides it.
            let shown = point.nearness * (1.0 - 0.7 * smoothstep(0.4, 1.5, point.distance / COVER_REACH));
            albedo = mix(albedo, swatches[u32(bare)].color * (0.6 + 0.8 * point.fine.r), shown);
            tilings[2] = vec4f(bare, 1.0, 1.0, 0.0);
            turf.relief = 1.0;
        }
    }
    var soil = with_swatches(smooth_material(albedo, surfaces[id].roughness), turf, tilings);
    // A material is as green as its plants. Where those are drawn, the earth and stones among them are not.
    let unhidden = max(saturate(1.3 - point.distance / COVER_REACH), 0.7 - surfaces[id].growth);
    let earthen = max((1.0 - soil.leafy) * unhidden, drowned) * f32(surfaces[id].growth > 0.1);
    soil.leafy *= 1.0 - drowned;
    soil.albedo.g -= earthen * max(soil.albedo.g - mix(soil.albedo.r, soil.albedo.b, 0.38), 0.0);
    return soil;
}
