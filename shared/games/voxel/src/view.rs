//! The world as a scene.

mod beasts;
mod bestiary;
mod chart;
mod chips;
mod effects;
mod figures;
mod gates;
mod gestures;
mod hands;
mod icons;
mod kit;
mod labour;
mod loose;
mod marks;
mod models;
mod music;
mod plight;
mod satchel;
mod sketches;
mod sounds;
mod terrain;
mod voices;

use crate::builder::EYES;
use crate::command::Command;
use crate::grid::{Realm, block_at};
use crate::level::{Almanac, Cause, Change, Level};
use crate::records::Critter;
use crate::{Event, Voxel};
use glam::Vec3;
use parlor_play::{Sight, View};
use parlor_scene::{CameraWish, Colour, FeedLine, Scene};
use parlor_space::Place;
use parlor_voxels::chunk_of;
use std::collections::{BTreeSet, VecDeque};
pub use terrain::Landscape;
pub(crate) use terrain::work;

/// Seconds for which news is shown, and how many lines of it.
const NEWS_SECONDS: f64 = 15.0;
const MOST_NEWS: usize = 3;
/// Players' edits that are seen and heard in one frame. More are a catching up, and not an event.
const MOST_EFFECTS: usize = 12;
/// Metres from a gate within which the creatures beyond it are drawn.
const GATE_RANGE: f32 = 24.0;

type Seen<'a> = Sight<'a, Voxel>;

/// Draws the voxel world, and turns what its player does into commands.
pub struct VoxelView {
    landscape: Landscape,
    /// The level's revision that is shown.
    revision: u64,
    /// The range that the room has been told.
    range: u8,
    commands: VecDeque<Command>,
    hands: hands::Hands,
    labour: labour::Labour,
    plight: plight::Plight,
    beasts: beasts::Beasts,
    effects: effects::Effects,
    belt: kit::Belt,
    chart: chart::Chart,
    marks: marks::Marks,
    models: models::Models,
    figures: figures::Figures,
    gates: gates::Frames,
    chips: chips::Chips,
    sounds: sounds::Sounds,
    /// Each line with its time.
    news: VecDeque<(f64, String)>,
}

/// The level's terrain, with all its edits.
fn landscape(level: &Level, scene: &mut Scene) -> Landscape {
    let mut landscape = Landscape::new(level.plan.seed, level.plan.kind, scene);
    for chunk in level.edited_chunks() {
        landscape.set_edits(chunk, &level.edits_of(chunk));
    }
    landscape
}

impl VoxelView {
    fn catch_up(&mut self, sight: &Seen<'_>, eye: Place, scene: &mut Scene) {
        let level = sight.level;
        let seen = std::mem::replace(&mut self.revision, level.revision());
        let Some(changes) = level.changes_since(seen) else {
            self.chart.forget_all();
            return self.landscape = landscape(level, scene);
        };
        let (mut chunks, mut effects) = (BTreeSet::new(), 0);
        for change in changes {
            let chunk = match *change {
                Change::Chunk(chunk) => chunk,
                Change::Block { at, was, now, by } => {
                    if effects < MOST_EFFECTS && sounds::mechanism(at, [was, now], eye, scene) {
                        effects += 1;
                    } else if by != Cause::World && effects < MOST_EFFECTS {
                        effects += 1;
                        self.chips.scatter(at, [was, now], eye, sight.now);
                        sounds::edit(at, [was, now], by, eye, scene);
                    }
                    chunk_of(at)
                }
            };
            chunks.insert(chunk.to_array());
        }
        for chunk in chunks.into_iter().map(Into::into) {
            self.landscape.set_edits(chunk, &level.edits_of(chunk));
            self.chart.forget(chunk);
        }
    }

    fn tell(&mut self, sight: &Seen<'_>, eye: Place, scene: &mut Scene) {
        self.news.extend(sight.events.iter().filter_map(|event| {
            let text = match &event.what {
                Event::Trouble(text) => text.clone(),
                Event::Saved => "The world is saved again.".to_owned(),
                Event::Word(seat, text) if *seat == sight.seat => text.clone(),
                Event::Died(seat, how) => {
                    format!("{} {how}.", sight.members.get(seat)?.name.as_str())
                }
                Event::Word(..) | Event::Effect(..) => return None,
            };
            Some((sight.now, text))
        }));
        self.news.drain(..self.news.len().saturating_sub(MOST_NEWS));
        (self.news).retain(|(since, _)| sight.now - since < NEWS_SECONDS);
        scene
            .hud
            .feed
            .extend(self.news.iter().map(|(_, text)| FeedLine {
                text: text.clone(),
                colour: Colour::hex(0xff_c873),
                own: true,
            }));

        let clock = sight.level.clock;
        let (day, time) = (
            clock.days(sight.moment) as u32 + 1,
            clock.reading(sight.moment),
        );
        let [x, y, z] = block_at(sight.rig.map_or(eye, |rig| rig.origin)).to_array();
        let (realm, y) = (Realm::of(y), y - Realm::of(y).lift());
        let almanac = sight.newest().get::<Almanac>(0);
        let notes = [
            (almanac.is_some_and(|it| it.unsaved), "Not saved · "),
            (realm == Realm::Under, "Underworld · "),
            (
                sight.own.is_some_and(|own| own.anchor.is_some()),
                "Free camera · ",
            ),
        ];
        let notes = String::from_iter(notes.iter().filter(|note| note.0).map(|note| note.1));
        scene.hud.status = format!("{notes}Day {day}, {time}  ·  x {x}  y {y}  z {z}");
    }
}

