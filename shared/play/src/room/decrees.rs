//! Carries out what a room's owner decides, and asks the host to keep it.

use super::door::Players;
use super::roster::is_spectator;
use super::{ConnectionId, Room};
use crate::Guest;
use parlor_protocol::{
    Cause, Decree, Door, Farewell, ModelId, Name, Outcast, Password, PlayerId, RoomCode, SeatId,
    ServerMessage,
};

/// What a room needs of a host that keeps it. Serve these in the order given.
#[derive(Debug)]
pub enum Petition {
    /// Store [`Room::charter`], and give the receipt to [`Room::handle_kept`].
    Keep(Receipt),
    /// Give [`Room::handle_password`] the form in which this is to be stored; an empty one has none.
    Password(Password),
    /// Store a free code in place of the room's, and give it to [`Room::handle_code`].
    NewCode,
    /// Note what this player is called.
    Meet(PlayerId, Name),
    /// Give this uploaded avatar to [`Room::handle_model`].
    Model(ConnectionId, ModelId),
}

/// What to tell whom once a decision is stored.
#[derive(Debug, Default)]
pub struct Receipt(Option<(PlayerId, String)>);

impl Room {
    /// The next thing for the host to keep or to work out.
    pub fn poll_petition(&mut self) -> Option<Petition> {
        self.petitions.pop_front()
    }

    /// Serves every petition as a host that stores nothing.
    pub fn waive_petitions(&mut self) {
        while let Some(petition) = self.poll_petition() {
            match petition {
                Petition::Keep(receipt) => self.handle_kept(receipt, Ok(())),
                Petition::Password(password) => {
                    let text = password.as_str();
                    self.handle_password((!text.is_empty()).then(|| text.to_owned()));
                }
                Petition::NewCode => self.handle_code(Err("no server has this room".to_owned())),
                Petition::Meet(..) => {}
                Petition::Model(asker, model) => self.handle_model(asker, model, Vec::new()),
            }
        }
    }

    /// Confirms a decision to whoever made it, or warns them that it may not last.
    pub fn handle_kept(&mut self, receipt: Receipt, outcome: Result<(), String>) {
        if let Some((owner, news)) = receipt.0 {
            let text = match outcome {
                Ok(()) => format!("{news}."),
                Err(reason) => format!("{news}, but that is not saved yet: {reason}."),
            };
            self.tell_player(Some(owner), &ServerMessage::Notice(text));
        }
    }

    /// Asks for this password from now on, or for none.
    pub fn handle_password(&mut self, stored: Option<String>) {
        let news = match stored {
            Some(_) => "The password is set",
            None => "The room has no password now",
        };
        if stored.is_some() {
            self.admit_only_those_here();
        }
        self.roster.charter.password = stored;
        self.amend(self.charter().owner, news.to_owned());
    }

    /// Goes by this code from now on, or tells the owner why not.
    pub fn handle_code(&mut self, code: Result<RoomCode, String>) {
        match code {
            Ok(code) => {
                self.code = code;
                self.show_door_to_all();
                self.announce(&format!("The room's code is now {code}."));
            }
            Err(reason) => {
                let refusal = ServerMessage::Refused(format!("the code stays as it is: {reason}"));
                self.tell_player(self.charter().owner, &refusal);
            }
        }
    }

    pub(super) fn decree(&mut self, seat: SeatId, decree: Decree) {
        let outcome = if !self.roster.is_owner(seat) {
            Err("only the room's owner can do that".to_owned())
        } else if self.roster.spend_move(seat, self.tick).is_err() {
            Err("that is too much at once: wait a moment".to_owned())
        } else {
            self.carry_out(decree)
        };
        if let Err(reason) = outcome {
            self.roster.tell(seat, &ServerMessage::Refused(reason));
        }
    }

    fn carry_out(&mut self, decree: Decree) -> Result<(), String> {
        let owner = self.charter().owner;
        let news = match decree {
            Decree::Kick(seat) => self.kick(seat)?,
            Decree::Ban(seat) => self.ban(seat)?,
            Decree::Pardon(id) => {
                let banned = &mut self.roster.charter.banned;
                let at = banned.iter().position(|outcast| outcast.id == id);
                let outcast = banned.remove(at.ok_or("that player is not banned")?);
                format!("{} is banned no longer", outcast.name.as_str())
            }
            Decree::Mute(seat, muted) => self.mute(seat, muted)?,
            Decree::Lock(locked) => {
                if locked {
                    self.admit_only_those_here();
                }
                self.roster.charter.locked = locked;
                format!("The room is {}locked", if locked { "" } else { "un" })
            }
            Decree::HandOn(seat) => self.hand_on(seat)?,
            Decree::Password(password) => {
                self.petitions.push_back(Petition::Password(password));
                return Ok(());
            }
            Decree::NewCode => {
                self.petitions.push_back(Petition::NewCode);
                return Ok(());
            }
            _ => return Err("this room knows no such power".to_owned()),
        };
        self.amend(owner, news);
        Ok(())
    }

