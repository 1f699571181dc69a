//! The textures that a frame passes through.

use wgpu::TextureUsages;

use super::Gpu;
use super::device::pipeline::{DEPTH, GBUFFER, HDR, LAYERS, VISIBILITY};

/// Pixels along the side of a texel of the depth pyramid's coarsest level. Each finer one has a quarter as many.
pub(super) const PYRAMID_TILE: u32 = 64;

/// The most rows that glare is worked out on, so that it spreads as far in a picture of any size.
const GLARE_ROWS: u32 = 192;

pub(super) struct Targets {
    /// The pixels drawn, which all but the histories have, and the pixels shown.
    pub size: [u32; 2],
    pub shown: [u32; 2],
    pub visibility: wgpu::TextureView,
    pub depth: wgpu::TextureView,
    /// What `classify` makes of those.
    pub classes: wgpu::TextureView,
    pub layers: wgpu::TextureView,
    /// See `common/pyramid.wgsl`.
    pub pyramid: wgpu::Buffer,
    pub gbuffer: [wgpu::TextureView; 4],
    /// The clouds' light and their distances, for each turn of the histories.
    pub clouds: [[wgpu::TextureView; 2]; 2],
    pub occlusion: [wgpu::TextureView; 2],
    /// Each is a quarter as wide as the last.
    pub glare: [wgpu::TextureView; 3],
    pub lit: wgpu::TextureView,
    /// Frames take turns at these: each is made from the other.
    pub history: [wgpu::TextureView; 2],
    /// Which of them holds the picture so far.
    pub latest: usize,
    /// Only where the spare history is of another size than `lit`.
    scratch: Option<wgpu::TextureView>,
}

/// The texels of all three levels of the depth pyramid of a picture.
fn pyramid_texels(size: [u32; 2]) -> usize {
    size.map(|side| side.div_ceil(PYRAMID_TILE) as usize).iter().product::<usize>() * (1 + 16 + 256)
}

fn light(gpu: &Gpu, label: &str, [width, height]: [u32; 2], usage: TextureUsages) -> wgpu::TextureView {
    gpu.texture(label, [width, height, 1, 1], HDR, TextureUsages::RENDER_ATTACHMENT | usage)
}

impl Targets {
    pub fn new(gpu: &Gpu, size: [u32; 2], shown: [u32; 2]) -> Self {
        Self::around(
            gpu,
            size,
            [(); 2].map(|()| light(gpu, "history", shown, TextureUsages::COPY_DST | TextureUsages::COPY_SRC)),
            0,
        )
    }

    /// The same picture so far, to be carried on with another number of pixels drawn.
    pub fn rescaled(&self, gpu: &Gpu, size: [u32; 2]) -> Self {
        Self::around(gpu, size, self.history.clone(), self.latest)
    }

    fn around(gpu: &Gpu, size: [u32; 2], history: [wgpu::TextureView; 2], latest: usize) -> Self {
        let shown = [history[0].texture().width(), history[0].texture().height()];
        let halved = |label| [(); 2].map(|()| gpu.target(label, size.map(|side| side.div_ceil(2)), HDR));
        let glare = |shrunk: u32| shown.map(|side| side.div_ceil(shrunk * shown[1].div_ceil(GLARE_ROWS).max(2)));
        Self {
            size,
            shown,
            gbuffer: GBUFFER.map(|format| gpu.target("G-buffer", size, format)),
            visibility: gpu.target("visibility", size, VISIBILITY),
            depth: gpu.target("depth", size, DEPTH),
            classes: gpu.target("classes", size, DEPTH),
            layers: gpu.target("layers", size, LAYERS),
            pyramid: gpu.empty_buffer(
                "depth pyramid",
                pyramid_texels(size) * size_of::<f32>(),
                wgpu::BufferUsages::STORAGE,
            ),
            clouds: [halved("clouds"), halved("clouds")],
            occlusion: halved("occlusion"),
            glare: [1, 4, 16].map(|shrunk| gpu.target("glare", glare(shrunk), HDR)),
            lit: light(gpu, "lit", size, TextureUsages::COPY_SRC),
            history,
            latest,
            scratch: (size != shown).then(|| light(gpu, "scratch", size, TextureUsages::COPY_DST)),
        }
    }

    /// Pixels shown for each one drawn.
    pub fn magnification(&self) -> f32 {
        (self.shown[0] * self.shown[1]) as f32 / (self.size[0] * self.size[1]) as f32
    }

    pub fn motion(&self) -> &wgpu::TextureView {
        &self.gbuffer[3]
    }

    /// Those that this frame draws.
    pub fn new_clouds(&self) -> &[wgpu::TextureView; 2] {
        &self.clouds[1 - self.latest]
    }

    pub fn new_occlusion(&self) -> &wgpu::TextureView {
        &self.occlusion[1 - self.latest]
    }

    /// The history that this frame will replace.
    pub fn spare(&self) -> &wgpu::TextureView {
        &self.history[1 - self.latest]
    }

    /// A texture like `lit` that is free until the frame is accumulated.
    pub fn scratch(&self) -> &wgpu::TextureView {
        self.scratch.as_ref().unwrap_or(self.spare())
    }
}
