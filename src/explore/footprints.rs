//! Where the walker has trodden.

use glam::{DVec2, Vec2, Vec4};

/// Cells along the side of a grid that wraps round, and the metres across each.
pub(crate) const PRINT_CELLS: usize = 60;
pub(crate) const PRINT_CELL: f32 = 0.6;
/// Metres: from one print to the next, from the walker's line to each, and from its middle to its farthest rim.
const PACE: f64 = 0.75;
const STRADDLE: f32 = 0.11;
const REACH: f32 = 0.22;

/// Each cell has the last print that touched it, so a pixel need look at only one.
pub(crate) struct Footprints {
    /// A print's place, and the way that it points. That is zero where there is none.
    pub cells: Vec<Vec4>,
    pub count: u32,
    last: Option<DVec2>,
}

impl Default for Footprints {
    fn default() -> Self {
        Self { cells: vec![Vec4::ZERO; PRINT_CELLS * PRINT_CELLS], count: 0, last: None }
    }
}

impl Footprints {
    /// Follows someone's feet, which are `None` off the ground.
    pub fn follow(&mut self, feet: Option<DVec2>) {
        let Some((last, feet)) = self.last.zip(feet) else { return self.last = feet };
        let ahead = (feet - last).normalize_or_zero();
        for pace in 1..=((last.distance(feet) / PACE) as u32).min(PRINT_CELLS as u32) {
            let at = last + ahead * PACE * f64::from(pace);
            self.tread(at.as_vec2(), ahead.as_vec2());
            self.last = Some(at);
        }
    }

    fn tread(&mut self, at: Vec2, ahead: Vec2) {
        self.count += 1;
        let side = if self.count.is_multiple_of(2) { 1.0 } else { -1.0 };
        let (at, toes) = (at + ahead.perp() * side * STRADDLE, Vec2::from_angle(0.12 * side).rotate(ahead));
        for corner in [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)] {
            let cell = ((at + corner * REACH) / PRINT_CELL).floor().rem_euclid(Vec2::splat(PRINT_CELLS as f32));
            self.cells[cell.y as usize * PRINT_CELLS + cell.x as usize] = Vec4::from((at, toes));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_walk_leaves_prints_to_each_side_in_turn_and_a_jump_leaves_none() {
        let mut prints = Footprints::default();
        for step in 0..100 {
            prints.follow((!(40..80).contains(&step)).then(|| DVec2::new(-3.0, 0.1 * f64::from(step))));
        }
        let mut left: Vec<_> = prints.cells.iter().filter(|print| print.w > 0.9).map(|it| [it.y, it.x + 3.0]).collect();
        left.sort_by(|a, b| a[0].total_cmp(&b[0]));
        left.dedup();
        assert_eq!(left.iter().map(|print| print[0]).collect::<Vec<_>>(), [0.75, 1.5, 2.25, 3.0, 3.75, 8.75, 9.5]);
        assert!(left.array_windows().all(|[a, b]| a[1] * b[1] < 0.0));
    }
}
