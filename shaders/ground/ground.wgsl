// The look of the ground at one pixel: soil, rock over it and snow over both, interlocked by their relief.
#include common/gbuffer
#include ground/own
#include ground/rock
#include ground/snow
#include ground/sward
#include ground/ways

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

fn is_wall(address: TerrainAddress) -> bool {
    return HAS_MIST_SEA && address.wall > 0u;
}

// The ground at an address, or the rock of a wall.
fn terrain_of(address: TerrainAddress, world: vec3f) -> TerrainSample {
    var terrain = terrain_at(address.uv, world);
    if is_wall(address) {
        let side = address.wall - 1u;
        let axis = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), (side & 1u) == 1u);
        let color = land.wall_color.rgb;
        let normal = axis * sign(f32(side) - 1.5);
        terrain = TerrainSample(color, WET_MARGIN, color, 1.0, color, 0.0, normal, false);
    }
    return terrain;
}

// From afar, mingled materials are blended.
fn materials_of(address: TerrainAddress, spot: Spot) -> Materials {
    let sorted = sorting(spot.fine);
    let patches = sorted.zw + 0.1 * (spot.dither - 0.5) * (1.0 - spot.nearness);
    let chance = mix(fract(spot.dither * vec2f(2.0, 7.0)), sorted.xy, spot.nearness);
    var materials = materials_at(address.uv, vec4f(chance, patches));
    if is_wall(address) {
        materials = Materials(WALL_MATERIAL, WALL_MATERIAL, WALL_MATERIAL, 0.0);
    }
    return materials;
}

// As trees shrink to specks and thin out, the ground takes on the look of their crowns.
fn under_canopy(ground: GBufferSample, spot: Spot, canopy: f32, shelter: Shelter) -> GBufferSample {
    let tree_pixels = frame.tree_height / spot.pixel_metres;
    let crowns = canopy * (1.0 - smoothstep(CROWN_PIXELS.x, CROWN_PIXELS.y, tree_pixels));
    let color = land.canopy_color.rgb * CROWN_TINT * (0.15 + 0.9 * spot.fine.b + 0.3 * spot.broad.g);
    var shaded = ground;
    shaded.albedo = mix(ground.albedo, color, saturate(crowns * 1.6));
    shaded.open_sky *= sky_through(canopy * (1.0 - crowns), shelter);
    return shaded;
}

struct Layered {
    coat: Coat,
    // The share of the sky that the rock's own relief leaves open, and how much of it is snow.
    open_sky: f32,
    snow: f32,
}

fn under_snow(ground: Coat, spot: Spot, terrain: TerrainSample, own: u32, crags: vec4f, advantage: f32)
    -> Layered {
    let depth = interlock(spot, terrain.snow_cover, advantage);
    let snow = saturate(0.5 + (depth - 0.5) * (1.0 + SNOW_EDGE * spot.nearness));
    var under = ground;
    var color = terrain.snow_color;
    if FINE_GROUND {
        let melt = interlock(spot, terrain.snow_cover, advantage + MELTED_RIM) * spot.nearness;
        under.albedo *= mix(vec3f(1.0), MELTED_TINT, melt);
        color *= mix(vec3f(1.0), THIN_SNOW, (1.0 - depth) * spot.nearness);
    }
    let id = select(own, FRESH_SNOW, terrain.is_fresh);
    let lying = finished(snow_coat(spot, terrain.normal, color, id, crags), spot, terrain.snow_color, id);
    return Layered(mix_coats(under, lying, snow), 1.0, snow);
}

fn layered(spot: Spot, terrain: TerrainSample, materials: Materials) -> Layered {
    var coat: Coat;
    var open_sky = 1.0;
    var snow = 0.0;
    if terrain.rock_cover < 1.0 {
        var soil = soil_coat(spot, terrain.soil_color, materials);
        if IS_LARGE_WORLD && CLOSE_DETAIL > 0u {
            soil = with_sward(soil, spot, terrain, materials);
        }
        coat = finished(soil, spot, terrain.soil_color, materials.soil);
    }
    if terrain.rock_cover > 0.0 || terrain.snow_cover > 0.0 {
        let bedded = into_rock(along_beds(spot), terrain.normal, materials.rock);
        let crags = crags(bedded, materials.rock);
        let relief = rock_relief(bedded, materials.rock, crags);
        let rock = interlock(spot, terrain.rock_cover, relief.w * 0.9 + (spot.fine.a - 0.5) * 0.7);
        var bare = rock_coat(bedded, terrain.rock_color, materials.rock, relief);
        if CLOSE_DETAIL > 1u {
            bare = overgrown(bare, spot, terrain.normal, woodland(materials));
        }
        coat = mix_coats(coat, finished(bare, spot, terrain.rock_color, materials.rock), rock);
        if FINE_GROUND {
            let rim = saturate((4.0 * rock + 2.0 * terrain.rock_cover) * (1.0 - rock));
            coat.albedo *= mix(vec3f(1.0), OUTCROP_RIM, rim * surfaces[materials.soil].growth);
        }
        let loose = surfaces[materials.rock].loose;
        var bedrock = terrain.rock_cover * (1.0 - loose);
        if terrain.snow_cover > 0.0 {
            let advantage = snow_advantage(spot, terrain.normal, crags, relief.w * (1.0 - 0.75 * loose));
            let covered = under_snow(coat, spot, terrain, materials.snow, crags, advantage);
            coat = covered.coat;
            snow = covered.snow;
            bedrock *= 1.0 - snow;
        }
        open_sky *= 1.0 + clamp(relief.w, -0.6, 0.2) * 0.7 * bedrock;
    }
    return Layered(coat, open_sky, snow);
}

fn ground_sample(address: TerrainAddress, terrain: TerrainSample, relative: vec3f, dither: f32)
    -> GBufferSample {
    let spot = spot_at(relative, terrain.normal, dither);
    let shelter = shelter_at(relative);
    var materials = materials_of(address, spot);
    materials.canopy = real_canopy(materials.canopy, shelter);
    var way = Way(0.0, WAY_REACH, 0.0, 0.0, 0.0);
    if HAS_WAYS && spot.nearness > 0.0 && !is_wall(address) {
        way = way_at(address.uv, spot.world.xz);
    }
    let layers = layered(spot, with_way(terrain, way, spot.nearness), materials);
    var coat = layers.coat;
    if HAS_WAYS {
        coat = trodden(coat, spot, way, address.uv, layers.snow);
    }
    let open_sky = address.open_sky * layers.open_sky;
    var albedo = coat.albedo;
    if HAS_WATER {
        albedo *= mix(WET_ALBEDO, 1.0, smoothstep(0.0, WET_MARGIN, terrain.shore));
    }
    let normal = bumped(terrain.normal, spot.plane, coat.slope);
    let ground = GBufferSample(albedo, open_sky, normal, SOLID, coat.roughness);
    return under_canopy(ground, spot, materials.canopy, shelter);
}
