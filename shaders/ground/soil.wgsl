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
        tint *= mix(vec3f(1.0), frame.land.grass, surfaces[material].growth);
    }
    return color * tint * mix(0.4 + 0.6 * broad.a + 0.6 * fine.g, 1.0, surfaces[material].clean);
}

// How thickly grass grows, about 0 to 1. Trees shade it out.
fn growth(materials: MaterialIds, fine: vec4f) -> f32 {
    let light = 1.0 - smoothstep(0.1, 0.6, materials.canopy);
    let vigour = surfaces[materials.soil].growth;
    return vigour * light + (fine.g - 0.5) * (0.3 + 0.7 * light) * saturate(9.0 * vigour);
}

// The shade of trees that the ground is moist enough to make a forest's floor of.
fn woodland(materials: MaterialIds) -> f32 {
    return materials.canopy * saturate(1.0 - 2.0 * surfaces[materials.soil].clean);
}

fn soil_material(point: ShadingPoint, color: vec3f, materials: MaterialIds) -> Material {
    let id = materials.soil;
    var albedo = mottled(color, id, point.broad, point.fine);
    var relief = vec4f(0.0);
    var moss = 0.0;
    if point.pixel_metres < COARSE_SOIL_FAR {
        let shown = saturate(2.0 - 2.0 * point.pixel_metres / COARSE_SOIL_FAR);
        // Growth softens the hummocks that it covers.
        let softened = 1.0 - vec4f(0.3, 0.3, 0.55, 0.0) * surfaces[id].growth;
        relief = pattern(point.plane, surfaces[id].coarse, point.coarse_shift) * softened * shown;
    }
    if point.nearness > 0.0 {
        let worn = growth(materials, point.fine) + 0.15 * (point.dither - 0.5) < WORN_GROWTH;
        let tiling = vec3f(select(surfaces[id].fine.x, surfaces[id].worn_layer, worn), surfaces[id].fine.yz);
        relief += fine_pattern(point, tiling, point.fine_shift);
        let bare = 0.92 * f32(worn) * point.nearness * (1.0 - smoothstep(30.0, 110.0, point.distance));
        let wooded = smoothstep(0.2, 0.5, materials.canopy);
        let earth = luminance(albedo) * mix(BARE_EARTH, NEEDLES, wooded);
        albedo = mix(albedo, earth, bare * (1.0 - surfaces[id].clean));
        moss = bare * smoothstep(0.15, 0.4, woodland(materials));
        if CLOSE_DETAIL > 0u && !worn {
            // Between the blades, turf is in their shade.
            let thatched = saturate(1.0 - point.distance / (0.4 * COVER_REACH));
            albedo *= mix(vec3f(1.0), THATCH, thatched);
            relief.z *= 1.0 + 0.7 * thatched;
        }
    }
    var material = Material(albedo * max(1.0 + relief.z, 0.15), surfaces[id].roughness, relief.xy);
    if CLOSE_DETAIL > 0u && moss > 0.0 {
        material = with_moss(material, point, mossiness(point.fine), moss);
    }
    return material;
}
