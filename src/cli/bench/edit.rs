//! `ridgeline bench edit`.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use clap::Args;
use glam::{DVec2, DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::median::median_ms;
use crate::cli::args::WorldArgs;
use crate::cli::output::print;
use crate::editor::{GroundPicker, Session, Tool, Toolbox};
use crate::explore::{Camera, Presentation, Quality, Scene};
use crate::foundation::math::{hash, unit};
use crate::stream::Streamer;
use crate::terrain::Build;
use crate::world::{Layer, Point, Sculpt, SculptTool, Shape};
use crate::{Terrain, World};

const SIZE: [u32; 2] = [1280, 720];
/// The brush's radius in grid cells.
const RADIUS: f64 = 20.0;
const OPENINGS: usize = 3;
const DABS: u32 = 41;

/// Time opening a world and sculpting it, as it is and with many strokes spread over it
///
/// Prints medians as JSON. Opening runs from the file's text, with erosion cached, until every chunk of a 1280x720
/// view is baked. A dab runs from the pointer's move until the chunks drawn under it are baked again. The
/// coarser ones over them catch up once the brush pauses.
#[derive(Args)]
#[command(after_help = "Example:\n  ridgeline bench edit plains --threads 2")]
pub(in crate::cli) struct Edit {
    #[command(flatten)]
    world: WorldArgs,
    /// How many strokes of ten dabs to add
    #[arg(long, value_name = "N", default_value_t = 10_000, value_parser = clap::value_parser!(u32).range(..=100_000))]
    strokes: u32,
}

impl Edit {
    pub fn run(self) -> Result<()> {
        let terrain = self.world.build()?;
        let mut marked = terrain.world().clone();
        marked.document.edits.extend((0..self.strokes).map(|number| Arc::new(stroke(&terrain, number))));
        let radius = RADIUS * terrain.lattice().spacing(0);
        // Off the world's middle, where four chunks of every level meet.
        let [x, z] = terrain.bounds().max.map(|edge| edge * 0.137);
        let middle = DVec3::new(x, terrain.height_at(x, z).into(), z);
        let camera = Camera::looking(middle + DVec3::new(0.0, 6.0, 8.0) * radius, middle);
        print(json!({
            "plain": measure(terrain.world(), &camera, middle.xz(), radius)?,
            "withStrokes": measure(&marked, &camera, middle.xz(), radius)?,
            "strokes": self.strokes,
            "brushRadius": radius,
            "threads": rayon::current_num_threads(),
        }))
    }
}

fn stroke(terrain: &Terrain, number: u32) -> Layer {
    let (bounds, radius) = (terrain.bounds(), RADIUS * terrain.lattice().spacing(0));
    let random = |draw: usize| f64::from(unit(hash(1, number as i32, draw as i32)));
    let start = DVec2::from([0, 1].map(|axis| bounds.min[axis] + random(axis) * bounds.size()[axis]));
    let step = DVec2::from_angle(random(2) * std::f64::consts::TAU) * radius / 4.0;
    let points = (0..10).map(|dab| Point((((start + step * f64::from(dab)) * 100.0).round() / 100.0).into())).collect();
    let tools = [SculptTool::Raise, SculptTool::Lower, SculptTool::Smooth, SculptTool::Roughen];
    Shape::Sculpt(Sculpt {
        tool: tools[number as usize % tools.len()],
        radius,
        amount: 0.3,
        points,
        ..Sculpt::default()
    })
    .into()
}

fn open(text: &str, folder: &Path, camera: &Camera) -> Result<(Session, Streamer)> {
    let world = World { folder: folder.into(), ..World::parse(text)? };
    let scene = Scene::open(Arc::new(Terrain::build(&world)?), Presentation::default(), Quality::Medium)?;
    let mut streamer = Streamer::new(scene, Arc::new(|| {}));
    streamer.defers_coarse = true;
    streamer.fill(camera, SIZE);
    Ok((Session::new(world, Path::new(""), None), streamer))
}

fn measure(world: &World, camera: &Camera, middle: DVec2, radius: f64) -> Result<Value> {
    let text = world.to_text(None)?;
    let (mut openings, mut opened) = (Vec::new(), None);
    for _ in 0..OPENINGS {
        let start = Instant::now();
        let old = opened.replace(open(&text, &world.folder, camera)?);
        openings.push(start.elapsed());
        drop(old);
    }
    let (mut session, mut streamer) = opened.context("nothing was opened")?;

    let mut toolbox = Toolbox::new(radius);
    toolbox.choose(&mut session, Tool::Sculpt(SculptTool::Raise));
    let (mut dabs, mut rebaked): (Vec<Duration>, Vec<usize>) = Default::default();
    for dab in 0..DABS {
        let at = middle + DVec2::new(f64::from(dab) - f64::from(DABS / 2), 1.0) * radius * 0.251;
        let (start, scene) = (Instant::now(), streamer.scene().clone());
        if dab == 0 {
            let picker = GroundPicker::new(&scene, camera.eye);
            toolbox.press(&mut session, &picker, picker.lift(at, 0.0));
        } else {
            toolbox.drag(&mut session, at);
        }
        let build = Build { previous: Some(&scene.terrain), ..Build::default() };
        let terrain = Arc::new(Terrain::build_with(session.world(), &build)?);
        let changed = terrain.differences(&scene.terrain).context("a dab changed the whole world")?;
        streamer.amend(Scene { terrain, ..scene }, changed);
        streamer.fill(camera, SIZE);
        dabs.push(start.elapsed());
        let latest = streamer.cache.residents().iter().map(|resident| resident.baked).max();
        rebaked.push(streamer.cache.residents().iter().filter(|resident| Some(resident.baked) == latest).count());
    }
    let start = Instant::now();
    streamer.amend(streamer.scene().clone(), Vec::new());
    streamer.fill(camera, SIZE);
    let catch_up = start.elapsed();
    rebaked.sort_unstable();
    Ok(json!({
        "openMs": median_ms(&mut openings),
        "dabMs": median_ms(&mut dabs),
        "catchUpMs": median_ms(&mut [catch_up]),
        "chunksRebaked": rebaked[rebaked.len() / 2],
        "chunks": streamer.cache.len(),
    }))
}
