//! The lanes on a WebSocket: small messages first, and bulk in pieces behind them.

use crate::outbox::{Backlog, Outbox};
use crate::{Allowance, Closed, IDLE_TIMEOUT, Inbox, KEEP_ALIVE, Link, Mover, Side};
use bytes::Bytes;
use futures_util::{Sink, SinkExt, Stream, StreamExt, stream};
use parlor_protocol::framing::{SocketReader, socket_frames};
use parlor_protocol::{Fault, Lane, Packet, Transport};
use std::collections::VecDeque;
use std::sync::Arc;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::{CapacityError, ProtocolError};
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

/// The longest WebSocket message: an ordered one and its lane.
const MAX_FRAME_BYTES: usize = Lane::Ordered.limit() + 1;

const TEXT: Fault = Fault::Malformed("it is text, not binary");
const CLOSED: &str = "the other end closed the connection";

pub(crate) fn config() -> WebSocketConfig {
    WebSocketConfig::default()
        // The default of 128 KiB is cleared on every read.
        .read_buffer_size(4096)
        // Pongs pile up here when a peer pings and never reads.
        .max_write_buffer_size(256 * 1024)
        .max_frame_size(Some(MAX_FRAME_BYTES))
        .max_message_size(Some(MAX_FRAME_BYTES))
}

impl Link {
    /// Takes over a connection that a server has just upgraded to a WebSocket.
    pub async fn over_socket(
        upgraded: impl AsyncRead + AsyncWrite + Send + Unpin + 'static,
        mover: &Mover,
    ) -> Self {
        let socket = WebSocketStream::from_raw_socket(upgraded, Role::Server, Some(config()));
        carry(socket.await, Side::Server, mover)
    }
}

pub(crate) fn carry<S>(socket: WebSocketStream<S>, side: Side, mover: &Mover) -> Link
where
    S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
{
    let (sink, messages) = socket.split();
    let (outbox, backlog) = Outbox::new(None);
    let reader = Reader {
        messages,
        frames: SocketReader::new(side.bulk_limit()),
        allowance: (side == Side::Server).then(Allowance::default),
    };
    let packets = stream::unfold(reader, async |mut reader| {
        Some((reader.read().await, reader))
    });
    let writer = mover.spawn(async move {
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

struct Reader<Messages> {
    messages: Messages,
    frames: SocketReader,
    /// For a client's pings, pongs and pieces, which make no packet and so are counted nowhere else.
    allowance: Option<Allowance>,
}

impl<Messages: Stream<Item = Result<Message, Error>> + Unpin> Reader<Messages> {
    async fn read(&mut self) -> Result<Packet, Closed> {
        loop {
            let message = timeout(IDLE_TIMEOUT, self.messages.next()).await;
            let message = message.map_err(|_| Closed::gone("the other end fell silent"))?;
            match message.transpose().map_err(explain)? {
                Some(Message::Binary(frame)) => {
                    if let Some(packet) = self.frames.read(&frame)? {
                        return Ok(packet);
                    }
                }
                Some(Message::Text(_)) => return Err(TEXT.into()),
                Some(Message::Close(_)) | None => return Err(Closed::gone(CLOSED)),
                Some(_) => {}
            }
            self.allowance.as_mut().map_or(Ok(()), Allowance::spend)?;
        }
    }
}

fn explain(error: Error) -> Closed {
    match error {
        Error::Utf8(_) => TEXT.into(),
        Error::Capacity(CapacityError::MessageTooLong { size, .. }) => {
            let (size, limit) = (size - 1, Lane::Ordered.limit());
            Fault::Oversized { size, limit }.into()
        }
        Error::Protocol(
            ProtocolError::ResetWithoutClosingHandshake
            | ProtocolError::SendAfterClosing
            | ProtocolError::ReceivedAfterClosing,
        ) => Closed::gone(CLOSED),
        Error::Protocol(_) => Fault::Malformed("it is no WebSocket frame").into(),
        other => Closed::gone(other),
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
