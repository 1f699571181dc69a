//! Things built of timber, in metres.

use glam::Vec3;

use crate::catalogue::mesh::{Detail, Mesh};
use crate::terrain::kernels::math::{mix, unit};

const PLANK: f32 = 0.45;
const POST_SPACING: f32 = 2.2;
/// A bridge narrower than this many metres is built of lighter timbers, down to those of a footbridge.
const FULL_WIDTH: f32 = 3.5;
const LIGHTEST: f32 = 0.4;
/// However long the bridge, it has no more planks or posts than this.
const MOST_PIECES: f32 = 200.0;

/// A signpost, which stands for any kind of object that has no model.
pub(super) fn post(mesh: &mut Mesh) {
    mesh.block(Vec3::Y * 1.0, [Vec3::X * 0.1, Vec3::Y * 1.2, Vec3::Z * 0.1], 0.35);
    mesh.block(Vec3::Y * 2.15, [Vec3::X * 0.5, Vec3::Y * 0.35, Vec3::Z * 0.12], 0.6);
}

/// A bridge from the origin to `span`.
pub(crate) fn bridge(span: Vec3, width: f32) -> Mesh {
    let mut mesh = Mesh::new(Detail::Full);
    let across = span.cross(Vec3::Y).normalize_or(Vec3::X);
    let pieces = |length: f32| (span.length() / length).clamp(1.0, MOST_PIECES).ceil() as u32;
    let heft = (width / FULL_WIDTH).clamp(LIGHTEST, 1.0);
    let (planks, posts) = (pieces(PLANK * heft), pieces(POST_SPACING));
    for plank in 0..planks {
        let middle = span * (plank as f32 + 0.5) / planks as f32 - Vec3::Y * 0.04;
        mesh.block(
            middle,
            [span * 0.47 / planks as f32, Vec3::Y * 0.06, across * width / 2.0],
            0.45 + 0.2 * unit(mix(plank)),
        );
    }
    for side in [across * (width / 2.0 - 0.1 * heft), across * (0.1 * heft - width / 2.0)] {
        for (height, half_depth, half_width) in [(-0.1 - 0.3 * heft, 0.3, 0.16), (0.55, 0.05, 0.04), (1.05, 0.06, 0.07)]
        {
            mesh.block(
                span / 2.0 + side + Vec3::Y * height,
                [span / 2.0, Vec3::Y * half_depth * heft, across * half_width * heft],
                0.4,
            );
        }
        for post in 0..=posts {
            // Every third post goes down to the river's bed as a pile.
            let (foot, girth) =
                if post % 3 == 0 || post == posts { (-9.0, 0.15 * heft) } else { (-0.5 * heft, 0.08 * heft) };
            let middle = span * post as f32 / posts as f32 + side + Vec3::Y * (foot + 1.2) / 2.0;
            mesh.block(middle, [across.cross(Vec3::Y) * girth, Vec3::Y * (1.2 - foot) / 2.0, across * girth], 0.35);
        }
    }
    mesh
}
