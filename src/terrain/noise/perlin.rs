//! Ken Perlin's improved noise (2002) on planes of constant third coordinate, a vector of points at a time.

use fearless_simd::prelude::*;

use crate::foundation::math::INTEGER_BITS;

/// Perlin's published permutation.
pub(crate) const PERMUTATION: [u8; 256] = [
    151, 160, 137, 91, 90, 15, 131, 13, 201, 95, 96, 53, 194, 233, 7, 225, 140, 36, 103, 30, 69, 142, 8, 99, 37, 240,
    21, 10, 23, 190, 6, 148, 247, 120, 234, 75, 0, 26, 197, 62, 94, 252, 219, 203, 117, 35, 11, 32, 57, 177, 33, 88,
    237, 149, 56, 87, 174, 20, 125, 136, 171, 168, 68, 175, 74, 165, 71, 134, 139, 48, 27, 166, 77, 146, 158, 231, 83,
    111, 229, 122, 60, 211, 133, 230, 220, 105, 92, 41, 55, 46, 245, 40, 244, 102, 143, 54, 65, 25, 63, 161, 1, 216,
    80, 73, 209, 76, 132, 187, 208, 89, 18, 169, 200, 196, 135, 130, 116, 188, 159, 86, 164, 100, 109, 198, 173, 186,
    3, 64, 52, 217, 226, 250, 124, 123, 5, 202, 38, 147, 118, 126, 255, 82, 85, 212, 207, 206, 59, 227, 47, 16, 58, 17,
    182, 189, 28, 42, 223, 183, 170, 213, 119, 248, 152, 2, 44, 154, 163, 70, 221, 153, 101, 155, 167, 43, 172, 9, 129,
    22, 39, 253, 19, 98, 108, 110, 79, 113, 224, 232, 178, 185, 112, 104, 218, 246, 97, 228, 251, 34, 242, 193, 238,
    210, 144, 12, 191, 179, 162, 241, 81, 51, 145, 235, 249, 14, 239, 107, 49, 192, 214, 31, 181, 199, 106, 157, 184,
    84, 204, 176, 115, 121, 50, 45, 127, 4, 150, 254, 138, 236, 205, 93, 222, 114, 67, 29, 24, 72, 243, 141, 128, 195,
    78, 66, 215, 61, 156, 180,
];

/// The twelve cube-edge directions, four of them twice, in the order that the hash picks them.
#[rustfmt::skip]
pub(crate) const GRADIENTS: [[f64; 3]; 16] = [
    [1., 1., 0.], [-1., 1., 0.], [1., -1., 0.], [-1., -1., 0.],
    [1., 0., 1.], [-1., 0., 1.], [1., 0., -1.], [-1., 0., -1.],
    [0., 1., 1.], [0., -1., 1.], [0., 1., -1.], [0., -1., -1.],
    [1., 1., 0.], [0., -1., 1.], [-1., 1., 0.], [0., -1., -1.],
];

/// The step of the forward differences that [`Slice::value_and_gradient`] stands for.
const GRADIENT_STEP: f32 = 0.004;

/// A plane through the noise. With the third coordinate fixed, the two cube corners above each lattice point blend
/// into one linear function, so a sample needs four corners instead of eight.
pub(crate) struct Slice {
    /// The permutation, shifted by the whole part of the offset so that it never costs the floats precision.
    columns: [u8; 257],
    /// For each hash: the function's x slope, y slope and constant at that corner, then at the next one along y.
    edges: [[f32; 6]; 256],
    fraction: [f32; 2],
}

/// The noise around one point per lane.
struct Cell<S: Simd> {
    x: S::f32s,
    y: S::f32s,
    /// The lattice edges on the low and high side of x.
    edges: [[S::f32s; 6]; 2],
}

impl Slice {
    /// The plane `P(x + offset[0], y + offset[1], depth)`.
    pub fn new(offset: [f64; 2], depth: f64) -> Self {
        let [shift_x, shift_y, layer] = [offset[0], offset[1], depth].map(|v| v.floor() as i64 as usize & 255);
        let z = depth - depth.floor();
        let blend = z * z * z * (z * (z * 6.0 - 15.0) + 10.0);
        let permute = |index: usize| usize::from(PERMUTATION[index & 255]);
        let corner = |hash: usize| {
            let [near, far] = [0, 1].map(|side| GRADIENTS[permute(permute(hash + shift_y) + layer + side) & 15]);
            let mix = |a: f64, b: f64| (a + (b - a) * blend) as f32;
            [mix(near[0], far[0]), mix(near[1], far[1]), mix(near[2] * z, far[2] * (z - 1.0))]
        };
        Self {
            columns: std::array::from_fn(|x| PERMUTATION[(x + shift_x) & 255]),
            edges: std::array::from_fn(|hash| {
                let (low, high) = (corner(hash), corner(hash + 1));
                [low[0], low[1], low[2], high[0], high[1], high[2] - high[1]]
            }),
            fraction: offset.map(|v| (v - v.floor()) as f32),
        }
    }

    #[inline(always)]
    fn edge(&self, key: u32, side: usize) -> &[f32; 6] {
        &self.edges[(usize::from(self.columns[(key & 255) as usize + side]) + (key >> 8) as usize) & 255]
    }

