//! Arguments that several commands share.

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::output::note;
use super::progress::with_progress;
use crate::terrain::Build;
use crate::world::{BUILT_IN, Link};
use crate::{Terrain, World};

/// Marks an error as the fault of the arguments, for exit status 2.
#[derive(Debug)]
pub(super) struct WrongCall(pub String);

impl fmt::Display for WrongCall {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}

#[derive(Args)]
pub(super) struct WorldArgs {
    #[arg(help = format!("A world file, an elevation file, a link or a picture that holds one, or a built-in world: {}", built_in_names()))]
    pub world: PathBuf,
    /// More elevation files, which lie beside the first; or a link to a view in WORLD
    #[arg(value_name = "MORE")]
    more: Vec<PathBuf>,
    /// Give elevation a climate, water, detail and plants [default: in the window and `render`, for a bare file]
    #[arg(long)]
    dress: bool,
    /// Leave an elevation file as it is
    #[arg(long, conflicts_with = "dress")]
    bare: bool,
    /// Use this seed in place of the world's
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<i64>,
    /// Change one key, like terrain.erosion=1.2 or layers.0.height=30; repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Work on this many threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
}

impl WorldArgs {
    /// The world with the changes asked for. Also sizes the thread pool, so call it once, before any other work.
    pub fn load(&self) -> Result<World> {
        Ok(self.open()?.0)
    }

    /// Like `load`, for looking at.
    #[cfg(feature = "viewer")]
    pub fn load_to_view(&self) -> Result<World> {
        self.overridden(self.open_as_written(true)?.0)
    }

    /// Loads and builds the world, and prints its warnings.
    pub fn build(&self) -> Result<Terrain> {
        build(&self.load()?)
    }

    /// Like `load`, with the text that the world was read from.
    pub fn open(&self) -> Result<(World, Option<String>)> {
        let (world, text) = self.open_as_written(false)?;
        Ok((self.overridden(world)?, text))
    }

    /// Opens the world for the window, where the changes asked for last for the run and stay out of its file.
    #[cfg(feature = "viewer")]
    pub fn session(&self) -> Result<crate::editor::Session> {
        use crate::editor::{Overrides, Session};
        let (written, text) = self.open_as_written(true)?;
        let linked = self.view_link()?.into_iter().flat_map(|link| link.changes);
        let assignments: Vec<_> =
            linked.chain(self.set.iter().cloned()).chain(self.seed.map(|seed| format!("seed={seed}"))).collect();
        let session = Session::new(self.overridden(written.clone())?, &self.world, text);
        if assignments.is_empty() {
            return Ok(session);
        }
        let overrides = Overrides::between(&written, session.world(), assignments)?;
        Ok(session.with_overrides(overrides))
    }

    fn open_as_written(&self, is_viewed: bool) -> Result<(World, Option<String>)> {
        if let Some(threads) = self.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into());
            pool.build_global().with_context(|| format!("cannot start {threads} threads"))?;
        }
        let (mut world, text) = match self.more.is_empty() || self.view_link()?.is_some() {
            true => World::open(&self.world)?,
            false => (World::of_elevation_files(&[std::slice::from_ref(&self.world), &self.more].concat())?, None),
        };
        if self.dress || is_viewed && text.is_none() && !self.bare {
            ensure!(
                world.document.heightmap.is_some(),
                WrongCall("--dress is for elevation, and this world has no `heightmap`".into())
            );
            // How the file is read decides how it is dressed.
            let is_reading =
                |change: &&String| ["heightmap", "tile", "segments"].iter().any(|key| change.starts_with(key));
            let reading: Vec<String> = self.set.iter().filter(is_reading).cloned().collect();
            world.set_all(&reading).with_context(|| WrongCall("--set".into()))?;
            world = world.dressed()?;
        }
        Ok((world, text))
    }

    /// The link that follows the world.
    fn view_link(&self) -> Result<Option<Link>> {
        let link = if let [only] = &self.more[..] { Link::named_by(only)? } else { None };
        ensure!(
            link.as_ref().is_none_or(|link| link.land.is_none()),
            WrongCall("this link has a world of its own; give it alone".into())
        );
        Ok(link)
    }

    /// The camera of a link, if one was given.
    #[cfg(feature = "viewer")]
    pub fn sight(&self) -> Result<Option<crate::world::Sight>> {
        Ok(self.view_link()?.or(Link::named_by(&self.world)?).and_then(|link| link.sight))
    }

    fn overridden(&self, mut world: World) -> Result<World> {
        if let Some(link) = self.view_link()? {
            world.set_all(&link.changes).context("in the link")?;
        }
        if !self.set.is_empty() {
            world.set_all(&self.set).with_context(|| WrongCall("--set".into()))?;
        }
        world.document.seed = self.seed.unwrap_or(world.document.seed);
        Ok(world)
    }
}

/// Builds a world, and prints its warnings.
pub(super) fn build(world: &World) -> Result<Terrain> {
    build_for(world, |terrain| _ = terrain.survey()).map(|(terrain, ())| terrain)
}

/// The same, with a first `reading` of it, before which a large elevation file has not shown what is wrong with it.
pub(super) fn build_for<T>(world: &World, reading: impl FnOnce(&Terrain) -> T) -> Result<(Terrain, T)> {
    let build = Build::default();
    let terrain = with_progress(&build.monitor, || Terrain::build_with(world, &build))?;
    let read = reading(&terrain);
    terrain.check_elevation()?;
    warn(&terrain.warnings());
    Ok((terrain, read))
}

pub(super) fn warn(warnings: &[String]) {
    warnings.iter().for_each(|warning| note(format_args!("warning: {warning}")));
}

fn built_in_names() -> String {
    BUILT_IN.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}

/// Parses `N` finite numbers with commas between them. Give the argument `allow_hyphen_values`.
pub(super) fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let numbers: Option<Vec<f64>> = text.split(',').map(number).collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("expected {N} numbers with commas between"))
}
