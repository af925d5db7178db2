//! Recordings, played through their rooms. Each piece but the first is given its length.

#![no_main]

use parlor_fuzz::sitting::{CATALOGUE, STAGES, Sitting};
use parlor_fuzz::{tape, voxel};
use parlor_play::Playback;
use parlor_protocol::framing::{StreamReader, stream_frame};

/// The mark and the version.
const HEAD_BYTES: usize = 10;
const MAX_TICKS: usize = 48;

fn seeds() -> Vec<Vec<u8>> {
    let record = |stage: usize| {
        let mut sitting = Sitting::of_bot(stage);
        sitting.run(6);
        if STAGES[stage].0 == "voxel" {
            for command in &voxel::commands()[..4] {
                sitting.seat.command(command).expect("the seat has a stage");
            }
        }
        sitting.run(3);
        sitting.seat.call_everyone("lobby");
        sitting.run(2);
        sitting.room.end_recording();
        let footage = std::iter::from_fn(|| sitting.room.poll_footage());
        let file = Vec::from_iter(footage.flat_map(|footage| footage.bytes));
        let (mut pieces, mut reader) = (vec![file[..HEAD_BYTES].to_vec()], StreamReader::default());
        reader.push(&file[HEAD_BYTES..]);
        pieces.extend(std::iter::from_fn(|| Some(reader.pop().ok()??.bytes)));
        tape::join(&pieces)
    };
    (0..STAGES.len()).map(record).collect()
}

fn run(input: &[u8]) {
    let mut pieces = tape::pieces(input);
    let mut file = pieces.next().unwrap_or_default().to_vec();
    file.extend(pieces.flat_map(stream_frame));
    if let Ok((mut playback, mut room)) = Playback::open(CATALOGUE.clone(), file) {
        for _ in 0..MAX_TICKS {
            playback.tick(&mut room);
            if playback.outcome().is_some() {
                break;
            }
            room.write_snapshots(|_, _| {});
        }
    }
}

parlor_fuzz::target!();
