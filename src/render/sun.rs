//! Keeps the sky's table and the country's shadows up with the sun. They take several milliseconds, so while the sun
//! is dragged they are made in the background, and frames use the last that were finished.

use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Weak};

use super::Gpu;
use super::atmosphere::Daylight;
use super::shared::Shared;
use crate::stream::Relief;

/// The light of one sun, with the texels of the country's relief under it.
type Lit = (Daylight, Option<Vec<[u16; 4]>>);

fn light(sun: [f64; 2], relief: &Relief) -> Lit {
    let daylight = Daylight::new(sun);
    let country = relief.country.as_ref().map(|country| country.texels(relief.range, daylight.direction));
    (daylight, country)
}

#[derive(Default)]
pub(super) struct Sun {
    /// What the GPU has, and the relief that it is for.
    daylight: Option<Daylight>,
    relief: Weak<Relief>,
    coming: Option<Receiver<Lit>>,
}

impl Sun {
    pub fn is_settled(&self) -> bool {
        self.coming.is_none()
    }

    /// Notes that the relief's texture has been replaced.
    pub fn invalidate(&mut self) {
        *self = Self::default();
    }

    /// The light to draw this frame in. The first over any relief is exact.
    pub fn follow(&mut self, gpu: &Gpu, shared: &Shared, sun: [f64; 2], relief: &Arc<Relief>) -> &Daylight {
        let lit = match std::mem::replace(&mut self.relief, Arc::downgrade(relief)).ptr_eq(&self.relief) {
            true => self.coming.as_ref().and_then(|coming| coming.try_recv().ok()),
            false => Some(light(sun, relief)),
        };
        if let Some((daylight, country)) = lit {
            shared.upload_sky(gpu, &daylight);
            country.iter().for_each(|texels| shared.upload_country(gpu, relief, texels));
            (self.daylight, self.coming) = (Some(daylight), None);
        }
        let daylight = self.daylight.as_ref().expect("a new relief is lit at once");
        if daylight.sun != sun && self.coming.is_none() {
            let ((sender, coming), relief) = (channel(), relief.clone());
            std::thread::spawn(move || _ = sender.send(light(sun, &relief)));
            self.coming = Some(coming);
        }
        daylight
    }
}
