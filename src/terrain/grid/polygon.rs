//! A polygon whose edges are indexed, so that a place pays only for the edges near it.

use crate::foundation::math::{larger, segment_distance_squared, smaller};

/// Edges that share the smallest box.
const LEAF: usize = 8;

/// `[min, max]`, each as `[x, z]`.
type Bounds = [[f32; 2]; 2];
const EMPTY: Bounds = [[f32::MAX; 2], [f32::MIN; 2]];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Polygon {
    /// The last corner, and then all of them, so that each pair of neighbours is an edge.
    ring: Vec<[f32; 2]>,
    /// A binary tree over runs of edges, which lie together since they follow the outline. The root is at 1, and the
    /// children of `n` at `2n` and `2n + 1`.
    boxes: Vec<Bounds>,
}

fn union([a_min, a_max]: Bounds, [b_min, b_max]: Bounds) -> Bounds {
    [[0, 1].map(|a| smaller(a_min[a], b_min[a])), [0, 1].map(|a| larger(a_max[a], b_max[a]))]
}

fn distance_squared([min, max]: Bounds, point: [f32; 2]) -> f32 {
    let [x, z] = [0, 1].map(|a| larger(larger(min[a] - point[a], point[a] - max[a]), 0.0));
    x * x + z * z
}

impl Polygon {
    pub fn new(corners: &[[f32; 2]]) -> Self {
        let leaves = corners.len().div_ceil(LEAF).next_power_of_two();
        let ring = corners.last().into_iter().chain(corners).copied().collect();
        let mut polygon = Self { ring, boxes: vec![EMPTY; 2 * leaves] };
        for node in leaves..leaves + corners.len().div_ceil(LEAF) {
            let [min, max] = polygon.run(node).iter().fold(EMPTY, |bounds, &corner| union(bounds, [corner; 2]));
            // More than the rounding of a distance to one of these edges, which must never be passed over.
            let slack = 1e-5 * (max[0] - min[0] + max[1] - min[1]);
            polygon.boxes[node] = [min.map(|v| v - slack), max.map(|v| v + slack)];
        }
        for node in (1..leaves).rev() {
            polygon.boxes[node] = union(polygon.boxes[2 * node], polygon.boxes[2 * node + 1]);
        }
        polygon
    }

    fn is_leaf(&self, node: usize) -> bool {
        2 * node >= self.boxes.len()
    }

    /// The corners along a leaf's edges.
    fn run(&self, leaf: usize) -> &[[f32; 2]] {
        let first = (leaf - self.boxes.len() / 2) * LEAF;
        self.ring.get(first..self.ring.len().min(first + LEAF + 1)).unwrap_or_default()
    }

    /// Where the outline crosses a row, from west to east. A place is inside if an odd number lie east of it.
    pub fn crossings(&self, z: f32) -> Vec<f32> {
        let (mut crossings, mut open) = (Vec::new(), vec![1]);
        while let Some(node) = open.pop() {
            let [min, max] = self.boxes[node];
            if z < min[1] || z > max[1] {
                continue;
            }
            if !self.is_leaf(node) {
                open.extend([2 * node, 2 * node + 1]);
                continue;
            }
            for &[from, to] in self.run(node).array_windows().filter(|[from, to]| (from[1] > z) != (to[1] > z)) {
                crossings.push(from[0] + (z - from[1]) / (to[1] - from[1]) * (to[0] - from[0]));
            }
        }
        crossings.sort_by(f32::total_cmp);
        crossings
    }

    /// The distance from a place to the outline, or `most` if that is less.
    pub fn distance(&self, point: [f32; 2], most: f32) -> f32 {
        self.nearest(1, point, most * most).sqrt()
    }

    fn nearest(&self, node: usize, point: [f32; 2], best: f32) -> f32 {
        let away = |node: usize| distance_squared(self.boxes[node], point);
        if away(node) > best * 1.001 {
            return best;
        }
        if self.is_leaf(node) {
            let edges = self.run(node).array_windows();
            return edges.fold(best, |best, &[from, to]| smaller(best, segment_distance_squared(point, from, to)));
        }
        let nearer = 2 * node + usize::from(away(2 * node + 1) < away(2 * node));
        self.nearest(nearer ^ 1, point, self.nearest(nearer, point, best))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::tests::seeded(60))]

        #[test]
        fn agrees_to_the_bit_with_trying_every_edge(
            corners in prop::collection::vec([-90f32..90.0, -90f32..90.0], 3..70),
            points in prop::collection::vec([-99f32..99.0, -99f32..99.0], 40),
            most in 0.1f32..60.0,
        ) {
            let polygon = Polygon::new(&corners);
            for [x, z] in points.into_iter().chain(corners.clone()) {
                let (mut from, mut inside, mut nearest) = (corners[corners.len() - 1], false, most * most);
                for &to in &corners {
                    nearest = nearest.min(segment_distance_squared([x, z], from, to));
                    inside ^= (from[1] > z) != (to[1] > z)
                        && x < from[0] + (z - from[1]) / (to[1] - from[1]) * (to[0] - from[0]);
                    from = to;
                }
                prop_assert_eq!(polygon.distance([x, z], most), nearest.sqrt());
                prop_assert_eq!(polygon.crossings(z).iter().filter(|&&at| x < at).count() % 2 == 1, inside);
            }
        }
    }
}
