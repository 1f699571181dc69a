//! The mask band that GDAL keeps inside a TIFF: an image of one bit a pixel, which the decoder has no colour type for.

use std::io::{Read, SeekFrom};

use anyhow::{Result, ensure};
use tiff::decoder::Decoder;
use tiff::tags::Tag;

use super::{explained, subfiles};
use crate::formats::elevation::foreign::Foreign;
use crate::formats::elevation::raster::{Raster, Source};

/// The `NewSubfileType` of a mask at full size.
pub(super) const MASK: u32 = 4;
const UNCOMPRESSED: u32 = 1;
const DEFLATE: [u32; 2] = [8, 32946];

/// Marks as missing what the file's mask, if it has one, leaves out.
pub(super) fn apply(decoder: &mut Decoder<impl Source>, raster: &mut Raster) -> Result<()> {
    let Some(&(index, _)) = subfiles(decoder).iter().find(|(_, kind)| *kind == MASK) else { return Ok(()) };
    explained(decoder.seek_to_image(index))?;
    let ([columns, rows], (wide, high)) = (raster.size, decoder.chunk_dimensions());
    let (wide, high, bits) =
        (wide as usize, high as usize, decoder.get_tag_u32(Tag::BitsPerSample).unwrap_or(1) as usize);
    let compression = decoder.get_tag_u32(Tag::Compression).unwrap_or(UNCOMPRESSED);
    let is_plain = (compression == UNCOMPRESSED || DEFLATE.contains(&compression))
        && matches!(bits, 1 | 8)
        && wide > 0
        && high > 0;
    ensure!(is_plain, Foreign("its mask is of an unsupported kind".into()));
    let mut list =
        |tiled, striped| explained(decoder.get_tag_u64_vec(tiled).or_else(|_| decoder.get_tag_u64_vec(striped)));
    let (offsets, lengths) =
        (list(Tag::TileOffsets, Tag::StripOffsets)?, list(Tag::TileByteCounts, Tag::StripByteCounts)?);
    let (row_bytes, across) = ((wide * bits).div_ceil(8), columns.div_ceil(wide));
    for (chunk, (offset, length)) in offsets.into_iter().zip(lengths).enumerate().take(across * rows.div_ceil(high)) {
        let (left, top, file) = (chunk % across * wide, chunk / across * high, decoder.inner());
        file.seek(SeekFrom::Start(offset))?;
        let (mut stored, mut bytes, wanted) = (file.take(length), Vec::new(), row_bytes * high.min(rows - top));
        let unpacked: &mut dyn Read = if compression == UNCOMPRESSED || length == 0 {
            &mut stored
        } else {
            &mut flate2::bufread::ZlibDecoder::new(stored)
        };
        ensure!(
            unpacked.take(wanted as u64).read_to_end(&mut bytes).is_ok_and(|count| count == wanted || length == 0),
            "its mask is damaged"
        );
        for (z, x) in (0..high.min(rows - top)).flat_map(|z| (0..wide.min(columns - left)).map(move |x| (z, x))) {
            let byte = bytes.get(z * row_bytes + x * bits / 8).copied().unwrap_or(0);
            if byte & if bits == 1 { 0x80 >> (x % 8) } else { 0xff } == 0 {
                raster.values[(top + z) * columns + left + x] = f32::NAN;
            }
        }
    }
    Ok(())
}
