//! The window: its event loop, and the order of work in a frame.

mod atlas;
mod auto_quality;
mod builder;
mod colors;
mod compass;
mod display;
mod edit;
mod files;
pub(crate) mod film;
mod fonts;
mod form;
mod framing;
mod graphics;
mod gui;
mod guide;
mod hour;
mod hud;
mod input;
mod job;
mod key_list;
mod large_map;
mod links;
mod map;
#[cfg(target_os = "macos")]
mod menu_bar;
mod panel;
mod path_field;
mod photo;
mod picture;
mod pilot;
mod pins;
mod portraits;
mod profile;
mod screenshot;
mod seeds;
mod settings;
mod skies;
mod sound_device;
mod speaker;
mod stats;
mod surroundings;
#[cfg(test)]
mod tests;
mod theme;
mod visit;
mod workspace;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::display::Display;
use self::graphics::{Graphics, Screen};
use self::gui::Gui;
use self::input::{GuiClaims, Input};
pub(crate) use self::pilot::{Pilot, Place, Steering};
use self::settings::Settings;
use self::speaker::Speaker;
use self::visit::Visit;
use self::workspace::Workspace;
use crate::editor::Session;
use crate::foundation::Waker;
use crate::render::Shot;
use crate::world::Sight;

/// How often files are looked after, and a surface that could not be drawn on is tried again.
const TICK: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_millis(100);
/// Wind and water rest after this long with no input, so that a forgotten window costs nothing.
const ATTENTION: Duration = Duration::from_secs(45);
/// With no input, they move at 30 frames a second, to spare batteries. A little is left for the screen's own wait.
const AMBIENT_FRAME: Duration = Duration::from_millis(31);
/// Input counts as going on for this long.
const LINGER: Duration = Duration::from_millis(250);

/// Opens the window, and returns when it is closed. It opens at `sight`, or with `resume` where it was last closed.
pub(crate) fn run(session: Session, sight: Option<Sight>, resume: bool) -> Result<()> {
    let settings = Settings::load();
    let last = settings.last_visit.clone().filter(|_| resume);
    let start = match last.and_then(|visit| Some((Session::open(&visit.world).ok()?, visit))) {
        // A file that now has another seed has other mountains.
        Some((file, visit)) if file.file().is_some() && file.document().seed != visit.seed => (file, None),
        Some((session, visit)) => (session, Some(visit)),
        None => {
            let visit = sight.map(|sight| Visit::of(&session, Some(sight.into())));
            (session, visit)
        }
    };
    let mut builder = EventLoop::builder();
    // The default menu's Cmd+Q would end the program without asking about unsaved work.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let events = builder.build().map_err(|_| {
        anyhow!("there is no display to open a window on. Start Ridgeline from a desktop, or draw a picture instead with `ridgeline render WORLD -o shot.png`")
    })?;
    std::thread::spawn(crate::render::prepare_noises);
    let proxy = events.create_proxy();
    let mut launcher = Launcher {
        start: Some((start, settings)),
        wake: Arc::new(move || _ = proxy.send_event(())),
        app: None,
        result: Ok(()),
    };
    events.run_app(&mut launcher).context("the window system failed")?;
    launcher.result
}

/// The world to open, and the place in it.
type Start = (Session, Option<Visit>);

/// Holds the session until the window system is ready, and any failure until the loop has ended.
struct Launcher {
    start: Option<(Start, Settings)>,
    wake: Waker,
    app: Option<App>,
    result: Result<()>,
}

