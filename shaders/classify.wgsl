// Decides which materials each pixel needs, and writes that as a depth, which the materials are tested against.
// For the ground it also decides how rock and snow interlock with what is under them.
#include common/visible
#include ground/pixel
#include ground/rock

// The ground is wet and dead where snow would lie with this much more advantage.
const MELTED_RIM = 0.22;
// Turf is eaten back, and overhangs, where rock would show with this much more.
const TURF_LIP = 0.1;
// How much sharper snow's edge is from near.
const SNOW_EDGE = 9.0;
// A layer with less of a pixel than this is left out.
const LEAST_SHARE = 0.06;

struct Classified {
    @builtin(frag_depth) class_depth: f32,
    @location(0) layers: vec4f,
}

fn snapped(cover: f32) -> f32 {
    return round(saturate((cover - LEAST_SHARE) / (1.0 - 2.0 * LEAST_SHARE)) * 255.0) / 255.0;
}

fn interlocked(ground: GroundPixel) -> Layers {
    let point = ground.point;
    let terrain = ground.terrain;
    let id = ground.materials.rock;
    var stone = smooth_material(vec3f(1.0), 1.0);
    stone.height = 0.5 * (point.fine.g + point.broad.g - 1.0);
    if RELIEF_STEPS > 0u {
        stone = rock_material(point, vec3f(1.0), id, rock_tilings(point, id, terrain.shore));
    }
    let proud = 1.3 * stone.height + 0.7 * (point.fine.a - 0.5);
    let rock = interlock(point, terrain.rock_cover, proud);
    let inside = interlock(point, terrain.rock_cover, proud - 0.4 * TURF_LIP);
    let turf_lip = interlock(point, terrain.rock_cover, proud + TURF_LIP) - inside;
    // Snow lies on ledges and in cracks, and slides off steep facets.
    let ledge = (bumped(point.normal, point.plane, stone.slope).y - point.normal.y) * (1.0 - 0.8 * point.nearness);
    let advantage = 0.85 * ledge - 0.45 * stone.height + dot(point.fine.rb - 0.5, vec2f(0.5, 0.45));
    let depth = interlock(point, terrain.snow_cover, advantage);
    let snow = 0.5 + (depth - 0.5) * (1.0 + SNOW_EDGE * point.nearness);
    let melt = interlock(point, terrain.snow_cover, advantage + MELTED_RIM);
    let lip = max(melt, turf_lip * min(2.0 * surfaces[ground.materials.soil].growth, 1.0)) * point.nearness;
    return Layers(snapped(rock), snapped(snow), lip, depth);
}

fn classify_ground(address: GroundAddress, pixel: vec2f) -> Classified {
    let relative = relative_at(pixel);
    let terrain = terrain_of(address, frame.eye + relative);
    let is_unseen = HAS_WATER & (terrain.shore < -UNSEEN_DEPTH) & (frame.eye_depth <= 0.0);
    if is_chart(address) || is_unseen {
        return Classified(class_depth(PLAIN_CLASS), vec4f(0.0));
    }
    var layers = Layers(terrain.rock_cover, terrain.snow_cover, 0.0, 1.0);
    let covers = vec2f(layers.rock, layers.snow);
    if any(covers != round(covers)) && layers.snow < 1.0 {
        layers = interlocked(ground_pixel(address, relative, terrain, pixel_noise(pixel)));
    }
    let families = dot(vec3u(shares_of(layers) > vec3f(0.0)), vec3u(1u, 2u, 4u));
    return Classified(class_depth(families), vec4f(layers.rock, layers.snow, layers.lip, layers.depth));
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> Classified {
    let words = visible_at(pixel.xy);
    if is_ground(words) {
        return classify_ground(unpack_address(words), pixel.xy);
    }
    return Classified(class_depth(class_of_thing(words)), vec4f(0.0));
}
