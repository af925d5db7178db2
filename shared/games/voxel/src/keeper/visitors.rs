//! Players coming and going: their saved belongings, and the receipts for their edits.

use super::ledger::Part;
use super::{Header, Keeper, complain};
use crate::builder::Builder;
use crate::grid::corner;
use crate::level::Level;
use crate::saves::{Belongings, Commons};
use crate::stock::{Dropped, Stock, Survivor};
use crate::{Voxel, wire};
use glam::Vec3;
use parlor_play::Table;
use parlor_protocol::{PlayerId, SeatId};
use parlor_space::Place;

pub(super) struct Visitor {
    /// With none, nothing of theirs is saved.
    id: Option<PlayerId>,
    arrived: bool,
    /// What was last noted for saving.
    noted: Option<Belongings>,
    /// The count of their edits that they have a receipt for.
    settled: u32,
}

pub(crate) fn start(level: &Level) -> Place {
    corner(level.plan.terrain().spawn()) + Vec3::new(0.5, 0.0, 0.5)
}

impl Keeper {
    pub(crate) fn enter(&mut self, table: &mut Table<Voxel>, seat: SeatId) -> Builder {
        let visitor = Visitor {
            id: table.guests.get(&seat).and_then(|guest| guest.id),
            arrived: false,
            noted: None,
            settled: 0,
        };
        self.visitors.insert(seat, visitor);
        // They may have been watching.
        self.audience.forget(table, seat);
        table.regions.subscribe(seat, wire::receipt_region(seat));
        Builder::newcomer(start(&table.level))
    }

    pub(crate) fn leave(&mut self, table: &mut Table<Voxel>, seat: SeatId, body: &Builder) {
        self.note_belongings(&table.level, seat, body);
        let left = Vec::from_iter(self.unowned(seat, body));
        self.stock.strays.extend(left);
        self.stock.survivors.remove(&seat);
        self.stock.opened.remove(&seat);
        self.visitors.remove(&seat);
        self.flush(table);
        table.regions.remove(wire::pack_region(seat));
        self.audience.forget(table, seat);
        table.regions.remove(wire::receipt_region(seat));
        table.level.gates.set(seat.0.into(), [None; 2]);
    }

    /// What a player carries who has no save of their own. It is left where they last stood.
    fn unowned(&self, seat: SeatId, body: &Builder) -> impl Iterator<Item = Dropped> {
        let is_nobody = self
            .visitors
            .get(&seat)
            .is_some_and(|visitor| visitor.id.is_none());
        let survivor = self.stock.survivors.get(&seat).filter(|_| is_nobody);
        let stacks = survivor
            .into_iter()
            .flat_map(|survivor| survivor.slots.iter().flatten());
        stacks.map(|stack| Dropped::at(body.feet() + Vec3::Y * 0.5, *stack))
    }

    pub(super) fn commons(&self, table: &Table<Voxel>) -> Commons {
        let carried =
            (table.players.iter()).flat_map(|(seat, player)| self.unowned(*seat, &player.body));
        let loose = self
            .stock
            .strays
            .iter()
            .chain(&self.stock.airborne)
            .cloned();
        Commons {
            gateways: table.level.gates.gateways().to_vec(),
            strays: loose.chain(carried).collect(),
        }
    }

    /// In survival, a player's newest seat takes over all that an older one has, or they could
    /// bring it into the world twice.
    fn hand_over(&mut self, table: &mut Table<Voxel>, player: PlayerId) {
        let holds =
            |visitor: &Visitor, arrived| visitor.id == Some(player) && visitor.arrived == arrived;
        let mut visitors = self.visitors.iter();
        let Some((&newest, _)) = visitors.rfind(|(_, visitor)| holds(visitor, false)) else {
            return;
        };
        let others =
            (self.visitors.iter()).filter(|(seat, it)| it.id == Some(player) && **seat != newest);
        for seat in Vec::from_iter(others.map(|(seat, _)| *seat)) {
            if let Some(player) = table.players.get(&seat) {
                self.note_belongings(&table.level, seat, &player.body);
            }
            self.visitors
                .entry(seat)
                .and_modify(|visitor| visitor.id = None);
            self.stock
                .survivors
                .entry(seat)
                .and_modify(|survivor| survivor.slots.fill(None));
            let text = "You have joined again elsewhere, and your things have gone there.";
            table.announce(&crate::Event::Word(seat, text.to_owned()));
        }
    }

