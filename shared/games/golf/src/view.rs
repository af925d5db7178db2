//! Golf as a scene: the island, the balls and the golfers, and what the player does with them.

mod bake;
mod balls;
mod camera;
mod climate;
mod figures;
mod grounds;
mod island;
mod music;
mod news;
mod player;
mod scorecard;
mod sounds;
pub(crate) mod swing;
mod terrain;

pub(crate) use island::Island;

use crate::Golf;
use crate::ball::STEPS_PER_TICK;
use crate::golfer::{Command, Golfer};
use crate::level::Level;
use balls::Balls;
use camera::Camera;
use figures::Figures;
use grounds::Grounds;
use news::News;
use parlor_play::{Sight, View, Viewpoint};
use parlor_protocol::SeatId;
use parlor_scene::{Colour, Scene};
use player::Player;
use std::collections::BTreeMap;

const COLOURS: [u32; 8] = [
    0xff_5a4f, 0xff_d23f, 0x4f_b8ff, 0xff_8fd0, 0xb4_8cff, 0xff_9a3c, 0x6f_f0d8, 0xf4_f4f4,
];

fn colour_of(seat: SeatId) -> Colour {
    Colour::hex(COLOURS[usize::from(seat.0) % COLOURS.len()])
}

/// What every part of the view works from.
struct Frame<'a> {
    sight: &'a Sight<'a, Golf>,
    level: &'a Level,
    /// Since the last frame.
    seconds: f32,
    /// The room's time that is shown, in the ball's steps.
    time: f64,
    /// The newest that is known of everyone, and of the player what is predicted.
    golfers: BTreeMap<SeatId, Golfer>,
}

impl Frame<'_> {
    fn own(&self) -> Option<&Golfer> {
        self.sight.own.and(self.golfers.get(&self.sight.seat))
    }

    fn in_headset(&self) -> bool {
        self.sight.viewer.viewpoint == Viewpoint::Headset
    }
}

/// Draws golf, and reads the player's swing.
pub struct GolfView {
    /// With the stamp of their course, once that has come.
    grounds: Option<(u32, Grounds)>,
    balls: Balls,
    figures: Figures,
    player: Player,
    camera: Camera,
    news: News,
    command: Option<Command>,
    now: Option<f64>,
}

impl View<Golf> for GolfView {
    fn new(_level: &Level, scene: &mut Scene) -> Self {
        Self {
            grounds: None,
            balls: Balls::new(scene),
            figures: Figures::new(scene),
            player: Player::default(),
            camera: Camera::default(),
            news: News::default(),
            command: None,
            now: None,
        }
    }

    fn draw(&mut self, sight: &Sight<'_, Golf>, scene: &mut Scene) {
        let level = sight.level;
        scene.soundscape = Some(&music::SEASIDE);
        scene.environment = bake::afternoon();
        let seconds = sight.moment.max(0.0) / f64::from(parlor_protocol::TICK_RATE);
        scene.outdoors = Some(climate::outdoors(seconds));
        if level.is_ready()
            && self
                .grounds
                .as_ref()
                .is_none_or(|(stamp, _)| *stamp != level.stamp)
        {
            self.grounds = Some((level.stamp, Grounds::new(level.course(), scene)));
            self.balls.clear();
        }
        let Some((_, grounds)) = self
            .grounds
            .as_mut()
            .filter(|(stamp, _)| *stamp == level.stamp)
        else {
            return scene.hud.status = "Opening the course".to_owned();
        };
        let everyone = sight
            .newest()
            .all()
            .map(|(key, golfer)| (SeatId(key as u16), golfer));
        let mut frame = Frame {
            sight,
            level,
            seconds: (sight.now - self.now.replace(sight.now).unwrap_or(sight.now)) as f32,
            time: sight.moment.max(0.0) * STEPS_PER_TICK as f64,
            golfers: everyone
                .chain(sight.own.map(|own| (sight.seat, own.clone())))
                .collect(),
        };
        // The ball leaves in this very frame, and the room is asked afterwards.
        self.command = self
            .player
            .act(&frame, &self.balls, scene)
            .filter(|command| {
                let own = frame.golfers.get_mut(&sight.seat).map(|own| (own.rig, own));
                own.is_some_and(|(rig, own)| {
                    let obeyed = own.obey(level, command).is_ok();
                    own.rig = rig;
                    obeyed
                })
            });
        self.balls.advance(&frame, scene);
        let subject = self.camera.choose(&frame, &self.balls, &self.player);
        let hole = subject.map_or(0, |subject| subject.hole);
        scene.camera = self.camera.wish(&frame, subject, &self.player);
        let alone = frame.in_headset() && (sight.controls.see_through || self.player.at_table);
        scene.see_through = frame.in_headset() && sight.controls.see_through;
        let only = alone.then_some(hole);
        scene.outdoors.take_if(|_| alone);
        if let Some(outdoors) = &mut scene.outdoors {
            outdoors.lawns.clone_from(&grounds.lawns);
            let times = [sight.now - f64::from(frame.seconds), sight.now];
            scene.sounds.extend(outdoors.weather.sounds(times, 0.0));
        }
        grounds.draw(&frame, hole, only, &self.balls, scene);
        self.balls.draw(&frame, only, &self.player, scene);
        self.figures.draw(&frame, only, &self.player, scene);
        self.news.tell(&frame, hole, &self.player, scene);
    }

    fn poll_command(&mut self) -> Option<Command> {
        self.command.take()
    }
}
