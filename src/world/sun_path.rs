//! The sun's place at each hour of the day. Angles are in degrees.

use super::Season;

/// How far it stands toward the nearer pole in each season, and the least that it climbs to at noon.
const DECLINATIONS: [f64; 4] = [5.0, 12.0, -4.0, -17.0];
const LOWEST_NOON: f64 = 5.0;

/// Its azimuth and elevation.
pub(crate) fn sun_at(latitude: f64, season: Season, hour: f64) -> [f64; 2] {
    let declination = DECLINATIONS[season as usize].max(latitude.abs() - 90.0 + LOWEST_NOON) * latitude.signum();
    let [(west, toward_noon), (polar, level), (raised, wide)] =
        [(hour - 12.0) * 15.0, latitude, declination].map(|degrees| degrees.to_radians().sin_cos());
    let up = polar * raised + level * wide * toward_noon;
    let north = level * raised - polar * wide * toward_noon;
    [(-wide * west).atan2(north).to_degrees().rem_euclid(360.0), up.clamp(-1.0, 1.0).asin().to_degrees()]
        .map(|degrees| (degrees * 100.0).round() / 100.0)
}

/// The hour at which it is nearest to an azimuth and elevation.
#[cfg(any(test, feature = "viewer"))]
pub(crate) fn hour_of(latitude: f64, [azimuth, elevation]: [f64; 2]) -> f64 {
    let [(east, north), (up, low), (polar, level)] = [azimuth, elevation, latitude].map(|it| it.to_radians().sin_cos());
    12.0 + (-east * low).atan2(up * level - north * low * polar).to_degrees() / 15.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sun_rises_in_the_east_and_the_hour_comes_back() {
        assert_eq!([46.0, -46.0].map(|latitude| sun_at(latitude, Season::Summer, 12.0)), [[180.0, 56.0], [0.0, 56.0]]);
        assert!(sun_at(46.0, Season::Summer, 6.0)[0] < 90.0 && sun_at(46.0, Season::Summer, 0.5)[1] < -20.0);
        for (latitude, hour) in
            [46.0, -20.0, 70.0].into_iter().flat_map(|it| (1..48).map(move |half| (it, f64::from(half) / 2.0)))
        {
            assert!((hour_of(latitude, sun_at(latitude, Season::Winter, hour)) - hour).abs() < 0.01);
        }
    }
}
