//! Quality Auto: holds the frame rate from measured frame times, first by render scale and then by level.

use crate::explore::Quality;

/// The frames a second that are held on a GPU, and on a software adapter.
const FRAME_RATE: f32 = 60.0;
const SOFTWARE_FRAME_RATE: f32 = 8.0;
/// The share of a frame's time that is aimed at. Nothing changes while the cost stays between the two after it.
const AIM: f32 = 0.8;
const CONTENT: [f32; 2] = [0.58, 0.95];
/// The least frames, and the least seconds, that make one measurement.
const MEASURED_FRAMES: usize = 6;
const MEASURED_SECONDS: f32 = 0.35;
/// Scales are multiples of this.
const SCALE_STEP: f32 = 0.05;
/// Rows of pixels below which a lower level looks better than a smaller scale.
const FEWEST_ROWS: f32 = 720.0;
const LEAST_SCALE: f32 = 0.25;
/// About how many times as dear each level is as the one below.
const LEVEL_COST: f32 = 2.4;
/// Seconds of plenty before a step up, of scale and of level. Each step that has to be taken back makes its kind wait
/// this many times as long, so that the picture settles.
const PATIENCE: [f32; 2] = [1.5, 4.0];
const WARINESS: [f32; 2] = [3.0, 60.0];
/// Seconds of overload at the least scale before the level drops.
const ENDURANCE: f32 = 1.5;

/// What one frame took, in seconds.
#[derive(Clone, Copy)]
pub(super) struct FrameTime {
    /// From the last frame to this one, which is never less than the screen's own period.
    pub interval: f32,
    /// The adapter's own work, if it can tell.
    pub work: Option<f32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Step {
    Scale,
    Level,
}

pub(super) struct Governor {
    pub level: Quality,
    pub scale: f32,
    /// The frames a second that are wanted, and the seconds that one may take on this screen.
    frame_rate: f32,
    period: f32,
    /// The frames of the measurement in progress, each as a share of that, and their seconds in all.
    loads: Vec<f32>,
    measured: f32,
    /// Seconds for which frames have been too cheap, and too dear.
    plenty: f32,
    overload: f32,
    /// For each [`Step`]: the wait before going up, and whether the last one went up.
    patience: [f32; 2],
    has_risen: [bool; 2],
}

impl Governor {
    /// Starts from the level that it `last` came to, and the first time from a guess.
    pub fn for_adapter(kind: wgpu::DeviceType, last: Option<Quality>) -> Self {
        let (guess, scale, frame_rate) = match kind {
            wgpu::DeviceType::Cpu => (Quality::Low, 0.45, SOFTWARE_FRAME_RATE),
            wgpu::DeviceType::DiscreteGpu => (Quality::High, 1.0, FRAME_RATE),
            _ => (Quality::Medium, 1.0, FRAME_RATE),
        };
        Self::new(last.unwrap_or(guess), scale, frame_rate)
    }

    fn new(level: Quality, scale: f32, frames_a_second: f32) -> Self {
        Self {
            level,
            scale: quantized(scale),
            frame_rate: frames_a_second,
            period: 1.0 / frames_a_second,
            loads: Vec::new(),
            measured: 0.0,
            plenty: 0.0,
            overload: 0.0,
            patience: PATIENCE,
            has_risen: [false; 2],
        }
    }

    /// Aims no higher than a screen can show.
    pub fn suit_screen(&mut self, hertz: f32) {
        self.period = 1.0 / self.frame_rate.min(hertz);
    }

    /// Takes note of a frame that was drawn at its level and scale, for a window `rows` pixels high.
    pub fn observe(&mut self, FrameTime { interval, work }: FrameTime, rows: u32) {
        // Waiting for the screen hides how much time is to spare, so a frame that is on time is taken to have some.
        let waited = if interval < 1.1 * self.period { 0.5 * self.period } else { interval };
        self.loads.push(work.unwrap_or(waited) / self.period);
        self.measured += interval;
        if self.loads.len() >= MEASURED_FRAMES && self.measured >= MEASURED_SECONDS {
            // Not the dearest, since a lone hitch says nothing about the next frame.
            self.loads.sort_by(f32::total_cmp);
            let (load, seconds) = (self.loads[self.loads.len() * 2 / 3], std::mem::take(&mut self.measured));
            self.loads.clear();
            self.answer(load, seconds, (FEWEST_ROWS / rows as f32).clamp(0.35, 0.65));
        }
    }

    /// `least` is the smallest scale that is worth more than a level.
    fn answer(&mut self, load: f32, seconds: f32, least: f32) {
        self.plenty = if load < CONTENT[0] { self.plenty + seconds } else { 0.0 };
        self.overload = if load > CONTENT[1] { self.overload + seconds } else { 0.0 };
        // The cost goes with the pixels.
        let fitting = |load: f32| self.scale * (AIM / load).sqrt();
        let floor = quantized(if self.level.lower().is_some() { least } else { LEAST_SCALE });
        if load > CONTENT[1] && self.scale > floor {
            self.scale = quantized(fitting(load).min(self.scale - SCALE_STEP)).max(floor);
            self.note(Step::Scale, false);
        } else if let Some(lower) = self.level.lower().filter(|_| self.overload > ENDURANCE) {
            (self.level, self.scale) = (lower, quantized(fitting(load / LEVEL_COST)));
            self.note(Step::Level, false);
        } else if self.scale < 1.0 && self.plenty > self.patience[Step::Scale as usize] {
            self.scale = quantized(fitting(load).clamp(self.scale + SCALE_STEP, self.scale + 3.0 * SCALE_STEP));
            self.note(Step::Scale, true);
        } else if let Some(higher) = self.level.higher()
            && self.scale == 1.0
            && self.plenty > self.patience[Step::Level as usize]
        {
            (self.level, self.scale) = (higher, quantized(fitting(load * LEVEL_COST)));
            self.note(Step::Level, true);
        }
    }

