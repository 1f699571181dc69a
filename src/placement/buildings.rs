//! The user's solid models as a body meets them: floors to stand on, ceilings, and walls with doors in them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::Prop;
use super::prop::height_over;
use crate::catalogue::Catalogue;
use crate::catalogue::bake::Geometry;

/// Squares along the side of a model's plan.
const CELLS: u32 = 24;

/// A model's collider, with the triangles over each square of its plan.
struct Shell {
    geometry: Arc<Geometry>,
    cells: Vec<Vec<u32>>,
}

impl Shell {
    fn new(geometry: Arc<Geometry>) -> Self {
        let mut shell = Self { geometry: geometry.clone(), cells: vec![Vec::new(); (CELLS * CELLS) as usize] };
        for (number, [a, b, c]) in (0..).zip(&geometry.collider) {
            shell.cells_in(a.min(*b).min(*c).xz(), a.max(*b).max(*c).xz()).for_each(|it| shell.cells[it].push(number));
        }
        shell
    }

    fn cells_in(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> + use<> {
        let cell = |at: Vec2| ((0.5 + 0.5 * at / self.geometry.measures.size.x) * CELLS as f32).as_uvec2();
        let [low, high] = [low, high].map(|at| cell(at).min(UVec2::splat(CELLS - 1)));
        (low.y..=high.y).flat_map(move |row| (low.x..=high.x).map(move |column| (row * CELLS + column) as usize))
    }
}

pub(crate) struct Building {
    prop: Prop,
    /// From its model's space to the world's axes, about its foot.
    pose: Affine3A,
    to_model: Affine3A,
    shell: Arc<Shell>,
}

/// The part of a polygon at whose heights `inside` is not negative.
fn clipped(polygon: &[Vec3], inside: impl Fn(f32) -> f32) -> Vec<Vec3> {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let kept = |(&from, &to): (&Vec3, &Vec3)| {
        let [a, b] = [from.y, to.y].map(&inside);
        [(a >= 0.0).then_some(from), ((a < 0.0) != (b < 0.0)).then(|| from.lerp(to, a / (a - b)))]
    };
    edges.flat_map(kept).flatten().collect()
}

impl Building {
    /// Those that some props are.
    pub fn among<'a>(catalogue: &Catalogue, props: impl IntoIterator<Item = &'a Prop>) -> Vec<Self> {
        let mut shells = BTreeMap::new();
        let building = |&prop: &Prop| {
            let bake = || Arc::new(Shell::new(catalogue.geometry(&catalogue.models[prop.model()], 0)));
            let shell = shells.entry(prop.shape).or_insert_with(bake).clone();
            let pose = prop.pose(&shell.geometry);
            Self { prop, pose, to_model: pose.inverse(), shell }
        };
        props.into_iter().filter(|prop| catalogue.models[prop.model()].is_building()).map(building).collect()
    }

    /// Its triangles within `reach` of an upright line, about a point on that line. Some may come twice.
    fn triangles_near(&self, point: Vec3, reach: f32) -> impl Iterator<Item = [Vec3; 3]> {
        let offset = point - self.prop.position;
        // A collider may be a little larger than what is seen.
        let is_near = offset.xz().length() < 1.5 * self.prop.radius() + reach;
        let (middle, reach) =
            (self.to_model.transform_point3(offset).xz(), reach * self.to_model.matrix3.x_axis.length());
        let cells = is_near.then(|| self.shell.cells_in(middle - reach, middle + reach)).into_iter().flatten();
        let triangles =
            cells.flat_map(|cell| &self.shell.cells[cell]).map(|&it| self.shell.geometry.collider[it as usize]);
        triangles.map(move |corners| corners.map(|corner| self.pose.transform_point3(corner) - offset))
    }

    /// The height of each of its surfaces over or under a point.
    pub fn heights_at(&self, point: Vec3) -> impl Iterator<Item = f32> {
        let heights = self.triangles_near(point.with_y(0.0), 0.0).map(|corners| height_over(corners, Vec2::ZERO));
        heights.flatten()
    }

    /// The shortest way to it from the axis of an upright cylinder that stands on `base`, if the two overlap.
    pub fn contact(&self, base: Vec3, radius: f32, height: f32) -> Option<Vec2> {
        let is_level_with = |corners: &[Vec3; 3]| {
            corners.iter().any(|corner| corner.y > 0.0) && corners.iter().any(|corner| corner.y < height)
        };
        let nearest_on = |corners: [Vec3; 3]| {
            let outline = clipped(&clipped(&corners, |y| y), |y| height - y);
            let nearest = |(from, to): (&Vec3, &Vec3)| {
                let (from, along) = (from.xz(), (to - from).xz());
                from + along * (-from.dot(along) / along.length_squared().max(1e-12)).clamp(0.0, 1.0)
            };
            outline.iter().zip(outline.iter().cycle().skip(1)).map(nearest).collect::<Vec<_>>()
        };
        let points = self.triangles_near(base, radius).filter(is_level_with).flat_map(nearest_on);
        points.filter(|point| point.length() < radius).min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))
    }
}
