//! The system's sound device.

use std::sync::mpsc::Receiver;

/// Plays the stereo samples that `fill` makes, until `closed` hangs up. With no device it returns at once.
#[cfg(not(all(windows, target_env = "gnu")))]
pub(super) fn play(mut fill: impl FnMut(&mut [f32]) + Send + 'static, closed: &Receiver<()>) {
    use maudio::audio::sample_rate::SampleRate;
    use maudio::backend::Backend;
    use maudio::context::ContextBuilder;
    use maudio::device::device_builder::{DeviceBuilder, DeviceBuilderOps};

    /// The milliseconds of sound that are made at a time.
    const PERIOD: u32 = 20;

    // ALSA with no card, and JACK with no server, would fill the terminal with complaints.
    let alsa = std::path::Path::new("/dev/snd").exists().then_some(Backend::Alsa);
    let backends = [Backend::Wasapi, Backend::CoreAudio, Backend::PulseAudio].into_iter().chain(alsa);
    let Ok(context) = ContextBuilder::new().preferred_backends(backends).build() else { return };
    let mut builder = DeviceBuilder::playback().f32();
    builder.context(&context).playback_channels(2).sample_rate(SampleRate::Sr48000).period_size_millis(PERIOD);
    let Ok(mut device) = builder.with_callback(move |_, out| fill(out)) else { return };
    _ = device.device_start().map(|()| closed.recv());
}

/// The sound library does not compile with MinGW.
#[cfg(all(windows, target_env = "gnu"))]
pub(super) fn play(_: impl FnMut(&mut [f32]), _: &Receiver<()>) {}
