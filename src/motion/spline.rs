//! A smooth flight through some views, which rises over whatever lies between them.

use glam::{DVec2, DVec3};

use super::glide::turn_between;
use super::{Pose, level};

/// The places along each leg at which the ground is asked for, and how many to each side a rise is spread over.
const SOUNDINGS: usize = 96;
const SPREAD: usize = 8;
/// The places between two soundings at which it is looked at.
const LOOKS: u32 = 6;

pub(crate) struct Spline {
    /// Each turned the short way from the last.
    poses: Vec<Pose>,
    /// The metres that it is raised by at each sounding.
    lifts: Vec<f64>,
}

/// The Catmull-Rom curve through some values, at a place that counts them. It starts and ends at rest.
fn through(values: impl Fn(usize) -> DVec3, count: usize, place: f64) -> DVec3 {
    let first = (place as usize).min(count - 2);
    let slope =
        |at: usize| if at == 0 || at == count - 1 { DVec3::ZERO } else { (values(at + 1) - values(at - 1)) / 2.0 };
    let (t, rise) = (place - first as f64, values(first + 1) - values(first));
    values(first) + rise * t + t * (1.0 - t) * ((slope(first) - rise) * (1.0 - t) + (rise - slope(first + 1)) * t)
}

impl Spline {
    /// There are at least two `poses`. `lowest` is the least height for the eye over a place.
    pub fn new(mut poses: Vec<Pose>, lowest: impl Fn(DVec2) -> f64) -> Self {
        for index in 1..poses.len() {
            poses[index].yaw = poses[index - 1].yaw + turn_between(poses[index - 1].yaw, poses[index].yaw);
        }
        let soundings = 0..=(poses.len() - 1) * SOUNDINGS;
        let eye = |sounding: f64| {
            through(|at| poses[at].eye, poses.len(), (sounding / SOUNDINGS as f64).min((poses.len() - 1) as f64))
        };
        // A crest may lie between two looks, and stand higher than either by about their distance.
        let need = |sounding: usize| {
            let looks: Vec<_> =
                (0..=LOOKS).map(|look| eye(sounding as f64 + f64::from(look) / f64::from(LOOKS))).collect();
            looks
                .array_windows()
                .map(|[eye, next]| lowest(level(*eye)) + eye.distance(*next) - eye.y)
                .fold(0.0, f64::max)
        };
        let needed: Vec<f64> = soundings.clone().map(need).collect();
        // The mean of the greatest nearby is smooth, and nowhere less than is needed.
        let near = |values: &[f64], at: usize, reach: usize| {
            values[at.saturating_sub(reach)..(at + reach + 1).min(values.len())].to_vec()
        };
        let most: Vec<f64> =
            soundings.clone().map(|at| near(&needed, at, SPREAD + 1).into_iter().fold(0.0, f64::max)).collect();
        let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
        Self { lifts: soundings.map(|at| mean(near(&most, at, SPREAD))).collect(), poses }
    }

    /// At a share of the way, from 0 to 1. Each leg takes as long.
    pub fn at(&self, share: f64) -> Pose {
        let Self { poses, lifts } = self;
        let along =
            |count: usize, values: &dyn Fn(usize) -> DVec3| through(values, count, share.min(1.0) * (count - 1) as f64);
        let gaze = along(poses.len(), &|at| DVec3::new(poses[at].yaw, poses[at].pitch, 0.0));
        let eye = along(poses.len(), &|at| poses[at].eye) + along(lifts.len(), &|at| DVec3::Y * lifts[at]);
        Pose { eye, yaw: gaze.x, pitch: gaze.y }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_passes_through_its_views_and_over_a_hill_between_them() {
        let pose = |x: f64, yaw: f64| Pose { eye: DVec3::new(x, 10.0, 0.0), yaw, pitch: 0.0 };
        let hill = |at: DVec2| 80.0 - (at.x - 500.0).abs();
        let spline = Spline::new(vec![pose(0.0, 6.0), pose(1000.0, 0.2), pose(1200.0, 1.0)], hill);
        assert_eq!([0.0, 0.5, 1.0].map(|share| spline.at(share).eye), [0.0, 1000.0, 1200.0].map(|x| pose(x, 0.0).eye));
        let path: Vec<_> = (0..=1000).map(|step| spline.at(f64::from(step) / 1000.0)).collect();
        assert!(path.iter().all(|pose| pose.eye.y >= hill(level(pose.eye)) && pose.yaw >= 6.0));
        assert!(path.windows(2).all(|pair| pair[0].eye.distance(pair[1].eye) < 6.0));
    }
}
