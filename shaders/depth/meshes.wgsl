// Clusters of quads. Each instance is one cluster of one thing.
#include common/visibility
#include things/clusters
#include things/wind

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
    // In the atlas.
    @location(2) uv: vec2f,
    // Its thing's `shown`, its layer of the atlas, and its opacity.
    @location(3) @interpolate(flat) facts: vec4f,
    @location(4) @interpolate(flat) luck: f32,
}

// Everything about one vertex of a draw.
struct Fetched {
    vertex: MeshVertex,
    thing: Thing,
    entry: DrawnCluster,
    corner: Corner,
}

fn fetch(list: u32, index: u32, instance: u32) -> Fetched {
    let number = draws[batch.number * LISTS + list].first + instance;
    let entry = drawn[number];
    let it = unpack_thing(posed[entry.thing]);
    var corner = corner_at(entry.cluster * CLUSTER_CORNERS + index);
    if list == SHOOTS_LIST {
        corner = on_card(corner, entry.cards);
    }
    var offset = at_rest(it, corner.position);
    if list != STONE_LIST {
        offset += blown(it, it.bend.xy, offset, corner.flutter, list >= LEAVES_LIST, frame.time);
        offset += parted(it.foot + offset, offset.y, corner.flutter);
    }
    let clip = batch.clip_from_relative * vec4f(it.foot + offset, 1.0);
    let class_number = select(SKIN_CLASS, STONE_CLASS, list == STONE_LIST);
    let words = thing_words(class_number, number * CLUSTER_QUADS + index / 4u, vec2f(0.0));
    return Fetched(MeshVertex(clip, quad_corner(index), words.x), it, entry, corner);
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

@vertex
fn leaves(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> MeshVertex {
    var found = fetch(LEAVES_LIST, index, instance);
    found.vertex.clip *= f32(is_quad_shown(found.thing, index / 4u));
    return found.vertex;
}

fn as_cut_out(found: Fetched, shown: vec2f) -> CutOutVertex {
    let cluster = clusters[found.entry.cluster];
    let uv = cluster.least_uv + found.corner.uv * cluster.uv_span;
    let vertex = found.vertex;
    let facts = vec4f(shown, cluster.layer, opacity_of(cluster));
    let luck = fract(0.618034 * f32(vertex.quad % CLUSTER_QUADS) + 97.0 * (cluster.middle.y + found.thing.rotation.y));
    return CutOutVertex(vertex.clip, vertex.in_quad, vertex.quad, uv, facts, luck);
}

// What has no shoot may have large quads, and so dissolves a pixel at a time.
@vertex
fn cut_outs(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> CutOutVertex {
    var found = fetch(CUTOUTS_LIST, index, instance);
    let by_quads = shapes[found.thing.shape].shoot.y > 0u;
    let is_replaced = extractBits(found.entry.cards, index / 4u, 1u) != 0u;
    found.vertex.clip *= f32(!is_replaced && (!by_quads || is_quad_shown(found.thing, index / 4u)));
    return as_cut_out(found, select(found.thing.shown, vec2f(0.0, 1.0), by_quads));
}

@vertex
fn shoots(@builtin(vertex_index) index: u32, @builtin(instance_index) instance: u32) -> CutOutVertex {
    return as_cut_out(fetch(SHOOTS_LIST, index, instance), vec2f(0.0, 1.0));
}

#early_depth
@fragment
fn solid(in: MeshVertex) -> @location(0) vec2u {
    return vec2u(in.quad, pack2x16unorm(in.in_quad));
}

// Glass is there by chance, which frames average into a blend.
fn coverage(in: CutOutVertex) -> f32 {
    let painted = textureSampleBias(color_atlas, plainly_repeating, in.uv, i32(in.facts.z), -0.7).a;
    return select(painted, 1.0, in.facts.z < 0.0) * f32(pixel_noise(in.clip.yx) < in.facts.w);
}

@fragment
fn cut_out(in: CutOutVertex) -> @location(0) vec2u {
    let dither = pixel_noise(in.clip.xy);
    if coverage(in) < soft_cutoff(dither, in.luck) || !is_shown(in.facts.xy, dither) {
        discard;
    }
    return vec2u(in.quad, pack2x16unorm(in.in_quad));
}

@fragment
fn cut_out_shadow(in: CutOutVertex) {
    if coverage(in) < soft_cutoff(0.0, in.luck) {
        discard;
    }
}
