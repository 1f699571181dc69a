// Grass, flowers and stones around the camera, grown from nothing but their numbers and the ground.
#include common/gbuffer
#include ground/soil

const BLADE_VERTICES = 6u;
const STONE_VERTICES = 10u;
// The share of the tallest blades in a patch of flowers that bear one.
const FLOWERS = 0.06;
// Metres over which tufts repeat.
const TUFT_SPAN = 5.3;
const BLADE_TINT = vec3f(1.0, 1.0, 0.95);
const STRAW_TINT = vec3f(1.7, 1.3, 0.95);
// The least normal's y on which stones lie.
const STEEPEST_REST = 0.7;

struct Vertex {
    @builtin(position) clip: vec4f,
    // The albedo, and the open sky.
    @location(0) color: vec4f,
    // The normal, and the kind of sample.
    @location(1) normal: vec4f,
}

struct Root {
    relative: vec3f,
    terrain: TerrainSample,
    materials: Materials,
    // Shrinks to 0 as it nears the distance at which it is dropped.
    presence: f32,
    // How many stand on a square metre at this distance, as a share of the most.
    share: f32,
    open_sky: f32,
    random: vec4f,
    chance: vec4f,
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
    let wanted = saturate(4.0 * (1.0 - f32(number) / (density * share * side * side)));
    let inside = all(at <= lawn.limit) && all(at >= lawn.start);
    let presence = wanted * (1.0 - smoothstep(0.6, 1.0, distance / GRASS_REACH)) * f32(inside);
    let uv = chunk_uv(lawn.slot, cell);
    let materials = materials_at(uv, random.wzyx);
    let open_sky = relief_at(frame.eye.xz + xz).open_sky * (1.0 - 0.5 * materials.canopy);
    let chance = random4(number * 7919u + seed);
    return Root(relative, terrain_at(uv), materials, presence, share, open_sky, random, chance);
}

// In metres, and 0 where none grows.
fn blade_height(root: Root, xz: vec2f, fine: vec4f) -> f32 {
    let covered = max(root.terrain.rock_cover, root.terrain.snow_cover * 1.5) + 0.5 * (fine.a - 0.5);
    let has_room = root.chance.y * 0.3 + 0.25 > covered && root.terrain.shore > 0.1;
    let grows = has_room && root.chance.x < growth(root.materials, fine) * 1.4;
    let tufts = noise_at(xz / TUFT_SPAN, 1.0).b;
    let height = 0.1 + 0.42 * tufts * tufts + 0.25 * fine.r * fine.r;
    return height * (1.0 - 0.5 * root.materials.canopy) * root.presence * f32(grows);
}

// `t` runs from the root to the tip.
fn blade_color(root: Root, xz: vec2f, fine: vec4f, t: f32) -> vec3f {
    let turf = mottled(root.terrain.soil_color, root.materials.soil, noise_at(xz / BROAD_NOISE, 0.0), fine);
    let tint = mix(BLADE_TINT, STRAW_TINT, smoothstep(0.8, 1.0, root.random.w) * t);
    return turf * tint * ((0.35 + 0.75 * t) * (0.8 + 0.4 * root.random.z));
}

fn wind_bend(xz: vec2f, fine: vec4f, angle: f32) -> vec3f {
    let gust = sin(frame.time * 1.7 - dot(xz, vec2f(0.45, 0.26)) + fine.r * 9.0);
    return DOWNWIND * (frame.wind * (0.25 + 0.25 * gust + 0.1 * sin(frame.time * 4.3 + angle * 5.0)));
}

