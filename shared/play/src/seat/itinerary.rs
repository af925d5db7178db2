//! Which server of a service a seat dials next, and the stage that it returns to there.

use super::{Ending, Seat};
use parlor_protocol::{Referral, Whereabouts};

#[derive(Default)]
pub(super) struct Itinerary {
    /// With none, the server in the link.
    server: Option<Referral>,
    fallbacks: Vec<Whereabouts>,
    /// What the present connection's server has named.
    named: Vec<Whereabouts>,
    /// How far the round has come that starts at the link's server and goes through the fallbacks.
    tried: usize,
    /// Whether the room was last played at `server`, which has not said that it is there no longer.
    has_room: bool,
    /// The stage of a seat that is gone, as after a restart.
    pub(super) former_game: Option<&'static str>,
}

fn place(server: &Whereabouts) -> (Option<&str>, u16, &str) {
    (server.host.as_deref(), server.port, &server.prefix)
}

impl Itinerary {
    fn locate(&self, mut server: Whereabouts) -> Whereabouts {
        let here = self.server.as_ref().map(|referral| &referral.to);
        server.host = server.host.or(here.and_then(|here| here.host.clone()));
        server
    }

    pub(super) fn follow(&mut self, mut referral: Referral) -> Ending {
        referral.to = self.locate(referral.to);
        (self.server, self.has_room) = (Some(referral), false);
        Ending::Referred
    }

    /// While a round is under way its order stays, or it could miss one server for ever.
    pub(super) fn learn(&mut self, servers: Vec<Whereabouts>, is_seated: bool) {
        let servers = servers.into_iter().take(Whereabouts::MAX_NAMED);
        self.named = servers.map(|server| self.locate(server)).collect();
        if is_seated {
            return self.settle();
        }
        for server in &self.named {
            let is_new = self
                .fallbacks
                .iter()
                .all(|known| place(known) != place(server));
            if is_new && self.fallbacks.len() < 2 * Whereabouts::MAX_NAMED {
                self.fallbacks.push(server.clone());
            }
        }
    }

    pub(super) fn settle(&mut self) {
        self.fallbacks.clone_from(&self.named);
        (self.tried, self.has_room) = (0, true);
    }

    pub(super) fn note_farewell(&mut self) {
        self.has_room = false;
    }
}

impl Seat {
    /// Seconds that a dial should get while [`Seat::has_other_servers`]. A server that has died
    /// says nothing, and its rooms are to be played elsewhere within 15 s.
    pub const BRIEF_DIAL_SECONDS: f64 = 2.5;

    /// The server to dial, unless that is the one in the link.
    pub fn server(&self) -> Option<&Referral> {
        self.itinerary.server.as_ref()
    }

    /// The same for a new question, unless its pass would have run out.
    pub fn lasting_server(&self) -> Option<&Referral> {
        self.server().filter(|referral| referral.pass.is_none())
    }

    /// Whether the link leads to a service, so that a failed dial is not the only way in.
    pub fn has_other_servers(&self) -> bool {
        self.itinerary.server.is_some() || !self.itinerary.fallbacks.is_empty()
    }

    /// Starts from the servers that another seat knows, since the link's may be gone.
    pub fn with_servers_of(mut self, other: &Self) -> Self {
        self.itinerary.server = other.lasting_server().cloned();
        (self.itinerary.fallbacks).clone_from(&other.itinerary.fallbacks);
        self
    }

    /// Chooses [`Seat::server`] after a lost link or a failed dial. The room's own server gets one
    /// more try, since it is more often the network that fails.
    pub fn choose_server(&mut self) {
        let is_lasting = self.server() == self.lasting_server();
        let way = &mut self.itinerary;
        if std::mem::take(&mut way.has_room) && is_lasting {
            return;
        }
        let failed = way.server.take().map(|referral| referral.to);
        for _ in 0..=way.fallbacks.len() {
            let turn = way.tried % (way.fallbacks.len() + 1);
            let next = turn.checked_sub(1).map(|at| &way.fallbacks[at]);
            way.tried += 1;
            if next.map(place) != failed.as_ref().map(place) {
                way.server = next.cloned().map(|to| Referral { to, pass: None });
                return;
            }
        }
    }
}
