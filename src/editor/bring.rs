//! A file from elsewhere, and the entries that it can become.

use std::path::Path;

use anyhow::Result;
use glam::DVec2;
use serde_json::json;

use super::figure::{point, tidy};
use super::list::{Item, List};
use super::toolbox::ensure_forest;
use crate::World;
use crate::catalogue::Imported;
use crate::formats::bitmap::Texture;
use crate::terrain::Pictures;
use crate::world::{Asset, AssetPath, Document, FOREST, Role, Species, TreeModel};

/// What a file is brought in as.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Purpose {
    Stamp,
    Wood,
    /// The mask of an entry.
    Mask(Item),
    /// One of the `images` of a material.
    Texture(Item, &'static str),
    Building,
    Objects,
    Species(&'static str),
}

impl Purpose {
    pub fn is_model(file: &Path) -> bool {
        file.extension().is_some_and(|found| ["glb", "gltf"].iter().any(|known| found.eq_ignore_ascii_case(known)))
    }

    fn role(&self) -> Role {
        match self {
            Self::Stamp => Role::Stamp,
            Self::Wood | Self::Mask(_) => Role::Image,
            Self::Texture(..) => Role::Texture,
            Self::Building | Self::Objects | Self::Species(_) => Role::Model,
        }
    }
}

/// A file that has been read, and found fit for its purpose.
pub(crate) struct Arrival {
    purpose: Purpose,
    name: AssetPath,
    /// An image's depth over its width.
    aspect: f64,
    /// A model's width, or the relief of an elevation file.
    metres: Option<f64>,
}

impl Arrival {
    pub fn read(world: &World, file: &Path, purpose: Purpose) -> Result<Self> {
        let name = AssetPath::of(file, &world.folder);
        let asset = Asset { key: "not brought in".into(), role: purpose.role(), name: name.clone() };
        let (aspect, metres) = match asset.role {
            Role::Model => (1.0, Some(2.0 * f64::from(world.assets().load(&asset, Imported::open)?.size.x))),
            Role::Texture => world.assets().load(&asset, Texture::open).map(|_| (1.0, None))?,
            _ => {
                let picture = Pictures::read(world, &asset)?;
                (picture.size()[1] as f64 / picture.size()[0] as f64, picture.relief())
            }
        };
        Ok(Self { purpose, name, aspect, metres })
    }

    /// Puts it in the document, around a place and about `width` across, and returns its entry.
    pub fn place(&self, document: &mut Document, at: DVec2, width: f64) -> Option<Item> {
        let (path, center, size) =
            (&self.name, point(at), [width, width * self.aspect].map(|side| tidy(side).max(0.01)));
        let name = Path::new(&path.0).file_stem().unwrap_or_default().to_string_lossy();
        let image = json!({ "path": path, "center": center, "size": size });
        let changed = |item: Item, document: &mut Document, [block, key]: [&str; 2], value| {
            let mut entry = item.get(document)?;
            // A new material lies nowhere until it is painted, which would turn an image inside out.
            if block == "mask" && entry[block]["image"].is_null() && entry[block]["invert"] == true {
                entry[block]["invert"] = false.into();
            }
            entry[block][key] = value;
            item.set(document, entry);
            Some(item)
        };
        match self.purpose {
            Purpose::Stamp => {
                let rise = tidy(self.metres.unwrap_or(f64::MAX).min(size[0].min(size[1]) / 4.0));
                let stamp = json!({ "type": "stamp", "name": name, "path": path, "center": center, "size": size, "heightRange": [0.0, rise] });
                List::Edits.add(document, stamp)
            }
            Purpose::Wood => {
                ensure_forest(document);
                List::Edits.add(document, json!({ "type": "plant", "name": name, "layer": FOREST, "image": image }))
            }
            Purpose::Mask(item) => changed(item, document, ["mask", "image"], image),
            Purpose::Texture(item, key) => changed(item, document, ["images", key], json!(path)),
            Purpose::Building => {
                List::Markers.add(document, json!({ "name": name, "position": center, "model": path }))
            }
            Purpose::Objects => {
                let (size, mask) = (
                    tidy(self.metres?).clamp(0.01, 500.0),
                    json!({ "circle": { "center": center, "radius": size[0] / 2.0 } }),
                );
                List::Objects.add(document, json!({ "name": name, "model": path, "size": size, "spacing": (4.0 * size).max(width / 30.0).ceil(), "mask": mask }))
            }
            Purpose::Species(species) => {
                ensure_forest(document);
                document.forest = document.effective_forest();
                let models = &mut document.forest.as_mut()?.models;
                models.retain(|model| model.species.0 != species);
                models.push(TreeModel { species: Species(species.into()), path: path.clone() });
                None
            }
        }
    }
}
