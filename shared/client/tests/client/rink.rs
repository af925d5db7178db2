//! A game that exists only here, and is played by pointing: a puck that slides towards its aim.

use crate::shell::Evening;
use glam::{Vec2, Vec3};
use parlor_client::Mode;
use parlor_play::{
    Body, Bot, Catalogue, Entry, Game, Info, Random, Rig, Senses, Sight, Table, View, Viewpoint,
    level,
};
use parlor_protocol::codec::{Fields, Metres, Whole};
use parlor_protocol::{Buttons, Intent, Schema, SeatId, Setup, World, record};
use parlor_scene::shapes::sphere;
use parlor_scene::{
    Board, CameraWish, Colour, FeedLine, Handle, Instance, Label, Material, Mesh, Scene,
};
use parlor_space::Place;

/// Metres of floor that are shown around the puck.
pub(crate) const RADIUS: f32 = 6.0;

record! {
    /// A player.
    pub(crate) struct Puck = 8 {
        public rig: Rig as Fields,
        public target: Vec2 as Metres,
        public buttons: Buttons as Whole,
    }
}

impl Body for Puck {
    fn rig(&self) -> &Rig {
        &self.rig
    }

    fn rig_mut(&mut self) -> &mut Rig {
        &mut self.rig
    }
}

struct Rink;

impl Game for Rink {
    const INFO: Info = Info {
        name: "rink",
        title: "Rink",
        blurb: "",
        capacity: 1,
    };
    const RECORDS: &'static [Schema] = &[];

    type Level = ();
    type Body = Puck;
    type Deed = ();
    type Command = ();
    type Event = ();
    type View = RinkView;
    type Bot = Self;

    fn level(_: &Setup) -> Result<(), String> {
        Ok(())
    }

    fn step(_: &(), puck: &mut Puck, intent: &Intent, seconds: f32) -> Option<()> {
        let stride = intent.target.clamp_length_max(1.0) * seconds + intent.head_shift;
        puck.rig.origin = puck.rig.origin + level(stride);
        (puck.target, puck.buttons) = (intent.target, intent.buttons);
        None
    }

    fn open(_: &mut Table<Self>) -> Self {
        Self
    }

    fn enter(&mut self, _: &mut Table<Self>, _: SeatId) -> Puck {
        Puck::default()
    }

    fn tick(&mut self, _: &mut Table<Self>) {}

    fn publish(&self, _: &Table<Self>, _: &mut World) {}
}

impl Bot<Self> for Rink {
    fn new(_: Random) -> Self {
        Self
    }

    fn think(&mut self, _: &Senses<'_, Self>) -> Intent {
        Intent::default()
    }
}

/// Its first instance is the puck, and its second a post where the puck began. The status is what
/// the room last applied. While an action is held it shows a feed, or a board.
struct RinkView(Handle<Mesh>);

impl View<Rink> for RinkView {
    fn new(_: &(), scene: &mut Scene) -> Self {
        Self(scene.meshes.insert(sphere(0.2, 8)))
    }

    fn draw(&mut self, sight: &Sight<'_, Rink>, scene: &mut Scene) {
        let (centre, radius) = (sight.rig.unwrap_or_default().origin, RADIUS);
        scene.camera = match sight.viewer.viewpoint {
            Viewpoint::Headset => CameraWish::Tabletop { centre, radius },
            _ => CameraWish::Follow {
                centre,
                radius,
                elevation: 1.0,
            },
        };
        let ball = |place| Instance::new(&self.0, place, Material::solid(Colour::WHITE, 1.0));
        scene.instances.extend([centre, Place::ORIGIN].map(ball));
        scene.labels.push(Label {
            seat: None,
            place: centre + Vec3::Y,
            text: "Puck".to_owned(),
            colour: Colour::WHITE,
            lives: None,
        });
        let told: Puck = sight.newest().get(0).unwrap();
        let held = [Buttons::PRIMARY, Buttons::SECONDARY].map(|button| told.buttons.has(button));
        let hud = &mut scene.hud;
        hud.status = serde_json::to_string(&(told.target.to_array(), held)).unwrap();
        (hud.primary_action, hud.secondary_action) = ("tell", "list");
        hud.hurt = f32::from(held[0]);
        hud.feed.extend(held[0].then(|| FeedLine {
            text: "A line of news that is too long for a phone to show unbroken".to_owned(),
            colour: Colour::hex(FEED_COLOUR),
            own: true,
        }));
        hud.board = held[1].then(|| Board {
            title: "Everyone".to_owned(),
            rows: vec![["Someone".to_owned(), "1".to_owned()]; 60],
            footnote: "And more.",
        });
    }
}

pub(crate) const FEED_COLOUR: u32 = 0x12_3456;

/// One player at a screen, on the rink.
pub(crate) fn rink() -> Evening {
    let mut evening = Evening::of(Catalogue::new(&[Entry::of::<Rink>()]), "rink");
    evening.start(Mode::Online);
    evening.run(0.2);
    evening
}

/// The aim point and the two actions that reach the room from now on.
pub(crate) fn applied(evening: &mut Evening) -> (Vec2, [bool; 2]) {
    evening.run(0.15);
    serde_json::from_str(&evening.me().scene.hud.status).unwrap()
}
