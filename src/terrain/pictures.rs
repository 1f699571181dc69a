//! The user's images and stamps, read once and laid on the ground.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use image::GenericImageView;

use crate::formats::bitmap;
use crate::formats::elevation::{self, Hints};
use crate::foundation::math::{ease, larger, lerp, smaller};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Rect, Window};
use crate::terrain::textures::Textures;
use crate::world::{Asset, AssetPath, Channel, Heightmap, Image, Layer, Rectangle, Role, Stamp, World};

/// The most pixels in all of a world's images and stamps together, which take five bytes each.
const MAX_PIXELS: usize = 1 << 28;
/// A place this close to a stamp's sample, in its cells, is on it. That keeps a stamp exact on its own grid.
const ON_SAMPLE: f64 = 0.01;

/// One number for each pixel: a grey level from 0 to 1, or a stamp's metres.
pub(crate) struct Picture {
    values: Field,
    /// Empty where it is opaque throughout.
    alpha: Vec<u8>,
    /// The values that stand for the ends of a stamp's `heightRange`.
    ends: [f32; 2],
    is_in_metres: bool,
    /// Whether much of it was vivid colour, which its brightness does not tell apart.
    is_colored: bool,
    pub hash: u64,
}

impl Picture {
    fn field([width, height]: [usize; 2], values: Vec<f32>) -> Field {
        Field { window: Window { x: 0, z: 0, width, height, level: 0 }, values }
    }

    fn of_image(path: &Path, hash: u64, channel: Option<Channel>) -> Result<Self> {
        let image = bitmap::open(path)?;
        let (size, has_alpha) = ([image.width(), image.height()].map(|side| side as usize), image.color().has_alpha());
        let level = |sample: u16| f32::from(sample) / 65535.0;
        let plain = |values| Self { values: Self::field(size, values), ends: [0.0, 1.0], hash, ..Self::blank() };
        if let Some(channel) = channel {
            return Ok(plain(image.into_rgba16().pixels().map(|pixel| level(pixel[channel as usize])).collect()));
        }
        let is_vivid = |at: u32| {
            let [r, g, b, _] = image.get_pixel(at % 32 * image.width() / 32, at / 32 * image.height() / 32).0;
            r.max(g).max(b) - r.min(g).min(b) > 128
        };
        let is_colored = (0..32 * 32).filter(|&at| is_vivid(at)).count() > 50;
        let pixels = image.into_luma_alpha16();
        let alpha = pixels.pixels().filter(|_| has_alpha).map(|pixel| (pixel[1] >> 8) as u8).collect();
        Ok(Self { alpha, is_colored, ..plain(pixels.pixels().map(|pixel| level(pixel[0])).collect()) })
    }

    fn blank() -> Self {
        let values = Self::field([0, 0], Vec::new());
        Self { values, alpha: Vec::new(), ends: [0.0; 2], is_in_metres: false, is_colored: false, hash: 0 }
    }

    fn of_stamp(path: &Path, hash: u64) -> Result<Self> {
        let described = Heightmap::describing(path).map(|keys| keys.hints(None));
        let hints = Hints { smooth: true, exact: true, ..described.unwrap_or_default() };
        let file = elevation::open(&[path.into()], &hints)?;
        let ([columns, rows], most) = (file.size, bitmap::MAX_SIDE as usize + 1);
        ensure!(columns.max(rows) <= most, "it has {columns}×{rows} samples; the limit for a stamp is {most} a side");
        let whole = file.summary();
        file.fault().map_or(Ok(()), |why| Err(anyhow::anyhow!("{why}")))?;
        let values = Self::field(whole.size, whole.heights.clone());
        let ends = whole.assumed_top.map_or(values.range(), |top| [0.0, top as f32]);
        Ok(Self { values, ends, is_in_metres: whole.assumed_top.is_none(), hash, ..Self::blank() })
    }

    pub fn size(&self) -> [usize; 2] {
        [self.values.window.width, self.values.window.height]
    }

    /// The metres from its lowest ground to its highest, if it says.
    #[cfg(feature = "viewer")]
    pub fn relief(&self) -> Option<f64> {
        self.is_in_metres.then_some(f64::from(self.ends[1] - self.ends[0]))
    }

    /// Its least and greatest value.
    #[cfg(feature = "viewer")]
    pub fn range(&self) -> [f32; 2] {
        self.values.range()
    }

