//! A link to a room that runs on a thread of this program.

use crate::outbox::Outbox;
use crate::{Inbox, Link};
use futures_util::StreamExt;
use parlor_play::Solo;
use parlor_protocol::{Lane, Transport};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

/// Opens a room for one player, as a task of the present runtime. It ends with the link.
/// `attend` is lent the room after each thing that it does.
pub fn local(mut solo: Solo, mut attend: impl FnMut(&mut Solo) + Send + 'static) -> Link {
    let (outbox, backlog) = Outbox::new(None);
    let meter = Arc::clone(&backlog.meter);
    let (sender, mut receiver) = mpsc::channel(256);
    let room = async move {
        let started = Instant::now();
        let mut jobs = JoinSet::new();
        loop {
            let wait = Duration::from_secs_f64(solo.advance(started.elapsed().as_secs_f64()));
            attend(&mut solo);
            while let Some(job) = solo.poll_job() {
                jobs.spawn_blocking(|| job.run());
            }
            while let Some(packet) = solo.poll_packet() {
                // A client that has stopped listening may still have its goodbye to say.
                let _ = sender.send(Ok(packet)).await;
            }
            tokio::select! {
                packet = backlog.next(&[Lane::Ordered, Lane::Latest, Lane::Bulk]) => match packet {
                    Some(packet) => solo.handle_packet(&packet.into()),
                    None => break,
                },
                Some(Ok(reply)) = jobs.join_next() => solo.handle_reply(reply),
                () = tokio::time::sleep(wait) => {}
            }
        }
        solo.close();
        attend(&mut solo);
    };
    let writer = tokio::spawn(room);
    Link {
        transport: Transport::Local,
        outbox,
        inbox: Inbox {
            packets: futures_util::stream::poll_fn(move |context| receiver.poll_recv(context))
                .boxed(),
            writer: Some(writer),
            meter,
        },
    }
}
