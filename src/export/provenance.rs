//! What a `lod` folder keeps so that paint can be told from what was exported.
//!
//! A copy of every image would double the folder. The world is far smaller, and gives the same images again, which
//! their hashes confirm. Under `.ridgeline/lod/`:
//!
//! | Path | Holds |
//! |---|---|
//! | `recipes/HASH/recipe.json.gz` | The world and the options of a run whose files are still there |
//! | `recipes/HASH/receipts.log` | A line for each painting of those files that has been made into an edit |
//! | `recipes/HASH/PAINTING.png` | That painting, which the next one of the same file is compared with |
//! | `recipes/HASH/files` | The names of the folders below that the recipe needs |
//! | `files/HASH/` | An image or stamp that a recipe's world reads, as it was then |

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::{BufReader, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::state::{sealed, unsealed};
use crate::World;
use crate::foundation::atomic;
use crate::foundation::math::fingerprint;
use crate::guard::Digest;
use crate::world::{AssetPath, AssetPaths, Document, Role};

const RECIPE: &str = "recipe.json.gz";
const RECEIPTS: &str = "receipts.log";
const FILES: &str = "files";

/// One writing of a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct Run {
    /// How many times the tile had been written before. That tells a painted file from a fresh one of the same bytes.
    pub generation: u32,
    /// The hash of its recipe, or 0 if it kept none.
    pub recipe: u64,
}

/// What an export wrote under one name: a length, a hash and the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Version(u64, u64, #[serde(default)] Run);

impl Version {
    pub fn new(digest: Digest, run: Run) -> Self {
        Self(digest.len(), digest.hash(), run)
    }

    pub fn digest(self) -> Digest {
        Digest::new(self.0, self.1)
    }

    pub fn run(self) -> Run {
        self.2
    }
}

/// All that decides the pixels of a run's images.
#[derive(Serialize, Deserialize)]
pub(super) struct Recipe {
    pub document: Document,
    /// The manifest's keys that describe the files.
    pub layout: Value,
    /// The metres that the heights span, unless each tile has its own.
    pub range: Option<[f64; 2]>,
}

/// Says that a painting was made into an edit. Whether a world has that edit is for the world to say.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Receipt {
    /// The image's path within the folder, and the version of it that was painted on.
    pub name: String,
    pub original: Version,
    pub painted: Digest,
    /// The name of the file that the edit reads, which no other edit's has.
    pub file: String,
    /// Whether a world was seen to be saved with the edit.
    pub is_saved: bool,
}

pub(super) struct Receipts(HashMap<(String, Version), Vec<Receipt>>);

impl Receipts {
    /// Those for the paintings of one version of one image.
    pub fn of(&self, name: &str, original: Version) -> &[Receipt] {
        self.0.get(&(name.into(), original)).map_or(&[], Vec::as_slice)
    }
}

#[derive(Clone)]
pub(super) struct Archive {
    recipes: PathBuf,
    files: PathBuf,
}

/// The names in a folder, each with its path.
fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.map(|entry| (entry.file_name().to_string_lossy().into_owned(), entry.path()))
}

impl Archive {
    pub fn within(state: &Path) -> Self {
        Self { recipes: state.join("recipes"), files: state.join(FILES) }
    }

    fn folder_of(&self, run: Run) -> PathBuf {
        self.recipes.join(format!("{:016x}", run.recipe))
    }

    /// Keeps the recipe of a run that is about to write, and returns its hash.
    pub fn keep(&self, world: &World, layout: Value, range: Option<[f64; 2]>) -> Result<u64> {
        let (mut copies, mut shelves) = (HashMap::new(), Vec::new());
        for asset in world.document.assets().iter().filter(|asset| matches!(asset.role, Role::Image(_) | Role::Stamp)) {
            let files = world.assets().files_of(asset);
            let shelf = self.copy(&files).with_context(|| format!("cannot keep a copy of {}", files[0].display()))?;
            let name = format!("{shelf}/{}", files[0].file_name().unwrap_or_default().display());
            copies.insert((asset.role.name(), asset.name.0.clone()), name);
            shelves.push(shelf);
        }
        let mut document = world.document.clone();
        document.visit_files(|_, role, name| match role {
            Role::Image(_) | Role::Stamp => name.0.clone_from(&copies[&(role.name(), name.0.clone())]),
            // They decide only colours.
            Role::Texture(_) => name.0.clear(),
            Role::Heightmap | Role::Model => {}
        });
        let (text, mut packed) =
            (serde_json::to_vec(&Recipe { document, layout, range })?, GzEncoder::new(Vec::new(), Compression::fast()));
        packed.write_all(&text)?;
        let recipe = Digest::of(&text).hash();
        let folder = self.folder_of(Run { recipe, generation: 0 });
        fs::create_dir_all(&folder)?;
        atomic::write_all(&folder, &[(FILES.into(), shelves.join("\n").into()), (RECIPE.into(), packed.finish()?)])?;
        Ok(recipe)
    }