    /// What is amiss with it as a mask.
    fn complaint(&self) -> Option<&'static str> {
        let is_in = |(index, &level): (usize, &f32)| level > 0.0 && self.alpha.get(index) != Some(&0);
        if !self.values.values.iter().enumerate().any(is_in) {
            return Some("is black or transparent all over, so the mask is empty; `channel` picks r, g, b or a");
        }
        self.is_colored.then_some("is in colour, and is read by its brightness; `channel` picks r, g, b or a")
    }

    fn opacity(&self, x: i32, z: i32) -> f32 {
        let [width, height] = self.size().map(|side| side as i32);
        let index = z.clamp(0, height - 1) * width + x.clamp(0, width - 1);
        self.alpha.get(index as usize).map_or(1.0, |&alpha| f32::from(alpha) / 255.0)
    }

    /// Brightness times opacity, between the middles of its pixels.
    fn coverage(&self, across: [f64; 2]) -> f32 {
        let [x, z] = [0, 1].map(|axis| across[axis] * self.size()[axis] as f64 - 0.5);
        let ([u, v], [x, z]) = ([x, z].map(|at| (at - at.floor()) as f32), [x, z].map(|at| at.floor() as i32));
        let at = |x: i32, z: i32| self.values.at(x, z) * self.opacity(x, z);
        lerp(lerp(at(x, z), at(x + 1, z), u), lerp(at(x, z + 1), at(x + 1, z + 1), u), v)
    }

    /// The pixel at a place, unless it is mostly transparent.
    fn pixel(&self, across: [f64; 2]) -> Option<f32> {
        let [x, z] = [0, 1].map(|axis| (across[axis] * self.size()[axis] as f64) as i32);
        (self.opacity(x, z) > 0.5).then(|| self.values.at(x, z))
    }

    /// A Catmull-Rom surface through samples that run from edge to edge.
    fn smooth(&self, across: [f64; 2]) -> f32 {
        let [(x, u), (z, v)] = [0, 1].map(|axis| {
            let index = across[axis].clamp(0.0, 1.0) * (self.size()[axis] - 1) as f64;
            let index = if (index - index.round()).abs() < ON_SAMPLE { index.round() } else { index };
            (index as i32, index.fract() as f32)
        });
        let curve = |[a, b, c, d]: [f32; 4], t: f32| {
            b + 0.5 * t * (c - a + t * (2.0 * a - 5.0 * b + 4.0 * c - d + t * (3.0 * (b - c) + d - a)))
        };
        curve([-1, 0, 1, 2].map(|row| curve([-1, 0, 1, 2].map(|column| self.values.at(x + column, z + row)), u)), v)
    }
}

/// A rectangle on the ground, with axes of its own.
struct Frame {
    outline: Rectangle,
    turn: (f64, f64),
}

impl Frame {
    fn new(outline: Rectangle) -> Self {
        Self { turn: libm::sincos(outline.rotation.to_radians()), outline }
    }

    /// For each crossing of some columns and rows, how far across the rectangle it is from its top left.
    fn across<'a>(&'a self, xs: &'a [f32], zs: &'a [f32]) -> impl Iterator<Item = [f64; 2]> + 'a {
        let (Rectangle { center, size, .. }, (sin, cos)) = (&self.outline, self.turn);
        zs.iter().flat_map(move |&z| {
            xs.iter().map(move |&x| {
                let (east, south) = (f64::from(x) - center.0[0], f64::from(z) - center.0[1]);
                [(east * cos - south * sin) / size[0] + 0.5, (east * sin + south * cos) / size[1] + 0.5]
            })
        })
    }
}

fn is_inside(across: &[f64; 2]) -> bool {
    across.iter().all(|at| (0.0..1.0).contains(at))
}

/// The ground that a turned rectangle covers.
pub(crate) fn bounds_of(outline: &Rectangle) -> Rect {
    let ((sin, cos), [width, depth]) = (libm::sincos(outline.rotation.to_radians()), outline.size);
    let half = [width * cos.abs() + depth * sin.abs(), width * sin.abs() + depth * cos.abs()].map(|side| side / 2.0);
    Rect {
        min: [0, 1].map(|axis| outline.center.0[axis] - half[axis]),
        max: [0, 1].map(|axis| outline.center.0[axis] + half[axis]),
    }
}

/// The files that a world's ground is made from, other than its `heightmap`.
#[derive(Default)]
pub(crate) struct Pictures {
    pictures: BTreeMap<(Role, AssetPath), Arc<Picture>>,
    pub textures: Textures,
}