    #[inline(always)]
    pub fn value<S: Simd>(&self, simd: S, x: S::f32s, y: S::f32s) -> S::f32s {
        self.sample::<S, false>(simd, x, y)[0]
    }

    /// The value, and its forward differences along x and y.
    #[inline(always)]
    pub fn value_and_gradient<S: Simd>(&self, simd: S, x: S::f32s, y: S::f32s) -> [S::f32s; 3] {
        self.sample::<S, true>(simd, x, y)
    }

    /// Neighbouring samples nearly always share a lattice cell, so instead of gathering, this broadcasts the first
    /// lane's cell and then patches in each other cell that occurs.
    #[inline(always)]
    fn sample<S: Simd, const GRADIENT: bool>(&self, simd: S, x: S::f32s, y: S::f32s) -> [S::f32s; 3] {
        let (x, y) = (x + self.fraction[0], y + self.fraction[1]);
        let (column, row) = (x.floor(), y.floor());
        let keys = ((column + INTEGER_BITS).to_bits() & 255) | (((row + INTEGER_BITS).to_bits() & 255) << 8);
        let (x, y) = (x - column, y - row);
        let mut left = (!keys.simd_eq(keys[0])).to_bitmask();
        if left == 0 {
            // A copy of the arithmetic of its own lets this case read the table directly, with nothing spilled.
            return Cell::<S> { x, y, edges: self.edges_of(simd, keys[0]) }.evaluate::<GRADIENT>();
        }
        let mut edges = self.edges_of(simd, keys[0]);
        while left != 0 {
            let key = keys[left.trailing_zeros() as usize % S::u32s::LEN];
            let here = keys.simd_eq(key);
            for (lanes, &value) in edges.as_flattened_mut().iter_mut().zip(self.edges_of(simd, key).as_flattened()) {
                *lanes = here.select(value, *lanes);
            }
            left &= !here.to_bitmask();
        }
        Cell::<S> { x, y, edges }.evaluate::<GRADIENT>()
    }

    #[inline(always)]
    fn edges_of<S: Simd>(&self, simd: S, key: u32) -> [[S::f32s; 6]; 2] {
        let mut edges = [[S::f32s::splat(simd, 0.0); 6]; 2];
        for (side, lanes) in edges.iter_mut().enumerate() {
            for (lanes, &value) in lanes.iter_mut().zip(self.edge(key, side)) {
                *lanes = S::f32s::splat(simd, value);
            }
        }
        edges
    }
}

#[inline(always)]
fn fade<S: Simd>(t: S::f32s) -> S::f32s {
    t * t * t * (t * (t * 6.0 - 15.0) + 10.0)
}

/// The fade's forward difference, which is its derivative half a step on.
#[inline(always)]
fn fade_slope<S: Simd>(t: S::f32s) -> S::f32s {
    let root = (t + GRADIENT_STEP / 2.0) * (t - (1.0 - GRADIENT_STEP / 2.0));
    root * root * 30.0
}

#[inline(always)]
fn lerp<S: Simd>(a: S::f32s, b: S::f32s, t: S::f32s) -> S::f32s {
    a + (b - a) * t
}

impl<S: Simd> Cell<S> {
    #[inline(always)]
    fn evaluate<const GRADIENT: bool>(&self) -> [S::f32s; 3] {
        if GRADIENT { self.value_and_gradient() } else { [self.value(); 3] }
    }

    /// The corners' functions at the point: low y then high y, for the low and the high side of x.
    #[inline(always)]
    fn corners(&self) -> [[S::f32s; 2]; 2] {
        let ([west, east], x, y) = (&self.edges, self.x, self.y);
        let back = x - 1.0;
        [
            [west[0] * x + west[1] * y + west[2], west[3] * x + west[4] * y + west[5]],
            [east[0] * back + east[1] * y + east[2], east[3] * back + east[4] * y + east[5]],
        ]
    }

    #[inline(always)]
    fn value(&self) -> S::f32s {
        let ([west, east], v) = (self.corners(), fade::<S>(self.y));
        lerp::<S>(lerp::<S>(west[0], west[1], v), lerp::<S>(east[0], east[1], v), fade::<S>(self.x))
    }

    /// The value and its forward differences. These are in closed form: subtracting nearby samples would triple the
    /// work and, in single precision, lose most of the digits.
    #[inline(always)]
    fn value_and_gradient(&self) -> [S::f32s; 3] {
        let ([west, east], [west_edge, east_edge]) = (self.corners(), &self.edges);
        let (u, v) = (fade::<S>(self.x), fade::<S>(self.y));
        let (du, dv) = (fade_slope::<S>(self.x), fade_slope::<S>(self.y));
        let (west_rise, east_rise) = (west[1] - west[0], east[1] - east[0]);
        let low = west[0] + west_rise * v;
        let across = east[0] + east_rise * v - low;
        let slope_x = lerp::<S>(
            lerp::<S>(west_edge[0], west_edge[3], v),
            lerp::<S>(east_edge[0], east_edge[3], v),
            u + du * GRADIENT_STEP,
        );
        let slope_y = lerp::<S>(
            lerp::<S>(west_edge[1], east_edge[1], u),
            lerp::<S>(west_edge[4], east_edge[4], u),
            v + dv * GRADIENT_STEP,
        );
        [low + across * u, slope_x + du * across, slope_y + dv * lerp::<S>(west_rise, east_rise, u)]
    }
}
