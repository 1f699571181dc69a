//! Imported elevation: the world's grid that suits a file, and the file's heights on any grid.

use std::sync::{Arc, Mutex, Weak};

use anyhow::{Context, Result, ensure};

use crate::formats::elevation::{self, Elevation, Placement, Survey};
use crate::foundation::lock;
use crate::terrain::Terrain;
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Rect, Window};
use crate::world::{Document, MAX_CELLS, MAX_SEGMENTS, World};

/// A larger file becomes several tiles of at most this many cells a side.
const TILE_CELLS: f64 = 4096.0;
/// A position this close to a sample, in cells, is on it. That keeps a file exact on its own grid.
const ON_SAMPLE: f64 = 1e-6;

/// An elevation file, centred on the origin.
pub(crate) struct Imported {
    pub(super) file: Survey,
    name: String,
}

impl Imported {
    /// The world's `heightmap`, if it has one. A file that a live terrain holds is not read again unless it changed.
    pub fn of(world: &World) -> Result<Option<Arc<Self>>> {
        static LAST: Mutex<(String, Weak<Imported>)> = Mutex::new((String::new(), Weak::new()));
        let Some(heightmap) = &world.document.heightmap else { return Ok(None) };
        let stated_size =
            world.document.tile_size.map(|size| world.document.tile_counts().map(|count| size * f64::from(count)));
        let (paths, hints) = (world.assets().elevation_files(), heightmap.hints(stated_size));
        let key = format!("{paths:?} {:?} {hints:?}", world.assets().heightmap_hashes());
        if let Some(held) = Some(lock(&LAST)).filter(|last| last.0 == key).and_then(|last| last.1.upgrade()) {
            return Ok(Some(held));
        }
        let name = match &paths[..] {
            [path] => path.file_name().unwrap_or_default().display().to_string(),
            _ => "heightmap".into(),
        };
        let imported = Arc::new(Self { file: elevation::open(&paths, &hints).context("heightmap")?, name });
        *lock(&LAST) = (key, Arc::downgrade(&imported));
        Ok(Some(imported))
    }

    pub fn is_windowed(&self) -> bool {
        self.file.is_windowed()
    }

    /// Metres from the first sample to the last, along x and z.
    fn extent(&self) -> [f64; 2] {
        [0, 1].map(|axis| (self.file.size[axis] - 1) as f64 * self.file.cell_size[axis])
    }

    /// The world's grid, with whatever the document leaves out taken from the file.
    pub fn lattice(&self, document: &Document) -> Result<Lattice> {
        let (extent, cell) = (self.extent(), self.file.cell_size[0].min(self.file.cell_size[1]));
        let is_tiled = document.tiles.is_some() || document.grid.is_some();
        let counts = document.tile_counts().map(f64::from);
        let fitting = (extent[0] / counts[0]).max(extent[1] / counts[1]);
        let mut resolved = document.clone();
        let (tile_size, segments) = match (document.tile_size, document.segments) {
            (None, None) if !is_tiled => {
                let cell = cell / document.heightmap.as_ref().map_or(1.0, |heightmap| heightmap.subdivide.into());
                let cells = extent.map(|metres| (metres / cell).round());
                let segments = cells[0].max(cells[1]).min(TILE_CELLS);
                ensure!(
                    cells[0].max(cells[1]) <= MAX_CELLS.into(),
                    "heightmap: square cells of {cell} m would be more than {MAX_CELLS} a side; set segments"
                );
                resolved.tiles = Some(cells.map(|cells| (cells / segments).ceil() as u32));
                (segments * cell, segments as u32)
            }
            (tile_size, segments) => {
                let tile_size = tile_size.unwrap_or(fitting);
                let most = MAX_SEGMENTS.min(MAX_CELLS / counts[0].max(counts[1]) as u32);
                (tile_size, segments.unwrap_or(((tile_size / cell).round() as u32).clamp(1, most)))
            }
        };
        let mut lattice = Lattice::new(&Document { tile_size: Some(tile_size), segments: Some(segments), ..resolved });
        // A world as large as the file takes its shape too.
        if !is_tiled && document.tile_size.is_none_or(|size| (size / fitting - 1.0).abs() < 1e-9) {
            lattice.cells = extent.map(|metres| ((metres / lattice.spacing(0)).round() as i32).max(1));
        }
        Ok(lattice)
    }

