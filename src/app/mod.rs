//! The window: its event loop, and the order of work in a frame.

mod builder;
mod colors;
mod daytime;
mod display;
mod edit;
mod files;
mod fonts;
mod form;
mod graphics;
mod gui;
mod hud;
mod input;
mod job;
mod land;
mod map;
mod panel;
mod path_field;
mod pilot;
mod pins;
mod screenshot;
mod settings;
mod stats;
#[cfg(test)]
mod tests;
mod workspace;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::WindowId;

use self::display::Display;
use self::graphics::Graphics;
use self::gui::Gui;
use self::input::{GuiClaims, Input};
use self::settings::Settings;
use self::workspace::Workspace;
use crate::editor::Session;
use crate::render::Shot;
use crate::stream::Waker;

/// How often files are looked after, and a surface that could not be drawn on is tried again.
const TICK: Duration = Duration::from_millis(500);
const RETRY: Duration = Duration::from_millis(100);
/// Wind and water rest after this long with no input, so that a forgotten window costs nothing.
const ATTENTION: Duration = Duration::from_secs(45);

/// Opens the window, and returns when it is closed.
pub(crate) fn run(session: Session) -> Result<()> {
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
        session: Some(session),
        wake: Arc::new(move || _ = proxy.send_event(())),
        app: None,
        result: Ok(()),
    };
    events.run_app(&mut launcher).context("the window system failed")?;
    launcher.result
}

/// Holds the session until the window system is ready, and any failure until the loop has ended.
struct Launcher {
    session: Option<Session>,
    wake: Waker,
    app: Option<App>,
    result: Result<()>,
}

impl ApplicationHandler for Launcher {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        let Some(session) = self.session.take() else { return };
        match App::new(events, session, self.wake.clone()) {
            Ok(app) => self.app = Some(app),
            Err(error) => self.result = Err(error),
        }
    }

    fn user_event(&mut self, _: &ActiveEventLoop, (): ()) {
        self.app.iter_mut().for_each(|app| app.draw_within(Duration::ZERO));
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
        if let Some(Err(error)) = self.app.take().map(|app| app.workspace.settings.save()) {
            eprintln!("warning: the window's settings were not saved: {error:#}");
        }
    }
}

struct App {
    workspace: Workspace,
    gui: Gui,
    input: Input,
    display: Display,
    title: String,
    occluded: bool,
    /// When the last frame was drawn, if another was to follow it at once.
    last_frame: Option<Instant>,
    last_input: Instant,
    next_frame: Option<Instant>,
    next_tick: Instant,
}

impl App {
    fn new(events: &ActiveEventLoop, session: Session, wake: Waker) -> Result<Self> {
        let settings = Settings::load();
        let display = Display::new(events, settings.window_size)?;
        let now = Instant::now();
        Ok(Self {
            workspace: Workspace::new(session, settings, Some(Graphics::new(&display.gpu, display.format)), wake),
            gui: Gui::new(&crate::user::state_folder()),
            input: Input::default(),
            display,
            title: String::new(),
            occluded: false,
            last_frame: None,
            last_input: now,
            next_frame: Some(now),
            next_tick: now,
        })
    }

    fn draw_within(&mut self, delay: Duration) {
        self.next_frame = self.next_frame.into_iter().chain(Instant::now().checked_add(delay)).min();
    }

    fn attend(&mut self) {
        self.last_input = Instant::now();
        self.draw_within(Duration::ZERO);
    }

    /// Does what is due, and says when next to wake.
    fn idle(&mut self) -> Instant {
        let now = Instant::now();
        if now >= self.next_tick {
            self.next_tick = now + TICK;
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
            WindowEvent::Resized(size) if size.width > 0 && size.height > 0 && !self.display.window.is_maximized() => {
                self.workspace.settings.window_size = size.to_logical::<u32>(self.display.window.scale_factor()).into();
            }
            _ => {}
        }
        self.attend();
    }

    fn frame(&mut self) -> Result<()> {
        let started = Instant::now();
        let seconds = self.last_frame.map_or(1.0 / 60.0, |last| (started - last).as_secs_f64());
        let Self { workspace, gui, input, display, .. } = self;
        let frame = if self.occluded { None } else { display.acquire()? };
        workspace.size = frame.as_ref().map_or(workspace.size, |frame| [frame.texture.width(), frame.texture.height()]);
        workspace.collect();

        input.pressed.iter().for_each(|&key| gui.key(key, workspace));
        let (push, (look, wheel)) = (input.push(), input.take_motion());
        workspace.pilot.iter_mut().for_each(|pilot| pilot.advance(push, input.sprint(), look, wheel, seconds));
        input.pressed.clear();

        let context = display.egui.egui_ctx().clone();
        let output =
            context.run_ui(display.egui.take_egui_input(&display.window), |ui| gui.show(ui, workspace, input.captured));
        if gui.files.is_asking(&workspace.session) {
            input.captured = false;
            input.update_grab(&display.window);
        }
        if context.text_edit_focused() {
            input.release_keys();
        }
        gui.request_world(&context, workspace);

        let watched =
            self.last_input.elapsed() < ATTENTION || workspace.pilot.as_ref().is_some_and(|pilot| pilot.is_moving());
        let animating = workspace.animates() && watched && frame.is_some() && workspace.pilot.is_some();
        workspace.time += if animating { seconds.min(0.25) } else { 0.0 };
        let (visible, scale) = (frame.is_some(), workspace.render_scale());
        let repaint = output
            .viewport_output
            .get(&egui::ViewportId::ROOT)
            .map_or(Duration::MAX, |viewport| viewport.repaint_delay);
        display.present(frame, output, |target| {
            let Workspace {
                session,
                graphics: Some(Graphics { renderer: Some(renderer), streamer: Some(streamer), .. }),
                pilot: Some(pilot),
                time,
                ..
            } = workspace
            else {
                return false;
            };
            renderer.draw(
                streamer,
                &Shot {
                    camera: pilot.camera,
                    view: &session.world().document.view,
                    time: *time,
                    elapsed: seconds as f32,
                    scale,
                },
                target,
            );
            true
        });
        display.gpu.check()?;

        let walking = workspace.pilot.as_ref().is_some_and(|pilot| pilot.is_walking());
        let title = format!(
            "{}, seed {}{} - Ridgeline",
            workspace.session.title(),
            workspace.document().seed,
            if walking { ", walking" } else { "" }
        );
        if title != self.title {
            display.window.set_title(&title);
            self.title = title;
        }
        let unfinished = workspace.graphics.as_ref().is_some_and(Graphics::is_unfinished);
        let busy = visible
            && (animating
                || unfinished
                || push != glam::DVec3::ZERO
                || workspace.pilot.as_ref().is_some_and(|pilot| pilot.is_moving()));
        if self.last_frame.is_some() {
            gui.panel.frame_ms += (seconds as f32 * 1e3 - gui.panel.frame_ms) * (seconds as f32 * 4.0).min(1.0);
        }
        self.last_frame = busy.then_some(started);
        let hidden = self.occluded || self.display.size().contains(&0);
        self.draw_within(if busy {
            Duration::ZERO
        } else if visible {
            repaint
        } else if hidden {
            Duration::MAX
        } else {
            RETRY
        });
        Ok(())
    }
}
