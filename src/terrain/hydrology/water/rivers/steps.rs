//! Breaks a steep stream's even fall into steps and pools, and the steepest into waterfalls.
//!
//! The stream only ever cuts down: each lip stays on the even profile, and the pool below it is sunk to the level of
//! the next lip.

use super::Station;
use crate::foundation::math::{hash, larger, lerp, smaller, unit};
use crate::terrain::grid::curve;
use crate::world::RiverForms;

/// The grades from which a stream runs in steps, and in falls.
const STEP_GRADE: f32 = 0.035;
const FALL_GRADE: f32 = 0.42;
/// A valley hangs if its stream comes to a fall at less than this grade.
const HANGING_GRADE: f32 = 0.3;
/// The metres over which the grades above and below a fall are measured.
const FALL_RUN: f32 = 60.0;
/// The least and most widths from one step to the next.
const POOL_WIDTHS: [f32; 2] = [1.0, 3.4];
/// The metres of the highest step that is not a fall.
const HIGHEST_STEP: f32 = 3.0;
/// The least and most metres of a fall from a hanging valley, and of any other.
const HANGING_DROP: [f32; 2] = [24.0, 48.0];
const FALL_DROP: [f32; 2] = [4.0, 20.0];
/// The share of steep drops that are falls, between cascades of small steps.
const FALL_SHARE: f32 = 0.3;
/// Metres forward for each metre that water drops.
const FACE_RUN: f32 = 0.16;

/// A line that can be read at any distance from its start.
struct Profile<'a> {
    line: &'a [Station],
    distances: Vec<f32>,
}

impl<'a> Profile<'a> {
    fn new(line: &'a [Station]) -> Self {
        Self { line, distances: curve::distances_along(line) }
    }

    fn length(&self) -> f32 {
        self.distances[self.line.len() - 1]
    }

    /// The index of the first station past a distance, or of the last.
    fn after(&self, along: f32) -> usize {
        self.distances.partition_point(|&passed| passed <= along).clamp(1, self.line.len() - 1)
    }

    fn at(&self, along: f32) -> Station {
        let next = self.after(along);
        let (from, to) = (self.distances[next - 1], self.distances[next]);
        curve::between(self.line[next - 1], self.line[next], ((along - from) / larger(to - from, 1e-6)).clamp(0.0, 1.0))
    }

    fn grade(&self, from: f32, run: f32) -> f32 {
        (self.at(from)[2] - self.at(from + run)[2]) / run
    }
}

pub(super) struct Steps<'a> {
    pub forms: &'a RiverForms,
    pub seed: u32,
    /// Metres between the world's samples.
    pub spacing: f32,
    /// The size of landforms, as a multiple of their usual size.
    pub scale: f32,
}

impl Steps<'_> {
    /// The same course and ends, with a surface that is nowhere higher.
    pub fn cut(&self, line: &[Station]) -> Vec<Station> {
        let (profile, mut out) = (Profile::new(line), Vec::with_capacity(2 * line.len()));
        let (mut along, mut hangs) = (0.0, false);
        while along < profile.length() {
            let (lip, number) = (profile.at(along), out.len() as i32);
            let random = |salt| unit(hash(self.seed, number, salt));
            let pool =
                larger(2.0 * lip[3], 4.0 * self.spacing) * lerp(POOL_WIDTHS[0], POOL_WIDTHS[1], random(0) * random(1));
            let pool =
                smaller(pool, HIGHEST_STEP * lerp(0.5, 1.0, random(6)) / larger(profile.grade(along, pool), 1e-3))
                    .max(3.0 * self.spacing);
            let run = FALL_RUN * smaller(self.scale, 1.0);
            hangs |= along > run
                && profile.grade(along - run, run) < HANGING_GRADE
                && profile.grade(along, run) < HANGING_GRADE;
            let fall = self.fall_length(&profile, along, hangs, [random(2), random(3)]).filter(|&length| length > pool);
            hangs &= fall.is_none();
            let is_stepped = self.forms.steps > 0.0 && profile.grade(along, pool) > STEP_GRADE;
            let length = fall.or(is_stepped.then_some(pool)).filter(|length| along + 1.5 * length < profile.length());
            let Some(length) = length else {
                out.push(lip);
                // `max` moves on even where stations lie together.
                along = profile.distances[profile.after(along)].max(along.next_up());
                continue;
            };
            let sheer = if fall.is_some() { 0.95 } else { self.forms.steps as f32 * lerp(0.65, 1.0, random(4)) };
            out.extend(self.step(&profile, along, length, sheer, random(5)));
            along += length;
        }
        out.push(line[line.len() - 1]);
        // Rounding must not let the surface rise.
        (1..out.len()).for_each(|index| out[index][2] = smaller(out[index][2], out[index - 1][2]));
        out
    }

    /// The metres of stream whose whole drop a fall takes, if one starts here.
    fn fall_length(&self, profile: &Profile, along: f32, hangs: bool, [chance, size]: [f32; 2]) -> Option<f32> {
        let model = smaller(self.scale, 1.0);
        let grade = profile.grade(along, FALL_RUN * model);
        let drop = if hangs {
            lerp(HANGING_DROP[0], HANGING_DROP[1], size)
        } else {
            lerp(FALL_DROP[0], FALL_DROP[1], size * size)
        };
        (grade > FALL_GRADE && (hangs || chance < FALL_SHARE)).then(|| drop * model * self.forms.falls as f32 / grade)
    }

    /// A narrow lip, the foot of its face, and the pool that is scoured below. `sheer` of the drop is in the face.
    fn step(&self, profile: &Profile, along: f32, length: f32, sheer: f32, breadth: f32) -> Vec<Station> {
        let [top, bottom] = [along, along + length].map(|along| profile.at(along)[2]);
        let face = (FACE_RUN * (top - bottom)).clamp(1.2 * self.spacing, larger(0.4 * length, 1.2 * self.spacing));
        let foot = lerp(top, bottom, lerp(face / length, 1.0, sheer));
        let station = |ahead: f32, widening: f32, plunge: f32| {
            let [x, z, even, half] = profile.at(along + ahead);
            let surface = if ahead == 0.0 { top } else { lerp(foot, bottom, (ahead - face) / (length - face)) };
            [x, z, smaller(surface, even), larger(half * lerp(1.0, widening, sheer) + plunge, 0.75 * self.spacing)]
        };
        let plunge = 0.08 * (top - foot);
        let widest = smaller(face + 2.0 * (profile.at(along)[3] + plunge), lerp(face, length, 0.45));
        let mut stations = vec![
            station(0.0, 0.72, 0.0),
            station(face, 0.9, 0.4 * plunge),
            station(widest, 1.05 + 0.45 * breadth, plunge),
        ];
        // The gorge below a fall keeps the stream's bends.
        let rest = profile.distances[profile.after(along + 2.0 * widest)..].iter().map(|passed| passed - along);
        stations.extend(rest.take_while(|&ahead| ahead < length - widest).map(|ahead| station(ahead, 1.0, 0.0)));
        stations
    }
}
