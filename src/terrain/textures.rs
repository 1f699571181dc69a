//! The user's textures of the ground, each brought to the one convention that the window and the exports use.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use image::RgbaImage;
use image::imageops::{FilterType, resize, tile};
use rayon::prelude::*;

use crate::formats::bitmap::{self, TEXTURE_SIDE, Texture};
use crate::world::{Asset, AssetPath, Green, GroundImages, Role, TextureKind, World};

/// The most copies of an image along a side of the square that is made of it.
const MOST_COPIES: u32 = 8;

/// Engines repeat a texture over squares, so an image of another shape is repeated to fill one.
pub(crate) struct Square {
    texture: Arc<Texture>,
    /// The copies of the image across it.
    columns: u32,
}

impl Square {
    fn open(path: &Path, hash: u64, kind: TextureKind) -> Result<Self> {
        let image = bitmap::open(path)?;
        let image = if kind == TextureKind::Color { bitmap::in_srgb(image) } else { image };
        let mut pixels = Texture::new(image, hash).pixels;
        for pixel in pixels.pixels_mut() {
            let [r, g, b, _] = pixel.0;
            pixel.0 = match kind {
                TextureKind::Color | TextureKind::Normal(Green::Up) => [r, g, b, 255],
                TextureKind::Normal(Green::Down) => [r, !g, b, 255],
                TextureKind::Roughness(channel) => [pixel[channel as usize], pixel[channel as usize], 0, 255],
            };
        }
        let (width, height) = pixels.dimensions();
        let stretch = |[columns, rows]: &[u32; 2]| {
            (100.0 * (f64::from(columns * width) / f64::from(rows * height)).ln().abs()) as u32 / 4
        };
        let counts = (1..=MOST_COPIES).flat_map(|columns| (1..=MOST_COPIES).map(move |rows| [columns, rows]));
        let [columns, rows] = counts.min_by_key(stretch).unwrap_or([1, 1]);
        if columns != rows {
            let [wide, high] = [(width, columns), (height, rows)].map(|(side, copies)| side.min(TEXTURE_SIDE / copies));
            let copy = resize(&pixels, wide, high, FilterType::Triangle);
            pixels = RgbaImage::new(wide * columns, high * rows);
            tile(&mut pixels, &copy);
        }
        Ok(Self { texture: Texture { pixels, hash }.into(), columns })
    }
}

/// One material's. A normal's green points up the image, and the roughness is in green.
pub(crate) struct OwnTextures<'a> {
    pub color: Option<&'a Arc<Texture>>,
    pub normal: Option<&'a Arc<Texture>>,
    pub roughness: Option<&'a Arc<Texture>>,
    /// The side of the square that they cover.
    pub metres: f64,
}

#[derive(Default)]
pub(crate) struct Textures(BTreeMap<(Role, AssetPath), Arc<Square>>);

impl Textures {
    pub(super) fn of(world: &World, assets: &[Asset]) -> Result<Self> {
        let read = |asset: &Asset| Some(Self::read(world, asset)?.map(|it| ((asset.role, asset.name.clone()), it)));
        let all: Vec<_> = assets.par_iter().filter_map(read).collect();
        all.into_iter().collect::<Result<_>>().map(Self)
    }

    /// `None` unless it is a texture.
    pub fn read(world: &World, asset: &Asset) -> Option<Result<Arc<Square>>> {
        let Role::Texture(kind) = asset.role else { return None };
        Some(world.assets().load(asset, |path, hash| Square::open(path, hash, kind)))
    }

    pub fn get(&self, images: &GroundImages) -> OwnTextures<'_> {
        let squares = images.files().map(|(kind, name)| self.0.get(&(Role::Texture(kind), name?.clone())));
        let columns = squares.iter().flatten().map(|square| square.columns).max().unwrap_or(1);
        let [color, normal, roughness] = squares.map(|square| square.map(|square| &square.texture));
        OwnTextures { color, normal, roughness, metres: images.size * f64::from(columns) }
    }

    pub fn hashes(&self) -> Vec<u64> {
        self.0.values().map(|square| square.texture.hash).collect()
    }
}
