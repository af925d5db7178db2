//! Speech from one app to another, with real Opus and the real mixer under a fake clock.

use crate::shell::{Evening, LEFT, RATE};
use glam::Vec3;
use parlor_client::settings::Talking;
use parlor_client::{Media, Mode};
use parlor_opus::trial::{Hearing, babble};
use parlor_opus::{Decoders, Encoder};
use parlor_play::Random;
use parlor_sound::{Mixer, Order, Speech};

fn lobby() -> Evening {
    let mut evening = Evening::with_options(parlor_catalogue::catalogue(), "lobby", "");
    evening.start(Mode::Online).drawing = false;
    let settings = &mut evening.start(Mode::Online).app.settings;
    (
        settings.effects_volume,
        settings.ambience_volume,
        settings.music_volume,
    ) = (0.0, 0.0, 0.0);
    evening.run(0.5);
    evening
}

/// Player 0 says this, and player 1 hears it once `delay` has held each frame up, in seconds.
fn converse(evening: &mut Evening, said: &[f32], mut delay: impl FnMut() -> f32) -> Vec<f32> {
    let (mut encoder, mut decoders) = (Encoder::new().unwrap(), Decoders::default());
    let (mut mixer, mut heard, mut held) = (
        Mixer::new(Speech::RATE as f32),
        Vec::new(),
        Vec::<(f64, Order)>::new(),
    );
    evening.me().app.set_microphone(true);
    for period in said.chunks((Speech::RATE / RATE) as usize) {
        evening.step();
        let now = evening.now();
        let [mouth, ear] = &mut evening.players[..] else {
            unreachable!()
        };
        while let Some(order) = ear.app.poll_media() {
            if let Media::Hear(seat, number, frame) = order {
                ear.app
                    .handle_speech(seat, number, decoders.decode(seat, &frame).unwrap());
            }
        }
        held.extend(
            ear.app
                .take_speech()
                .map(|order| (now + f64::from(delay()), order))
                .filter(|(due, _)| due.is_finite()),
        );
        let due = held.iter().take_while(|(due, _)| *due <= now).count();
        (ear.app
            .take_sound()
            .chain(held.drain(..due).map(|(_, order)| order)))
        .for_each(|order| mixer.handle(order));
        heard.extend(
            period
                .iter()
                .map(|_| mixer.next_frame().iter().sum::<f32>()),
        );
        for (level, frame) in encoder.encode(period, Speech::RATE) {
            mouth.app.speak(level, frame);
        }
    }
    heard
}

fn frames_heard(evening: &Evening) -> u64 {
    evening.players[1].state()["company"]["heard"]
        .as_u64()
        .unwrap()
}

#[test]
fn speech_stays_clear_through_jitter_and_loss_and_the_wait_grows_only_while_it_must() {
    let (said, mut random) = (babble(6), Random::new(1));
    let mut hear = |jitter: f32, loss: f32| {
        let delay = || {
            if random.between(0.0, 1.0) < loss {
                f32::INFINITY
            } else {
                random.between(0.0, 1.0) * jitter
            }
        };
        Hearing::of(&said, &converse(&mut lobby(), &said, delay))
    };
    let (calm, uneven, lossy) = (hear(0.0, 0.0), hear(0.1, 0.0), hear(0.0, 0.1));
    assert!(
        calm.clarity > 0.98 && calm.delays[calm.delays.len() / 2] < 120.0,
        "{calm:?}"
    );
    assert!(
        uneven.clarity > 0.95 && uneven.delays[uneven.delays.len() / 2] > 120.0,
        "{uneven:?}"
    );
    assert!(lossy.clarity > 0.95, "{lossy:?}");
    let backwards = Vec::from_iter(said.iter().rev().copied());
    assert!(Hearing::of(&said, &backwards).clarity < 0.8);
}

#[test]
fn nothing_is_sent_until_the_microphone_is_on_nor_of_a_quiet_room() {
    let mut evening = lobby();
    assert_eq!(evening.me().app.poll_media(), None);
    evening.me().app.speak(90, vec![1]);
    let mut random = Random::new(1);
    let hiss = Vec::from_iter((0..96_000).map(|_| random.between(-0.004, 0.004)));
    converse(&mut evening, &hiss, || 0.0);
    assert_eq!(frames_heard(&evening), 0);
    assert_eq!(
        evening.me().app.poll_media(),
        Some(Media::Microphone(Some(String::new())))
    );

    evening
        .me()
        .app
        .handle_microphone(Err("it was not allowed".to_owned()));
    let state = evening.me().state();
    assert!(state["company"]["microphone"] == "off" && state["link"] == "quic");
    assert_eq!(state["notice"], "No microphone: it was not allowed.");
}

#[test]
fn with_push_to_talk_speech_goes_while_a_key_is_held_or_a_hand_is_at_the_mouth() {
    let said = babble(1);
    for (mut evening, by_key) in [(lobby(), true), (Evening::with_headset(), false)] {
        evening.me().app.settings.talking = Talking::Push;
        converse(&mut evening, &said, || 0.0);
        assert_eq!(frames_heard(&evening), 0);
        match by_key {
            true => drop(evening.me().app.devices.set_key("KeyB", true)),
            false => {
                evening.me().hand(LEFT).aim.as_mut().unwrap().position = Vec3::new(0.0, -0.12, -0.1)
            }
        }
        converse(&mut evening, &said, || 0.0);
        assert!(frames_heard(&evening) > 40);
    }
}
