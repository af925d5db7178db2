//! What a system works on, and the few changes that several of them make.

use super::{Hazard, News, Who};
use crate::builder::Builder;
use crate::grid::{Tract, block_at, middle};
use crate::item::{Item, Slot, Stack, split, stow};
use crate::keeper::{Agent, Keeper};
use crate::level::Level;
use crate::pack::CARRIED;
use crate::records::Effect;
use crate::stock::{Dropped, Survivor};
use crate::tables::{Yield, leavings, ticks};
use crate::{Event, Voxel};
use glam::{IVec3, Vec3};
use parlor_play::Table;
use parlor_protocol::{SeatId, Tick};
use parlor_space::Place;
use parlor_voxels::{Block, Shape};

pub(crate) struct Stage<'a> {
    pub(crate) table: &'a mut Table<Voxel>,
    pub(crate) keeper: &'a mut Keeper,
}

impl Stage<'_> {
    pub(crate) fn level(&self) -> &Level {
        &self.table.level
    }

    pub(crate) fn block(&self, at: IVec3) -> Block {
        self.table.level.block(at)
    }

    pub(crate) fn is_open(&self, at: IVec3) -> bool {
        self.keeper.is_open(Tract::of(at))
    }

    pub(crate) fn is_survival(&self) -> bool {
        self.level().plan.survival.is_some()
    }

    pub(crate) fn is_day(&self) -> bool {
        self.level().clock.is_day(self.table.tick)
    }

    pub(crate) fn after(&self, seconds: f32) -> Tick {
        Tick(self.table.tick.0 + ticks(seconds))
    }

    /// True once in this many ticks, and at another tick for the next `turn`.
    pub(crate) fn every(&self, ticks: u32, turn: u32) -> bool {
        self.table.tick.0.wrapping_add(turn).is_multiple_of(ticks)
    }

    pub(crate) fn post(&mut self, news: News) {
        self.keeper.news.push_back(news);
    }

    pub(crate) fn show(&mut self, effect: Effect, place: Place) {
        (self.table).announce(&Event::Effect(effect, block_at(place).into()));
    }

    pub(crate) fn tell(&mut self, seat: SeatId, text: &str) {
        self.table.announce(&Event::Word(seat, text.to_owned()));
    }

    pub(crate) fn harm(&mut self, to: Who, amount: f32, by: Hazard, way: Vec3) {
        self.post(News::Harm {
            to,
            amount,
            by,
            way,
        });
    }

    pub(crate) fn set(&mut self, at: IVec3, block: Block) {
        self.keeper.set(self.table, at, block, Agent::Other);
    }

    /// Lets stacks hop out from a place.
    pub(crate) fn scatter(&mut self, place: Place, stacks: impl IntoIterator<Item = Stack>) {
        for stack in stacks {
            let [x, z] = [(); 2].map(|()| self.table.random.between(-1.3, 1.3));
            let velocity = Vec3::new(x, 3.5, z);
            self.post(News::Spill(Dropped {
                velocity,
                delay: 8,
                ..Dropped::at(place, stack)
            }));
        }
    }

    pub(crate) fn leave(&mut self, place: Place, yields: &[Yield]) {
        if self.is_survival() {
            let stacks = Yield::roll(yields, &mut self.table.random);
            self.scatter(place, stacks);
        }
    }

    /// Breaks a block, and the rest of it if it takes two. A player does that with a tool.
    pub(crate) fn smash(&mut self, at: IVec3, tool: Option<Item>) {
        let block = self.block(at);
        let rest = match block.kind().shape {
            Shape::Ram => Some(-block.way()),
            _ if matches!(block.base(), Block::OPEN_PISTON | Block::OPEN_STICKY_PISTON) => {
                Some(block.way())
            }
            _ => block.partner().map(|(way, _)| way),
        };
        let belongs = |other: Block| match block.partner() {
            Some(_) => other.base() == block.base(),
            None => {
                other.state() == block.state()
                    && matches!(other.kind().shape, Shape::Ram | Shape::Piston)
            }
        };
        let rest = rest
            .map(|way| at + way)
            .filter(|other| belongs(self.block(*other)));
        if !self.is_open(at) || rest.is_some_and(|other| !self.is_open(other)) {
            return;
        }
        let whole = rest
            .filter(|_| block.kind().shape == Shape::Ram)
            .map_or(block, |base| self.block(base));
        self.leave(middle(at) + Vec3::Y * -0.2, leavings(whole, tool));
        let by = tool.map_or(Agent::Other, |_| Agent::Player);
        self.keeper.set(self.table, at, Block::AIR, by);
        rest.into_iter()
            .for_each(|other| self.set(other, Block::AIR));
    }

    /// Those who are in the world and alive.
    pub(crate) fn living(&self) -> impl Iterator<Item = (SeatId, &Builder)> {
        let all = self
            .table
            .players
            .iter()
            .map(|(seat, player)| (*seat, &player.body));
        all.filter(|(_, body)| !body.waiting && !body.dead)
    }

    /// Whether any of those is within this many metres.
    pub(crate) fn is_watched(&self, place: Place, metres: f32) -> bool {
        self.living()
            .any(|(_, body)| body.feet().minus(place).length() < metres)
    }

    pub(crate) fn body(&mut self, seat: SeatId) -> Option<&mut Builder> {
        Some(&mut self.table.players.get_mut(&seat)?.body)
    }

    pub(crate) fn survivor(&mut self, seat: SeatId) -> Option<&mut Survivor> {
        self.keeper.stock.survivors.get_mut(&seat)
    }

    fn in_hand(&mut self, seat: SeatId) -> Option<&mut Slot> {
        let slot = usize::from(self.body(seat)?.slot);
        self.survivor(seat)?.slots.get_mut(slot)
    }

    pub(crate) fn held(&mut self, seat: SeatId) -> Item {
        match self.in_hand(seat).copied() {
            Some(slot) => slot.map_or(Item::NOTHING, |stack| stack.item),
            None => self.body(seat).map_or(Item::NOTHING, |body| body.held()),
        }
    }

    /// Uses up one of what a player holds, and gives them `left` for it.
    pub(crate) fn exchange(&mut self, seat: SeatId, left: Option<Item>) {
        let Some(slot) = self.in_hand(seat) else {
            return;
        };
        let mut left = left.map(|item| Stack::of(item, 1));
        split(slot, 1);
        if slot.is_none() {
            *slot = left.take();
        }
        if let Some(survivor) = self.survivor(seat) {
            stow(&mut left, &mut survivor.slots[CARRIED]);
        }
        if let Some(eyes) = self.body(seat).map(|body| body.eyes()) {
            self.scatter(eyes, left);
        }
    }

    /// Wears what is in a slot, or with none in the hand.
    pub(crate) fn wear(&mut self, seat: SeatId, slot: Option<usize>) {
        let wears = self
            .level()
            .plan
            .survival
            .is_some_and(|hardships| hardships.wear);
        let slot = match slot {
            Some(slot) => self
                .survivor(seat)
                .map(|survivor| &mut survivor.slots[slot]),
            None => self.in_hand(seat),
        };
        let is_spent = |stack: &mut Stack| {
            stack.wear += u16::from(wears && stack.item.uses() > 0);
            stack.wear >= stack.item.uses().max(1)
        };
        if slot.and_then(|slot| slot.take_if(is_spent)).is_some()
            && let Some(eyes) = self.body(seat).map(|body| body.eyes())
        {
            self.show(Effect::Broke(seat), eyes);
        }
    }
}
