//! A block of rock after long weather: its edges blunted, its faces pitted and its beds etched out.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::catalogue::mesh::{Part, Vertex};
use crate::foundation::dice::patches;

/// An outward normal, and its distance from the middle.
pub(super) type Face = (Vec3, f32);

/// The higher, the less an edge is blunted.
const SHARPNESS: i32 = 36;
/// The rings of vertices on the largest block.
const RINGS: f32 = 30.0;

pub(super) struct Weathered<'a> {
    /// They bound a solid about 2 across.
    pub faces: &'a [Face],
    /// What that is stretched by.
    pub half: Vec3,
    /// Of its hollows, as a share of its radius.
    pub depth: f32,
    pub beds: f32,
    pub seed: u32,
}

impl Weathered<'_> {
    /// `size` is its width as a share of the largest block's.
    pub fn grow(&self, part: &mut Part, size: f32) {
        let rings = (RINGS * size.min(1.0).sqrt()) as u32;
        let sides = rings * 4 / 3;
        let steps = Vec2::new(TAU / sides as f32, PI / rings as f32);
        let vertex = |ring: u32, side: u32| {
            let side = if ring.is_multiple_of(rings) { 0 } else { side % sides };
            let at = |east: f32, south: f32| self.surface(Vec2::new(side as f32 + east, ring as f32 + south) * steps);
            let (position, hollow) = at(0.0, 0.0);
            let normal = (at(0.5, 0.0).0 - at(-0.5, 0.0).0).cross(at(0.0, 0.5).0 - at(0.0, -0.5).0);
            let normal = if ring.is_multiple_of(rings) { position } else { normal };
            Vertex { color: Vec3::splat(1.12 - 0.4 * hollow * hollow), ..Vertex::new(position, normal) }
        };
        part.add_rows(sides + 1, (0..=rings).flat_map(|ring| (0..=sides).map(move |side| vertex(ring, side))));
    }

    /// The point at some radians round and down from the top, and how deep in a hollow it is, about 0 to 1.
    fn surface(&self, angles: Vec2) -> (Vec3, f32) {
        let (round, down) = (Vec2::from_angle(angles.x), Vec2::from_angle(angles.y));
        let out = Vec3::new(down.y * round.x, down.x, down.y * round.y);
        let nearness = |&(normal, reach): &Face| (normal.dot(out).max(0.0) / reach).powi(SHARPNESS);
        let point = out * self.faces.iter().map(nearness).sum::<f32>().powf(-1.0 / SHARPNESS as f32);
        let noise = |salt: u32, cycles: f32| {
            let planes = [point.xy(), point.yz() + 7.3, point.zx() + 3.1];
            planes.iter().map(|&at| patches(self.seed ^ salt, at * cycles) - 0.5).sum::<f32>()
        };
        // Joints run down through all the beds, and each bed stands in or out by its own hardness.
        let joints = (1.0 - 7.0 * (patches(self.seed, point.xz() * 1.1 + point.y * 0.2) - 0.5).abs()).max(0.0);
        let level = (point.y + 0.08 * noise(1, 1.3)) * self.beds;
        let bed = patches(self.seed, Vec2::new(level.floor() + (3.0 * level.rem_euclid(1.0)).min(1.0), 9.0));
        let hollow = 0.3 * joints + 0.75 * bed * (1.0 - out.y * out.y) + 0.5 * noise(2, 1.4) + 0.3 * noise(3, 3.7);
        (point * (1.0 + self.depth * (0.4 - hollow)) * self.half, hollow.max(0.0))
    }
}
