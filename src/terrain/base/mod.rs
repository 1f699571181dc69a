//! The first stage: noise with its talus, plus imported elevation.

mod dress;
mod elevation;
mod fractal;

use std::sync::Arc;

use anyhow::Result;

use crate::foundation::{Monitor, simd};
use crate::terrain::base::elevation::Imported;
use crate::terrain::base::fractal::FractalNoise;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::talus::Slide;
use crate::world::{Document, Fractal, World};

pub(crate) struct Base {
    pub lattice: Arc<Lattice>,
    noise: Option<(FractalNoise, Fractal)>,
    pub imported: Option<Arc<Imported>>,
}

impl Base {
    pub fn new(world: &World) -> Result<Self> {
        let document = &world.document;
        let noise =
            document.terrain.as_ref().map(|params| (FractalNoise::new(params, document.seed32()), params.clone()));
        let imported = Imported::of(world)?;
        let lattice = imported.as_ref().map_or_else(|| Ok(Lattice::new(document)), |file| file.lattice(document))?;
        Ok(Self { lattice: Arc::new(lattice), noise, imported })
    }

    pub fn warnings(&self) -> Vec<String> {
        self.imported.iter().flat_map(|file| file.warnings(&self.lattice)).collect()
    }

    /// The heights of a window inside the world.
    pub fn heights(&self, window: Window) -> Field {
        let mut field = self.generated(window);
        self.imported.iter().for_each(|file| file.add_to(&self.lattice, &mut field));
        field
    }

    /// The same, but once `monitor` is cancelled it soon ends, with heights that mean nothing.
    pub fn heights_unless_cancelled(&self, window: Window, monitor: &Monitor) -> Field {
        const STRIP_SAMPLES: usize = 1 << 21;
        if window.len() <= STRIP_SAMPLES {
            return self.heights(window);
        }
        let (mut field, rows) = (Field::filled(window, 0.0), STRIP_SAMPLES.div_ceil(window.width));
        let strips = field.values.chunks_mut(rows * window.width).zip((window.z..).step_by(rows));
        for (values, z) in strips.take_while(|_| !monitor.is_cancelled()) {
            values.copy_from_slice(&self.heights(Window { z, height: values.len() / window.width, ..window }).values);
        }
        field
    }

    /// Holds a document to the size and the tiles that its elevation file turned out to give it.
    pub fn check_fit(&self, document: &Document) -> Result<()> {
        let [width, depth] = self.lattice.bounds().size();
        self.imported.iter().try_for_each(|_| document.check_fit(self.lattice.tiles, width * depth))
    }

    fn generated(&self, window: Window) -> Field {
        let Some((noise, params)) = &self.noise else { return Field::filled(window, 0.0) };
        let slide = Slide::new(params.talus, params.talus_passes, self.lattice.spacing(window.level), window.level);
        let raw = noise.heights(
            simd::best(),
            &self.lattice,
            window.grow(slide.halo()).intersect(self.lattice.whole(window.level)),
        );
        if slide.halo() == 0 { raw } else { slide.apply(simd::best(), &raw, window) }
    }
}