    /// What was assumed about the file, and how it sits in the world.
    pub fn warnings(&self, lattice: &Lattice) -> Vec<String> {
        let own = self
            .file
            .warnings()
            .into_iter()
            .chain(self.file.fault().map(|why| format!("a part could not be read: {why}")));
        let mut warnings: Vec<_> = own.map(|warning| format!("{}: {warning}", self.name)).collect();
        let ([width, depth], [world_width, world_depth]) = (self.extent(), lattice.bounds().size());
        if (width - world_width).abs().max((depth - world_depth).abs()) > lattice.spacing(0) {
            warnings.push(format!(
                "heightmap: it covers {width:.0} × {depth:.0} m, centred in a world of {world_width:.0} × \
                 {world_depth:.0} m; heightmap.cellSize or tileSize changes that"
            ));
        }
        warnings
    }

    /// Adds the file's heights to a field, by Catmull-Rom interpolation. Past the file, its edge carries on level.
    pub fn add_to(&self, lattice: &Lattice, field: &mut Field) {
        let window = field.window;
        let (columns, along) = self.taps(lattice, 0, window);
        let reach = lattice.spacing(window.level) / self.file.cell_size[0].max(self.file.cell_size[1]);
        field.in_bands(window, 32, |band, values| {
            let (rows, down) = self.taps(lattice, 1, band);
            let source = self.file.heights([&columns, &rows], reach);
            let blended =
                |row: &[f32]| along.iter().map(|taps| taps.blend(taps.indices.map(|index| row[index]))).collect();
            let rows: Vec<Vec<f32>> = source.chunks_exact(columns.len()).map(blended).collect();
            for (taps, out) in down.iter().zip(values.chunks_exact_mut(window.width)) {
                let [a, b, c, d] = taps.indices.map(|index| &rows[index][..out.len()]);
                out.iter_mut().enumerate().for_each(|(x, height)| *height += taps.blend([a[x], b[x], c[x], d[x]]));
            }
        });
    }

    /// The file's column or row at a position in the world.
    fn index(&self, lattice: &Lattice, axis: usize, position: f64) -> f64 {
        // Square cells rarely divide both sides of a file in degrees; a stretch of under a cell makes the edges meet.
        let (own, world) = (self.extent()[axis], lattice.bounds().size()[axis]);
        let extent = if (own - world).abs() <= lattice.spacing(0) * 0.5 { world } else { own };
        (position / extent + 0.5) * (self.file.size[axis] - 1) as f64
    }

    /// The file's lines that a window reads, and the taps of each of its own, as indices among those.
    fn taps(&self, lattice: &Lattice, axis: usize, window: Window) -> (Vec<usize>, Vec<Taps>) {
        let at = |position| Taps::new(self.index(lattice, axis, position), self.file.size[axis] - 1);
        let mut taps: Vec<Taps> = lattice.lines(axis, window).map(at).collect();
        let mut lines: Vec<usize> = taps.iter().flat_map(|taps| taps.indices).collect();
        lines.sort_unstable();
        lines.dedup();
        taps.iter_mut()
            .flat_map(|taps| &mut taps.indices)
            .for_each(|index| *index = lines.partition_point(|line| line < index));
        (lines, taps)
    }
}

/// Four neighbouring samples along one axis, and their weights at a place between the middle two.
struct Taps {
    indices: [usize; 4],
    weights: [f32; 4],
}

