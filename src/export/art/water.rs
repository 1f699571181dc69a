//! Lakes, rivers, the sea and bridges as meshes.
//!
//! Water reaches a little way under its banks, so that the ground draws the shore. Its texture coordinates are metres:
//! x and z on still water, and across and along a river. The second pair is the current, in metres a second.

use anyhow::Result;
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::looks::{Dress, Looks};
use crate::catalogue::{self, Catalogue, linear};
use crate::formats::glb::{Material, Mesh, Scene};
use crate::terrain::features::{Bridge, River};
use crate::{Rect, Terrain};

/// How far a river's surface reaches under each bank, over its width.
const TUCK: f32 = 0.12;
/// How far an open sea reaches past the world's edge, in its widths.
const OCEAN: f64 = 8.0;

#[derive(Default)]
struct Sheet {
    mesh: Mesh,
    triangles: Vec<[u32; 3]>,
}

impl Sheet {
    fn vertex(&mut self, position: Vec3, uv: Vec2, current: [f32; 2]) {
        self.mesh.positions.push(position.into());
        self.mesh.normals.push(Vec3::Y.into());
        self.mesh.colors.push([1.0; 3]);
        self.mesh.uvs.push(uv.into());
        self.mesh.second_uvs.push(current);
    }

    /// Joins the last two pairs of vertices, each of which is from left to right.
    fn join(&mut self) {
        let first = self.mesh.positions.len() as u32 - 4;
        self.triangles.extend([[0, 1, 2], [2, 1, 3]].map(|corners| corners.map(|corner| first + corner)));
    }

    fn still(parts: impl IntoIterator<Item = Rect>, level: f32, within: Rect) -> Self {
        let mut sheet = Self::default();
        for Rect { min, max } in parts
            .into_iter()
            .map(|part| part.intersect(within))
            .filter(|part| part.size().iter().all(|&side| side > 0.0))
        {
            for [x, z] in [[min[0], max[1]], max, min, [max[0], min[1]]].map(|corner| corner.map(|at| at as f32)) {
                sheet.vertex(Vec3::new(x, level, z), Vec2::new(x, z), [0.0; 2]);
            }
            sheet.join();
        }
        sheet
    }

    fn river(terrain: &Terrain, River { points, widths, .. }: &River, within: Rect) -> Self {
        let (mut sheet, mut along, mut was_shown) = (Self::default(), 0.0, false);
        let at = |index: usize| Vec3::from(points[index.min(points.len() - 1)]);
        let is_within = |point: Vec3| {
            within.contains(point.x.into(), point.z.into())
                && terrain.lattice().has_ground(point.x.into(), point.z.into())
        };
        for (index, width) in widths.iter().enumerate() {
            let [before, here, after] = [index.saturating_sub(1), index, index + 1].map(at);
            let is_shown = [before, here, after].into_iter().any(is_within);
            along += here.distance(before);
            if is_shown {
                let (right, half) = ((after - before).xz().normalize_or(Vec2::X).perp(), width * (0.5 + TUCK));
                let current = terrain.current_at(here.into());
                for aside in [-half, half] {
                    sheet.vertex(here + Vec3::new(right.x, 0.0, right.y) * aside, Vec2::new(aside, along), current);
                }
                if was_shown {
                    sheet.join();
                }
            }
            was_shown = is_shown;
        }
        sheet
    }
}

/// Adds the water within a rectangle, as nodes named `sea`, `lake_N` and `river_N`. With `has_ocean`, a sea that lies
/// all round the world goes on past it.
pub(in crate::export) fn add_water(
    scene: &mut Scene,
    terrain: &Terrain,
    catalogue: &Catalogue,
    within: Rect,
    has_ocean: bool,
) {
    let (features, lattice) = (terrain.features(), terrain.lattice());
    let sea = features.sea_level.map(|level| match terrain.open_sea().filter(|_| has_ocean && !lattice.has_holes()) {
        Some(_) => {
            let ocean = within.grow(OCEAN * lattice.extent());
            Sheet::still([ocean], level as f32, ocean)
        }
        None => {
            let tiles = lattice.ground_tiles().map(|tile| lattice.rect(lattice.tile_window(tile)));
            Sheet::still(tiles, level as f32, within)
        }
    });
    let lakes =
        features.lakes.iter().enumerate().map(|(index, lake)| {
            (format!("lake_{index}"), Sheet::still(terrain.lake_cover(index), lake.level, within))
        });
    let rivers = features
        .rivers
        .iter()
        .enumerate()
        .map(|(index, river)| (format!("river_{index}"), Sheet::river(terrain, river, within)));
    let (color, mut material) = (linear(catalogue.water(terrain.document()).color).extend(0.8).into(), None);
    for (name, Sheet { mesh, triangles }) in sea.map(|sea| ("sea".into(), sea)).into_iter().chain(lakes).chain(rivers) {
        if !triangles.is_empty() {
            let look = Material { name: "water", color, roughness: 0.06, is_two_sided: true, ..Material::MATT };
            let material = *material.get_or_insert_with(|| scene.add_material(&look));
            scene.add_fixture(&name, &Mesh { parts: vec![(material, triangles)], ..mesh });
        }
    }
}

/// Adds the bridges within a rectangle, as nodes named `bridge_N` and `abutments_N`.
pub(in crate::export) fn add_bridges(
    scene: &mut Scene,
    terrain: &Terrain,
    looks: &mut Looks,
    within: Rect,
) -> Result<()> {
    let (catalogue, skins) = (looks.catalogue, catalogue::bridge_skins());
    for (index, Bridge { ends, width, .. }) in terrain.features().bridges.iter().enumerate() {
        let [from, to] = ends.map(Vec3::from);
        if !within.contains(from.midpoint(to).x.into(), from.midpoint(to).z.into()) {
            continue;
        }
        let parts = catalogue::bridge(&catalogue.land, to - from, *width).0;
        for (name, (part, skin)) in ["bridge", "abutments"].into_iter().zip(parts.into_iter().zip(skins.chunks(1))) {
            let dress =
                Dress { skins: skin, surface: catalogue.wall_surface(), tints: vec![Vec3::ONE], is_grown: true };
            let mut mesh = looks.dress(scene, &catalogue::Mesh(vec![part]), Vec3::ONE, &dress)?;
            mesh.positions.iter_mut().for_each(|position| *position = (from + Vec3::from(*position)).into());
            scene.add_fixture(&format!("{name}_{index}"), &mesh);
        }
    }
    Ok(())
}
