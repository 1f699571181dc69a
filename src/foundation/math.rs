//! Arithmetic that gives the same bits on every platform and vectorises in plain loops.

#[inline(always)]
pub(crate) fn larger(a: f32, b: f32) -> f32 {
    // Unlike `f32::max`, this is one instruction, and says which zero wins.
    if a > b { a } else { b }
}

#[inline(always)]
pub(crate) fn smaller(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline(always)]
pub(crate) fn saturate(t: f32) -> f32 {
    smaller(larger(t, 0.0), 1.0)
}

#[inline(always)]
pub(crate) fn lerp(a: f32, b: f32, t: f32) -> f32 {
    a + (b - a) * t
}

/// The S-curve from 0 at `t <= 0` to 1 at `t >= 1`.
#[inline(always)]
pub(crate) fn ease(t: f32) -> f32 {
    let t = saturate(t);
    t * t * (3.0 - 2.0 * t)
}

#[inline(always)]
pub(crate) fn smoothstep(from: f32, to: f32, x: f32) -> f32 {
    ease((x - from) / (to - from))
}

/// The angle of a slope given as rise over run, within 0.1 degrees.
#[inline(always)]
pub(crate) fn slope_degrees(rise: f32) -> f32 {
    let t = smaller(rise, 1.0) / larger(rise, 1.0);
    let angle = 45.0 * t + t * (1.0 - t) * (14.02 + 3.8 * t);
    if rise > 1.0 { 90.0 - angle } else { angle }
}

/// The unit vector `degrees` clockwise from north, as `[x, z]`.
pub(crate) fn heading(degrees: f64) -> [f32; 2] {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    [sin as f32, -cos as f32]
}

/// A direction as a point from -1 to 1, with straight up in the middle (Meyer and others 2010).
pub(crate) fn octahedral(direction: glam::Vec3) -> glam::Vec2 {
    let level = glam::Vec2::new(direction.x, direction.z) / direction.abs().element_sum();
    if direction.y < 0.0 { (1.0 - glam::Vec2::new(level.y, level.x).abs()).copysign(level) } else { level }
}

/// Scrambles 32 bits.
#[inline(always)]
pub(crate) fn mix(mut bits: u32) -> u32 {
    bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
    bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    bits ^ (bits >> 16)
}

/// Random bits for a cell.
#[inline(always)]
pub(crate) fn hash(seed: u32, x: i32, z: i32) -> u32 {
    mix(mix(seed ^ (x as u32).wrapping_mul(0x9e37_79b1)).wrapping_add((z as u32).wrapping_mul(0x85eb_ca77)))
}

/// Random bits as a number in `0..1`.
#[inline(always)]
pub(crate) fn unit(bits: u32) -> f32 {
    (bits >> 8) as f32 / 16_777_216.0
}

/// The squared distance from `p` to the segment from `a` to `b`.
#[inline(always)]
pub(crate) fn segment_distance_squared(p: [f32; 2], a: [f32; 2], b: [f32; 2]) -> f32 {
    let (along, to) = ([b[0] - a[0], b[1] - a[1]], [p[0] - a[0], p[1] - a[1]]);
    let length_squared = larger(along[0] * along[0] + along[1] * along[1], 1e-12);
    let t = saturate((to[0] * along[0] + to[1] * along[1]) * (1.0 / length_squared));
    let off = [to[0] - along[0] * t, to[1] - along[1] * t];
    off[0] * off[0] + off[1] * off[1]
}

/// A hash of anything that can be saved, for cache keys.
pub(crate) fn fingerprint(value: &impl serde::Serialize) -> u64 {
    xxhash_rust::xxh3::xxh3_64(&serde_json::to_vec(value).expect("documents have only string keys"))
}

/// Adding this leaves a small whole number in a float's lowest bits, with no conversion that could overflow.
pub(crate) const INTEGER_BITS: f32 = 12_582_912.0;

/// Rounds a number from 0 to 255.
#[inline(always)]
pub(crate) fn rounded(value: f32) -> u8 {
    // Adding 2²³ leaves the rounded number in the low bits. Unlike a saturating cast, that vectorises.
    (value + 8_388_608.0).to_bits() as u8
}

/// A fraction as a byte.
#[inline(always)]
pub(crate) fn byte(fraction: f32) -> u8 {
    rounded(saturate(fraction) * 255.0)
}

/// The `index`th point of the Halton sequence in a base.
#[cfg(feature = "viewer")]
pub(crate) fn halton(index: u32, base: u32) -> f32 {
    std::iter::successors(Some(index), |rest| Some(rest / base))
        .take(8)
        .zip(1..)
        .map(|(rest, place)| (rest % base) as f32 / (base as f32).powi(place))
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slope_degrees_is_the_arctangent() {
        for step in 0..2000 {
            let rise = step as f32 * 0.01;
            assert!((slope_degrees(rise) - rise.atan().to_degrees()).abs() < 0.1, "at {rise}");
        }
    }
}