impl Pictures {
    pub fn of(world: &World) -> Result<Self> {
        let (assets, mut all, mut pixels) = (world.document.assets(), Self::default(), 0);
        for asset in assets.iter().filter(|asset| matches!(asset.role, Role::Image(_) | Role::Stamp)) {
            let picture = Self::read(world, asset)?;
            pixels += picture.values.window.len();
            ensure!(
                pixels <= MAX_PIXELS,
                "{}: with {}, the images and stamps have more than {MAX_PIXELS} pixels, which is the limit",
                asset.key,
                asset.name.0
            );
            all.pictures.insert((asset.role, asset.name.clone()), picture);
        }
        Ok(Self { textures: Textures::of(world, &assets)?, ..all })
    }

    /// One image or stamp.
    pub fn read(world: &World, asset: &Asset) -> Result<Arc<Picture>> {
        world.assets().load(asset, |path, hash| match asset.role {
            Role::Image(channel) => Picture::of_image(path, hash, channel),
            _ => Picture::of_stamp(path, hash),
        })
    }

    /// What is amiss with the image of a mask, in a world with these bounds.
    pub fn complaint(&self, image: &Image, bounds: Rect) -> Option<&'static str> {
        let is_outside = !bounds_of(&image.outline()).touches(bounds);
        let outside = is_outside.then_some("lies outside the world, so the mask is empty");
        self.get(image.role(), &image.path)?.complaint().or(outside)
    }

    /// Only those of one entry, so that it keeps no other alive.
    pub fn for_layer(&self, layer: &Layer) -> Self {
        let held = |(role, name): (Role, &AssetPath)| Some(((role, name.clone()), self.get(role, name)?.clone()));
        Self { pictures: layer.files().filter_map(held).collect(), textures: Textures::default() }
    }

    fn get(&self, role: Role, name: &AssetPath) -> Option<&Arc<Picture>> {
        self.pictures.get(&(role, name.clone()))
    }

    pub fn hash_of(&self, image: &Image) -> Option<u64> {
        self.get(image.role(), &image.path).map(|picture| picture.hash)
    }

    pub fn hashes(&self) -> impl Iterator<Item = u64> {
        self.pictures.values().map(|picture| picture.hash)
    }

    /// Multiplies the weights at the crossings of some columns and rows by a mask's image.
    pub fn mask(&self, image: &Image, xs: &[f32], zs: &[f32], weights: &mut [f32]) {
        let Some(picture) = self.get(image.role(), &image.path) else { return weights.fill(0.0) };
        for (weight, across) in weights.iter_mut().zip(Frame::new(image.outline()).across(xs, zs)) {
            *weight *= if *weight > 0.0 && is_inside(&across) { picture.coverage(across) } else { 0.0 };
        }
    }

    /// Calls `visit` with the number of each crossing that an opaque pixel lies on, and its grey level.
    pub fn pixels(&self, image: &Image, xs: &[f32], zs: &[f32], mut visit: impl FnMut(usize, f32)) {
        let Some(picture) = self.get(image.role(), &image.path) else { return };
        for (index, across) in Frame::new(image.outline()).across(xs, zs).enumerate().filter(|(_, at)| is_inside(at)) {
            picture.pixel(across).into_iter().for_each(|level| visit(index, level));
        }
    }

    /// A stamp's height at each crossing. Their `weights` are multiplied by its fade.
    pub fn stamp(&self, stamp: &Stamp, xs: &[f32], zs: &[f32], weights: &mut [f32]) -> Vec<f32> {
        let Some(picture) = self.get(Role::Stamp, &stamp.path) else {
            weights.fill(0.0);
            return weights.to_vec();
        };
        let usual = (!picture.is_in_metres).then_some([0.0, stamp.size[0].min(stamp.size[1]) / 4.0]);
        let ([from, to], range) = (picture.ends, stamp.height_range.or(usual).map(|range| range.map(|v| v as f32)));
        let in_metres =
            |value: f32| range.map_or(value, |[low, high]| lerp(low, high, (value - from) / larger(to - from, 1e-6)));
        let height = |(weight, across): (&mut f32, [f64; 2])| {
            let inward = [0, 1].map(|axis| 1.0 - (2.0 * across[axis] - 1.0).abs());
            let is_on = (0..2).all(|axis| inward[axis] * picture.size()[axis] as f64 > -2.0 * ON_SAMPLE);
            let [a, b] =
                inward.map(|inward| if stamp.falloff > 0.0 { ease((inward / stamp.falloff) as f32) } else { 1.0 });
            *weight *= if is_on { smaller(a * b, 1.0) } else { 0.0 };
            if *weight > 0.0 { in_metres(picture.smooth(across)) } else { 0.0 }
        };
        weights.iter_mut().zip(Frame::new(stamp.outline()).across(xs, zs)).map(height).collect()
    }
}
