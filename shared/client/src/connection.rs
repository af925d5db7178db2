//! Keeps a seat connected: dials, notices silence, dials again, and offers a local room.

use crate::{Mode, Start};
use parlor_play::{Catalogue, Ending, Seat};
use parlor_protocol::{
    Cause, Destination, Farewell, Name, Packet, Password, PlayerKey, Referral, Transport,
};
use std::collections::VecDeque;

/// Seconds without a server after which a local room is offered.
const OFFER_SECONDS: f64 = 1.5;
/// Seconds without a packet after which a link is dead. Snapshots come thirty times a second.
const SILENCE_SECONDS: f64 = 5.0;
/// The same for a seat over UDP, which a network can block while TCP still works. With the race of
/// the transports and a greeting, the player is then on WebSocket within 3 s.
const UDP_SILENCE_SECONDS: f64 = 1.5;
/// The most that one pause between pumps counts as silence. In a slow frame or a hidden tab it is
/// this program that is not listening.
const MAX_COUNTED_PAUSE: f64 = 0.25;
/// The first and the longest wait before dialling again.
const RETRY_SECONDS: [f64; 2] = [0.25, 3.0];
/// For this long without a seat, a service's servers are tried in quick turns. After it, the network
/// is more likely slow than a server dead.
const HURRY_SECONDS: f64 = 15.0;

/// The least seconds from one change of name to the next, which is news for the whole room.
const RENAME_SECONDS: f64 = 1.0;

/// What the shell should do about the link. All but `Send` first close the link that there is,
/// once its packets have gone, and nothing more may be reported of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Request {
    /// Connect to this server, or with none to the one in the link.
    Dial(Option<Referral>),
    /// Open a local room.
    OpenLocal,
    /// Do without a link.
    HangUp,
    /// Send this.
    Send(Packet),
}

/// What happened to the link.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LinkEvent {
    /// It is ready.
    Opened(Transport),
    /// This came.
    Packet(Packet),
    /// It ended or never opened, for this reason. Another may work.
    Lost(String),
    /// There must be no other attempt, for this reason.
    Refused(String),
}

/// Why the player is not in their room.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trouble {
    /// In a few words.
    pub headline: &'static str,
    /// The cause, if one is known.
    pub detail: String,
    /// Whether they may play in a local room instead.
    pub offers_local: bool,
    /// Whether attempts have stopped.
    pub is_final: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum State {
    Dialling,
    Open(Transport),
    Waiting { until: f64 },
    Ended,
}

/// The link, as the HUD's badge shows it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Badge {
    /// While the player is seated.
    pub(crate) transport: Option<Transport>,
    pub(crate) was_seated: bool,
    pub(crate) round_trip: Option<f32>,
}

pub(crate) struct Connection {
    pub(crate) seat: Seat,
    pub(crate) catalogue: Catalogue,
    start: Start,
    state: State,
    request: Option<Request>,
    /// The last packets of a seat that was given up for another.
    parting: VecDeque<Packet>,
    /// Whether the player has left their room, and chosen no other.
    nowhere: bool,
    cause: String,
    /// Why the server ended the last connection for good, until there is another.
    refusal: Option<Cause>,
    /// Whether the menus are yet to hear that the room wants a password.
    is_asking: bool,
    now: f64,
    /// When the player was last seated, or else when they started.
    last_seated: f64,
    silence: f64,
    retry: f64,
    /// The name in the settings when it was last followed, and the time of that.
    followed_name: Option<(String, f64)>,
}

fn new_seat(catalogue: &Catalogue, start: &Start, destination: Destination) -> Seat {
    Seat::new(catalogue.clone(), destination, start.name.clone())
        .with_secret(start.secret)
        .with_key(start.key)
}

/// For those who are kept out on purpose.
const fn headline(cause: Cause) -> Option<&'static str> {
    Some(match cause {
        Cause::Kicked => "Kicked",
        Cause::Banned => "Banned",
        Cause::Locked => "The room is locked",
        Cause::PasswordNeeded | Cause::WrongPassword => "Password needed",
        Cause::Closed => "The room is closed",
        _ => return None,
    })
}

impl Connection {
    pub(crate) fn new(catalogue: Catalogue, start: Start, now: f64) -> Self {
        let seat = new_seat(&catalogue, &start, start.destination.clone());
        let mut connection = Self {
            seat: if start.spectate {
                seat.as_spectator()
            } else {
                seat
            },
            catalogue,
            state: State::Ended,
            request: None,
            parting: VecDeque::new(),
            nowhere: false,
            cause: String::new(),
            refusal: None,
            is_asking: false,
            now,
            last_seated: now,
            silence: 0.0,
            retry: RETRY_SECONDS[0],
            followed_name: None,
            start,
        };
        match connection.start.mode {
            Mode::Online => connection.dial(),
            Mode::Offline if matches!(connection.start.destination, Destination::Local { .. }) => {
                connection.enter(State::Dialling, Request::OpenLocal);
            }
            Mode::Offline => connection.go_local(),
            Mode::TestCard | Mode::Showroom => {}
        }
        connection
    }

