//! Stage keys: what each stage reads and how far it reaches, declared once.
//!
//! Reuse between builds, the skeleton's cache, the pipeline view, the window's dirty rectangles and an export's
//! "up to date" all come from here.

use std::collections::HashSet;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use crate::foundation::math::fingerprint;
use crate::terrain::pictures::bounds_of;
use crate::terrain::{Pictures, Rect, Terrain, Window};
use crate::world::{Document, Layer, Stage, Waypoint, World};

/// What one stage reads.
#[derive(Clone, PartialEq)]
struct Inputs {
    /// A hash of the settings and files that reach the whole world.
    settings: u64,
    /// Entries that each reach only their own bounds and halo.
    entries: Vec<Arc<Layer>>,
    /// A hash of each image that it reads, and the ground that the image lies on.
    images: Vec<(u64, Rect)>,
    /// The stage whose result its work on the whole world starts from.
    after: Option<Stage>,
}

/// Takes the images out of the masks that come after the edits, since each reaches only the ground that it lies on.
fn take_late_images(document: &mut Document, pictures: &Pictures) -> Vec<(u64, Rect)> {
    let mut images = Vec::new();
    document.visit_late_masks(|key, mask| {
        let taken = mask.image.as_mut().map(std::mem::take);
        images.extend(
            taken.map(|image| (fingerprint(&(key, &image, pictures.hash_of(&image))), bounds_of(&image.outline()))),
        );
    });
    images
}

/// `world` has had its `late_images` taken out.
fn inputs(world: &World, pictures: &Pictures, late_images: &[(u64, Rect)], stage: Stage) -> Inputs {
    // No `..`, so that a new key does not compile until it has a stage, or is said to have none.
    let Document {
        version,
        seed: _,
        tile_size,
        segments,
        tiles,
        grid,
        terrain,
        heightmap,
        layers,
        hydrology,
        sketch,
        edits,
        // It reaches only the water that edits have moved, whose patches have it in their hashes.
        reflow: _,
        roads,
        altitude_range,
        climate,
        biomes,
        materials,
        forest,
        objects,
        // Decor is no part of the terrain.
        decor: _,
        wayside: _,
        markers,
        skip,
        view,
    } = &world.document;
    let (settings, entries, after): (_, &[_], _) = match stage {
        Stage::Base => {
            let file = world.assets().heightmap_hashes();
            let grid = (tile_size, segments, tiles, grid);
            (fingerprint(&(version, world.document.seed32(), grid, terrain, heightmap, file)), &[], None)
        }
        Stage::Layers => (fingerprint(altitude_range), layers, Some(Stage::Base)),
        Stage::Hydrology => {
            let drawn = sketch.as_ref().map_or(0, fingerprint);
            (fingerprint(&(hydrology, climate)) ^ drawn, &[], Some(Stage::Layers))
        }
        Stage::Edits => (0, edits, Some(Stage::Hydrology)),
        Stage::Roads => {
            let waypoints = roads.iter().flat_map(|road| &road.waypoints);
            let named: HashSet<_> = waypoints
                .filter_map(|stop| if let Waypoint::Marker(name) = stop { Some(name) } else { None })
                .collect();
            let stops = markers.iter().filter(|marker| named.contains(&marker.name));
            let stops: Vec<_> = stops.map(|marker| (&marker.name, marker.position, marker.cell)).collect();
            let spawn = world.document.spawn_search().and(view.spawn);
            (fingerprint(&(roads, stops, spawn)), &[], Some(Stage::Hydrology))
        }
        Stage::Materials => (fingerprint(&(materials, biomes, pictures.textures.hashes())), &[], None),
        Stage::Scatter => {
            // Their masks may ask for the material.
            let species = world.document.placed_species();
            (fingerprint(&(forest, objects, biomes, materials, species)), &[], Some(Stage::Roads))
        }
    };
    let of_entry =
        |layer: &Arc<Layer>| pictures.for_layer(layer).hashes().map(|hash| (hash, Rect::NOWHERE)).collect::<Vec<_>>();
    let images = if matches!(stage, Stage::Materials | Stage::Scatter) {
        late_images.into()
    } else {
        entries.iter().flat_map(of_entry).collect()
    };
    Inputs { settings: fingerprint(&(settings, skip.contains(&stage))), entries: entries.into(), images, after }
}

/// Every stage's inputs, as they were when a world was built.
pub(crate) struct StageKeys([Inputs; Stage::ALL.len()]);

impl StageKeys {
    /// Files that cannot be read count as none.
    #[cfg(any(test, feature = "viewer"))]
    pub fn new(world: &World) -> Self {
        Self::with(world, &Pictures::of(world).unwrap_or_default())
    }

