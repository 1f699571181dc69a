//! What can be seen all round from one place, and which way is worth facing.
//!
//! Heights in the view are tangents: the rise for each metre away from the eye.

use std::f64::consts::TAU;

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::explore::{Camera, Scene};
use crate::foundation::math::{heading, smoothstep};
use crate::placement::Prop;

const COLUMNS: usize = 32;
/// How much each column counts in a picture, from its left edge to its right.
const FRAME: [f64; 7] = [0.1, 0.15, 0.165, 0.17, 0.165, 0.15, 0.1];
/// The bottom of the picture, and the highest skyline that leaves open sky at its top.
const BOTTOM: f64 = -0.35;
const OPEN_SKY: f64 = 0.4;
/// Radians that the skyline's highest point is kept above the middle of the picture.
const HEADROOM: f64 = 0.24;
/// The distance within which ground is in the way and not a view, as a share of the world's relief.
const FOREGROUND: f64 = 0.15;
/// How much farther each sample along a line of sight is than the last.
const STRIDE: f64 = 1.13;

/// What is seen in one direction.
#[derive(Clone, Copy)]
struct Column {
    skyline: f64,
    /// The skyline of the foreground alone.
    foreground: f64,
    /// The heights in the view of distant ground, of high ground and of water.
    distance: f64,
    peaks: f64,
    water: f64,
    /// How many times ground appears from behind nearer ground.
    ridges: f64,
}

impl Column {
    const EMPTY: Self =
        Self { skyline: BOTTOM, foreground: BOTTOM, distance: 0.0, peaks: 0.0, water: 0.0, ridges: 0.0 };

    fn block(&mut self, top: f64) {
        (self.skyline, self.foreground) = (self.skyline.max(top), self.foreground.max(top));
    }

    fn merit(&self) -> f64 {
        let sights = 3.0 * self.distance.min(0.33) + 5.0 * self.peaks.min(0.1) + 8.0 * self.water.min(0.08);
        let walls = 5.0 * (self.skyline - OPEN_SKY).max(0.0) + 3.0 * (self.foreground - 0.03).max(0.0);
        // With no near ground in the picture, standing on a brink looks like flying.
        let brink = 2.5 * (-0.17 - self.foreground).max(0.0);
        sights + 0.06 * self.ridges.min(4.0) - walls - brink
    }
}

/// A heading to keep if the view allows.
#[derive(Clone, Copy, Default)]
pub(crate) struct Bias {
    /// Radians clockwise from north.
    pub yaw: f32,
    /// The merit that a view at right angles to it must have to spare. A fine view has about 1.5.
    pub strength: f64,
}

pub(super) struct Panorama<'a> {
    scene: &'a Scene,
    eye: DVec3,
    columns: [Column; COLUMNS],
}

fn direction(column: usize) -> DVec2 {
    DVec2::from_angle(column as f64 * TAU / COLUMNS as f64).rotate(DVec2::NEG_Y)
}

/// In columns, clockwise from north.
fn bearing(way: DVec2) -> f64 {
    way.x.atan2(-way.y).rem_euclid(TAU) * COLUMNS as f64 / TAU
}

impl<'a> Panorama<'a> {
    /// From the map alone, which is quick and knows nothing smaller than a copse.
    pub fn rough(scene: &'a Scene, eye: DVec3) -> Self {
        let cell = scene.terrain.lattice().spacing(scene.relief.map.window.level);
        Self { scene, eye, columns: [Column::EMPTY; COLUMNS] }.with_map_beyond(cell * 0.75)
    }

    /// From the true ground and the `props` on it out to `reach` metres, and from the map beyond.
    pub fn close(scene: &'a Scene, eye: DVec3, props: &[Prop], reach: f64) -> Self {
        let mut columns = [Column::EMPTY; COLUMNS];
        for (index, column) in columns.iter_mut().enumerate() {
            for distance in std::iter::successors(Some(reach), |d| Some(d / 1.4)).take_while(|&d| d > 1.5) {
                let at = eye.xz() + direction(index) * distance;
                column.block((f64::from(scene.terrain.height_at(at.x, at.y)) - eye.y) / distance);
            }
        }
        for prop in props {
            let foot = prop.position.as_dvec3() - eye;
            let distance = foot.xz().length().max(0.1);
            let top = (foot.y + f64::from(prop.height())) / distance;
            let half_width = (f64::from(prop.radius()) / distance).min(1.0) * COLUMNS as f64 / TAU;
            let middle = bearing(foot.xz()) + COLUMNS as f64;
            for column in (middle - half_width).round() as usize..=(middle + half_width).round() as usize {
                // A thin thing hides only a part of its column.
                columns[column % COLUMNS]
                    .block(top - (1.0 - 2.0 * half_width).max(0.0) * f64::from(prop.height()) / distance);
            }
        }
        Self { scene, eye, columns }.with_map_beyond(reach)
    }

