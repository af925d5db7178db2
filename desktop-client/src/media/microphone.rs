//! A thread that holds a microphone open, and encodes what it hears.

use super::Post;
use anyhow::{Context, Result, anyhow};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{
    BufferSize, Device, FromSample, Sample, SampleFormat, SizedSample, Stream, StreamConfig,
};
use parlor_opus::Encoder;
use std::sync::mpsc::{SyncSender, sync_channel};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Buffers that wait for the encoder: a third of a second.
const WAITING: usize = 32;
/// Between looks at whether it is still wanted, while it gives nothing.
const GLANCE: Duration = Duration::from_millis(100);
/// A device that gives nothing for this long has been unplugged.
const PATIENCE: Duration = Duration::from_secs(5);

/// Dropping it closes the device.
pub(super) struct Microphone {
    _wanted: Arc<()>,
    thread: JoinHandle<()>,
}

impl Microphone {
    /// Waits for the one `before` to close, since some devices open only once.
    pub(super) fn open(name: String, before: Option<Self>, post: Post) -> Self {
        let wanted = Arc::new(());
        let (weak, before) = (Arc::downgrade(&wanted), before.map(|it| it.thread));
        let thread = std::thread::spawn(move || {
            let _ = before.map(JoinHandle::join);
            if let Err(error) = listen(&name, &weak, &post)
                && weak.strong_count() > 0
            {
                let _ = post.send(Box::new(move |app| {
                    app.handle_microphone(Err(format!("{error:#}")))
                }));
            }
        });
        Self {
            _wanted: wanted,
            thread,
        }
    }
}

fn name_of(device: &Device) -> Option<String> {
    Some(device.description().ok()?.name().to_owned())
}

fn stream<T: SizedSample>(
    device: &Device,
    config: StreamConfig,
    heard: SyncSender<Vec<f32>>,
) -> Result<Stream>
where
    f32: FromSample<T>,
{
    let channels = usize::from(config.channels).max(1);
    let mono = move |frame: &[T]| {
        frame.iter().map(|it| f32::from_sample(*it)).sum::<f32>() / channels as f32
    };
    let take = move |samples: &[T], _: &_| {
        drop(heard.try_send(samples.chunks(channels).map(mono).collect()))
    };
    Ok(device.build_input_stream(
        config,
        take,
        |error| log::debug!("the microphone: {error}"),
        None,
    )?)
}

fn listen(name: &str, wanted: &Weak<()>, post: &Post) -> Result<()> {
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
    let host = cpal::default_host();
    let devices = || host.input_devices().into_iter().flatten();
    let mut names = Vec::from_iter(devices().filter_map(|it| name_of(&it)));
    names.sort();
    names.dedup();
    let chosen = devices().find(|it| name_of(it).as_deref() == Some(name));
    let device = chosen
        .or_else(|| host.default_input_device())
        .context("none is plugged in")?;
    let usual = device
        .default_input_config()
        .context("it cannot be opened")?;
    let (heard, buffers) = sync_channel(WAITING);
    let open = |buffer_size: BufferSize| {
        let config = StreamConfig {
            buffer_size,
            ..usual.config()
        };
        match usual.sample_format() {
            SampleFormat::I16 => stream::<i16>(&device, config, heard.clone()),
            SampleFormat::I32 => stream::<i32>(&device, config, heard.clone()),
            _ => stream::<f32>(&device, config, heard.clone()),
        }
    };
    // Ten milliseconds at a time, where the device can.
    let stream =
        open(BufferSize::Fixed(usual.sample_rate() / 100)).or_else(|_| open(BufferSize::Default));
    let stream = stream.context("it cannot be opened")?;
    stream.play().context("it cannot be started")?;
    let mut encoder = Encoder::new().map_err(anyhow::Error::msg)?;
    let _ = post.send(Box::new(|app| app.handle_microphone(Ok(names))));
    let mut last = Instant::now();
    while wanted.strong_count() > 0 {
        let Ok(samples) = buffers.recv_timeout(GLANCE) else {
            (last.elapsed() < PATIENCE)
                .then_some(())
                .ok_or_else(|| anyhow!("it has stopped, or been unplugged"))?;
            continue;
        };
        last = Instant::now();
        for (level, frame) in encoder.encode(&samples, usual.sample_rate()) {
            let _ = post.send(Box::new(move |app| app.speak(level, frame)));
        }
    }
    Ok(())
}
