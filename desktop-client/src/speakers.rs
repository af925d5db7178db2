//! The mixer on the audio device's thread, as one endless sound of kira's.

use crate::player::Player;
use kira::info::Info;
use kira::sound::{Sound, SoundData};
use kira::{AudioManager, AudioManagerSettings, DefaultBackend, Frame};
use parlor_sound::{Mixer, Order};
use std::convert::Infallible;
use std::sync::mpsc::{Receiver, SyncSender, TrySendError, sync_channel};

/// Orders that can wait for the device. It takes them every few milliseconds.
const WAITING_ORDERS: usize = 256;

pub(crate) struct Speakers {
    orders: SyncSender<Order>,
    /// A change of music that found no room. Any other order is soon out of date.
    unsent: Option<Order>,
    _manager: AudioManager,
}

impl Speakers {
    /// Opens the system's default device, and follows it when it changes. With none, it says so.
    pub(crate) fn open(player: &Player) -> Option<Self> {
        let tell = |cause: &anyhow::Error| {
            let text = format!("No sound: no audio device could be opened. {cause}");
            player.with(|app, _| app.notify(text));
        };
        let speakers = Self::try_open().inspect_err(tell).ok();
        speakers.inspect(|it| player.speak_into(it.orders.clone()))
    }

    fn try_open() -> anyhow::Result<Self> {
        // ALSA prints a line for each step that fails. The error that comes of it says enough.
        #[cfg(target_os = "linux")]
        let _ = alsa::Output::local_error_handler();
        let mut manager = AudioManager::<DefaultBackend>::new(AudioManagerSettings::default())?;
        let (orders, inbox) = sync_channel(WAITING_ORDERS);
        // The device tells its true rate with each call.
        let mixer = Mixer::new(48_000.0);
        manager.play(Mix { mixer, inbox })?;
        Ok(Self {
            orders,
            unsent: None,
            _manager: manager,
        })
    }

    /// Never waits.
    pub(crate) fn play(&mut self, orders: impl Iterator<Item = Order>) {
        for order in self.unsent.take().into_iter().chain(orders) {
            let is_music = matches!(order, Order::Accompany(_));
            match self.orders.try_send(order) {
                Err(TrySendError::Full(order)) if is_music => self.unsent = Some(order),
                _ if is_music => self.unsent = None,
                _ => {}
            }
        }
    }
}

struct Mix {
    mixer: Mixer,
    inbox: Receiver<Order>,
}

impl SoundData for Mix {
    type Error = Infallible;
    type Handle = ();

    fn into_sound(self) -> Result<(Box<dyn Sound>, ()), Infallible> {
        Ok((Box::new(self), ()))
    }
}

impl Sound for Mix {
    fn process(&mut self, out: &mut [Frame], seconds_each: f64, _: &Info) {
        self.mixer.set_rate(seconds_each.recip().round() as f32);
        for order in self.inbox.try_iter() {
            self.mixer.handle(order);
        }
        for frame in out {
            [frame.left, frame.right] = self.mixer.next_frame();
        }
    }

    fn finished(&self) -> bool {
        false
    }
}
