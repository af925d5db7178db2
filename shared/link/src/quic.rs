//! The lanes on QUIC and WebTransport: datagrams, one ordered stream, and a stream a bulk message.

use crate::outbox::{Backlog, Outbox};
use crate::{Closed, IDLE_TIMEOUT, Inbox, KEEP_ALIVE, Link, Mover, Side};
use futures_util::StreamExt;
use futures_util::stream::{self, FuturesUnordered};
use parlor_protocol::framing::{StreamReader, stream_frame};
use parlor_protocol::{Fault, Lane, Packet, Transport};
use std::sync::Arc;
use web_transport_quinn::{ReadToEndError, RecvStream, SendStream, Session};

/// Bulk messages that are read at once. Others wait in QUIC's flow control.
const BULK_STREAMS: usize = 16;

/// QUIC's settings, for both ends.
pub fn transport_config() -> Arc<quinn::TransportConfig> {
    let mut config = quinn::TransportConfig::default();
    config
        .keep_alive_interval(Some(KEEP_ALIVE))
        .max_idle_timeout(IDLE_TIMEOUT.try_into().ok())
        // A few ticks' worth. The default is a megabyte, all of which would arrive stale.
        .datagram_send_buffer_size(16 * 1024)
        .datagram_receive_buffer_size(Some(128 * 1024))
        .max_concurrent_bidi_streams(4u8.into())
        .max_concurrent_uni_streams(32u8.into())
        .receive_window((4 * 1024 * 1024u32).into());
    Arc::new(config)
}

impl Link {
    /// Opens or accepts the ordered stream of a session, and starts writing to it.
    pub async fn over_quic(session: Session, side: Side, mover: &Mover) -> Result<Self, Closed> {
        let transport = match session.request() {
            Some(_) => Transport::WebTransport,
            None => Transport::Quic,
        };
        let streams = match side {
            Side::Client => session.open_bi().await,
            Side::Server => session.accept_bi().await,
        };
        let (send, receive) = streams.map_err(Closed::gone)?;
        let (outbox, backlog) = Outbox::new(Some(session.clone()));
        let packets = read(session.clone(), receive, side).boxed();
        let meter = Arc::clone(&backlog.meter);
        let writer = Some(mover.spawn(write(session, send, backlog, side)));
        let inbox = Inbox {
            packets,
            writer,
            meter,
        };
        Ok(Self {
            transport,
            outbox,
            inbox,
        })
    }
}

fn read(
    session: Session,
    ordered: RecvStream,
    side: Side,
) -> impl stream::Stream<Item = Result<Packet, Closed>> {
    let datagrams = stream::unfold(session.clone(), async |session| {
        let bytes = session.read_datagram().await.ok()?;
        Some((Ok(Packet::new(Lane::Latest, bytes.into())), session))
    });
    let bulk = stream::unfold(session, async |session| {
        Some((session.accept_uni().await.ok()?, session))
    });
    let bulk = bulk.map(move |stream| read_bulk(stream, side.bulk_limit()));
    // Only the ordered stream reports the end, so that a farewell on it is read first.
    let bulk = bulk
        .buffer_unordered(BULK_STREAMS)
        .filter_map(std::future::ready);
    let ordered = stream::unfold(
        Some((ordered, Some(StreamReader::default()))),
        async |state| {
            let (mut stream, mut reader) = state?;
            let packet = read_ordered(&mut stream, reader.as_mut()).await;
            // After a fault the rest is read and dropped. Stopping the stream would fail the peer's
            // write, and it might close before it has heard why.
            let state = match &packet {
                Ok(_) => Some((stream, reader)),
                Err(Closed::Fault(_)) => Some((stream, None)),
                Err(Closed::Gone(_)) => None,
            };
            Some((packet, state))
        },
    );
    let lanes = [ordered.boxed(), datagrams.boxed(), bulk.boxed()];
    stream::select_all(lanes)
}

async fn read_ordered(
    stream: &mut RecvStream,
    mut reader: Option<&mut StreamReader>,
) -> Result<Packet, Closed> {
    loop {
        if let Some(reader) = &mut reader
            && let Some(packet) = reader.pop()?
        {
            return Ok(packet);
        }
        let chunk = stream.read_chunk(4096, true).await.map_err(Closed::gone)?;
        let chunk = chunk.ok_or_else(|| Closed::gone("the other end closed the connection"))?;
        reader
            .iter_mut()
            .for_each(|reader| reader.push(&chunk.bytes));
    }
}

/// Gives nothing for a stream that was cut short.
async fn read_bulk(mut stream: RecvStream, limit: usize) -> Option<Result<Packet, Closed>> {
    match stream.read_to_end(limit).await {
        Ok(bytes) => Some(Ok(Packet::new(Lane::Bulk, bytes))),
        Err(ReadToEndError::TooLong) => {
            let size = limit + 1;
            Some(Err(Fault::Oversized { size, limit }.into()))
        }
        Err(_) => None,
    }
}

async fn write(session: Session, mut ordered: SendStream, backlog: Arc<Backlog>, side: Side) {
    let _ = ordered.set_priority(1);
    let write_ordered = async {
        while let Some(packet) = backlog.next(&[Lane::Ordered]).await.map(Packet::from) {
            ordered.write_all(&stream_frame(&packet.bytes)).await.ok()?;
        }
        ordered.finish().ok()?;
        match side {
            Side::Client => ordered.stopped().await.ok()?,
            // A browser discards what the page has not read yet, so the client is left to close.
            Side::Server => std::future::pending().await,
        }
    };
    tokio::select! {
        _ = write_ordered => {}
        () = write_bulk(&session, &backlog) => {}
        () = backlog.abandoned() => {}
        _ = session.closed() => {}
    }
    session.close(0, b"");
}

/// Never ends: closing is the ordered stream's affair.
async fn write_bulk(session: &Session, backlog: &Backlog) {
    let send = async |packet: Packet| {
        let mut stream = session.open_uni().await.ok()?;
        stream.write_all(&packet.bytes).await.ok()?;
        stream.finish().ok()
    };
    let mut sending = FuturesUnordered::new();
    loop {
        tokio::select! {
            Some(packet) = backlog.next(&[Lane::Bulk]), if sending.len() < BULK_STREAMS => {
                sending.push(send(packet.into()));
            }
            Some(_) = sending.next() => {}
            else => std::future::pending().await,
        }
    }
}
