// Sows grass, herbs and pebbles from their densities: one rule on one square in each workgroup.
//
// Each variant has an evenly spread sequence of places. Farther off, where a level is a colony of many, only the first
// few of those are used.
#include choose/levels
#include ground/mottled
#include ground/roads

const SOWERS = 32u;
// See `CoverRule`.
const MADE_OF_SOIL = 1u;
const MADE_OF_ROCK = 2u;
// The times the error allowed that an individual has to be across, to be drawn at all.
const LEAST_COVER = 5.0;
// Blades as wide as a pixel look coarse. A picture with fewer rows than this can afford finer ones, down to this share.
const COARSEST_ROWS = 1300.0;
const FINEST_COVER = select(0.5, 0.3, CLOSE_DETAIL > 0u);
// How far a full wind bends a blade, over its height: steadily, in gusts, and in its own trembling.
const BLADE_BENDS = vec3f(0.25, 0.25, 0.1);
// The most that individuals differ in colour.
const COVER_HUES = vec3f(0.3, 0.12, -0.15);

struct Seedling {
    // On the ground, and in its chunk.
    foot: vec3f,
    uv: vec2f,
    random: vec4f,
    chance: vec4f,
    // Its place in its sequence, over the places that a square has.
    rank: f32,
}

fn seedling_at(square: Square, seed: u32, number: u32, places: f32) -> Seedling {
    let random = random4(seed + number * 0x9e3779b9u);
    // Roberts' sequence, in integers.
    let steps = vec2u(0xc13fa9a9u, 0x91e10da5u) * number + vec2u(seed, scramble(seed));
    let at = fract(vec2f(steps >> vec2u(8u)) / 16777216.0 + random.zw * inverseSqrt(places));
    let cell = square.cell + at * square.cells;
    let xz = square.corner + at * (square.cells * frame.spacing);
    let foot = vec3f(xz.x, chunk_height(square.slot, GROUND_PLANE, cell) - frame.eye.y, xz.y);
    let is_on_ground = all(at <= square.limit) && all(at >= square.start);
    let rank = select(1e9, (f32(number) + random4(seed + 1u).x) / places, is_on_ground);
    return Seedling(foot, chunk_uv(square.slot, cell), random, random4(seed ^ (number * 7919u + 1u)), rank);
}

// Its colour over its shape's.
fn cover_tint(rule: CoverRule, shape: Shape, seedling: Seedling, terrain: TerrainSample) -> vec3f {
    let xz = frame.eye.xz + seedling.foot.xz;
    let fine = noise_at(xz / FINE_NOISE, 0.0);
    let materials = materials_at(seedling.uv, sorting(fine));
    var color = select(shape.color, shape.color * frame.land.grass, shape.is_plant != 0u);
    if rule.made_of == MADE_OF_SOIL {
        color = mottled(terrain.soil_color, materials.soil, noise_at(xz / BROAD_NOISE, 0.0), fine);
    } else if rule.made_of == MADE_OF_ROCK {
        color = terrain.rock_color;
    }
    let hue = 1.0 + (seedling.chance.z - 0.5) * COVER_HUES * f32(shape.is_plant);
    return color * hue * (0.85 + 0.3 * seedling.chance.w) / shape.color;
}

// See `Thing`.
fn cover_bend(seedling: Seedling, height: f32) -> vec4f {
    let front = dot(frame.eye.xz + seedling.foot.xz, vec2f(0.072, 0.041)) + 0.3 * seedling.random.x;
    let times = vec2f(frame.time, frame.last_time);
    let waves = wave(vec4f(times * 0.27 - front, times * 0.68 + 5.0 * seedling.random.y));
    let bends = BLADE_BENDS.x + BLADE_BENDS.y * waves.xxyy + BLADE_BENDS.z * waves.zzww;
    return DOWNWIND.xzxz * bends * (frame.wind / height);
}

fn stand(it: ptr<function, Thing>, rule: CoverRule, seedling: Seedling, normal: vec3f) {
    let half_turn = PI * seedling.random.y;
    let slope = -normal.xz / max(normal.y, 0.5);
    (*it).foot = seedling.foot + UP * unevenness(seedling.foot);
    (*it).rotation = vec4f(0.0, sin(half_turn), 0.0, cos(half_turn));
    (*it).slope = slope;
    if rule.is_lying != 0u {
        // The turn about the upright, and then the shortest from that to the normal.
        let tilt = normalize(vec4f(normal.z, 0.0, -normal.x, 1.0 + normal.y));
        let turn = (*it).rotation;
        (*it).rotation = tilt * turn.w + vec4f(-tilt.z, tilt.w, tilt.x, 0.0) * turn.y;
        (*it).slope = vec2f(0.0);
    }
}

