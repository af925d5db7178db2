//! The mixer on Web Audio: in a worklet on the audio thread, or on the page's where there is none.

use crate::browser::{Result, disregard, document, field, listen, now, window};
use crate::shell::Shell;
use js_sys::{Array, Promise, Uint8Array};
use parlor_client::App;
use parlor_protocol::{decode, encode};
use parlor_sound::{Mixer, Order};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::spawn_local;
use web_sys::{
    AudioContext, AudioContextState, AudioWorkletNode, AudioWorkletNodeOptions, Event, MessagePort,
};

/// What browsers take as leave to make sound.
const GESTURES: [&str; 4] = ["pointerdown", "pointerup", "touchend", "keydown"];
/// Seconds between attempts to start that no gesture prompted.
const RETRY_SECONDS: f64 = 1.0;
/// Seconds of sound that the page's thread keeps queued, to last through a slow frame.
const LEAD_SECONDS: f64 = 0.12;
/// Frames in each of its buffers.
const BUFFER_FRAMES: usize = 1024;
/// Seconds for which a frame that has only moved the ears waits for others. A message to the
/// worklet costs the frame as much as all of the HUD does.
const BATCH_SECONDS: f64 = 0.02;

enum Outlet {
    Opening,
    Worklet(MessagePort),
    /// A page that is not secure, such as one on plain HTTP, has no worklets.
    Buffers {
        mixer: Box<Mixer>,
        /// The context's frame at which the queue ends.
        queued: f64,
    },
}

pub(crate) struct Speakers {
    context: AudioContext,
    outlet: Outlet,
    next_try: f64,
    waiting: Vec<Order>,
    last_sent: f64,
}

impl Speakers {
    /// Gives the game its speakers, unless the browser has no Web Audio. Play waits for none of it.
    pub(crate) fn connect(shell: &Shell, script: String) {
        let Ok(context) = AudioContext::new() else {
            return shell
                .with(|game, _| game.app.notify("No sound: this browser has no Web Audio."));
        };
        let speakers = Self {
            context: context.clone(),
            outlet: Outlet::Opening,
            next_try: 0.0,
            waiting: Vec::new(),
            last_sent: 0.0,
        };
        shell.with(|game, _| game.speakers = Some(speakers));
        for gesture in GESTURES {
            shell.on(&window(), gesture, |game, _: Event| {
                game.speakers.iter().for_each(Self::wake);
            });
        }
        shell.on(&document(), "visibilitychange", |game, _: Event| {
            // A headset goes on showing a tab that its computer has hidden.
            if document().hidden() && game.session.is_none() {
                game.speakers
                    .iter_mut()
                    .for_each(|own| own.send([Order::Hush]));
            }
        });
        let shell = shell.clone();
        spawn_local(async move {
            let outlet =
                open_worklet(&context, &script)
                    .await
                    .unwrap_or_else(|_| Outlet::Buffers {
                        mixer: Box::new(Mixer::new(context.sample_rate())),
                        queued: 0.0,
                    });
            shell.with(|game, _| game.speakers.as_mut().map(|own| own.outlet = outlet));
        });
    }

    /// Asks to start, unless the browser is known to refuse. It would warn in the console.
    fn wake(&self) {
        let allowed = has_been_used() != Some(false);
        if allowed && self.context.state() != AudioContextState::Running {
            self.context.resume().into_iter().for_each(disregard);
        }
    }

    /// Passes on the last frame's orders. While nothing can be heard they are left to lapse.
    pub(crate) fn play(&mut self, app: &mut App) {
        if self.context.state() != AudioContextState::Running {
            // A pad's button gives leave too, and sends no event.
            if now() >= self.next_try && has_been_used() == Some(true) {
                self.next_try = now() + RETRY_SECONDS;
                self.wake();
            }
        } else if !matches!(self.outlet, Outlet::Opening) {
            self.waiting.extend(app.take_speech());
            self.send(app.take_sound());
            let _ = self.queue_buffers();
        }
    }

