//! OpenEXR.

use std::io::{Seek, Write};

use anyhow::{Context, Result, ensure};
use exr::block::reader::ChunksReader;
use exr::block::writer::ChunksWriter;
use exr::block::{UncompressedBlock, enumerate_ordered_header_block_indices};
use exr::meta::attribute::{AttributeValue, ChannelDescription, LineOrder, SampleType, Text};
use exr::meta::header::Header;
use exr::meta::{BlockDescription, MetaData};
use exr::prelude::{Compression, f16};
use rayon::prelude::*;

use super::layout::{Layout, Rows, SIGNATURE};
use super::raster::{Raster, Source, checked_size};

/// Writes metres to R, G and B alike, because Godot cannot read a grey EXR.
pub(super) fn write(out: &mut (impl Write + Seek), layout: &Layout, rows: Rows) -> Result<()> {
    let [columns, row_count] = layout.size;
    let channels = ["B", "G", "R"].map(|name| ChannelDescription::new(name, SampleType::F32, true));
    let mut header = Header::new("".into(), (columns, row_count), channels.into_iter().collect()).with_encoding(
        Compression::ZIP16,
        BlockDescription::ScanLines,
        LineOrder::Increasing,
    );
    header.own_attributes.layer_name = None;
    let note = Text::from(serde_json::to_string(layout)?.as_str());
    header.own_attributes.other.insert(SIGNATURE.into(), AttributeValue::Text(note));
    let mut supplied = Ok(());
    let written = exr::block::write(out, [header].into_iter().collect(), true, |meta, writer| {
        let indices: Vec<_> = enumerate_ordered_header_block_indices(&meta.headers).collect();
        for batch in indices.chunks(4 * rayon::current_num_threads()) {
            let mut blocks = Vec::new();
            for &(_, index) in batch {
                let mut heights = vec![0.0; index.pixel_size.area()];
                supplied = heights.chunks_mut(columns).try_for_each(&mut *rows);
                if supplied.is_err() {
                    return Err(exr::error::Error::Aborted);
                }
                let tripled = heights.chunks(columns).map(|row| bytemuck::cast_slice::<f32, u8>(row).repeat(3));
                blocks.push(UncompressedBlock { index, data: tripled.collect::<Vec<_>>().concat() });
            }
            let chunks: Vec<_> = blocks.into_par_iter().map(|block| block.compress_to_chunk(&meta.headers)).collect();
            batch.iter().zip(chunks).try_for_each(|(&(order, _), chunk)| writer.write_chunk(order, chunk?))?;
        }
        Ok(())
    });
    supplied.and(written.map_err(Into::into))
}

pub(super) fn read(file: &mut dyn Source, length: u64) -> Result<Raster> {
    const DAMAGED: &str = "the EXR is damaged, cut short or of an unsupported kind";
    let reader = exr::block::read(file, false).context(DAMAGED)?;
    let meta: MetaData = reader.meta_data().clone();
    let header = meta.headers.first().context(DAMAGED)?;
    let size = checked_size(header.layer_size.width() as u64, header.layer_size.height() as u64, length)?;
    let channels = &header.channels.list;
    let named = |name: &str| channels.iter().position(|channel| channel.name.eq_case_insensitive(name));
    // In a layered file, names are like `height.R`.
    let rank = |&index: &usize| {
        let name = channels[index].name.to_string().to_ascii_lowercase();
        let part = name.rsplit('.').next().unwrap_or_default();
        (
            matches!(part, "a" | "alpha"),
            !["height", "elev", "disp"].iter().any(|word| name.contains(word)),
            !matches!(part, "y" | "r"),
        )
    };
    let wanted =
        ["Y", "R", "height", "Z"].into_iter().find_map(named).or((0..channels.len()).min_by_key(rank)).unwrap_or(0);
    let sample_type = channels.get(wanted).context(DAMAGED)?.sample_type;
    let block_bytes = header.max_block_pixel_size().area().saturating_mul(header.channels.bytes_per_pixel);
    ensure!(block_bytes <= 1 << 28, DAMAGED);

    let mut values = vec![0.0; size[0] * size[1]];
    let mut filled = 0;
    let chunks = reader.filter_chunks(false, |_, _, block| block.layer == 0 && block.level.x() + block.level.y() == 0);
    for block in chunks.context(DAMAGED)?.sequential_decompressor(false) {
        let block = block.context(DAMAGED)?;
        for line in block.lines(&header.channels).filter(|line| line.location.channel == wanted) {
            let start = line.location.position.y() * size[0] + line.location.position.x();
            let row = values.get_mut(start..start + line.location.sample_count).context(DAMAGED)?;
            for (value, bytes) in row.iter_mut().zip(line.value.chunks_exact(sample_type.bytes_per_sample())) {
                *value = match sample_type {
                    SampleType::F16 => f16::from_bits(bytemuck::pod_read_unaligned(bytes)).to_f32(),
                    SampleType::F32 => bytemuck::pod_read_unaligned(bytes),
                    SampleType::U32 => bytemuck::pod_read_unaligned::<u32>(bytes) as f32,
                };
            }
            filled += row.len();
        }
    }
    ensure!(filled == values.len(), DAMAGED);
    let layout = match header.own_attributes.other.get(&Text::from(SIGNATURE)) {
        Some(AttributeValue::Text(note)) => Layout::from_note(&note.to_string(), size),
        _ => None,
    };
    let (to_metres, cell_size) = layout.map(|layout| ([1.0, 0.0], layout.cell_size)).unzip();
    Ok(Raster { size, values, to_metres, cell_size, ..Raster::default() })
}