    fn note(&mut self, step: Step, is_up: bool) {
        if std::mem::replace(&mut self.has_risen[step as usize], is_up) && !is_up {
            self.patience[step as usize] *= WARINESS[step as usize];
        }
        (self.plenty, self.overload) = (0.0, 0.0);
    }
}

fn quantized(scale: f32) -> f32 {
    ((scale / SCALE_STEP + 0.01).floor() * SCALE_STEP).clamp(LEAST_SCALE, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::foundation::math::{mix, unit};

    const PERIOD: f32 = 1.0 / 60.0;

    struct Flight {
        governor: Governor,
        /// When the level or the scale changed, and the share of the last minute's frames that were late.
        changes: Vec<f32>,
        late: f32,
    }

    /// Flies for five minutes on a GPU that takes `high(seconds, frame)` milliseconds at high quality and full scale.
    fn fly(start: Quality, is_timed: bool, high: impl Fn(f32, u32) -> f32) -> Flight {
        let (mut governor, mut changes) = (Governor::new(start, 1.0, 60.0), Vec::new());
        let (mut now, mut frame, mut last_minute) = (0.0, 0, Vec::new());
        while now < 300.0 {
            let (level, scale) = (governor.level, governor.scale);
            // Unlike the governor's own model, a part of the cost does not go with the pixels.
            let work = high(now, frame) / 1e3 * [0.15, 0.45, 1.0][level as usize] * (0.12 + 0.88 * scale * scale);
            let interval = (work / PERIOD).ceil() * PERIOD;
            governor.observe(FrameTime { interval, work: is_timed.then_some(work) }, 1440);
            changes.extend(((level, scale) != (governor.level, governor.scale)).then_some(now));
            last_minute.extend((now > 240.0).then_some(f32::from(work > PERIOD)));
            (now, frame) = (now + interval, frame + 1);
        }
        Flight { governor, changes, late: last_minute.iter().sum::<f32>() / last_minute.len() as f32 }
    }

    #[test]
    fn a_fast_gpu_climbs_to_the_top_and_stays() {
        for is_timed in [true, false] {
            let Flight { governor, changes, late } = fly(Quality::Low, is_timed, |_, _| 6.0);
            assert_eq!((governor.level, governor.scale, late), (Quality::High, 1.0, 0.0));
            assert!(changes.iter().all(|&at| at < 30.0), "{changes:?}");
        }
    }

    #[test]
    fn a_slow_gpu_gives_up_pixels_first_and_then_levels() {
        for (cost, level) in [(25.0, Quality::High), (70.0, Quality::Medium), (300.0, Quality::Low)] {
            let Flight { governor, changes, late } = fly(Quality::High, true, |_, _| cost);
            assert_eq!((governor.level, late), (level, 0.0));
            assert!(governor.scale < 1.0 && changes.iter().all(|&at| at < 12.0), "{cost} ms: {changes:?}");
        }
    }

    #[test]
    fn noise_and_hitches_change_nothing_once_it_has_settled() {
        let uneven = |_, frame: u32| 24.0 * (0.8 + 0.4 * unit(mix(frame))) + 90.0 * f32::from(frame.is_multiple_of(47));
        let Flight { governor, changes, late } = fly(Quality::High, true, uneven);
        assert!(governor.level == Quality::High && late < 0.04 && changes.iter().all(|&at| at < 10.0), "{changes:?}");
    }

    #[test]
    fn it_does_not_hunt_where_the_cost_swings_or_cannot_be_measured() {
        let swinging = fly(Quality::High, true, |now, _| if now % 8.0 < 4.0 { 14.0 } else { 30.0 });
        for Flight { changes, late, .. } in [swinging, fly(Quality::High, false, |_, _| 25.0)] {
            assert!(late < 0.03 && changes.iter().filter(|&&at| at > 100.0).count() <= 3, "{late}, {changes:?}");
        }
    }

    #[test]
    fn a_slow_screen_is_not_taken_for_a_slow_gpu() {
        for hertz in [24.0, 30.0, 50.0] {
            let mut governor = Governor::new(Quality::Medium, 1.0, 60.0);
            governor.suit_screen(hertz);
            (0..2000).for_each(|_| governor.observe(FrameTime { interval: 1.0 / hertz, work: None }, 1080));
            assert_eq!((governor.level, governor.scale), (Quality::High, 1.0));
        }
    }

    #[test]
    fn it_recovers_after_a_dear_stretch() {
        let Flight { governor, .. } = fly(Quality::High, true, |now, _| if now < 20.0 { 90.0 } else { 8.0 });
        assert_eq!((governor.level, governor.scale), (Quality::High, 1.0));
    }
}
