//! A room's life: vacant on no core, then on one for as long as anyone holds a seat, until it ends.

use super::RoomTask;
use crate::session::shutdown;
use futures_util::FutureExt;
use parlor_protocol::{Cause, Farewell};
use std::panic::AssertUnwindSafe;
use std::time::Duration;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// A link that was sent in the morning still works on games night.
const VACANT_LIFE: Duration = Duration::from_secs(24 * 60 * 60);

pub(super) async fn live(mut task: Box<RoomTask>, stopping: CancellationToken) {
    let code = task.code;
    task.metrics.rooms.inc();
    let farewell = loop {
        let visitor = stopping.run_until_cancelled(timeout(VACANT_LIFE, task.mail.recv()));
        let mail = match visitor.await {
            Some(Ok(Some(mail))) => mail,
            Some(_) => break Farewell::new(Cause::Unknown, format!("room {code} has closed")),
            None => break shutdown(),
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
        match outcome {
            Ok(Some(())) => {}
            Ok(None) => break shutdown(),
            Err(_) => {
                tracing::error!(room = %code, "a room crashed; the others go on");
                let text = format!("room {code} crashed, because of a fault in Parlor");
                break Farewell::new(Cause::Crashed, text);
            }
        }
    };
    task.close(farewell);
}
