//! Players coming and going: their saved belongings, and the receipts for their edits.

use super::ledger::Part;
use super::{Header, Keeper, complain};
use crate::builder::Builder;
use crate::grid::corner;
use crate::level::Level;
use crate::saves::Belongings;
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

fn start(level: &Level) -> Place {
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
        self.flush(table);
        self.visitors.remove(&seat);
        self.audience.forget(table, seat);
        table.regions.remove(wire::receipt_region(seat));
        table.level.gates.set(seat.0.into(), [None; 2]);
    }

    pub(super) fn unread_visitors(&self) -> impl Iterator<Item = Part> {
        let waiting = self.visitors.values().filter(|visitor| !visitor.arrived);
        waiting.filter_map(|visitor| visitor.id.map(Part::Player))
    }

    /// Also lets in those who have nothing saved to wait for.
    pub(super) fn send_receipts(&mut self, table: &mut Table<Voxel>) {
        for (seat, visitor) in &mut self.visitors {
            if visitor.id.is_none() && !visitor.arrived && self.header != Header::Unread {
                visitor.arrive(table, *seat, None);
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
        let unsaved = self.ledger.belongings.get(&player).cloned();
        let read = (unsaved.map(Ok)).or(bytes.map(|bytes| Belongings::read(&bytes)));
        if let Some(Err(reason)) = &read {
            let text = "A player's saved place could not be read, and is kept as it is";
            complain(table, format!("{text}: {reason}."));
        }
        for (seat, visitor) in &mut self.visitors {
            if visitor.id == Some(player) && !visitor.arrived {
                visitor.id.take_if(|_| matches!(read, Some(Err(_))));
                visitor.arrive(table, *seat, read.clone().and_then(Result::ok));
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
    fn arrive(&mut self, table: &mut Table<Voxel>, seat: SeatId, saved: Option<Belongings>) {
        let Some(body) = table.players.get_mut(&seat).map(|player| &mut player.body) else {
            return;
        };
        (self.arrived, body.waiting, body.anchor) = (true, false, None);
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