    /// Whom a decree is about, and every seat of theirs: a player can have several tabs open.
    fn subject(&self, seat: SeatId) -> Result<(Guest, Vec<SeatId>), String> {
        if self.roster.token_of(seat).is_none() {
            return Err("no player has that seat".to_owned());
        }
        let guest = self.roster.guest(seat);
        if self.charter().is_owner(guest.id) {
            return Err("that player is you".to_owned());
        }
        let seats = match guest.id {
            Some(_) => self.roster.seats_of(guest.id),
            None => vec![seat],
        };
        Ok((guest, seats))
    }

    fn kick(&mut self, seat: SeatId) -> Result<String, String> {
        let guest = self.show_out(seat, Cause::Kicked, "has sent you out")?;
        Ok(format!("{} is out of the room", guest.name.as_str()))
    }

    fn ban(&mut self, seat: SeatId) -> Result<String, String> {
        let (Guest { name, id, .. }, _) = self.subject(seat)?;
        let id =
            id.ok_or("their client has no key to know them by: kick them, and lock the room")?;
        if self.charter().banned.len() >= Door::MAX_BANS {
            return Err(format!("a room keeps {} bans: lift one", Door::MAX_BANS));
        }
        self.show_out(seat, Cause::Banned, "has banned you")?;
        let news = format!("{} is banned", name.as_str());
        self.roster.charter.banned.push(Outcast { id, name });
        Ok(news)
    }

    fn show_out(&mut self, seat: SeatId, cause: Cause, why: &str) -> Result<Guest, String> {
        let (guest, seats) = self.subject(seat)?;
        let text = format!("the owner of room {} {why}", self.code);
        for seat in seats {
            self.send_away(seat, Farewell::new(cause, &text));
        }
        self.roster.charter.admitted.set(guest.id, false);
        Ok(guest)
    }

    fn mute(&mut self, seat: SeatId, muted: bool) -> Result<String, String> {
        let (guest, seats) = self.subject(seat)?;
        self.roster.charter.muted.set(guest.id, muted);
        let state = if muted { "muted" } else { "muted no longer" };
        for seat in seats {
            self.roster.set_muted(seat, muted);
            let notice = ServerMessage::Notice(format!("You are {state}."));
            self.roster.tell(seat, &notice);
        }
        Ok(format!("{} is {state}", guest.name.as_str()))
    }

    fn hand_on(&mut self, seat: SeatId) -> Result<String, String> {
        let (heir, seats) = self.subject(seat)?;
        if is_spectator(seat) {
            return Err("a spectator cannot own the room".to_owned());
        }
        let id = heir.id.ok_or("their client has no key to know them by")?;
        let charter = &mut self.roster.charter;
        let former = charter.owner.replace(id);
        // The former owner passed the door without being on its list, and nobody can unmute an owner.
        charter
            .admitted
            .set(former, charter.locked || charter.password.is_some());
        charter.muted.set(heir.id, false);
        for seat in seats {
            self.roster.set_muted(seat, false);
        }
        for seat in self.roster.seats_of(former) {
            self.roster.announce(seat);
        }
        let notice = ServerMessage::Notice("You own the room now.".to_owned());
        self.tell_player(heir.id, &notice);
        Ok(format!("{} owns the room now", heir.name.as_str()))
    }

    fn admit_only_those_here(&mut self) {
        let mut admitted = Players::default();
        for seat in self.roster.people().chain(self.roster.spectators()) {
            admitted.set(self.roster.guest(seat).id, true);
        }
        self.roster.charter.admitted = admitted;
    }

    /// A decision holds at once, so that a full disk does not keep a pest in the room.
    fn amend(&mut self, by: Option<PlayerId>, news: String) {
        self.show_door_to_all();
        self.keep(by.map(|owner| (owner, news)));
    }

    pub(super) fn keep(&mut self, news: Option<(PlayerId, String)>) {
        self.petitions.push_back(Petition::Keep(Receipt(news)));
    }

    pub(super) fn meet(&mut self, seat: SeatId) {
        let Guest { name, id, .. } = self.roster.guest(seat);
        self.petitions.extend(id.map(|id| Petition::Meet(id, name)));
    }

    fn show_door_to_all(&mut self) {
        for seat in Vec::from_iter(self.roster.people().chain(self.roster.spectators())) {
            self.show_door(seat);
        }
    }

    fn tell_player(&mut self, id: Option<PlayerId>, message: &ServerMessage) {
        for seat in self.roster.seats_of(id) {
            self.roster.tell(seat, message);
        }
    }
}
