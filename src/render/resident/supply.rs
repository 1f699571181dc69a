//! Keeps the library up with the land's bridges, and brings coarse art and then the finished, without making a frame wait.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, LazyLock};

use super::library::{Library, Stock};
use crate::catalogue::Art;
use crate::explore::Scene;
use crate::foundation::{Monitor, Waker};
use crate::placement::Prop;
use crate::render::device::Gpu;
use crate::render::needs::art_for;
use crate::terrain::Bridge;

/// Threads apart from those that bake the ground, so that it never queues behind a tree.
static STUDIO: LazyLock<rayon::ThreadPool> = LazyLock::new(|| {
    let threads = rayon::current_num_threads().div_ceil(2);
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads can be started")
});

/// Work in the background, which stops when this is dropped.
struct Coming(Receiver<Library>, Arc<Monitor>);

impl Drop for Coming {
    fn drop(&mut self) {
        self.1.cancel();
    }
}

pub(in crate::render) struct Supply {
    pub library: Library,
    /// Those of the latest terrain.
    bridges: Vec<Bridge>,
    coming: Option<Coming>,
}

impl Supply {
    pub(super) fn new(gpu: &Gpu, scene: &Scene, art: &Art) -> Self {
        let library = Library::new(gpu, &scene.catalogue, Stock::new(gpu, scene, art).into(), Vec::new());
        Self { library, bridges: Vec::new(), coming: None }
    }

    /// Starts on whatever a scene needs that is neither here nor coming.
    pub(super) fn order(&mut self, gpu: &Gpu, scene: &Scene, wake: &Waker) {
        let (bridges, order, stock) =
            (scene.terrain.features().bridges.to_vec(), art_for(scene), self.library.stock.clone());
        if bridges == self.bridges && (stock.grade == order.grade || self.coming.is_some()) {
            return;
        }
        let ((sender, coming), monitor) = (channel(), Arc::new(Monitor::default()));
        (self.bridges, self.coming) = (bridges.clone(), Some(Coming(coming, monitor.clone())));
        let (gpu, scene, wake, has_bridges) =
            (gpu.clone(), scene.clone(), wake.clone(), bridges == self.library.bridges);
        STUDIO.spawn(move || {
            let deliver = |stock| {
                _ = sender.send(Library::new(&gpu, &scene.catalogue, stock, bridges.clone()));
                wake();
            };
            let (is_finished, is_bare) = (stock.grade == order.grade, !stock.has_art);
            if !has_bridges && !monitor.is_cancelled() {
                deliver(stock);
            }
            for order in is_bare.then(|| order.coarse()).into_iter().chain([order]).filter(|_| !is_finished) {
                let Ok(art) = order.bake(&monitor) else { return };
                deliver(Stock::new(&gpu, &scene, &art).into());
            }
        });
    }

    /// Takes in what has come, or with `waits` all that is coming. Says whether there was any.
    pub(super) fn collect(&mut self, waits: bool) -> bool {
        let mut has_come = false;
        while let Some(Coming(coming, _)) = &self.coming {
            match if waits { coming.recv().map_err(Into::into) } else { coming.try_recv() } {
                Ok(library) => (self.library, has_come) = (library, true),
                Err(TryRecvError::Disconnected) => self.coming = None,
                Err(TryRecvError::Empty) => break,
            }
        }
        has_come
    }

    /// The props of those bridges in the library that still stand.
    pub(super) fn bridges(&self) -> Vec<Prop> {
        let all = self.library.bridges.iter().zip(&self.library.props);
        all.filter(|(bridge, _)| self.bridges.contains(bridge)).map(|(_, prop)| *prop).collect()
    }
}
