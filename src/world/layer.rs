//! The entries of `layers` and `edits`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::brush::{Paint, Place, Plant, Remove, Sculpt};
use super::image::Stamp;
use super::mask::Mask;
use super::params::{choice, params};
use super::values::{MAX_HEIGHT, MAX_LENGTH, Point};

/// One change to the ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Layer {
    #[serde(flatten)]
    pub shape: Shape,
    #[serde(flatten)]
    pub options: LayerOptions,
}

impl From<Shape> for Layer {
    fn from(shape: Shape) -> Self {
        Self { shape, options: LayerOptions::default() }
    }
}

params! {
    /// The keys that every type of layer has.
    struct LayerOptions {
        /// A label for lists and messages.
        name: String = String::new();
        /// Switches the layer on or off.
        enabled: bool = true;
        /// How the layer combines with the ground beneath it.
        blend: Blend = Blend::Add;
        /// The height that the shape stands on in the `min`, `max` and `replace` blends, in metres.
        base: f64 = 0.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// Scales the layer's effect.
        strength: f64 = 1.0, [0.0, 10.0];
        /// Lets water wear a mountain, crater, plateau, ridge, valley or stamp, as an `erode` entry over it would.
        eroded: bool = false;
        /// Gives the ground that such an edit raises the snow and rock of its new height, in place of the snow, ice and soil that lay there.
        resurface: bool = false;
        /// Limits the layer to part of the world.
        mask: Option<Box<Mask>> = None;
        /// Confines the layer to the tile with this index, fading out toward its border.
        tile: Option<u32> = None;
    }
}

choice! {
    /// How a layer combines with the ground beneath it.
    enum Blend {
        /// Adds to the ground.
        Add,
        /// Only ever lowers the ground.
        Min,
        /// Only ever raises the ground.
        Max,
        /// Takes the ground's place.
        Replace,
    }
}

/// What a layer does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Shape {
    /// A peak.
    Mountain(Mountain),
    /// A bowl, with an optional flat floor and rim.
    Crater(Crater),
    /// Steep sides and a flat top.
    Plateau(Plateau),
    /// A ridge along a line.
    Ridge(Ridge),
    /// A valley along a line.
    Valley(Valley),
    /// A pond or lake, level with the lowest ground on its outline. It holds water among `edits`, and is a hollow among `layers`.
    Lake(DugLake),
    /// Parallel swells, like dunes.
    Waves(Waves),
    /// Fractal bumps.
    Noise(Noise),
    /// Great mountains without end, joined by saddles and ringed by foothills, for `hydrology` to carve.
    Massifs(Massifs),
    /// High, level country without end, with mesas and one great gorge, for `hydrology.gorges` to cut into.
    Tableland(Tableland),
    /// Heights from an elevation file or an image.
    Stamp(Stamp),
    /// Levels the ground.
    Flatten(Flatten),
    /// Cuts slopes into steps.
    Terrace(Terrace),
    /// Lets steep ground slide.
    Talus(Talus),
    /// Cuts gullies and lays down what they held, within its mask, tile or stroke and nowhere else.
    Erode(Erode),
    /// Copies of a landform at random places.
    Scatter(Scatter),
    /// A brush stroke that shapes the ground.
    Sculpt(Sculpt),
    /// A brush stroke that forces a material.
    Paint(Paint),
    /// A brush stroke that adds or clears trees or objects.
    Plant(Plant),
    /// One more tree or object.
    Place(Place),
    /// One tree or object fewer.
    Remove(Remove),
}

/// A shape that `scatter` can copy. Its own position is an offset from each random place.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "camelCase")]
pub(crate) enum Landform {
    /// A peak.
    Mountain(Mountain),
    /// A bowl, with an optional flat floor and rim.
    Crater(Crater),
    /// Steep sides and a flat top.
    Plateau(Plateau),
    /// A ridge along a line; a valley when its height is negative.
    Ridge(Ridge),
}