impl Taps {
    fn new(index: f64, last: usize) -> Self {
        let index =
            if (index - index.round()).abs() < ON_SAMPLE { index.round() } else { index }.clamp(0.0, last as f64);
        let (cell, t) = (index as usize, index.fract());
        let [mut before, mut here, mut next, mut after] = [
            t * (t * (2.0 - t) - 1.0),
            t * t * (3.0 * t - 5.0) + 2.0,
            t * (t * (4.0 - 3.0 * t) + 1.0),
            t * t * (t - 1.0),
        ];
        // A sample past the edge continues the slope there, so that a ramp stays straight to its end.
        if cell == 0 {
            (before, here, next) = (0.0, here + 2.0 * before, next - before);
        }
        if cell + 2 > last {
            (here, next, after) = (here - after, next + 2.0 * after, 0.0);
        }
        let indices = if t == 0.0 {
            [cell; 4]
        } else {
            [cell.saturating_sub(1), cell, cell + 1, cell + 2].map(|index| index.min(last))
        };
        Self { indices, weights: [before, here, next, after].map(|weight| (weight / 2.0) as f32) }
    }

    /// Works on differences, so that level ground stays exactly level.
    #[inline(always)]
    fn blend(&self, [before, here, next, after]: [f32; 4]) -> f32 {
        here + (self.weights[0] * (before - here) + self.weights[2] * (next - here) + self.weights[3] * (after - here))
    }
}

impl Terrain {
    /// The elevation file, if the world's heights and grid come from it and from nothing else.
    pub(crate) fn bare_elevation(&self) -> Option<&Elevation> {
        let d = self.document();
        let own_grid = d.tile_size.is_none()
            && d.segments.is_none()
            && d.tiles.is_none()
            && d.grid.is_none()
            && d.heightmap.as_ref().is_some_and(|heightmap| heightmap.subdivide == 1);
        let untouched =
            d.terrain.is_none() && d.hydrology.is_none() && d.layers.len() + d.edits.len() + d.roads.len() == 0;
        self.ground.base.imported.as_ref().filter(|_| own_grid && untouched)?.file.whole()
    }

    /// Fails if a part of the elevation that has been asked for could not be read.
    pub(crate) fn check_elevation(&self) -> Result<()> {
        let fault = self.ground.base.imported.as_ref().and_then(|imported| imported.file.fault());
        fault.map_or(Ok(()), |why| Err(anyhow::anyhow!("heightmap: cannot read the elevation: {why}")))
    }

    /// Where on the map a grid lies that has `size` samples over a rectangle, if the elevation file says.
    pub(crate) fn placement(&self, rect: Rect, size: [usize; 2]) -> Option<Placement> {
        let imported = self.ground.base.imported.as_ref()?;
        let place = imported.file.place.as_ref()?;
        let [first, last] =
            [rect.min, rect.max].map(|at| [0, 1].map(|axis| imported.index(self.lattice(), axis, at[axis])));
        let step = [0, 1].map(|axis| place.step[axis] * (last[axis] - first[axis]) / (size[axis] - 1) as f64);
        Some(Placement { origin: place.at(first), step, system: place.system.clone() })
    }

