//! What a key that has just been switched on starts as, where the value that a form makes up would not do.

use std::sync::Arc;

use crate::world::{Biome, Document, Road, Shape, Standard};

/// In metres.
const FIRST_HEIGHT_RANGE: [f64; 2] = [0.0, 250.0];
/// It keeps all the ground.
const FIRST_CROP: [f64; 4] = [-1e8, -1e8, 1e8, 1e8];

pub(super) fn give_first_values(new: &mut Document, old: &Document) {
    start_bounds(&mut new.altitude_range, old.altitude_range, FIRST_HEIGHT_RANGE);
    if let Some((new, old)) = new.heightmap.as_mut().zip(old.heightmap.as_ref()) {
        start_bounds(&mut new.crop, old.crop, FIRST_CROP);
        start_bounds(&mut new.height_range, old.height_range, FIRST_HEIGHT_RANGE);
    }
    for (new, old) in new.layers.iter_mut().zip(&old.layers).chain(new.edits.iter_mut().zip(&old.edits)) {
        if let Shape::Stamp(old) = &old.shape
            && matches!(&new.shape, Shape::Stamp(new) if new != old)
            && let Shape::Stamp(new) = &mut Arc::make_mut(new).shape
        {
            start_bounds(&mut new.height_range, old.height_range, FIRST_HEIGHT_RANGE);
        }
    }
    if new.roads.len() == old.roads.len() {
        new.roads.iter_mut().zip(&old.roads).for_each(|(new, old)| start_from_standard(new, old));
    }
    // An entry that has just been added starts as the first biome that the world lacks.
    if let Some((added, others)) = new.biomes.split_last_mut().filter(|(_, others)| others.len() == old.biomes.len())
        && others.iter().any(|other| other.name == added.name)
        && let Some(free) = Biome::names().find(|name| others.iter().all(|other| other.name.0 != *name))
    {
        *added = Biome::named(free);
    }
}

/// Gives a key its `first` value, if it has just been switched on.
fn start<T>(new: &mut Option<T>, old: Option<T>, first: T) {
    if new.is_some() && old.is_none() {
        *new = Some(first);
    }
}

/// A form makes up zeros, which bound nothing.
fn start_bounds<const N: usize>(new: &mut Option<[f64; N]>, old: Option<[f64; N]>, first: [f64; N]) {
    if *new == Some([0.0; N]) {
        start(new, old, first);
    }
}

/// A width or limit starts at the value that was in force.
fn start_from_standard(new: &mut Road, old: &Road) {
    let Standard { width, max_grade, max_earthwork, .. } = old.standard();
    if *new == (Road { width: new.width, max_grade: new.max_grade, max_earthwork: new.max_earthwork, ..old.clone() }) {
        start(&mut new.width, old.width, width);
        start(&mut new.max_grade, old.max_grade, max_grade);
        start(&mut new.max_earthwork, old.max_earthwork, max_earthwork);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::{Layer, Stamp};

    #[test]
    fn a_stamp_is_not_flattened_by_switching_on_its_range() {
        let with = |height_range| {
            let stamp = Layer::from(Shape::Stamp(Stamp { height_range, ..Stamp::default() }));
            Document { edits: vec![Arc::new(stamp)], ..Document::default() }
        };
        let mut new = with(Some([0.0; 2]));
        give_first_values(&mut new, &with(None));
        assert_eq!(new, with(Some(FIRST_HEIGHT_RANGE)));
    }
}