impl ApplicationHandler for Launcher {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some((start, settings)) = self.start.take() else { return };
        match App::new(events, start, settings, self.wake.clone()) {
            Ok(app) => self.app = Some(app),
            Err(error) => self.result = Err(error),
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.app.iter_mut().filter(|app| app.pace != Pace::Ambient).for_each(|app| app.draw_within(Duration::ZERO));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (Some(app), DeviceEvent::MouseMotion { delta: (x, y) }) = (&mut self.app, event) {
            app.input.raw_motion(glam::Vec2::new(x as f32, y as f32));
            if app.input.is_looking() {
                app.attend();
            }
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(app) = self.app.as_mut().filter(|_| self.result.is_ok()) else { return };
        if event != WindowEvent::RedrawRequested {
            app.event(&event);
        } else if let Err(error) = app.frame() {
            let kept =
                app.gui.files.rescue(&app.workspace).map(|path| format!("; the world is saved in {}", path.display()));
            self.result = Err(anyhow!("{error:#}{}", kept.unwrap_or_default()));
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        match &mut self.app {
            Some(app) if self.result.is_ok() && !app.gui.files.quit => {
                events.set_control_flow(ControlFlow::WaitUntil(app.idle()))
            }
            _ => events.exit(),
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // Dropped here, while the connection to the window system is still open.
        if let Some(Err(error)) = self.app.take().map(App::close) {
            eprintln!("warning: the window's settings were not saved: {error:#}");
        }
    }
}

struct App {
    workspace: Workspace,
    gui: Gui,
    input: Input,
    display: Display,
    speaker: Speaker,
    pace: Pace,
    occluded: bool,
    /// When the last frame was drawn, if another was to follow it at once.
    last_frame: Option<Instant>,
    last_input: Instant,
    next_frame: Option<Instant>,
    next_tick: Instant,
    #[cfg(target_os = "macos")]
    menu_bar: menu_bar::MenuBar,
}

impl App {
    fn new(events: &ActiveEventLoop, (session, visit): Start, settings: Settings, wake: Waker) -> Result<Self> {
        let display = Display::new(events, settings.window_size)?;
        let (now, state) = (Instant::now(), crate::foundation::user::state_folder());
        let graphics = Graphics::new(Screen { gpu: display.gpu.clone(), format: display.format }, &settings);
        #[cfg(target_os = "macos")]
        let menu_bar = menu_bar::MenuBar::install(wake.clone())?;
        let mut workspace = Workspace::new(session, settings, &state, Some(graphics), wake);
        workspace.takes_drops = display.takes_drops();
        if let Some(visit) = visit {
            workspace.return_to(&visit);
            workspace.seeds.seen.retain(|seen| seen.seed == visit.seed);
            workspace.seeds.note(workspace.document().seed);
        }
        Ok(Self {
            workspace,
            gui: Gui::new(&state),
            input: Input::default(),
            display,
            speaker: Speaker::start(),
            pace: Pace::Resting,
            occluded: false,
            last_frame: None,
            last_input: now,
            next_frame: Some(now),
            next_tick: now,
            #[cfg(target_os = "macos")]
            menu_bar,
        })
    }

    /// Saves the settings, and where the window was.
    fn close(self) -> Result<()> {
        let Workspace { settings, graphics, .. } = &self.workspace;
        let auto_level = graphics.as_ref().map(|graphics| graphics.governor.level);
        Settings { auto_level, last_visit: Some(self.workspace.visit()), ..settings.clone() }.save()
    }

    fn draw_within(&mut self, delay: Duration) {
        self.next_frame = self.next_frame.into_iter().chain(Instant::now().checked_add(delay)).min();
    }

    fn is_hidden(&self) -> bool {
        self.occluded || self.display.size().contains(&0) || self.display.window.is_minimized() == Some(true)
    }

    fn attend(&mut self) {
        self.last_input = Instant::now();
        self.draw_within(Duration::ZERO);
    }

    /// Does what is due, and says when next to wake.
    fn idle(&mut self) -> Instant {
        #[cfg(target_os = "macos")]
        if self.menu_bar.wants_to_quit() {
            self.event(&WindowEvent::CloseRequested);
        }
        self.speaker.follow(&self.workspace, !self.is_hidden());
        let now = Instant::now();
        if now >= self.next_tick {
            self.next_tick = now + TICK;
            if let (Some(graphics), Pace::Full) = (&mut self.workspace.graphics, self.pace) {
                self.display.refresh_rate().into_iter().for_each(|hertz| graphics.governor.suit_screen(hertz));
            }
            if self.gui.files.tick(&mut self.workspace) {
                self.draw_within(Duration::ZERO);
            }
        }
        if self.next_frame.take_if(|due| *due <= Instant::now()).is_some() {
            self.display.window.request_redraw();
        }
        self.next_frame.map_or(self.next_tick, |due| due.min(self.next_tick))
    }

    fn event(&mut self, event: &WindowEvent) {
        let steering = self.input.captured
            && matches!(
                event,
                WindowEvent::CursorMoved { .. } | WindowEvent::MouseInput { .. } | WindowEvent::MouseWheel { .. }
            );
        if !steering {
            _ = self.display.egui.on_window_event(&self.display.window, event);
        }
        let context = self.display.egui.egui_ctx();
        // Asked of where the pointer is now, which egui itself only learns in the next frame.
        let pointer = self.input.cursor().map(|at| egui::pos2(at.x, at.y) / context.pixels_per_point());
        let over_gui = pointer.is_some_and(|at| {
            self.gui.picture.is_some_and(|picture| !picture.contains(at))
                || context.layer_id_at(at).is_some_and(|layer| layer.order != egui::Order::Background)
        });
        let claims = GuiClaims {
            keyboard: context.egui_wants_keyboard_input() || self.gui.files.is_asking(&self.workspace.session),
            pointer: over_gui && !self.input.captured,
            left_button: self.gui.edit.active,
        };
        self.input.event(event, claims);
        self.input.update_grab(&self.display.window);
        match event {
            WindowEvent::CloseRequested => self.gui.files.request_quit(&mut self.workspace),
            WindowEvent::Occluded(occluded) => self.occluded = *occluded,
            WindowEvent::Resized(size) if size.width > 0 && size.height > 0 && self.display.is_freely_sized() => {
                self.workspace.settings.window_size = size.to_logical::<u32>(self.display.window.scale_factor()).into();
            }
            _ => {}
        }
        self.attend();
    }

    fn frame(&mut self) -> Result<()> {
        let started = Instant::now();
        let interval = self.last_frame.map(|last| (started - last).as_secs_f64());
        let seconds = interval.unwrap_or(1.0 / 60.0);
        let frame = if self.is_hidden() { None } else { self.display.acquire()? };
        frame.iter().for_each(|frame| self.workspace.size = [frame.texture.width(), frame.texture.height()]);
        let is_pushed = self.input.push() != glam::DVec3::ZERO;
        let output = self.respond(seconds);

        let Self { workspace, display, .. } = self;
        let is_moving = is_pushed || workspace.pilot.as_ref().is_some_and(Pilot::is_moving);
        let (visible, scale) = (frame.is_some(), workspace.render_scale());
        let animating = visible && workspace.live(seconds, self.last_input.elapsed() < ATTENTION || is_moving);
        let repaint = output.viewport_output.get(&egui::ViewportId::ROOT).map(|viewport| viewport.repaint_delay);
        display.present(frame, output, |target| {
            let (view, lens) = (&workspace.view(), workspace.lens());
            let Workspace { graphics: Some(graphics), pilot: Some(pilot), time, skies, settings, .. } = workspace
            else {
                return false;
            };
            let shot = Shot {
                camera: pilot.camera,
                lens,
                view,
                time: *time,
                past: Some(skies.past),
                has_lightning: settings.lightning,
                elapsed: seconds as f32,
                scale,
                footprints: Some(&pilot.footprints),
            };
            graphics.draw(&shot, target)
        });
        display.gpu.check()?;
        workspace.keep_track();
        display.follow(&title(workspace), workspace.settings.full_screen);

        if let Some(seconds) = interval.filter(|_| self.pace == Pace::Full).map(|seconds| seconds as f32) {
            self.gui.panel.frame_ms += (seconds * 1e3 - self.gui.panel.frame_ms) * (seconds * 4.0).min(1.0);
            workspace.govern(seconds);
        }
        let is_unfinished =
            workspace.graphics.as_ref().is_some_and(Graphics::is_unfinished) || workspace.awaits_picture();
        let is_hidden = self.is_hidden();
        self.pace = Pace::of(visible, is_moving, animating, is_unfinished, self.last_input.elapsed());
        self.last_frame = (self.pace != Pace::Resting).then_some(started);
        self.draw_within(match self.pace {
            Pace::Full => Duration::ZERO,
            Pace::Ambient => AMBIENT_FRAME.saturating_sub(started.elapsed()),
            Pace::Resting if visible => repaint.unwrap_or(Duration::MAX),
            Pace::Resting if is_hidden => Duration::MAX,
            Pace::Resting => RETRY,
        });
        Ok(())
    }

    /// Acts on the input since the last frame, and lays out the GUI.
    fn respond(&mut self, seconds: f64) -> egui::FullOutput {
        let Self { workspace, gui, input, display, .. } = self;
        workspace.collect();
        input.pressed.iter().for_each(|&key| gui.key(key, workspace));
        let (push, (look, wheel)) = (input.push(), input.take_motion());
        let look = workspace.settings.turn_for(look);
        workspace.steer(Steering { push, sprint: input.sprint(), look, wheel }, seconds);
        input.pressed.clear();

        let context = display.egui.egui_ctx().clone();
        let output =
            context.run_ui(display.egui.take_egui_input(&display.window), |ui| gui.show(ui, workspace, input.captured));
        // A photographer goes back and forth between the picture and the panel.
        if gui.needs_pointer(workspace) || workspace.photo.is_some() {
            input.captured = false;
            input.update_grab(&display.window);
        }
        if context.text_edit_focused() {
            input.release_keys();
        }
        gui.request_world(&context, workspace);
        output
    }
}

fn title(workspace: &Workspace) -> String {
    let walking = if workspace.pilot.as_ref().is_some_and(Pilot::is_walking) { ", walking" } else { "" };
    format!("{}, seed {}{walking} - Ridgeline", workspace.session.title(), workspace.document().seed)
}

/// How soon one frame follows another.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Pace {
    Full,
    /// Only wind, water and clouds move.
    Ambient,
    Resting,
}

impl Pace {
    fn of(is_visible: bool, is_moving: bool, animates: bool, is_unfinished: bool, since_input: Duration) -> Self {
        match (is_visible, is_moving, animates) {
            (true, false, true) if since_input > LINGER => Self::Ambient,
            (true, ..) if is_moving || animates || is_unfinished => Self::Full,
            _ => Self::Resting,
        }
    }
}
