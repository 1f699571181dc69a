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
