//! Keeps the references within a document whole when what they point at is renamed, removed or moved.

use std::collections::HashSet;
use std::sync::Arc;

use super::first_values::give_first_values;
use super::tiles::stated_tiles;
use crate::terrain::Lattice;
use crate::world::{Document, FOREST, Layer, Point, ReflowKind, Shape, Waypoint};

/// Carries the change from `old` to `new` through to everything that refers to what changed. `built` is the grid that
/// the world was last built on, which alone knows the tiles of an elevation file.
pub(super) fn follow_change(new: &mut Document, old: &Document, built: Option<&Lattice>) {
    let lattice = || built.filter(|_| old.heightmap.is_some()).cloned().unwrap_or_else(|| Lattice::new(old));
    if new.grid.is_some() && new.tiles.is_some() {
        if old.grid.is_some() { new.grid = None } else { new.tiles = None }
    }
    give_first_values(new, old);
    give_water_beds(new, old);
    if let Some(to) = stated_tiles(new).filter(|&to| Some(to) != stated_tiles(old)) {
        follow_tiles(new, stated_tiles(old).unwrap_or_else(|| lattice().tiles), to, &lattice());
    }
    if new.materials != old.materials {
        follow_material_id(new, old);
    }
    if new.materials != old.materials
        || new.biomes != old.biomes
        || !new.roads.iter().map(|road| road.kind).eq(old.roads.iter().map(|road| road.kind))
    {
        let ids: Vec<_> = new.effective_materials().iter().map(|material| material.id).collect();
        retain(new, |layer| match &layer.shape {
            Shape::Paint(paint) => paint.material.is_none() || ids.contains(&paint.material),
            _ => true,
        });
    }
    if new.objects != old.objects || new.biomes != old.biomes {
        follow_objects(new, old);
    }
    if new.markers != old.markers {
        let lattice = lattice();
        settle_marker_places(new, old, &lattice);
        follow_markers(new, old, &lattice);
    }
}

/// Once ground with water on it is shaped here, its materials and plants follow the water.
fn give_water_beds(new: &mut Document, old: &Document) {
    if new.hydrology.is_none() || [new.reflow, old.reflow] != [ReflowKind::Surface; 2] {
        return;
    }
    let shapes = |layer: &Arc<Layer>| {
        !matches!(layer.shape, Shape::Paint(_) | Shape::Plant(_) | Shape::Place(_) | Shape::Remove(_))
    };
    let known: HashSet<_> = old.edits.iter().filter(|_| old.hydrology.is_some()).map(Arc::as_ptr).collect();
    if new.edits.iter().any(|layer| shapes(layer) && !known.contains(&Arc::as_ptr(layer))) {
        new.reflow = ReflowKind::Beds;
    }
}

fn layers(document: &mut Document) -> impl Iterator<Item = &mut Arc<Layer>> {
    document.layers.iter_mut().chain(&mut document.edits)
}

fn retain(document: &mut Document, keep: impl Fn(&Layer) -> bool) {
    document.layers.retain(|layer| keep(layer));
    document.edits.retain(|layer| keep(layer));
}

/// The world stays centred as it grows, so the same ground has another tile index.
fn follow_tiles(new: &mut Document, from: [u32; 2], to: [u32; 2], lattice: &Lattice) {
    let moved = |cell: [u32; 2]| {
        let along = |axis: usize| cell[axis].checked_add_signed((to[axis] as i32 - from[axis] as i32) / 2);
        along(0).zip(along(1)).filter(|&(column, row)| column < to[0] && row < to[1])
    };
    for layer in layers(new) {
        if let Some(tile) = layer.options.tile {
            let cell = moved([tile % from[0], tile / from[0]]);
            Arc::make_mut(layer).options.tile = cell.map(|(column, row)| row * to[0] + column);
        }
    }
    for marker in &mut new.markers {
        if let Some(cell) = marker.cell {
            let position = lattice.marker_position(marker);
            marker.cell = moved(cell).map(<[u32; 2]>::from);
            marker.position = marker.cell.is_none().then_some(position);
        }
    }
}

