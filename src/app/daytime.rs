//! The sun's place at each hour of a summer's day in the mountains, at 46 degrees north.

const LATITUDE: f64 = 46f64.to_radians();
const DECLINATION: f64 = 12f64.to_radians();

/// The azimuth and elevation in degrees.
pub(super) fn sun_at(hour: f64) -> [f64; 2] {
    let (west, toward_noon) = ((hour - 12.0) * 15.0).to_radians().sin_cos();
    let up = LATITUDE.sin() * DECLINATION.sin() + LATITUDE.cos() * DECLINATION.cos() * toward_noon;
    let north = LATITUDE.cos() * DECLINATION.sin() - LATITUDE.sin() * DECLINATION.cos() * toward_noon;
    [(-DECLINATION.cos() * west).atan2(north).to_degrees().rem_euclid(360.0), up.asin().to_degrees()]
        .map(|degrees| (degrees * 100.0).round() / 100.0)
}

/// The hour at which the sun is nearest to a place.
pub(super) fn hour_of(sun: [f64; 2]) -> f64 {
    let [(east, north), (up, level)] = sun.map(|degrees| degrees.to_radians().sin_cos());
    12.0 + (-east * level).atan2(up * LATITUDE.cos() - north * level * LATITUDE.sin()).to_degrees() / 15.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_rises_in_the_east_and_the_hour_comes_back() {
        assert_eq!(sun_at(12.0), [180.0, 56.0]);
        assert!(sun_at(6.0)[0] < 90.0 && sun_at(0.5)[1] < -20.0);
        assert!((1..48).map(|half| f64::from(half) / 2.0).all(|hour| (hour_of(sun_at(hour)) - hour).abs() < 0.01));
    }
}
