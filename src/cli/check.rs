//! `ridgeline check`.

use anyhow::Result;
use clap::Args;

use super::args::{WorldArgs, warn};
use super::output::print;
use crate::catalogue::{Catalogue, Model};
use crate::placement::model_warnings;

/// Validate a world, and print its size, spacing, models and warnings
#[derive(Args)]
#[command(
    after_help = "Examples:\n  ridgeline check mine.json\n  ridgeline check valley.tif --set heightmap.cellSize=5"
)]
pub(super) struct Check {
    #[command(flatten)]
    world: WorldArgs,
}

impl Check {
    pub fn run(self) -> Result<()> {
        let terrain = self.world.build()?;
        let catalogue = Catalogue::of(terrain.world())?;
        let of_models = model_warnings(&terrain, &catalogue);
        warn(&of_models);
        let (lattice, document) = (terrain.lattice(), terrain.document());
        let rounded = |metres: f64| (metres * 1000.0).round() / 1000.0;
        let [width, depth] = terrain.bounds().size().map(rounded);
        let ([columns, rows], samples) = (lattice.tiles, lattice.whole(0));
        let with_ground = lattice.ground_tiles().count();
        let [low, high] = terrain.survey().range();
        let counts = [
            ("layers", document.layers.len()),
            ("edits", document.edits.len()),
            ("roads", document.roads.len()),
            ("materials", terrain.materials().len()),
            ("scatter layers", terrain.scatter_layers().len()),
            ("markers", document.markers.len()),
        ];
        let lines = [
            format!("{} is valid", self.world.world.display()),
            format!("size      {width} × {depth} m"),
            format!("tiles     {columns} × {rows} of {} m, {with_ground} with ground", rounded(lattice.tile_size)),
            format!("samples   {} × {}", samples.width, samples.height),
            format!("spacing   {} m", lattice.spacing(0) as f32),
            format!("heights   about {low:.1} to {high:.1} m, before edits"),
            format!("contents  {}", counts.map(|(what, count)| format!("{what}: {count}")).join(", ")),
        ];
        let model =
            |model: &Model| Some(format!("model     {}: {} in its file", model.name, model.file()?.dimensions(1.0)));
        let models = catalogue.models.iter().filter_map(|it| model(it));
        let last = format!("warnings  {}", terrain.warnings().len() + of_models.len());
        print(lines.into_iter().chain(models).chain([last]).collect::<Vec<_>>().join("\n"))
    }
}
