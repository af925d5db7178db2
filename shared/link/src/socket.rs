//! The lanes on a WebSocket: small messages first, and bulk in pieces behind them.

use crate::meter::Meter;
use crate::outbox::{Backlog, Outbox, Waiting};
use crate::{Allowance, Closed, IDLE_TIMEOUT, Inbox, KEEP_ALIVE, Link, Mover, Side};
use bytes::Bytes;
use futures_util::{Sink, SinkExt, Stream, StreamExt, stream};
use parlor_protocol::framing::{SocketReader, socket_frames};
use parlor_protocol::{Fault, Lane, Packet, Transport};
use std::collections::VecDeque;
use std::pin::{Pin, pin};
use std::sync::Arc;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::time::{Instant, Sleep, sleep};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::{CapacityError, ProtocolError};
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

/// The longest WebSocket message: an ordered one and its lane.
const MAX_FRAME_BYTES: usize = Lane::Ordered.limit() + 1;

const TEXT: Fault = Fault::Malformed("it is text, not binary");
const CLOSED: &str = "the other end closed the connection";

pub(crate) fn config(side: Side) -> WebSocketConfig {
    WebSocketConfig::default()
        // It is cleared on every read, and the default is 128 KiB. Inputs are under 200 bytes.
        .read_buffer_size(if side == Side::Server { 512 } else { 4096 })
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
        let socket =
            WebSocketStream::from_raw_socket(upgraded, Role::Server, Some(config(Side::Server)));
        carry(socket.await, Side::Server, mover)
    }
}

pub(crate) fn carry<S>(socket: WebSocketStream<S>, side: Side, mover: &Mover) -> Link
where
    S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
{
    let (sink, messages) = socket.split();
    let (outbox, backlog) = Outbox::new(None);
    let meter = Arc::clone(&backlog.meter);
    let reader = Reader {
        messages,
        meter: Arc::clone(&meter),
        frames: SocketReader::new(side.bulk_limit()),
        allowance: (side == Side::Server).then(Allowance::default),
        heard: Instant::now(),
        watchdog: Box::pin(sleep(IDLE_TIMEOUT)),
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
            meter,
        },
    }
}

struct Reader<Messages> {
    messages: Messages,
    meter: Arc<Meter>,
    frames: SocketReader,
    /// For a client's pings, pongs and pieces, which make no packet and so are counted nowhere else.
    allowance: Option<Allowance>,
    heard: Instant,
    /// Set again only when it rings, which costs less than a timer for each message.
    watchdog: Pin<Box<Sleep>>,
}

impl<Messages: Stream<Item = Result<Message, Error>> + Unpin> Reader<Messages> {
    async fn read(&mut self) -> Result<Packet, Closed> {
        loop {
            let message = tokio::select! {
                biased;
                message = self.messages.next() => message,
                () = &mut self.watchdog => {
                    if self.heard.elapsed() >= IDLE_TIMEOUT {
                        return Err(Closed::gone("the other end fell silent"));
                    }
                    self.watchdog.as_mut().reset(self.heard + IDLE_TIMEOUT);
                    continue;
                }
            };
            self.heard = Instant::now();
            match message.transpose().map_err(explain)? {
                Some(Message::Binary(frame)) => {
                    if let Some(packet) = self.frames.read(&frame)? {
                        return Ok(packet);
                    }
                }
                Some(Message::Text(_)) => return Err(TEXT.into()),
                Some(Message::Close(_)) | None => return Err(Closed::gone(CLOSED)),
                Some(Message::Pong(_)) => self.meter.note_pong(),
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
    const ALL: [Lane; 3] = [Lane::Ordered, Lane::Latest, Lane::Bulk];
    let mut pieces = VecDeque::new();
    let mut ping = pin!(sleep(KEEP_ALIVE));
    loop {
        // Pings go out however busy the link is, since a peer that only listens answers them.
        if ping.is_elapsed() || backlog.meter.wants_ping() {
            backlog.meter.note_ping();
            ping.as_mut().reset(Instant::now() + KEEP_ALIVE);
            sink.feed(Message::Ping(Bytes::new())).await?;
        }
        let waiting = match backlog.take(&SMALL) {
            Some(waiting) => waiting,
            None => {
                if let Some(piece) = pieces.pop_front() {
                    sink.send(Message::binary(piece)).await?;
                    continue;
                }
                sink.flush().await?;
                tokio::select! {
                    biased;
                    waiting = backlog.next(&ALL) => match waiting {
                        Some(waiting) => waiting,
                        None => return sink.close().await,
                    },
                    () = &mut ping => continue,
                }
            }
        };
        match waiting {
            Waiting::Latest(message) => sink.feed(Message::Binary(message)).await?,
            Waiting::Reliable(packet) => {
                for frame in socket_frames(&packet) {
                    match packet.lane {
                        Lane::Bulk => pieces.push_back(frame),
                        _ => sink.feed(Message::binary(frame)).await?,
                    }
                }
            }
        }
    }
}