    pub(super) fn unread_visitors(&self) -> impl Iterator<Item = Part> {
        let waiting = self.visitors.values().filter(|visitor| !visitor.arrived);
        waiting.filter_map(|visitor| visitor.id.map(Part::Player))
    }

    /// Also lets in those who have nothing saved to wait for.
    pub(super) fn send_receipts(&mut self, table: &mut Table<Voxel>) {
        for (seat, visitor) in &mut self.visitors {
            if visitor.id.is_none() && !visitor.arrived && self.header != Header::Unread {
                visitor.arrive(table, &mut self.stock, *seat, None);
            }
            let asked = table
                .players
                .get(seat)
                .map_or(0, |player| player.body.asked);
            if std::mem::replace(&mut visitor.settled, asked) != asked {
                let receipt = asked.to_le_bytes().to_vec();
                // Four bytes are within any region's limit.
                let _ = table.regions.put(wire::receipt_region(*seat), receipt);
            }
        }
    }

    pub(super) fn take_belongings(
        &mut self,
        table: &mut Table<Voxel>,
        player: PlayerId,
        bytes: Option<Vec<u8>>,
    ) {
        if table.level.plan.survival.is_some() {
            self.hand_over(table, player);
        }
        let unsaved = self.ledger.belongings.get(&player).cloned();
        let read = (unsaved.map(Ok)).or(bytes.map(|bytes| Belongings::read(&bytes)));
        if let Some(Err(reason)) = &read {
            let text = "A player's saved place could not be read, and is kept as it is";
            complain(table, format!("{text}: {reason}."));
        }
        for (seat, visitor) in &mut self.visitors {
            if visitor.id == Some(player) && !visitor.arrived {
                visitor.id.take_if(|_| matches!(read, Some(Err(_))));
                visitor.arrive(
                    table,
                    &mut self.stock,
                    *seat,
                    read.clone().and_then(Result::ok),
                );
            }
        }
    }

    pub(super) fn note_belongings(&mut self, level: &Level, seat: SeatId, body: &Builder) {
        let Some(visitor) = self
            .visitors
            .get_mut(&seat)
            .filter(|visitor| visitor.arrived)
        else {
            return;
        };
        let belongings = Belongings {
            place: body.feet(),
            yaw: body.rig.yaw,
            flying: body.flying,
            flashlight: body.flashlight,
            hotbar: body.hotbar,
            slot: body.slot,
            portals: level.gates.of(seat.0.into()),
            survivor: self.stock.survivors.get(&seat).cloned(),
        };
        if let Some(id) = visitor.id
            && visitor.noted.as_ref() != Some(&belongings)
        {
            visitor.noted = Some(belongings.clone());
            self.ledger.belongings.insert(id, belongings);
            self.ledger.mark(Part::Player(id));
        }
    }
}

impl Visitor {
    fn arrive(
        &mut self,
        table: &mut Table<Voxel>,
        stock: &mut Stock,
        seat: SeatId,
        saved: Option<Belongings>,
    ) {
        let Some(body) = table.players.get_mut(&seat).map(|player| &mut player.body) else {
            return;
        };
        (self.arrived, body.waiting, body.anchor) = (true, false, None);
        if table.level.plan.survival.is_some() {
            let survivor = saved.as_ref().and_then(|saved| saved.survivor.clone());
            let survivor = survivor
                .unwrap_or_else(|| Survivor::newcomer(table.level.plan.kind, &mut table.random));
            stock.survivors.insert(seat, survivor);
            table.regions.subscribe(seat, wire::pack_region(seat));
            (body.mortal, body.flying, body.flashlight) = (true, false, false);
        }
        let Some(saved) = saved else {
            // The saved world may be another than the one that they entered.
            body.rig.origin = start(&table.level);
            return;
        };
        body.rig.place(saved.place, saved.yaw);
        (body.flying, body.flashlight) = (saved.flying, saved.flashlight);
        (body.hotbar, body.slot) = (saved.hotbar, saved.slot);
        let (key, gates) = (seat.0.into(), &mut table.level.gates);
        let free = saved
            .portals
            .map(|end| end.filter(|end| !gates.is_taken(key, false, *end)));
        gates.set(key, free);
        self.noted = Some(saved);
    }
}
