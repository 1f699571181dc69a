//! The lip of snow that wind builds out from a crest.

use glam::Vec3;
use serde::Deserialize;

use crate::catalogue::mesh::{Part, Substance, Vertex};
use crate::foundation::dice::Dice;

/// Its section, as how far to the lee and how high: up the windward ramp, round the lip, and down the scarp beneath.
const SECTION: [[f32; 2]; 10] = [
    [-3.2, -0.9],
    [-1.9, 0.2],
    [-0.6, 0.8],
    [0.5, 1.0],
    [1.15, 0.88],
    [1.3, 0.62],
    [0.95, 0.42],
    [0.55, 0.0],
    [0.6, -0.8],
    [1.1, -2.6],
];

/// It runs from -1 to 1 along x, and overhangs toward z.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::catalogue) struct Cornice {
    /// Of its lip, at the highest.
    height: f32,
    /// The scallops along it.
    lobes: f32,
}

impl Cornice {
    pub fn grow(&self, dice: &mut Dice) -> Part {
        let (rows, phases) = (32, [dice.between(0.0, 6.0), dice.between(0.0, 6.0)]);
        let at = |x: f32, point: usize| {
            let waves = (x * self.lobes * 3.1 + phases[0]).sin() + 0.5 * (x * self.lobes * 7.3 + phases[1]).sin();
            let ([lee, up], size) = (SECTION[point.min(SECTION.len() - 1)], self.height * (1.0 - x.powi(4)).max(0.02));
            // Its ends dive into the slope.
            let sunk = self.height * 0.5 * x.powi(6);
            Vec3::new(x, size * up * (1.0 + 0.08 * waves) - sunk, size * (lee + 0.22 * waves * lee.clamp(0.0, 1.0)))
        };
        let vertex = |x: f32, point: usize| {
            let round = at(x, point + 1) - at(x, point.saturating_sub(1));
            Vertex::new(at(x, point), round.cross(at(x + 0.02, point) - at(x - 0.02, point)))
        };
        let mut part = Part::new(Substance::Stone);
        let section =
            |row: u32| (0..SECTION.len()).map(move |point| vertex(2.0 * row as f32 / rows as f32 - 1.0, point));
        part.add_rows(SECTION.len() as u32, (0..=rows).flat_map(section));
        part
    }
}