    fn enter(&mut self, state: State, request: Request) {
        self.seat.handle_disconnect();
        (self.state, self.request, self.silence) = (state, Some(request), 0.0);
        self.refusal = None;
    }

    fn dial(&mut self) {
        self.enter(State::Dialling, Request::Dial(self.seat.server().cloned()));
    }

    fn is_hurried(&self) -> bool {
        self.seat.has_other_servers() && self.now - self.last_seated < HURRY_SECONDS
    }

    pub(crate) fn go_local(&mut self) {
        let played = self.seat.game().map(|game| game.name.to_owned());
        let game = played.or(self.start.game.clone());
        self.seat = new_seat(&self.catalogue, &self.start, Destination::Public(game));
        self.start.mode = Mode::Offline;
        self.cause.clear();
        self.enter(State::Dialling, Request::OpenLocal);
    }

    /// Takes the name in the settings when it changes, and at first unless another was asked for.
    pub(crate) fn follow_name(&mut self, name: &str) {
        let wanted = match &self.followed_name {
            Some((followed, _)) if followed == name => return,
            Some((_, since)) if self.seat.is_seated() && self.now - since < RENAME_SECONDS => {
                return;
            }
            followed => followed.is_some() || self.start.name.as_str().is_empty(),
        };
        self.followed_name = Some((name.to_owned(), self.now));
        if wanted {
            self.start.name = Name::new(name);
            self.seat.rename(self.start.name.clone());
        }
    }

    /// Gives up the seat, and takes one elsewhere, or none.
    pub(crate) fn move_to(&mut self, destination: Option<Destination>) {
        self.leave();
        self.parting
            .extend(std::iter::from_fn(|| self.seat.poll_packet()));
        self.nowhere = destination.is_none();
        let destination = destination.unwrap_or(Destination::Public(None));
        let (mode, request) = match destination {
            Destination::Local { .. } => (Mode::Offline, Request::OpenLocal),
            _ => (
                Mode::Online,
                Request::Dial(self.seat.lasting_server().cloned()),
            ),
        };
        self.seat = new_seat(&self.catalogue, &self.start, destination).with_servers_of(&self.seat);
        if !self.nowhere {
            (self.start.mode, self.last_seated) = (mode, self.now);
            self.cause.clear();
            self.enter(State::Dialling, request);
        }
    }

    pub(crate) fn wants_password(&self) -> bool {
        matches!(
            self.refusal,
            Some(Cause::PasswordNeeded | Cause::WrongPassword)
        )
    }

    /// Once after the room has asked for its password: whether a wrong one was given, and its words.
    pub(crate) fn poll_password_request(&mut self) -> Option<(bool, String)> {
        let asks = std::mem::take(&mut self.is_asking) && self.wants_password();
        asks.then(|| {
            (
                self.refusal == Some(Cause::WrongPassword),
                self.cause.clone(),
            )
        })
    }

    pub(crate) fn give_password(&mut self, password: Password) {
        self.seat.offer_password(password);
        // A referral's pass may have run out while they typed.
        if self.seat.server() != self.seat.lasting_server() {
            self.seat.choose_server();
        }
        self.last_seated = self.now;
        self.cause.clear();
        self.dial();
    }

    pub(crate) fn key(&self) -> PlayerKey {
        self.start.key
    }

    /// Gives up the seat, and all that is known of its server. The next knows the player by `key`.
    pub(crate) fn change_server(&mut self, key: PlayerKey) {
        self.move_to(None);
        self.start.key = key;
        self.seat = new_seat(&self.catalogue, &self.start, Destination::Public(None));
    }

    /// A player who has gone elsewhere meanwhile stays there.
    pub(crate) fn handle_sign_in(&mut self, outcome: Result<(), String>) {
        match outcome {
            _ if self.state != State::Ended || self.nowhere || self.start.mode != Mode::Online => {}
            Ok(()) => {
                self.last_seated = self.now;
                self.cause.clear();
                self.dial();
            }
            Err(cause) => self.note(cause),
        }
    }

    pub(crate) fn is_nowhere(&self) -> bool {
        self.nowhere
    }

    pub(crate) fn leave(&mut self) {
        self.seat.leave();
        self.refusal = None;
        (self.state, self.request) = (State::Ended, Some(Request::HangUp));
        "you have left the room".clone_into(&mut self.cause);
    }

