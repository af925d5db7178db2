//! Two kinds of client: a player who keeps the rules, and a bare wire that sends anything.

use super::{catalogue, eventually, in_time};
use parlor_link::{Address, KnownServers, Link, dial};
use parlor_play::{Catalogue, Ending, Seat};
use parlor_protocol::{
    ClientMessage, Destination, Epoch, Farewell, Hello, Lane, Name, Packet, ServerMessage, Setup,
    TICK_RATE, Token, Transport, decode, encode,
};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use tokio::task::JoinHandle;

pub(super) const LEFT: &str = "the player has left";

pub(crate) fn greeting(destination: Destination) -> Vec<u8> {
    Hello::new(destination, Name::new("Wire")).encode()
}

pub(super) fn new_seat(destination: Destination, name: &str) -> Seat {
    // The real program has games that a stand leaves out.
    let games = [
        catalogue().entries(),
        parlor_catalogue::catalogue().entries(),
    ]
    .concat();
    Seat::new(Catalogue::new(&games), destination, Name::new(name))
}

pub(crate) struct Wire {
    pub(crate) link: Link,
    destination: Destination,
}

impl Wire {
    pub(crate) async fn open(link: &str, transport: Transport) -> Self {
        let address: Address = link.parse().unwrap();
        let link = dial(&address, Some(transport), &KnownServers::default()).await;
        let (link, destination) = (link.unwrap(), address.destination);
        assert_eq!(link.transport, transport);
        Self { link, destination }
    }

    pub(crate) fn send(&self, lane: Lane, bytes: impl Into<Vec<u8>>) {
        self.link.outbox.send(Packet::new(lane, bytes.into()));
    }

    /// A seat in the room that its link leads to.
    pub(crate) fn seat(&self, name: &str) -> Seat {
        new_seat(self.destination.clone(), name)
    }

    pub(crate) fn greet(&self) {
        self.send(Lane::Ordered, greeting(self.destination.clone()));
    }

    /// Asks for a seat back.
    pub(crate) fn claim(&self, token: Token) {
        let hello = Hello {
            resume: Some(token),
            ..Hello::new(self.destination.clone(), Name::new("Wire"))
        };
        self.send(Lane::Ordered, hello.encode());
    }

    /// Greets, and waits for a stage.
    pub(crate) async fn join(&mut self) -> (Epoch, Setup) {
        self.greet();
        self.hear(|message| match message {
            ServerMessage::Stage { epoch, setup, .. } => Some((epoch, setup)),
            _ => None,
        })
        .await
    }

    pub(crate) async fn farewell(&mut self) -> Farewell {
        self.hear(|message| match message {
            ServerMessage::Farewell(farewell) => Some(farewell),
            _ => None,
        })
        .await
    }

    pub(crate) async fn hear<T>(&mut self, pick: impl Fn(ServerMessage) -> Option<T>) -> T {
        let transport = self.link.transport;
        in_time("a message", async {
            loop {
                let packet = self.link.inbox.next().await;
                let packet = packet.unwrap_or_else(|end| panic!("{transport:?} ended: {end}"));
                if packet.lane == Lane::Ordered
                    && let Some(picked) = pick(decode(&packet.bytes).unwrap())
                {
                    return picked;
                }
            }
        })
        .await
    }
}

/// A seat that plays in a task of its own. Dropping it cuts the link without a goodbye.
pub(crate) struct Player {
    seat: Arc<Mutex<Seat>>,
    started: Instant,
    task: JoinHandle<Result<Farewell, String>>,
}

impl Player {
    pub(crate) async fn join(link: &str, transport: Transport) -> Self {
        let Wire { link, destination } = Wire::open(link, transport).await;
        Self::over(link, destination).await
    }

    pub(crate) async fn over(link: Link, destination: Destination) -> Self {
        let seat = new_seat(destination, "Player");
        Self::ask(link, seat).await.unwrap()
    }