// Three rows of two vertices: a tapering blade, or the head of a flower.
@vertex
fn blade(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let root = root(lawns[instance], index / BLADE_VERTICES, GRASS_DENSITY, 0u);
    let xz = frame.eye.xz + root.relative.xz;
    let fine = noise_at(xz / FINE_NOISE, 0.0);
    let flowering = FLOWERS * smoothstep(0.5, 0.7, fine.a) * surfaces[root.materials.soil].growth;
    let flower = root.chance.z < flowering * root.share;
    let row = (index % BLADE_VERTICES) >> 1u;
    let t = select(array(0.0, 0.55, 1.0)[row], 1.0, flower);
    let vigour = select(0.45 + 0.9 * root.random.x, 0.75 + 0.4 * root.random.x, flower);
    let height = blade_height(root, xz, fine) * vigour;
    let width = 0.17 * inverseSqrt(GRASS_DENSITY * root.share) * f32(height > 0.0);
    let half_width = width * select(array(1.0, 0.8, 0.0)[row], array(0.9, 1.9, 0.9)[row], flower);

    let angle = root.random.y * 2.0 * PI;
    let facing = vec3f(cos(angle), 0.0, sin(angle));
    let bend = facing * select(0.15 + 0.75 * root.chance.w, 0.15, flower) + wind_bend(xz, fine, angle);
    let spine = (UP * (t - 0.25 * t * t * dot(bend, bend)) + bend * (t * t)) * height;
    let side = f32(index & 1u) * 2.0 - 1.0;
    let across = normalize(mix(cross(facing, UP), frame.right, 0.5)) * (half_width * side);
    let relative = root.relative + spine + across + (UP + facing) * (width * f32(row) * f32(flower));

    let petals = land.petals[u32(fract(fine.r * 4.0 + root.chance.w * 0.3) * 2.999)].rgb;
    let color = select(blade_color(root, xz, fine, t), petals * (0.45 + 0.25 * f32(row)), flower);
    return Vertex(
        frame.clip_from_relative * vec4f(relative, 1.0),
        vec4f(color, root.open_sky * (0.55 + 0.45 * t)),
        vec4f(root.terrain.normal + facing * 0.35 * root.share, FOLIAGE),
    );
}

// In metres, and 0 where none lies. The earliest of a lawn's stones are seen from farthest, so are largest.
fn stone_size(root: Root, number: u32) -> f32 {
    let terrain = root.terrain;
    let on_soil = surfaces[root.materials.soil].stones;
    let stony = mix(on_soil, surfaces[root.materials.rock].stones, terrain.rock_cover);
    let rests = terrain.snow_cover < 0.3 && terrain.normal.y > STEEPEST_REST;
    let size = 0.02 + 0.2 * root.chance.y * root.chance.y * inverseSqrt(1.0 + f32(number) * 0.1);
    return size * root.presence * f32(rests && root.chance.x < stony);
}

// Two rings of five corners: the foot, and the edge of a flat top.
@vertex
fn stone(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let number = index / STONE_VERTICES;
    let root = root(lawns[instance], number, GRASS_DENSITY * STONES_PER_BLADE, 0x51ed270bu);
    let own = random4(index * 31u + lawns[instance].seed);
    let top = f32(index % STONE_VERTICES >= 5u);
    let angle = (f32(index % 5u) + 0.5 * top + 0.5 * own.x) * (0.4 * PI) + root.chance.z * 6.0;
    let out = vec3f(cos(angle), 0.0, sin(angle)) * (0.7 + 0.6 * own.y) * (1.0 - 0.4 * top);
    let slope = dot(out, root.terrain.normal) / root.terrain.normal.y;
    let rise = top * (0.25 + 0.35 * root.chance.w + 0.3 * own.z) - 0.1 - slope;
    let relative = root.relative + (out + UP * rise) * stone_size(root, number);
    let brightness = (0.55 + 0.9 * root.chance.z) * (0.75 + 0.5 * own.w) * (0.6 + 0.4 * top);
    return Vertex(
        frame.clip_from_relative * vec4f(relative, 1.0),
        vec4f(root.terrain.rock_color * brightness, root.open_sky),
        vec4f(out + UP * (0.2 + top), SOLID),
    );
}

#early_depth
@fragment
fn fragment(in: Vertex) -> GBuffer {
    let kind = round(in.normal.w);
    let parameter = select(0.9, 0.0, kind == FOLIAGE);
    return pack_sample(GBufferSample(in.color.rgb, in.color.a, in.normal.xyz, kind, parameter));
}