impl View<Voxel> for VoxelView {
    fn new(level: &Level, scene: &mut Scene) -> Self {
        let models = models::Models::new();
        Self {
            landscape: landscape(level, scene),
            revision: level.revision(),
            range: 0,
            commands: VecDeque::new(),
            hands: hands::Hands::default(),
            labour: labour::Labour::default(),
            plight: plight::Plight::default(),
            beasts: beasts::Beasts::default(),
            effects: effects::Effects::default(),
            belt: kit::Belt::new(scene),
            chart: chart::Chart::new(scene),
            marks: marks::Marks::new(scene),
            models,
            figures: figures::Figures::default(),
            gates: gates::Frames::new(scene),
            chips: chips::Chips::new(scene),
            sounds: sounds::Sounds::default(),
            news: VecDeque::new(),
        }
    }

    fn draw(&mut self, sight: &Seen<'_>, scene: &mut Scene) {
        let eye_height = EYES - sight.own.map_or(0.0, |own| own.dip);
        scene.camera = CameraWish::FirstPerson { eye_height };
        let head = sight.controls.tracking.head.map(|head| head.position);
        let head = head.unwrap_or(Vec3::Y * eye_height);
        let eye = sight.rig.unwrap_or_default().locate(head);
        self.catch_up(sight, eye, scene);
        self.gates.draw(sight, eye, scene);
        (self.landscape).draw(eye, sight.level.clock.days(sight.moment), scene);

        let (others, first_lit) = (sight.others(), scene.instances.len());
        let critters = Vec::from_iter(sight.shown::<Critter>().map(|it| (it.key, it.blended)));
        let mut aim = None;
        self.figures.tips.clear();
        if let Some(own) = sight.own {
            aim = hands::Aim::of(sight, own, eye);
            let (orders, mut faced) = (&mut self.commands, None);
            if own.mortal {
                let (others, critters) = (&others, &critters);
                let mut shift = labour::Shift {
                    sight,
                    own,
                    others,
                    critters,
                    orders,
                    scene,
                };
                self.labour.work(aim, &mut shift);
                faced = aim
                    .and_then(|aim| shift.aimed_creature(aim))
                    .map(|(_, it)| it.species);
                self.plight.show(sight, own, scene);
            } else {
                (self.hands).work(sight, own, (aim, &others), orders, scene);
            }
            self.belt.heed(sight, own, aim, orders, scene);
            self.belt.show(sight, own, aim, &self.models, scene);
            if let Some((kit, species)) = scene.hud.kit.as_mut().zip(faced) {
                kit.aimed = crate::item::title(species.nature().name);
                scene.hud.primary_action = "strike";
            }
            let arm = figures::Arm {
                swing: hands::swing(self.hands.swung.or(self.labour.swung), sight.now),
                meal: self.labour.meal,
                nocked: self.labour.nocked,
            };
            (self.figures).draw_own(sight, (own, eye, arm), &mut self.models, scene);
        }
        (self.figures).draw_others(sight, &others, eye, &mut self.models, scene);
        loose::draw(sight, eye, &mut self.models, scene);
        self.chips.draw(sight.level, sight.now, scene);
        self.landscape
            .light(&mut scene.instances[first_lit..], &mut scene.people);
        let windows = scene.windows.iter().map(|window| window.passage);
        let exits = windows.filter(|passage| passage.from.minus(eye).length() < GATE_RANGE);
        let lookouts = Vec::from_iter([eye].into_iter().chain(exits.map(|passage| passage.to)));
        (self.beasts).draw(sight, &critters, &lookouts, &mut self.landscape, scene);
        loose::lines(sight, &self.figures.tips, &self.marks, scene);
        self.effects.draw(sight, eye, scene);

        if let Some((aim, own)) = aim.zip(sight.own) {
            self.marks.draw(sight, own, aim, scene);
        }
        if let Some((at, block, share)) = self.hands.digging(sight.now).or(self.labour.digging()) {
            self.marks.crack(at, block, share, scene);
        }
        if self.belt.shows_map {
            self.chart.draw(sight, &others, eye, scene);
        }
        self.sounds.play(sight, &others, eye, scene);
        self.tell(sight, eye, scene);
        let range = scene.quality.tier.detail(scene.quality.distance);
        if sight.own.is_some() && std::mem::replace(&mut self.range, range) != range {
            self.commands.push_back(Command::Range(range));
        }
    }

    fn poll_command(&mut self) -> Option<Command> {
        self.commands.pop_front()
    }
}

/// The other players, with their heads and hands.
type Others = [(
    parlor_protocol::SeatId,
    crate::Builder,
    parlor_protocol::Tracking,
)];
