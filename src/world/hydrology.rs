//! The `hydrology` block.

use super::params::{choice, params};
use super::values::{MAX_HEIGHT, Point};

/// The most samples along the side of the skeleton.
pub(crate) const MAX_RESOLUTION: u32 = 4200;

params! {
    /// Erosion by running water, with the rivers and lakes that it leaves.
    struct Hydrology {
        /// Takes the ground as real: nothing is eroded or filled, level water becomes lakes, and detail is added only between `heightmap`'s samples.
        surveyed: bool = false;
        /// How deeply water has carved the land. 0 carves only the rivers' channels, but still silts up hollows.
        strength: f64 = 1.0, [0.0, 2.0];
        /// Young land has narrow gorges; old land has broad valley floors and slopes buried in scree.
        age: f64 = 0.5, [0.0, 1.0];
        /// Soft rock gives rounded hills, and hard rock cliffs and sharp crests.
        hardness: f64 = 0.6, [0.0, 1.0];
        /// Stretches the land so that its summit stands about this many metres above its lowest ground. Absent: as it is.
        relief: Option<f64> = None, [1.0, MAX_HEIGHT];
        /// Bedded rock, with its cliffs, ledges and scree. With this, `glaciers`, `gorges` or `coast`, the land has true proportions.
        geology: Option<Geology> = None;
        /// The ice of the past, which left troughs, cirques and tarns, and the glaciers that remain.
        glaciers: Option<Glaciers> = None;
        /// Young land, which keeps its surface between the gorges that its rivers have cut. Absent: all of it is worn down.
        gorges: Option<Gorges> = None;
        /// Cliffs, beaches and shallows where the land meets the sea. Needs `seaLevel`.
        coast: Option<Coast> = None;
        /// A field of dunes, which the wind of `climate` shapes.
        dunes: Option<Dunes> = None;
        /// Scales the gullies, crags and bumps that are finer than the skeleton.
        detail: f64 = 1.0, [0.0, 2.0];
        /// How many rivers there are. 0: none but `courses`.
        river_density: f64 = 1.0, [0.0, 10.0];
        /// Scales the width of every river.
        river_width: f64 = 1.0, [0.1, 5.0];
        /// Bends that rivers find for themselves, steps and pools, waterfalls and terraces. Absent: smooth, wavy rivers.
        river_forms: Option<RiverForms> = None;
        /// The largest fraction of the world that lakes may cover. Other hollows silt up.
        lake_coverage: f64 = 0.02, [0.0, 1.0];
        /// The height of the sea in metres. Absent: no sea.
        sea_level: Option<f64> = None, [-MAX_HEIGHT, MAX_HEIGHT];
        /// Rivers given by points.
        #[schemars(length(max = 256))]
        courses: Vec<Course> = Vec::new();
        /// The skeleton has at most this number squared of samples.
        resolution: u32 = 1100, [64, MAX_RESOLUTION];
    }
}

impl Hydrology {
    /// Whether the land is shaped at its real size, and not as a model of a greater range.
    pub fn is_true_to_scale(&self) -> bool {
        self.surveyed
            || self.geology.is_some()
            || self.glaciers.is_some()
            || self.gorges.is_some()
            || self.coast.is_some()
    }
}

params! {
    /// Beds of hard and soft rock, tilted and folded.
    struct Geology {
        /// Metres from one great cliff band up to the next. Thinner beds lie within them.
        thickness: f64 = 190.0, [1.0, 2000.0];
        /// How much the beds differ: 0 leaves only their colours, and 1 makes sheer cliffs and level benches.
        contrast: f64 = 0.7, [0.0, 1.0];
        /// The beds' tilt, in degrees. Absent: the seed picks from 3 to 22.
        dip: Option<f64> = None, [0.0, 60.0];
        /// The way that the beds fall, in degrees clockwise from north. Absent: the seed picks it.
        direction: Option<f64> = None, [-360.0, 360.0];
        /// How strongly the beds are folded. 0: they are planes.
        folding: f64 = 0.5, [0.0, 1.0];
    }
}

