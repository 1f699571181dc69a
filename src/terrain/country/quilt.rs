//! Lays out the country as squares of the world's own ground, each turned or flipped, and each chosen to carry on from
//! what lies beside it (the quilting of Efros and Freeman 2001, on heights).

use std::borrow::Borrow;
use std::ops::Range;

use crate::foundation::math::{ease, hash, larger, lerp};
use crate::terrain::grid::field::Field;
use crate::terrain::grid::lattice::{Lattice, Window};
use crate::terrain::masks::samples::every_sample;
use crate::terrain::noise::pattern::Pattern;

/// The plan is the coarsest level with at least this many cells across the world.
const PLAN_CELLS: i32 = 32;
/// A square's side, as a share of the world's.
const SIDE: f32 = 0.4;
/// Cells of the plan by which a square reaches into each neighbour.
const OVERLAP: i32 = 2;
/// Squares tried for each place.
const TRIES: usize = 96;
/// How much it counts that a square is as high as its district should be, against a good join.
const DISTRICT_WEIGHT: f32 = 0.6;
/// Cells of the plan by which the borders between squares wander, and the length of their bends.
const WANDER: f32 = 2.0;
const BEND: f64 = 5.0;
/// The least half width of a border, in cells of the plan.
const LEAST_BORDER: f32 = 0.3;

/// Where a square of the country is in the world. Along each axis, line `n` of the plan is `origin + sign * n`.
#[derive(Clone, Copy, Default)]
pub(super) struct Source {
    origin: [i32; 2],
    sign: [i32; 2],
    /// Whether the country's x is the world's z.
    pub transposed: bool,
}

/// One square's part in a grid of places.
pub(super) struct Share {
    pub source: Source,
    /// The columns and rows that it reaches.
    pub lines: [Range<usize>; 2],
    /// Its weight at each of their crossings. At any place the squares' weights add up to 1.
    pub weights: Vec<f32>,
}

impl Share {
    /// Its part of the window that it was made for.
    pub fn part_of(&self, window: Window) -> Window {
        let [columns, rows] = &self.lines;
        let (x, z) = (window.x + columns.start as i32, window.z + rows.start as i32);
        Window { x, z, width: columns.len(), height: rows.len(), ..window }
    }

    /// Adds its weighted `values` to a whole grid of `width` columns.
    pub fn add_to(&self, grid: &mut [f32], width: usize, values: &[f32]) {
        let [columns, rows] = self.lines.clone();
        let parts = self.weights.chunks_exact(columns.len()).zip(values.chunks_exact(columns.len()));
        for (row, (weights, values)) in rows.zip(parts) {
            let sums = grid[row * width..][columns.clone()].iter_mut();
            sums.zip(weights.iter().zip(values)).for_each(|(sum, (weight, value))| *sum += weight * value);
        }
    }
}

pub(super) struct Quilt {
    /// The plan's level.
    pub level: u32,
    /// The world's whole cells at that level.
    cells: [i32; 2],
    /// A square's side in those cells.
    side: i32,
    /// Each "sample" of this window is a square, counted from the world's north-west corner.
    squares: Window,
    sources: Vec<Source>,
    wander: [Pattern; 2],
    seed: u32,
}

impl Quilt {
    /// An empty quilt that reaches at least `widths` of the world past each edge.
    pub fn new(lattice: &Lattice, seed: u32, widths: i32) -> Self {
        let [x, z] = lattice.cells;
        // A long, thin world is folded to make its squares, or there would be too many.
        let across = x.min(z).max(x.max(z) / 4);
        let level = (across / PLAN_CELLS).max(1).ilog2();
        let (cells, side) =
            (lattice.cells.map(|cells| (cells >> level).max(1)), (((across >> level) as f32 * SIDE) as i32).max(6));
        let first = cells.map(|cells| -widths * (cells + 1) / side - 2);
        let squares = Window::between(first, [0, 1].map(|axis| cells[axis] / side + 1 - first[axis]), level);
        let wander = [0, 1].map(|axis| Pattern::new(seed, 940 + axis, BEND * lattice.spacing(level)));
        Self { level, cells, side, squares, sources: vec![Source::default(); squares.len()], wander, seed }
    }

    /// Cells of the plan past the world's edge over which the country is bent to meet it.
    fn hem(&self) -> i32 {
        self.side / 2
    }

    fn square(&self, index: usize) -> [i32; 2] {
        [self.squares.x + (index % self.squares.width) as i32, self.squares.z + (index / self.squares.width) as i32]
    }

