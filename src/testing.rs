//! Helpers shared by the unit tests.

use proptest::test_runner::{Config, RngSeed};

use crate::{Terrain, World};

/// Makes a property test try the same cases on every run.
pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub(crate) fn terrain(json: &str) -> Terrain {
    Terrain::build(&World::parse(json).unwrap()).unwrap()
}
