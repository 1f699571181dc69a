//! A file from elsewhere, and the entries that it can become.

use std::path::{Path, PathBuf};

use anyhow::Result;
use glam::DVec2;
use serde_json::{Value, json};

use super::figure::{point, tidy};
use super::list::{Item, List};
use super::toolbox::ensure_forest;
use crate::World;
use crate::catalogue::Imported;
use crate::formats::model::ModelFile;
use crate::foundation::has_extension;
use crate::terrain::{Lattice, Pictures, Textures};
use crate::world::{Asset, AssetPath, Channel, Document, FOREST, Role, SetMember, Species, TextureKind, TreeModel};

/// What the channels of a splat map start as: a name, a surface and a colour.
const SPLAT_MATERIALS: [[&str; 3]; 4] = [
    ["red", "grass", "#5e6b3e"],
    ["green", "rock", "#716e68"],
    ["blue", "soil", "#5a4a36"],
    ["alpha", "sand", "#b39a74"],
];

/// What a file is brought in as.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Purpose {
    Stamp,
    Wood,
    /// The mask of an entry.
    Mask(Item),
    /// A material for each channel, over the whole world.
    Splat,
    /// One of the `images` of a material.
    Texture(Item, TextureKind),
    /// It and the other files of its set, for a material or else a new one.
    TextureSet(Option<Item>),
    /// These two are at a scale.
    Building(f64),
    Objects(f64),
    Species(&'static str),
}

impl Purpose {
    pub fn is_model(file: &Path) -> bool {
        has_extension(file, &["glb", "gltf"])
    }
}

fn asset(world: &World, file: &Path, role: Role) -> Asset {
    Asset { key: "not brought in".into(), role, name: AssetPath::of(file, &world.folder) }
}

/// The best colour, normal and roughness maps of the set that a file is named as part of.
pub(crate) fn texture_set(file: &Path) -> Vec<(TextureKind, PathBuf)> {
    let member = |path: &Path| SetMember::named(path.file_name()?.to_str()?);
    let Some(own) = member(file) else { return Vec::new() };
    let beside = crate::foundation::atomic::folder_of(file).read_dir().into_iter().flatten().flatten();
    let mut found = Vec::new();
    for path in beside.map(|entry| file.with_file_name(entry.file_name())) {
        let sibling = member(&path).filter(|it| it.set == own.set && image::ImageFormat::from_path(&path).is_ok());
        for (kind, rank) in sibling.into_iter().flat_map(|it| it.kinds) {
            found.push((kind.key(), path != file, rank, path.extension() != file.extension(), kind, path.clone()));
        }
    }
    found.sort();
    found.dedup_by_key(|(key, ..)| *key);
    found.into_iter().map(|(.., kind, path)| (kind, path)).collect()
}

/// A model's file, read so that the user can see what it is.
pub(crate) struct Specimen {
    pub whole: Imported,
    /// What it is when scattered.
    pub members: Vec<Imported>,
}

impl Specimen {
    pub fn read(world: &World, file: &Path) -> Result<Self> {
        let file = world.assets().load(&asset(world, file, Role::Model), ModelFile::open)?;
        Ok(Self {
            whole: Imported::all_of(&file, None, false)?.remove(0),
            members: Imported::all_of(&file, None, true)?,
        })
    }
}

/// A file that has been read, and found fit for its purpose.
pub(crate) struct Arrival {
    purpose: Purpose,
    name: AssetPath,
    /// An image's depth over its width.
    aspect: f64,
    /// A model's radius, or the relief of an elevation file.
    metres: Option<f64>,
    /// Those of a splat map that have anything in them.
    channels: Vec<Channel>,
    textures: Vec<(TextureKind, AssetPath)>,
}