    /// A square's samples, with its overlaps.
    fn window(&self, square: [i32; 2]) -> Window {
        let first = square.map(|at| at * self.side);
        Window::between(first, first.map(|line| line + self.side + 1), self.level).grow(OVERLAP)
    }

    /// The world's line, at `level`, that a source has at one of the country's. Past the world's edge it folds back.
    pub fn source_line(&self, source: Source, axis: usize, line: i32, level: u32) -> i32 {
        let finest = level.min(self.level);
        let last = self.cells[axis ^ usize::from(source.transposed)] << (self.level - finest);
        let line = (source.origin[axis] << (self.level - finest)) + source.sign[axis] * (line << (level - finest));
        (last - (line.rem_euclid(2 * last) - last).abs()) >> (level - finest)
    }

    /// A source's heights on a window of the country. `world` gives those of any window of the world.
    pub fn copy<F: Borrow<Field>>(&self, source: Source, window: Window, world: impl FnOnce(Window) -> F) -> Field {
        let [columns, rows] = [0, 1].map(|axis| -> Vec<i32> {
            let lines = window.first()[axis]..window.end()[axis];
            lines.map(|line| self.source_line(source, axis, line, window.level)).collect()
        });
        let lines = if source.transposed { [&rows, &columns] } else { [&columns, &rows] };
        let first = lines.map(|lines| lines.iter().fold(i32::MAX, |least, &line| least.min(line)));
        let end = lines.map(|lines| lines.iter().fold(0, |end, &line| end.max(line + 1)));
        let world = world(Window::between(first, end, window.level));
        let (world, mut values) = (world.borrow(), Vec::with_capacity(window.len()));
        for &row in &rows {
            let at = |&column: &i32| if source.transposed { world.at(row, column) } else { world.at(column, row) };
            values.extend(columns.iter().map(at));
        }
        Field { window, values }
    }

    fn whole(&self) -> Window {
        self.window(self.square(0)).union(self.window(self.square(self.squares.len() - 1)))
    }

    /// A plan with no squares, in which the world's edge falls away to a level `floor`.
    pub fn sink(&self, world: &Field, floor: f32) -> Field {
        let mut plan = Field::filled(self.whole(), floor);
        self.stitch(&mut plan, world);
        plan
    }

    /// Chooses every square, from the world's edge outward, and gives the plan: the heights of the whole country at
    /// [`Self::level`]. `world` has the world's at that level. A place that `is_real` lends none of its landmarks.
    pub fn lay(&mut self, world: &Field, is_real: bool) -> Field {
        let whole = self.whole();
        let (mut sums, mut weights) = (Field::filled(whole, 0.0), Field::filled(whole, 0.0));
        let mut order: Vec<usize> = (0..self.squares.len()).collect();
        order.sort_by_cached_key(|&index| {
            let middle = self.square(index).map(|at| at * self.side + self.side / 2);
            [0, 1]
                .map(|axis| ((2 * middle[axis] - self.cells[axis]).abs() - self.cells[axis]).max(0).pow(2))
                .iter()
                .sum::<i32>()
        });
        let span = self.window([0, 0]).width;
        let taper = |at: usize| ease((at.min(span - 1 - at) as f32 + 0.5) / (2 * OVERLAP + 1) as f32);
        let stock = Stock::new(self, world, is_real);
        for index in order {
            let window = self.window(self.square(index));
            let (mut laid, mut trust) = (sums.extract(window), weights.extract(window));
            laid.values.iter_mut().zip(&trust.values).for_each(|(sum, &weight)| *sum /= larger(weight, 1e-9));
            // The join that is seen from nearest is the one with the world.
            let edge = window.intersect(world.window);
            for z in (edge.z..edge.end()[1]).filter(|_| !edge.is_empty()) {
                laid.row_mut(edge, z).copy_from_slice(world.row(edge, z));
                for (x, trust) in (edge.x..).zip(trust.row_mut(edge, z)) {
                    *trust = if x.min(z).min(self.cells[0] - x).min(self.cells[1] - z) <= OVERLAP { 3.0 } else { 0.0 };
                }
            }
            let (source, heights) = stock.best(self, self.square(index), &laid, &trust, !edge.is_empty());
            self.sources[index] = source;
            for (row, (z, heights)) in (window.z..).zip(heights.chunks_exact(span)).enumerate() {
                let cells = sums.row_mut(window, z).iter_mut().zip(weights.row_mut(window, z));
                for (column, ((sum, weight), height)) in cells.zip(heights).enumerate() {
                    *sum += height * taper(row) * taper(column);
                    *weight += taper(row) * taper(column);
                }
            }
        }
        sums.values.iter_mut().zip(weights.values).for_each(|(sum, weight)| *sum /= weight);
        self.stitch(&mut sums, &self.with_verge(world));
        sums
    }

