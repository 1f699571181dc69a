//! Run-time choice of the instruction set.

use std::sync::LazyLock;

use fearless_simd::Level;

/// The widest vectors this processor has.
pub(crate) fn best() -> Level {
    static BEST: LazyLock<Level> = LazyLock::new(Level::new);
    *BEST
}

/// Compiles a block of plain loops once for each instruction set and runs the best. The compiler never reorders
/// floating-point arithmetic, so every version gives the same bits. Functions it calls need `#[inline(always)]`.
macro_rules! vectorized {
    ($body:block) => {
        fearless_simd::dispatch!($crate::foundation::simd::best(), _simd => $body)
    };
}
pub(crate) use vectorized;

/// Every level that this processor can run.
#[cfg(test)]
pub(crate) fn all() -> Vec<Level> {
    #[cfg(target_arch = "x86_64")]
    let between = [best().as_sse4_2().map(Level::Sse4_2), best().as_avx2().map(Level::Avx2)];
    #[cfg(not(target_arch = "x86_64"))]
    let between: [Option<Level>; 0] = [];
    [Level::baseline(), best()].into_iter().chain(between.into_iter().flatten()).collect()
}
