//! The world's grid of samples, and rectangles of it in samples and in metres.

use crate::world::{Document, Marker, Point};

/// A rectangle of ground in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rect {
    /// The north-west corner, `[x, z]`.
    pub min: [f64; 2],
    /// The south-east corner, `[x, z]`.
    pub max: [f64; 2],
}

impl Rect {
    pub(crate) const EVERYWHERE: Self = Self { min: [-1e12; 2], max: [1e12; 2] };
    pub(crate) const NOWHERE: Self = Self { min: [1e12; 2], max: [-1e12; 2] };

    /// Everything within `reach` of any of `points`, along each axis.
    pub(crate) fn around(points: &[Point], reach: f64) -> Self {
        points.iter().fold(Self::NOWHERE, |rect, &Point(p)| rect.union(Self { min: p, max: p })).grow(reach)
    }

    /// From the first of some ascending columns and rows to the last.
    pub(crate) fn of_lines(xs: &[f32], zs: &[f32]) -> Self {
        let corner = |end: fn(&[f32]) -> Option<&f32>| Some([f64::from(*end(xs)?), f64::from(*end(zs)?)]);
        corner(<[f32]>::first).zip(corner(<[f32]>::last)).map_or(Self::NOWHERE, |(min, max)| Self { min, max })
    }

    /// The columns and rows under `part`, when this is cut into `count` along each side.
    pub(crate) fn squares_under(self, part: Self, count: usize) -> [std::ops::Range<usize>; 2] {
        [0, 1].map(|axis| {
            let square = |at: f64| (((at - self.min[axis]) / self.size()[axis] * count as f64) as usize).min(count - 1);
            square(part.min[axis])..square(part.max[axis]) + 1
        })
    }

    pub(crate) fn grow(self, by: f64) -> Self {
        Self { min: self.min.map(|v| v - by), max: self.max.map(|v| v + by) }
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: [0, 1].map(|a| self.min[a].min(other.min[a])), max: [0, 1].map(|a| self.max[a].max(other.max[a])) }
    }

    pub(crate) fn intersect(self, other: Self) -> Self {
        Self { min: [0, 1].map(|a| self.min[a].max(other.min[a])), max: [0, 1].map(|a| self.max[a].min(other.max[a])) }
    }

    pub(crate) fn is_empty(self) -> bool {
        !(self.min[0] <= self.max[0] && self.min[1] <= self.max[1])
    }

    pub(crate) fn touches(self, other: Self) -> bool {
        !self.intersect(other).is_empty()
    }

    /// Includes the north and west edges only, so that rectangles side by side share no point.
    pub(crate) fn contains(self, x: f64, z: f64) -> bool {
        x >= self.min[0] && x < self.max[0] && z >= self.min[1] && z < self.max[1]
    }

    pub(crate) fn size(self) -> [f64; 2] {
        [0, 1].map(|a| self.max[a] - self.min[a])
    }
}

/// A rectangle of samples. Level `l` has every `2^l`th line of the full grid, and `x` and `z` count those lines from
/// the world's north-west corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Window {
    pub x: i32,
    pub z: i32,
    pub width: usize,
    pub height: usize,
    pub level: u32,
}

impl Window {
    /// The samples from `first` up to but not including `end`.
    pub fn between(first: [i32; 2], end: [i32; 2], level: u32) -> Self {
        let [width, height] = [0, 1].map(|a| (end[a] - first[a]).max(0) as usize);
        Self { x: first[0], z: first[1], width, height, level }
    }

    pub fn first(self) -> [i32; 2] {
        [self.x, self.z]
    }

    pub fn end(self) -> [i32; 2] {
        [self.x + self.width as i32, self.z + self.height as i32]
    }

    pub fn len(self) -> usize {
        self.width * self.height
    }

    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    pub fn grow(self, by: i32) -> Self {
        Self::between(self.first().map(|v| v - by), self.end().map(|v| v + by), self.level)
    }