    fn with_map_beyond(mut self, nearest: f64) -> Self {
        let (terrain, map) = (&self.scene.terrain, &self.scene.relief.map);
        let (lattice, [low, high]) = (terrain.lattice(), map.range.map(f64::from));
        let (bounds, relief) = (lattice.bounds(), (high - low).max(lattice.extent() * 0.02));
        let trees = terrain.document().forest.as_ref().map_or(0.0, |forest| forest.height);
        for (index, column) in self.columns.iter_mut().enumerate() {
            let (way, mut was_hidden) = (direction(index), false);
            for distance in std::iter::successors(Some(nearest), |distance| Some(distance * STRIDE)) {
                let at = self.eye.xz() + way * distance;
                if !bounds.contains(at.x, at.y) {
                    break;
                }
                let (sample, ground) = (map.index_at(lattice, at), f64::from(map.heights.sample(lattice, at.x, at.y)));
                let top = (ground + trees * f64::from(map.wooded[sample].sqrt()) - self.eye.y) / distance;
                let seen = (top - column.skyline).max(0.0);
                let far = f64::from(smoothstep(0.1, 0.9, (distance / relief) as f32));
                column.skyline += seen;
                column.distance += seen * far;
                column.peaks += seen * far * f64::from(ground > low + 0.66 * relief);
                column.water += seen * f64::from(map.wet[sample]);
                column.ridges += far * f64::from(was_hidden && seen > 0.0);
                if distance < FOREGROUND * relief {
                    column.foreground = column.skyline;
                }
                was_hidden = seen == 0.0;
            }
        }
        self
    }

    /// Whether the sun reaches the eye.
    pub fn is_sunlit(&self) -> bool {
        let view = &self.scene.terrain.document().view;
        let column = bearing(DVec2::from(heading(view.sun_azimuth).map(f64::from))).round() as usize;
        self.columns[column % COLUMNS].skyline.atan() < view.sun_elevation.to_radians()
    }

    fn framed(&self, middle: usize) -> impl Iterator<Item = &Column> {
        (0..FRAME.len()).map(move |index| &self.columns[(middle + COLUMNS + index - FRAME.len() / 2) % COLUMNS])
    }

    /// The best view, and its merit: below 0 for a wall, and 1.5 or more for a fine one.
    pub fn best_view(&self, bias: Bias) -> (Camera, f64) {
        let sun = DVec2::from(heading(self.scene.terrain.document().view.sun_azimuth).map(f64::from));
        let merit = |middle: usize| {
            let sum: f64 = self.framed(middle).zip(FRAME).map(|(column, weight)| weight * column.merit()).sum();
            let distant = self.framed(middle).filter(|column| column.skyline > column.foreground);
            let (low, high) = distant.fold((1.0, -1.0), |(low, high), c| (c.skyline.min(low), c.skyline.max(high)));
            // A skyline with a shape is better than a level one, and slopes seen against the sun are dark.
            sum + 1.5 * (high - low).clamp(0.0, 0.2) - 0.45 * direction(middle).dot(sun).max(0.0)
        };
        let wanted = DVec2::from_angle(bias.yaw.into()).rotate(DVec2::NEG_Y);
        let biased = |middle: usize| (middle, merit(middle) + bias.strength * direction(middle).dot(wanted));
        let (best, _) = (0..COLUMNS).map(biased).max_by(|a, b| a.1.total_cmp(&b.1)).expect("there are columns");
        let is_kept = bias.strength > 0.0 && direction(best).angle_to(wanted).abs() < 1.5 * TAU / COLUMNS as f64;
        let yaw = if is_kept { bias.yaw } else { (best as f64 * TAU / COLUMNS as f64) as f32 };
        let skyline = self.framed(best).map(|column| column.skyline).fold(BOTTOM, f64::max);
        let pitch = (skyline.atan() - HEADROOM).clamp(-0.1, 0.16) as f32;
        (Camera::new(self.eye, yaw, pitch), merit(best))
    }
}
