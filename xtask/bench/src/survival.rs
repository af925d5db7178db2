//! `bench survival`: a room's tick and its clients' bytes, with sixteen survivors far apart at night.

use crate::report::Report;
use crate::trials::timed;
use anyhow::{Result, anyhow};
use glam::IVec2;
use parlor_catalogue::catalogue;
use parlor_catalogue::voxel::saves::Tableau;
use parlor_catalogue::voxel::{Critter, Hardships, Plan};
use parlor_play::{ConnectionId, Errand, Output, Room, RoomSetup, Saves, Seat};
use parlor_protocol::{
    Destination, Hello, Lane, Name, Packet, PlayerKey, RoomCode, Setup, TICK_RATE, Token,
};
use parlor_voxels::{Terrain, WorldType};

const SEED: u64 = 1;
const PLAYERS: usize = 16;
/// Blocks between neighbours.
const APART: i32 = 1000;
/// Those that are put around each player. More spawn by themselves.
const COMPANY: [&str; 10] = [
    "shambler", "archer", "spider", "pig", "duck", "rabbit", "cat", "bee", "pig", "shambler",
];
/// Days from the first sunrise.
const NIGHTFALL: f64 = 0.8;
/// Seconds: of joining, and of what is measured.
const SECONDS: [u32; 2] = [10, 120];
/// What IPv4, UDP and QUIC add to a packet.
const HEADERS: usize = 20 + 8 + 30;

fn key(player: usize) -> PlayerKey {
    PlayerKey([player as u8; 16])
}

fn saves() -> Result<Saves, String> {
    // The dead would all come back in one place.
    let survival = Some(Hardships {
        damage: false,
        ..Hardships::ALL
    });
    let plan = Plan {
        survival,
        ..Plan::new(SEED, WorldType::Generated)
    };
    let (terrain, mut tableau) = (Terrain::new(SEED, plan.kind), Tableau::new(plan, NIGHTFALL));
    let ground = |at: IVec2| [at.x, terrain.survey(at).height, at.y];
    for player in 0..PLAYERS {
        let first = IVec2::new(player as i32 % 4, player as i32 / 4) * APART;
        let mut places = (0..APART / 2).map(|step| first + IVec2::X * step);
        let home = places.find(|at| ground(*at)[1] > 4).unwrap_or(first);
        tableau.player(key(player).id(), ground(home), &[("wooden_sword", 1)])?;
        for (index, name) in COMPANY.iter().chain(&COMPANY).enumerate() {
            let way = glam::Vec2::from_angle(index as f32) * (6.0 + index as f32);
            tableau.creature(name, ground(home + way.as_ivec2()))?;
        }
    }
    let mut saves = Saves::default();
    for (key, bytes) in tableau.parts() {
        saves.put("voxel", &key, bytes);
    }
    Ok(saves)
}

struct Night {
    room: Room,
    saves: Saves,
    /// Each with the bytes that it has been sent.
    seats: Vec<(Seat, usize)>,
    ticks: u32,
}

impl Night {
    fn new() -> Result<Self> {
        let setup = RoomSetup {
            code: RoomCode::LOCAL,
            game: Some("voxel".to_owned()),
            setup: Setup {
                seed: SEED,
                options: Vec::new(),
            },
            capacity: Some(PLAYERS as _),
            owned: true,
        };
        let mut room = Room::new(catalogue(), setup).map_err(|error| anyhow!(error))?;
        let mut seats = Vec::new();
        for player in 0..PLAYERS {
            let seat = Seat::new(
                catalogue(),
                Destination::Room(RoomCode::LOCAL),
                Name::default(),
            );
            let mut seat = seat.with_key(key(player)).with_autopilot(player as u64);
            seat.handle_connect();
            let hello = seat.poll_packet().ok_or(anyhow!("a seat sent no hello"))?;
            let (connection, token) = (ConnectionId(player as u64), Token([player as u8; 16]));
            room.handle_hello_with_proof(connection, &Hello::decode(&hello.bytes)?, token, None);
            seats.push((seat, 0));
        }
        let saves = saves().map_err(|error| anyhow!(error))?;
        Ok(Self {
            room,
            saves,
            seats,
            ticks: 0,
        })
    }

    /// Returns the milliseconds that a server's task for the room would have spent: on what came in,
    /// on the tick and on the snapshots.
    fn tick(&mut self) -> Result<f64> {
        self.ticks += 1;
        let now = f64::from(self.ticks) / f64::from(TICK_RATE);
        let (mut upward, mut downward) = (Vec::new(), Vec::new());
        for (player, (seat, _)) in self.seats.iter_mut().enumerate() {
            seat.advance(now, true);
            let packets = std::iter::from_fn(|| seat.poll_packet());
            upward.extend(packets.map(|packet| (ConnectionId(player as u64), packet)));
        }
        let ((), mut spent) = timed(|| {
            (upward.iter()).for_each(|(from, packet)| self.room.handle_packet(*from, packet));
            self.room.tick();
        });
        self.room.waive_petitions();
        while let Some(output) = self.room.poll_output() {
            let reply = match output {
                Output::Send(to, packet) => {
                    downward.push((to, packet));
                    continue;
                }
                Output::Close(_, farewell) => anyhow::bail!("a client was closed: {farewell:?}"),
                Output::Errand(Errand::Job(job)) => job.run(),
                Output::Errand(Errand::Storage(errand)) => self.saves.serve(errand),
            };
            spent += timed(|| self.room.handle_reply(reply)).1;
        }
        let send =
            |to, bytes: &[u8]| downward.push((to, Packet::new(Lane::Latest, bytes.to_vec())));
        spent += timed(|| self.room.write_snapshots(send)).1;
        for (to, packet) in downward {
            let (seat, bytes) = &mut self.seats[to.0 as usize];
            *bytes += packet.bytes.len() + HEADERS;
            seat.handle_packet(now, &packet)?;
        }
        Ok(spent)
    }

    /// Those that the clients are told of. No two see the same one.
    fn creatures(&self) -> usize {
        let worlds = self.seats.iter().filter_map(|(seat, _)| seat.world());
        worlds.map(|world| world.all::<Critter>().count()).sum()
    }
}

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let mut night = Night::new()?;
    for _ in 0..SECONDS[0] * TICK_RATE {
        night.tick()?;
    }
    let (mut times, mut fewest, mut most_bytes) = (Vec::new(), usize::MAX, 0);
    for _ in 0..SECONDS[1] {
        night.seats.iter_mut().for_each(|(_, bytes)| *bytes = 0);
        for _ in 0..TICK_RATE {
            times.push(night.tick()?);
        }
        fewest = fewest.min(night.creatures());
        most_bytes = (night.seats.iter().map(|(_, bytes)| *bytes)).fold(most_bytes, usize::max);
    }
    times.sort_by(f64::total_cmp);
    let percentile = |share: usize| times[(times.len() - 1) * share / 100];
    report.at_least("creatures in sight, at the fewest", fewest as f64, 300.0);
    report.figure("ms a tick, median", percentile(50));
    report.at_most("ms a tick, 99th percentile", percentile(99), 5.0);
    report.figure("ms a tick, longest", percentile(100));
    let kilobits = most_bytes as f64 * 8.0 / 1e3;
    report.at_most(
        "kbit/s to a client, in the worst second of any",
        kilobits,
        128.0,
    );
    Ok(())
}
