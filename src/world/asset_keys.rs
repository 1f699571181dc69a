//! Every key of a document that names a file.

use std::sync::Arc;

use super::{AssetPath, Channel, Document, Image, Layer, Mask, Material, Objects, Paint, Plant, Shape, TextureKind};

/// What a file is to its world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Heightmap,
    Image(Option<Channel>),
    Stamp,
    Model,
    Texture(TextureKind),
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Heightmap => "heightmap",
            Self::Image(_) => "image",
            Self::Stamp => "stamp",
            Self::Model => "model",
            Self::Texture(_) => "texture",
        }
    }
}

impl Image {
    pub fn role(&self) -> Role {
        Role::Image(self.channel)
    }
}

/// One mention of a file.
#[derive(Clone, Debug)]
pub(crate) struct Asset {
    /// Such as `edits[3].path`.
    pub key: String,
    pub role: Role,
    pub name: AssetPath,
}

type Visit<'a> = &'a mut dyn FnMut(String, Role, &mut AssetPath);

impl Layer {
    /// The files of its shape and of its mask.
    pub fn files(&self) -> impl Iterator<Item = (Role, &AssetPath)> {
        let own = match &self.shape {
            Shape::Stamp(stamp) => Some((Role::Stamp, &stamp.path)),
            Shape::Paint(Paint { image, .. }) | Shape::Plant(Plant { image, .. }) => {
                image.as_ref().map(|image| (image.role(), &image.path))
            }
            _ => None,
        };
        let masks = self.options.mask.iter().filter_map(|mask| mask.image.as_ref()).map(|it| (it.role(), &it.path));
        own.into_iter().chain(masks)
    }

    fn visit_files(&mut self, key: &str, visit: Visit) {
        match &mut self.shape {
            Shape::Stamp(stamp) => visit(format!("{key}.path"), Role::Stamp, &mut stamp.path),
            Shape::Paint(Paint { image: Some(image), .. }) | Shape::Plant(Plant { image: Some(image), .. }) => {
                visit(format!("{key}.image.path"), image.role(), &mut image.path);
            }
            _ => {}
        }
        visit_mask(key, self.options.mask.as_deref_mut(), visit);
    }
}

fn visit_mask(key: &str, mask: Option<&mut Mask>, visit: Visit) {
    if let Some(image) = mask.and_then(|mask| mask.image.as_mut()) {
        visit(format!("{key}.mask.image.path"), image.role(), &mut image.path);
    }
}

fn visit_materials(key: &str, materials: &mut [Material], visit: Visit) {
    for (index, material) in materials.iter_mut().enumerate() {
        let Some(images) = &mut material.images else { continue };
        let kinds = images.files().map(|(kind, _)| kind);
        for (kind, path) in kinds.into_iter().zip([&mut images.color, &mut images.normal, &mut images.roughness]) {
            let key = || format!("{key}[{index}].images.{}", kind.key());
            path.iter_mut().for_each(|path| visit(key(), Role::Texture(kind), path));
        }
    }
}

fn visit_objects(key: &str, objects: &mut [Objects], visit: Visit) {
    for (index, objects) in objects.iter_mut().enumerate() {
        objects.model.iter_mut().for_each(|path| visit(format!("{key}[{index}].model"), Role::Model, path));
    }
}

impl Document {
    /// Calls `visit` with the masks of materials, biomes, the forest and objects, each with the key that has it.
    pub fn visit_late_masks(&mut self, mut visit: impl FnMut(String, &mut Mask)) {
        let mut each = |list: &str, masks: &mut dyn Iterator<Item = &mut Option<Mask>>| {
            for (index, mask) in masks.enumerate() {
                let key = || if list == "forest" { list.into() } else { format!("{list}[{index}]") };
                mask.iter_mut().for_each(|mask| visit(key(), mask));
            }
        };
        each("materials", &mut self.materials.iter_mut().map(|it| &mut it.mask));
        each("forest", &mut self.forest.iter_mut().map(|it| &mut it.mask));
        each("objects", &mut self.objects.iter_mut().map(|it| &mut it.mask));
        each("biomes", &mut self.biomes.iter_mut().map(|it| &mut it.mask));
        for (index, biome) in self.biomes.iter_mut().enumerate() {
            let within = |list: &str| format!("biomes[{index}].{list}");
            each(&within("materials"), &mut biome.materials.iter_mut().map(|it| &mut it.mask));
            each(&within("trees"), &mut biome.trees.iter_mut().flatten().map(|it| &mut it.mask));
            each(&within("objects"), &mut biome.objects.iter_mut().flatten().map(|it| &mut it.mask));
        }
    }

    /// Calls `visit` with each file that the document names. An empty name is that of no file.
    pub fn visit_files(&mut self, mut named: impl FnMut(String, Role, &mut AssetPath)) {
        let visit: Visit = &mut |key, role, path| {
            if !path.0.is_empty() {
                named(key, role, path);
            }
        };
        for path in self.heightmap.iter_mut().flat_map(|heightmap| heightmap.path.all_mut()) {
            visit("heightmap.path".into(), Role::Heightmap, path);
        }
        for (list, layers) in [("layers", &mut self.layers), ("edits", &mut self.edits)] {
            for (index, layer) in layers.iter_mut().enumerate().filter(|(_, layer)| layer.files().next().is_some()) {
                Arc::make_mut(layer).visit_files(&format!("{list}[{index}]"), visit);
            }
        }
        self.visit_late_masks(|key, mask| visit_mask(&key, Some(mask), visit));
        visit_materials("materials", &mut self.materials, visit);
        visit_objects("objects", &mut self.objects, visit);
        for (index, biome) in self.biomes.iter_mut().enumerate() {
            visit_materials(&format!("biomes[{index}].materials"), &mut biome.materials, visit);
            visit_objects(&format!("biomes[{index}].objects"), biome.objects.as_deref_mut().unwrap_or_default(), visit);
        }
        for (index, model) in self.forest.iter_mut().flat_map(|forest| &mut forest.models).enumerate() {
            visit(format!("forest.models[{index}].path"), Role::Model, &mut model.path);
        }
        for (index, marker) in self.markers.iter_mut().enumerate() {
            marker.model.iter_mut().for_each(|path| visit(format!("markers[{index}].model"), Role::Model, path));
        }
    }

    /// The first mention of each file in each role.
    pub fn assets(&self) -> Vec<Asset> {
        let (mut seen, mut assets) = (std::collections::BTreeSet::new(), Vec::new());
        self.clone().visit_files(|key, role, name| {
            assets.extend(seen.insert((role, name.clone())).then(|| Asset { key, role, name: name.clone() }));
        });
        assets
    }
}
