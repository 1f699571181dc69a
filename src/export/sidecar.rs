//! The small world file beside a headerless export, which gives its size and scale.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use crate::World;
use crate::formats::elevation::Layout;
use crate::guard::Guard;
use crate::world::{AssetPaths, ByteOrder, Document, Heightmap, read_text, sidecar_of};

const HEAD: &str = "// Exported by Ridgeline.";

/// The text of the sidecar of `raw`, if it began as one of ours.
fn read(raw: &Path) -> Option<String> {
    let sidecar = Some(sidecar_of(raw)).filter(|sidecar| sidecar.is_file())?;
    read_text(&sidecar).ok().filter(|text| text.contains(HEAD))
}

/// Fails if the sidecar of `raw` may not be written.
pub(super) fn admit(raw: &Path, guard: &Guard) -> Result<()> {
    guard.admit(&sidecar_of(raw), read(raw).is_some())
}

/// Writes a world whose `heightmap` reads `raw` back at its true scale.
pub(super) fn write(raw: &Path, layout: &Layout, is_quantised: bool, guard: &Guard) -> Result<()> {
    let heightmap = Heightmap {
        path: AssetPaths::one(raw.file_name().unwrap_or_default().to_string_lossy()),
        cell_size: Some(layout.cell_size[0]),
        cell_aspect: layout.cell_size[1] / layout.cell_size[0],
        height_range: Some(layout.height_range).filter(|_| is_quantised),
        size: Some(layout.size.map(|samples| samples as u32)),
        byte_order: Some(ByteOrder::Little),
        ..Heightmap::default()
    };
    let world = World { document: Document { heightmap: Some(heightmap), ..Document::default() }, ..World::default() };
    let text = format!("{HEAD} This gives the size and scale of the file beside it.\n{}", world.to_text(None)?);
    guard.write_with(&sidecar_of(raw), read(raw).is_some(), |file| Ok(file.write_all(text.as_bytes())?))
}

/// Whether `raw` has a sidecar of ours, for a file of its length.
pub(super) fn describes(raw: &Path) -> bool {
    let size = read(raw).and_then(|text| World::parse(&text).ok()?.document.heightmap?.size);
    let samples = size.map(|[columns, rows]| u64::from(columns) * u64::from(rows));
    samples.zip(raw.metadata().ok()).is_some_and(|(samples, file)| [2 * samples, 4 * samples].contains(&file.len()))
}
