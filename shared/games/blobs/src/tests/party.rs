//! The blob arena in a real room, as its clients see it.

use crate::Blobs;
use crate::blob::Blob;
use crate::level::{UNIT, point};
use crate::round::Round;
use glam::Vec2;
use parlor_play::{Catalogue, Controls, Entry, Rehearsal, Viewer, Viewpoint};
use parlor_protocol::{Buttons, Setup};
use parlor_scene::Scene;

pub(super) struct Party {
    pub(super) rehearsal: Rehearsal,
    scenes: Vec<Scene>,
}

impl Party {
    pub(super) fn open(options: &str) -> Result<Self, String> {
        let (seed, options) = (3, options.into());
        let catalogue = Catalogue::new(&[Entry::of::<Blobs>()]);
        Ok(Self {
            rehearsal: Rehearsal::new(&catalogue, "blobs", Setup { seed, options })?,
            scenes: Vec::new(),
        })
    }

    /// A room with these options, a moment after these people have joined it.
    pub(super) fn of(options: &str, names: &[&str]) -> Self {
        let mut party = Self::open(options).unwrap();
        names.iter().for_each(|name| party.join(name, false));
        party.rehearsal.run(8);
        party
    }

    pub(super) fn join(&mut self, name: &str, autopilot: bool) {
        self.rehearsal.join(name, autopilot);
        self.scenes.push(Scene::default());
    }

    pub(super) fn spectate(&mut self) -> usize {
        self.scenes.push(Scene::default());
        self.rehearsal.spectate()
    }

    /// A client's own blob, as the room last told it.
    pub(super) fn blob(&mut self, client: usize) -> Blob {
        let seat = self.rehearsal.seat(client);
        let (_, id) = seat.held().unwrap();
        seat.world().unwrap().get(id.0.into()).unwrap()
    }

    /// Where a client shows its own blob.
    pub(super) fn shown(&mut self, client: usize) -> Vec2 {
        point(self.rehearsal.seat(client).rig().unwrap().origin)
    }

    pub(super) fn round(&mut self) -> Round {
        self.rehearsal.seat(0).world().unwrap().get(0).unwrap()
    }

    /// Holds an aim point, in units from the blob, and buttons.
    pub(super) fn hold(&mut self, client: usize, aim: Vec2, buttons: Buttons) {
        self.rehearsal.seat(client).hold(Controls {
            target: aim * UNIT,
            buttons,
            ..Controls::default()
        });
    }

    pub(super) fn draw_as(&mut self, client: usize, viewpoint: Viewpoint) -> &Scene {
        let (scene, aspect) = (&mut self.scenes[client], 1.0);
        scene.begin_frame();
        let viewer = Viewer { viewpoint, aspect };
        assert!(self.rehearsal.seat(client).draw(viewer, scene));
        scene
    }

    pub(super) fn draw(&mut self, client: usize) -> &Scene {
        self.draw_as(client, Viewpoint::Overview)
    }

    pub(super) fn until(&mut self, most: u32, mut done: impl FnMut(&mut Self) -> bool) {
        let happened = (0..most).any(|_| {
            self.rehearsal.run(1);
            done(self)
        });
        assert!(happened, "it did not happen in {most} ticks");
    }

    /// Client 1 ejects mass until it is prey, and client 0 swims over and eats it.
    pub(super) fn first_eats_second(&mut self) {
        let away = (self.shown(1) - self.shown(0)).normalize();
        self.hold(1, away * 2.0, Buttons::SECONDARY);
        self.until(300, |party| party.blob(1).mass() < 40);
        self.hold(1, Vec2::ZERO, Buttons::NONE);
        self.until(2400, |party| {
            let way = party.shown(1) - party.shown(0);
            party.hold(0, way.clamp_length_max(300.0), Buttons::NONE);
            party.blob(1).mass() == 0
        });
        self.hold(0, Vec2::ZERO, Buttons::NONE);
    }
}