    pub(crate) fn poll_request(&mut self) -> Option<Request> {
        (self.parting.pop_front())
            .or_else(|| self.seat.poll_packet())
            .map(Request::Send)
            .or_else(|| self.request.take())
    }

    pub(crate) fn handle(&mut self, now: f64, event: LinkEvent) {
        self.silence = 0.0;
        match (event, self.state) {
            (_, State::Waiting { .. } | State::Ended) => {}
            // It is of the link that the shell has yet to be told to close.
            _ if self.request.is_some() => {}
            (LinkEvent::Opened(transport), _) => {
                self.state = State::Open(transport);
                self.seat.handle_connect();
            }
            (LinkEvent::Packet(packet), _) => match self.seat.handle_packet(now, &packet) {
                Ok(()) => {}
                Err(Ending::Referred) => self.dial(),
                Err(Ending::Farewell(Farewell { cause, text })) if cause.is_passing() => {
                    self.lose(text);
                }
                Err(Ending::Farewell(Farewell { cause, text })) => {
                    self.end(text);
                    self.refusal = Some(cause);
                    self.is_asking = self.wants_password();
                }
                Err(ending) => self.end(ending.to_string()),
            },
            // The server's own word says more than the failures that follow from it.
            (LinkEvent::Lost(_), State::Dialling)
                if self.seat.held().is_some() && !self.cause.is_empty() =>
            {
                self.lose(self.cause.clone());
            }
            (LinkEvent::Lost(cause), _) => self.lose(cause),
            (LinkEvent::Refused(cause), _) => self.end(cause),
        }
    }

    fn lose(&mut self, cause: String) {
        if self.start.mode == Mode::Offline {
            return self.end(format!("the local room stopped: {cause}"));
        }
        self.note(cause);
        if self.is_hurried() {
            self.retry = RETRY_SECONDS[0];
        }
        self.seat.choose_server();
        self.enter(
            State::Waiting {
                until: self.now + self.retry,
            },
            Request::HangUp,
        );
        self.retry = (self.retry * 2.0).min(RETRY_SECONDS[1]);
    }

    fn note(&mut self, cause: String) {
        if cause != self.cause {
            log::warn!("{cause}");
        }
        self.cause = cause;
    }

    fn patience(&self, transport: Transport) -> f64 {
        match transport {
            Transport::Quic | Transport::WebTransport if self.seat.is_seated() => {
                UDP_SILENCE_SECONDS
            }
            _ => SILENCE_SECONDS,
        }
    }

    fn end(&mut self, cause: String) {
        log::warn!("{cause}");
        self.cause = cause;
        self.enter(State::Ended, Request::HangUp);
    }

    pub(crate) fn advance(&mut self, now: f64, present: bool) {
        self.silence += (now - std::mem::replace(&mut self.now, now)).min(MAX_COUNTED_PAUSE);
        match self.state {
            State::Waiting { until } if now >= until => self.dial(),
            State::Dialling if self.is_hurried() && self.silence > Seat::BRIEF_DIAL_SECONDS => {
                self.seat.choose_server();
                self.dial();
            }
            State::Open(Transport::Local) => {}
            State::Open(transport) if self.silence > self.patience(transport) => {
                // The silence has been the wait, so dialling at once cannot become a storm.
                self.note("the server fell silent".to_owned());
                self.seat.choose_server();
                self.dial();
            }
            _ => {}
        }
        if self.seat.is_seated() {
            (self.last_seated, self.retry) = (now, RETRY_SECONDS[0]);
            self.cause.clear();
        }
        self.seat.advance(now, present);
    }

    pub(crate) fn badge(&self) -> Badge {
        Badge {
            transport: match self.state {
                State::Open(transport) if self.seat.is_seated() => Some(transport),
                _ => None,
            },
            was_seated: self.seat.held().is_some(),
            round_trip: self.seat.round_trip(),
        }
    }

    pub(crate) fn trouble(&self) -> Option<Trouble> {
        if self.seat.is_seated() || self.start.mode.is_card() {
            return None;
        }
        let is_final = self.state == State::Ended;
        let unanswered = !matches!(self.state, State::Open(_)) || self.silence >= OFFER_SECONDS;
        let overdue = self.start.mode == Mode::Online
            && unanswered
            && self.now - self.last_seated >= OFFER_SECONDS;
        Some(Trouble {
            headline: self.refusal.and_then(headline).unwrap_or(
                match (is_final, self.seat.held().is_some(), overdue) {
                    (true, true, _) => "Disconnected",
                    (true, false, _) => "Could not join",
                    (_, true, _) => "Reconnecting…",
                    (.., true) => "No server in reach",
                    _ => "Connecting…",
                },
            ),
            detail: self.cause.clone(),
            offers_local: is_final || overdue,
            is_final,
        })
    }
}
