//! The hotbar, the picker's wares and the tools, and the commands that wishes come to.

use super::Seen;
use super::hands::Aim;
use super::icons::Icons;
use super::models::Models;
use crate::builder::{Builder, Hotbar, Item};
use crate::command::Command;
use parlor_scene::{Cue, Haptic, HapticEffect, Kit, Scene, Setting, Tool, Ware, Wish};
use parlor_voxels::{Block, Look, Shape};
use std::collections::VecDeque;
use std::sync::Arc;

/// Seconds for which the name of what is newly held is shown.
const NAMING_SECONDS: f64 = 2.0;
/// 256ths of a day that one step of the time goes by.
const TIME_STEP: u8 = 16;

const EARLIER: Wish = Wish::Other(0);
const LATER: Wish = Wish::Other(1);
const PAUSE: Wish = Wish::Other(2);
const CLOSE_PORTALS: Wish = Wish::Other(3);

/// All that can be held, in the picker's order. A block's place is its number in the table.
pub(super) fn items() -> impl Iterator<Item = Item> {
    let blocks = Block::all().skip(1).map(Item::Block);
    [Item::PortalTool].into_iter().chain(blocks)
}

fn number(item: Item) -> usize {
    match item {
        Item::PortalTool => 0,
        Item::Block(block) => usize::from(block.base().bits() >> 4),
    }
}

/// Its name, and further words to find it by.
fn words(item: Item) -> (String, String) {
    let Item::Block(block) = item else {
        return ("Portal tool".to_owned(), String::new());
    };
    let kind = block.kind();
    let traits = [
        (kind.glow != [0; 3], " light glowing"),
        (kind.look == Look::Translucent, " clear translucent"),
        (kind.shape == Shape::Post, " fence"),
    ];
    let traits = String::from_iter(traits.iter().filter(|it| it.0).map(|it| it.1));
    (kind.title(), format!("{:?}{traits}", kind.stuff))
}

pub(super) struct Belt {
    pub(super) shows_map: bool,
    icons: Icons,
    wares: Arc<[Ware]>,
    /// What is held, and since when.
    named: Option<(Item, f64)>,
}

impl Belt {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let icons = Icons::new(items().collect(), scene);
        let ware = |(number, item)| {
            let ((name, tags), picture) = (words(item), icons.picture(number));
            Ware {
                name,
                tags,
                picture,
            }
        };
        Self {
            shows_map: true,
            wares: items().enumerate().map(ware).collect(),
            icons,
            named: None,
        }
    }

    pub(super) fn heed(
        &mut self,
        sight: &Seen<'_>,
        own: &Builder,
        aim: Option<Aim>,
        orders: &mut VecDeque<Command>,
        scene: &mut Scene,
    ) {
        // Each wish starts from what the ones before it have done.
        let mut body = own.clone();
        for wish in sight.wishes {
            self.shows_map ^= *wish == Wish::Map;
            if let Some(command) = grant(*wish, sight, &body, aim).filter(|_| !own.waiting) {
                body.heed(&command);
                orders.push_back(command);
            }
        }
        if body != *own && body.asked == own.asked {
            scene.sounds.push(Cue::TICK.here());
            scene.haptics.push(Haptic::new(HapticEffect::Step));
        }
    }

    pub(super) fn show(
        &mut self,
        sight: &Seen<'_>,
        own: &Builder,
        aim: Option<Aim>,
        models: &Models,
        scene: &mut Scene,
    ) {
        let numbers = own.hotbar.0.map(number);
        self.icons.paint(&numbers, models, sight.now, scene);
        self.named.take_if(|(item, _)| *item != own.held());
        let (_, since) = self.named.get_or_insert((own.held(), sight.now));
        let aimed = aim.and_then(|aim| aim.hit);
        scene.hud.kit = Some(Kit {
            wares: Arc::clone(&self.wares),
            slots: numbers.map(|number| self.wares[number].clone()).into(),
            held: own.slot.into(),
            aimed: aimed
                .map(|hit| hit.block.kind().title())
                .unwrap_or_default(),
            naming: ((*since + NAMING_SECONDS - sight.now) * 4.0).clamp(0.0, 1.0) as f32,
            flying: own.flying || own.anchor.is_some(),
            tools: self.tools(sight, own),
        });
        (scene.hud.primary_action, scene.hud.secondary_action) = match own.held() {
            _ if own.anchor.is_some() => ("", ""),
            Item::PortalTool => ("portal A", "portal B"),
            Item::Block(_) => ("dig", "place"),
        };
    }

    fn tools(&self, sight: &Seen<'_>, own: &Builder) -> Vec<Tool> {
        let clock = sight.level.clock;
        let time = Setting::Steps(clock.reading(sight.moment), EARLIER);
        let tools = [
            ("Time of day", LATER, time),
            ("Pause time", PAUSE, Setting::Switch(clock.paused)),
            ("Fly", Wish::Fly, Setting::Switch(own.flying)),
            ("Flashlight", Wish::Light, Setting::Switch(own.flashlight)),
            ("Map", Wish::Map, Setting::Switch(self.shows_map)),
            (
                "Free camera",
                Wish::FreeCamera,
                Setting::Switch(own.anchor.is_some()),
            ),
            ("Take what is aimed at", Wish::Pick, Setting::None),
            ("Undo", Wish::Undo, Setting::None),
            ("Close my portals", CLOSE_PORTALS, Setting::None),
        ];
        let tool = |(label, wish, setting)| Tool {
            label,
            wish,
            setting,
        };
        tools.map(tool).into()
    }
}

fn grant(wish: Wish, sight: &Seen<'_>, body: &Builder, aim: Option<Aim>) -> Option<Command> {
    let clock = sight.level.clock;
    // The nearest step, so that two presses in a row are always two steps.
    let steps = clock.days(sight.moment).fract() * 256.0 / f64::from(TIME_STEP);
    let time = (steps.round() as u8).wrapping_mul(TIME_STEP);
    Some(match wish {
        Wish::Hold(slot) if slot < Hotbar::SLOTS => Command::Select(slot as u8),
        Wish::Cycle(way) => {
            let slot = i16::from(body.slot) + i16::from(way);
            Command::Select(slot.rem_euclid(Hotbar::SLOTS as i16) as u8)
        }
        Wish::Take(number) => Command::Take(items().nth(number)?),
        Wish::Pick => {
            let item = Item::Block(aim?.hit?.block.base());
            let slot = body.hotbar.0.iter().position(|held| *held == item);
            slot.map_or(Command::Take(item), |slot| Command::Select(slot as u8))
        }
        Wish::Undo => Command::Undo,
        Wish::Fly if body.anchor.is_none() => Command::Fly(!body.flying),
        Wish::Light => Command::Flashlight(!body.flashlight),
        Wish::FreeCamera => Command::FreeCamera(body.anchor.is_none()),
        EARLIER => Command::SetTime(time.wrapping_sub(TIME_STEP)),
        LATER => Command::SetTime(time.wrapping_add(TIME_STEP)),
        PAUSE => Command::PauseTime(!clock.paused),
        CLOSE_PORTALS => Command::ClosePortals,
        Wish::Hold(_) | Wish::Fly | Wish::Map | Wish::Other(_) => return None,
    })
}
