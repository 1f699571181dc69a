//! Brush strokes and single placements, as the editor records them.

use super::image::Image;
use super::names::Species;
use super::params::{choice, params};
use super::values::{MAX_HEIGHT, Point};

/// The name by which strokes refer to the forest. Object layers go by their `name`.
pub(crate) const FOREST: &str = "forest";

choice! {
    /// What a sculpting brush does.
    enum SculptTool {
        /// Lifts the ground.
        Raise,
        /// Sinks the ground.
        Lower,
        /// Evens out bumps.
        Smooth,
        /// Pulls the ground toward `height`.
        Flatten,
        /// Adds bumps.
        Roughen,
    }
}

params! {
    /// A brush stroke that shapes the ground. Each point is one dab, and dabs build up.
    struct Sculpt {
        /// What the brush does.
        tool: SculptTool = SculptTool::Raise;
        /// The brush's radius in metres.
        radius: f64 = 10.0, [0.01, 10_000.0];
        /// Metres per dab to raise, lower or roughen; the fraction per dab to smooth or flatten.
        amount: f64 = 0.5, [0.0, 1000.0];
        /// The outer fraction of the radius over which a dab fades.
        falloff: f64 = 1.0, [0.0, 1.0];
        /// The level that `flatten` pulls toward, in metres.
        height: f64 = 0.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// The dabs.
        #[schemars(length(max = 100_000))]
        points: Vec<Point> = Vec::new();
    }
}

params! {
    /// A brush stroke that forces a material over whatever the rules say.
    struct Paint {
        /// The material's id. Absent: erases earlier paint and gives the rules back.
        material: Option<u8> = None;
        /// The brush's radius in metres.
        radius: f64 = 10.0, [0.01, 10_000.0];
        /// The outer fraction of the radius over which the paint breaks up into patches. So does a `strength` below 1.
        falloff: f64 = 0.0, [0.0, 1.0];
        /// In place of a stroke: an image whose grey levels are material ids, wherever it is not transparent.
        image: Option<Image> = None;
        /// The stroke's course.
        #[schemars(length(max = 100_000))]
        points: Vec<Point> = Vec::new();
    }
}

params! {
    /// A brush stroke that sets how thickly trees or objects stand, whatever the rules say.
    struct Plant {
        /// `forest`, the name of an entry of `objects`, or `decor`.
        layer: String = FOREST.into();
        /// 0 clears the ground, of decor too, and 1 is the layer's full density.
        density: f64 = 1.0, [0.0, 1.0];
        /// In place of a stroke: an image of the density, from black for none to white, wherever it is not transparent.
        image: Option<Image> = None;
        /// The brush's radius in metres.
        radius: f64 = 10.0, [0.01, 10_000.0];
        /// The stroke's course.
        #[schemars(length(max = 100_000))]
        points: Vec<Point> = Vec::new();
    }
}

params! {
    /// One more tree or object.
    struct Place {
        /// `forest`, or the name of an entry of `objects`.
        layer: String = FOREST.into();
        /// Where it stands.
        position: Point = Point::default();
        /// Its size, as a multiple of the layer's.
        scale: f64 = 1.0, [0.01, 100.0];
        /// Degrees about the vertical, anticlockwise seen from above.
        rotation: f64 = 0.0, [-360.0, 360.0];
        /// Which tree it is. Absent: one that grows there.
        species: Option<Species> = None;
    }
}

params! {
    /// Removes the tree or object that stands at a place.
    struct Remove {
        /// `forest`, or the name of an entry of `objects`.
        layer: String = FOREST.into();
        /// Where it stands.
        position: Point = Point::default();
        /// How far from `position` it may be, in metres.
        radius: f64 = 0.02, [0.001, 10_000.0];
    }
}
