//! `bench voice`: how late and how clear speech is, from one client through a server to another.
//!
//! Each client is the real app with libopus and the mixer. A timer stands for the sound cards.

use crate::report::Report;
use crate::server;
use anyhow::{Context, Result, anyhow};
use glam::Vec2;
use parlor_client::{App, Display, LinkEvent, Media, Mode, Request, Start};
use parlor_link::{Address, KnownServers, Link, dial};
use parlor_opus::trial::{Hearing, babble};
use parlor_opus::{Decoders, Encoder};
use parlor_play::Random;
use parlor_protocol::{Lane, Name, PlayerKey, Token, Transport, Voice};
use parlor_scene::Scene;
use parlor_sound::{Mixer, Speech};
use std::time::Duration;
use tokio::time::Instant;

const SECONDS: usize = 30;
/// What a sound card takes and gives at a time.
const PERIOD: Duration = Duration::from_millis(10);
const SAMPLES: usize = Speech::RATE as usize / 100;
/// Periods before the first word, in which both take their seats.
const LEAD_IN: usize = 150;

struct Client {
    app: App,
    link: Link,
    decoders: Decoders,
    mixer: Mixer,
}

impl Client {
    async fn join(address: &Address, transport: Transport, number: u8) -> Result<Self> {
        let start = Start {
            destination: address.destination.clone(),
            game: None,
            name: Name::default(),
            mode: Mode::Online,
            touch: false,
            spectate: false,
            secret: Token([number; 16]),
            key: PlayerKey([number; 16]),
        };
        let mut app = App::new(parlor_catalogue::catalogue(), start, 0.0);
        let settings = &mut app.settings;
        (
            settings.effects_volume,
            settings.ambience_volume,
            settings.music_volume,
        ) = (0.0, 0.0, 0.0);
        app.poll_request();
        let link = dial(address, Some(transport), &KnownServers::default()).await?;
        app.handle_link(0.0, LinkEvent::Opened(transport));
        let (decoders, mixer) = (Decoders::default(), Mixer::new(Speech::RATE as f32));
        Ok(Self {
            app,
            link,
            decoders,
            mixer,
        })
    }

    fn attend(&mut self, now: f64) {
        self.app.pump(now);
        while let Some(order) = self.app.poll_media() {
            if let Media::Hear(seat, number, frame) = order
                && let Some(samples) = self.decoders.decode(seat, &frame)
            {
                self.app.handle_speech(seat, number, samples);
            }
        }
        self.app
            .take_speech()
            .for_each(|order| self.mixer.handle(order));
        while let Some(Request::Send(packet)) = self.app.poll_request() {
            self.link.outbox.send(packet);
        }
    }
}

async fn converse(link: &str, transport: Transport, loss: f32) -> Result<Hearing> {
    let address = link.parse().map_err(|error| anyhow!("{error}"))?;
    let mut mouth = Client::join(&address, transport, 1).await?;
    let mut ear = Client::join(&address, transport, 2).await?;
    mouth.app.set_microphone(true);
    let said = [vec![0.0; LEAD_IN * SAMPLES], babble(SECONDS)].concat();
    // A period is heard once the one before it has been played, and is captured once it is over.
    let (mut heard, mut periods) = (vec![0.0; 2 * SAMPLES], said.chunks(SAMPLES).enumerate());
    let (mut encoder, mut random) = (Encoder::new().map_err(anyhow::Error::msg)?, Random::new(1));
    let (started, mut scene) = (Instant::now(), Scene::default());
    let mut card = tokio::time::interval_at(started + PERIOD, PERIOD);
    let now = || started.elapsed().as_secs_f64();
    loop {
        tokio::select! {
            packet = mouth.link.inbox.next() => mouth.app.handle_link(now(), LinkEvent::Packet(packet?)),
            packet = ear.link.inbox.next() => {
                let packet = packet?;
                let is_speech = packet.lane == Lane::Latest && Voice::claims(&packet.bytes);
                if !is_speech || random.between(0.0, 1.0) >= loss {
                    ear.app.handle_link(now(), LinkEvent::Packet(packet));
                }
            }
            _ = card.tick() => {
                let Some((count, period)) = periods.next() else { break };
                for (level, frame) in encoder.encode(period, Speech::RATE) {
                    mouth.app.speak(level, frame);
                }
                if count % 2 == 0 {
                    ear.app.frame(now(), Display::Flat { size: Vec2::splat(100.0), scale: 1.0 }, &mut scene);
                    ear.app.take_sound().for_each(|order| ear.mixer.handle(order));
                }
                heard.extend((0..SAMPLES).map(|_| ear.mixer.next_frame().iter().sum::<f32>()));
            }
        }
        mouth.attend(now());
        ear.attend(now());
    }
    Ok(Hearing::of(&said, &heard))
}

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let data = tempfile::tempdir()?;
    let (_server, site, _) = server::start(data.path())?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    for (transport, loss) in [
        (Transport::Quic, 0.0),
        (Transport::WebSocket, 0.0),
        (Transport::Quic, 0.1),
    ] {
        let mut made = server::agent()
            .post(format!("{site}api/rooms"))
            .send(r#"{"game": "lobby"}"#)?;
        let room: serde_json::Value = serde_json::from_reader(made.body_mut().as_reader())?;
        let link = format!(
            "{site}r/{}",
            room["code"].as_str().context("no room was made")?
        );
        let Hearing { clarity, delays } = runtime.block_on(converse(&link, transport, loss))?;
        let case = format!("{}, {}% lost", transport.name(), loss * 100.0);
        let delay = |share: usize| {
            f64::from(
                delays
                    .get(delays.len() * share / 100)
                    .copied()
                    .unwrap_or(f32::NAN),
            )
        };
        report.figure(&format!("ms from mouth to ear, median, {case}"), delay(50));
        report.at_most(
            &format!("ms from mouth to ear, 95th percentile, {case}"),
            delay(95),
            120.0,
        );
        report.at_least(&format!("clarity, {case}"), clarity.into(), 0.95);
    }
    report.note("each sound card is a timer with periods of 10 ms".to_owned());
    Ok(())
}