    /// The latitude and longitude of a place, where they are known.
    #[cfg(any(test, feature = "viewer"))]
    pub(crate) fn on_globe(&self, x: f64, z: f64) -> Option<[f64; 2]> {
        self.placement(Rect { min: [x, z], max: [x, z] }, [2, 2])?.on_globe([0.0; 2])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn surface(x: f64, z: f64) -> f32 {
        (0.002 * x * x + 0.3 * x - 0.11 * z + 40.0) as f32
    }

    /// A 41×13 file with 5 m cells.
    fn terrain(keys: &str, heightmap_keys: &str) -> Terrain {
        let folder = tempfile::tempdir().unwrap();
        let heights = (0..41 * 13).map(|i| surface(f64::from(i % 41 - 20) * 5.0, f64::from(i / 41 - 6) * 5.0));
        std::fs::write(folder.path().join("a.f32"), heights.flat_map(f32::to_le_bytes).collect::<Vec<_>>()).unwrap();
        let text = format!("{{ {keys} heightmap: {{ path: 'a.f32', size: [41, 13], {heightmap_keys} }} }}");
        Terrain::build(&World::from_text(&text, &folder.path().join("a.json")).unwrap()).unwrap()
    }

    #[test]
    fn a_file_is_exact_on_its_own_grid_and_keeps_its_shape() {
        let terrain = terrain("", "cellSize: 5");
        let grid = terrain.bake(terrain.bounds()).unwrap();
        assert_eq!((grid.columns, grid.rows, grid.spacing, grid.origin), (41, 13, 5.0, [-100.0, -30.0]));
        assert_eq!(grid.heights, terrain.bare_elevation().unwrap().heights);
    }

    #[test]
    fn upsampling_follows_a_curve_where_straight_lines_would_cut_it() {
        let terrain = terrain("segments: 400,", "cellSize: 5");
        assert_eq!(terrain.lattice().cells, [400, 120]);
        for (x, z) in [(-92.5, -29.0), (2.5, 1.5), (61.0, 28.5)] {
            assert!((terrain.height_at(x, z) - surface(x, z)).abs() < 1e-4, "at {x}, {z}");
        }
    }

    #[test]
    fn a_file_without_a_scale_fits_the_world_and_one_with_a_scale_keeps_it() {
        assert_eq!(terrain("tileSize: 1000,", "").bounds().size(), [1000.0, 300.0]);
        let centred = terrain("tileSize: 1000,", "cellSize: 5");
        assert_eq!((centred.bounds().size(), centred.height_at(50.0, 10.0)), ([1000.0; 2], surface(50.0, 10.0)));
        assert!(centred.warnings().iter().any(|warning| warning.contains("covers 200 × 60 m")));
        assert_eq!(terrain("", "cellSize: 5, cellAspect: 2").lattice().cells, [40, 24]);
    }

    #[test]
    fn a_large_file_becomes_tiles_of_which_the_last_is_partial() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.f32"), [7f32.to_le_bytes(); 5001 * 3].as_flattened()).unwrap();
        let build = |tile: u32| {
            let text = format!(
                "{{heightmap: {{path: 'a.f32', size: [5001, 3], cellSize: 2}}, edits: [{{type: 'talus', tile: {tile}}}]}}"
            );
            Terrain::build(&World::from_text(&text, &folder.path().join("a.json")).unwrap())
        };
        let terrain = build(1).unwrap();
        assert_eq!(terrain.lattice().tile_window(1), Window { x: 4096, z: 0, width: 905, height: 3, level: 0 });
        assert_eq!((terrain.bounds().size(), terrain.height_at(4999.0, 1.0)), ([10_000.0, 4.0], 7.0));
        assert!(build(2).is_err_and(|error| error.to_string().contains("edits[0].tile: there is no tile 2")));
    }

    #[test]
    fn cells_and_limits_are_those_of_the_tiles_that_a_file_brings() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.f32"), [7f32.to_le_bytes(); 5001 * 3].as_flattened()).unwrap();
        let build = |cell: u32, keys: &str| {
            let text = format!("{{ heightmap: {{ path: 'a.f32', size: [5001, 3], cellSize: {cell} }}, {keys} }}");
            Terrain::build(&World::from_text(&text, &folder.path().join("a.json")).unwrap())
        };
        let terrain = build(2, "markers: [{ cell: [0, 0] }, { cell: [1, 0] }]").unwrap();
        let place = |index: usize| terrain.lattice().marker_position(&terrain.document().markers[index]).0;
        assert_eq!([place(0), place(1)], [[-904.0, 0.0], [4096.0, 0.0]]);
        let refusal = |cell, keys| build(cell, keys).unwrap_err().to_string();
        assert!(refusal(2, "markers: [{ cell: [2, 0] }]").contains("expected [0, 0] to [1, 0]"));
        assert!(refusal(200, "objects: [{ spacing: 0.2 }]").starts_with("objects[0].spacing: this makes up to"));
    }

    #[test]
    fn noise_and_elevation_add() {
        let noise = crate::tests::terrain("{tileSize: 200, segments: 40, terrain: {}}").height_at(15.0, 5.0);
        assert_eq!(terrain("terrain: {},", "cellSize: 5").height_at(15.0, 5.0), noise + surface(15.0, 5.0));
    }
}