params! {
    /// A peak.
    struct Mountain {
        /// The summit's place.
        center: Point = Point::default();
        /// Metres from the summit to where the mountain ends.
        radius: f64 = 40.0, [0.001, MAX_LENGTH];
        /// Metres added at the summit.
        height: f64 = 25.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// 0 is a rounded hill and 1 a pointed peak.
        sharpness: f64 = 0.3, [0.0, 1.0];
        /// Spurs and gullies on the flanks.
        roughness: f64 = 0.0, [0.0, 1.0];
    }
}

params! {
    /// A bowl, with an optional flat floor and rim.
    struct Crater {
        /// The middle.
        center: Point = Point::default();
        /// Metres from the middle to where the crater, rim included, ends.
        radius: f64 = 20.0, [0.001, MAX_LENGTH];
        /// Metres taken away in the middle.
        depth: f64 = 8.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// The radius of a level floor, in metres. 0: none.
        floor_radius: f64 = 0.0, [0.0, MAX_LENGTH];
        /// The height of a raised rim, in metres. 0: none.
        rim_height: f64 = 0.0, [0.0, MAX_HEIGHT];
    }
}

params! {
    /// Steep sides and a flat top.
    struct Plateau {
        /// The middle.
        center: Point = Point::default();
        /// Metres from the middle to the foot.
        radius: f64 = 40.0, [0.001, MAX_LENGTH];
        /// Metres from the ground at the middle up to the top.
        height: f64 = 15.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// The fraction of the radius that is flat top.
        top: f64 = 0.75, [0.0, 0.99];
        /// Buttresses and bays in the outline.
        roughness: f64 = 0.0, [0.0, 1.0];
    }
}

params! {
    /// A ridge along a line; a valley when its height is negative.
    struct Ridge {
        /// The crest's course.
        #[schemars(length(min = 1, max = 10_000))]
        points: Vec<Point> = vec![Point([-40.0, 0.0]), Point([40.0, 0.0])];
        /// Metres from one foot to the other.
        width: f64 = 40.0, [0.001, MAX_LENGTH];
        /// Metres added along the crest.
        height: f64 = 15.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// 0 is a rounded crest and 1 a sharp one.
        sharpness: f64 = 0.3, [0.0, 1.0];
        /// Spurs and gullies on the flanks.
        roughness: f64 = 0.0, [0.0, 1.0];
    }
}

params! {
    /// A valley along a line.
    struct Valley {
        /// The floor's course.
        #[schemars(length(min = 1, max = 10_000))]
        points: Vec<Point> = vec![Point([-40.0, 0.0]), Point([40.0, 0.0])];
        /// Metres from one rim to the other.
        width: f64 = 40.0, [0.001, MAX_LENGTH];
        /// Metres taken away along the floor.
        depth: f64 = 8.0, [0.0, MAX_HEIGHT];
        /// 0 is a rounded floor and 1 a sharp one.
        sharpness: f64 = 0.3, [0.0, 1.0];
        /// Spurs and gullies on the sides.
        roughness: f64 = 0.0, [0.0, 1.0];
    }
}

params! {
    /// A pond or lake, level with the lowest ground on its outline. It holds water among `edits`, and is a hollow among `layers`.
    struct DugLake {
        /// The corners of its outline.
        #[schemars(length(min = 3, max = 256))]
        points: Vec<Point> = vec![Point([-30.0, 20.0]), Point([30.0, 20.0]), Point([0.0, -30.0])];
        /// Metres from the surface down to the middle of its bed.
        depth: f64 = 4.0, [0.5, 500.0];
    }
}

params! {
    /// Parallel swells, like dunes.
    struct Waves {
        /// Metres from the mean level up to a crest.
        amplitude: f64 = 2.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// Metres from crest to crest.
        wavelength: f64 = 30.0, [0.01, MAX_LENGTH];
        /// The way the waves travel, in degrees clockwise from north.
        direction: f64 = 90.0, [-360.0, 360.0];
        /// Bends the crests.
        roughness: f64 = 0.0, [0.0, 1.0];
    }
}

choice! {
    /// The character of a noise layer.
    enum NoiseKind {
        /// Rolling ground, above and below the old level.
        Fbm,
        /// Sharp crests.
        Ridged,
        /// Rounded lumps with creases between them.
        Billow,
        /// Cells, like crazy paving.
        Cellular,
    }
}

