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

/// The text files under a folder of the repository, each named from there.
pub(crate) fn files(folder: &str) -> Vec<(String, String)> {
    let entries = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let within = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().unwrap();
        match entry.path().is_dir() {
            true => {
                files(&format!("{folder}/{name}")).into_iter().map(|it| (format!("{name}/{}", it.0), it.1)).collect()
            }
            false => vec![(name, std::fs::read_to_string(entry.path()).unwrap())],
        }
    };
    entries.flatten().flat_map(within).collect()
}