    /// Copies a file and its companions to a folder that is named after their contents, and returns that name.
    fn copy(&self, files: &[PathBuf]) -> Result<String> {
        let digests = files.iter().map(|file| Digest::read(file)).collect::<Result<Vec<_>, _>>()?;
        let shelf = format!("{:016x}", fingerprint(&digests));
        fs::create_dir_all(self.files.join(&shelf))?;
        for (file, digest) in files.iter().zip(digests) {
            let copy = self.files.join(&shelf).join(file.file_name().unwrap_or_default());
            if Digest::read(&copy).ok() != Some(digest) {
                std::io::copy(&mut File::open(file)?, &mut File::create(copy)?)?;
            }
        }
        Ok(shelf)
    }

    pub fn has_recipe(&self, run: Run) -> bool {
        self.folder_of(run).join(RECIPE).is_file()
    }

    /// A run's recipe, and its world. Elevation is too large to keep, so that comes from the files of `today`'s.
    pub fn recipe(&self, run: Run, today: &World) -> Result<(World, Recipe)> {
        let file = GzDecoder::new(File::open(self.folder_of(run).join(RECIPE))?);
        let mut recipe: Recipe = serde_json::from_reader(BufReader::new(file))?;
        let mut document = std::mem::take(&mut recipe.document);
        fs::create_dir_all(&self.files)?;
        if let Some((then, now)) = document.heightmap.as_mut().zip(today.document.heightmap.as_ref()) {
            let from_here = |name| AssetPath::of(&today.assets().resolve(name), &self.files);
            then.path = AssetPaths::Many(now.path.all().iter().map(from_here).collect());
        }
        Ok((World { document, folder: self.files.clone() }, recipe))
    }

    /// Where a painting is kept once it has been made into an edit.
    pub fn copy_of(&self, receipt: &Receipt) -> PathBuf {
        self.folder_of(receipt.original.run()).join(format!("{:016x}.png", receipt.painted.hash()))
    }

    pub fn receipts(&self) -> Receipts {
        let logs = entries(&self.recipes).filter_map(|(_, run)| File::open(run.join(RECEIPTS)).ok());
        let mut all = HashMap::<_, Vec<_>>::new();
        for receipt in logs.flat_map(unsealed).filter_map(|line| serde_json::from_str::<Receipt>(&line).ok()) {
            all.entry((receipt.name.clone(), receipt.original)).or_default().push(receipt);
        }
        Receipts(all)
    }

    pub fn add(&self, receipt: &Receipt) -> Result<()> {
        let log = self.folder_of(receipt.original.run()).join(RECEIPTS);
        fs::create_dir_all(atomic::folder_of(&log))?;
        let line = sealed(&serde_json::to_string(receipt)?);
        Ok(File::options().append(true).create(true).open(log)?.write_all(line.as_bytes())?)
    }

    /// Removes what was kept for recipes that are no longer in use. Nobody else may be at work in the folder.
    pub fn keep_only(&self, in_use: impl FnOnce() -> BTreeSet<u64>) {
        if !self.recipes.is_dir() {
            return;
        }
        let (in_use, mut needed) = (in_use(), BTreeSet::new());
        for (name, folder) in entries(&self.recipes) {
            if u64::from_str_radix(&name, 16).is_ok_and(|recipe| in_use.contains(&recipe)) {
                needed.extend(fs::read_to_string(folder.join(FILES)).unwrap_or_default().lines().map(String::from));
            } else {
                _ = fs::remove_dir_all(folder);
            }
        }
        entries(&self.files)
            .filter(|(name, _)| !needed.contains(name))
            .for_each(|(_, path)| _ = fs::remove_dir_all(path));
    }
}