    /// Asks for a seat, and may be turned away.
    pub(crate) async fn ask(link: Link, seat: Seat) -> Result<Self, Farewell> {
        Self::seat_over(link, Arc::new(Mutex::new(seat)), Instant::now()).await
    }

    /// Cuts the link, and takes the seat back over another.
    pub(crate) async fn resume(self, link: &str, transport: Transport) -> Self {
        let (seat, started) = (Arc::clone(&self.seat), self.started);
        drop(self);
        Self::seat_over(Wire::open(link, transport).await.link, seat, started)
            .await
            .unwrap()
    }

    async fn seat_over(
        link: Link,
        seat: Arc<Mutex<Seat>>,
        started: Instant,
    ) -> Result<Self, Farewell> {
        seat.lock().unwrap().handle_connect();
        let task = tokio::spawn(pump(link, Arc::clone(&seat), started, Duration::MAX));
        Self::settle(seat, started, task).await
    }

    pub(super) async fn settle(
        seat: Arc<Mutex<Seat>>,
        started: Instant,
        task: JoinHandle<Result<Farewell, String>>,
    ) -> Result<Self, Farewell> {
        let player = Self {
            seat,
            started,
            task,
        };
        let playing = |seat: &mut Seat| seat.is_seated() && seat.tally().snapshots > 0;
        let settled = async || (player.task.is_finished() || player.with(playing)).then_some(());
        eventually("a first snapshot", settled).await;
        match player.with(playing) {
            true => Ok(player),
            false => Err(player.farewell().await),
        }
    }

    pub(crate) fn with<T>(&self, act: impl FnOnce(&mut Seat) -> T) -> T {
        act(&mut self.seat.lock().unwrap())
    }

    pub(crate) async fn until(&mut self, awaited: &str, mut met: impl FnMut(&mut Seat) -> bool) {
        eventually(awaited, async || {
            if self.task.is_finished() {
                panic!("{:?} came before {awaited}", (&mut self.task).await);
            }
            self.with(&mut met).then_some(())
        })
        .await;
    }

    /// Holds that the room still answers this player, and still sends snapshots.
    pub(crate) async fn plays_on(&mut self) {
        self.with(|seat| seat.travel("nowhere"));
        self.until("an answer", |seat| seat.poll_refusal().is_some())
            .await;
        let before = self.with(|seat| seat.tally().snapshots);
        self.until("snapshots", |seat| seat.tally().snapshots > before + 1)
            .await;
    }

    pub(crate) async fn farewell(mut self) -> Farewell {
        let ending = in_time("a farewell", &mut self.task).await;
        ending.unwrap().expect("the link ended with no farewell")
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.task.abort();
    }
}

/// Fails once the link has been `silent` for that long.
pub(super) async fn pump(
    mut link: Link,
    seat: Arc<Mutex<Seat>>,
    started: Instant,
    silent: Duration,
) -> Result<Farewell, String> {
    let (mut heard, mut has_left) = (Instant::now(), false);
    let mut ticks = tokio::time::interval(Duration::from_secs(1) / TICK_RATE);
    loop {
        let packet = tokio::select! {
            _ = ticks.tick() => None,
            packet = link.inbox.next() => Some(packet.map_err(|closed| match has_left {
                true => LEFT.to_owned(),
                false => closed.to_string(),
            })?),
        };
        if packet.is_some() {
            heard = Instant::now();
        } else if heard.elapsed() > silent {
            return Err("the server fell silent".to_owned());
        }
        let (mut seat, now) = (seat.lock().unwrap(), started.elapsed().as_secs_f64());
        match packet.map(|packet| seat.handle_packet(now, &packet)) {
            Some(Err(Ending::Farewell(farewell))) => return Ok(farewell),
            Some(Err(ending)) => return Err(ending.to_string()),
            Some(Ok(())) => {}
            None => seat.advance(now, true),
        }
        while let Some(packet) = seat.poll_packet() {
            has_left |= packet == Packet::new(Lane::Ordered, encode(&ClientMessage::Leave));
            link.outbox.send(packet);
        }
    }
}
