//! What is legal in a world, but probably not what its author meant.

use crate::foundation::Monitor;
use crate::terrain::{Terrain, layers};
use crate::world::{Forest, Mask};

impl Terrain {
    /// What the world's author should know about it.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let document = self.document();
        let mut warnings = self.ground.base.warnings();
        warnings.extend(layers::too_fine("layers", &document.layers, self.lattice()));
        warnings.extend(layers::too_fine("edits", &document.edits, self.lattice()));
        warnings.extend(self.ground.watershed.iter().flat_map(|watershed| watershed.warnings.iter().cloned()));
        if document.sketch.is_some() && !document.is_eroded() {
            warnings.push("sketch: it shapes the erosion, and this world has none; give it `hydrology`".into());
        }
        warnings.extend(self.roads.warnings.iter().cloned());
        warnings.extend(self.buried_roads());
        warnings.extend(self.buried_rivers());
        let is_barren = |forest: &Forest| match forest.density {
            // It is meant to grow only where it is planted.
            _ if forest.mask == Some(Mask { invert: true, ..Mask::default() }) => false,
            Some(density) => density > 0.0 && self.density_for(&self.scatter[0], 1, &Monitor::default()) == 0.0,
            None => forest.count > 0 && self.scatter[0].density == 0.0,
        };
        // A biome may well have no trees where it is put.
        if document.biomes.is_empty() && document.forest.as_ref().is_some_and(is_barren) {
            warnings.push("forest: no ground suits trees; try a lower `altitudeMin` or `minSlope`".into());
        }
        let masks = self.materials.iter().map(|it| &it.mask).chain(document.objects.iter().map(|it| &it.mask));
        let mut named =
            masks.chain(document.forest.iter().map(|it| &it.mask)).filter_map(|mask| mask.as_ref()?.biome.as_ref());
        let missing = named.find(|name| document.biomes.iter().all(|biome| biome.name != **name));
        warnings
            .extend(missing.map(|name| format!("a mask asks for the biome \"{}\", which is not in `biomes`", name.0)));
        if document.materials.first().is_some_and(|first| first.mask.is_some()) {
            warnings.push("materials[0].mask has no effect, since the first material lies under everything".into());
        }
        warnings.extend(self.misnamed());
        warnings.extend(self.doubtful_masks());
        warnings
    }

    /// The images of masks that come out empty, or that lose their colours.
    fn doubtful_masks(&self) -> Vec<String> {
        let (mut document, mut seen, mut warnings) = (self.document().clone(), Vec::new(), Vec::new());
        let mut inspect = |key: String, mask: &Mask| {
            let Some(image) = mask.image.as_ref().filter(|&image| seen.len() < 100 && !seen.contains(image)) else {
                return;
            };
            seen.push(image.clone());
            let complaint = self.pictures.complaint(image, self.bounds());
            warnings.extend(complaint.map(|what| format!("{key}.mask.image: {} {what}", image.path.0)));
        };
        for (list, layers) in [("layers", &document.layers), ("edits", &document.edits)] {
            let masks = layers.iter().enumerate().filter_map(|(index, it)| Some((index, it.options.mask.as_deref()?)));
            masks.for_each(|(index, mask)| inspect(format!("{list}[{index}]"), mask));
        }
        document.visit_late_masks(|key, mask| inspect(key, mask));
        warnings
    }

    /// Names the longest stretch of river that edits have buried.
    fn buried_rivers(&self) -> Option<String> {
        let burials = &self.aftermath.water.as_ref()?.burials;
        let longest = burials.iter().max_by(|a, b| a.metres.total_cmp(&b.metres))?;
        let ([x, z], metres) = (longest.place, longest.metres.ceil());
        let others = if burials.len() > 1 {
            format!(", the longest of {} such stretches", burials.len())
        } else {
            String::new()
        };
        Some(format!(
            "edits: one near [{x:.0}, {z:.0}] buries {metres} m of a river{others}; set `reflow` to `detours` to let rivers find their way round"
        ))
    }

    /// Keys that name nothing.
    fn misnamed(&self) -> Vec<String> {
        let (document, mut warnings) = (self.document(), Vec::new());
        let objects = document.objects.iter().enumerate().map(|(index, it)| ("objects", index, &it.kind, &it.model));
        let markers = document.markers.iter().enumerate().map(|(index, it)| ("markers", index, &it.kind, &it.model));
        let is_file = |kind: &str| {
            [".glb", ".gltf", ".fbx", ".obj", ".blend"].iter().any(|end| kind.to_lowercase().ends_with(end))
        };
        for (list, index, kind, _) in
            objects.chain(markers).filter(|(.., kind, model)| model.is_none() && is_file(kind)).take(20)
        {
            warnings.push(format!(
                "{list}[{index}].kind: {kind:?} looks like a file, and is not read; give a glTF file as `model`"
            ));
        }
        let masks = document.objects.iter().map(|it| &it.mask).chain(document.forest.iter().map(|it| &it.mask));
        let mut ids = masks.filter_map(|mask| mask.as_ref()?.materials.as_ref()).flatten();
        let unknown = ids.find(|&&id| self.materials.iter().all(|material| material.id != Some(id)));
        warnings.extend(unknown.map(|id| format!("a mask asks for the material with the id {id}, and there is none")));
        warnings
    }
}
