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
// Where a cover is farther than this from a half, no relief can turn the contest.
const CLOSE_CONTEST = 0.44;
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
    // The rock's slope and height.
    var stone = vec3f(0.0, 0.0, 0.5 * (point.fine.g + point.broad.g - 1.0));
    let is_close = abs(vec2f(terrain.rock_cover, terrain.snow_cover) - 0.5) < vec2f(CLOSE_CONTEST);
    if RELIEF_STEPS > 0u && any(is_close) {
        let bedded = along_beds(point, id, bed_height(point.world.xz));
        stone = relief_of(bedded, rock_tilings(point, id, terrain.shore), is_close.y);
    }
    let proud = 1.3 * stone.z + 0.7 * (point.fine.a - 0.5);
    let rock = interlock(point, terrain.rock_cover, proud);
    let inside = interlock(point, terrain.rock_cover, proud - 0.4 * TURF_LIP);
    let turf_lip = interlock(point, terrain.rock_cover, proud + TURF_LIP) - inside;
    // Snow lies on ledges and in cracks, and slides off steep facets.
    let ledge = (bumped(point.normal, point.plane, stone.xy).y - point.normal.y) * (1.0 - 0.8 * point.nearness);
    let advantage = 0.85 * ledge - 0.45 * stone.z + dot(point.fine.rb - 0.5, vec2f(0.5, 0.45));
    let depth = interlock(point, terrain.snow_cover, advantage);
    let snow = 0.5 + (depth - 0.5) * (1.0 + SNOW_EDGE * point.nearness);
    let melt = interlock(point, terrain.snow_cover, advantage + MELTED_RIM);
    let lip = max(melt, turf_lip * min(2.0 * surfaces[ground.materials.soil].growth, 1.0)) * point.nearness;
    return Layers(snapped(rock), snapped(snow), lip, depth);
}

fn class_of(layers: Layers) -> u32 {
    let snowless = select(select(SOIL_AND_ROCK_CLASS, SOIL_CLASS, layers.rock == 0.0), ROCK_CLASS, layers.rock == 1.0);
    let mixed = select(ROCK_AND_SNOW_CLASS, SOIL_AND_SNOW_CLASS, layers.rock == 0.0);
    return select(select(snowless, mixed, layers.snow > 0.0), SNOW_CLASS, layers.snow == 1.0);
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
    // A pixel shows at most two families, so beside snow chance picks between the others.
    if layers.snow > 0.0 {
        layers.rock = f32(layers.rock > fract(13.0 * pixel_noise(pixel)));
    }
    return Classified(class_depth(class_of(layers)), vec4f(layers.rock, layers.snow, layers.lip, layers.depth));
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> Classified {
    let words = visible_at(pixel.xy);
    if is_ground(words) {
        return classify_ground(unpack_address(words), pixel.xy);
    }
    return Classified(class_depth(select(class_of_thing(words), SKY_CLASS, words.x == 0u)), vec4f(0.0));
}
