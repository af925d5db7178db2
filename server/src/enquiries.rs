//! Answers to the menus' questions about rooms, which come over the same links as play.

use crate::Host;
use crate::access;
use crate::directory::{CreateError, Listing, Wish, room_name};
use crate::transfers::Line;
use crate::{avatars, worlds};
use parlor_protocol::{
    Cause, Destination, Enquiry, Farewell, Lane, Packet, RoomCard, ServerMessage, encode,
};
use std::cmp::Reverse;
use std::net::IpAddr;

pub(crate) async fn answer(
    host: &Host,
    enquiry: Enquiry,
    client: IpAddr,
    line: Line<'_>,
) -> Packet {
    match reply(host, client, enquiry, line).await {
        Ok(answer) => Packet::new(Lane::Ordered, encode(&answer)),
        Err(farewell) => farewell.into(),
    }
}

fn rooms(host: &Host, client: IpAddr, listings: Vec<Listing>) -> ServerMessage {
    let mut rooms: Vec<_> = listings.into_iter().map(card).collect();
    rooms.sort_by_key(|room| Reverse(room.players));
    rooms.truncate(Enquiry::MAX_ROOMS);
    let public_url = host.settings.public_url.as_ref().map(ToString::to_string);
    ServerMessage::Rooms {
        rooms,
        public_url,
        lan_url: crate::lan::site(host, client),
    }
}

async fn reply(
    host: &Host,
    client: IpAddr,
    enquiry: Enquiry,
    line: Line<'_>,
) -> Result<ServerMessage, Farewell> {
    let listings = match enquiry {
        Enquiry::Avatar { size } => {
            access::allow_avatar(host, client).await?;
            return Ok(ServerMessage::Model(
                avatars::upload(host, line, size).await?,
            ));
        }
        Enquiry::Listed => host.rooms.listed().await,
        Enquiry::Find(code) => {
            vec![access::find_room(host, client, &Destination::Room(code)).await?]
        }
        Enquiry::Create {
            game,
            name,
            listed,
            options,
            seed,
        } => {
            let wish = Wish {
                game: Some(game),
                name: room_name(&name).map_err(|reason| Farewell::new(Cause::Unknown, reason))?,
                listed,
                options,
                seed,
                ..Wish::default()
            };
            access::allow_room(host, client).await?;
            vec![host.rooms.create(wish).await?]
        }
        Enquiry::Upload { size, listed } => {
            access::allow_room(host, client).await?;
            vec![worlds::upload(host, line, size, listed).await?]
        }
        Enquiry::Download { code, game, key } => {
            let room = access::find_room(host, client, &Destination::Room(code)).await?;
            worlds::download(host, line, &room, game, key).await?;
            vec![room]
        }
        _ => return Err(Farewell::new(Cause::Unknown, "there is no such enquiry")),
    };
    Ok(rooms(host, client, listings))
}

impl From<CreateError> for Farewell {
    fn from(error: CreateError) -> Self {
        let cause = match error {
            CreateError::Invalid(_) => Cause::Unknown,
            CreateError::Crashed(_) => Cause::Crashed,
            CreateError::Full(_) => Cause::Full,
            CreateError::Storage(_) => Cause::Storage,
        };
        Self::new(cause, error.to_string())
    }
}

fn card(listing: Listing) -> RoomCard {
    let summary = listing.summary;
    RoomCard {
        code: summary.code,
        name: listing.name,
        game: summary.game.to_owned(),
        players: summary.players as u16,
        capacity: summary.capacity,
        locked: summary.locked,
        password: summary.password,
    }
}