    pub fn intersect(self, other: Self) -> Self {
        let first = [0, 1].map(|a| self.first()[a].max(other.first()[a]));
        Self::between(first, [0, 1].map(|a| self.end()[a].min(other.end()[a])), self.level)
    }

    pub fn union(self, other: Self) -> Self {
        let first = [0, 1].map(|a| self.first()[a].min(other.first()[a]));
        Self::between(first, [0, 1].map(|a| self.end()[a].max(other.end()[a])), self.level)
    }

    /// The least window that holds all of this one but `part`, which lies within it.
    pub fn without(self, part: Self) -> Self {
        let (mut first, mut end) = (self.first(), self.end());
        for (axis, is_spanned) in [(0, part.height == self.height), (1, part.width == self.width)] {
            if is_spanned && !part.is_empty() && part.first()[axis] == first[axis] {
                first[axis] = part.end()[axis];
            } else if is_spanned && !part.is_empty() && part.end()[axis] == end[axis] {
                end[axis] = part.first()[axis];
            }
        }
        Self::between(first, end, self.level)
    }

    /// The samples of `self` nearest to `window`: their overlap, or two rows or columns of the edge that faces it.
    pub fn nearest_part(self, window: Self) -> Self {
        let first = [0, 1].map(|a| window.first()[a].min(self.end()[a] - 2).max(self.first()[a]));
        let end = [0, 1].map(|a| window.end()[a].max(self.first()[a] + 2).min(self.end()[a]));
        Self::between(first, end, self.level)
    }
}

/// Where the world's samples and tiles are.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub tile_size: f64,
    pub segments: u32,
    /// Columns and rows of tiles.
    pub tiles: [u32; 2],
    /// Grid cells west to east and north to south.
    pub cells: [i32; 2],
    /// Whether each tile has ground, by tile index.
    pub ground: Vec<bool>,
}

impl Lattice {
    pub fn new(document: &Document) -> Self {
        let (tiles, segments) = (document.tile_counts(), document.segments.unwrap_or(Document::DEFAULT_SEGMENTS));
        Self {
            tile_size: document.tile_size.unwrap_or(Document::DEFAULT_TILE_SIZE),
            segments,
            tiles,
            cells: tiles.map(|count| (count * segments) as i32),
            ground: (0..tiles[0] * tiles[1])
                .map(|index| document.has_ground(index % tiles[0], index / tiles[0]))
                .collect(),
        }
    }

    /// Metres between the samples of a level.
    pub fn spacing(&self, level: u32) -> f64 {
        self.tile_size / f64::from(self.segments) * (1u64 << level) as f64
    }

    /// The width under which a level loses things: its spacing, or 0 at full resolution.
    pub fn blur(&self, level: u32) -> f32 {
        if level == 0 { 0.0 } else { self.spacing(level) as f32 }
    }

    /// The position of a full-resolution grid line along an axis.
    pub fn line(&self, axis: usize, index: i64) -> f64 {
        (index as f64 - f64::from(self.cells[axis]) / 2.0) * self.spacing(0)
    }

    /// The fractional index, at `level`, of a position along an axis.
    #[inline]
    pub fn index(&self, axis: usize, position: f64, level: u32) -> f64 {
        (position / self.spacing(0) + f64::from(self.cells[axis]) / 2.0) / (1u64 << level) as f64
    }

    /// The place in a window's list of the sample nearest to a point.
    pub fn nearest(&self, window: Window, point: [f32; 2]) -> usize {
        let line = |axis: usize, size: usize| {
            let index = self.index(axis, point[axis].into(), window.level).round();
            ((index - f64::from(window.first()[axis])) as usize).min(size - 1)
        };
        line(1, window.height) * window.width + line(0, window.width)
    }

    /// The positions of a window's columns (axis 0) or rows (axis 1).
    pub fn lines(&self, axis: usize, window: Window) -> impl Iterator<Item = f64> {
        (window.first()[axis]..window.end()[axis]).map(move |index| self.line(axis, i64::from(index) << window.level))
    }

