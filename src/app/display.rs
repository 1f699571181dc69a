//! The window, its surface, and egui's place on it.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Fullscreen, Icon, Window};

use crate::render::Gpu;

pub(super) struct Display {
    pub window: Arc<Window>,
    pub gpu: Gpu,
    /// The format drawn in. It never encodes sRGB, since the renderer and egui both do that themselves.
    pub format: wgpu::TextureFormat,
    pub egui: egui_winit::State,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    configured: bool,
    painter: egui_wgpu::Renderer,
    title: String,
    is_full_screen: bool,
}

fn icon() -> Option<Icon> {
    let mut reader =
        png::Decoder::new(std::io::Cursor::new(include_bytes!("../../assets/icon.png"))).read_info().ok()?;
    let mut pixels = vec![0; reader.output_buffer_size()?];
    let frame = reader.next_frame(&mut pixels).ok()?;
    Icon::from_rgba(pixels, frame.width, frame.height).ok()
}

impl Display {
    pub fn new(events: &ActiveEventLoop, [width, height]: [u32; 2]) -> Result<Self> {
        let attributes = Window::default_attributes().with_title("Ridgeline").with_window_icon(icon());
        let window = Arc::new(
            events
                .create_window(attributes.with_inner_size(winit::dpi::LogicalSize::new(width, height)))
                .context("cannot open a window")?,
        );
        let instance = Gpu::instance();
        // With no driver at all there can be no surface, and the adapter's message says what to install.
        let surface = instance.create_surface(window.clone());
        let gpu = Gpu::new(&instance, surface.as_ref().ok())?;
        let surface = surface.context("the graphics driver cannot draw to this window")?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .context("the graphics adapter cannot draw to this window")?;
        let plain = |format: &wgpu::TextureFormat| {
            matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm)
        };
        config.format = surface.get_capabilities(&gpu.adapter).formats.into_iter().find(plain).unwrap_or(config.format);
        let format = config.format.remove_srgb_suffix();
        config.view_formats.extend((format != config.format).then_some(format));
        config.present_mode = wgpu::PresentMode::AutoVsync;

        let context = egui::Context::default();
        super::theme::install(&context);
        let largest = gpu.device.limits().max_texture_dimension_2d as usize;
        let egui = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            Some(largest),
        );
        let painter = egui_wgpu::Renderer::new(&gpu.device, format, egui_wgpu::RendererOptions::default());
        Ok(Self {
            window,
            gpu,
            format,
            egui,
            instance,
            surface,
            config,
            configured: false,
            painter,
            title: String::new(),
            is_full_screen: false,
        })
    }

    /// The window's pixels, within what the adapter can draw.
    pub fn size(&self) -> [u32; 2] {
        <[u32; 2]>::from(self.window.inner_size())
            .map(|side| side.min(self.gpu.device.limits().max_texture_dimension_2d))
    }

    /// The frames a second of the screen that it is on, if the system says.
    pub fn refresh_rate(&self) -> Option<f32> {
        let millihertz = self.window.current_monitor()?.refresh_rate_millihertz()?;
        (millihertz > 0).then(|| millihertz as f32 / 1e3)
    }

    /// Wayland windows are never told of dropped files.
    pub fn takes_drops(&self) -> bool {
        !self.window.window_handle().is_ok_and(|handle| matches!(handle.as_raw(), RawWindowHandle::Wayland(_)))
    }

    /// Whether its size is the user's choice, and not the screen's.
    pub fn is_freely_sized(&self) -> bool {
        !(self.window.is_maximized() || self.is_full_screen || self.window.fullscreen().is_some())
    }

    /// Tells the window system whichever has changed.
    pub fn follow(&mut self, title: &str, is_full_screen: bool) {
        if title != self.title {
            self.window.set_title(title);
            self.title = title.into();
        }
        if std::mem::replace(&mut self.is_full_screen, is_full_screen) != is_full_screen {
            self.window.set_fullscreen(is_full_screen.then_some(Fullscreen::Borderless(None)));
        }
    }

    /// `None` when there is nothing to draw on just now.
    pub fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let size = self.size();
        if size.contains(&0) {
            return Ok(None);
        }
        if !self.configured || size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.gpu.device, &self.config);
            self.gpu.check()?;
            self.configured = true;
        }
        let current = self.surface.get_current_texture();
        self.configured = !matches!(
            current,
            CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Lost
        );
        match current {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => return Ok(Some(frame)),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded | CurrentSurfaceTexture::Outdated => {}
            CurrentSurfaceTexture::Lost => {
                self.surface =
                    self.instance.create_surface(self.window.clone()).context("the window's surface was lost")?
            }
            CurrentSurfaceTexture::Validation => {
                self.gpu.check()?;
                bail!("the graphics adapter refused the window's surface");
            }
        }
        Ok(None)
    }

    /// Draws `behind`, then the GUI, and presents them. `behind` says whether it drew anything. egui's textures are
    /// kept up to date even with no frame.
    pub fn present(
        &mut self,
        frame: Option<wgpu::SurfaceTexture>,
        mut output: egui::FullOutput,
        behind: impl FnOnce(&wgpu::TextureView) -> bool,
    ) {
        let Gpu { device, queue, .. } = &self.gpu;
        self.egui.handle_platform_output(&self.window, output.platform_output);
        for (id, deltas) in output.textures_delta.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(device, queue, id, delta));
        }
        if let Some(frame) = frame {
            let view = frame
                .texture
                .create_view(&wgpu::TextureViewDescriptor { format: Some(self.format), ..Default::default() });
            let load = if behind(&view) {
                wgpu::LoadOp::Load
            } else {
                wgpu::LoadOp::Clear(wgpu::Color { r: 0.11, g: 0.14, b: 0.18, a: 1.0 })
            };
            let shapes = self.egui.egui_ctx().tessellate(output.shapes, output.pixels_per_point);
            let screen = egui_wgpu::ScreenDescriptor {
                size_in_pixels: [frame.texture.width(), frame.texture.height()],
                pixels_per_point: output.pixels_per_point,
            };
            let mut encoder = device.create_command_encoder(&wgpu::CommandEncoderDescriptor { label: Some("GUI") });
            let uploads = self.painter.update_buffers(device, queue, &mut encoder, &shapes, &screen);
            let target = wgpu::RenderPassColorAttachment {
                view: &view,
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
            };
            let pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                label: Some("GUI"),
                color_attachments: &[Some(target)],
                ..Default::default()
            });
            self.painter.render(&mut pass.forget_lifetime(), &shapes, &screen);
            queue.submit(uploads.into_iter().chain([encoder.finish()]));
            self.window.pre_present_notify();
            queue.present(frame);
        }
        output.textures_delta.free.drain().for_each(|id| self.painter.free_texture(&id));
    }
}
