//! What stands on the ground: the forest and other objects.

use super::assets::AssetPath;
use super::mask::Mask;
use super::names::Species;
use super::params::params;
use super::values::Color;

params! {
    /// Trees, placed by altitude, slope and a pattern of clearings.
    struct Forest {
        /// How many trees in the whole world, where the ground has room for them.
        count: u32 = 500_000, [0, 200_000_000];
        /// Trees per hectare where the forest is thickest. Takes the place of `count`.
        density: Option<f64> = None, [0.0, 100_000.0];
        /// The lowest trees: 0 is the world's lowest ground and 1 its highest.
        altitude_min: f64 = 0.12, [0.0, 1.0];
        /// The tree line. The forest thins over the last 0.14 below it.
        altitude_max: f64 = 0.46, [0.0, 2.0];
        /// The steepest ground with trees, as the normal's Y: 1 is flat and 0 a cliff.
        min_slope: f64 = 0.55, [0.0, 1.0];
        /// Clearings per metre. 0: no clearings.
        density_frequency: f64 = 0.012, [0.0, 1.0];
        /// A tree's height at scale 1, in metres.
        height: f64 = 4.0, [0.1, 150.0];
        /// A crown's radius at scale 1, in metres.
        radius: f64 = 1.3, [0.05, 50.0];
        /// The smallest tree's scale. Most trees are near it.
        min_scale: f64 = 0.7, [0.05, 10.0];
        /// The largest tree's scale.
        max_scale: f64 = 1.8, [0.05, 10.0];
        /// Metres that a trunk is pushed into the ground, so that it does not float on a slope.
        sink: f64 = 0.4, [0.0, 10.0];
        /// The share of broadleaf trees on low or wet ground. Not used with `biomes`.
        broadleaf: f64 = 0.35, [0.0, 1.0];
        /// Limits the forest further.
        mask: Option<Mask> = None;
        /// Models of your own, each in place of one species.
        #[schemars(length(max = 16))]
        models: Vec<TreeModel> = Vec::new();
    }
}

params! {
    /// A model of your own for a species. It is as tall as the forest's `height`, and keeps its proportions.
    struct TreeModel {
        /// The species that it stands for.
        species: Species = Species("spruce".into());
        /// The glTF file, relative to the world file.
        path: AssetPath = AssetPath::default();
        /// The name of one node of that file, or `*` for all of it. Absent: things that stand side by side in it take turns.
        node: Option<String> = None;
    }
}

params! {
    /// A layer of rocks, bushes or anything else that an engine should place.
    struct Objects {
        /// The layer's name in edits and exported files. Absent: its `kind`.
        name: String = String::new();
        /// What they are. The name of a model in the catalogue, such as `rock`, `bush` or `pine`; any other is a post.
        kind: String = "rock".into();
        /// A glTF file, relative to the world file, in place of the model of `kind`.
        model: Option<AssetPath> = None;
        /// The name of one node of that file, or `*` for all of it. Absent: things that stand side by side in it take turns.
        node: Option<String> = None;
        /// Switches the layer on or off.
        enabled: bool = true;
        /// The average distance between neighbours where the mask is full, in metres.
        spacing: f64 = 20.0, [0.2, 100_000.0];
        /// An object's width at scale 1, in metres.
        size: f64 = 1.5, [0.01, 500.0];
        /// The smallest and largest scale. Most objects are small.
        #[schemars(inner(range(min = 0.01, max = 100.0)))]
        scale: [f64; 2] = [0.6, 1.6];
        /// The range of rotations about the vertical, in degrees anticlockwise seen from above.
        #[schemars(inner(range(min = -360.0, max = 360.0)))]
        rotation: [f64; 2] = [0.0, 360.0];
        /// Metres that each is pushed into the ground.
        sink: f64 = 0.0, [0.0, 100.0];
        /// The colour they are drawn in. Absent: one that suits the kind.
        color: Option<Color> = None;
        /// Where they stand. Absent: on all dry ground.
        mask: Option<Mask> = None;
    }
}

impl Forest {
    /// At its true size.
    pub fn full_grown() -> Self {
        Self {
            density: Some(260.0),
            height: 22.0,
            radius: 3.8,
            max_scale: 1.35,
            min_slope: 0.68,
            density_frequency: 0.0016,
            ..Self::default()
        }
    }
}

impl Objects {
    pub fn label(&self) -> &str {
        if self.name.is_empty() { &self.kind } else { &self.name }
    }
}
