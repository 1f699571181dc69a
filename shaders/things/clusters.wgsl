// The corners of the quads that meshes are made of. See `catalogue/bake/clusters.rs`.
#include common/octahedral
#include things/posed

const CLUSTER_CORNERS = 4u * CLUSTER_QUADS;

struct Corner {
    position: vec3f,
    flutter: f32,
    open_sky: f32,
    // From 0 to 1 within its cluster's.
    uv: vec2f,
    normal: vec3f,
}

fn corner_at(index: u32) -> Corner {
    let words = corners[index];
    let bytes = unpack4x8unorm(words.y);
    let position = vec3f(unpack2x16snorm(words.x), unpack2x16snorm(words.y).x);
    return Corner(position, bytes.z, bytes.w, unpack2x16unorm(words.z), from_octahedral(unpack2x16snorm(words.w)));
}

fn draw_list(cluster: Cluster) -> u32 {
    return cluster.finish >> 24u;
}

// See `Surface`.
fn kind_of(cluster: Cluster) -> u32 {
    return (cluster.finish >> 16u) & 3u;
}

// The share of the light that it stops, which is less than all for glass.
fn opacity_of(cluster: Cluster) -> f32 {
    return f32((cluster.finish >> 18u) & 63u) / 63.0;
}

// Its place in its quad: the corners are at 0 and 1 on each axis.
fn quad_corner(index: u32) -> vec2f {
    return vec2f(vec2u(index, index >> 1u) & vec2u(1u));
}

// The space that a card holds its shoot in. See `catalogue/bake/card.rs`.
struct Card {
    origin: vec3f,
    // Across its picture, down it, and out of it.
    axes: mat3x3f,
}

// `first` is the first of its corners.
fn card_at(first: u32) -> Card {
    let origin = corner_at(first).position;
    let across = corner_at(first + 1u).position - origin;
    let down = corner_at(first + 2u).position - origin;
    let area = cross(down, across);
    return Card(origin, mat3x3f(across, down, area * inverseSqrt(length(area) + 1e-20)));
}

// Leaves are small, so they dissolve from one level to the next a quad at a time.
fn is_quad_shown(it: Thing, quad: u32) -> bool {
    return is_shown(it.shown, fract(f32(quad) * 0.618034 + 7.0 * it.rotation.y));
}

// A corner of a shoot, in its plant's space. It is lit and shaken as its card is.
fn on_card(own: Corner, first: u32) -> Corner {
    let card = card_at(first);
    let host = corner_at(first);
    let place = own.position * SHOOT_EXTENT;
    let beside = corner_at(first + 1u);
    let below = corner_at(first + 2u);
    let weights = vec3f(1.0 - place.x - place.y, place.xy);
    let flutter = saturate(dot(vec3f(host.flutter, beside.flutter, below.flutter), weights));
    let turn = mat3x3f(normalize(card.axes[0]), normalize(card.axes[1]), normalize(beside.normal + below.normal));
    let open_sky = 0.5 * (beside.open_sky + below.open_sky);
    return Corner(card.origin + card.axes * place, flutter, open_sky, own.uv, turn * own.normal);
}
