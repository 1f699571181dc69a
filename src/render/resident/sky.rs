//! Keeps the sky's table up with the sun. It takes a few milliseconds, so while the sun is dragged it is made in the
//! background, and frames use the last that was finished.

use std::sync::mpsc::{Receiver, channel};

use crate::render::daylight::{Daylight, SKY_SIZE};
use crate::render::device::Gpu;
use crate::render::device::pipeline::HDR;

const SIDE: u32 = SKY_SIZE as u32;

pub(in crate::render) struct Sky {
    pub(super) texture: wgpu::TextureView,
    /// What the texture has.
    daylight: Option<Daylight>,
    coming: Option<Receiver<Daylight>>,
}

impl Sky {
    pub(super) fn new(gpu: &Gpu) -> Self {
        Self {
            texture: gpu.texture("sky", [SIDE, SIDE, 1, 1], HDR, wgpu::TextureUsages::COPY_DST),
            daylight: None,
            coming: None,
        }
    }

    pub fn is_settled(&self) -> bool {
        self.coming.is_none()
    }

    /// What the light of the last frame was multiplied by.
    pub fn scale(&self) -> f32 {
        self.daylight.as_ref().map_or(1.0, |daylight| daylight.scale)
    }

    /// Makes the next frame's light exact.
    pub(super) fn restart(&mut self) {
        (self.daylight, self.coming) = (None, None);
    }

    /// The light to draw this frame in.
    pub fn follow(&mut self, gpu: &Gpu, sun: [f64; 2]) -> &Daylight {
        let came = self.coming.as_ref().and_then(|coming| coming.try_recv().ok());
        if let Some(daylight) = came.or_else(|| self.daylight.is_none().then(|| Daylight::new(sun))) {
            gpu.write(&self.texture, 0, [0; 3], [SIDE, SIDE, 1], &daylight.texels);
            (self.daylight, self.coming) = (Some(daylight), None);
        }
        let daylight = self.daylight.as_ref().expect("the first is made at once");
        if daylight.sun != sun && self.coming.is_none() {
            let (sender, coming) = channel();
            std::thread::spawn(move || _ = sender.send(Daylight::new(sun)));
            self.coming = Some(coming);
        }
        daylight
    }
}
