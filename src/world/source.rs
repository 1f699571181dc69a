//! A document together with where it came from.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::fault::closest;
use super::parse::parse;
use super::{AssetPath, AssetPaths, AssetStore, BUILT_IN, Document, Heightmap, Link, built_in, read_text};
use crate::Error;
use crate::formats::elevation;

/// The description of a world. Build a [`Terrain`](crate::Terrain) from it to get at the ground.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    pub(crate) document: Document,
    /// The folder that paths in the document are relative to.
    pub(crate) folder: PathBuf,
}

impl World {
    /// Opens a world file, an elevation file, a built-in world or a link.
    pub fn load(name: impl AsRef<Path>) -> Result<Self, Error> {
        Ok(Self::open(name.as_ref()).map_err(Error)?.0)
    }

    /// Reads the text of a world file. Paths in it are relative to the working folder.
    pub fn parse(text: &str) -> Result<Self, Error> {
        Ok(Self { document: parse(text, "world").map_err(Error)?, folder: PathBuf::new() })
    }

    /// Like `load`, and also gives the text to save over. An elevation file has none.
    pub(crate) fn open(path: &Path) -> Result<(Self, Option<String>)> {
        if let Some(link) = Link::named_by(path)? {
            return Ok((Self::of_link(&link)?, link.land.and_then(built_in).map(String::from)));
        }
        // A file of the same name wins over a built-in world, but a folder, such as its export, does not.
        if let Some(text) = path.to_str().and_then(built_in).filter(|_| !path.is_file()) {
            return Ok((Self::parse(text)?, Some(text.into())));
        }
        if matches!(path.try_exists(), Ok(false)) {
            let names = || BUILT_IN.iter().map(|(name, _)| *name);
            let advice = match closest(&path.to_string_lossy(), names()) {
                Some(name) => format!("did you mean the built-in world {name}?"),
                None => format!("the built-in worlds are {}", names().collect::<Vec<_>>().join(", ")),
            };
            bail!("there is no file {}; {advice}", path.display());
        }
        if is_elevation_file(path) {
            return Ok((Self::of_elevation_file(path)?, None));
        }
        let text = read_text(path)?;
        Ok((Self::from_text(&text, path)?, Some(text)))
    }

    /// It reads no file.
    pub(crate) fn of_link(link: &Link) -> Result<Self> {
        let text = link.land.and_then(built_in).context(
            "this link holds only a view, so its world's file has to go with it: name that file before the link, or \
             open it and paste the link",
        )?;
        let mut world = Self::parse(text)?;
        let bookmarks = world.document.view.bookmarks.clone();
        world.set_all(&link.changes).context("in the link")?;
        ensure!(world.document.assets().is_empty(), "a link cannot name a file");
        // They would be stored.
        ensure!(world.document.view.bookmarks == bookmarks, "a link cannot change bookmarks");
        Ok(world)
    }

    /// A world of several elevation files that lie side by side.
    pub(crate) fn of_elevation_files(paths: &[PathBuf]) -> Result<Self> {
        let named = |path: &PathBuf| {
            ensure!(path.exists(), "there is no file {}", path.display());
            ensure!(is_elevation_file(path), "only elevation files open together, and {} is not one", path.display());
            let name = path
                .to_str()
                .with_context(|| format!("the name of {} is not valid Unicode; rename it", path.display()))?;
            Ok(AssetPath(name.into()))
        };
        let path = AssetPaths::Many(paths.iter().map(named).collect::<Result<_>>()?);
        let document = Document { heightmap: Some(Heightmap { path, ..Heightmap::default() }), ..Document::default() };
        Ok(Self { document, folder: PathBuf::new() })
    }

    /// Reads `text` as the contents of the world file at `path`.
    pub(crate) fn from_text(text: &str, path: &Path) -> Result<Self> {
        let beside = |file: &Path| file.parent().unwrap_or(file).to_owned();
        let mut world = Self { document: parse(text, &path.to_string_lossy())?, folder: beside(path) };
        if path.is_symlink() {
            // A linked world's files lie beside the real one, unless only the link's folder has them.
            let real = Self { folder: beside(&path.canonicalize()?), ..world.clone() };
            let is_whole = |world: &Self| world.assets().files().iter().all(|(_, file)| file.exists());
            if is_whole(&real) || !is_whole(&world) {
                world = real;
            }
        }
        Ok(world)
    }

    /// The files that the world refers to.
    pub(crate) fn assets(&self) -> AssetStore<'_> {
        AssetStore { document: &self.document, folder: &self.folder }
    }

    /// Every file that went into the world when it was opened as `origin`, each with what it is to the world.
    pub(crate) fn files_read(&self, origin: &Path) -> Vec<(&'static str, PathBuf)> {
        let mut files = self.assets().files();
        files.push(if is_elevation_file(origin) { ("heightmap", origin.into()) } else { ("file", origin.into()) });
        files.extend(is_elevation_file(origin).then(|| ("description", description_of(origin))));
        files
    }

    /// Headerless exports have their size and scale in a small world file beside them.
    fn of_elevation_file(path: &Path) -> Result<Self> {
        let path = &if path.file_name().is_some() { path.to_owned() } else { path.canonicalize()? };
        let name = path.file_name().and_then(|name| name.to_str());
        let name = name.with_context(|| format!("the name of {} is not valid Unicode; rename it", path.display()))?;
        let heightmap = Heightmap { path: AssetPaths::one(name), ..Heightmap::describing(path).unwrap_or_default() };
        let document = Document { heightmap: Some(heightmap), ..Document::default() };
        Ok(Self { document, folder: path.parent().unwrap_or(path).into() })
    }
}

impl Heightmap {
    /// The keys that the world file beside an elevation file gives it, if there is one.
    pub(crate) fn describing(path: &Path) -> Option<Self> {
        read_text(&description_of(path)).and_then(|text| parse(&text, "")).ok()?.heightmap
    }
}

/// Whether `path` is named like an elevation file or begins like one, or is a folder of them.
pub(crate) fn is_elevation_file(path: &Path) -> bool {
    elevation::has_extension(path) || elevation::has_signature(path) || !elevation::files_in(path).is_empty()
}

/// Where the world file that describes an elevation file is looked for: `valley.r16.json` for `valley.r16`.
pub(crate) fn sidecar_of(path: &Path) -> PathBuf {
    path.with_added_extension("json")
}

/// The sidecar that an elevation file is opened with. A link that has none of its own takes the real file's.
pub(crate) fn description_of(path: &Path) -> PathBuf {
    let own = sidecar_of(path);
    path.canonicalize().ok().filter(|_| !own.exists()).map_or(own, |real| sidecar_of(&real))
}
