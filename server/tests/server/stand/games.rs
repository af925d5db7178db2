//! A game that does as it is told, even when it is told to panic.

use parlor_play::{Answer, Body, Bot, Game, Info, Random, Rig, Senses, Sight, Table, Ticket, View};
use parlor_protocol::codec::Fields;
use parlor_protocol::{Intent, RegionKey, Schema, SeatId, Setup, World, record};
use parlor_scene::Scene;
use serde::{Deserialize, Serialize};

/// The region to which every player subscribes.
pub(crate) const SHARED: RegionKey = 1;

#[derive(Serialize, Deserialize)]
pub(crate) enum Order {
    Panic,
    /// Has a job make this many bytes of [`pattern`], and puts them in the shared region.
    Share(u32),
    /// From now on, announces this many bytes in every tick.
    Shout(usize),
    /// Saves this many bytes of [`pattern`] under each key. The shared region shows the answer.
    Save(Vec<(String, Option<u32>)>),
    /// The shared region shows how many bytes came.
    Load(String),
    /// Both in one tick.
    SaveAndLoad(String, u32),
    /// Saves each size by itself, all in one tick. The shared region shows the last one's answer.
    SaveEach(Vec<u32>),
}

pub(crate) fn save(sizes: &[(&str, Option<u32>)]) -> Order {
    Order::Save(Vec::from_iter(
        sizes.iter().map(|(key, size)| (key.to_string(), *size)),
    ))
}

pub(crate) fn load(key: &str) -> Order {
    Order::Load(key.to_owned())
}

pub(crate) fn pattern(length: u32) -> Vec<u8> {
    (0..length).map(|at| (at % 251) as u8).collect()
}

record! {
    /// A player who only stands.
    pub struct Figure = 8 {
        /// Where.
        public rig: Rig as Fields,
    }
}

impl Body for Figure {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn rig_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}

pub(crate) struct Trial<const BROKEN: bool> {
    shout: usize,
    /// The request whose answer is to be shown.
    awaited: Option<Ticket>,
}

impl<const BROKEN: bool> Game for Trial<BROKEN> {
    const INFO: Info = Info {
        name: if BROKEN { "broken" } else { "trial" },
        title: "Trial",
        blurb: "It does as it is told.",
        capacity: 8,
    };
    const RECORDS: &'static [Schema] = &[];

    type Level = ();
    type Body = Figure;
    type Deed = ();
    type Command = Order;
    type Event = String;
    type View = Idle;
    type Bot = Idle;

    fn level(_: &Setup) -> Result<(), String> {
        assert!(!BROKEN, "this game is meant to panic");
        Ok(())
    }

    fn step(_: &(), _: &mut Figure, _: &Intent, _: f32) -> Option<()> {
        None
    }

    fn work(job: &[u8]) -> Vec<u8> {
        pattern(u32::from_le_bytes(job.try_into().unwrap()))
    }

    fn open(_: &mut Table<Self>) -> Self {
        Self {
            shout: 0,
            awaited: None,
        }
    }

    fn enter(&mut self, table: &mut Table<Self>, seat: SeatId) -> Figure {
        table.regions.subscribe(seat, SHARED);
        Figure::default()
    }

    /// Notes who was here.
    fn leave(&mut self, table: &mut Table<Self>, seat: SeatId, _: Figure) {
        if let Some(id) = table.guests[&seat].id {
            table.save(vec![(id.to_string(), Some(Vec::new()))]);
        }
    }

    fn obey(&mut self, table: &mut Table<Self>, _: SeatId, order: Order) -> Result<(), String> {
        match order {
            Order::Panic => panic!("this game was told to panic"),
            Order::Share(length) => _ = table.run_job(length.to_le_bytes().into()),
            Order::Shout(length) => self.shout = length,
            Order::Save(sizes) => {
                let batch = sizes
                    .into_iter()
                    .map(|(key, size)| (key, size.map(pattern)));
                self.awaited = Some(table.save(batch.collect()));
            }
            Order::Load(key) => self.awaited = Some(table.load(&key)),
            Order::SaveEach(sizes) => {
                for size in sizes {
                    let batch = vec![(String::new(), Some(vec![0; size as usize]))];
                    self.awaited = Some(table.save(batch));
                }
            }
            Order::SaveAndLoad(key, size) => {
                table.save(vec![(key.clone(), Some(pattern(size)))]);
                self.awaited = Some(table.load(&key));
            }
        }
        Ok(())
    }

    fn answer(&mut self, table: &mut Table<Self>, ticket: Ticket, answer: Answer) {
        let shown = match answer {
            Answer::Done(bytes) => bytes,
            _ if self.awaited != Some(ticket) => return,
            Answer::Loaded(bytes) => {
                let whole = bytes.filter(|bytes| *bytes == pattern(bytes.len() as u32));
                format!("{ticket:?}: {:?}", whole.map(|bytes| bytes.len())).into()
            }
            other => format!("{ticket:?}: {other:?}").into(),
        };
        if let Err(fault) = table.regions.put(SHARED, shown) {
            let shown = format!("{ticket:?}: {fault}");
            table.regions.put(SHARED, shown.into()).unwrap();
        }
    }

    fn tick(&mut self, table: &mut Table<Self>) {
        const PIECE: usize = 10_000;
        (0..self.shout / PIECE).for_each(|_| table.announce(&"!".repeat(PIECE)));
    }

    fn publish(&self, _: &Table<Self>, _: &mut World) {}
}

pub(crate) struct Idle;

impl<G: Game> View<G> for Idle {
    fn new(_: &G::Level, _: &mut Scene) -> Self {
        Self
    }

    fn draw(&mut self, _: &Sight<'_, G>, _: &mut Scene) {}
}

impl<G: Game> Bot<G> for Idle {
    fn new(_: Random) -> Self {
        Self
    }

    fn think(&mut self, _: &Senses<'_, G>) -> Intent {
        Intent::default()
    }
}
