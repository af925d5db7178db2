//! The pages about where the player is, who is with them, and where else they could be.

use super::Context;
use super::company::{AVATAR, Corner};
use super::keyboard::Subject;
use super::owner::Desk;
use super::page::{Deed, Item, Look, Page, Screen};
use super::rooms::{Purpose, Rooms, is_local};
use crate::hud::Icon;
use parlor_play::{Info, Seat};
use parlor_protocol::{Member, RoomCode};

fn people(seat: &Seat) -> impl Iterator<Item = &Member> {
    seat.members().values().filter(|member| !member.bot)
}

fn players(count: usize) -> String {
    format!("{count} player{}", if count == 1 { "" } else { "s" })
}

impl Context<'_> {
    fn seat(&self) -> &Seat {
        &self.connection.seat
    }

    /// The code of the room that the player is in, if it is on a server.
    pub(super) fn code(&self) -> Option<RoomCode> {
        let (code, _) = self.seat().held()?;
        (code != RoomCode::LOCAL).then_some(code)
    }

    fn info(&self, game: &str) -> Option<Info> {
        Some(self.connection.catalogue.find(Some(game)).ok()?.info)
    }

    fn whereabouts(&self) -> String {
        let room = self.code().map(|code| format!("Room {code}"));
        let room = room.unwrap_or("Local room".to_owned());
        format!("{room} · {}", players(people(self.seat()).count()))
    }

    pub(super) fn home(&self, wide: bool) -> Page {
        let tile = |id, label, icon, screen| Item::new(id, label, Deed::Open(screen)).icon(icon);
        let game = self.seat().game();
        let mut page = Page::new("home", "Parlor", "You are in no room");
        let mut tiles = Vec::new();
        if self.connection.wants_password() {
            let typing = Screen::Typing(Subject::Password);
            page.add(tile("password", "Enter the password", Icon::Lock, typing).look(Look::Main));
        }
        if let Some(game) = game {
            (page.title, page.subtitle) = (game.title.to_owned(), self.whereabouts());
            let resume = Item::new("resume", "Resume", Deed::Close);
            page.add(resume.look(Look::Main).icon(Icon::Play));
            page.footer = self.company_keys();
            tiles.extend([
                tile("games", "Games", Icon::Die, Screen::Games),
                tile("invite", "Invite", Icon::Letter, Screen::Invite),
                tile("players", "Players", Icon::Person, Screen::Players),
            ]);
        }
        tiles.extend(self.worlds_tile());
        let joining = Screen::Typing(Subject::Code);
        let host = tile("host", "Host a room", Icon::House, Screen::Host);
        tiles.extend(self.venue.hosts.map(|_| host));
        tiles.extend([
            tile("create", "Create a room", Icon::Plus, Screen::Create),
            tile("browse", "Browse rooms", Icon::Lens, Screen::Browse),
            tile("join", "Join by code", Icon::Hash, joining),
            tile("settings", "Settings", Icon::Sliders, Screen::Sections),
        ]);
        tiles.extend(match game {
            Some(_) => Some(tile("leave", "Leave", Icon::Door, Screen::Leave)),
            None => self.exit(),
        });
        page.tiles(&tiles, wide);
        page
    }

    fn exit(&self) -> Option<Item> {
        Some(Item::new("exit", self.venue.exit?, Deed::Exit).icon(Icon::Close))
    }

    pub(super) fn games(&self) -> Page {
        let seat = self.seat();
        let own = seat.held().and_then(|(_, id)| seat.members().get(&id));
        let calls =
            own.is_some_and(|member| member.owner || member.deputy) && people(seat).count() > 1;
        let mut page = Page::new("games", "Games", self.whereabouts());
        for entry in self.connection.catalogue.entries() {
            let Info { name, title, .. } = entry.info;
            let there = people(seat).filter(|member| member.game == name).count();
            let (label, deed) = match (seat.game() == Some(entry.info), there) {
                (true, _) => (format!("{title} · you are here"), Deed::Close),
                (_, 0) => (title.to_owned(), Deed::Travel(name)),
                _ => (format!("{title} · {}", players(there)), Deed::Travel(name)),
            };
            let go = Item::new(format!("go:{name}"), label, deed).detail(entry.info.blurb);
            let call = Item::new(format!("call:{name}"), "Call all", Deed::Call(name));
            let mut row = vec![go.span(3.4)];
            row.extend(calls.then(|| call.look(Look::Key)));
            page.rows.push(row);
        }
        page
    }

    /// Their game, and whatever sets them apart.
    pub(super) fn describe(&self, member: &Member) -> String {
        let own = self.seat().held().is_some_and(|(_, id)| id == member.seat);
        let marks = [
            (own, "you"),
            (member.owner, "owner"),
            (member.deputy, "deputy"),
            (member.muted, "muted"),
            (member.spectator, "watching"),
            (member.away, "away"),
        ];
        let marks = marks.iter().filter(|(on, _)| *on).map(|(_, mark)| *mark);
        let game = self.info(&member.game).map(|game| game.title);
        Vec::from_iter(game.into_iter().chain(marks)).join(" · ")
    }

    /// Their game, unless it is the player's own.
    pub(super) fn elsewhere(&self, member: &Member) -> Option<Info> {
        let game = self.info(&member.game);
        game.filter(|game| Some(*game) != self.seat().game())
    }

    pub(super) fn players(&self, wide: bool) -> Page {
        let door = self.door_tile();
        let tile = |member: &Member| {
            let deed = match self
                .seat()
                .held()
                .is_some_and(|(_, own)| own == member.seat)
            {
                true => Deed::Open(AVATAR),
                false if door.is_some() => Deed::Open(Screen::Owner(Desk::Player(member.seat))),
                false => Deed::Open(Screen::Company(Corner::Person(member.seat))),
            };
            let is_speaking = self.presence.is_speaking(member.seat);
            let id = format!("player:{}", member.seat.0);
            Item::new(id, member.name.as_str(), deed)
                .detail(self.describe(member))
                .icon(if is_speaking {
                    Icon::Waves
                } else {
                    Icon::Person
                })
        };
        let about = match door {
            Some(_) => "Choose one to join, mute or kick",
            None => "Choose one to join, mute or block",
        };
        let mut page = Page::new("players", "Players", about);
        page.tiles(&people(self.seat()).map(tile).collect::<Vec<_>>(), wide);
        page.footer.extend(door);
        page
    }

    pub(super) fn invite(&self, rooms: &Rooms) -> Page {
        let mut page = Page::new("invite", "Invite", "Friends scan it, or type the code");
        let Some(code) = self.code() else {
            page.subtitle.clear();
            page.note("This room is on your own device. Friends can join one on a server.");
            let create = Item::new("create", "Create a room", Deed::Open(Screen::Create));
            page.add(create.look(Look::Main).icon(Icon::Plus));
            return page;
        };
        let link = rooms.link(self.venue, code);
        page.whole = true;
        page.add(Item::inert(Look::Invitation, code.to_string()).detail(&link));
        if is_local(&link) {
            page.note("This link works only on this computer.");
        }
        if self.venue.clipboard {
            page.add(Item::new("copy", "Copy the link", Deed::CopyLink).look(Look::Main));
        }
        page
    }

    pub(super) fn browse(&self, rooms: &Rooms) -> Page {
        let mut page = Page::new("browse", "Browse rooms", "Rooms that anyone may join");
        if rooms.awaited == Some(Purpose::Browse) {
            "Asking the server…".clone_into(&mut page.subtitle);
        }
        for room in &rooms.listed {
            let game = self.info(&room.game).map_or(&*room.game, |game| game.title);
            let (code, taken, seats) = (room.code, room.players, room.capacity);
            let here = if self.code() == Some(code) {
                " · you are here"
            } else {
                ""
            };
            let door = match (room.locked, room.password) {
                (true, _) => " · locked",
                (_, true) => " · password",
                _ => "",
            };
            let item = Item::new(format!("room:{code}"), &room.name, Deed::Join(code));
            page.add(item.detail(format!("{game} · {taken} of {seats}{door}{here}")));
        }
        page.footer = vec![Item::new("refresh", "Look again", Deed::Refresh).icon(Icon::Lens)];
        page
    }

    pub(super) fn leave(&self) -> Page {
        let mut page = Page::new(
            "leave",
            "Leave this room?",
            "Your seat and score are given up",
        );
        page.add(Item::new("stay", "Stay", Deed::Back).look(Look::Main));
        page.add(Item::new("confirm", "Leave the room", Deed::Leave).icon(Icon::Door));
        page.rows.extend(self.exit().map(|exit| vec![exit]));
        page
    }
}
