//! Takes one room's loads, saves and decisions to storage, in order and away from its ticks.

use super::arrears::Arrears;
use crate::passwords;
use crate::storage::{self, RoomId, Storage};
use parlor_play::{
    Access, Answer, Charter, ConnectionId, Petition, Receipt, Reply, Room, StorageErrand,
};
use parlor_protocol::{ModelId, Name, Password, PlayerId, RoomCode};
use std::time::Duration;
use tokio::runtime::Handle;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::time::Instant;

/// What may wait for a slow disk: two of the largest saves, or half a million loads.
const MAX_WAITING_BYTES: usize = 129 << 20;
/// What an order costs besides its contents.
const ORDER_BYTES: usize = 256;
/// Between attempts to store a decision, or a last save, that could not be stored.
const RETRY: Duration = Duration::from_secs(2);
/// Nearly all codes are free, so this many misses mean that the room is gone.
const CODE_ATTEMPTS: usize = 16;

enum Order {
    /// With whether its game has closed.
    Errand(StorageErrand, bool),
    Arrears,
    Keep(Box<Charter>, Receipt),
    Password(Password),
    NewCode,
    Meet(Vec<(PlayerId, Name)>),
    Model(ConnectionId, ModelId),
    Visit,
}

enum Outcome {
    Errand(Reply),
    Kept(Receipt, storage::Result<()>),
    Password(Option<String>),
    Code(Result<RoomCode, String>),
    Met,
    Model(ConnectionId, ModelId, Vec<u8>),
    Nothing,
}

/// What came of an order, for [`Clerk::hear`].
pub(super) struct Report {
    outcome: Outcome,
    bytes: usize,
    has_arrears: bool,
}

pub(super) struct Clerk {
    orders: UnboundedSender<(Order, usize)>,
    pub(super) reports: UnboundedReceiver<Report>,
    waiting_bytes: usize,
    /// Names that wait for the last ones to be written, so that a crowd takes few commits.
    strangers: Vec<(PlayerId, Name)>,
    is_meeting: bool,
    /// When to try again, while the stored charter is out of date.
    retry: Option<Instant>,
    has_arrears: bool,
}

