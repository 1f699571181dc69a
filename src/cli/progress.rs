//! Shows the progress of long work on standard error.

use std::io::IsTerminal;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};

use super::output::note;
use crate::foundation::Monitor;

const STEPS: f32 = 1000.0;
const REFRESH: Duration = Duration::from_millis(100);
/// A log gets a plain line this often, in place of the bar.
const LOG_EVERY: Duration = Duration::from_secs(3);

/// Runs `work`, and meanwhile shows what `monitor` reports, with the time left.
pub(super) fn with_progress<T>(monitor: &Monitor, work: impl FnOnce() -> T) -> T {
    let (running, finished) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent}% {msg}");
            let bar = ProgressBar::new(STEPS as u64).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
            let (mut current, mut began, mut logged) = ("", Instant::now(), Instant::now());
            while finished.recv_timeout(REFRESH) == Err(RecvTimeoutError::Timeout) {
                let (stage, fraction) = monitor.progress();
                if stage != current {
                    (current, began) = (stage, Instant::now());
                }
                let left = Duration::try_from_secs_f32(began.elapsed().as_secs_f32() * (1.0 - fraction) / fraction);
                let left = left.map(|left| format!("about {} left", HumanDuration(left))).unwrap_or_default();
                if !std::io::stderr().is_terminal() && logged.elapsed() >= LOG_EVERY {
                    note(format_args!("{stage} {:.0}% {left}", fraction * 100.0));
                    logged = Instant::now();
                }
                bar.set_prefix(stage);
                bar.set_message(left);
                bar.set_position((fraction * STEPS) as u64);
            }
            bar.finish_and_clear();
        });
        let _running = running;
        work()
    })
}
