//! A room's life: vacant on no core, then on one for as long as anyone holds a seat, until it sleeps.

use super::{Mail, RoomTask};
use crate::session::{parting, shutdown};
use futures_util::FutureExt;
use parlor_play::Room;
use parlor_protocol::{Cause, Farewell, Packet};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// How long a vacant room stays awake, and so how often it tries to sleep.
const DROWSE: Duration = Duration::from_secs(1);

enum End {
    Asleep,
    Closed(Farewell),
    Crashed,
    /// Its server is stopping.
    Stopped,
    /// Another server may take it, or has.
    Evicted,
}

pub(super) async fn live(mut task: Box<RoomTask>, stopping: CancellationToken) {
    task.metrics.rooms.inc();
    let lost = (task.tenancy.as_ref())
        .map_or(&stopping, |tenancy| &tenancy.lost)
        .clone();
    let cut_short = || match stopping.is_cancelled() {
        true => End::Stopped,
        false => End::Evicted,
    };
    let end = loop {
        let mail = match lost.run_until_cancelled(task.wait()).await {
            Some(Some(mail)) => mail,
            Some(None) => break End::Asleep,
            None => break cut_short(),
        };
        task.berth.choose();
        let (core, lost) = (task.berth.runtime().clone(), lost.clone());
        let sitting = core.spawn(async move {
            // After a panic the room never plays again, so its half-changed state is never seen.
            let sitting = AssertUnwindSafe(lost.run_until_cancelled(task.sit(mail)));
            let outcome = sitting.catch_unwind().await;
            task.berth.recount(0);
            (task, outcome)
        });
        // A core ends only after its server has stopped, when there is nobody left to tell.
        let Ok((back, outcome)) = sitting.await else {
            return;
        };
        task = back;
        match (outcome, task.closing.take()) {
            (Err(_), _) => break End::Crashed,
            (Ok(None), _) => break cut_short(),
            (_, Some(farewell)) => break End::Closed(farewell),
            _ => {}
        }
    };
    task.end(end).await;
}

impl RoomTask {
    /// Waits for a vacant room's next mail. With none, it has been struck off to sleep.
    async fn wait(&mut self) -> Option<Mail> {
        loop {
            tokio::select! {
                mail = self.mail.recv() => return mail,
                Some(report) = self.clerk.reports.recv() => self.hear(report),
                () = tokio::time::sleep(DROWSE), if !self.never_sleeps => {
                    if self.clerk.is_settled() && self.register.strike_if_unsought(self.id, &self.mail) {
                        return None;
                    }
                    self.clerk.retry(&self.room, false);
                }
            }
            self.deliver();
        }
    }

    /// Everything is stored before the room is struck off, so it cannot wake to an older state.
    async fn end(mut self, end: End) {
        let code = self.code();
        let mut clients = std::mem::take(&mut self.clients);
        // Its last saves may wait long, and its players need not.
        let mut dismiss_all = |farewell: &Farewell| {
            for client in std::mem::take(&mut clients).into_values() {
                client.outbox.send(farewell.clone().into());
            }
        };
        let (farewell, is_sound) = match end {
            End::Asleep => {
                self.metrics.rooms.dec();
                return self.release().await;
            }
            End::Stopped if self.tenancy.is_none() => {
                dismiss_all(&shutdown());
                (None, self.put_away(Room::suspend))
            }
            // Its players are referred to another server only once that can have the room.
            End::Stopped => (None, self.put_away(Room::suspend)),
            End::Closed(farewell) => (Some(farewell), self.put_away(Room::adjourn)),
            End::Evicted => {
                let text = "the server has lost its hold on the room, for want of its database";
                let farewell = Farewell::new(Cause::Storage, text);
                tracing::warn!(room = %code, "{text}");
                dismiss_all(&farewell);
                (Some(farewell), self.put_away(Room::suspend))
            }
            End::Crashed => {
                tracing::error!(room = %code, "a room crashed; the others go on");
                let text = format!("room {code} crashed, because of a fault in Parlor");
                (Some(Farewell::new(Cause::Crashed, text)), false)
            }
        };
        // After a crash too, since that recording shows how it came about.
        self.room.end_recording();
        self.file_footage();
        while self.clerk.is_busy()
            && let Some(report) = self.clerk.reports.recv().await
        {
            self.clerk.hear(report, is_sound.then_some(&mut self.room));
            if is_sound {
                self.clerk.take_petitions(&mut self.room);
            }
        }
        self.release().await;
        self.register.strike(self.id);
        let service = self.tenancy.as_ref().map(|tenancy| &*tenancy.service);
        let last = || (farewell.clone()).map_or_else(|| parting(service), Packet::from);
        self.mail.close();
        // A greeting whose place in the mailbox was reserved is still to come.
        while let Some(mail) = self.mail.recv().await {
            if let Mail::Hello(_, _, _, outbox) = mail {
                outbox.send(last());
            }
        }
        for client in clients.into_values() {
            client.outbox.send(last());
        }
        let players = self.status.borrow().summary.players;
        self.metrics.players.dec_by(players as i64);
        self.metrics.rooms.dec();
    }

    /// Lets any server of a service have the room. `&mut`, since a room is not `Sync`.
    async fn release(&mut self) {
        if let Some(tenancy) = &self.tenancy {
            tenancy.storage.release().await;
        }
    }

    /// Lets the games make their last saves. Says whether they did not crash.
    fn put_away(&mut self, how: fn(&mut Room)) -> bool {
        let is_sound = catch_unwind(AssertUnwindSafe(|| how(&mut self.room))).is_ok();
        self.clerk.retry(&self.room, true);
        self.deliver();
        is_sound
    }
}
