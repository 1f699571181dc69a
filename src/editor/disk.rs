//! Keeping a session and its file in step, while other programs and other windows write to it too.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, bail, ensure};

use super::history::same;
use super::overrides::Overrides;
use super::session::{FileProblem, Session, absolute};
use crate::World;
use crate::world::{is_elevation_file, read_text};

#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub(crate) enum Saved {
    Done,
    /// Nothing was written, because it would replace what this session has not seen.
    WouldOverwrite,
    /// Nothing was written, because the work builds on the command line's overrides and cannot be saved without them.
    NeedsOverrides,
}

/// What a save wrote, or why it held back.
pub(crate) struct Written(Result<Version, Saved>);

struct Version {
    path: PathBuf,
    shown: World,
    overrides: Option<Arc<Overrides>>,
    text: String,
}

impl Session {
    pub fn open(origin: &Path) -> Result<Self> {
        let (world, text) = World::open(origin)?;
        Ok(if text.is_some() { Self::new(world, origin, text) } else { Self::of_elevation(world, origin) })
    }

    /// A world with no file yet: a land with a seed of its own, or else flat ground.
    pub fn begin(land: Option<&str>) -> Result<Self> {
        let text = land.and_then(crate::world::built_in).unwrap_or(include_str!("../../assets/worlds/flat.json"));
        let mut world = World::parse(text)?;
        world.document.seed = rand::random_range(1..100_000);
        Ok(Self::new(world, Path::new("untitled"), Some(text.into())))
    }

    /// Opens elevation files that lie side by side.
    pub fn open_together(paths: &[PathBuf]) -> Result<Self> {
        Ok(Self::of_elevation(World::of_elevation_files(paths)?, &paths[0]))
    }

    /// A file that cannot be read stays bare, for its keys to be mended once the build has said why.
    fn of_elevation(world: World, origin: &Path) -> Self {
        Self::new(world.dressed().unwrap_or(world), origin, None)
    }

    pub fn problem(&self) -> Option<&FileProblem> {
        self.problem.as_ref()
    }

    /// Reads the file again and follows it, unless that would lose work.
    pub fn check_disk(&mut self) {
        let Some(path) = self.file() else { return };
        let changed = read_text(path).and_then(|text| match self.text.as_deref() == Some(&text) {
            true => Ok(None),
            false => Ok(Some((World::from_text(&text, path)?, text))),
        });
        match changed {
            Err(error) => self.problem = Some(FileProblem::Broken(format!("{error:#}"))),
            Ok(None) => self.problem = None,
            Ok(Some((written, text))) => {
                let (world, overrides) = self.overridden(&written);
                if same(&world, &self.saved) || same(&world, self.world()) {
                    self.overrides = overrides;
                    return self.set_saved(world, &text);
                }
                self.problem = Some(FileProblem::Conflict(Box::new(written), text));
                if !self.has_unsaved_work() {
                    self.take_theirs();
                }
            }
        }
    }

    /// What this run makes of a version of the file. One that the overrides no longer fit is taken as written.
    fn overridden(&self, written: &World) -> (World, Option<Arc<Overrides>>) {
        match self.overrides.as_ref().and_then(|overrides| overrides.reapply(written).ok()) {
            Some((world, overrides)) => (world, Some(Arc::new(overrides))),
            None => (written.clone(), self.overrides.clone()),
        }
    }

    /// Ends a conflict by loading the file. Undo brings the unsaved work back.
    pub fn take_theirs(&mut self) {
        if let Some(FileProblem::Conflict(written, text)) = self.problem.take() {
            let (world, overrides) = self.overridden(&written);
            self.commit();
            self.change_to(world.clone());
            self.commit();
            self.overrides = overrides;
            self.set_saved(world, &text);
        }
    }

    /// Ends a conflict by letting the next save replace the file.
    pub fn keep_mine(&mut self) {
        if let Some(FileProblem::Conflict(written, text)) = self.problem.take() {
            self.set_saved(self.overridden(&written).0, &text);
        }
    }

    /// Lets the next save write the command line's overrides too.
    pub fn adopt_overrides(&mut self) {
        self.overrides = None;
    }

    /// Saves at once.
    #[cfg(test)]
    pub fn save(&mut self, path: &Path, overwrite: bool, state: &Path) -> Result<Saved> {
        Ok(self.finish_save(self.start_save(path, overwrite, state)()?))
    }

    /// The work of saving the world as it is now to `path`, for any thread to do. Its result is for
    /// [`Self::finish_save`], and until then the file must not be checked. `state` is the user's state folder.
    ///
    /// The world's own file is saved without the command line's overrides. Any other gets the world as it is shown.
    pub fn start_save(&self, path: &Path, overwrite: bool, state: &Path) -> impl FnOnce() -> Result<Written> + use<> {
        let (path, state, file) = (absolute(path), state.to_owned(), self.file().map(Path::to_owned));
        let (shown, known, overrides) = (self.world().clone(), self.text.clone(), self.overrides.clone());
        move || {
            ensure!(!is_elevation_file(&path), "{} is named like an elevation file; end it in .json", path.display());
            if let Some((key, _)) = shown.assets().files().iter().find(|(_, file)| is_same_file(file, &path)) {
                bail!("the world reads {} as its {key}; save under another name", path.display());
            }
            let is_own = file.is_some_and(|file| is_same_file(&file, &path));
            let overrides = overrides.filter(|_| is_own);
            let world = overrides.as_ref().map_or_else(|| Some(shown.clone()), |all| all.take_out_of(&shown));
            let Some(world) = world else { return Ok(Written(Err(Saved::NeedsOverrides))) };
            let _turn = crate::foundation::atomic::wait_for_turn(&state);
            let is_known = || is_own && read_text(&path).ok().as_deref() == known.as_deref();
            if !overwrite && path.is_file() && !is_known() {
                return Ok(Written(Err(Saved::WouldOverwrite)));
            }
            let text = world.save(&path, known.as_deref())?;
            Ok(Written(Ok(Version { path, shown, overrides, text })))
        }
    }

    /// Makes the file that was written the session's. What was changed meanwhile stays unsaved.
    pub fn finish_save(&mut self, Written(written): Written) -> Saved {
        written.map_or_else(std::convert::identity, |Version { path, shown, overrides, text }| {
            (self.origin, self.overrides) = (path, overrides);
            self.set_saved(shown, &text);
            Saved::Done
        })
    }
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    absolute(a) == absolute(b) || a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}
