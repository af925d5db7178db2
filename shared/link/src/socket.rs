//! The lanes on a WebSocket: small messages first, and bulk in pieces behind them.

use crate::outbox::{Backlog, Outbox};
use crate::{Closed, IDLE_TIMEOUT, Inbox, KEEP_ALIVE, Link, Side};
use bytes::Bytes;
use futures_util::{Sink, SinkExt, Stream, StreamExt, stream};
use parlor_protocol::framing::{SocketReader, socket_frames};
use parlor_protocol::{Fault, Lane, Packet, Transport};
use std::collections::VecDeque;
use std::sync::Arc;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::CapacityError;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

/// The longest WebSocket message: an ordered one and its lane.
const MAX_FRAME_BYTES: usize = Lane::Ordered.limit() + 1;

pub(crate) fn config() -> WebSocketConfig {
    WebSocketConfig::default()
        // The default of 128 KiB is cleared on every read.
        .read_buffer_size(4096)
        .max_frame_size(Some(MAX_FRAME_BYTES))
        .max_message_size(Some(MAX_FRAME_BYTES))
}

impl Link {
    /// Takes over a connection that a server has just upgraded to a WebSocket.
    pub async fn over_socket(
        upgraded: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
    ) -> Self {
        let socket = WebSocketStream::from_raw_socket(upgraded, Role::Server, Some(config()));
        carry(socket.await, Side::Server)
    }
}

pub(crate) fn carry<S>(socket: WebSocketStream<S>, side: Side) -> Link
where
    S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
{
    let (sink, messages) = socket.split();
    let (outbox, backlog) = Outbox::new(None);
    let state = (messages, SocketReader::new(side.bulk_limit()));
    let packets = stream::unfold(state, async |(mut messages, mut reader)| {
        Some((read(&mut messages, &mut reader).await, (messages, reader)))
    });
    let writer = tokio::spawn(async move {
        tokio::select! {
            _ = write(sink, Arc::clone(&backlog)) => {}
            () = backlog.abandoned() => {}
        }
    });
    Link {
        transport: Transport::WebSocket,
        outbox,
        inbox: Inbox {
            packets: packets.boxed(),
            writer: Some(writer),
        },
    }
}

async fn read(
    messages: &mut (impl Stream<Item = Result<Message, Error>> + Unpin),
    reader: &mut SocketReader,
) -> Result<Packet, Closed> {
    loop {
        let message = timeout(IDLE_TIMEOUT, messages.next()).await;
        match message.map_err(|_| Closed::gone("the other end fell silent"))? {
            Some(Ok(Message::Binary(frame))) => {
                if let Some(packet) = reader.read(&frame)? {
                    return Ok(packet);
                }
            }
            Some(Ok(Message::Text(_))) | Some(Err(Error::Utf8(_))) => {
                return Err(Fault::Malformed("it is text, not binary").into());
            }
            Some(Ok(Message::Close(_))) | None => {
                return Err(Closed::gone("the other end closed the connection"));
            }
            Some(Ok(_)) => {}
            Some(Err(Error::Capacity(CapacityError::MessageTooLong { size, .. }))) => {
                let (size, limit) = (size - 1, Lane::Ordered.limit());
                return Err(Fault::Oversized { size, limit }.into());
            }
            Some(Err(error)) => return Err(Closed::gone(error)),
        }
    }
}

async fn write(
    mut sink: impl Sink<Message, Error = Error> + Unpin,
    backlog: Arc<Backlog>,
) -> Result<(), Error> {
    const SMALL: [Lane; 2] = [Lane::Ordered, Lane::Latest];
    let mut pieces = VecDeque::new();
    let mut next_ping = Instant::now() + KEEP_ALIVE;
    loop {
        // Pings go out however busy the link is, since a peer that only listens answers them.
        if Instant::now() >= next_ping {
            next_ping = Instant::now() + KEEP_ALIVE;
            sink.feed(Message::Ping(Bytes::new())).await?;
        }
        let packet = match backlog.take(&SMALL) {
            Some(packet) => packet,
            None => {
                if let Some(piece) = pieces.pop_front() {
                    sink.send(Message::binary(piece)).await?;
                    continue;
                }
                sink.flush().await?;
                match timeout_at(
                    next_ping,
                    backlog.next(&[Lane::Ordered, Lane::Latest, Lane::Bulk]),
                )
                .await
                {
                    Ok(Some(packet)) => packet,
                    Ok(None) => return sink.close().await,
                    Err(_) => continue,
                }
            }
        };
        for frame in socket_frames(&packet) {
            match packet.lane {
                Lane::Bulk => pieces.push_back(frame),
                _ => sink.feed(Message::binary(frame)).await?,
            }
        }
    }
}