impl Clerk {
    pub(super) fn start(storage: Storage, room: RoomId, runtime: &Handle) -> Self {
        let (orders, mut queue) = mpsc::unbounded_channel();
        let (tell, reports) = mpsc::unbounded_channel();
        runtime.spawn(async move {
            let mut arrears = Arrears::default();
            while let Some((order, bytes)) = tokio::select! {
                next = queue.recv() => next,
                () = tokio::time::sleep(RETRY), if !arrears.is_empty() => Some((Order::Arrears, 0)),
            } {
                let outcome = carry_out(&storage, room, order, &mut arrears).await;
                let has_arrears = !arrears.is_empty();
                let _ = tell.send(Report {
                    outcome,
                    bytes,
                    has_arrears,
                });
            }
        });
        Self {
            orders,
            reports,
            waiting_bytes: 0,
            strangers: Vec::new(),
            is_meeting: false,
            retry: None,
            has_arrears: false,
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.waiting_bytes > 0
    }

    /// Whether storage has all that the room would need to wake.
    pub(super) fn is_settled(&self) -> bool {
        !self.is_busy() && self.retry.is_none() && !self.has_arrears
    }

    fn order(&mut self, order: Order, bytes: usize) {
        if self.orders.send((order, bytes + ORDER_BYTES)).is_ok() {
            self.waiting_bytes += bytes + ORDER_BYTES;
        }
    }

    pub(super) fn note_visit(&mut self) {
        self.order(Order::Visit, 0);
    }

    pub(super) fn take_errand(&mut self, errand: StorageErrand, room: &mut Room) {
        let refusal = match errand.measure() {
            Ok(bytes) if self.waiting_bytes + bytes <= MAX_WAITING_BYTES => {
                let is_last = !room.awaits(&errand);
                return self.order(Order::Errand(errand, is_last), bytes);
            }
            Ok(_) => "the server's disk cannot keep up".to_owned(),
            Err(reason) => reason,
        };
        room.handle_reply(errand.reply(Answer::Failed(refusal)));
    }

    pub(super) fn take_petitions(&mut self, room: &mut Room) {
        while let Some(petition) = room.poll_petition() {
            match petition {
                Petition::Keep(receipt) => self.keep(room, receipt),
                Petition::Password(password) => self.order(Order::Password(password), 0),
                Petition::NewCode => self.order(Order::NewCode, 0),
                Petition::Model(connection, model) => {
                    self.order(Order::Model(connection, model), 0)
                }
                Petition::Meet(id, name) => {
                    self.strangers.retain(|(other, _)| *other != id);
                    self.strangers.push((id, name));
                }
            }
        }
        if !self.is_meeting && !self.strangers.is_empty() {
            let strangers = std::mem::take(&mut self.strangers);
            self.is_meeting = true;
            self.order(Order::Meet(strangers), 0);
        }
    }

    fn keep(&mut self, room: &Room, receipt: Receipt) {
        self.order(Order::Keep(Box::new(room.charter().clone()), receipt), 0);
    }

    /// Tries again to store what could not be, if it is time or if it is `urgent`.
    pub(super) fn retry(&mut self, room: &Room, urgent: bool) {
        let due = self.retry.take_if(|due| urgent || *due <= Instant::now());
        if due.is_some() {
            self.keep(room, Receipt::default());
        }
        if urgent && self.has_arrears {
            self.order(Order::Arrears, 0);
        }
    }

    /// A room that has crashed is told nothing.
    pub(super) fn hear(&mut self, report: Report, room: Option<&mut Room>) {
        self.waiting_bytes -= report.bytes;
        self.has_arrears = report.has_arrears;
        let Some(room) = room else { return };
        match report.outcome {
            Outcome::Errand(reply) => room.handle_reply(reply),
            Outcome::Kept(receipt, outcome) => {
                self.retry = outcome.is_err().then(|| Instant::now() + RETRY);
                room.handle_kept(receipt, outcome.map_err(|failure| failure.to_string()));
            }
            Outcome::Password(stored) => room.handle_password(stored),
            Outcome::Code(code) => room.handle_code(code),
            Outcome::Met => self.is_meeting = false,
            Outcome::Model(connection, model, bytes) => room.handle_model(connection, model, bytes),
            Outcome::Nothing => {}
        }
    }
}

/// Storage tells the host of its failures itself, so those that no player waits for are let go.
async fn carry_out(
    storage: &Storage,
    room: RoomId,
    order: Order,
    arrears: &mut Arrears,
) -> Outcome {
    match order {
        Order::Errand(mut errand, is_last) => {
            let answer = match &mut errand.access {
                Access::Load(key) => arrears
                    .load((storage, room), errand.game, key)
                    .await
                    .map(Answer::Loaded),
                Access::Save(batch) => {
                    let batch = std::mem::take(batch);
                    let saved = arrears.save((storage, room), errand.game, batch, is_last);
                    saved.await.map(|()| Answer::Saved)
                }
            };
            let answer = answer.unwrap_or_else(|failure| Answer::Failed(failure.to_string()));
            Outcome::Errand(errand.reply(answer))
        }
        Order::Arrears => {
            arrears.pay((storage, room)).await;
            Outcome::Nothing
        }
        Order::Keep(charter, receipt) => {
            Outcome::Kept(receipt, storage.keep_charter(room, &charter).await)
        }
        Order::Password(password) if password.as_str().is_empty() => Outcome::Password(None),
        Order::Password(password) => {
            let stored = tokio::task::spawn_blocking(move || passwords::hash(&password)).await;
            stored.map_or(Outcome::Nothing, |stored| Outcome::Password(Some(stored)))
        }
        Order::NewCode => Outcome::Code(change_code(storage, room).await),
        Order::Meet(players) => {
            let _ = storage.meet(players).await;
            Outcome::Met
        }
        Order::Model(connection, model) => {
            let bytes = storage.avatar(model).await;
            bytes.map_or(Outcome::Nothing, |bytes| {
                Outcome::Model(connection, model, bytes)
            })
        }
        Order::Visit => {
            let _ = storage.visit(room).await;
            Outcome::Nothing
        }
    }
}

async fn change_code(storage: &Storage, room: RoomId) -> Result<RoomCode, String> {
    for _ in 0..CODE_ATTEMPTS {
        let code = RoomCode::from_random(u64::from_le_bytes(crate::random()));
        let changed = storage.change_code(room, code).await;
        if changed.map_err(|failure| failure.to_string())? {
            return Ok(code);
        }
    }
    Err("no free code was found".to_owned())
}
