//! The one curved sheet that every leaf, needle, petal, stalk and blade of grass is.

use glam::{Vec2, Vec3};

use crate::catalogue::mesh::{Part, Vertex};
use crate::foundation::math::lerp;

/// From this many times as long as it is wide, it only widens when it stands for others.
const SLENDER: f32 = 5.0;

#[derive(Clone, Copy)]
pub(super) struct Blade {
    pub root: Vec3,
    pub heading: Vec3,
    /// Roughly the way that its upper side looks.
    pub face: Vec3,
    pub length: f32,
    pub width: f32,
    /// Radians that it curves away from its face, and that it twists, along its length.
    pub arch: f32,
    pub twist: f32,
    /// The slope at which its halves rise from its midrib. With none it has no midrib.
    pub fold: f32,
    /// At its root and at its tip.
    pub colors: [Vec3; 2],
}

impl Blade {
    pub fn flat(root: Vec3, heading: Vec3, face: Vec3, [length, width]: [f32; 2], color: Vec3) -> Self {
        Self { root, heading, face, length, width, arch: 0.0, twist: 0.0, fold: 0.0, colors: [color; 2] }
    }

    /// The vertex at a share of its length, and from -1 to 1 across it.
    fn vertex(&self, t: f32, side: f32) -> Vertex {
        let up = self.face.reject_from_normalized(self.heading).normalize_or(self.heading.any_orthonormal_vector());
        let arch = if self.arch.abs() < 1e-2 { 1e-2 } else { self.arch };
        let spine = |t: f32| {
            self.root
                + (self.heading * (arch * t).sin() - up * 2.0 * (0.5 * arch * t).sin().powi(2)) * self.length / arch
        };
        let (bent, twisted) = (Vec2::from_angle(arch * t), Vec2::from_angle(self.twist * t));
        let (level, out) = (self.heading.cross(up), up * bent.x + self.heading * bent.y);
        let (across, normal) = (level * twisted.x + out * twisted.y, out * twisted.x - level * twisted.y);
        let position = spine(t) + (across * side + normal * self.fold * side.abs()) * self.width / 2.0;
        Vertex {
            uv: Vec2::new(0.5 + 0.5 * side, t),
            color: self.colors[0].lerp(self.colors[1], t),
            pivot: spine(if self.length > SLENDER * self.width { t } else { 0.5 }),
            ..Vertex::new(position, normal - across * self.fold * side)
        }
    }

    /// `outline` has its width at each of some even steps, as a share of the greatest.
    pub fn add_to(&self, part: &mut Part, outline: &[f32]) {
        let sides: &[f32] = if self.fold == 0.0 { &[-1.0, 1.0] } else { &[-1.0, 0.0, 1.0] };
        let row = |(row, &width): (usize, &f32)| {
            sides.iter().map(move |side| self.vertex(row as f32 / (outline.len() - 1) as f32, side * width))
        };
        part.add_rows(sides.len() as u32, outline.iter().enumerate().flat_map(row));
    }

    /// As a single quad.
    pub fn add_plainly_to(&self, part: &mut Part) {
        if self.length > SLENDER * self.width {
            return Self { fold: 0.0, ..*self }.add_to(part, &[1.0, 0.5]);
        }
        part.add_rows(2, [(0.0, 0.0), (0.45, -1.0), (0.45, 1.0), (1.0, 0.0)].map(|(t, side)| self.vertex(t, side)));
    }
}

/// A strip through some points, which tapers to half its width.
pub(super) fn add_stalk(part: &mut Part, points: &[Vec3], across: Vec3, color: Vec3) {
    let row = |(row, &at): (usize, &Vec3)| {
        let t = row as f32 / (points.len() - 1) as f32;
        // It wears a leaf's midrib.
        let own = Vertex { uv: Vec2::new(0.5, 0.3), color, ..Vertex::new(at, Vec3::Y) };
        [-1.0, 1.0].map(|side| Vertex { position: at + across * side * lerp(0.5, 0.25, t), ..own })
    };
    part.add_rows(2, points.iter().enumerate().flat_map(row));
}
