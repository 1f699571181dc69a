//! Changes to whole tiles.

use super::figure::Figure;
use super::list::{Item, List};
use crate::terrain::Lattice;
use crate::world::{Document, Grid, MAX_TILES};

/// The columns and rows of tiles. `None` where the elevation file decides.
pub(crate) fn stated_tiles(document: &Document) -> Option<[u32; 2]> {
    let is_stated = document.heightmap.is_none() || document.tiles.is_some() || document.grid.is_some();
    is_stated.then(|| document.tile_counts())
}

fn rows(document: &Document) -> Vec<Vec<bool>> {
    let [columns, rows] = document.tile_counts();
    (0..rows).map(|row| (0..columns).map(|column| document.has_ground(column, row)).collect()).collect()
}

/// A world without holes is written the short way.
fn store(document: &mut Document, rows: Vec<Vec<bool>>) {
    (document.tiles, document.grid) = match rows.iter().flatten().all(|&ground| ground) {
        true => (Some([rows[0].len() as u32, rows.len() as u32]), None),
        false => (None, Some(Grid(rows))),
    };
}

/// Adds or removes the ground of some tiles.
pub(crate) fn set_ground(document: &mut Document, tiles: impl IntoIterator<Item = u32>, ground: bool) {
    let mut rows = rows(document);
    let columns = rows[0].len();
    for tile in tiles.into_iter().map(|tile| tile as usize) {
        if let Some(row) = rows.get_mut(tile / columns) {
            row[tile % columns] = ground;
        }
    }
    store(document, rows);
}

/// Adds a ring of tiles with no ground yet. A ring keeps every place where it was, since the world is centred.
pub(crate) fn grow_world(document: &mut Document) {
    if document.tile_counts().iter().all(|count| count + 2 <= MAX_TILES) {
        let mut rows: Vec<_> = rows(document).iter().map(|row| [&[false], &row[..], &[false]].concat()).collect();
        let empty = vec![false; rows[0].len()];
        rows.insert(0, empty.clone());
        rows.push(empty);
        store(document, rows);
    }
}

/// For each tile, the indices of the edits that are confined to it or reach it. Those that cover the whole world
/// belong to no tile.
pub(crate) fn edits_by_tile(document: &Document, lattice: &Lattice) -> Vec<Vec<usize>> {
    let mut lists = vec![Vec::new(); lattice.ground.len()];
    for (index, edit) in document.edits.iter().enumerate() {
        let mut add = |tile: u32| lists.get_mut(tile as usize).map_or((), |list: &mut Vec<_>| list.push(index));
        if let Some(tile) = edit.options.tile {
            add(tile);
        } else if Figure::of(Item { list: List::Edits, index }, document, lattice).is_some() {
            let reach = crate::terrain::reach_of(edit, lattice);
            if reach.touches(lattice.bounds()) {
                let [first, last] = [reach.min, reach.max].map(|[x, z]| lattice.tile_at(x, z));
                let columns = lattice.tiles[0];
                for row in first / columns..=last / columns {
                    (first % columns..=last % columns).for_each(|column| add(row * columns + column));
                }
            }
        }
    }
    lists
}