/// Paint and masks go with a material that is given another id.
fn follow_material_id(new: &mut Document, old: &Document) {
    let ids = |document: &Document| document.effective_materials().iter().map(|kind| kind.id).collect::<Vec<_>>();
    let (before, after) = (ids(old), ids(new));
    let renumbered = before.iter().zip(&after).find(|(from, _)| before.len() == after.len() && !after.contains(from));
    let Some((&from, &to)) = renumbered else { return };
    for layer in layers(new).filter(|layer| matches!(&layer.shape, Shape::Paint(paint) if paint.material == from)) {
        if let Shape::Paint(paint) = &mut Arc::make_mut(layer).shape {
            paint.material = to;
        }
    }
    new.visit_late_masks(|_, mask| {
        let named = mask.materials.iter_mut().flatten().filter(|id| Some(**id) == from);
        named.for_each(|id| *id = to.unwrap_or_default());
    });
}

/// What a name that is gone has become: the new name at its place in a list of the same length.
fn renamed<'a>(name: &str, old: &[&str], new: &[&'a str]) -> Option<&'a str> {
    old.iter().position(|old| *old == name).filter(|_| old.len() == new.len()).map(|index| new[index])
}

fn population(shape: &mut Shape) -> Option<&mut String> {
    match shape {
        Shape::Plant(plant) => Some(&mut plant.layer),
        Shape::Place(place) => Some(&mut place.layer),
        Shape::Remove(remove) => Some(&mut remove.layer),
        _ => None,
    }
}

fn follow_objects(new: &mut Document, old: &Document) {
    let lists = [old, new].map(Document::effective_objects);
    let [before, after] = lists.each_ref().map(|list| list.iter().map(|o| o.label()).collect::<Vec<_>>());
    for list in [&mut new.layers, &mut new.edits] {
        list.retain_mut(|layer| {
            let mut shape = match layer.shape {
                Shape::Plant(_) | Shape::Place(_) | Shape::Remove(_) => layer.shape.clone(),
                _ => return true,
            };
            let is_gone = |name: &&mut String| *name != FOREST && !after.contains(&name.as_str());
            let Some(name) = population(&mut shape).filter(is_gone) else { return true };
            let Some(successor) = renamed(name, &before, &after) else { return false };
            *name = successor.into();
            Arc::make_mut(layer).shape = shape;
            true
        });
    }
}

/// A marker has a position or a cell, so the one just given takes over from the other, at the same place.
fn settle_marker_places(new: &mut Document, old: &Document, lattice: &Lattice) {
    for (marker, old) in new.markers.iter_mut().zip(&old.markers) {
        if marker.position.is_some() && marker.cell.is_some() {
            let place @ Point([x, z]) = lattice.marker_position(old);
            let (tile, columns) = (lattice.tile_at(x, z), lattice.tiles[0]);
            (marker.position, marker.cell) = match old.cell {
                Some(_) => (Some(place), None),
                None => (None, Some([tile % columns, tile / columns])),
            };
        }
    }
}

fn follow_markers(new: &mut Document, old: &Document, lattice: &Lattice) {
    let [before, after] = [&old.markers, &new.markers].map(|list| list.iter().map(|m| &*m.name).collect::<Vec<_>>());
    for waypoint in new.roads.iter_mut().flat_map(|road| &mut road.waypoints) {
        if let Waypoint::Marker(name) = waypoint
            && !after.contains(&name.as_str())
            && let Some(marker) = old.markers.iter().find(|marker| marker.name == *name)
        {
            *waypoint = match renamed(name, &before, &after) {
                Some(successor) => Waypoint::Marker(successor.into()),
                None => Waypoint::At(lattice.marker_position(marker)),
            };
        }
    }
}
