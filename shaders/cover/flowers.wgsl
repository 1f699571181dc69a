// Flowers in drifts, and the seed heads of grass: a stalk, and a head that is cut out by the pixel.
#include cover/blades

const STALK_VERTICES = 6u;
const FLOWER_VERTICES = STALK_VERTICES + 4u;
// The first three have the colours of `land.petals`.
const CUP = 0u;
const UMBEL = 1u;
const SPIKE = 2u;
const PLUME = 3u;
const STALK = 4u;
// For each kind, in metres: the height of its stalk, and half the width and height of its head.
const SIZES = array(
    vec3f(0.4, 0.019, 0.019), vec3f(0.55, 0.032, 0.028), vec3f(0.4, 0.016, 0.04), vec3f(0.7, 0.011, 0.06),
);
// Metres over which drifts repeat.
const FLOWER_DRIFTS = 43.0;
const PLUME_COLOR = vec3f(0.36, 0.3, 0.15);
const HEART_COLOR = vec3f(0.5, 0.3, 0.02);

// How thickly each kind grows.
fn drifts_at(xz: vec2f, fine: vec4f) -> vec4f {
    let noise = noise_at(xz / FLOWER_DRIFTS, 1.0);
    let drifts = smoothstep(vec4f(0.44, 0.53, 0.54, 0.4), vec4f(0.68), vec4f(noise.ra, fine.a, fine.r));
    return (drifts + 0.02) * vec4f(vec3f(3.0, 0.7, 0.7) * land.flowers, 1.2) * (0.2 + 1.6 * fine.b);
}

@vertex
fn flower(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let number = index / FLOWER_VERTICES;
    let root = root(lawns[instance], number, GRASS_DENSITY * FLOWERS_PER_BLADE, 0x3c6ef372u);
    let xz = frame.eye.xz + root.relative.xz;
    let fine = noise_at(xz / FINE_NOISE, 0.0);
    let kind = min(u32(root.chance.w * 4.0), PLUME);
    let light = surfaces[root.materials.soil].growth * saturate(1.0 - 2.0 * root.materials.canopy);
    let lush = lushness(root, fine) * f32(root.chance.z < drifts_at(xz, fine)[kind] * light);
    let size = SIZES[kind] * (0.6 + 0.7 * root.random.x);
    // As they thin out with distance they grow, which keeps a drift's colour.
    let swell = pow(root.share, -0.3) * sqrt(lush);

    let angle = root.random.y * 2.0 * PI;
    let facing = vec3f(cos(angle), 0.0, sin(angle));
    let bend = facing * 0.3 * root.random.z + wind_bend(xz, fine, angle) * 0.7;
    let corner = index % FLOWER_VERTICES;
    let is_head = corner >= STALK_VERTICES;
    let t = min(f32(corner >> 1u) / 2.0, 1.0);
    let uv = vec2f(f32(corner & 1u), f32(corner >> 3u)) * 2.0 - 1.0;
    let across = normalize(cross(UP, root.relative));
    let level = mix(cross(across, UP), UP, 0.4) + facing * 0.35;
    let along = normalize(select(level, UP + bend * 1.5, kind >= SPIKE));
    let out = select(across * uv.x * 0.0016, across * uv.x * size.y + along * uv.y * size.z, is_head);
    let relative = root.relative + along_stalk(bend, t) * (size.x * lush) + out * swell;

    let petals = select(land.petals[min(kind, SPIKE)].rgb * 0.8, PLUME_COLOR, kind == PLUME);
    let stalk = mix(root.terrain.soil_color * land.grass, PLUME_COLOR, 0.6 * f32(kind == PLUME)) * (0.5 + t);
    return Vertex(
        frame.clip_from_relative * vec4f(relative, 1.0),
        vec4f(select(stalk, petals * (0.75 + 0.35 * root.random.w), is_head), root.open_sky),
        UP + facing * 0.4,
        vec3f(uv, f32(select(STALK, kind, is_head))),
    );
}

@fragment
fn bloom(in: Vertex) -> GBuffer {
    let uv = in.place.xy;
    let kind = u32(in.place.z + 0.5);
    let florets = wave((uv.x + uv.y * vec4f(1.5, -1.5, 0.0, 0.0)) * 1.3).xy;
    var albedo = in.color.rgb;
    var outside = -1.0;
    if kind == CUP {
        outside = length(uv) - 0.6 - 0.4 * abs(cos(2.5 * atan2(uv.y, uv.x)));
        albedo = mix(HEART_COLOR, albedo, smoothstep(0.15, 0.35, length(uv)));
    } else if kind == UMBEL {
        outside = dot(uv, uv) - 0.7 - 0.3 * florets.x * florets.y;
        albedo *= 0.8 + 0.2 * florets.x * florets.y;
    } else if kind != STALK {
        outside = abs(uv.x) - (0.6 - 0.25 * uv.y + 0.3 * florets.x * florets.y) * sqrt(1.0 - uv.y * uv.y);
        albedo *= 0.85 + 0.2 * uv.y + 0.2 * florets.x;
    }
    if outside > 0.0 {
        discard;
    }
    return pack_sample(GBufferSample(albedo, in.color.a, in.normal, FOLIAGE, 0.0));
}