    fn send(&mut self, orders: impl IntoIterator<Item = Order>) {
        let waiting = &mut self.waiting;
        waiting.extend(orders);
        let can_wait = |order: &Order| matches!(order, Order::Listen(..));
        let is_early = || now() < self.last_sent + BATCH_SECONDS;
        if waiting.is_empty() || (waiting.iter().all(can_wait) && is_early()) {
            return;
        }
        self.last_sent = now();
        match &mut self.outlet {
            Outlet::Opening => {}
            Outlet::Worklet(port) => {
                drop(port.post_message(&Uint8Array::from(&encode(waiting)[..])))
            }
            Outlet::Buffers { mixer, .. } => {
                waiting.drain(..).for_each(|order| mixer.handle(order))
            }
        }
        waiting.clear();
    }

    fn queue_buffers(&mut self) -> Result<()> {
        let Outlet::Buffers { mixer, queued } = &mut self.outlet else {
            return Ok(());
        };
        let (context, rate) = (&self.context, f64::from(self.context.sample_rate()));
        let playing = context.current_time() * rate;
        if *queued < playing {
            *queued = playing.ceil() + BUFFER_FRAMES as f64;
        }
        while *queued < playing + LEAD_SECONDS * rate {
            let (mut left, mut right) = ([0.0; BUFFER_FRAMES], [0.0; BUFFER_FRAMES]);
            fill(mixer, &mut left, &mut right);
            let buffer = context.create_buffer(2, BUFFER_FRAMES as u32, rate as f32)?;
            buffer.copy_to_channel(&left, 0)?;
            buffer.copy_to_channel(&right, 1)?;
            let source = context.create_buffer_source()?;
            source.set_buffer(Some(&buffer));
            source.connect_with_audio_node(&context.destination())?;
            source.start_with_when(*queued / rate)?;
            *queued += BUFFER_FRAMES as f64;
        }
        Ok(())
    }
}

/// Whether the player has clicked, tapped or pressed anything, if the browser tells.
fn has_been_used() -> Option<bool> {
    field(
        &field(&window().navigator(), "userActivation"),
        "hasBeenActive",
    )
    .as_bool()
}

/// The worklet is handed the compiled module, and says whether it could start it.
async fn open_worklet(context: &AudioContext, script: &str) -> Result<Outlet> {
    if field(context, "audioWorklet").is_undefined() {
        return Err("the page has no worklets".into());
    }
    context.audio_worklet()?.add_module(script)?.await?;
    let options = AudioWorkletNodeOptions::new();
    options.set_number_of_inputs(0);
    options.set_output_channel_count(&Array::of1(&2.into()));
    options.set_processor_options(Some(&Array::of1(&wasm_bindgen::module())));
    let node = AudioWorkletNode::new_with_options(context, "mixer", &options)?;
    let port = node.port()?;
    let started = Promise::new(&mut |ready, failed| {
        port.set_onmessage(Some(&ready));
        listen(&node, "processorerror", move |event: JsValue| {
            let _ = failed.call1(&JsValue::NULL, &event);
        });
    });
    node.connect_with_audio_node(&context.destination())?;
    started.await?;
    Ok(Outlet::Worklet(port))
}

fn fill(mixer: &mut Mixer, left: &mut [f32], right: &mut [f32]) {
    for (left, right) in left.iter_mut().zip(right) {
        [*left, *right] = mixer.next_frame();
    }
}

/// The mixer, as the worklet's own instance of this module holds it.
#[wasm_bindgen]
pub struct WorkletMixer(Mixer);

#[wasm_bindgen]
impl WorkletMixer {
    /// A silent mixer for this many frames a second.
    #[wasm_bindgen(constructor)]
    pub fn new(rate: f32) -> Self {
        Self(Mixer::new(rate))
    }

    /// Carries out a batch of the page's orders.
    pub fn handle(&mut self, orders: &[u8]) {
        for order in decode::<Vec<Order>>(orders).into_iter().flatten() {
            self.0.handle(order);
        }
    }

    /// Makes the next samples.
    pub fn fill(&mut self, left: &mut [f32], right: &mut [f32]) {
        fill(&mut self.0, left, right);
    }
}
