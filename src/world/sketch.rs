//! The `sketch` block.

use super::params::params;
use super::values::{MAX_HEIGHT, Point};

params! {
    /// What the eroded land must have. Erosion makes the rest, so each seed gives another land that fits. It needs `hydrology`.
    struct Sketch {
        /// Summits.
        #[schemars(length(max = 64))]
        peaks: Vec<Peak> = Vec::new();
        /// Crests that part the waters.
        #[schemars(length(max = 64))]
        ridges: Vec<SketchLine> = Vec::new();
        /// Rivers in valleys of their own, each from its source down. One that ends on dry land finds its own way on.
        #[schemars(length(max = 64))]
        rivers: Vec<SketchLine> = Vec::new();
        /// Lakes. One that no river leaves finds its own outflow.
        #[schemars(length(max = 64))]
        lakes: Vec<SketchOutline> = Vec::new();
        /// Islands, with sea all round them. They need `hydrology.seaLevel`.
        #[schemars(length(max = 64))]
        coasts: Vec<SketchOutline> = Vec::new();
    }
}

params! {
    /// A summit.
    struct Peak {
        /// Its place.
        position: Point = Point::default();
        /// Its height in metres.
        height: f64 = 2200.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// 0 is a dome, and 1 a horn with sharp ridges.
        sharpness: f64 = 0.7, [0.0, 1.0];
    }
}

params! {
    /// A line on the map.
    struct SketchLine {
        /// Its course.
        #[schemars(length(min = 2, max = 256))]
        points: Vec<Point> = vec![Point([-1000.0, 0.0]), Point([1000.0, 0.0])];
    }
}

params! {
    /// An outline on the map.
    struct SketchOutline {
        /// Its corners.
        #[schemars(length(min = 3, max = 256))]
        points: Vec<Point> = vec![Point([-400.0, 300.0]), Point([400.0, 300.0]), Point([0.0, -400.0])];
    }
}
