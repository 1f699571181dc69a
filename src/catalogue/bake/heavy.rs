//! Cuts a source of millions of triangles down to what could be drawn, a patch at a time on every thread.

use glam::Vec3;
use meshopt::SimplifyOptions;

use super::simplifier::Simplifier;
use crate::catalogue::mesh::{Mesh, Part};

/// A source with more triangles than the first is cut to about the second.
const TRIANGLES: [usize; 2] = [400_000, 160_000];
/// The most triangles in a patch, which then stays in the processor's cache.
const PATCH: usize = 24_000;

/// The indices that are left of some triangles, and the metres by which those differ. Patches keep their outlines.
fn patches(simplifier: &Simplifier, part: &Part, triangles: &mut [[u32; 3]], share: f32) -> (Vec<u32>, f32) {
    if triangles.len() <= PATCH {
        let kept = (triangles.len() as f32 * share) as usize;
        let options = SimplifyOptions::Sparse | SimplifyOptions::LockBorder;
        return simplifier.run(triangles.as_flattened(), kept, f32::MAX, options);
    }
    let place = |triangle: &[u32; 3]| part.vertices[triangle[0] as usize].position;
    let sample = || triangles.iter().step_by(triangles.len() / 500).map(place);
    let [low, high] = [Vec3::min, Vec3::max].map(|pick| sample().reduce(pick).unwrap_or_default());
    let (axis, half) = ((high - low).max_position(), triangles.len() / 2);
    triangles.select_nth_unstable_by(half, |a, b| place(a)[axis].total_cmp(&place(b)[axis]));
    let (first, second) = triangles.split_at_mut(half);
    let (first, second) =
        rayon::join(|| patches(simplifier, part, first, share), || patches(simplifier, part, second, share));
    ([first.0, second.0].concat(), first.1.max(second.1))
}

/// The lighter mesh and its error in metres, unless it is light already. Foliage is thinned instead, later.
pub(super) fn lightened(source: &Mesh) -> Option<(Mesh, f32)> {
    let (share, mut error) = (TRIANGLES[1] as f32 / source.triangles() as f32, 0.0_f32);
    let lighter = |part: &Part| {
        if part.substance.is_foliage() || part.indices.len() < 3 * PATCH / 8 {
            return part.clone();
        }
        let (indices, own) = patches(&Simplifier::of(part), part, &mut part.indices.as_chunks().0.to_vec(), share);
        error = error.max(own);
        part.with_indices(indices)
    };
    let mesh = (source.triangles() > TRIANGLES[0]).then(|| Mesh(source.0.iter().map(lighter).collect()))?;
    Some((mesh, error))
}
