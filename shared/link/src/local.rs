//! A link to a room that runs on a thread of this program.

use crate::outbox::Outbox;
use crate::{Inbox, Link};
use futures_util::StreamExt;
use parlor_play::{Catalogue, Solo};
use parlor_protocol::{Lane, Transport};
use std::time::{Duration, Instant};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

/// Opens a room for one player, as a task of the present runtime. It ends with the link.
pub fn local(catalogue: Catalogue, seed: u64) -> Link {
    let (outbox, backlog) = Outbox::new(None);
    let (sender, mut receiver) = mpsc::channel(256);
    let room = async move {
        let (mut solo, started) = (Solo::new(catalogue, seed), Instant::now());
        let mut jobs = JoinSet::new();
        loop {
            let wait = Duration::from_secs_f64(solo.advance(started.elapsed().as_secs_f64()));
            while let Some(job) = solo.poll_job() {
                jobs.spawn_blocking(|| job.run());
            }
            while let Some(packet) = solo.poll_packet() {
                sender.send(Ok(packet)).await.ok()?;
            }
            tokio::select! {
                packet = backlog.next(&[Lane::Ordered, Lane::Latest]) => solo.handle_packet(&packet?),
                Some(Ok(reply)) = jobs.join_next() => solo.handle_reply(reply),
                () = tokio::time::sleep(wait) => {}
            }
        }
    };
    let writer = tokio::spawn(async {
        let _: Option<()> = room.await;
    });
    Link {
        transport: Transport::Local,
        outbox,
        inbox: Inbox {
            packets: futures_util::stream::poll_fn(move |context| receiver.poll_recv(context))
                .boxed(),
            writer: Some(writer),
        },
    }
}
