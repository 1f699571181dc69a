// Clusters of quads. Each instance is one cluster of one thing.
#include common/visibility
#include things/clusters

// Between these metres from the eye, foliage parts, so that no bough fills the view.
const PARTING = vec2f(1.0, 1.8);

struct MeshVertex {
    @builtin(position) clip: vec4f,
    @location(0) in_quad: vec2f,
    // The first of its words in the visibility buffer.
    @location(1) @interpolate(flat) quad: u32,
}

struct CutOutVertex {
    @builtin(position) clip: vec4f,
    @location(0) in_quad: vec2f,
    @location(1) @interpolate(flat) quad: u32,
    // In the atlas; and how much of it has not parted.
    @location(2) uv: vec3f,
    // Its thing's `shown`, its layer of the atlas, and its opacity.
    @location(3) @interpolate(flat) facts: vec4f,
}

// Everything about one vertex of a draw.
struct Fetched {
    vertex: MeshVertex,
    thing: Thing,
    cluster: u32,
    corner: Corner,
}

fn fetch(list: u32, index: u32, instance: u32) -> Fetched {
    let number = draws[batch.number * LISTS + list].first + instance;
    let entry = drawn[number];
    let it = unpack_thing(posed[entry.x]);
    let corner = corner_at(entry.y * CLUSTER_CORNERS + index);
    var offset = at_rest(it, corner.position);
    if list >= LEAVES_LIST {
        offset += fluttered(it, offset, corner.flutter, frame.time);
    }
    if list != STONE_LIST {
        offset += bent(it.bend.xy, corner.position.y * it.scale.y);
    }
    let clip = batch.clip_from_relative * vec4f(it.foot + offset, 1.0);
    let class_number = select(SKIN_CLASS, STONE_CLASS, list == STONE_LIST);
    let words = thing_words(class_number, number * CLUSTER_QUADS + index / 4u, vec2f(0.0));
    return Fetched(MeshVertex(clip, quad_corner(index), words.x), it, entry.y, corner);
}

@vertex
fn stone(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> MeshVertex {
    return fetch(STONE_LIST, index, instance).vertex;
}

@vertex
fn wood(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> MeshVertex {
    return fetch(WOOD_LIST, index, instance).vertex;
}

@vertex
fn painted(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> MeshVertex {
    return fetch(PAINTED_LIST, index, instance).vertex;
}

// Leaves are small, so they dissolve a quad at a time, and no pixel has to be discarded.
@vertex
fn leaves(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> MeshVertex {
    var found = fetch(LEAVES_LIST, index, instance);
    let chance = fract(f32(index / 4u) * 0.618034 + 7.0 * found.thing.rotation.y);
    found.vertex.clip *= f32(is_shown(found.thing.shown, chance));
    return found.vertex;
}

@vertex
fn cut_outs(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> CutOutVertex {
    let found = fetch(CUTOUTS_LIST, index, instance);
    let cluster = clusters[found.cluster];
    let kept = select(1.0, (found.vertex.clip.w - PARTING.x) / (PARTING.y - PARTING.x), found.corner.flutter > 0.0);
    let uv = vec3f(cluster.least_uv + found.corner.uv * cluster.uv_span, kept);
    let vertex = found.vertex;
    let facts = vec4f(found.thing.shown, cluster.layer, opacity_of(cluster));
    return CutOutVertex(vertex.clip, vertex.in_quad, vertex.quad, uv, facts);
}

#early_depth
@fragment
fn solid(in: MeshVertex) -> @location(0) vec2u {
    return vec2u(in.quad, pack2x16unorm(in.in_quad));
}

// Glass is there by chance, which frames average into a blend.
fn coverage(in: CutOutVertex) -> f32 {
    let painted = textureSampleBias(color_atlas, plainly_repeating, in.uv.xy, i32(in.facts.z), -0.7).a;
    return select(painted, 1.0, in.facts.z < 0.0) * f32(pixel_noise(in.clip.yx) < in.facts.w);
}

@fragment
fn cut_out(in: CutOutVertex) -> @location(0) vec2u {
    let dither = pixel_noise(in.clip.xy);
    if coverage(in) * saturate(in.uv.z) < soft_cutoff(dither) || !is_shown(in.facts.xy, dither) {
        discard;
    }
    return vec2u(in.quad, pack2x16unorm(in.in_quad));
}

@fragment
fn cut_out_shadow(in: CutOutVertex) {
    if coverage(in) < 0.5 {
        discard;
    }
}
