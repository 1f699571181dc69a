// Broad-leaved plants: bilberry and sorrel under trees, tall herbs in lush meadows, and cushions higher up.
#include cover/blades

const BILBERRY_COLOR = vec3f(0.06, 0.095, 0.026);
const SORREL_COLOR = vec3f(0.06, 0.11, 0.026);
const HERB_TINT = vec3f(0.7, 0.84, 0.8);
// Metres over which their patches repeat.
const HERB_PATCHES = 37.0;

struct Herb {
    // In metres. The height is 0 where none grows.
    height: f32,
    leaf: f32,
    color: vec3f,
    // The pairs of leaflets that each leaf is cut into.
    pairs: f32,
}

fn herb_at(root: Root, xz: vec2f, fine: vec4f) -> Herb {
    let patches = noise_at(xz / HERB_PATCHES, 1.0);
    let rooted = f32(has_soil(root, fine) && root.terrain.shore > 0.15 && root.way.beyond > 0.25);
    let size = (0.6 + 0.7 * root.random.x) * root.presence * pow(root.share, -0.22);
    if woodland(root.materials) > 0.15 + 0.3 * root.chance.z {
        if root.chance.x < smoothstep(0.42, 0.54, patches.a) {
            let color = BILBERRY_COLOR * vec3f(0.7 + 0.7 * patches.g, 1.0, 1.0);
            return Herb(0.22 * size * rooted, 0.14 * size * rooted, color, 5.0);
        }
        let grows = rooted * f32(root.chance.w < 0.15 + 3.0 * (patches.g - 0.45));
        return Herb(0.09 * size * grows, 0.075 * size * grows, SORREL_COLOR, 2.0);
    }
    let damp = 1.0 - smoothstep(0.5, 4.0, root.terrain.shore);
    let rank = smoothstep(0.5, 0.62, patches.r + 0.1 * damp) * (1.0 - alpine(root));
    let fertile = saturate(1.3 * surfaces[root.materials.soil].growth - 0.3);
    let grows = rooted * f32(root.chance.x < (0.08 + 0.4 * rank) * fertile);
    let color = root.terrain.soil_color * HERB_TINT * (0.5 + patches.g);
    let pairs = select(0.0, 3.0, root.chance.w > 0.6);
    return Herb(mix(0.05, 0.4, rank) * size * grows, mix(0.07, 0.19, rank) * size * grows, color, pairs);
}

// Leaves spiral up a stem, the lowest lying flattest.
@vertex
fn herb(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> Vertex {
    let leaf = index / 4u;
    let root = root(lawns[instance], leaf / HERB_LEAVES, GRASS_DENSITY * HERBS_PER_BLADE, 0x68e31da4u);
    let xz = frame.eye.xz + root.relative.xz;
    let fine = noise_at(xz / FINE_NOISE, 0.0);
    let herb = herb_at(root, xz, fine);
    let own = random4(leaf * 173u + lawns[instance].seed);
    let up_stem = (f32(leaf % HERB_LEAVES) + own.x) / f32(HERB_LEAVES);
    let t = f32(index >> 1u & 1u);
    let side = f32(index & 1u) * 2.0 - 1.0;

    let angle = f32(leaf) * 2.4 + own.y;
    let out = vec3f(cos(angle), 0.0, sin(angle));
    let along = normalize(out + UP * (0.1 + 0.9 * own.z * up_stem));
    let across = normalize(cross(out, UP) + UP * (own.w - 0.5));
    let stem = (UP + wind_bend(xz, fine, angle) * 0.3 * up_stem) * (herb.height * up_stem);
    let blade = along * (t + 0.4 * own.y * (1.0 - up_stem)) + across * (0.3 * side);
    let relative = root.relative + stem + blade * (herb.leaf * (1.25 - 0.5 * up_stem));
    let color = herb.color * land.grass * (0.55 + 0.6 * up_stem) * (0.75 + 0.5 * root.random.z);
    return Vertex(
        frame.clip_from_relative * vec4f(relative, 1.0),
        vec4f(color, root.open_sky * (0.45 + 0.7 * up_stem)),
        cross(across, along) + UP * 0.5 + across * (0.3 * side),
        vec3f(t, side, herb.pairs),
    );
}

@fragment
fn herb_leaf(in: Vertex) -> GBuffer {
    let out = abs(in.place.y);
    // A whole leaf is an oval, and so is each leaflet.
    var off = vec2f(2.0 * sqrt(in.place.x) - 1.1, out);
    if in.place.z > 0.5 {
        off = vec2f(2.6 * fract(in.place.x * in.place.z - 0.35 * out) - 1.3, (2.0 + in.place.x) * out - 1.05);
    }
    if dot(off, off) > 0.82 && out > 0.04 {
        discard;
    }
    let albedo = in.color.rgb * (1.25 - 0.3 * smoothstep(0.0, 0.12, out));
    return pack_sample(GBufferSample(albedo, in.color.a, in.normal, FOLIAGE, 0.0));
}
