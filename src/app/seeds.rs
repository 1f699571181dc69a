//! The seeds seen in the open world, and those starred in any.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::picture::Picture;
use super::pilot::Place;
use super::visit::Visit;

/// The seeds that are remembered, of those seen.
const MOST_SEEN: usize = 200;

pub(super) struct Seen {
    pub seed: i64,
    /// Where the camera last was.
    pub place: Option<Place>,
    pub picture: Option<Picture>,
    /// Whether that is of the finished world.
    pub is_picture_final: bool,
}

pub(super) struct Star {
    pub visit: Visit,
    pub picture: Option<Picture>,
    /// Each star is a file of its own, so that two windows never write over each other's.
    file: PathBuf,
}

/// What a picture is for.
pub(super) enum Subject {
    Seed {
        seed: i64,
        is_final: bool,
    },
    /// By its file.
    Star(PathBuf),
}

pub(super) struct Seeds {
    /// In the order that they were first seen. Going back and on to a new one loses none.
    pub seen: Vec<Seen>,
    pub current: usize,
    /// The newest first.
    pub stars: Vec<Star>,
    folder: PathBuf,
}

impl Seeds {
    /// `state` is the user's state folder.
    pub fn new(state: &Path, seed: i64) -> Self {
        let mut seeds = Self { seen: Vec::new(), current: 0, stars: Vec::new(), folder: state.join("starred") };
        seeds.stars = seeds.stars_on_disk();
        seeds.note(seed);
        seeds
    }

    /// Takes note of the seed on show.
    pub fn note(&mut self, seed: i64) {
        self.current = self.seen.iter().position(|seen| seen.seed == seed).unwrap_or_else(|| {
            self.seen.drain(..(self.seen.len() + 1).saturating_sub(MOST_SEEN));
            self.seen.push(Seen { seed, place: None, picture: None, is_picture_final: false });
            self.seen.len() - 1
        });
    }

    /// The seed that many after the current one, if there is one.
    pub fn neighbour(&self, steps: isize) -> Option<usize> {
        self.current.checked_add_signed(steps).filter(|&index| index < self.seen.len())
    }

    fn stars_on_disk(&self) -> Vec<Star> {
        let star = |file: std::fs::DirEntry| {
            let path = Some(file.path()).filter(|path| path.extension().is_some_and(|end| end == "json"))?;
            let visit = serde_json::from_slice(&std::fs::read(&path).ok()?).ok()?;
            let picture = std::fs::read(path.with_extension("png")).ok().and_then(|png| Picture::decode(&png));
            Some((file.metadata().ok()?.modified().ok()?, Star { visit, picture, file: path }))
        };
        let mut stars: Vec<_> =
            std::fs::read_dir(&self.folder).into_iter().flatten().flatten().filter_map(star).collect();
        stars.sort_by_key(|star| std::cmp::Reverse(star.0));
        stars.into_iter().map(|(_, star)| star).collect()
    }

    /// Stars a visit, and returns the star's file.
    pub fn star(&mut self, visit: Visit) -> Result<PathBuf> {
        let text = serde_json::to_vec_pretty(&visit)?;
        let file = self.folder.join(format!("{:016x}.json", xxhash_rust::xxh3::xxh3_64(&text)));
        std::fs::create_dir_all(&self.folder)?;
        crate::foundation::atomic::write(&file, &text)?;
        self.stars.insert(0, Star { visit, picture: None, file: file.clone() });
        Ok(file)
    }

    pub fn unstar(&mut self, index: usize) {
        let Star { file, .. } = self.stars.remove(index);
        [file.with_extension("png"), file].iter().for_each(|file| _ = std::fs::remove_file(file));
    }

    pub fn give_picture(&mut self, subject: &Subject, picture: Option<Picture>) {
        match subject {
            Subject::Seed { seed, is_final } => {
                if let Some(seen) = self.seen.iter_mut().find(|seen| seen.seed == *seed) {
                    (seen.picture, seen.is_picture_final) = (picture, *is_final);
                }
            }
            Subject::Star(file) => {
                if let Some((star, picture)) = self.stars.iter_mut().find(|star| star.file == *file).zip(picture) {
                    // The star is kept without it.
                    _ = picture
                        .encode()
                        .and_then(|png| crate::foundation::atomic::write(&file.with_extension("png"), &png));
                    star.picture = Some(picture);
                }
            }
        }
    }
}
