//! Sets the pieces of a cliff in courses along the beds of rock, so that its ledges run on from one to the next.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::Placement;
use crate::Terrain;
use crate::foundation::dice::Dice;

/// The share of a piece's height that each course takes. The rest overlaps its neighbours'.
const COURSE: f32 = 0.8;
/// The most courses from the middle of one that a piece is moved.
const SNAP: f32 = 0.3;
/// The rise over run below which there is none. It is greater by 1 for this many metres of a piece's radius.
const LEAST_GRADE: f32 = 0.78;
const GRADE_RADIUS: f32 = 90.0;
/// That from which none is left out. Gentler ground has more room for them, and no more use.
const SHEER: f32 = 2.2;
/// In its radii: how far a piece's face is from its middle, and how far that stands out even from sheer ground.
const FACE: f32 = 0.62;
const PROUD: f32 = 0.13;

/// A place on a cliff.
pub(super) struct Berth {
    pub middle: Vec3,
    /// Of the ground.
    pub gradient: Vec2,
    /// Counted up the column of beds.
    pub course: i32,
}

impl Berth {
    /// For a piece with a radius and half a height, near a `foot` where the ground has a `gradient`. `None` if there
    /// is no course near, or if the piece would hang in the air.
    pub fn find(
        placement: &Placement,
        terrain: &Terrain,
        (foot, gradient): (Vec3, Vec2),
        size: Vec2,
        dice: &mut Dice,
    ) -> Option<Self> {
        // The survey is the same for every plot, and has the lie of a slope that is as wide as a large piece.
        let (survey, lattice) = (terrain.survey(), terrain.lattice());
        let ground = |at: Vec2| survey.sample(lattice, at.x.into(), at.y.into());
        let is_large = f64::from(size.x) > 0.6 * lattice.spacing(survey.window.level);
        let rise =
            |axis: Vec2| (ground(foot.xz() + axis * size.x / 2.0) - ground(foot.xz() - axis * size.x / 2.0)) / size.x;
        let gradient = if is_large { Vec2::AXES.map(rise).into() } else { gradient };
        let (uphill, grade) = gradient.normalize_and_length();

        let thickness = 2.0 * size.y * COURSE;
        let level = (foot.y - placement.bed_height(terrain, foot.xz())) / thickness;
        let above = (level - level.round()) * thickness;
        let standing_out = 0.7 * size.y / grade + PROUD * size.x;
        let at = foot.xz() + uphill * (FACE * size.x - standing_out - above / grade);
        let middle = Vec3::new(at.x, foot.y - above, at.y);

        let behind = |side: f32| ground(at + (0.55 * uphill + 0.75 * side * uphill.perp()) * size.x) - middle.y;
        let is_backed = || behind(0.0) > 0.5 * size.y && behind(-1.0).min(behind(1.0)) > -0.1 * size.y;
        let is_as_surveyed = || (ground(foot.xz()) - foot.y).abs() < 0.5 * size.x;
        let is_steep = grade > LEAST_GRADE + size.x / GRADE_RADIUS;
        let fits = above.abs() < SNAP * thickness && is_steep && (!is_large || is_as_surveyed() && is_backed());
        (fits && dice.chance(grade / SHEER)).then_some(Self { middle, gradient, course: level.round() as i32 })
    }
}
