//! Worlds as files: one that a player sends becomes a room, and a room's owner can have its own.

use crate::Host;
use crate::directory::{Absent, Listing, Wish};
use crate::transfers::{Line, aside, refusal};
use parlor_protocol::{Exchange, Farewell, PlayerKey, ServerMessage};
use parlor_worlds::World;

pub(crate) async fn upload(
    host: &Host,
    line: Line<'_>,
    size: u64,
    listed: bool,
) -> Result<Listing, Farewell> {
    let refuse = |reason: String| refusal(format!("the server cannot take the world: {reason}"));
    World::check_size(size).map_err(refuse)?;
    let transfer = async {
        let file = line.receive(size).await?;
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
        let catalogue = host.rooms.catalogue.clone();
        let file = aside(move || world.export(&catalogue))
            .await
            .map_err(refuse)?;
        let pieces = (0..file.len()).step_by(Exchange::PIECE_BYTES);
        let piece = |at: usize| {
            ServerMessage::Piece(file[at..file.len().min(at + Exchange::PIECE_BYTES)].to_vec())
        };
        line.converse(pieces.map(piece)).await.map(drop)
    };
    host.transfers.run(host, transfer).await
}