    /// The world and two more cells all round, over which its slopes level out: here at once, and there slowly. An
    /// eroded world ends in divides, which would otherwise be ridges as straight as its edge.
    fn with_verge(&self, world: &Field) -> Field {
        let (mut verge, [end_x, end_z]) = (world.extract(world.window.grow(2)), world.window.end());
        let window = verge.window;
        let [xs, zs] = every_sample(window).map(|lines| lines.into_iter().map(|line| line as f32).collect::<Vec<_>>());
        let runs = Pattern::new(self.seed, 944, BEND).grid(&xs, &zs);
        for (index, (height, run)) in verge.values.iter_mut().zip(runs).enumerate() {
            let (x, z) = (window.x + (index % window.width) as i32, window.z + (index / window.width) as i32);
            let past = (-x).max(-z).max(x + 1 - end_x).max(z + 1 - end_z);
            let kept = ease(0.5 + 1.5 * run);
            *height =
                lerp(world.at(x, z), *height, if past > 1 { 2.6 * kept * kept - 1.0 } else { 0.15 + 0.85 * kept });
        }
        verge
    }

    /// Bends the plan to meet the world, as a membrane would.
    fn stitch(&self, plan: &mut Field, world: &Field) {
        let (inside, hem) = (world.window, world.window.grow(self.hem()));
        let mut gap = Field::filled(hem, 0.0);
        for _ in 0..self.hem().pow(2) {
            for z in inside.z..inside.end()[1] {
                let pairs = world.row(inside, z).iter().zip(plan.row(inside, z));
                gap.row_mut(inside, z).iter_mut().zip(pairs).for_each(|(gap, (world, plan))| *gap = world - plan);
            }
            let (old, inner) = (gap.clone(), hem.grow(-1));
            for z in inner.z..inner.end()[1] {
                let [west, east] = [-1, 1].map(|dx| old.row(Window { x: inner.x + dx, ..inner }, z));
                let (north, south) = (old.row(inner, z - 1), old.row(inner, z + 1));
                for (x, gap) in gap.row_mut(inner, z).iter_mut().enumerate() {
                    *gap = 0.25 * (west[x] + east[x] + north[x] + south[x]);
                }
            }
        }
        for z in hem.z..hem.end()[1] {
            plan.row_mut(hem, z).iter_mut().zip(gap.row(hem, z)).for_each(|(height, gap)| *height += gap);
        }
        plan.paste(world);
    }

    /// The squares that have a part in a window. The finer its level, the narrower their borders.
    pub fn shares(&self, lattice: &Lattice, window: Window) -> Vec<Share> {
        let ([xs, zs], level) = (&lattice.axes(window), window.level);
        let border = larger(2.5 * (lattice.spacing(level) / lattice.spacing(self.level)) as f32, LEAST_BORDER).min(2.0);
        let in_cells =
            |axis, lines: &[f32]| lines.iter().map(|&at| lattice.index(axis, at.into(), self.level) as f32).collect();
        let places: [Vec<f32>; 2] = [in_cells(0, xs), in_cells(1, zs)];
        let wander = self.wander.map(|pattern| pattern.grid(xs, zs));
        let reached = |axis: usize, square: i32| {
            let line = |cell: f32| places[axis].partition_point(|&at| at < cell);
            let (start, reach) = ((square * self.side) as f32, border + WANDER);
            line(start - reach)..line(start + self.side as f32 + reach)
        };
        let spans = [0, 1].map(|axis| -> Vec<_> {
            let squares = self.squares.first()[axis]..self.squares.end()[axis];
            squares.map(|square| (square, reached(axis, square))).filter(|(_, lines)| !lines.is_empty()).collect()
        });
        let (side, per_border) = (self.side as f32, 0.5 / border);
        let within = |past: f32| ease(0.5 + past * per_border) - ease(0.5 + (past - side) * per_border);
        let mut shares = Vec::new();
        for ((x, columns), (z, rows)) in
            spans[1].iter().flat_map(|row| spans[0].iter().map(move |column| (column, row)))
        {
            let mut weights = Vec::with_capacity(columns.len() * rows.len());
            for row in rows.clone() {
                let [east, south] = wander.each_ref().map(|wander| &wander[row * xs.len()..][columns.clone()]);
                let past_north = places[1][row] - *z as f32 * side;
                weights.extend(places[0][columns.clone()].iter().zip(east.iter().zip(south)).map(
                    |(at, (east, south))| {
                        within(at - *x as f32 * side + WANDER * east) * within(past_north + WANDER * south)
                    },
                ));
            }
            if weights.iter().any(|&weight| weight > 0.0) {
                let source =
                    self.sources[(z - self.squares.z) as usize * self.squares.width + (x - self.squares.x) as usize];
                shares.push(Share { source, lines: [columns.clone(), rows.clone()], weights });
            }
        }
        shares
    }
}

