//! The stages of the pipeline, and what a world is without some of them.

use std::borrow::Cow;

use super::params::choice;
use super::{Color, Material, Shape, World};

choice! {
    /// A stage of the pipeline.
    enum Stage {
        /// The heights from `terrain` and `heightmap`.
        Base,
        /// The entries of `layers`.
        Layers,
        /// Erosion, rivers and lakes.
        Hydrology,
        /// The entries of `edits`.
        Edits,
        /// The entries of `roads`.
        Roads,
        /// Materials and paint. Without them the ground is plain clay.
        Materials,
        /// The forest and objects.
        Scatter,
    }
}

impl Stage {
    /// In the order that they run.
    pub const ALL: [Self; 7] =
        [Self::Base, Self::Layers, Self::Hydrology, Self::Edits, Self::Roads, Self::Materials, Self::Scatter];

    pub fn name(self) -> &'static str {
        ["base", "layers", "hydrology", "edits", "roads", "materials", "scatter"][self as usize]
    }
}

impl World {
    /// The world as it stands after `stage`, with nothing left of the later ones.
    #[cfg(any(test, feature = "viewer"))]
    pub(crate) fn after(&self, stage: Stage) -> Self {
        let mut world = self.clone();
        world.document.skip.extend(&Stage::ALL[stage as usize + 1..]);
        world.in_force().into_owned()
    }

    /// The world with the climate and forest that its biomes imply, the water that its lakes do, and with the stages that it skips taken out.
    pub(crate) fn in_force(&self) -> Cow<'_, Self> {
        let mut world = Cow::Borrowed(self);
        if !self.document.biomes.is_empty() {
            let document = &mut world.to_mut().document;
            (document.climate, document.forest) = (document.effective_climate().cloned(), document.effective_forest());
        }
        if self.document.markers.iter().any(|marker| marker.pad.is_some()) {
            world.to_mut().document.lay_pads();
        }
        for stage in &self.document.skip {
            let document = &mut world.to_mut().document;
            document.skip.clear();
            match stage {
                Stage::Base => {
                    document.terrain = None;
                    // The file still gives the world its size.
                    document.heightmap.iter_mut().for_each(|map| (map.scale, map.offset) = (0.0, 0.0));
                }
                Stage::Layers => document.layers.clear(),
                Stage::Hydrology => (document.hydrology, document.sketch) = (None, None),
                Stage::Edits => document.edits.clear(),
                Stage::Roads => document.roads.clear(),
                Stage::Materials => {
                    let clay = Material { name: "clay".into(), color: Color::hex(0x9a958c), ..Material::default() };
                    document.materials = vec![clay];
                    for list in [&mut document.layers, &mut document.edits] {
                        list.retain(|layer| !matches!(layer.shape, Shape::Paint(_)));
                    }
                }
                Stage::Scatter => {
                    (document.forest, document.objects) = (None, Vec::new());
                    for biome in &mut document.biomes {
                        (biome.trees, biome.objects) = (Some(Vec::new()), Some(Vec::new()));
                    }
                }
            }
        }
        if world.document.has_dug_lakes() {
            let document = &mut world.to_mut().document;
            document.hydrology.get_or_insert_with(super::Hydrology::for_dug_lakes);
            document.reflow = document.reflow.with_beds();
        }
        world
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Terrain;

    #[test]
    fn skipped_and_later_stages_leave_no_trace() {
        let text = r#"{"layers": [{"type": "mountain"}], "edits": [{"type": "mountain", "height": 5}]}"#;
        let mut world = World::parse(text).unwrap();
        let summit = |world: &World| Terrain::build(world).unwrap().sample_height(0.0, 0.0).unwrap();
        assert_eq!(Stage::ALL.map(|stage| summit(&world.after(stage))), [0.0, 25.0, 25.0, 30.0, 30.0, 30.0, 30.0]);
        world.set(r#"skip=["layers"]"#).unwrap();
        assert_eq!(summit(&world), 5.0);
        let [new, old] = [&world, &World::parse(text).unwrap()].map(crate::terrain::StageKeys::new);
        assert_eq!(new.first_difference(&old).map(Stage::name), Some("layers"));
    }
}
