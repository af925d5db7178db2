//! What the menus ask of the server and of their shell, and what they have been told.

use crate::presence::Feed;
use parlor_play::Catalogue;
use parlor_protocol::{Exchange, Packet, PlayerKey, RoomCard, RoomCode, ServerMessage, decode};
use parlor_worlds::Chore;
use std::collections::VecDeque;

/// What a shell tells the menus of itself.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Venue {
    /// What the server's links start with, such as `https://games.example`.
    pub site: String,
    /// If it can run a server of its own: the key by which that server knows the player.
    pub hosts: Option<PlayerKey>,
    /// The label of the way out that it offers now, such as "Quit".
    pub exit: Option<&'static str>,
    /// Whether it can copy text.
    pub clipboard: bool,
    /// Whether it has a store for worlds.
    pub keeps_worlds: bool,
    /// What it can capture and encode.
    pub feeds: Vec<Feed>,
    /// Whether it has a text field of its own for chat.
    pub writes: bool,
}

/// A kind of file that a player can bring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    /// A world, or a build to make one of.
    World,
    /// An avatar.
    Avatar,
}

impl Wanted {
    /// What such files' names end in, after the dot.
    pub fn endings(self, catalogue: &Catalogue) -> Vec<&'static str> {
        match self {
            Self::World => parlor_worlds::endings(catalogue),
            Self::Avatar => vec!["vrm", "glb", "gltf"],
        }
    }
}

/// Something that the menus want their shell to do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Errand {
    /// Hold this on a new link to the server, and give its answer to
    /// [`App::handle_answer`](crate::App::handle_answer). An earlier enquiry is given up.
    Enquire(Exchange),
    /// The same, to a server of the shell's own, which it starts if need be.
    Host(Exchange),
    /// From now on, dial that server and ask it, in place of the one before.
    MoveToHosted,
    /// Put this on the clipboard.
    Copy(String),
    /// Take the way out that the [`Venue`] names.
    Exit,
    /// Do this with the store of worlds, for [`App::handle_chore`](crate::App::handle_chore).
    Chore(Chore),
    /// Give the player a world's file, with this name before its ending.
    SaveFile(String, Vec<u8>),
    /// Let the player choose a file for [`App::take_file`](crate::App::take_file), or call
    /// [`App::offer_files`](crate::App::offer_files).
    PickFile(Wanted),
    /// Import the file that was offered under this name.
    ReadFile(String),
}

/// Why the server was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Browse,
    Enter,
    Invite,
    /// For the file of its world.
    Copy,
    Avatar,
}

#[derive(Debug, Default)]
pub(super) struct Rooms {
    pub(super) errands: VecDeque<Errand>,
    pub(super) awaited: Option<Purpose>,
    /// Whether the awaited answer is from the shell's own server.
    hosted: bool,
    pub(super) listed: Vec<RoomCard>,
    public_url: Option<String>,
    lan_url: Option<String>,
}

impl Rooms {
    pub(super) fn ask(&mut self, enquiry: impl Into<Exchange>, purpose: Purpose) {
        self.awaited = Some(purpose);
        self.hosted = false;
        self.errands.push_back(Errand::Enquire(enquiry.into()));
    }

    /// The player stays where they are until the new room is there.
    pub(super) fn host(&mut self, enquiry: impl Into<Exchange>) {
        (self.awaited, self.hosted) = (Some(Purpose::Enter), true);
        self.errands.push_back(Errand::Host(enquiry.into()));
    }

    /// An avatar's upload goes on while the player does other things.
    pub(super) fn give_up(&mut self) {
        self.awaited.take_if(|purpose| *purpose != Purpose::Avatar);
    }

    /// Whether an answer that comes now is for this. While an enquiry waits for the shell, any answer
    /// is to an earlier one.
    pub(super) fn take_purpose(&mut self, purpose: Purpose) -> bool {
        let unsent = |errand: &Errand| matches!(errand, Errand::Enquire(_) | Errand::Host(_));
        let is_stale = self.errands.iter().any(unsent);
        self.awaited
            .take_if(|awaited| *awaited == purpose && !is_stale)
            .is_some()
    }

    /// Returns the room to enter, if that is what was asked for.
    pub(super) fn hear(
        &mut self,
        answer: Result<Packet, String>,
    ) -> Result<Option<RoomCode>, String> {
        let awaited = self.awaited;
        let Some(purpose) = awaited.filter(|purpose| self.take_purpose(*purpose)) else {
            return Ok(None);
        };
        let read = answer.and_then(|packet| match decode(&packet.bytes) {
            Ok(ServerMessage::Rooms {
                rooms,
                public_url,
                lan_url,
            }) => Ok((rooms, public_url, lan_url)),
            Ok(ServerMessage::Farewell(farewell)) => Err(farewell.text),
            Ok(_) => Err("the server did not answer the question".to_owned()),
            Err(fault) => Err(format!("the server sent a {fault}")),
        });
        let rooms;
        (rooms, self.public_url, self.lan_url) = match read {
            // The link that the player came by serves as well.
            Err(_) if purpose == Purpose::Invite => return Ok(None),
            read => read?,
        };
        if self.hosted {
            self.errands.push_front(Errand::MoveToHosted);
        }
        match (purpose, rooms.first()) {
            (Purpose::Enter, None) => return Err("the server named no room".to_owned()),
            (Purpose::Enter, Some(room)) if room.players >= room.capacity => {
                let (code, seats) = (room.code, room.capacity);
                return Err(format!("room {code} is full: all {seats} seats are taken"));
            }
            (Purpose::Enter, Some(room)) => return Ok(Some(room.code)),
            (Purpose::Browse, _) => self.listed = rooms,
            (Purpose::Invite | Purpose::Copy | Purpose::Avatar, _) => {}
        }
        Ok(None)
    }

    pub(super) fn link(&self, venue: &Venue, code: RoomCode) -> String {
        // Behind a proxy a server takes everyone for local, and their own link is the better one.
        let lan = self.lan_url.as_ref().filter(|_| is_local(&venue.site));
        let site = self.public_url.as_ref().or(lan).unwrap_or(&venue.site);
        format!("{}/r/{code}", site.trim_end_matches('/'))
    }
}

/// Whether a link works only on the computer that it is read on.
pub(super) fn is_local(link: &str) -> bool {
    let hosts = ["//localhost", "//127.", "//[::1]"];
    hosts.iter().any(|host| link.contains(host))
}
