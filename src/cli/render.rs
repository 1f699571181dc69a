//! `ridgeline render`, and the view flags that `film` and `bench frame` share.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use glam::{DVec3, Vec3Swizzles};

use super::args::{WorldArgs, WrongCall, build, numbers, warn};
use super::output::note;
use super::progress::with_progress;
use crate::World;
use crate::explore::{self, Camera, Overlay, Presentation, Quality, Scene};
use crate::formats::image::write_light;
use crate::formats::photo::{Photo, is_jpeg};
use crate::foundation::Monitor;
use crate::foundation::has_extension;
use crate::guard::{Command, Guard};
use crate::render::{Gpu, Panorama, Shot, Still};
use crate::world::{Document, Link, MAX_LENGTH, Stage, View};

/// Draw one finished frame to a PNG, JPEG or OpenEXR file, with no display
#[derive(Args)]
#[command(after_help = "Examples:
  ridgeline render highlands -o shot.png
  ridgeline render alpine -o dusk.png --size 1920x1080 --camera 0,220,430 --look-at 0,30,0 --sun 280,4
  ridgeline render highlands -o drainage.png --stage hydrology --overlay flow")]
pub(super) struct Render {
    #[command(flatten)]
    view: ViewArgs,
    /// The file to write: a .png or .jpg, or an .exr of the linear light before exposure
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Draw the whole sphere round the camera, as wide as --size and half as high
    #[arg(long)]
    panorama: bool,
}

#[derive(Args)]
pub(super) struct ViewArgs {
    #[command(flatten)]
    world: WorldArgs,
    /// The picture's width and height in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// The eye's position [default: the world's opening view]
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    camera: Option<DVec3>,
    /// The point in the middle of the picture [default: the opening view's, or with --camera the world's middle]
    #[arg(long, value_name = "X,Y,Z", value_parser = position, allow_hyphen_values = true)]
    look_at: Option<DVec3>,
    /// Stand on the ground below --camera, or on the nearest that is clear of trunks and rocks
    #[arg(long, requires = "camera")]
    on_foot: bool,
    /// The vertical field of view, from 1 to 150 degrees [default: 50, or a link's]
    #[arg(long, value_name = "DEG", value_parser = field_of_view)]
    fov: Option<f32>,
    /// The sun's degrees clockwise from north, and above the horizon [default: the world's]
    #[arg(long, value_name = "AZIMUTH,ELEVATION", value_parser = sun, allow_hyphen_values = true)]
    sun: Option<[f64; 2]>,
    /// How much detail to draw
    #[arg(long, default_value = "medium")]
    quality: Quality,
    /// Show the world as it stands after this stage of the pipeline
    #[arg(long, ignore_case = true, value_parser = stage())]
    stage: Option<Stage>,
    /// Colour the ground by height, contours, slope, flow, material, tiles, lod, wireframe, density[:LAYER] or
    /// mask:NAME, where NAME is that of a material, a layer or objects, or a place like layers.0
    #[arg(long, value_name = "NAME")]
    overlay: Option<String>,
}

fn stage() -> impl TypedValueParser<Value = Stage> {
    let find = |name: String| Stage::ALL.into_iter().find(|stage| stage.name().eq_ignore_ascii_case(&name));
    PossibleValuesParser::new(Stage::ALL.map(Stage::name)).try_map(move |name| find(name).ok_or("no such stage"))
}

fn overlay(name: &str, document: &Document) -> Result<Overlay, WrongCall> {
    let all = Overlay::all(document);
    let is_first_density = |known: &str| name.eq_ignore_ascii_case("density") && known.starts_with("density:");
    let found = all.iter().find(|(known, _)| known.eq_ignore_ascii_case(name) || is_first_density(known));
    found.map(|(_, overlay)| overlay.clone()).ok_or_else(|| {
        let names: Vec<_> = all.iter().take(60).map(|(name, _)| name.as_str()).collect();
        WrongCall(format!("there is no overlay \"{name}\"; this world has {}", names.join(", ")))
    })
}

pub(super) fn size(text: &str) -> Result<[u32; 2], String> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=16_384).contains(side));
    let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| "expected a width and a height from 1 to 16384, like 1280x720".into())
}

fn position(text: &str) -> Result<DVec3, String> {
    Some(DVec3::from(numbers(text)?))
        .filter(|p| p.abs().max_element() <= MAX_LENGTH)
        .ok_or_else(|| format!("expected at most {MAX_LENGTH} metres from the origin"))
}

fn field_of_view(text: &str) -> Result<f32, String> {
    text.parse()
        .ok()
        .filter(|&degrees| crate::world::Sight::FIELDS_OF_VIEW.contains(&f64::from(degrees)))
        .ok_or_else(|| "expected 1 to 150 degrees".into())
}

