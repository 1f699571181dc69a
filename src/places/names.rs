//! Names in the manner of a world's first biome, from `assets/names.json`. Real places get only their heights.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use glam::DVec3;
use serde::Deserialize;

use super::Kind;
use crate::Terrain;
use crate::foundation::math::{hash, mix};

/// A name goes by the square that its place is in, of which the world has this many a side. A small edit then keeps it.
const SQUARES: f64 = 24.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tongue {
    /// The last has none, and serves all other worlds.
    biomes: Vec<String>,
    stems: Vec<String>,
    /// Each has a `*` for its stem.
    forms: BTreeMap<Kind, Vec<String>>,
}

static TONGUES: LazyLock<Vec<Tongue>> =
    LazyLock::new(|| serde_json::from_str(include_str!("../../assets/names.json")).expect("the tests read it"));

pub(super) struct Namer {
    /// Absent in a real place.
    tongue: Option<&'static Tongue>,
    seed: u32,
    square: f64,
    used: Vec<usize>,
}

impl Namer {
    pub fn new(terrain: &Terrain) -> Self {
        let document = terrain.document();
        let is_spoken = |tongue: &&Tongue| document.biomes.first().is_some_and(|it| tongue.biomes.contains(&it.name.0));
        let tongue = TONGUES.iter().find(is_spoken).or(TONGUES.last()).filter(|_| document.heightmap.is_none());
        Self { tongue, seed: document.seed32(), square: terrain.lattice().extent() / SQUARES, used: Vec::new() }
    }

    /// No two places share a stem.
    pub fn name(&mut self, kind: Kind, place: DVec3) -> String {
        let Some(Tongue { stems, forms, .. }) = self.tongue else { return format!("{} {:.0} m", kind.word(), place.y) };
        let square = (place / self.square).floor().as_ivec3();
        let luck = hash(self.seed.wrapping_add(kind as u32), square.x, square.z);
        let mut in_turn = (0..stems.len()).map(|step| (luck as usize % stems.len() + step) % stems.len());
        let stem = in_turn.find(|stem| !self.used.contains(stem)).expect("there are more stems than places");
        self.used.push(stem);
        forms[&kind][mix(luck) as usize % forms[&kind].len()].replace('*', &stems[stem])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_tongue_can_name_all_that_a_world_can_have() {
        for Tongue { stems, forms, .. } in TONGUES.iter() {
            assert!(std::collections::BTreeSet::from_iter(stems).len() >= 43 && forms.len() == Kind::Marker as usize);
            assert!(forms.values().all(|forms| !forms.is_empty() && forms.iter().all(|form| form.contains('*'))));
        }
    }
}
