//! Cuts a mesh into the clusters of quads that the GPU culls and draws.
//!
//! A quad is two triangles that share an edge: corners 0, 1, 2 and 2, 1, 3. All clusters then have the same indices, so
//! one draw takes any number of them, and a pixel's place in its quad says which triangle it is in and where.

use std::collections::HashMap;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::catalogue::image::texel_bytes;
use crate::catalogue::mesh::{Part, Vertex};
use crate::foundation::math::{byte, octahedral};

pub(crate) const CLUSTER_QUADS: usize = 32;
pub(crate) const CLUSTER_CORNERS: usize = 4 * CLUSTER_QUADS;

/// A vertex, in the four words that `things/clusters.wgsl` unpacks.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Corner {
    /// From -1 to 1, in its model's `extent`.
    position: [i16; 3],
    flutter: u8,
    open_sky: u8,
    /// From 0 to 1 within its cluster's.
    uv: [u16; 2],
    normal: [i16; 2],
}

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct Cluster {
    /// Of its box, in its model's `extent`.
    pub middle: Vec3,
    pub half: Vec3,
    pub least_uv: Vec2,
    pub uv_span: Vec2,
    /// Its place among the model's parts and skins.
    pub part: u32,
}

/// Clusters, each with [`CLUSTER_CORNERS`] corners and colours.
#[derive(Default)]
pub(crate) struct Clusters {
    pub clusters: Vec<Cluster>,
    pub corners: Vec<Corner>,
    /// The square root of each as a share of the brightest.
    pub colors: Vec<[u8; 4]>,
}

/// A triangle with no free neighbour is paired with an empty one.
pub(super) fn quads(part: &Part) -> Vec<[u32; 4]> {
    let triangles = part.indices.as_chunks::<3>().0;
    let turns = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    let mut beyond = HashMap::with_capacity(part.indices.len());
    for (number, &triangle) in triangles.iter().enumerate() {
        beyond.extend(turns(triangle).map(|[apex, from, to]| ([to, from], (number, apex))));
    }
    let (mut is_paired, mut quads) = (vec![false; triangles.len()], Vec::new());
    for (number, &triangle @ [a, b, c]) in triangles.iter().enumerate() {
        if std::mem::replace(&mut is_paired[number], true) {
            continue;
        }
        let pairing = |[a, b, c]: [u32; 3]| beyond.get(&[b, c]).map(|&(other, apex)| (other, [a, b, c, apex]));
        let found = turns(triangle).into_iter().filter_map(pairing).filter(|it| !is_paired[it.0]).min();
        found.inspect(|(other, _)| is_paired[*other] = true);
        quads.push(found.map_or([a, b, c, c], |(_, quad)| quad));
    }
    quads
}

/// Orders quads so that each run of [`CLUSTER_QUADS`] is a leaf of a k-d tree.
fn gather(quads: &mut [[Vertex; 4]]) {
    if quads.len() > CLUSTER_QUADS {
        let middle = |quad: &[Vertex; 4]| quad[1].position + quad[2].position;
        let [low, high] = [Vec3::min, Vec3::max].map(|pick| quads.iter().map(middle).reduce(pick).unwrap_or_default());
        let (axis, split) = ((high - low).max_position(), (quads.len() / 2).next_multiple_of(CLUSTER_QUADS));
        quads.select_nth_unstable_by(split, |a, b| middle(a)[axis].total_cmp(&middle(b)[axis]));
        let (first, second) = quads.split_at_mut(split);
        gather(first);
        gather(second);
    }
}

impl Clusters {
    /// No coordinate of the part is greater than `extent`.
    pub(super) fn add(&mut self, part: &Part, number: usize, extent: f32) {
        let mut quads: Vec<_> = quads(part).into_iter().map(|quad| quad.map(|at| part.vertices[at as usize])).collect();
        gather(&mut quads);
        for vertices in quads.chunks(CLUSTER_QUADS).map(<[_]>::as_flattened) {
            let [low, high] = [Vec3::min, Vec3::max]
                .map(|pick| vertices.iter().map(|vertex| vertex.position / extent).reduce(pick).unwrap_or_default());
            let [least_uv, most_uv] = [Vec2::min, Vec2::max]
                .map(|pick| vertices.iter().map(|vertex| vertex.uv).reduce(pick).unwrap_or_default());
            let uv_span = (most_uv - least_uv).max(Vec2::splat(1e-6));
            let (middle, half) = (low.midpoint(high), (high - low) / 2.0);
            self.clusters.push(Cluster { middle, half, least_uv, uv_span, part: number as u32 });
            for vertex in vertices.iter().chain(std::iter::repeat(&vertices[0])).take(CLUSTER_CORNERS) {
                self.corners.push(Corner {
                    position: (vertex.position / extent * 32_767.0).round().as_i16vec3().into(),
                    flutter: byte(vertex.flutter),
                    open_sky: byte(vertex.open_sky),
                    uv: ((vertex.uv - least_uv) / uv_span * 65_535.0).round().as_u16vec2().into(),
                    normal: (octahedral(vertex.normal) * 32_767.0).round().as_i16vec2().into(),
                });
                let color = (vertex.color / Vertex::BRIGHTEST).max(Vec3::ZERO).map(f32::sqrt);
                self.colors.push(texel_bytes(color.xyzz()));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::catalogue::mesh::Substance;

    #[test]
    fn every_triangle_is_in_one_quad_and_keeps_its_winding() {
        let mut part = Part::new(Substance::Wood);
        part.add_rows(9, (0..63).map(|i| Vertex::new(Vec3::new((i % 9) as f32, 0.0, (i / 9) as f32), Vec3::Y)));
        part.indices.truncate(part.indices.len() - 3);
        let canonical = |[a, b, c]: [u32; 3]| [[a, b, c], [b, c, a], [c, a, b]].into_iter().min().unwrap();
        let quads = quads(&part);
        let halves = quads.iter().flat_map(|&[a, b, c, d]| [[a, b, c], [c, b, d]]).filter(|[a, _, c]| a != c);
        let mut found: Vec<_> = halves.map(canonical).collect();
        let mut wanted: Vec<_> = part.indices.as_chunks().0.iter().copied().map(canonical).collect();
        found.sort_unstable();
        wanted.sort_unstable();
        assert_eq!((quads.len(), found), (48, wanted));
    }
}
