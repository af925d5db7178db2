//! The pages on which a room's owner decides who is in it, and the one that asks for its password.

use super::company::Corner;
use super::keyboard::Subject;
use super::page::{Deed, Item, Look, Page, Screen};
use super::{Context, Menu, sentence};
use crate::hud::Icon;
use parlor_protocol::{Decree, Door, Member, Password, PlayerId, SeatId};

/// One of the owner's pages.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Desk {
    Player(SeatId),
    Door,
    Bans,
    /// Asks before something that cannot simply be undone.
    Confirm(Power),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Power {
    Kick(SeatId),
    Ban(SeatId),
    Pardon(PlayerId),
    Mute(SeatId, bool),
    Lock(bool),
    DropPassword,
    NewCode,
    HandOn(SeatId),
}

impl Desk {
    /// The player whom it is about.
    fn subject(self) -> Option<SeatId> {
        match self {
            Self::Player(seat) | Self::Confirm(Power::Ban(seat) | Power::HandOn(seat)) => {
                Some(seat)
            }
            _ => None,
        }
    }
}

fn open(id: &str, label: &str, desk: Desk) -> Item {
    Item::new(id, label, Deed::Open(Screen::Owner(desk)))
}

impl Context<'_> {
    /// The door of the server's room, while the player holds a seat in it and owns it.
    pub(super) fn own_door(&self) -> Option<&Door> {
        let seat = &self.connection.seat;
        let owns = seat.members().get(&seat.held()?.1)?.owner;
        let is_over = self
            .connection
            .trouble()
            .is_some_and(|trouble| trouble.is_final);
        seat.door()
            .filter(|_| owns && !is_over && self.code().is_some())
    }

    pub(super) fn member(&self, seat: SeatId) -> Option<&Member> {
        let member = self.connection.seat.members().get(&seat);
        member.filter(|member| !member.bot)
    }

    /// The way from the players' page to the door's.
    pub(super) fn door_tile(&self) -> Option<Item> {
        let state = match self.own_door()? {
            Door { locked: true, .. } => "Locked",
            Door { password: true, .. } => "Anyone with the code and the password",
            _ => "Anyone with the code",
        };
        Some(
            open("door", "Who gets in", Desk::Door)
                .detail(state)
                .icon(Icon::Lock),
        )
    }

    /// Nothing, once the room or the player whom it is about is no longer theirs to decide on.
    pub(super) fn desk(&self, desk: Desk, wide: bool) -> Option<Page> {
        let door = self.own_door()?;
        Some(match desk {
            Desk::Player(seat) => self.player(self.member(seat)?, wide),
            Desk::Door => door_page(door),
            Desk::Bans => bans(door, wide),
            Desk::Confirm(power) => match desk.subject() {
                Some(seat) => confirm(power, self.member(seat)?.name.as_str()),
                None => confirm(power, ""),
            },
        })
    }

    fn player(&self, member: &Member, wide: bool) -> Page {
        let seat = member.seat;
        let mut page = self.person(member);
        let mute = Item::new(
            "mute",
            "Muted for everyone",
            Deed::Use(Power::Mute(seat, !member.muted)),
        );
        page.add(mute.look(Look::Switch(member.muted)));
        let kick = Item::new("kick", "Kick", Deed::Use(Power::Kick(seat)));
        let ban = open("ban", "Ban", Desk::Confirm(Power::Ban(seat)));
        let ways_out = [
            kick.detail("They may come back").icon(Icon::Door),
            ban.detail("Until you lift it").icon(Icon::Close),
        ];
        page.tiles(&ways_out, wide);
        if !member.spectator {
            let hand_on = Desk::Confirm(Power::HandOn(seat));
            page.add(open("hand-on", "Make them the owner", hand_on).icon(Icon::Person));
        }
        page
    }
}

fn door_page(door: &Door) -> Page {
    let mut page = Page::new("door", "Who gets in", "Those here now can always return");
    let lock = Item::new("lock", "Locked", Deed::Use(Power::Lock(!door.locked)));
    page.add(lock.look(Look::Switch(door.locked)));
    let typing = Deed::Open(Screen::Typing(Subject::NewPassword));
    let password = Item::new("password", "Password", typing).look(Look::Field);
    let mut row = vec![
        password
            .detail(if door.password { "Set" } else { "None" })
            .span(2.4),
    ];
    let remove = Item::new("no-password", "Remove", Deed::Use(Power::DropPassword));
    row.extend(door.password.then(|| remove.look(Look::Key)));
    page.rows.push(row);
    let code = open("new-code", "New code", Desk::Confirm(Power::NewCode));
    page.add(code.look(Look::Field).detail(door.code.to_string()));
    let bans = open("bans", "Banned", Desk::Bans).look(Look::Field);
    page.add(bans.detail(door.banned.len().to_string()));
    page
}

