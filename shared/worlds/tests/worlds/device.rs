//! A store in memory that can be made to fail, and a tab that plays from it under a fake clock.

use glam::{IVec3, Vec2};
use parlor_catalogue::catalogue;
use parlor_play::{Batch, Controls, Parts, Seat, Solo, Walk};
use parlor_protocol::{Destination, Name, WorldChoice};
use parlor_voxel::Command;
use parlor_worlds::{Card, Chore, Expected, Outcome, REVISION, Session, Store};
use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

#[derive(Default)]
pub(crate) struct Device {
    pub(crate) worlds: RefCell<BTreeMap<u64, Parts>>,
    /// With any, the writes that go ahead before the disk is full.
    pub(crate) writes_left: Cell<Option<u32>>,
    pub(crate) writes: Cell<u32>,
    clock: Cell<u64>,
}

impl Store for &Device {
    fn now(&self) -> u64 {
        self.clock.replace(self.clock.get() + 1)
    }

    async fn worlds(&self) -> Result<Vec<u64>, String> {
        Ok(self.worlds.borrow().keys().copied().collect())
    }

    async fn read(&self, world: u64, [first, last]: [&str; 2]) -> Result<Parts, String> {
        let worlds = self.worlds.borrow();
        let found = worlds.get(&world).into_iter().flatten();
        let found = found.filter(|(key, _)| (first..=last).contains(&key.as_str()));
        let found = Parts::from_iter(found.map(|(key, bytes)| (key.clone(), bytes.clone())));
        Ok(found)
    }

    async fn write(&self, world: u64, expected: Expected, batch: Batch) -> Result<bool, String> {
        let mut worlds = self.worlds.borrow_mut();
        let revision = worlds.get(&world).map(|keys| &keys[REVISION][..]);
        if !expected.holds(revision) {
            return Ok(false);
        }
        if let Some(left) = self.writes_left.get() {
            self.writes_left
                .set(Some(left.checked_sub(1).ok_or("the disk is full")?));
        }
        self.writes.update(|writes| writes + 1);
        let keys = worlds.entry(world).or_default();
        for (key, bytes) in batch {
            match bytes {
                Some(bytes) => keys.insert(key, bytes),
                None => keys.remove(&key),
            };
        }
        Ok(true)
    }

    async fn remove(&self, world: u64) -> Result<(), String> {
        self.worlds.borrow_mut().remove(&world);
        Ok(())
    }
}

impl Device {
    pub(crate) fn run(&self, chore: Chore) -> Result<Outcome, String> {
        pollster::block_on(chore.run(&self, &catalogue()))
    }

    pub(crate) fn cards(&self) -> Vec<Card> {
        match self.run(Chore::List) {
            Ok(Outcome::Listed(cards)) => cards,
            other => panic!("{other:?}"),
        }
    }

    /// Those of the world that was played last.
    pub(crate) fn edits(&self) -> u32 {
        let about = self.cards().remove(0).about;
        about.rsplit(' ').nth(1).unwrap().parse().unwrap()
    }

    /// A tab that has been playing for a moment. A new world is flat.
    pub(crate) fn open(&self, world: WorldChoice) -> Tab<'_> {
        let mut tab = Tab::new(self, world, None, None);
        tab.run(0.5);
        tab
    }
}

pub(crate) struct Tab<'a> {
    pub(crate) solo: Solo,
    pub(crate) seat: Seat,
    pub(crate) ending: Option<String>,
    session: Session<&'a Device>,
    ticks: u32,
}

impl<'a> Tab<'a> {
    pub(crate) fn new(
        device: &'a Device,
        world: WorldChoice,
        pace: Option<f64>,
        seed: Option<u64>,
    ) -> Self {
        let destination = Destination::Local {
            game: "voxel".to_owned(),
            options: r#"{"type": "flat"}"#.into(),
            seed,
            world,
        };
        let mut seat = Seat::new(catalogue(), destination, Name::default());
        seat.handle_connect();
        Self {
            solo: Solo::new(catalogue(), 7).keeping_worlds(pace),
            seat,
            ending: None,
            session: Session::new(device, seed),
            ticks: 0,
        }
    }

    pub(crate) fn run(&mut self, seconds: f32) {
        (0..(seconds * 30.0) as u32).for_each(|_| self.tick());
    }

    pub(crate) fn tick(&mut self) {
        self.ticks += 1;
        let now = f64::from(self.ticks) / 30.0;
        self.seat.advance(now, true);
        while let Some(packet) = self.seat.poll_packet() {
            self.solo.handle_packet(&packet);
        }
        self.solo.advance(now);
        self.serve();
        while let Some(packet) = self.solo.poll_packet() {
            if let Err(ending) = self.seat.handle_packet(now, &packet) {
                self.ending = Some(ending.to_string());
            }
        }
    }

    pub(crate) fn serve(&mut self) {
        while let Some(errand) = self.solo.poll_world_errand() {
            let served = pollster::block_on(self.session.serve(errand));
            self.solo.handle_served(served);
        }
    }

    /// Digs the lawn beside the place where a newcomer stands, and waits until the room has done it.
    pub(crate) fn dig(&mut self, z: i32) {
        let dig = Command::Dig(IVec3::new(2, -1, z).into());
        self.seat.command(&dig).unwrap();
        self.run(0.2);
        assert_eq!(self.seat.poll_refusal(), None);
    }

    pub(crate) fn walk(&mut self, way: Vec2) {
        self.seat.hold(Controls {
            walk: Walk::Across(way),
            ..Controls::default()
        });
    }

    /// As the room has it.
    pub(crate) fn place(&self) -> Option<[f64; 3]> {
        Some(self.seat.rigs().first()?.1.origin.metres())
    }

    pub(crate) fn close(mut self) {
        self.solo.close();
        self.serve();
    }
}

/// A MagicaVoxel file of this many blocks, no two alike in a row.
pub(crate) fn scattered(count: u32) -> Vec<u8> {
    parlor_voxels::maquette::floors(count, |at| at * 7)
}
