// Turf, earth and litter.
#include ground/moss

// What tints the brightness of turf into the earth under it, into fallen needles, and into the thatch among
// its roots.
const BARE_EARTH = vec3f(0.8, 0.54, 0.27);
const NEEDLES = vec3f(0.6, 0.39, 0.22);
const THATCH = vec3f(0.54, 0.48, 0.45);
// The growth below which turf is worn through.
const WORN_GROWTH = 0.35;
// The metres that a pixel covers from where the coarse pattern is skipped.
const COARSE_SOIL_FAR = select(0.4, 2.0, CLOSE_DETAIL > 1u);

// Broad patches of lighter, drier and darker growth and of heath, shared by the ground and its grass.
fn mottled(color: vec3f, material: u32, broad: vec4f, fine: vec4f) -> vec3f {
    let dryness = (broad.g - 0.5) * 0.9 + (fine.r - 0.5) * 0.5;
    let heath = smoothstep(0.5, 0.58, 0.5 * broad.g + 0.2 * broad.r + 0.3 * fine.b);
    var tint = 1.0 + dryness * surfaces[material].drying.rgb - heath * surfaces[material].heath;
    if SEASONAL {
        tint *= mix(vec3f(1.0), land.grass, surfaces[material].growth);
    }
    return color * tint * mix(0.4 + 0.6 * broad.a + 0.6 * fine.g, 1.0, surfaces[material].clean);
}

// How thickly grass grows, about 0 to 1. Trees shade it out.
fn growth(materials: Materials, fine: vec4f) -> f32 {
    let light = 1.0 - smoothstep(0.1, 0.6, materials.canopy);
    let vigour = surfaces[materials.soil].growth;
    return vigour * light + (fine.g - 0.5) * (0.3 + 0.7 * light) * saturate(9.0 * vigour);
}

// The shade of trees that the ground is moist enough to make a forest's floor of.
fn woodland(materials: Materials) -> f32 {
    return materials.canopy * saturate(1.0 - 2.0 * surfaces[materials.soil].clean);
}

fn soil_coat(spot: Spot, color: vec3f, materials: Materials) -> Coat {
    let id = materials.soil;
    var albedo = mottled(color, id, spot.broad, spot.fine);
    var relief = vec4f(0.0);
    var moss = 0.0;
    if spot.pixel_metres < COARSE_SOIL_FAR {
        let shown = saturate(2.0 - 2.0 * spot.pixel_metres / COARSE_SOIL_FAR);
        // Growth softens the hummocks that it covers.
        let softened = 1.0 - vec4f(0.3, 0.3, 0.55, 0.0) * surfaces[id].growth;
        relief = pattern(spot.plane, surfaces[id].coarse, spot.coarse_shift) * softened * shown;
    }
    if spot.nearness > 0.0 {
        let worn = growth(materials, spot.fine) + 0.15 * (spot.dither - 0.5) < WORN_GROWTH;
        let tiling = vec3f(select(surfaces[id].fine.x, surfaces[id].worn_layer, worn), surfaces[id].fine.yz);
        relief += fine_pattern(spot, tiling, spot.fine_shift);
        let bare = 0.92 * f32(worn) * spot.nearness * (1.0 - smoothstep(30.0, 110.0, spot.distance));
        let wooded = smoothstep(0.2, 0.5, materials.canopy);
        let earth = luminance(albedo) * mix(BARE_EARTH, NEEDLES, wooded);
        albedo = mix(albedo, earth, bare * (1.0 - surfaces[id].clean));
        moss = bare * smoothstep(0.15, 0.4, woodland(materials));
        if FINE_GROUND && !worn {
            // Between the blades, turf is in their shade.
            let thatched = saturate(1.0 - spot.distance / (0.4 * GRASS_REACH));
            albedo *= mix(vec3f(1.0), THATCH, thatched);
            relief.z *= 1.0 + 0.7 * thatched;
        }
    }
    var coat = Coat(albedo * max(1.0 + relief.z, 0.15), surfaces[id].roughness, relief.xy);
    if FINE_GROUND && moss > 0.0 {
        coat = with_moss(coat, spot, mossiness(spot.fine), moss);
    }
    return coat;
}