/// Squares cut from the world at random, to choose among.
struct Stock {
    /// Each one's source if laid at square (0, 0), its heights, and their mean. From the lowest to the highest.
    squares: Vec<(Source, Vec<f32>, f32)>,
    districts: Pattern,
}

impl Stock {
    const SIZE: i32 = 384;

    fn new(quilt: &Quilt, world: &Field, is_real: bool) -> Self {
        let window = quilt.window([0, 0]);
        let cut = |number: i32| {
            let bits = hash(quilt.seed, number, 941);
            let (sign, transposed) = ([1, 2].map(|bit| if bits & bit == 0 { 1 } else { -1 }), bits & 4 != 0);
            let origin = [0, 1].map(|axis| {
                let room = quilt.cells[axis ^ usize::from(transposed)] - quilt.side - 2 * OVERLAP;
                let start = OVERLAP + (hash(bits, number, axis as i32) % (room.max(0) as u32 + 1)) as i32;
                if sign[axis] > 0 { start } else { start + quilt.side }
            });
            let source = Source { origin, sign, transposed };
            let heights = quilt.copy(source, window, |_| world).values;
            let mean = heights.iter().sum::<f32>() / heights.len() as f32;
            (source, heights, mean)
        };
        let mut squares: Vec<_> = (0..Self::SIZE * if is_real { 6 } else { 1 }).map(cut).collect();
        if is_real {
            let peak =
                |(_, heights, _): &(Source, Vec<f32>, f32)| heights.iter().fold(f32::MIN, |peak, &it| larger(peak, it));
            squares.sort_by(|a, b| peak(a).total_cmp(&peak(b)));
            squares.truncate(Self::SIZE as usize);
        }
        squares.sort_by(|a, b| a.2.total_cmp(&b.2));
        Self { squares, districts: Pattern::new(quilt.seed, 942, 2.6) }
    }

    /// The best of some tries at matching the heights `laid` so far, each of which counts as much as its `trust`.
    /// Beside the world, every square is tried, and the join is nearly all that counts.
    fn best(&self, quilt: &Quilt, square: [i32; 2], laid: &Field, trust: &Field, is_beside: bool) -> (Source, &[f32]) {
        // Left alone, the joins would settle on the flattest ground, so each district asks for a height of its own.
        let district = self.districts.grid(&[square[0] as f32], &[square[1] as f32])[0];
        let wanted = self.squares[lerp(0.0, (Self::SIZE - 1) as f32, ease(0.55 + district)) as usize].2;
        let (count, weight) =
            if is_beside { (self.squares.len(), 0.2 * DISTRICT_WEIGHT) } else { (TRIES, DISTRICT_WEIGHT) };
        let total = larger(trust.values.iter().sum(), 1e-9);
        let cost = |(_, heights, mean): &(Source, Vec<f32>, f32)| {
            let mut lanes = [0.0; 8];
            for ((heights, laid), trust) in
                heights.chunks_exact(8).zip(laid.values.chunks_exact(8)).zip(trust.values.chunks_exact(8))
            {
                (0..8).for_each(|i| lanes[i] += trust[i] * (heights[i] - laid[i]) * (heights[i] - laid[i]));
            }
            lanes.iter().sum::<f32>() / total + weight * (mean - wanted) * (mean - wanted)
        };
        // The stock is in order of height, so a stride through it tries some of every height.
        let (first, stride) = (hash(quilt.seed, square[0], square[1]) as usize, self.squares.len() / count);
        let tries = self.squares.iter().skip(first % stride).step_by(stride);
        let (_, (source, heights, _)) =
            tries.map(|square| (cost(square), square)).min_by(|a, b| a.0.total_cmp(&b.0)).expect("there are tries");
        let origin = [0, 1].map(|axis| source.origin[axis] - source.sign[axis] * square[axis] * quilt.side);
        (Source { origin, ..*source }, heights)
    }
}
