// Grass, flowers and reeds.
#include cover/root

const BLADE_VERTICES = 6u;
// The share of the blades in a patch of flowers that bear one.
const FLOWERS = 0.06;
// Metres over which tufts repeat.
const TUFT_SPAN = 5.3;
const BLADE_TINT = vec3f(1.0, 1.0, 0.95);
const STRAW_TINT = vec3f(2.0, 1.4, 1.5);
// Of the grass on ground too dry for turf.
const HAY_COLOR = vec3f(0.3, 0.26, 0.12);
// Alpine turf is this much as tall as the herbs below it.
const ALPINE_HEIGHT = 0.4;
// Reeds stand between these heights above still water, and are this tall.
const REED_SHORE = vec2f(-0.35, 0.12);
const REED_HEIGHT = 1.1;

fn is_reed(root: Root, fine: vec4f) -> bool {
    let shore = root.terrain.shore;
    let wades = shore > REED_SHORE.x && shore < REED_SHORE.y && root.current < 0.15;
    let is_salt = HAS_SEA && frame.eye.y + root.relative.y < land.sea_level + 1.0;
    let suits = alpine(root) < 0.7 && root.way.beyond > 0.5 && !is_salt;
    return wades && suits && root.chance.x < 3.0 * (fine.r - 0.52);
}

fn alpine(root: Root) -> f32 {
    return smoothstep(land.alpine.x, land.alpine.y, frame.eye.y + root.relative.y);
}

// In metres, and 0 where none grows. Tussocks stand out of the turf, which is lusher near water.
fn blade_height(root: Root, xz: vec2f, fine: vec4f) -> f32 {
    let thrives = root.chance.x < growth(root.materials, fine) * 1.4;
    let grows = thrives && has_soil(root, fine) && root.terrain.shore > 0.1;
    let tufts = noise_at(xz / TUFT_SPAN, 1.0).b;
    let watered = mix(1.3, 1.0, smoothstep(0.3, 2.5, root.terrain.shore));
    let lush = mix(1.0, ALPINE_HEIGHT, alpine(root)) * watered;
    let height = (0.06 + 0.2 * tufts * tufts + 0.4 * fine.r * fine.r) * lush;
    let tussock = 0.22 * smoothstep(0.62, 0.74, tufts);
    let trodden = mix(0.3, 1.0, smoothstep(0.0, VERGE, root.way.beyond));
    return (height + tussock) * trodden * (1.0 - 0.5 * root.materials.canopy) * f32(grows);
}

// `t` runs from the root to the tip.
fn blade_color(root: Root, xz: vec2f, fine: vec4f, t: f32) -> vec3f {
    let turf = mottled(root.terrain.soil_color, root.materials.soil, noise_at(xz / BROAD_NOISE, 0.0), fine);
    let dry = smoothstep(1.0 - 0.3 * alpine(root) - 0.7 * fine.a, 1.0, root.random.w);
    let tint = mix(BLADE_TINT, STRAW_TINT, dry * (0.4 + 0.6 * t));
    let arid = saturate(2.0 * surfaces[root.materials.soil].clean);
    return mix(turf * tint, HAY_COLOR, arid) * ((0.45 + 0.65 * t) * (0.8 + 0.4 * root.random.z));
}

// Three rows of two vertices: a tapering blade, or the head of a flower.
@vertex
fn blade(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let root = root(lawns[instance], index / BLADE_VERTICES, GRASS_DENSITY, 0u);
    let xz = frame.eye.xz + root.relative.xz;
    let fine = noise_at(xz / FINE_NOISE, 0.0);
    let reed = is_reed(root, fine);
    let flowering = land.flowers * smoothstep(0.46, 0.66, fine.a) * surfaces[root.materials.soil].growth;
    let flower = root.chance.z < FLOWERS * flowering * root.share * (1.0 - root.materials.canopy) && !reed;
    let row = (index % BLADE_VERTICES) >> 1u;
    let t = select(array(0.0, 0.55, 1.0)[row], 1.0, flower);
    let vigour = select(0.45 + 0.9 * root.random.x, 0.75 + 0.4 * root.random.x, flower);
    let height = select(blade_height(root, xz, fine), REED_HEIGHT, reed) * vigour * root.presence;
    let width = 0.15 * inverseSqrt(GRASS_DENSITY * root.share) * f32(height > 0.0);
    let half_width = width * select(array(1.0, 0.8, 0.0)[row], array(0.9, 1.9, 0.9)[row], flower);

    let angle = root.random.y * 2.0 * PI;
    let facing = vec3f(cos(angle), 0.0, sin(angle));
    let droop = select(0.15 + 0.75 * root.chance.w, 0.15, flower || reed);
    let bend = facing * droop + wind_bend(xz, fine, angle);
    let spine = (UP * (t - 0.25 * t * t * dot(bend, bend)) + bend * (t * t)) * height;
    let side = f32(index & 1u) * 2.0 - 1.0;
    let across = normalize(mix(cross(facing, UP), frame.right, 0.5)) * (half_width * side);
    let relative = root.relative + spine + across + (UP + facing) * (width * f32(row) * f32(flower));

    let petals = land.petals[u32(fract(fine.r * 4.0 + root.chance.w * 0.3) * 2.999)].rgb;
    let color = select(blade_color(root, xz, fine, t), petals * (0.45 + 0.25 * f32(row)), flower);
    return Vertex(
        frame.clip_from_relative * vec4f(relative, 1.0),
        vec4f(color, root.open_sky * (0.55 + 0.45 * t)),
        root.terrain.normal + facing * 0.35 * root.share,
        relative,
    );
}

#early_depth
@fragment
fn leaf(in: Vertex) -> GBuffer {
    return pack_sample(GBufferSample(in.color.rgb, in.color.a, in.normal, FOLIAGE, 0.0));
}
