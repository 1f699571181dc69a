//! The user's images, and where they lie on the ground.

use super::assets::AssetPath;
use super::outline::Rectangle;
use super::params::params;
use super::values::{MAX_HEIGHT, MAX_LENGTH, Point};

params! {
    /// An image laid on the ground, with its top to the north.
    struct Image {
        /// The file, relative to the world file: PNG, JPEG, WebP, BMP, TGA or PGM.
        path: AssetPath = AssetPath::default();
        /// The middle.
        center: Point = Point::default();
        /// Metres east to west and north to south, before rotation.
        #[schemars(inner(range(min = 0.001, max = MAX_LENGTH)))]
        size: [f64; 2] = [100.0, 100.0];
        /// Degrees anticlockwise, seen from above.
        rotation: f64 = 0.0, [-360.0, 360.0];
    }
}

params! {
    /// Heights from an elevation file or an image, with its top to the north.
    struct Stamp {
        /// The file, relative to the world file: anything that `heightmap` reads.
        path: AssetPath = AssetPath::default();
        /// The middle.
        center: Point = Point::default();
        /// Metres east to west and north to south, before rotation.
        #[schemars(inner(range(min = 0.001, max = MAX_LENGTH)))]
        size: [f64; 2] = [100.0, 100.0];
        /// Degrees anticlockwise, seen from above.
        rotation: f64 = 0.0, [-360.0, 360.0];
        /// The metres of black and white, or of an elevation file's lowest and highest ground. Absent: the file's own metres, or for an image 0 to a quarter of its width.
        #[schemars(inner(range(min = -MAX_HEIGHT, max = MAX_HEIGHT)))]
        height_range: Option<[f64; 2]> = None;
        /// The outer fraction of the way from the middle to the edge over which it fades into the ground.
        falloff: f64 = 0.3, [0.0, 1.0];
    }
}

params! {
    /// Images that repeat over a material.
    struct GroundImages {
        /// The colour, in sRGB. Its mean takes the place of the material's `color`.
        color: Option<AssetPath> = None;
        /// A normal map whose green points up the image, as glTF, Blender and Godot have it.
        normal: Option<AssetPath> = None;
        /// The roughness, from black for a mirror to white for fully matt.
        roughness: Option<AssetPath> = None;
        /// The metres over which they repeat.
        size: f64 = 3.0, [0.05, 1000.0];
    }
}

impl Image {
    pub fn outline(&self) -> Rectangle {
        Rectangle { center: self.center, size: self.size, rotation: self.rotation }
    }
}

impl Stamp {
    pub fn outline(&self) -> Rectangle {
        Rectangle { center: self.center, size: self.size, rotation: self.rotation }
    }
}
