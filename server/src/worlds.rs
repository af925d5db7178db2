//! Worlds as files: one that a player sends becomes a room, and a room's owner can have its own.

use crate::directory::{Absent, Listing, Wish};
use crate::{Host, PATIENCE};
use parlor_link::{Inbox, Outbox};
use parlor_protocol::{Cause, Exchange, Farewell, Lane, Packet, PlayerKey, ServerMessage, encode};
use parlor_worlds::World;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::time::timeout;

/// Pieces that are on their way at once. It gives 2.5 MB/s over a round trip of 50 ms.
const WINDOW: usize = 8;
/// For a whole file: the largest at 1 Mbit/s.
const DEADLINE: Duration = Duration::from_secs(600);

/// The files that may be in memory at once.
pub(crate) struct Transfers(Semaphore);

impl Default for Transfers {
    fn default() -> Self {
        Self(Semaphore::new(2))
    }
}

impl Transfers {
    async fn run<T>(
        &self,
        host: &Host,
        transfer: impl Future<Output = Result<T, Farewell>>,
    ) -> Result<T, Farewell> {
        let busy = "the server is moving other worlds; try again in a minute";
        let _turn = (self.0.try_acquire()).map_err(|_| Farewell::new(Cause::Limited, busy))?;
        match host
            .stopping
            .run_until_cancelled(timeout(DEADLINE, transfer))
            .await
        {
            Some(Ok(outcome)) => outcome,
            Some(Err(_)) => Err(refusal("the world took over 10 minutes to send")),
            None => Err(crate::session::shutdown()),
        }
    }
}

/// The connection of an enquiry.
pub(crate) struct Line<'a> {
    pub(crate) outbox: &'a Outbox,
    pub(crate) inbox: &'a mut Inbox,
}

impl Line<'_> {
    /// Sends each message, never far ahead of the client's replies, and gives those end to end.
    async fn converse(
        self,
        mut messages: impl Iterator<Item = ServerMessage>,
    ) -> Result<Vec<u8>, Farewell> {
        let (mut replies, mut owed) = (Vec::new(), 0);
        loop {
            for message in messages.by_ref().take(WINDOW - owed) {
                (self.outbox).send(Packet::new(Lane::Ordered, encode(&message)));
                owed += 1;
            }
            if owed == 0 {
                return Ok(replies);
            }
            match timeout(PATIENCE, self.inbox.next()).await {
                Ok(Ok(packet)) if packet.lane == Lane::Ordered => replies.extend(packet.bytes),
                _ => return Err(refusal("the world stopped on its way")),
            }
            owed -= 1;
        }
    }
}

fn refusal(text: impl Into<String>) -> Farewell {
    Farewell::new(Cause::Unknown, text)
}

/// Runs a game's own code, away from the threads that serve players.
async fn aside<T: Send + 'static>(
    work: impl FnOnce() -> Result<T, String> + Send + 'static,
) -> Result<T, String> {
    let done = tokio::task::spawn_blocking(work).await;
    done.unwrap_or_else(|_| Err("reading it crashed, because of a fault in Parlor".to_owned()))
}

pub(crate) async fn upload(
    host: &Host,
    line: Line<'_>,
    size: u64,
    listed: bool,
) -> Result<Listing, Farewell> {
    let refuse = |reason: String| refusal(format!("the server cannot take the world: {reason}"));
    World::check_size(size).map_err(refuse)?;
    let transfer = async {
        let pieces = (size as usize).div_ceil(Exchange::PIECE_BYTES);
        let file = (line.converse(std::iter::repeat_n(ServerMessage::More, pieces))).await?;
        let catalogue = host.rooms.catalogue.clone();
        let read = aside(move || World::import(&catalogue, "", &file)).await;
        let (world, survey) = read.map_err(refuse)?;
        let wish = Wish {
            game: Some(world.game),
            name: Some(world.name),
            listed,
            seed: Some(survey.setup.seed),
            capacity: None,
            options: survey.setup.options,
            saves: world.parts,
        };
        Ok(host.rooms.create(wish).await?)
    };
    host.transfers.run(host, transfer).await
}

pub(crate) async fn download(
    host: &Host,
    line: Line<'_>,
    room: &Listing,
    game: String,
    key: PlayerKey,
) -> Result<(), Farewell> {
    let refuse = |reason: String| refusal(format!("the world cannot be copied: {reason}"));
    let entry = host.rooms.catalogue.find(Some(&game));
    let info = entry.map_err(refuse)?.info;
    let code = room.summary.code;
    let stored = host.storage.room(code).await.map_err(Absent::from)?;
    let stored = stored.ok_or_else(|| Absent::code(code))?;
    if stored.charter.owner != Some(key.id()) {
        return Err(refuse("only the room's owner can do that".to_owned()));
    }
    let transfer = async {
        let parts = host.storage.saves(stored.id, info.name, World::MAX_BYTES);
        let parts = parts.await.map_err(Absent::from)?;
        let over = || refuse(format!("it is over {} MiB", World::MAX_BYTES >> 20));
        let world = World {
            game: info.name.to_owned(),
            name: room.name.clone(),
            parts: parts.ok_or_else(over)?,
        };
        let file = aside(move || world.pack()).await.map_err(refuse)?;
        let pieces = (0..file.len()).step_by(Exchange::PIECE_BYTES);
        let piece = |at: usize| {
            ServerMessage::Piece(file[at..file.len().min(at + Exchange::PIECE_BYTES)].to_vec())
        };
        line.converse(pieces.map(piece)).await.map(drop)
    };
    host.transfers.run(host, transfer).await
}
