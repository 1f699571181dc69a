//! The light within one plant, from the leaf area in each cell of a grid round it.

use glam::{IVec3, Vec3, Vec4};

use crate::foundation::dice::sunflower;

const DIRECTIONS: usize = 18;
/// What light from below counts for, beside that from above.
const FROM_BELOW: f32 = 0.3;

pub(super) struct Shade {
    low: Vec3,
    cell: f32,
    cells: IVec3,
    /// The sum of the ways that light comes from, and then the share of it that comes.
    light: Vec<Vec4>,
}

impl Shade {
    /// Each piece of foliage has its place, and its square metres.
    pub fn new(foliage: &[(Vec3, f32)]) -> Self {
        let [low, high] =
            [Vec3::min, Vec3::max].map(|pick| foliage.iter().map(|it| it.0).reduce(pick).unwrap_or_default());
        let size = (high - low).max(Vec3::splat(0.1 * low.distance(high) + 0.01));
        let cell = (size.element_product() / (2 * foliage.len()).clamp(8, 5000) as f32).cbrt();
        let mut shade = Self { low: low - cell, cell, cells: (size / cell).as_ivec3() + 3, light: Vec::new() };
        // Leaves at all angles show half their area.
        let mut depths = vec![0.0; shade.cells.element_product() as usize];
        for &(at, area) in foliage {
            shade.around(at).for_each(|(index, weight)| depths[index] += 0.5 * area * weight / (cell * cell));
        }
        // Lambert's projection takes the disc to the sphere, and keeps areas.
        let ways: Vec<_> = sunflower(DIRECTIONS)
            .map(|it| (2.0 * it * (1.0 - it.length_squared()).sqrt()).extend(1.0 - 2.0 * it.length_squared()))
            .map(|it| (Vec3::new(it.x, it.z, it.y), if it.z < -0.1 { FROM_BELOW } else { 1.0 }))
            .collect();
        let whole: f32 = ways.iter().map(|way| way.1).sum();
        let light = |index: i32| {
            let IVec3 { x, y, .. } = shade.cells;
            let middle = IVec3::new(index % x, index / x % y, index / (x * y)).as_vec3() + 0.5;
            let from = |&(way, weight): &(Vec3, f32)| {
                let passed = (1..).map_while(|step| shade.index((middle + way * step as f32).floor().as_ivec3()));
                let depth = 0.3 * depths[index as usize] + passed.map(|index| depths[index]).sum::<f32>();
                way.extend(weight / whole) * (-depth).exp()
            };
            ways.iter().map(from).sum()
        };
        shade.light = (0..depths.len() as i32).map(light).collect();
        shade
    }

    fn index(&self, cell: IVec3) -> Option<usize> {
        let is_within = cell.as_uvec3().cmplt(self.cells.as_uvec3()).all();
        is_within.then(|| ((cell.z * self.cells.y + cell.y) * self.cells.x + cell.x) as usize)
    }

    /// The eight cells round a point, with their weights.
    fn around(&self, point: Vec3) -> impl Iterator<Item = (usize, f32)> {
        let at = ((point - self.low) / self.cell - 0.5).clamp(Vec3::ZERO, self.cells.as_vec3() - 1.001);
        (0..8).filter_map(move |corner| {
            let cell = at.as_ivec3() + (IVec3::new(corner, corner >> 1, corner >> 2) & 1);
            Some((self.index(cell)?, (1.0 - (cell.as_vec3() - at).abs()).element_product()))
        })
    }

    /// The way that a point is most open, and the share of the light that reaches it.
    pub fn at(&self, point: Vec3) -> (Vec3, f32) {
        let light: Vec4 = self.around(point).map(|(index, weight)| self.light[index] * weight).sum();
        (light.truncate().normalize_or(Vec3::Y), light.w)
    }
}
