//! `bench worlds`: how long joining a hosted world takes, with a thousand edits and with a million.

use crate::report::Report;
use crate::server::start;
use anyhow::{Error, Result, bail};
use glam::Vec2;
use parlor_catalogue::catalogue;
use parlor_link::{Address, KnownServers, dial};
use parlor_play::{Controls, Seat, Walk};
use parlor_protocol::{
    Destination, Exchange, Lane, Name, PlayerKey, RoomCode, ServerMessage, Turn, decode,
};
use parlor_worlds::World;
use std::time::{Duration, Instant};

const JOINS: u8 = 7;
/// Without more edits for this long, all that are near have come.
const QUIET: Duration = Duration::from_millis(1500);
/// For the room to fall asleep, so that each join reads it from the disk.
const SLEEP: Duration = Duration::from_secs(2);

/// A MagicaVoxel file of this many blocks, in colours that pack poorly.
fn scattered(count: u32) -> Vec<u8> {
    let mut random = parlor_play::Random::new(1);
    parlor_voxels::maquette::floors(count, |_| random.bits() as u32)
}

async fn upload(address: &Address, file: Vec<u8>) -> Result<RoomCode> {
    let mut link = dial(address, None, &KnownServers::default()).await?;
    let mut exchange = Exchange::upload(file, false);
    let mut turn = Turn::Send(exchange.question.clone());
    loop {
        match turn {
            Turn::Send(packet) => link.outbox.send(packet),
            Turn::Answer(packet) => match decode(&packet.bytes)? {
                ServerMessage::Rooms { rooms, .. } => return Ok(rooms[0].code),
                other => bail!("the server answered {other:?}"),
            },
        }
        turn = exchange.hear(link.inbox.next().await?)?;
    }
}

/// The milliseconds from dialling until the server has let the player walk, those until the last
/// edits that it sends have come, and their kilobytes.
async fn join(address: &Address, code: RoomCode, player: u8) -> Result<[f64; 3]> {
    let started = Instant::now();
    let mut link = dial(address, None, &KnownServers::default()).await?;
    let seat = Seat::new(catalogue(), Destination::Room(code), Name::default());
    let mut seat = seat.with_key(PlayerKey([player; 16]));
    seat.handle_connect();
    let (mut first_place, mut walked, mut last_edits, mut bytes) = (None, None, Duration::ZERO, 0);
    while walked.is_none() || started.elapsed() < last_edits + QUIET {
        let walk = Walk::Across(Vec2::X);
        seat.hold(Controls {
            walk,
            ..Controls::default()
        });
        seat.advance(started.elapsed().as_secs_f64(), true);
        std::iter::from_fn(|| seat.poll_packet()).for_each(|packet| link.outbox.send(packet));
        if let Ok(packet) = tokio::time::timeout(Duration::from_millis(4), link.inbox.next()).await
        {
            let packet = packet?;
            seat.handle_packet(started.elapsed().as_secs_f64(), &packet)?;
            // A receipt, or a part of the world that nobody has changed, is a few bytes.
            if packet.lane == Lane::Bulk && packet.bytes.len() > 64 {
                (last_edits, bytes) = (started.elapsed(), bytes + packet.bytes.len());
            }
        }
        if let Some(place) = seat.rigs().first().map(|(_, rig)| rig.origin.metres()[0])
            && place != *first_place.get_or_insert(place)
        {
            walked.get_or_insert_with(|| started.elapsed());
        }
    }
    seat.leave();
    std::iter::from_fn(|| seat.poll_packet()).for_each(|packet| link.outbox.send(packet));
    tokio::time::sleep(SLEEP).await;
    let milliseconds = |time: Duration| time.as_secs_f64() * 1e3;
    Ok([
        milliseconds(walked.unwrap_or_default()),
        milliseconds(last_edits),
        bytes as f64 / 1e3,
    ])
}

async fn measure(address: &Address, report: &mut Report) -> Result<()> {
    let mut medians = Vec::new();
    for (count, words) in [(1000, "a thousand"), (1_000_000, "a million")] {
        let world = World::import(&catalogue(), "bench.vox", &scattered(count));
        let file = world
            .and_then(|(world, _)| world.pack())
            .map_err(Error::msg)?;
        report.figure(
            &format!("{words} edits: KB of the exported file"),
            file.len() as f64 / 1e3,
        );
        let (code, mut joins) = (upload(address, file).await?, Vec::new());
        for player in 0..JOINS {
            joins.push(join(address, code, player).await?);
        }
        let names = [
            "ms until the player walks",
            "ms until the edits near them have come",
            "KB of those",
        ];
        medians.push([0, 1, 2].map(|figure| {
            joins.sort_by(|one, other| one[figure].total_cmp(&other[figure]));
            let median = joins[joins.len() / 2][figure];
            report.figure(&format!("{words} edits: {}, median", names[figure]), median);
            median
        }));
    }
    let name = "time until the player walks: a million edits against a thousand";
    report.at_most(name, medians[1][0] / medians[0][0], 2.0);
    report.note("over loopback, with all edits within 300 blocks of the player".to_owned());
    report.note("the room paces the edits beyond the player's own tract to 4 Mbit/s".to_owned());
    Ok(())
}

pub(crate) fn run(report: &mut Report) -> Result<()> {
    let data = tempfile::tempdir()?;
    let (_server, site, _) = start(data.path())?;
    let address = site.parse().map_err(Error::msg::<String>)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?;
    runtime.block_on(measure(&address, report))
}
