//! Answers to the menus' questions about rooms, which come over the same links as play.

use crate::Host;
use crate::directory::{Listing, Wish, room_name};
use parlor_protocol::{
    Cause, Destination, Enquiry, Farewell, Lane, Packet, RoomCard, ServerMessage, encode,
};
use std::cmp::Reverse;

pub(crate) fn answer(host: &Host, enquiry: Enquiry) -> Packet {
    let listings = match look_up(host, enquiry) {
        Ok(listings) => listings,
        Err(reason) => return Farewell::new(Cause::Unknown, reason).into(),
    };
    let mut rooms: Vec<_> = listings.into_iter().map(card).collect();
    rooms.sort_by_key(|room| Reverse(room.players));
    rooms.truncate(Enquiry::MAX_ROOMS);
    let public_url = host.settings.public_url.as_ref().map(ToString::to_string);
    let answer = ServerMessage::Rooms { rooms, public_url };
    Packet::new(Lane::Ordered, encode(&answer))
}

fn look_up(host: &Host, enquiry: Enquiry) -> Result<Vec<Listing>, String> {
    Ok(match enquiry {
        Enquiry::Listed => host.rooms.listed(),
        Enquiry::Find(code) => vec![host.rooms.find(&Destination::Room(code))?],
        Enquiry::Create {
            game,
            name,
            listed,
            options,
        } => {
            let wish = Wish {
                game: Some(game),
                name: room_name(&name)?,
                listed,
                options,
                ..Wish::default()
            };
            vec![host.rooms.create(wish).map_err(|error| error.to_string())?]
        }
    })
}

fn card(listing: Listing) -> RoomCard {
    let summary = *listing.summary.borrow();
    RoomCard {
        code: listing.code,
        name: listing.name,
        game: summary.game.to_owned(),
        players: summary.players as u16,
        capacity: summary.capacity,
    }
}
