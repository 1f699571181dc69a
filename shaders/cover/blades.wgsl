// Grass and reeds.
#include cover/litter
#include cover/stones

const BLADE_VERTICES = 5u;
// Metres between tufts, and over which patches of tussocks repeat.
const TUFT_SPACING = 0.42;
const TUSSOCK_PATCHES = 17.0;
// The share of the blades that grow in tufts, and how far a tuft draws them in.
const TUFTED = 0.6;
const GATHERING = 0.62;
const BLADE_TINT = vec3f(1.12, 1.12, 0.9);
const STRAW_TINT = vec3f(1.9, 1.45, 1.9);
// Of the grass on ground too dry for turf.
const HAY_COLOR = vec3f(0.3, 0.26, 0.12);
// Alpine turf is this much as tall as the herbs below it.
const ALPINE_HEIGHT = 0.55;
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

// Scales whatever grows in a meadow, which is lusher low down and near water. 0 where nothing does.
fn lushness(root: Root, fine: vec4f) -> f32 {
    let thrives = root.chance.x < growth(root.materials, fine) * 1.7;
    let grows = thrives && has_dry_soil(root, fine);
    let watered = mix(1.3, 1.0, smoothstep(0.3, 2.5, root.terrain.shore));
    let trodden = mix(0.3, 1.0, smoothstep(0.0, VERGE, root.way.beyond));
    let stony = max(root.terrain.rock_cover, 2.0 * surfaces[root.materials.soil].stones);
    let starved = (1.0 - 0.5 * root.materials.canopy) * (1.0 - 0.8 * stony);
    return mix(1.0, ALPINE_HEIGHT, alpine(root)) * watered * trodden * starved * f32(grows) * root.presence;
}

struct Tuft {
    // From its middle, in spacings.
    off: vec2f,
    random: vec4f,
    // From 0 for level turf to 1 for a tussock.
    size: f32,
}

// The nearest, among four that are each astray of a corner of a grid.
fn tuft_at(xz: vec2f) -> Tuft {
    let at = GOLDEN_TURN * xz / TUFT_SPACING;
    var tuft = Tuft(vec2f(9.0), vec4f(0.0), 0.0);
    for (var index = 0u; index < 4u; index++) {
        let corner = floor(at) + vec2f(vec2u(index & 1u, index >> 1u));
        let cell = bitcast<vec2u>(vec2i(corner));
        let random = random4(cell.x + scramble(cell.y));
        let off = (at - corner - 0.8 * (random.xy - 0.5)) * GOLDEN_TURN;
        if dot(off, off) < dot(tuft.off, tuft.off) {
            tuft = Tuft(off, random, 0.0);
        }
    }
    let rank = smoothstep(0.35, 0.65, noise_at((xz - tuft.off * TUFT_SPACING) / TUSSOCK_PATCHES, 2.0).r);
    tuft.size = pow(tuft.random.z, mix(9.0, 1.5, rank));
    return tuft;
}

// `t` runs from the root to the tip.
fn blade_color(root: Root, xz: vec2f, fine: vec4f, tuft: Tuft, t: f32) -> vec3f {
    let turf = mottled(root.terrain.soil_color, root.materials.soil, noise_at(xz / BROAD_NOISE, 0.0), fine);
    let dead = (0.25 * alpine(root) + 0.5 * fine.a) * (0.3 + 2.6 * tuft.size * tuft.random.w);
    let dry = smoothstep(1.0 - max(dead, 1e-3), 1.0, root.random.w);
    let kind = 1.0 + (tuft.random.w - 0.5) * vec3f(0.6, 0.25, -0.3);
    let tint = mix(BLADE_TINT * kind, STRAW_TINT, dry * (0.5 + 0.5 * t));
    let arid = saturate(2.0 * surfaces[root.materials.soil].clean);
    return mix(turf * tint, HAY_COLOR, arid) * ((0.32 + 1.1 * t) * (0.8 + 0.4 * root.random.z));
}

// A place `t` of the way up a stalk of length 1.
fn along_stalk(bend: vec3f, t: f32) -> vec3f {
    return UP * (t - 0.3 * t * t * min(dot(bend, bend), 2.2)) + bend * (t * (0.25 + 0.65 * t));
}

// Two rows of two vertices, and a tip.
@vertex
fn blade(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let root = root(lawns[instance], index / BLADE_VERTICES, GRASS_DENSITY, 0u);
    let xz = frame.eye.xz + root.relative.xz;
    let fine = noise_at(xz / FINE_NOISE, 0.0);
    let reed = is_reed(root, fine);
    let tuft = tuft_at(xz);
    let tufted = tuft.size * f32(root.chance.z < TUFTED && !reed);
    let grass = (0.1 + 0.42 * fine.r * fine.r + 0.5 * tufted) * lushness(root, fine);
    let height = select(grass, REED_HEIGHT * root.presence, reed) * (0.5 + 0.8 * root.random.x);
    if height == 0.0 && has_litter(root, fine) {
        return litter(root, index % BLADE_VERTICES, fine);
    }
    if height == 0.0 && has_chip(root, fine) {
        return chip(root, index % BLADE_VERTICES);
    }
    let row = (index % BLADE_VERTICES) >> 1u;
    let t = array(0.0, 0.6, 1.0)[row];
    // Short grass is fine, where that can be seen.
    let fineness = mix(1.0, saturate(0.4 + 1.6 * height), root.share);
    let half_width = 0.14 * fineness * inverseSqrt(GRASS_DENSITY * root.share) * array(1.0, 0.8, 0.0)[row];

    let angle = root.random.y * 2.0 * PI;
    let facing = vec3f(cos(angle), 0.0, sin(angle));
    // A tuft's blades spring from its middle, and arch outward.
    let out = vec3f(tuft.off.x, -dot(tuft.off, root.terrain.normal.xz), tuft.off.y) * sqrt(tufted);
    let droop = select(0.2 + 0.7 * root.chance.w, 0.15, reed) * (1.0 - 0.6 * tufted);
    let bend = facing * droop + out * vec3f(1.9, 0.0, 1.9) + wind_bend(xz, fine, angle);
    let side = f32(index % BLADE_VERTICES & 1u) * 2.0 - 1.0;
    let across = normalize(cross(facing, UP) + frame.right) * (half_width * side * f32(height > 0.0));
    let relative = root.relative - out * (GATHERING * TUFT_SPACING) + along_stalk(bend, t) * height + across;
    return Vertex(
        frame.clip_from_relative * vec4f(relative, 1.0),
        vec4f(blade_color(root, xz, fine, tuft, t), root.open_sky * (0.5 + 0.5 * t)),
        root.normal + facing * 0.35 * root.share + out * 1.2,
        relative,
    );
}

#early_depth
@fragment
fn leaf(in: Vertex) -> GBuffer {
    let facet = cross(dpdy(in.place), dpdx(in.place));
    if CLOSE_DETAIL > 1u && all(in.normal == vec3f(0.0)) {
        return pack_sample(stone_sample(in, facet));
    }
    return pack_sample(GBufferSample(in.color.rgb, in.color.a, in.normal, FOLIAGE, 0.0));
}
