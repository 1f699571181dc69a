//! A large GeoTIFF that stays on disk, and gives the strips or tiles that are asked for.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::Result;
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::plane::Plane;
use super::{decoder_for, explained, geo_tags, mask, no_data, subfiles};
use crate::formats::elevation::raster::{Raster, checked_size};

/// Files that have fewer samples than this between them are simply read.
const LEAST_SAMPLES: usize = 1 << 24;
/// A strip or tile with more samples than this is no better than the whole.
const LARGEST_CHUNK: usize = 1 << 22;
/// The `NewSubfileType` of an overview.
const OVERVIEW: u32 = 1;

struct Level {
    /// Its place among the file's images.
    image: usize,
    plane: Plane,
    /// Decoders that are at that image and not in use.
    idle: Mutex<Vec<Decoder<BufReader<File>>>>,
}

pub(in crate::formats::elevation) struct Stored {
    path: PathBuf,
    /// The full image, and then its overviews.
    levels: Vec<Level>,
    most_idle: usize,
}

impl Stored {
    /// All that a file states but its values. `None` unless it is whole, plain and north up, and `count` such would be large.
    pub fn open(path: &Path, count: usize) -> Option<(Raster, Self)> {
        let (file, length) = (File::open(path).ok()?, path.metadata().ok()?.len());
        let mut decoder = decoder_for(BufReader::new(file), length).ok()?;
        let (tags, no_data) = (geo_tags(&mut decoder), no_data(&mut decoder));
        let plane = Plane::new(&mut decoder, no_data).ok()?;
        let size = checked_size(plane.size[0] as u64, plane.size[1] as u64, length).ok()?;
        let offsets =
            decoder.get_tag_u64_vec(Tag::TileOffsets).or_else(|_| decoder.get_tag_u64_vec(Tag::StripOffsets)).ok()?;
        let is_whole = offsets.iter().zip(&plane.lengths).all(|(offset, own)| offset.saturating_add(*own) <= length);
        let is_plain = !plane.is_rgb
            && !plane.is_deep_color
            && tags.pixel_scale.iter().take(2).filter(|&&step| step > 0.0).count() == 2;
        if size[0] * size[1] * count < LEAST_SAMPLES
            || plane.chunk[0] * plane.chunk[1] > LARGEST_CHUNK
            || !is_whole
            || !is_plain
        {
            return None;
        }
        let first = plane.lengths.iter().position(|&length| length > 0)?;
        let mut header = Raster { size, white: plane.read(&mut decoder, first).ok()?.1, ..Raster::default() };
        tags.apply_to(&mut header);
        let (others, mut levels) = (subfiles(&mut decoder), vec![Level { image: 0, plane, idle: Mutex::default() }]);
        for &(image, _) in others.iter().filter(|(_, kind)| *kind == OVERVIEW) {
            decoder.seek_to_image(image).ok()?;
            levels.push(Level { image, plane: Plane::new(&mut decoder, no_data).ok()?, idle: Mutex::default() });
        }
        let is_suited =
            header.place.is_some() && header.white != Some(255.0) && others.iter().all(|(_, kind)| *kind != mask::MASK);
        is_suited.then(|| (header, Self { path: path.into(), levels, most_idle: (64 / count).min(4) }))
    }

    /// The coarsest level that has a sample for each `stride` of the full image's.
    pub fn level_for(&self, stride: usize) -> usize {
        let columns = |level: &usize| self.levels[*level].plane.size[0];
        (0..self.levels.len())
            .filter(|level| (columns(level) + 1) * stride > columns(&0))
            .min_by_key(columns)
            .unwrap_or(0)
    }

    /// The columns and rows of a level, and of its chunks.
    pub fn shape(&self, level: usize) -> [[usize; 2]; 2] {
        [self.levels[level].plane.size, self.levels[level].plane.chunk]
    }

    /// The values of the chunk in a column and row of them.
    pub fn chunk(&self, level: usize, [column, row]: [usize; 2]) -> Result<Vec<f32>> {
        let Level { image, plane, idle } = &self.levels[level];
        let spare = idle.lock().ok().and_then(|mut idle| idle.pop());
        let mut decoder = match spare {
            Some(decoder) => decoder,
            None => {
                let mut decoder = decoder_for(BufReader::new(File::open(&self.path)?), self.path.metadata()?.len())?;
                explained(decoder.seek_to_image(*image))?;
                decoder
            }
        };
        let (values, _) = plane.read(&mut decoder, row * plane.chunks_across() + column)?;
        // Only a few are kept, or a large mosaic would have more files open than the system allows.
        if let Some(mut idle) = idle.lock().ok().filter(|idle| idle.len() < self.most_idle) {
            idle.push(decoder);
        }
        Ok(values)
    }
}
