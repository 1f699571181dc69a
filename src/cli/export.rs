//! `ridgeline export`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, anyhow, bail};
use clap::Args;
use indicatif::HumanBytes;

use super::args::{WorldArgs, WrongCall, numbers};
use super::output::{note, print};
use super::progress::with_progress;
use crate::export::{self, Estimate, Format, HeightRange, Options};
use crate::foundation::Monitor;
use crate::world::MAX_TILES;

const EXAMPLES: &str = "\
Examples:
  ridgeline export alpine -o alpine.tif
  ridgeline export plains --format png16 --resolution 4097 -o plains.png
  ridgeline export alps --format scene -o alps-scene
  ridgeline export mine.json --format unity -o pack
  ridgeline export plains --format lod --tiles 0,5-9 -o out

Exporting to the same folder again resumes, and rebuilds only the tiles that a change has reached.";

/// Export a world to one file, or to a folder for a game engine
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Export {
    #[command(flatten)]
    world: WorldArgs,
    /// What to write [default: what the extension of PATH suggests]
    #[arg(short, long, value_name = "FORMAT", ignore_case = true)]
    format: Option<Format>,
    /// The file or folder to write
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Only these tiles, like 0,5-9; for one file, their bounding rectangle
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = tile_span)]
    tiles: Option<Vec<[u32; 2]>>,
    /// Samples along one file's longer side [default: the world's own; at most 1025 for glb]
    #[arg(long, value_name = "N")]
    resolution: Option<u32>,
    /// The heights that 16 bits span: `tile`, `world`, `headroom` (the world's with room for edits, which later exports
    /// keep), or LOW,HIGH in metres [default: tile; world for unity and unreal]
    #[arg(long, allow_hyphen_values = true, value_parser = height_range)]
    range: Option<HeightRange>,
    /// Metres along a finest node [default: what its samples span]
    #[arg(long, value_name = "METRES", help_heading = "Format lod")]
    node_size: Option<f64>,
    /// Samples along a node, both borders included [default: 129, or a number near it that fits the tiles]
    #[arg(long, value_name = "N", help_heading = "Format lod")]
    node_samples: Option<u32>,
    /// Levels of nodes [default: until one node covers a tile]
    #[arg(long, value_name = "N", help_heading = "Format lod")]
    levels: Option<u32>,
    /// Texels along a tile's material maps, also for unity [default: one for each cell, up to 2048]
    #[arg(long, value_name = "N", help_heading = "Format lod")]
    splat_size: Option<u32>,
    /// For unreal: make the world one landscape, if it has no more than about 8129 samples a side
    #[arg(long)]
    whole: bool,
    /// For glb: give each tree and object a node of its own, which every reader shows, thinned to 20,000
    #[arg(long)]
    no_instancing: bool,
    /// For glb: use EXT_mesh_gpu_instancing however few they are, and not only above 20,000
    #[arg(long, conflicts_with = "no_instancing")]
    instancing: bool,
    /// Replace files that no export wrote, unless the world reads them, and start even if the disk looks too small
    #[arg(long)]
    force: bool,
}

fn tile_span(text: &str) -> Result<[u32; 2], String> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    match [first, last].map(|index| index.trim().parse::<u32>()) {
        [Ok(first), Ok(last)] if first <= last && last < MAX_TILES * MAX_TILES => Ok([first, last]),
        _ => Err(format!("expected tile indexes below {} and rising ranges, like 0,5-9", MAX_TILES * MAX_TILES)),
    }
}

fn height_range(text: &str) -> Result<HeightRange, &'static str> {
    match text.to_lowercase().as_str() {
        "tile" => Ok(HeightRange::Tile),
        "world" => Ok(HeightRange::World),
        "headroom" => Ok(HeightRange::Headroom),
        _ => {
            numbers(text).map(HeightRange::Fixed).or(Err("expected tile, world, headroom, or two heights like -50,900"))
        }
    }
}

impl Export {
    fn options(&self) -> Result<Options, WrongCall> {
        let unclear = || WrongCall(format!("give --format; the name {} does not suggest one", self.output.display()));
        Ok(Options {
            format: self.format.or(Format::of_file(&self.output)).ok_or_else(unclear)?,
            tiles: self.tiles.as_ref().map(|spans| spans.iter().flat_map(|&[first, last]| first..=last).collect()),
            resolution: self.resolution,
            range: self.range,
            node_size: self.node_size,
            node_samples: self.node_samples,
            levels: self.levels,
            splat_size: self.splat_size,
            whole: self.whole,
            instancing: (self.instancing || self.no_instancing).then_some(self.instancing),
            force: self.force,
        })
    }

    pub fn run(self) -> Result<()> {
        let (options, start) = (self.options()?, Instant::now());
        let terrain = self.world.build()?;
        let export = export::Export::new(&terrain, &options, &self.output)?;
        if options.format.is_folder() {
            note(format_args!("Tiles to export: {}", export.awaiting().len()));
        }
        self.check_room(export.estimate())?;

        let monitor = Arc::new(Monitor::default());
        let handler = monitor.clone();
        // Without a handler Ctrl-C simply kills, which the export survives too. So does a second Ctrl-C.
        _ = ctrlc::set_handler(move || {
            if handler.is_cancelled() {
                note("error: interrupted");
                std::process::exit(1);
            }
            handler.cancel();
        });
        let guard = export.guard(&self.world.world);
        let outcome = with_progress(&monitor, || export.run(&guard, &monitor));
        guard.take_notes().iter().for_each(note);
        let summary = outcome.map_err(|error| match monitor.is_cancelled() {
            true if options.format.is_folder() => anyhow!("interrupted; run the same command again to resume"),
            true => anyhow!("interrupted; nothing was written"),
            false => error,
        })?;

        let (path, size, seconds) = (self.output.display(), HumanBytes(summary.bytes), start.elapsed().as_secs_f64());
        if options.format.is_folder() {
            let (built, kept, files) = (summary.built, summary.kept, summary.files);
            print(format_args!("{path}: {built} built, {kept} up to date; {files} files, {size}, in {seconds:.1} s"))?;
        } else {
            print(format_args!("{path}: {size}, in {seconds:.1} s"))?;
        }
        summary.notes.iter().try_for_each(print)
    }

    fn check_room(&self, Estimate { needed, free }: Estimate) -> Result<()> {
        let room = free.map(|free| format!("; {} is free", HumanBytes(free))).unwrap_or_default();
        note(format_args!("This needs about {} of disk space{room}", HumanBytes(needed)));
        // How well images compress is a guess, so only a hopeless case is refused.
        match free {
            Some(free) if free < needed / 2 && !self.force => {
                bail!("not enough disk space; free some, export less, or add --force")
            }
            Some(free) if free < needed => note("warning: the disk may fill up"),
            _ => {}
        }
        Ok(())
    }
}