fn bans(door: &Door, wide: bool) -> Page {
    let mut page = Page::new("bans", "Banned", "Choose one to lift their ban");
    if door.banned.is_empty() {
        page.subtitle.clear();
        page.note("Nobody is banned from this room.");
    }
    let tiles = door.banned.iter().enumerate().map(|(at, outcast)| {
        let pardon = Deed::Use(Power::Pardon(outcast.id));
        Item::new(format!("pardon:{at}"), outcast.name.as_str(), pardon).icon(Icon::Person)
    });
    page.tiles(&Vec::from_iter(tiles), wide);
    page
}

fn confirm(power: Power, name: &str) -> Page {
    let (title, effect, label) = match power {
        Power::Ban(_) => (
            format!("Ban {name}?"),
            "Their device is kept out",
            "Ban them",
        ),
        Power::HandOn(_) => (
            format!("Hand on to {name}?"),
            "Only they can hand it back",
            "Hand the room on",
        ),
        _ => (
            "A new code?".to_owned(),
            "The old link stops working",
            "Change the code",
        ),
    };
    let mut page = Page::new("confirm", &title, effect);
    page.add(Item::new("cancel", "Cancel", Deed::Back).look(Look::Main));
    page.add(Item::new("confirm", label, Deed::Use(power)));
    page
}

impl Menu {
    pub(super) fn use_power(&mut self, power: Power, context: &mut Context<'_>) {
        let decree = match power {
            Power::Kick(seat) => Decree::Kick(seat),
            Power::Ban(seat) => Decree::Ban(seat),
            Power::Pardon(id) => Decree::Pardon(id),
            Power::Mute(seat, muted) => Decree::Mute(seat, muted),
            Power::Lock(locked) => Decree::Lock(locked),
            Power::DropPassword => Decree::Password(Password::new("")),
            Power::NewCode => Decree::NewCode,
            Power::HandOn(seat) => Decree::HandOn(seat),
        };
        if self.send(decree, context)
            && matches!(self.screen(), Some(Screen::Owner(Desk::Confirm(_))))
        {
            self.trail.pop();
        }
    }

    /// Says whether it could be sent.
    fn send(&mut self, decree: Decree, context: &mut Context<'_>) -> bool {
        let seat = &mut context.connection.seat;
        match seat.is_seated() {
            true => seat.decree(decree),
            false => self.outcome = Some("Try again once the room is reached.".to_owned()),
        }
        seat.is_seated()
    }

    /// Takes a typed password: the room's new one, or the one that it has asked for.
    pub(super) fn finish_password(&mut self, subject: Subject, context: &mut Context<'_>) {
        let password = Password::new(&self.typist.text);
        if password.as_str().is_empty() {
            self.outcome = Some("Type a password first.".to_owned());
        } else if subject == Subject::Password {
            context.connection.give_password(password);
            self.go_back_to(0);
        } else if self.send(Decree::Password(password), context) {
            self.trail.pop();
        }
    }

    /// Closes the owner's pages that have lost their subject, before its seat can be someone else's.
    pub(super) fn leave_stale_desks(&mut self, context: &Context<'_>) {
        // While a lost link is made again, the list of members is only part of the truth.
        let trouble = context.connection.trouble();
        if trouble.is_some_and(|trouble| !trouble.is_final) {
            return;
        }
        let is_stale = |screen| match screen {
            Screen::Owner(_) | Screen::Typing(Subject::NewPassword)
                if context.own_door().is_none() =>
            {
                true
            }
            Screen::Owner(desk) => desk
                .subject()
                .is_some_and(|seat| context.member(seat).is_none()),
            Screen::Company(Corner::Person(seat)) => context.member(seat).is_none(),
            _ => false,
        };
        if let Some(depth) = self.trail.iter().position(|visit| is_stale(visit.screen)) {
            self.trail.truncate(depth);
        }
    }

    /// Opens the keyboard when a room has just asked for its password. A wrong one stays to be mended.
    pub(super) fn ask_for_password(&mut self, context: &mut Context<'_>) {
        let Some((was_wrong, text)) = context.connection.poll_password_request() else {
            return;
        };
        let typed = std::mem::take(&mut self.typist.text);
        self.go_back_to(0);
        self.open(Screen::Home, context);
        self.open(Screen::Typing(Subject::Password), context);
        if was_wrong {
            self.typist.text = typed;
        }
        self.outcome = was_wrong.then(|| sentence(&text));
        self.settle(context);
    }
}