    pub(super) fn with(world: &World, pictures: &Pictures) -> Self {
        let mut world = world.clone();
        let late_images = take_late_images(&mut world.document, pictures);
        Self(Stage::ALL.map(|stage| inputs(&world, pictures, &late_images, stage)))
    }

    /// Whether a stage's work on the whole world would come out as it did with `old`.
    pub fn can_reuse(&self, old: &Self, stage: Stage) -> bool {
        let inputs = &self.0[stage as usize];
        *inputs == old.0[stage as usize] && inputs.after.is_none_or(|earlier| self.can_reuse(old, earlier))
    }

    /// The first stage that would give another result than it did with `old`.
    #[cfg(any(test, feature = "viewer"))]
    pub fn first_difference(&self, old: &Self) -> Option<Stage> {
        Stage::ALL.into_iter().find(|&stage| self.0[stage as usize] != old.0[stage as usize])
    }
}

impl Terrain {
    /// A hash of all that reaches the whole world: every stage's settings, and the results of its work on the whole.
    /// The results are how a local entry reaches far, as when a hill turns a river or a road.
    fn everywhere(&self) -> u64 {
        let settings = self.keys.0.each_ref().map(|inputs| inputs.settings);
        let (ground, densities) = (&self.ground, self.scatter.iter().map(|layer| layer.density).collect::<Vec<_>>());
        let watershed = ground.watershed.as_ref().map(|watershed| watershed.key);
        let climate = ground.climate.as_ref().map(|climate| climate.key());
        fingerprint(&(settings, ground.altitudes(), watershed, climate, self.early_roads.key, densities))
    }

    /// The hash and reach of everything local that is not an entry of `layers` or `edits`.
    fn patches(&self) -> impl Iterator<Item = &(u64, Rect)> {
        self.keys.0[Stage::Materials as usize]
            .images
            .iter()
            .chain(&self.roads.late)
            .chain(self.aftermath.water.iter().flat_map(|water| &water.patches))
    }

    /// A hash of everything that affects the heights, materials and instances in a rectangle. A change elsewhere
    /// leaves it as it was.
    pub(crate) fn stamp(&self, rect: Rect) -> u64 {
        let (lattice, survey) = (self.lattice(), self.survey());
        let window = self.plot_window(rect.grow(lattice.spacing(0)), 0);
        let (edits, natural) = self.edits.stamp(window);
        let (layers, _) = self.ground.layers.stamp(natural);
        let surveyed = lattice.covering(lattice.rect(window).grow(self.ground.survey_reach()), survey.window.level);
        let surveyed = xxh3_64(bytemuck::cast_slice(&survey.extract(surveyed).values));
        let patches = self.patches().filter(|(_, reach)| reach.touches(lattice.rect(window))).map(|(hash, _)| hash);
        fingerprint(&(self.everywhere(), edits, layers, surveyed, patches.collect::<Vec<_>>()))
    }

    /// The rectangles outside which this terrain is the same as `old`, or `None` if it may differ anywhere.
    pub(crate) fn differences(&self, old: &Self) -> Option<Vec<Rect>> {
        let strewn = |terrain: &Self| (terrain.document().decor, terrain.document().wayside);
        if self.everywhere() != old.everywhere() || strewn(self) != strewn(old) {
            return None;
        }
        let only_in = |one: &Self, other: &Self| {
            let known: HashSet<_> = other.patches().map(|(hash, _)| hash).collect();
            let patches = one.patches().filter(|(hash, _)| !known.contains(hash)).map(|patch| patch.1);
            let (own, others) = (&one.document().markers, &other.document().markers);
            let moved = own
                .iter()
                .enumerate()
                .filter(|(index, marker)| marker.model.is_some() && others.get(*index) != Some(marker));
            patches
                .chain(moved.map(|(_, marker)| Rect::around(&[one.lattice().marker_position(marker)], 0.0)))
                .collect::<Vec<_>>()
        };
        let patches = [only_in(self, old), only_in(old, self)].concat();
        if Arc::ptr_eq(&self.ground, &old.ground) {
            return Some([self.edits.differences(&old.edits, Vec::new()), patches].concat());
        }
        let mut changed =
            self.edits.differences(&old.edits, self.ground.layers.differences(&old.ground.layers, Vec::new()));
        let (window, pairs) = (self.survey().window, self.survey().values.iter().zip(&old.survey().values));
        let sample = |i: usize| Window {
            x: (i % window.width) as i32,
            z: (i / window.width) as i32,
            width: 1,
            height: 1,
            ..window
        };
        let surveyed =
            pairs.enumerate().filter(|(_, (new, old))| new != old).map(|(i, _)| sample(i)).reduce(Window::union);
        changed.extend(surveyed.map(|part| self.lattice().rect(part).grow(self.ground.survey_reach())));
        Some([changed, patches].concat())
    }
}
