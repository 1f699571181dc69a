// The ground. Soil, rock and snow each add their share of a pixel to the G-buffer.
#include ground/footprints
#include ground/own
#include ground/pixel
#include ground/rock
#include ground/snow
#include ground/soil
#include ground/wear
#include materials/pixel

// What tints the damp ground under a lip of snow or turf.
const UNDER_LIP = vec3f(0.6, 0.55, 0.52);
// What tints snow at its edge, where it has turned to ice.
const THIN_SNOW = vec3f(0.4, 0.44, 0.48);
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

// Surf wets the beach far higher than a lake does its bank, and leaves it shining as it draws back.
fn wetted(dry: Material, point: ShadingPoint, shore: f32) -> Material {
    let is_beach = is_by_surf(point, shore);
    let margin = select(WET_MARGIN, 0.2 + 0.7 * point.fine.r, is_beach);
    let wet = fading(0.75 * margin, margin, shore);
    let shine = fading(0.2 * margin, 0.6 * margin, shore) * f32(shore > select(-0.02, -0.25, is_beach));
    var out = dry;
    out.albedo *= mix(1.0, WET_ALBEDO, wet);
    out.roughness = mix(dry.roughness, select(WET_ROUGHNESS, 0.1, is_beach), shine);
    return out;
}

// Adds what happens to any family: wear, wet and shade.
fn share_of(ground: Ground, own: Material, share: f32) -> GBuffer {
    let pixel = ground.pixel;
    var material = own;
    let overhung = ground.layers.lip * (1.0 - ground.layers.snow);
    material.albedo *= mix(vec3f(1.0), UNDER_LIP, overhung);
    material.open_sky *= 1.0 - 0.4 * overhung;
    material.sunlit *= 1.0 - 0.3 * overhung;
    if HAS_ROADS {
        material = trodden(material, pixel.point, pixel.road, pixel.address.uv, ground.layers.snow);
    }
    if HAS_WATER {
        material = wetted(material, pixel.point, pixel.terrain.shore);
    }
    let normal = bumped(uneven(pixel.terrain.normal, pixel.relative), pixel.point.plane, material.slope);
    var bare = matt(min(material.albedo, vec3f(0.95)), material.open_sky, normal, material.roughness);
    bare.sunlit = material.sunlit;
    bare.inner_light = ground.layers.snow;
    // The pictures of blades are lit as the blades are. Farther off, the lie of the land counts for more.
    let leafy = material.leafy * mix(1.0, 0.2, saturate(pixel.point.distance / (4.0 * COVER_REACH)));
    bare.kind = select(SOLID, LEAF, leafy > fract(pixel.point.dither * 11.0));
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
    var material = soil_material(pixel.point, pixel.terrain, pixel.materials);
    material = with_images(material, pixel.point, pixel.terrain.soil_color, pixel.materials.soil);
    return share_of(ground, printed(material, pixel.point, pixel.materials.soil), shares_of(layers).x);
}

#early_depth
@fragment
fn rock(@builtin(position) at: vec4f) -> GBuffer {
    let ground = ground_at(at.xy);
    let pixel = ground.pixel;
    let id = pixel.materials.rock;
    let tilings = rock_tilings(pixel.point, id, select(pixel.terrain.shore, 9.0, pixel.road.bare > 0.0));
    var material = rock_material(pixel.point, pixel.terrain.rock_color, id, tilings);
    material = overgrown(material, pixel.point, woodland(pixel.materials) * (1.0 - pixel.road.bare));
    material = with_images(material, pixel.point, pixel.terrain.rock_color, id);
    return share_of(ground, material, shares_of(ground.layers).y);
}

#early_depth
@fragment
fn snow(@builtin(position) at: vec4f) -> GBuffer {
    let ground = ground_at(at.xy);
    let point = ground.pixel.point;
    let terrain = ground.pixel.terrain;
    let id = select(ground.pixel.materials.snow, FRESH_SNOW, terrain.is_fresh);
    let color = terrain.snow_color * mix(vec3f(1.0), THIN_SNOW, (1.0 - ground.layers.depth) * point.nearness);
    let snow = snow_material(point, color, id, (1.0 - terrain.snow_cover) * 1.5 * point.nearness);
    return share_of(ground, printed(with_images(snow, point, terrain.snow_color, id), point, id), ground.layers.snow);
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
