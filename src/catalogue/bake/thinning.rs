//! Simplifies foliage by leaving out leaves and growing the rest to cover as much, after Cook, Halstead, Planck and
//! Ryu (2007).

use glam::Vec4;

use crate::catalogue::mesh::{Part, Substance};

/// How many times the error a card may come to be across, and a single leaf. The error is about a pixel.
const CARD_GRAIN: f32 = 14.0;
const LEAF_GRAIN: f32 = 1.1;
/// The most that a card grows. Larger ones would spoil a crown's outline.
const MOST_CARD_GROWTH: f32 = 3.2;
/// The share of its width that a leaf may be simplified by. With more, thin ones would vanish.
const MOST_NARROWING: f32 = 0.2;
/// The fewest pieces that are left of a part.
const LEAST_PIECES: f32 = 4.0;

/// The number of each vertex's piece, counted in the order of their first vertices.
fn pieces(part: &Part) -> Vec<usize> {
    fn root(groups: &mut [usize], mut member: usize) -> usize {
        while groups[member] != member {
            groups[member] = groups[groups[member]];
            member = groups[member];
        }
        member
    }
    let mut groups: Vec<usize> = (0..part.vertices.len()).collect();
    for &[a, b, c] in part.indices.as_chunks().0 {
        for other in [b, c] {
            let [a, other] = [a, other].map(|member| root(&mut groups, member as usize));
            groups[a.max(other)] = a.min(other);
        }
    }
    let mut count = 0..;
    for member in 0..groups.len() {
        groups[member] =
            if groups[member] == member { count.next().unwrap_or_default() } else { groups[groups[member]] };
    }
    groups
}

impl Part {
    /// Makes each piece grow about its own middle. Gives the number of pieces.
    pub(in crate::catalogue) fn pivot_on_middles(&mut self) -> usize {
        let pieces = pieces(self);
        let mut sums = vec![Vec4::ZERO; pieces.iter().max().map_or(0, |last| last + 1)];
        self.vertices.iter().zip(&pieces).for_each(|(vertex, &piece)| sums[piece] += vertex.position.extend(1.0));
        self.vertices
            .iter_mut()
            .zip(pieces)
            .for_each(|(vertex, piece)| vertex.pivot = sums[piece].truncate() / sums[piece].w);
        sums.len()
    }

    pub(in crate::catalogue) fn area(&self) -> f32 {
        self.triangles().map(|[a, b, c]| (b.position - a.position).cross(c.position - a.position).length() / 2.0).sum()
    }

    pub(super) fn grown(&self, growth: f32) -> Self {
        let mut grown = self.clone();
        grown.vertices.iter_mut().for_each(|vertex| vertex.position = vertex.pivot.lerp(vertex.position, growth));
        grown
    }
}

/// `simplify` makes the leaves that are left plainer, by up to some metres.
pub(super) fn thinned(part: &Part, error: f32, simplify: impl Fn(&Part, f32) -> Part) -> Part {
    let (pieces, reaches) = (pieces(part), part.vertices.iter().map(|vertex| vertex.position.distance(vertex.pivot)));
    let (width, area) = (2.0 * reaches.sum::<f32>() / part.vertices.len() as f32, part.area());
    let Some(count) = pieces.iter().max().map(|last| last + 1).filter(|_| area > 0.0) else { return part.clone() };
    let growth = match part.substance {
        Substance::Cards => (CARD_GRAIN * error / width).min(MOST_CARD_GROWTH),
        _ => LEAF_GRAIN * error / width,
    };
    // A blade only widens, while a card grows both ways.
    let dimensions = (part.grown(2.0).area() / area).log2().max(1.0);
    let share = growth.max(1.0).powf(-dimensions).max(LEAST_PIECES / count as f32).min(1.0);
    // Multiples of the golden ratio keep an even sample, and each level's leaves are among the last's.
    let is_kept = |corners: &&[u32; 3]| (pieces[corners[0] as usize] as f64 * 0.618_033_988_7).fract() < share.into();
    let kept = part.with_indices(part.indices.as_chunks().0.iter().filter(is_kept).flatten().copied().collect());
    let growth = share.powf(-1.0 / dimensions);
    if part.vertices.len() == 4 * count {
        // Single quads can be no plainer.
        return kept.grown(growth);
    }
    let plainer = simplify(&kept.grown(growth), error.min(MOST_NARROWING * width * growth));
    plainer.grown((area / plainer.area()).powf(1.0 / dimensions).clamp(1.0, 1.5))
}
