//! A room's life: vacant on no core, then on one for as long as anyone holds a seat, until it sleeps.

use super::{Mail, RoomTask};
use crate::session::{dismiss, shutdown};
use futures_util::FutureExt;
use parlor_protocol::{Cause, Farewell};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;
use tokio_util::sync::CancellationToken;

/// How long a vacant room stays awake, and so how often it tries to sleep.
const DROWSE: Duration = Duration::from_secs(1);

enum End {
    Asleep,
    Closed(Farewell),
    Crashed,
}

pub(super) async fn live(mut task: Box<RoomTask>, stopping: CancellationToken) {
    task.metrics.rooms.inc();
    let end = loop {
        let mail = match stopping.run_until_cancelled(task.wait()).await {
            Some(Some(mail)) => mail,
            Some(None) => break End::Asleep,
            None => break End::Closed(shutdown()),
        };
        task.berth.choose();
        let (core, stopping) = (task.berth.runtime().clone(), stopping.clone());
        let sitting = core.spawn(async move {
            // After a panic the room never plays again, so its half-changed state is never seen.
            let sitting = AssertUnwindSafe(stopping.run_until_cancelled(task.sit(mail)));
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
            (Ok(None), _) => break End::Closed(shutdown()),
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
                () = tokio::time::sleep(DROWSE), if !self.is_public => {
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
        let clients = std::mem::take(&mut self.clients);
        let (farewell, is_sound) = match end {
            End::Asleep => {
                self.metrics.rooms.dec();
                return;
            }
            End::Closed(farewell) => (farewell, self.adjourn()),
            End::Crashed => {
                tracing::error!(room = %code, "a room crashed; the others go on");
                let text = format!("room {code} crashed, because of a fault in Parlor");
                (Farewell::new(Cause::Crashed, text), false)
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
        self.register.strike(self.id);
        self.mail.close();
        // A greeting whose place in the mailbox was reserved is still to come.
        while let Some(mail) = self.mail.recv().await {
            if let Mail::Hello(_, _, _, outbox) = mail {
                dismiss(outbox, farewell.clone());
            }
        }
        for client in clients.into_values() {
            dismiss(client.outbox, farewell.clone());
        }
        let players = self.status.borrow().summary.players;
        self.metrics.players.dec_by(players as i64);
        self.metrics.rooms.dec();
    }

    /// Lets the games save as they do when their players leave. Says whether they did not crash.
    fn adjourn(&mut self) -> bool {
        let is_sound = catch_unwind(AssertUnwindSafe(|| self.room.adjourn())).is_ok();
        self.clerk.retry(&self.room, true);
        self.deliver();
        is_sound
    }
}
