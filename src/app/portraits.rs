//! Small pictures of a world's named places, which are drawn in the background once they are wanted.

use std::sync::mpsc::{Receiver, channel};

use super::job::Job;
use super::picture::{HEIGHT, Picture};
use super::screenshot::{at_quality, on_own_device};
use super::workspace::Workspace;
use crate::explore::{self, Camera, Quality, Scene};
use crate::places::{Kind, NamedPlace};
use crate::render::{Shot, Still};
use crate::world::View;

const SIZE: [u32; 2] = [HEIGHT * 16 / 9, HEIGHT];

#[derive(Default)]
pub(super) struct Portraits {
    /// The places that they are of, in order.
    places: Vec<NamedPlace>,
    pictures: Vec<Option<Picture>>,
    coming: Option<Receiver<Option<Picture>>>,
    drawing: Job<()>,
}

fn camera(scene: &Scene, place: &NamedPlace, view: &View) -> Camera {
    // As a share of the world's relief.
    let distance = match place.kind {
        Kind::Summit | Kind::Glacier => 0.5,
        Kind::Pass | Kind::Viewpoint | Kind::Gorge => 0.3,
        Kind::Lake | Kind::Beach => 0.15,
        Kind::Waterfall | Kind::Marker => 0.04,
    };
    let [low, high] = scene.relief.range;
    explore::portrait(scene, place.position.into(), f64::from(distance * (high - low)).max(50.0), view.sun_azimuth)
}

impl Portraits {
    /// Keeps up with the workspace's places.
    pub fn follow(&mut self, workspace: &Workspace) {
        if self.places != workspace.guide.places {
            *self = Self { places: workspace.guide.places.clone(), ..Self::default() };
            self.start(workspace);
        }
        self.pictures.extend(self.coming.iter().flat_map(Receiver::try_iter));
    }

    pub fn get(&self, index: usize) -> Option<&Picture> {
        self.pictures.get(index)?.as_ref()
    }

    fn start(&mut self, workspace: &Workspace) {
        let places: Vec<_> = self.places.iter().filter(|place| place.kind != Kind::Marker).cloned().collect();
        let Some(scene) = workspace.scene().filter(|_| workspace.graphics.is_some() && !places.is_empty()).cloned()
        else {
            return;
        };
        // By day and in clear air, whatever the weather is now.
        let season = workspace.document().view.season;
        let view = View { season, clouds: 0.15, mist: 0.0, ..View::default() };
        let ((sender, coming), wake) = (channel(), workspace.wake.clone());
        self.coming = Some(coming);
        // If the adapter has no room for them, the list has no pictures.
        self.drawing.start_build(&workspace.wake, move |monitor| {
            _ = on_own_device(|gpu| {
                let scene = at_quality(scene, Quality::Low)?;
                let shots: Vec<_> =
                    places.iter().map(|place| Shot::still(camera(&scene, place, &view), &view)).collect();
                let mut still = Still::new(gpu, scene, &shots[0], SIZE, &monitor)?;
                for shot in &shots {
                    sender.send(Picture::new(SIZE, still.cut_to(shot)?)).map_err(|_| anyhow::anyhow!("cancelled"))?;
                    wake();
                }
                Ok(())
            });
        });
    }
}
