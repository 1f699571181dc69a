//! The user's images, and where they lie on the ground.

use super::assets::AssetPath;
use super::outline::Rectangle;
use super::params::{choice, params};
use super::values::{MAX_HEIGHT, MAX_LENGTH, Point};

choice! {
    /// One of an image's channels.
    #[derive(PartialOrd, Ord)]
    enum Channel {
        /// Red.
        R,
        /// Green.
        G,
        /// Blue.
        B,
        /// Alpha.
        A,
    }
}

choice! {
    /// The way that a normal map's green points.
    #[derive(PartialOrd, Ord)]
    enum Green {
        /// Up the image, as OpenGL, glTF, Blender, Godot and Unity have it.
        Up,
        /// Down the image, as DirectX and Unreal have it.
        Down,
    }
}

/// What one of a material's images holds, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TextureKind {
    Color,
    Normal(Green),
    Roughness(Channel),
}

impl TextureKind {
    pub fn key(self) -> &'static str {
        match self {
            Self::Color => "color",
            Self::Normal(_) => "normal",
            Self::Roughness(_) => "roughness",
        }
    }
}

params! {
    /// An image laid on the ground, with its top to the north.
    struct Image {
        /// The file, relative to the world file: any image, or anything that `heightmap` reads.
        path: AssetPath = AssetPath::default();
        /// The one channel that is read. Absent: its brightness, where it is not transparent.
        channel: Option<Channel> = None;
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
        /// A normal map.
        normal: Option<AssetPath> = None;
        /// The way that its green points. Absent: down if its name has the word DX or DirectX, and else up.
        normal_green: Option<Green> = None;
        /// The roughness, from black for a mirror to white for fully matt.
        roughness: Option<AssetPath> = None;
        /// The channel that holds the roughness.
        roughness_channel: Channel = Channel::G;
        /// The metres across an image's width. Its height follows from its proportions.
        size: f64 = 3.0, [0.05, 1000.0];
    }
}

impl GroundImages {
    pub fn files(&self) -> [(TextureKind, Option<&AssetPath>); 3] {
        let by_name = || Green::of_name(self.normal.as_ref().map_or("", |name| &name.0));
        [
            (TextureKind::Color, self.color.as_ref()),
            (TextureKind::Normal(self.normal_green.unwrap_or_else(by_name)), self.normal.as_ref()),
            (TextureKind::Roughness(self.roughness_channel), self.roughness.as_ref()),
        ]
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