    /// The positions of a window's columns and of its rows.
    pub fn axes(&self, window: Window) -> [Vec<f32>; 2] {
        [0, 1].map(|axis| self.lines(axis, window).map(|position| position as f32).collect())
    }

    /// Every sample of a level. Its last row and column may lie past the world's edge.
    pub fn whole(&self, level: u32) -> Window {
        Window::between([0, 0], self.cells.map(|cells| ((cells - 1) >> level) + 2), level)
    }

    /// The finest level at which the whole world has at most `samples` samples.
    pub fn level_within(&self, samples: usize) -> u32 {
        (0..30).find(|&level| self.whole(level).len() <= samples).unwrap_or(30)
    }

    pub fn bounds(&self) -> Rect {
        self.rect(self.whole(0))
    }

    /// The world's longer side in metres.
    pub fn extent(&self) -> f64 {
        f64::from(self.cells[0].max(self.cells[1])) * self.spacing(0)
    }

    /// From a window's first sample to its last.
    pub fn rect(&self, window: Window) -> Rect {
        let at = |indices: [i32; 2]| [0, 1].map(|axis| self.line(axis, i64::from(indices[axis]) << window.level));
        Rect { min: at(window.first()), max: at(window.end().map(|end| end - 1)) }
    }

    /// The fewest of the world's samples that surround `rect`.
    pub fn covering(&self, rect: Rect, level: u32) -> Window {
        let index = |axis, position| self.index(axis, position, level).clamp(-2.0, 1e9);
        let first = [0, 1].map(|axis| index(axis, rect.min[axis]).floor() as i32);
        let end = [0, 1].map(|axis| index(axis, rect.max[axis]).ceil() as i32 + 1);
        Window::between(first, end, level).intersect(self.whole(level))
    }

    /// A tile's full-resolution samples, borders included.
    pub fn tile_window(&self, index: u32) -> Window {
        let first = [index % self.tiles[0], index / self.tiles[0]].map(|tile| (tile * self.segments) as i32);
        Window::between(first, first.map(|line| line + self.segments as i32 + 1), 0).intersect(self.whole(0))
    }

    /// Where a marker stands. A `cell` means the middle of as much of that tile as the world has.
    pub fn marker_position(&self, marker: &Marker) -> Point {
        let middle = |cell: [u32; 2], axis: usize| {
            if self.cells[axis] == (self.tiles[axis] * self.segments) as i32 {
                return (f64::from(cell[axis]) + 0.5 - f64::from(self.tiles[axis]) / 2.0) * self.tile_size;
            }
            let edge =
                |tile: u32| self.line(axis, (i64::from(tile) * i64::from(self.segments)).min(self.cells[axis].into()));
            (edge(cell[axis]) + edge(cell[axis] + 1)) / 2.0
        };
        marker.position.or(marker.cell.map(|cell| Point([0, 1].map(|axis| middle(cell, axis))))).unwrap_or_default()
    }

    /// The index of the tile at a place, or of the nearest one.
    pub fn tile_at(&self, x: f64, z: f64) -> u32 {
        let tile =
            |axis: usize, at| ((self.index(axis, at, 0) / f64::from(self.segments)) as u32).min(self.tiles[axis] - 1);
        tile(1, z) * self.tiles[0] + tile(0, x)
    }

    /// Whether there is ground at a place, or at the nearest place in the world. A hole's rim is ground.
    pub fn has_ground(&self, x: f64, z: f64) -> bool {
        let rim = self.spacing(0) * 1e-6;
        let on_ground = |(dx, dz): (f64, f64)| self.ground[self.tile_at(x + dx, z + dz) as usize];
        [(rim, rim), (-rim, rim), (rim, -rim), (-rim, -rim)].into_iter().any(on_ground)
    }

    /// The indices of the tiles that have ground, in order.
    pub fn ground_tiles(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.ground).filter_map(|(tile, &ground)| ground.then_some(tile))
    }

    pub fn has_holes(&self) -> bool {
        self.ground.contains(&false)
    }
}
