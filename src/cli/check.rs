//! `ridgeline check`.

use anyhow::Result;
use clap::Args;

use super::args::WorldArgs;
use super::output::print;
use crate::catalogue::Catalogue;

/// Validate a world, and print its size, spacing and warnings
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
        Catalogue::of(terrain.world())?;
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
            format!("warnings  {}", terrain.warnings().len()),
        ];
        print(lines.join("\n"))
    }
}
