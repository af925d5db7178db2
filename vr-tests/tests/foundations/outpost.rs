//! The outpost: a camp far out in a second space, whose people survey, mark and keep one chart.

use glam::{Vec2, Vec3};
use parlor_play::{
    Answer, Body, Bot, Gait, Game, Ground, Info, Random, Rig, Senses, Sight, Table, Ticket, View,
};
use parlor_protocol::codec::{Fields, Steps};
use parlor_protocol::{Intent, RegionKey, Schema, SeatId, Setup, Splice, World, record};
use parlor_scene::{Colour, Label, Scene};
use parlor_space::{Place, SpaceId};
use serde::{Deserialize, Serialize};

pub(crate) const CHART: RegionKey = 1;
/// Far more than one ordered message holds.
pub(crate) const CHART_BYTES: usize = 200_000;
const SAVE_KEY: &str = "chart";
/// Fast enough to reach the next cell in under a second.
const GAIT: Gait = Gait {
    radius: 0.5,
    speed: 60.0,
    acceleration: 600.0,
};

/// Where people come in.
pub(crate) fn camp() -> Place {
    Place {
        space: SpaceId(1),
        ..Place::at(Vec3::new(1e6, 0.0, -1e6))
    }
}

/// The chart that a survey with this seed draws.
pub(crate) fn survey(seed: u8) -> Vec<u8> {
    let mut random = Random::new(seed.into());
    (0..CHART_BYTES).map(|_| random.bits() as u8).collect()
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Command {
    /// Draws the chart anew, in a job.
    Survey(u8),
    /// Inverts one of its bytes.
    Flip(u32),
    /// Saves it, and once that is done sends everyone to the arena.
    Strike,
}

record! {
    /// Someone at the outpost.
    pub(crate) struct Surveyor = 8 {
        public rig: Rig as Fields,
        owner velocity: Vec2 as Steps<256>,
    }
}

impl Body for Surveyor {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn rig_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}

pub(crate) struct Outpost {
    /// Requests that have had no answer yet.
    awaited: Vec<Ticket>,
}

impl Game for Outpost {
    const INFO: Info = Info {
        name: "outpost",
        title: "Outpost",
        blurb: "Chart the far country.",
        capacity: 4,
    };
    const RECORDS: &'static [Schema] = &[];

    type Level = Ground;
    type Body = Surveyor;
    type Deed = ();
    type Command = Command;
    type Event = ();
    type View = Labels;
    type Bot = Sentry;

    fn level(_: &Setup) -> Result<Ground, String> {
        Ok(Ground {
            origin: camp(),
            ..Ground::default()
        })
    }

    fn step(ground: &Ground, body: &mut Surveyor, intent: &Intent, seconds: f32) -> Option<()> {
        body.rig
            .walk(ground, GAIT, &mut body.velocity, intent, seconds);
        None
    }

    fn work(job: &[u8]) -> Vec<u8> {
        survey(job[0])
    }

    fn open(table: &mut Table<Self>) -> Self {
        let awaited = vec![table.load(SAVE_KEY)];
        Self { awaited }
    }

    fn enter(&mut self, table: &mut Table<Self>, seat: SeatId) -> Surveyor {
        table.regions.subscribe(seat, CHART);
        let mut surveyor = Surveyor::default();
        surveyor.rig.place(camp(), 0.0);
        surveyor
    }

    fn obey(&mut self, table: &mut Table<Self>, _: SeatId, command: Command) -> Result<(), String> {
        let chart = table.regions.get(CHART).to_vec();
        match command {
            Command::Survey(seed) => self.awaited.push(table.run_job(vec![seed])),
            Command::Strike => {
                let batch = vec![(SAVE_KEY.to_owned(), Some(chart))];
                self.awaited.push(table.save(batch));
            }
            Command::Flip(at) => {
                let byte = chart.get(at as usize).ok_or("that is off the chart")?;
                let (remove, insert) = (1, vec![!byte]);
                let changed = table.regions.change(CHART, Splice { at, remove, insert });
                changed.map_err(|fault| fault.to_string())?;
            }
        }
        Ok(())
    }

    fn answer(&mut self, table: &mut Table<Self>, ticket: Ticket, answer: Answer) {
        let asked = self.awaited.extract_if(.., |awaited| *awaited == ticket);
        assert_eq!(asked.count(), 1, "each request has one answer");
        match answer {
            Answer::Done(chart) | Answer::Loaded(Some(chart)) => {
                table.regions.put(CHART, chart).unwrap();
            }
            Answer::Saved => {
                for seat in Vec::from_iter(table.players.keys().copied()) {
                    table.send_to(seat, "arena");
                }
            }
            Answer::Failed(reason) => panic!("{reason}"),
            _ => {}
        }
    }

    fn tick(&mut self, _: &mut Table<Self>) {}

    fn publish(&self, _: &Table<Self>, _: &mut World) {}
}

/// Shows each other player as a label at their feet.
pub(crate) struct Labels;

impl View<Outpost> for Labels {
    fn new(_: &Ground, _: &mut Scene) -> Self {
        Self
    }

    fn draw(&mut self, sight: &Sight<'_, Outpost>, scene: &mut Scene) {
        for (seat, surveyor, _) in sight.others() {
            scene.labels.push(Label {
                seat: None,
                place: surveyor.rig.origin,
                text: sight.members[&seat].name.as_str().to_owned(),
                colour: Colour::WHITE,
                lives: None,
            });
        }
    }
}

/// Stands still.
pub(crate) struct Sentry;

impl Bot<Outpost> for Sentry {
    fn new(_: Random) -> Self {
        Self
    }

    fn think(&mut self, _: &Senses<'_, Outpost>) -> Intent {
        Intent::default()
    }
}