impl Arrival {
    pub fn read(world: &World, file: &Path, purpose: Purpose) -> Result<Self> {
        let name = AssetPath::of(file, &world.folder);
        let mut arrival = Self { purpose, name, aspect: 1.0, metres: None, channels: vec![], textures: vec![] };
        let mut textures = Vec::new();
        match arrival.purpose {
            Purpose::Stamp | Purpose::Wood | Purpose::Mask(_) => {
                let role = if arrival.purpose == Purpose::Stamp { Role::Stamp } else { Role::Image(None) };
                let picture = Pictures::read(world, &asset(world, file, role))?;
                arrival.aspect = picture.size()[1] as f64 / picture.size()[0] as f64;
                arrival.metres = picture.relief();
            }
            Purpose::Splat => {
                for channel in [Channel::R, Channel::G, Channel::B, Channel::A] {
                    let [low, high] = Pictures::read(world, &asset(world, file, Role::Image(Some(channel))))?.range();
                    arrival.channels.extend((high > 0.0 && low < 1.0).then_some(channel));
                }
                anyhow::ensure!(!arrival.channels.is_empty(), "none of its channels marks a part of the ground");
            }
            Purpose::Texture(_, kind) => textures.push((kind, file.to_owned())),
            Purpose::TextureSet(_) => textures = texture_set(file),
            Purpose::Building(_) | Purpose::Objects(_) | Purpose::Species(_) => {
                let Specimen { whole, members } = Specimen::read(world, file)?;
                let sized = if matches!(arrival.purpose, Purpose::Building(_)) { vec![whole] } else { members };
                arrival.metres = Some(sized.iter().map(|it| f64::from(it.size.x)).sum::<f64>() / sized.len() as f64);
            }
        }
        for (kind, file) in textures {
            let asset = asset(world, &file, Role::Texture(kind));
            Textures::read(world, &asset).transpose()?;
            arrival.textures.push((kind, asset.name));
        }
        Ok(arrival)
    }

    /// Puts it in the document, around a place and about `width` across, and returns its entry.
    pub fn place(&self, document: &mut Document, lattice: &Lattice, at: DVec2, width: f64) -> Option<Item> {
        let (path, name, center) = (&self.name, self.name.stem(), point(at));
        let size = [width, width * self.aspect].map(|side| tidy(side).max(0.01));
        let image = json!({ "path": path, "center": center, "size": size });
        let circle = json!({ "circle": { "center": center, "radius": size[0] / 2.0 } });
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
            Purpose::Mask(item) => changed(item, document, |entry| {
                // A new material lies nowhere until it is painted, which would turn an image inside out.
                if entry["mask"]["image"].is_null() && entry["mask"]["invert"] == true {
                    entry["mask"]["invert"] = false.into();
                }
                entry["mask"]["image"] = image;
            }),
            Purpose::Splat => self.channels.iter().fold(None, |last, &channel| {
                let [word, texture, color] = SPLAT_MATERIALS[channel as usize];
                let mask = json!({ "image": { "path": path, "channel": channel, "size": lattice.bounds().size() } });
                let material =
                    json!({ "name": format!("{name} {word}"), "texture": texture, "color": color, "mask": mask });
                List::Materials.add(document, material).or(last)
            }),
            Purpose::Texture(item, _) | Purpose::TextureSet(Some(item)) => self.texture(item, document),
            Purpose::TextureSet(None) => {
                let name = SetMember::named(&path.0)?.set.join(" ");
                self.texture(List::Materials.add(document, json!({ "name": name, "mask": circle }))?, document)
            }
            Purpose::Building(scale) => {
                // The ground is level under its walls only if the samples beyond them are.
                let pad = (10.0 * (self.metres? + 1.5 * lattice.spacing(0) / scale)).ceil() / 10.0;
                let marker = json!({ "name": name, "position": center, "model": path, "scale": scale, "pad": pad });
                List::Markers.add(document, marker)
            }
            Purpose::Objects(scale) => {
                let size = tidy(2.0 * self.metres? * scale).clamp(0.01, 500.0);
                let spacing = (4.0 * size).max(width / 30.0).ceil();
                List::Objects.add(
                    document,
                    json!({ "name": name, "model": path, "size": size, "spacing": spacing, "mask": circle }),
                )
            }
            Purpose::Species(species) => {
                ensure_forest(document);
                document.forest = document.effective_forest();
                let models = &mut document.forest.as_mut()?.models;
                models.retain(|model| model.species.0 != species);
                models.push(TreeModel { species: Species(species.into()), path: path.clone(), node: None });
                None
            }
        }
    }

    fn texture(&self, material: Item, document: &mut Document) -> Option<Item> {
        changed(material, document, |entry| {
            for (kind, path) in &self.textures {
                entry["images"][kind.key()] = json!(path);
                if let TextureKind::Roughness(channel) = kind {
                    entry["images"]["roughnessChannel"] = json!(channel);
                }
            }
        })
    }
}

fn changed(item: Item, document: &mut Document, change: impl FnOnce(&mut Value)) -> Option<Item> {
    let mut entry = item.get(document)?;
    change(&mut entry);
    item.set(document, entry);
    Some(item)
}
