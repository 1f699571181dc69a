//! Times the terrain's noise on one thread, beside other crates' noise and beside the processor's arithmetic limit.

use std::hint::black_box;
use std::time::Instant;

use fearless_simd::{Level, dispatch, prelude::*};
use noise::NoiseFn;
use ridgeline::{Terrain, World};

/// `alpine`'s terrain without its talus.
const WORLD: &str = "{ tileSize: 900, segments: 512, terrain: { frequency: 0.0065, octaves: 5, talusPasses: 0 } }";
const SIDE: usize = 513;
/// Noise cells from one sample to the next, in the middle octave.
const STEP: f32 = 0.045;
/// Four for the warp, and one for each octave, which also gives the gradient.
const CALLS_PER_SAMPLE: f64 = 9.0;
/// Floating-point operations, counted in `fractal.rs` and `perlin.rs`: the warp, five octaves and the final curve.
const OPERATIONS_PER_SAMPLE: f64 = 210.0 + 5.0 * 105.0 + 45.0;

/// The least nanoseconds that `work` takes for each of `count` items.
fn nanoseconds<T>(count: usize, work: impl Fn() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(work());
        start.elapsed().as_secs_f64()
    };
    (0..100).map(once).fold(f64::MAX, f64::min) * 1e9 / count as f64
}

/// Multiplies and adds in enough independent chains to keep every unit busy, and returns how many it did.
#[inline(always)]
fn arithmetic<S: Simd>(simd: S) -> usize {
    const ROUNDS: usize = 100_000;
    let step = black_box(S::f32s::splat(simd, 1.0));
    let [mut products, mut sums] = black_box([[step; 7]; 2]);
    for _ in 0..ROUNDS {
        products.iter_mut().for_each(|product| *product *= step);
        sums.iter_mut().for_each(|sum| *sum += step);
    }
    ROUNDS * black_box([products, sums]).as_flattened().len() * S::f32s::LEN
}

fn main() -> anyhow::Result<()> {
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global()?;
    let world = World::parse(WORLD)?;
    let sample = nanoseconds(SIDE * SIDE, || {
        let terrain = Terrain::build(&world).expect("the world is valid");
        terrain.bake(terrain.bounds())
    });
    println!("Ridgeline: {:.2} ns a call", sample / CALLS_PER_SAMPLE);

    #[cfg(target_arch = "x86_64")]
    {
        let grid = || simdnoise::NoiseBuilder::gradient_2d(SIDE, SIDE).with_freq(STEP).generate();
        println!("simdnoise, 2D simplex: {:.2} ns a call", nanoseconds(SIDE * SIDE, grid));
        let grid = || simdnoise::NoiseBuilder::gradient_3d(SIDE, SIDE, 1).with_freq(STEP).generate();
        println!("simdnoise, 3D simplex: {:.2} ns a call", nanoseconds(SIDE * SIDE, grid));
    }
    let (perlin, at) = (noise::Perlin::new(1), |index: usize| f64::from(index as f32 * STEP));
    let grid = || (0..SIDE * SIDE).map(|i| perlin.get([at(i % SIDE), at(i / SIDE), 0.3])).collect::<Vec<_>>();
    println!("noise, 3D Perlin: {:.2} ns a call", nanoseconds(SIDE * SIDE, grid));

    let busy = || dispatch!(Level::new(), simd => arithmetic(simd));
    let limit = OPERATIONS_PER_SAMPLE * nanoseconds(busy(), busy);
    println!("A sample takes {sample:.1} ns, and its arithmetic alone would take {limit:.1} ns");
    Ok(())
}
