// Grass, flowers and stones around the camera, grown from nothing but their numbers and the ground's materials.
#include chunks
#include gbuffer

@group(1) @binding(0) var<storage> lawns: array<Lawn>;

struct Vertex {
    @builtin(position) clip: vec4f,
    // The albedo, and the open sky.
    @location(0) color: vec4f,
    // The normal, and the kind of surface.
    @location(1) normal: vec4f,
}

struct Root {
    relative: vec3f,
    ground: Ground,
    // Shrinks to 0 as it nears the distance at which it is dropped.
    presence: f32,
    // How many stand on a square metre at this distance, as a share of the most.
    share: f32,
    open_sky: f32,
    random: vec4f,
}

// The nth place of an evenly spread sequence, so that any number of them covers the lawn.
fn root(lawn: Lawn, number: u32, density: f32, salt: u32) -> Root {
    let random = random4(lawn.seed + number * 0x9e3779b9u + salt);
    let steps = vec2u(0xc13fa9a9u, 0x91e10da5u) * number + vec2u(lawn.seed + salt, scramble(lawn.seed + salt));
    let at = fract(vec2f(steps >> vec2u(8u)) / 16777216.0 + random.zw * 0.11);
    let cell = lawn.cell + at * lawn.cells;
    let xz = lawn.corner + at * lawn.cells * frame.spacing;
    let relative = vec3f(xz.x, chunk_height(lawn.slot, cell) - frame.eye.y, xz.y);
    let distance = length(relative);
    let share = pow(min(GRASS_NEAR / distance, 1.0), 1.5);
    let wanted = density * share * lawn.cells * lawn.cells * frame.spacing * frame.spacing;
    let inside = all(at <= lawn.limit) && all(at >= lawn.start);
    let presence = saturate(4.0 * (1.0 - f32(number) / wanted)) * (1.0 - smoothstep(0.6, 1.0, distance / GRASS_REACH)) * f32(inside);
    let ground = ground_at(chunk_uv(lawn.slot, cell));
    let open_sky = min(relief_at(frame.eye.xz + xz).open_sky, 1.0) * (1.0 - 0.5 * ground.canopy);
    return Root(relative, ground, presence, share, open_sky, random);
}

