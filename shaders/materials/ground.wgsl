// The ground. Soil, rock and snow each add their share of a pixel to the G-buffer.
#include ground/own
#include ground/pixel
#include ground/rock
#include ground/snow
#include ground/sward
#include materials/pixel

// What tints turf into the dark soil round an outcrop, and any ground into what snow has just left.
const OUTCROP_RIM = vec3f(0.74, 0.58, 0.52);
const MELTED_TINT = vec3f(0.62, 0.61, 0.6);
// What tints snow at its edge, where it has turned to ice.
const THIN_SNOW = vec3f(0.1, 0.22, 0.36);
// The heights of a tree, in pixels, between which the ground stops standing in for its crown.
const CROWN_PIXELS = vec2f(8.0, 70.0);
const CROWN_TINT = vec3f(1.2, 1.05, 0.85);

struct Ground {
    pixel: GroundPixel,
    layers: Layers,
}

fn ground_at(pixel: vec2f) -> Ground {
    let relative = relative_at(pixel);
    let address = unpack_address(visible_at(pixel));
    var ground = ground_pixel(address, relative, terrain_of(address, frame.eye + relative), pixel_noise(pixel));
    ground.materials.canopy = real_canopy(ground.materials.canopy, shelter_at(relative));
    let layers = textureLoad(layers_texture, vec2i(pixel), 0);
    return Ground(ground, Layers(layers.x, layers.y, layers.z, layers.w));
}

// As trees shrink to specks and thin out, the ground takes on the look of their crowns.
fn under_canopy(ground: Surface, point: ShadingPoint, canopy: f32) -> Surface {
    let tree_pixels = frame.tree_height / point.pixel_metres;
    let crowns = canopy * (1.0 - smoothstep(CROWN_PIXELS.x, CROWN_PIXELS.y, tree_pixels));
    let color = frame.land.canopy_color.rgb * CROWN_TINT * (0.15 + 0.9 * point.fine.b + 0.3 * point.broad.g);
    var shaded = ground;
    shaded.albedo = mix(ground.albedo, color, saturate(crowns * 1.6));
    shaded.lift = frame.tree_height * saturate(crowns * 1.6);
    return shaded;
}

// Adds what happens to any family: wear, wet and shade. `open_sky` is what its own relief leaves open.
fn share_of(ground: Ground, own: Material, open_sky: f32, share: f32) -> GBuffer {
    let pixel = ground.pixel;
    var material = own;
    if HAS_ROADS {
        material = trodden(material, pixel.point, pixel.road, pixel.address.uv, ground.layers.snow);
    }
    if HAS_WATER {
        let dry = smoothstep(0.0, WET_MARGIN, pixel.terrain.shore);
        material.albedo *= mix(WET_ALBEDO, 1.0, dry);
        material.roughness = mix(WET_ROUGHNESS, material.roughness, max(dry, f32(pixel.terrain.shore < -0.02)));
    }
    let normal = bumped(pixel.terrain.normal, pixel.point.plane, material.slope);
    var bare = matt(material.albedo, open_sky, normal, material.roughness);
    bare.inner_light = ground.layers.snow;
    let surface = under_canopy(bare, pixel.point, pixel.materials.canopy);
    let whole = pack_surface(surface, motion_to(vec4f(pixel.relative, 1.0), vec3f(0.0)));
    return GBuffer(saturate(whole.color) * share, whole.shape * share, whole.finish * share, whole.motion * share);
}

#early_depth
@fragment
fn soil(@builtin(position) at: vec4f) -> GBuffer {
    let ground = ground_at(at.xy);
    let pixel = ground.pixel;
    let layers = ground.layers;
    var material = soil_material(pixel.point, pixel.terrain.soil_color, pixel.materials);
    if CLOSE_DETAIL > 0u {
        material = with_sward(material, pixel.point, pixel.terrain, pixel.materials);
    }
    material = with_images(material, pixel.point, pixel.terrain.soil_color, pixel.materials.soil);
    let rim = saturate(4.0 * layers.rock + 2.0 * pixel.terrain.rock_cover) * surfaces[pixel.materials.soil].growth;
    material.albedo *= mix(vec3f(1.0), OUTCROP_RIM, rim) * mix(vec3f(1.0), MELTED_TINT, layers.melt);
    return share_of(ground, material, 1.0, shares_of(layers).x);
}

#early_depth
@fragment
fn rock(@builtin(position) at: vec4f) -> GBuffer {
    let ground = ground_at(at.xy);
    let pixel = ground.pixel;
    let id = pixel.materials.rock;
    let bedded = into_rock(along_beds(pixel.point), pixel.terrain.normal, id);
    let relief = rock_relief(bedded, id, crags(bedded, id));
    var material = rock_material(bedded, pixel.terrain.rock_color, id, relief);
    if CLOSE_DETAIL > 1u {
        material = overgrown(material, pixel.point, pixel.terrain.normal, woodland(pixel.materials));
    }
    material = with_images(material, pixel.point, pixel.terrain.rock_color, id);
    material.albedo *= mix(vec3f(1.0), MELTED_TINT, ground.layers.melt);
    let open_sky = 1.0 + clamp(relief.w, -0.6, 0.2) * 0.7 * (1.0 - surfaces[id].loose);
    return share_of(ground, material, open_sky, shares_of(ground.layers).y);
}

#early_depth
@fragment
fn snow(@builtin(position) at: vec4f) -> GBuffer {
    let ground = ground_at(at.xy);
    let point = ground.pixel.point;
    let terrain = ground.pixel.terrain;
    let id = select(ground.pixel.materials.snow, FRESH_SNOW, terrain.is_fresh);
    let color = terrain.snow_color * mix(vec3f(1.0), THIN_SNOW, (1.0 - ground.layers.depth) * point.nearness);
    let beneath = crags(along_beds(point), ground.pixel.materials.rock);
    let material = with_images(snow_material(point, terrain.normal, color, id, beneath), point, terrain.snow_color, id);
    return share_of(ground, material, 1.0, ground.layers.snow);
}

// A chart, or a bed too deep to be seen.
#early_depth
@fragment
fn plain(@builtin(position) at: vec4f) -> GBuffer {
    let relative = relative_at(at.xy);
    let address = unpack_address(visible_at(at.xy));
    let terrain = terrain_of(address, frame.eye + relative);
    var surface = matt(select(terrain.soil_color, unpack_ink(address.ink), address.ink > 0u), 1.0, terrain.normal, 1.0);
    surface.kind = select(SOLID, CHART, is_chart(address));
    return pack_surface(surface, motion_to(vec4f(relative, 1.0), vec3f(0.0)));
}