params! {
    /// Fractal bumps.
    struct Noise {
        /// The bumps' character.
        kind: NoiseKind = NoiseKind::Fbm;
        /// The most that is added, in metres.
        amplitude: f64 = 5.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// The width of the largest bumps, in metres.
        wavelength: f64 = 50.0, [0.01, MAX_LENGTH];
        /// Layers of ever finer detail.
        octaves: u32 = 4, [1, 16];
        /// How much weaker each octave is than the last.
        gain: f64 = 0.5, [0.0, 1.0];
        /// Picks another pattern.
        seed: u32 = 0;
    }
}

params! {
    /// Great mountains without end, joined by saddles and ringed by foothills, for `hydrology` to carve.
    struct Massifs {
        /// Metres added at the highest, which stands near the world's middle.
        height: f64 = 2000.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// Metres from one massif to the next.
        spacing: f64 = 5800.0, [1.0, MAX_LENGTH];
        /// The height of the hills between them, as a fraction of `height`.
        foothills: f64 = 0.4, [0.0, 1.0];
        /// Picks other massifs.
        seed: u32 = 0;
    }
}

params! {
    /// High, level country without end, with mesas and one great gorge, for `hydrology.gorges` to cut into.
    struct Tableland {
        /// Metres from the gorge's floor, which winds through the world's middle, up to the highest tables.
        height: f64 = 1000.0, [-MAX_HEIGHT, MAX_HEIGHT];
        /// The height of the bench that the mesas stand on, as a fraction of `height`.
        bench: f64 = 0.6, [0.0, 1.0];
        /// Metres across a large mesa, and along a bend of the gorge.
        size: f64 = 4000.0, [1.0, MAX_LENGTH];
        /// Picks other mesas and bends.
        seed: u32 = 0;
    }
}

params! {
    /// Levels the ground.
    struct Flatten {
        /// The level in metres. Absent: that of the ground at `center`.
        height: Option<f64> = None, [-MAX_HEIGHT, MAX_HEIGHT];
        /// The middle of the levelled ground.
        center: Point = Point::default();
        /// Metres from the middle to where the effect ends. Absent: wherever the mask allows.
        radius: Option<f64> = None, [0.001, MAX_LENGTH];
        /// The outer fraction of the radius that blends into the ground around.
        falloff: f64 = 0.4, [0.0, 1.0];
    }
}

params! {
    /// Cuts slopes into steps.
    struct Terrace {
        /// The height of each step, in metres.
        step: f64 = 4.0, [0.01, MAX_HEIGHT];
        /// 0 leaves soft steps, and 1 level treads with steep risers.
        sharpness: f64 = 0.7, [0.0, 1.0];
    }
}

params! {
    /// Lets steep ground slide.
    struct Talus {
        /// The steepest slope that holds, in degrees.
        angle: f64 = 35.0, [0.0, 89.0];
        /// Rounds of sliding.
        passes: u32 = 12, [1, 100];
    }
}

params! {
    /// Cuts gullies and lays down what they held, within its mask, tile or stroke and nowhere else.
    struct Erode {
        /// Scales the depth of the gullies.
        gullies: f64 = 1.0, [0.0, 3.0];
        /// Scales the fans and valley floors.
        deposits: f64 = 1.0, [0.0, 3.0];
        /// The brush's radius in metres.
        radius: f64 = 40.0, [0.01, 10_000.0];
        /// The stroke's course. Empty: wherever the mask allows.
        #[schemars(length(max = 100_000))]
        points: Vec<Point> = Vec::new();
    }
}

params! {
    /// Copies of a landform at random places: within the mask's circle, rectangle or polygon, or anywhere.
    struct Scatter {
        /// The landform to copy.
        landform: Landform = Landform::Mountain(Mountain::default());
        /// How many copies.
        count: u32 = 10, [0, 100_000];
        /// The smallest and largest size of a copy, as multiples of the landform's.
        #[schemars(inner(range(min = 0.01, max = 100.0)))]
        scale: [f64; 2] = [0.6, 1.4];
        /// Picks other places.
        seed: u32 = 0;
    }
}
