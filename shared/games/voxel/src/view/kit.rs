//! The hotbar, the picker's wares and the tools, and the commands that wishes come to.

use super::Seen;
use super::hands::Aim;
use super::icons::{Icons, Subject};
use super::models::Models;
use super::satchel::{self, Satchel};
use crate::builder::{Builder, Hotbar};
use crate::command::Command;
use crate::item::{Item, title};
use crate::life::is_workable;
use crate::tables::{Role, ToolKind};
use parlor_scene::{Cue, Haptic, HapticEffect, Kit, Scene, Setting, Tool, Ware, Wish};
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

/// What the picker offers, in its order.
fn items() -> impl Iterator<Item = Item> {
    Item::all().filter(|item| !matches!(item, Item::Thing(_)) || item.role() == Role::Striker)
}

/// The word for what the second action does.
fn second_action(own: &Builder, aim: Option<Aim>) -> &'static str {
    let aimed = aim.and_then(|aim| aim.hit).filter(|_| !own.sneaking);
    match own.held().role() {
        _ if aimed.is_some_and(|hit| is_workable(hit.block, own.mortal)) => "use",
        Role::Food(_) => "eat",
        Role::Bow => "draw",
        Role::Rod => "cast",
        Role::Striker => "light",
        Role::Bucket => "fill",
        Role::Armour { .. } => "wear",
        Role::Tool {
            kind: ToolKind::Hoe,
            ..
        } => "till",
        _ if own.held().places().is_some() => "place",
        _ => "use",
    }
}

pub(super) struct Belt {
    pub(super) shows_map: bool,
    icons: Icons,
    wares: Arc<[Ware]>,
    satchel: Satchel,
    /// What is held, and since when.
    named: Option<(Item, f64)>,
}

impl Belt {
    pub(super) fn new(scene: &mut Scene) -> Self {
        let icons = Icons::new(scene);
        Self {
            shows_map: true,
            wares: items().map(|item| icons.ware(item)).collect(),
            satchel: Satchel::default(),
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
        let needed = own.hotbar.0.map(Subject::Item).into_iter();
        let glyphs = satchel::glyphs().filter(|_| own.mortal);
        self.icons
            .paint(needed.chain(glyphs), models, sight.now, scene);
        let (slots, pack) = match own.mortal {
            true => Some(self.satchel.show(sight, own, &self.icons)).unzip(),
            false => (None, None),
        };
        self.named.take_if(|(item, _)| *item != own.held());
        let (_, since) = self.named.get_or_insert((own.held(), sight.now));
        let aimed = aim.and_then(|aim| aim.hit);
        scene.hud.kit = Some(Kit {
            wares: Arc::clone(&self.wares),
            slots: slots.unwrap_or_else(|| own.hotbar.0.map(|item| self.icons.ware(item)).into()),
            pack,
            meters: if own.mortal {
                satchel::meters(own, &self.icons)
            } else {
                Vec::new()
            },
            held: own.slot.into(),
            aimed: aimed
                .map(|hit| title(hit.block.kind().name))
                .unwrap_or_default(),
            naming: ((*since + NAMING_SECONDS - sight.now) * 4.0).clamp(0.0, 1.0) as f32,
            flying: own.flying || own.anchor.is_some(),
            tools: self.tools(sight, own),
            ..Kit::default()
        });
        (scene.hud.primary_action, scene.hud.secondary_action) = match own.held() {
            _ if own.anchor.is_some() => ("", ""),
            Item::PortalTool => ("portal A", "portal B"),
            _ => ("dig", second_action(own, aim)),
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
        let is_offered =
            |(_, wish, _): &(_, Wish, _)| !own.mortal || [Wish::Map, Wish::Pick].contains(wish);
        tools.into_iter().filter(is_offered).map(tool).collect()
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
        _ if body.mortal => satchel::grant(wish, &sight.level.pack, body, aim)?,
        Wish::Take(number) => Command::Take(items().nth(number)?),
        Wish::Pick => {
            let item =
                Item::Block(Some(aim?.hit?.block.base()).filter(|block| block.kind().listed)?);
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
        _ => return None,
    })
}
