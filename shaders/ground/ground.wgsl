// The look of the ground at one pixel: soil, rock over it and snow over both, interlocked by their relief.
#include common/gbuffer
#include common/visibility
#include ground/own
#include ground/rock
#include ground/snow
#include ground/sward
#include ground/roads

// What tints turf into the dark soil round an outcrop.
const OUTCROP_RIM = vec3f(0.74, 0.58, 0.52);
// The heights of a tree, in pixels, between which the ground stops standing in for its crown.
const CROWN_PIXELS = vec2f(8.0, 70.0);
const CROWN_TINT = vec3f(1.2, 1.05, 0.85);
// The ground is wet and dead where snow would lie with this much more advantage.
const MELTED_RIM = 0.22;
const MELTED_TINT = vec3f(0.62, 0.61, 0.6);
// How much sharper snow's edge is from near, and what tints it there, where it has turned to ice.
const SNOW_EDGE = 9.0;
const THIN_SNOW = vec3f(0.1, 0.22, 0.36);

fn is_wall(address: GroundAddress) -> bool {
    return HAS_MIST_SEA && address.wall > 0u;
}

// The ground at an address, or the rock of a wall.
fn terrain_of(address: GroundAddress, world: vec3f) -> TerrainSample {
    var terrain = terrain_at(address.uv, world);
    if is_wall(address) {
        let side = address.wall - 1u;
        let axis = select(EAST, SOUTH, (side & 1u) == 1u);
        let color = frame.land.wall_color.rgb;
        let normal = axis * sign(f32(side) - 1.5);
        terrain = TerrainSample(color, WET_MARGIN, color, 1.0, color, 0.0, normal, false);
    }
    return terrain;
}

// From afar, mingled materials are blended.
fn materials_of(address: GroundAddress, point: ShadingPoint) -> MaterialIds {
    let sorted = sorting(point.fine);
    let patches = sorted.zw + 0.1 * (point.dither - 0.5) * (1.0 - point.nearness);
    let chance = mix(fract(point.dither * vec2f(2.0, 7.0)), sorted.xy, point.nearness);
    var materials = materials_at(address.uv, vec4f(chance, patches));
    if is_wall(address) {
        materials = MaterialIds(WALL_MATERIAL, WALL_MATERIAL, WALL_MATERIAL, 0.0);
    }
    return materials;
}

// As trees shrink to specks and thin out, the ground takes on the look of their crowns.
fn under_canopy(ground: Surface, point: ShadingPoint, canopy: f32, shelter: Shelter) -> Surface {
    let tree_pixels = frame.tree_height / point.pixel_metres;
    let crowns = canopy * (1.0 - smoothstep(CROWN_PIXELS.x, CROWN_PIXELS.y, tree_pixels));
    let color = frame.land.canopy_color.rgb * CROWN_TINT * (0.15 + 0.9 * point.fine.b + 0.3 * point.broad.g);
    var shaded = ground;
    shaded.albedo = mix(ground.albedo, color, saturate(crowns * 1.6));
    shaded.open_sky *= sky_through(canopy * (1.0 - crowns), shelter);
    return shaded;
}

struct Layered {
    material: Material,
    // The share of the sky that the rock's own relief leaves open, and how much of it is snow.
    open_sky: f32,
    snow: f32,
}

fn under_snow(ground: Material, point: ShadingPoint, terrain: TerrainSample, own: u32, crags: vec4f, advantage: f32)
    -> Layered {
    let depth = interlock(point, terrain.snow_cover, advantage);
    let snow = saturate(0.5 + (depth - 0.5) * (1.0 + SNOW_EDGE * point.nearness));
    var under = ground;
    var color = terrain.snow_color;
    if CLOSE_DETAIL > 0u {
        let melt = interlock(point, terrain.snow_cover, advantage + MELTED_RIM) * point.nearness;
        under.albedo *= mix(vec3f(1.0), MELTED_TINT, melt);
        color *= mix(vec3f(1.0), THIN_SNOW, (1.0 - depth) * point.nearness);
    }
    let id = select(own, FRESH_SNOW, terrain.is_fresh);
    let lying = with_images(snow_material(point, terrain.normal, color, id, crags), point, terrain.snow_color, id);
    return Layered(mix_materials(under, lying, snow), 1.0, snow);
}

fn layered(point: ShadingPoint, terrain: TerrainSample, materials: MaterialIds) -> Layered {
    var material: Material;
    var open_sky = 1.0;
    var snow = 0.0;
    if terrain.rock_cover < 1.0 {
        var soil = soil_material(point, terrain.soil_color, materials);
        if CLOSE_DETAIL > 0u {
            soil = with_sward(soil, point, terrain, materials);
        }
        material = with_images(soil, point, terrain.soil_color, materials.soil);
    }
    if terrain.rock_cover > 0.0 || terrain.snow_cover > 0.0 {
        let bedded = into_rock(along_beds(point), terrain.normal, materials.rock);
        let crags = crags(bedded, materials.rock);
        let relief = rock_relief(bedded, materials.rock, crags);
        let rock = interlock(point, terrain.rock_cover, relief.w * 0.9 + (point.fine.a - 0.5) * 0.7);
        var bare = rock_material(bedded, terrain.rock_color, materials.rock, relief);
        if CLOSE_DETAIL > 1u {
            bare = overgrown(bare, point, terrain.normal, woodland(materials));
        }
        material = mix_materials(material, with_images(bare, point, terrain.rock_color, materials.rock), rock);
        if CLOSE_DETAIL > 0u {
            let rim = saturate((4.0 * rock + 2.0 * terrain.rock_cover) * (1.0 - rock));
            material.albedo *= mix(vec3f(1.0), OUTCROP_RIM, rim * surfaces[materials.soil].growth);
        }
        let loose = surfaces[materials.rock].loose;
        var bedrock = terrain.rock_cover * (1.0 - loose);
        if terrain.snow_cover > 0.0 {
            let advantage = snow_advantage(point, terrain.normal, crags, relief.w * (1.0 - 0.75 * loose));
            let covered = under_snow(material, point, terrain, materials.snow, crags, advantage);
            material = covered.material;
            snow = covered.snow;
            bedrock *= 1.0 - snow;
        }
        open_sky *= 1.0 + clamp(relief.w, -0.6, 0.2) * 0.7 * bedrock;
    }
    return Layered(material, open_sky, snow);
}

fn ground_surface(address: GroundAddress, terrain: TerrainSample, relative: vec3f, dither: f32)
    -> Surface {
    let point = point_at(relative, terrain.normal, dither);
    let shelter = shelter_at(relative);
    var materials = materials_of(address, point);
    materials.canopy = real_canopy(materials.canopy, shelter);
    var road = Road(0.0, ROAD_REACH, 0.0, 0.0, 0.0);
    if HAS_ROADS && point.nearness > 0.0 && !is_wall(address) {
        road = road_at(address.uv, point.world.xz);
    }
    let layers = layered(point, with_road(terrain, road, point.nearness), materials);
    var material = layers.material;
    if HAS_ROADS {
        material = trodden(material, point, road, address.uv, layers.snow);
    }
    let open_sky = relief_at(point.world.xz).open_sky * layers.open_sky;
    var albedo = material.albedo;
    if HAS_WATER {
        albedo *= mix(WET_ALBEDO, 1.0, smoothstep(0.0, WET_MARGIN, terrain.shore));
    }
    let normal = bumped(terrain.normal, point.plane, material.slope);
    let ground = matt(albedo, open_sky, normal, material.roughness);
    return under_canopy(ground, point, materials.canopy, shelter);
}
