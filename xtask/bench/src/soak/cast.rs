//! The soak's 300 bots: their rooms, the masons among them, and which servers they hear from.

use super::fleet::PORTS;
use crate::server::agent;
use anyhow::{Context, Error, Result};
use glam::{IVec3, Quat, Vec3};
use parlor_bots::{Crowd, Motion, Outcome, Plan};
use parlor_catalogue::voxel::Command;
use parlor_play::Seat;
use parlor_protocol::{PlayerKey, TICK_RATE, Transport};
use parlor_space::Pose;
use parlor_voxels::Block;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// What a mason's world is called.
pub(super) const MASONRY: &str = "Masonry";
/// A game, its rooms and the bots in each. With the masons they are 300.
const ROOMS: [(&str, usize, usize); 5] = [
    ("lobby", 6, 16),
    ("arena", 5, 12),
    ("blobs", 2, 36),
    ("golf", 4, 6),
    ("voxel", 7, 6),
];
const MASONS: usize = 6;
/// Ticks from one block to the next, so that those in reach last for twenty minutes.
const LAYING: u32 = 3 * TICK_RATE;
const TRANSPORTS: [Transport; 3] = [
    Transport::Quic,
    Transport::WebTransport,
    Transport::WebSocket,
];

/// For each room and half second, a bit for each server whose snapshots came.
type Heard = Arc<Mutex<BTreeMap<(usize, u64), u8>>>;

pub(super) struct Cast {
    crowd: Crowd,
    heard: Heard,
    started: Instant,
    /// The half second in which each bot last had a snapshot.
    last_heard: Vec<Arc<AtomicU64>>,
}

fn half_seconds(since: Instant) -> u64 {
    (since.elapsed().as_millis() / 500) as u64
}

/// A mason stands still, and never lays two blocks in one place or takes one away.
fn lay(seat: &mut Seat, number: usize) {
    let span = || -5..=5;
    let cube =
        span().flat_map(|y| span().flat_map(move |x| span().map(move |z| IVec3::new(x, y, z))));
    let mut free =
        cube.filter(|at| at.y >= -1 && at.x.abs().max(at.z.abs()) > 1 && at.length_squared() <= 30);
    if let Some((rig, offset)) = seat.rig().zip(free.nth(number)) {
        let chest =
            IVec3::from(rig.origin.metres().map(|part| (part + 0.01).floor() as i32)) + IVec3::Y;
        // Without a seat, this block is left out.
        let _ = seat.command(&Command::Place((chest + offset).into(), Block::STONE));
    }
}

impl Cast {
    pub(super) fn start() -> Result<Self> {
        let mut cast = Self {
            crowd: Crowd::default(),
            heard: Heard::default(),
            started: Instant::now(),
            last_heard: Vec::new(),
        };
        let talking = Arc::new(crate::net::motion::generate());
        let still = [[Pose::new(Vec3::Y * 1.6, Quat::IDENTITY); 3]; 2];
        let still = Arc::new(Motion::sampled(1.0, still.into_iter()));
        let games = ROOMS.iter().flat_map(|&(game, rooms, bots)| {
            let motion = (game == "lobby").then(|| Arc::clone(&talking));
            vec![(json!({"game": game}), bots, motion); rooms]
        });
        let masonry = json!({"game": "voxel", "name": MASONRY, "options": {"type": "flat"}});
        let all = games.chain(vec![(masonry, 1, Some(still)); MASONS]);
        for (room, (mut wish, bots, motion)) in all.enumerate() {
            wish["seed"] = room.into();
            let post = agent().post(format!("http://127.0.0.1:{}/api/rooms", PORTS[room % 3]));
            let made: Value =
                serde_json::from_reader(post.send(wish.to_string())?.into_body().into_reader())?;
            let code = made["code"].as_str().context("a room has a code")?;
            for _ in 0..bots {
                cast.add((room, code), motion.clone(), wish["name"] == MASONRY)?;
            }
        }
        Ok(cast)
    }

    /// Each comes by the next server's link, and each three by the next transport.
    fn add(
        &mut self,
        (room, code): (usize, &str),
        motion: Option<Arc<Motion>>,
        is_mason: bool,
    ) -> Result<()> {
        let (number, last_heard) = (self.last_heard.len(), Arc::<AtomicU64>::default());
        self.last_heard.push(Arc::clone(&last_heard));
        let (home, heard, started) = (PORTS[number % 3], Arc::clone(&self.heard), self.started);
        let (snapshots, ticks) = (AtomicU64::new(0), AtomicU32::new(0));
        let witness = move |seat: &mut Seat| {
            let count = seat.tally().snapshots;
            if snapshots.swap(count, Relaxed) >= count || !seat.is_seated() {
                return;
            }
            let port = seat.server().map_or(home, |referral| referral.to.port);
            let mut heard = heard.lock().unwrap_or_else(PoisonError::into_inner);
            *heard.entry((room, half_seconds(started))).or_default() |= 1 << (port - PORTS[0]);
            drop(heard);
            last_heard.store(half_seconds(started), Relaxed);
            let tick = ticks.fetch_add(1, Relaxed) + 1;
            if is_mason && tick % LAYING == 0 {
                lay(seat, (tick / LAYING) as usize);
            }
        };
        let link = format!("https://127.0.0.1:{home}/r/{code}");
        self.crowd.add(Plan {
            address: link.parse().map_err(Error::msg::<String>)?,
            transport: Some(TRANSPORTS[number / 3 % 3]),
            key: Some(PlayerKey((number as u128).to_le_bytes())),
            motion,
            skims: false,
            stay: Duration::MAX,
            witness: Some(Arc::new(witness)),
        });
        Ok(())
    }

    pub(super) fn outcomes(&self) -> Vec<Outcome> {
        self.crowd.outcomes()
    }

    /// Those who have had no snapshot for two seconds.
    pub(super) fn absent(&self) -> usize {
        let now = half_seconds(self.started);
        (self
            .last_heard
            .iter()
            .filter(|last| last.load(Relaxed) + 4 < now))
        .count()
    }

    /// A handover can fall within one half second, and TCP can bring an old snapshot late. So both
    /// must be heard in three running.
    pub(super) fn rooms_heard_from_two_servers(&self) -> usize {
        let heard = self.heard.lock().unwrap_or_else(PoisonError::into_inner);
        let is_double = |room, at| {
            heard
                .get(&(room, at))
                .is_some_and(|bits| bits.count_ones() > 1)
        };
        let doubled = heard
            .keys()
            .filter(|(room, at)| (0..3).all(|later| is_double(*room, at + later)));
        std::collections::BTreeSet::from_iter(doubled.map(|(room, _)| room)).len()
    }
}
