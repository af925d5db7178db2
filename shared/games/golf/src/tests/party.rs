//! Golf in a real room, on a host's course of three short holes.

use super::import;
use crate::Golf;
use crate::ball::STEP_RATE;
use crate::book::{self, Notices};
use crate::golfer::{Command, Golfer, Stance, Stroke};
use crate::round::State;
use glam::{Vec2, Vec3Swizzles};
use parlor_play::{Catalogue, Controls, Entry, Rehearsal, Shelf, Viewer, Viewpoint, Walk};
use parlor_protocol::{SeatId, Setup, decode};
use parlor_scene::Scene;
use parlor_space::Place;

const HOLE: &str = "format 1\nname Straight\npar 2\ngreen -1,-1 1,-1 1,2 -1,2\nopen 1,-1 1,2
    water -0.7,0 0.4\ntee 0,0\ncup 0,1";
const COURSE: &str = "format 1\nname Short\nhole a.hole\nhole a.hole\nhole a.hole";

/// Velocities that hole out from near the tee, stay near it, leave the green, and find the water.
pub(super) const SINK: Vec2 = Vec2::new(0.0, -1.5);
pub(super) const NUDGE: Vec2 = Vec2::new(0.0, -0.25);
pub(super) const ASTRAY: Vec2 = Vec2::new(3.0, 0.0);
pub(super) const SPLASH: Vec2 = Vec2::new(-2.0, 0.0);

pub(super) struct Party {
    pub(super) rehearsal: Rehearsal,
    scenes: Vec<Scene>,
}

impl Party {
    /// `options` are the members of their JSON object.
    pub(super) fn open(options: &str) -> Result<Self, String> {
        let files = [("a.course", COURSE), ("a.hole", HOLE)];
        let short = import(&files.map(|(name, text)| (name, text.as_bytes())));
        let shelf = Shelf::from([("short".to_owned(), short)]);
        let catalogue = Catalogue::new(&[Entry::of::<Golf>()]).with_content("golf", shelf);
        let (seed, options) = (3, format!("{{{options}}}").into());
        Ok(Self {
            rehearsal: Rehearsal::new(&catalogue, "golf", Setup { seed, options })?,
            scenes: Vec::new(),
        })
    }

    /// On the short course, with these further options.
    pub(super) fn short(more: &str) -> Self {
        Self::open(&format!(r#""course": "short"{more}"#)).unwrap()
    }

    /// The party, a moment after these people have joined it.
    pub(super) fn with(mut self, names: &[&str]) -> Self {
        names.iter().for_each(|name| self.join(name));
        self
    }

    pub(super) fn join(&mut self, name: &str) {
        self.rehearsal.join(name, false);
        self.rehearsal.run(20);
    }

    pub(super) fn id(&mut self, client: usize) -> SeatId {
        self.rehearsal.seat(client).held().unwrap().1
    }

    /// A client's own golfer, as the room last told it.
    pub(super) fn golfer(&mut self, client: usize) -> Golfer {
        let key = self.id(client).0.into();
        let world = self.rehearsal.seat(client).world();
        world.unwrap().get(key).unwrap()
    }

    pub(super) fn card(&mut self, client: usize) -> [u8; 3] {
        *self.golfer(client).scores.first_chunk().unwrap()
    }

    pub(super) fn state(&mut self, client: usize) -> State {
        self.rehearsal.seat(client).world().unwrap().get(0).unwrap()
    }

    pub(super) fn notices(&mut self, client: usize) -> Notices {
        let region = self.rehearsal.seat(client).regions().get(book::REGION);
        decode(region.unwrap().1).unwrap()
    }

    /// The room's time, in the ball's steps.
    pub(super) fn time(&self) -> u64 {
        (self.rehearsal.now() * f64::from(STEP_RATE)) as u64
    }

    /// Sends a command, and returns the reason if the room refuses it.
    pub(super) fn ask(&mut self, client: usize, command: Command) -> Option<String> {
        self.rehearsal.seat(client).command(&command).unwrap();
        self.rehearsal.run(4);
        self.rehearsal.seat(client).poll_refusal()
    }

    /// Steps up to a ball and hits it.
    pub(super) fn hit(&mut self, client: usize, counted: bool, velocity: Vec2) -> Option<String> {
        assert_eq!(self.ask(client, Command::Approach(Stance::Behind)), None);
        let command = Command::Strike {
            counted,
            count: self.golfer(client).ball(counted).count,
            stroke: Stroke::new(velocity, self.time()),
        };
        self.ask(client, command)
    }

    /// Plays a counted stroke to its end.
    #[track_caller]
    pub(super) fn play(&mut self, client: usize, velocity: Vec2) {
        assert_eq!(self.hit(client, true, velocity), None);
        self.until(300, |party| party.golfer(client).ball.stroke.is_none());
    }

    pub(super) fn walk_towards(&mut self, client: usize, place: Place) {
        let seat = self.rehearsal.seat(client);
        let way = place.minus(seat.rig().unwrap().origin).xz();
        seat.hold(Controls {
            walk: Walk::Across(way.clamp_length_max(1.0)),
            ..Controls::default()
        });
    }

    pub(super) fn draw(&mut self, client: usize) -> &Scene {
        let count = self.scenes.len().max(client + 1);
        self.scenes.resize_with(count, Scene::default);
        let (scene, viewpoint, aspect) = (&mut self.scenes[client], Viewpoint::FirstPerson, 1.8);
        scene.begin_frame();
        (self.rehearsal.seat(client)).draw(Viewer { viewpoint, aspect }, scene);
        scene
    }

    #[track_caller]
    pub(super) fn until(&mut self, most: u32, mut done: impl FnMut(&mut Self) -> bool) {
        let happened = (0..most).any(|_| {
            self.rehearsal.run(1);
            done(self)
        });
        assert!(happened, "it did not happen in {most} ticks");
    }
}
