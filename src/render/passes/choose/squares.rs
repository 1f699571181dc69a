//! The small squares of ground round the eye that cover is sown on.

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use crate::foundation::math::hash;
use crate::render::passes::parts::*;
use crate::stream::{CHUNK_CELLS, ChunkKey, Streamer, Viewpoint};

/// The most metres along a square's side.
const MOST_SIDE: f64 = 6.0;
/// The most squares between the eye and the last.
const MOST_ROWS: f64 = 40.0;
/// The metres that cover may reach above the ground, or beyond its square.
const MARGIN: f32 = 1.6;

gpu_struct! {
    /// A square within one full-resolution chunk.
    struct Square {
        /// Its north-west corner, relative to the eye and in its chunk's cells.
        corner: Vec2,
        cell: Vec2,
        /// The part that has ground, as fractions of its side.
        start: Vec2,
        limit: Vec2,
        cells: f32,
        slot: f32,
        seed: u32,
        /// Metres from the eye to its nearest ground.
        distance: f32,
    }
}

/// Those in view within `reach` metres.
pub(in crate::render) fn squares(streamer: &Streamer, viewpoint: &Viewpoint, reach: f32) -> Vec<Square> {
    let (scene, eye) = (streamer.scene(), viewpoint.eye);
    let lattice = scene.terrain.lattice();
    let cells = (MOST_SIDE / lattice.spacing(0)).log2().floor().exp2().min(CHUNK_CELLS as f64);
    let side = cells * lattice.spacing(0);
    let span = |axis: usize, at: f64| {
        let square = |at: f64| (lattice.index(axis, at, 0).clamp(0.0, lattice.cells[axis].into()) / cells) as i64;
        let reach = f64::from(reach).min(side * MOST_ROWS);
        square(at - reach)..=square(at + reach)
    };
    let square = |(x, z): (i64, i64)| {
        let first = DVec2::new(x as f64, z as f64) * cells;
        let corner = DVec2::from(lattice.bounds().min) + first * lattice.spacing(0);
        let (relative, half) = ((corner - eye.xz()).as_vec2(), side as f32 / 2.0);
        let is_seen = |[low, high]: [f32; 2]| {
            let middle = Vec3::new(relative.x + half, low.midpoint(high) - eye.y as f32, relative.y + half);
            let half = Vec3::new(half, (high - low) / 2.0, half);
            let distance = (middle.abs() - half).max(Vec3::ZERO).length();
            (distance < reach && viewpoint.frustum.sees(middle, half + MARGIN)).then_some(distance)
        };
        is_seen([-reach, reach].map(|rise| eye.y as f32 + rise))?;
        let key = ChunkKey { level: 0, x: first.x as i32 / CHUNK_CELLS as i32, z: first.y as i32 / CHUNK_CELLS as i32 };
        let (resident, cell) = (streamer.cache.get(key).filter(|it| it.arrival == 0.0)?, first % CHUNK_CELLS as f64);
        let distance = is_seen(resident.chunk.range(cell.into(), cells))?;
        // A square that straddles tiles keeps only the part on the tile under its middle, if some are missing.
        let tile = lattice.tile_at(corner.x + side / 2.0, corner.y + side / 2.0);
        let ground = if scene.has_holes { lattice.rect(lattice.tile_window(tile)) } else { lattice.bounds() };
        let [start, limit] = [ground.min, ground.max].map(|at| ((DVec2::from(at) - corner) / side).as_vec2());
        let (slot, seed) = (resident.slot as f32, hash(3, x as i32, z as i32));
        let is_shown = scene.shows([tile % lattice.tiles[0], tile / lattice.tiles[0]].map(|v| v as i32));
        is_shown.then_some(Square {
            corner: relative,
            cell: cell.as_vec2(),
            start,
            limit,
            cells: cells as f32,
            slot,
            seed,
            distance,
        })
    };
    span(1, eye.z).flat_map(|z| span(0, eye.x).map(move |x| (x, z))).filter_map(square).collect()
}