@vertex
fn blade(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let number = index / 6u;
    let root = root(lawns[instance], number, GRASS_DENSITY, 0u);
    let ground = root.ground;
    let xz = frame.eye.xz + root.relative.xz;
    let fine = noise_at(xz / FINE_NOISE, 0.0);
    let tufts = noise_at(xz / 5.3, 1.0);
    let chance = random4(number * 7919u + lawns[instance].seed);
    let growth = (0.12 + 0.88 * ground.turf) * (1.0 - 0.92 * ground.canopy) + 0.8 * (fine.g - 0.5);
    let covered = max(ground.stone_cover, ground.snow_cover * 1.5) + 0.5 * (fine.a - 0.5);
    let grows = chance.x < growth * 1.4 && chance.y * 0.3 + 0.25 > covered && ground.shore > 0.1;
    let flower = chance.z < 0.06 * smoothstep(0.5, 0.7, fine.a) * ground.turf * root.share;

    let row = (index % 6u) >> 1u;
    let t = select(array(0.0, 0.55, 1.0)[row], 1.0, flower);
    let height = (0.1 + 0.42 * tufts.b * tufts.b + 0.25 * fine.r * fine.r) * select(0.45 + 0.9 * root.random.x, 0.75 + 0.4 * root.random.x, flower) * (1.0 - 0.5 * ground.canopy) * root.presence * f32(grows);
    let width = 0.17 * inverseSqrt(GRASS_DENSITY * root.share) * f32(height > 0.0);
    let half_width = width * select(array(1.0, 0.8, 0.0)[row], array(0.9, 1.9, 0.9)[row], flower);
    let angle = root.random.y * 2.0 * PI;
    let facing = vec3f(cos(angle), 0.0, sin(angle));
    let gust = sin(frame.time * 1.7 - dot(xz, vec2f(0.45, 0.26)) + fine.r * 9.0) + 0.4 * sin(frame.time * 4.3 + angle * 5.0);
    let bend = facing * select(0.15 + 0.75 * chance.w, 0.15, flower) + vec3f(0.85, 0.0, 0.5) * (frame.wind * (0.25 + 0.25 * gust));
    let across = normalize(mix(cross(facing, UP), frame.right, 0.5)) * (half_width * (f32(index & 1u) * 2.0 - 1.0));
    let relative = root.relative + (UP * (t - 0.25 * t * t * dot(bend, bend)) + bend * (t * t)) * height + across + (UP + facing) * (width * f32(row) * f32(flower));

    var color = mottled(ground.soft, ground.turf, noise_at(xz / BROAD_NOISE, 0.0), fine) * (0.35 + 0.75 * t) * (0.8 + 0.4 * root.random.z);
    color *= mix(vec3f(1.0, 1.0, 0.95), vec3f(1.7, 1.3, 0.95), smoothstep(0.8, 1.0, root.random.w) * t);
    let petals = array(vec3f(0.8, 0.62, 0.04), vec3f(0.8, 0.8, 0.72), vec3f(0.3, 0.17, 0.62))[u32(fract(fine.r * 4.0 + chance.w * 0.3) * 2.999)];
    color = select(color, petals * (0.45 + 0.25 * f32(row)), flower);
    let normal = ground.normal + facing * 0.35 * root.share;
    return Vertex(frame.clip_from_relative * vec4f(relative, 1.0), vec4f(color, root.open_sky * (0.55 + 0.45 * t)), vec4f(normal, FOLIAGE));
}

// Two rings of five corners: the foot, and the edge of a flat top.
@vertex
fn stone(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let number = index / 10u;
    let root = root(lawns[instance], number, GRASS_DENSITY * STONES_PER_BLADE, 0x51ed270bu);
    let ground = root.ground;
    let chance = random4(number * 7919u + lawns[instance].seed + 1u);
    let stony = 0.03 + 0.1 * (1.0 - ground.turf) + ground.stone_cover * (0.15 + 0.7 * ground.loose);
    let lies = chance.x < stony && ground.snow_cover < 0.3 && ground.normal.y > 0.7 && ground.shore > 0.0 && ground.roughness > ROAD_ROUGHNESS;
    // The earliest of a lawn's stones are seen from farthest, so they are the largest.
    let size = (0.02 + 0.2 * chance.y * chance.y * inverseSqrt(1.0 + f32(number) * 0.1)) * root.presence * f32(lies);
    let own = random4(index * 31u + lawns[instance].seed);
    let top = f32(index % 10u >= 5u);
    let angle = (f32(index % 5u) + 0.5 * top + 0.5 * own.x) * (0.4 * PI) + chance.z * 6.0;
    let out = vec3f(cos(angle), 0.0, sin(angle)) * (0.7 + 0.6 * own.y) * (1.0 - 0.4 * top);
    let offset = (out - UP * (dot(out, ground.normal) / ground.normal.y) + UP * (top * (0.25 + 0.35 * chance.w + 0.3 * own.z) - 0.1)) * size;
    let color = ground.stone * (0.55 + 0.9 * chance.z) * (0.75 + 0.5 * own.w) * (0.6 + 0.4 * top);
    return Vertex(frame.clip_from_relative * vec4f(root.relative + offset, 1.0), vec4f(color, root.open_sky), vec4f(out + UP * (0.2 + top), SOLID));
}

#early_depth
@fragment
fn fragment(in: Vertex) -> GBuffer {
    let kind = round(in.normal.w);
    return pack_surface(in.color.rgb, in.color.a, in.normal.xyz, kind, select(0.9, 0.0, kind == FOLIAGE));
}