fn sow(rule: CoverRule, number: u32, seedling: Seedling, choice: Choice, presence: f32) {
    let shape = shapes[number];
    let road = road_at(seedling.uv, frame.eye.xz + seedling.foot.xz);
    let terrain = terrain_at(seedling.uv, frame.eye + seedling.foot);
    let width = mix(rule.size.x, rule.size.y, seedling.random.x * seedling.random.x);
    let trodden = mix(0.3, 1.0, smoothstep(0.0, VERGE, road.beyond));
    let height = width * rule.tallness * (0.8 + 0.4 * seedling.chance.y) * trodden;
    var it: Thing;
    it.shape = number;
    it.surface = rule.surface;
    it.scale = vec2f(0.5 * width, height * presence) / shape.size;
    it.bend = cover_bend(seedling, height) * f32(shape.is_plant);
    it.extra = -terrain.shore;
    stand(&it, rule, seedling, terrain.normal);
    it.tint = cover_tint(rule, shape, seedling, terrain);
    for (var step = 0u; step <= u32(choice.dissolved > 0.0); step++) {
        let level = levels[choice.level + step];
        it.shown = select(vec2f(0.0, 1.0 - choice.dissolved), vec2f(1.0 - choice.dissolved, 1.0), step > 0u);
        let is_beside = road.bare < 0.5 && (level.individuals == 1u || road.beyond > 0.6 * level.radius * it.scale.x);
        let is_clear = is_beside || (shape.is_stone != 0u && road.packed < 0.5);
        let is_snowed_under = terrain.is_fresh && terrain.snow_cover > 0.25 + 0.2 * seedling.chance.y;
        let half = vec3f(level.radius, shape.size.y, level.radius);
        let is_used = seedling.rank * f32(level.individuals) < 1.0 && is_clear && !is_snowed_under;
        if is_used && is_part_seen(it, UP * (0.5 * half.y), half * vec3f(1.0, 0.8, 1.0)) {
            add_mesh(it, shape, level);
        }
    }
}

@compute @workgroup_size(SOWERS)
fn sow_cover(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let square = squares[group.x];
    let rule = cover_rules[group.y];
    let places = rule.density * pow(square.cells * frame.spacing, 2.0) / f32(VARIANTS);
    // All go by the usual size, so that neighbours agree on which colonies stand for them.
    let usual = mix(rule.size.x, rule.size.y, 0.33);
    let error = batch.cover_error * clamp(frame.size.y / COARSEST_ROWS, FINEST_COVER, 1.0);
    let reach = min(select(COVER_SHADOW_REACH, COVER_REACH, is_for_eye()), usual / (LEAST_COVER * error));
    let is_sown = square.distance < reach && shapes[rule.shape].levels.y > 0u;
    for (var variant = 0u; variant < VARIANTS && is_sown; variant++) {
        let shape = shapes[rule.shape + variant];
        let scale = 0.5 * usual / shape.size.x;
        let fewest = levels[choose_level(shape, error * square.distance / scale).level].individuals;
        let seed = scramble(square.seed + group.y * VARIANTS + variant);
        for (var number = lane; f32(number * fewest) < places; number += SOWERS) {
            let seedling = seedling_at(square, seed, number, places);
            let uv = seedling.foot.xz * frame.density_scale + frame.density_offset;
            let density = textureSampleLevel(density_texture, clamped, uv, group.y, 0.0).r;
            let distance = length(seedling.foot);
            let known = within_nearfield(nearfield_uv(seedling.foot));
            let presence = (1.0 - smoothstep(0.6, 1.0, distance / reach)) * known;
            let choice = choose_level(shape, error * distance * (1.0 + 0.3 * seedling.chance.y) / scale);
            let is_used = seedling.rank * f32(levels[choice.level].individuals) < 1.0;
            if is_used && seedling.chance.x * 0.99 + 0.005 < density && presence > 0.05 {
                sow(rule, rule.shape + variant, seedling, choice, presence);
            }
        }
    }
}