params! {
    /// What ice has done, and where it still lies.
    struct Glaciers {
        /// How deeply the ice of the past cut its troughs and cirques.
        carving: f64 = 1.0, [0.0, 2.0];
        /// The fraction of the world, its coldest, where snow still turns to ice. 0: no glaciers remain.
        coverage: f64 = 0.02, [0.0, 0.5];
        /// The fraction of the world, its highest, that a dome of ice buries whole.
        cap: f64 = 0.0, [0.0, 0.5];
    }
}

params! {
    /// Gorges in a surface that is otherwise as it was.
    struct Gorges {
        /// The hectares that a stream must drain before it cuts. More leaves broader tables between the gorges.
        catchment: f64 = 20.0, [0.0, 10_000.0];
        /// How far back from their mouths the gorges are deep.
        carving: f64 = 0.5, [0.01, 2.0];
        /// The slope of their walls below the rim, in degrees.
        walls: f64 = 36.0, [10.0, 70.0];
    }
}

params! {
    /// What the sea has made of the land's edge.
    struct Coast {
        /// How far waves have cut headlands back into cliffs.
        cliffs: f64 = 1.0, [0.0, 3.0];
        /// Metres across the beaches in bays.
        beach_width: f64 = 60.0, [0.0, 500.0];
        /// Metres from the shore to where the shallows end.
        shelf_width: f64 = 350.0, [0.0, 5000.0];
        /// How thickly rocky islets lie off the shore.
        skerries: f64 = 0.0, [0.0, 1.0];
        /// Metres that the sea has risen since the valleys were cut, which makes fjords of them.
        sea_rise: f64 = 0.0, [0.0, 5000.0];
    }
}

params! {
    /// Dunes, on the most level ground. Their slip faces look downwind.
    struct Dunes {
        /// The fraction of the world that they cover.
        coverage: f64 = 0.08, [0.0, 1.0];
        /// Metres from the foot of a large one to its crest.
        height: f64 = 25.0, [0.5, 200.0];
    }
}

params! {
    /// What rivers make of their own beds. 0 switches a form off.
    struct RiverForms {
        /// How long the bends of slow rivers have had to grow, and how much quick streams dodge about.
        meanders: f64 = 1.0, [0.0, 3.0];
        /// How much of a steep stream's descent is in steps, with level pools between them.
        steps: f64 = 1.0, [0.0, 1.0];
        /// Scales the height of waterfalls. The highest are where a stream leaves a hanging valley.
        falls: f64 = 1.0, [0.0, 3.0];
        /// Scales how far slow rivers have sunk into their valley floors, leaving benches.
        terraces: f64 = 1.0, [0.0, 2.0];
    }
}

params! {
    /// A river given by points. It cuts through whatever is in its way, and usually finds its own way on from the last.
    struct Course {
        /// A label for lists and exports.
        name: String = String::new();
        /// Its course, from the source down.
        #[schemars(length(min = 2, max = 10_000))]
        points: Vec<Point> = vec![Point([-40.0, 0.0]), Point([40.0, 0.0])];
        /// Metres from bank to bank.
        width: f64 = 8.0, [0.5, 500.0];
        /// Ends it at its last point, in a pool unless other water or the edge is there. Suits level ground, where there is no way down.
        ends_in_pool: bool = false;
    }
}

choice! {
    /// What follows the water where edits have moved it.
    enum ReflowKind {
        /// Nothing: heights, materials and plants are as if the water had stayed.
        Surface,
        /// A river cuts a channel along its new way, and materials and plants suit the water as it lies.
        Beds,
        /// The same, and a river that an edit has buried backs up until it finds a way round.
        Detours,
    }
}

impl Hydrology {
    /// Just enough to carry water that is drawn. It fills the land's hollows, and carves nothing.
    pub fn bare() -> Self {
        Self { strength: 0.0, detail: 0.0, river_density: 0.0, lake_coverage: 0.0, ..Self::default() }
    }

    /// What a `lake` edit implies in a world that has no other water.
    pub fn for_dug_lakes() -> Self {
        Self { resolution: 64, ..Self::bare() }
    }
}

impl ReflowKind {
    pub fn with_beds(self) -> Self {
        if self == Self::Surface { Self::Beds } else { self }
    }
}
