// Where each blade, fern or stone of a lawn stands, and on what.
#include common/gbuffer
#include ground/sculpting
#include ground/soil

struct Vertex {
    @builtin(position) clip: vec4f,
    // The albedo, and the open sky.
    @location(0) color: vec4f,
    @location(1) normal: vec3f,
    // A stone's position relative to the eye; or the place on a frond, leaf or flower.
    @location(2) place: vec3f,
}

struct Root {
    relative: vec3f,
    // Of the ground with its hummocks.
    normal: vec3f,
    terrain: TerrainSample,
    materials: Materials,
    way: Way,
    // Of any water there, in metres a second.
    current: f32,
    // Shrinks to 0 as it nears the distance at which it is dropped.
    presence: f32,
    // How many stand on a square metre at this distance, as a share of the most.
    share: f32,
    open_sky: f32,
    random: vec4f,
    chance: vec4f,
}

// The slope (xy) and height (z) of a soil's hummocks and knolls, less whatever is finer than a tuft.
fn swell_at(xz: vec2f, soil: u32) -> vec3f {
    if CLOSE_DETAIL < 2u {
        return vec3f(0.0);
    }
    let shift = shifts_at(xz).xy;
    let hummocks = smooth_pattern(xz, surfaces[soil].coarse, shift);
    let knolls = smooth_pattern(xz, surfaces[soil].crags, shift);
    return vec3f(2.0 * PATTERN_SLOPE * (hummocks.xy + knolls.xy), hummocks.w);
}

// The nth place of an evenly spread sequence, so that any number of them covers the lawn.
fn root(lawn: Lawn, number: u32, density: f32, salt: u32) -> Root {
    let seed = lawn.seed + salt;
    let random = random4(seed + number * 0x9e3779b9u);
    let steps = vec2u(0xc13fa9a9u, 0x91e10da5u) * number + vec2u(seed, scramble(seed));
    let at = fract(vec2f(steps >> vec2u(8u)) / 16777216.0 + random.zw * 0.11);
    let cell = lawn.cell + at * lawn.cells;
    let side = lawn.cells * frame.spacing;
    let xz = lawn.corner + at * side;
    let relative = vec3f(xz.x, chunk_height(lawn.slot, GROUND_PLANE, cell) - frame.eye.y, xz.y);
    let distance = length(relative);
    let share = pow(min(GRASS_NEAR / distance, 1.0), 1.5);
    let rank = f32(number) + f32(scramble(seed + 1u) & 255u) / 256.0;
    let wanted = saturate(4.0 * (1.0 - rank / (density * share * side * side)));
    let inside = all(at <= lawn.limit) && all(at >= lawn.start);
    let presence = wanted * (1.0 - smoothstep(0.6, 1.0, distance / GRASS_REACH)) * f32(inside);
    let uv = chunk_uv(lawn.slot, cell);
    let shelter = shelter_at(relative);
    let sorted = sorting(noise_at((frame.eye.xz + xz) / FINE_NOISE, 0.0));
    var materials = materials_at(uv, saturate(sorted + (random.wzyx - 0.5) * vec4f(0.3, 0.3, 0.1, 0.06)));
    materials.canopy = real_canopy(materials.canopy, shelter);
    let current = length(current_of(chunk_layer(uv, SHAPE_LAYER)));
    let swell = swell_at(frame.eye.xz + xz, materials.soil);
    let sky = relief_at(frame.eye.xz + xz).open_sky * sky_through(materials.canopy, shelter);
    let open_sky = sky * saturate(1.0 + swell.z);
    let chance = random4(number * 7919u + seed);
    let way = way_at(uv, frame.eye.xz + xz);
    let terrain = with_way(terrain_at(uv, frame.eye + relative), way, 1.0);
    let foot = relative + UP * sculpted(relative, uv, terrain, way);
    let normal = normalize(terrain.normal - vec3f(swell.x, 0.0, swell.y));
    return Root(foot, normal, terrain, materials, way, current, presence, share, open_sky, random, chance);
}

// Whether no rock, snow, path or bridge lies on its soil.
fn has_soil(root: Root, fine: vec4f) -> bool {
    let covered = max(root.terrain.rock_cover, root.terrain.snow_cover * 1.5) + 0.5 * (fine.a - 0.5);
    return root.chance.y * 0.2 + 0.38 > covered && root.way.bare < 0.5;
}

fn has_dry_soil(root: Root, fine: vec4f) -> bool {
    return has_soil(root, fine) && root.terrain.shore > 0.1;
}

fn wind_bend(xz: vec2f, fine: vec4f, angle: f32) -> vec3f {
    let gust = sin(frame.time * 1.7 - dot(xz, vec2f(0.45, 0.26)) + fine.r * 9.0);
    return DOWNWIND * (frame.wind * (0.25 + 0.25 * gust + 0.1 * sin(frame.time * 4.3 + angle * 5.0)));
}