pub(super) fn sun(text: &str) -> Result<[f64; 2], String> {
    Some(numbers(text)?)
        .filter(|[_, elevation]| elevation.abs() <= 90.0)
        .ok_or_else(|| "expected an elevation from -90 to 90 degrees".into())
}

/// Bakes all that a picture needs, and shows how that goes.
pub(super) fn still(gpu: &Gpu, scene: Scene, shot: &Shot, size: [u32; 2]) -> Result<Still> {
    let monitor = &Monitor::default();
    with_progress(monitor, || Still::new(gpu, scene, shot, size, monitor))
}

impl ViewArgs {
    /// An adapter to draw with, and the scene, camera and light asked for.
    pub fn stage(&self) -> Result<(Gpu, Scene, Camera, View)> {
        let (scene, camera, view) = self.stage_world(&self.load()?)?;
        Ok((Gpu::headless()?, scene, camera, view))
    }

    /// The name that the world is opened by.
    pub fn origin(&self) -> &std::path::Path {
        &self.world.world
    }

    pub fn load(&self) -> Result<World> {
        ensure!(
            self.camera.is_none() || self.camera != self.look_at,
            WrongCall("--camera and --look-at must differ".into())
        );
        self.world.load_to_view()
    }

    pub fn stage_world(&self, world: &World) -> Result<(Scene, Camera, View)> {
        let overlay = self.overlay.as_ref().map(|name| overlay(name, &world.document)).transpose()?;
        let terrain = build(&self.stage.map_or_else(|| world.clone(), |stage| world.after(stage)))?;
        let mut view = terrain.document().view.clone();
        [view.sun_azimuth, view.sun_elevation] = self.sun.unwrap_or([view.sun_azimuth, view.sun_elevation]);
        let scene = Scene::open(Arc::new(terrain), Presentation { overlay, ..Presentation::default() }, self.quality)?;
        warn(&scene.model_warnings);
        let linked = self.world.sight()?.map(Camera::of);
        let opening = || linked.unwrap_or_else(|| explore::opening_view(&scene.terrain, &scene.relief));
        let camera = match (self.camera, self.look_at) {
            (None, None) => opening(),
            (None, Some(target)) => Camera::looking(opening().eye, target),
            (Some(eye), target) => {
                Camera::looking(eye, target.unwrap_or_else(|| DVec3::Y * f64::from(scene.terrain.height_at(0.0, 0.0))))
            }
        };
        let eye = if self.on_foot { explore::on_foot(&scene, camera.eye.xz()) } else { camera.eye };
        Ok((scene, Camera { eye, fov: self.fov.unwrap_or(camera.fov), ..camera }, view))
    }
}

impl Render {
    pub fn run(self) -> Result<()> {
        let is = |kind: &str| has_extension(&self.output, &[kind]);
        ensure!(
            is("png") || is("exr") || is_jpeg(&self.output),
            WrongCall(format!(
                "pictures are PNG, JPEG or EXR files; name it like {}",
                self.output.with_extension("png").display()
            ))
        );
        let world = self.view.load()?;
        let guard = Guard::new(Command::Render, &world, self.view.origin(), false);
        guard.ensure_unread(&self.output)?;
        let (scene, camera, view) = self.view.stage_world(&world)?;
        let gpu = Gpu::headless()?;
        let (shot, [width, height]) = (Shot::still(camera, &view), self.view.size);
        let size = if self.panorama { [width / 2 * 2, width / 2] } else { [width, height] };
        let is_place = scene.is_immersive() && self.view.stage.is_none();
        let stands = self.view.camera.is_none() && self.view.world.sight()?.is_some_and(|sight| sight.on_foot);
        let link = || {
            Link::to(self.view.origin(), &world.document, &view, camera.sight(self.view.on_foot || stands)).to_string()
        };
        let (source, heading) = (is_place.then(link), self.panorama.then_some(camera.yaw.to_degrees()));
        // Other programs may have taken our mark off a picture, so any file may be one.
        let written = guard.write_with(&self.output, true, |file| {
            let pixels = &if self.panorama {
                let monitor = &Monitor::default();
                let panorama = with_progress(monitor, || Panorama::new(&gpu, scene, &shot, size, monitor))?;
                if is("exr") {
                    return write_light(file, size, &panorama.light);
                }
                panorama.develop(&shot)?
            } else {
                let mut still = still(&gpu, scene, &shot, size)?;
                let pixels = still.finish(&shot)?;
                if is("exr") {
                    return write_light(file, size, &still.read_light()?);
                }
                pixels
            };
            Photo { size, pixels, source, heading }.write(file, &self.output)
        });
        guard.take_notes().iter().for_each(note);
        written
    }
}
