//! A game's options, and then all that a client can send, into a real room that it owns.

#![no_main]

use parlor_fuzz::sitting::{self, CATALOGUE, KEY, STAGES, Sitting, TICK};
use parlor_fuzz::{samples, tape, voxel};
use parlor_play::ConnectionId;
use parlor_protocol::codec::Words;
use parlor_protocol::{
    ClientMessage, Destination, Epoch, Hello, Inputs, Intent, Lane, Name, Packet, Record, Token,
    Up, encode,
};

/// A game's command, without the message around it.
const COMMAND: u8 = 4;
/// An intent as its words, two bytes each, since few mutations of packed bits can be read.
const INTENT: u8 = 5;
/// The greeting of another connection, which the rest then come from.
const GREETING: u8 = 6;
const MAX_PIECES: usize = 96;
/// That of a seat's first stage.
const EPOCH: Epoch = Epoch(1);

fn hello() -> Hello {
    Hello {
        key: Some(KEY),
        ..Hello::new(Destination::Public(None), Name::new("Stranger"))
    }
}

fn seeds() -> Vec<Vec<u8>> {
    let (mut seeds, tick) = (Vec::new(), vec![TICK]);
    let talk = Vec::from_iter(samples::from_a_client().iter().map(tape::of_packet));
    let commands = |stage: usize| match STAGES[stage].0 {
        "voxel" => Vec::from_iter(voxel::commands().iter().map(encode)),
        // Its commands are private. These are a strike, and a walk to the ball.
        "golf" => vec![
            encode(&(0u8, true, 0u16, (100, -900, 5u32, 0u8))),
            encode(&(1u8, 1u8, true, 0.5f32)),
        ],
        _ => Vec::new(),
    };
    for stage in 0..STAGES.len() {
        let mut add = |pieces: &[Vec<u8>]| {
            seeds.push(tape::join(&[&[sitting::heading(stage)], pieces].concat()));
        };
        let mut sitting = Sitting::of_bot(stage);
        sitting.run(8);
        add(&sitting.sent);
        add(&[&[tape::tagged(GREETING, &hello().encode())], &talk[..]].concat());
        add(&talk);
        add(&[tape::tagged(INTENT, &[1; 48]), tick.clone(), tick.clone()]);
        for some in commands(stage).chunks(6) {
            let pair = |command: &Vec<u8>| [tape::tagged(COMMAND, command), tick.clone()];
            add(&Vec::from_iter(some.iter().flat_map(pair)));
        }
    }
    seeds
}

fn run(input: &[u8]) {
    let mut pieces = tape::pieces(input).take(MAX_PIECES);
    let heading = pieces.next().unwrap_or_default();
    let Some(mut room) = sitting::room(&CATALOGUE, heading) else {
        return;
    };
    let (mut connection, mut newest) = (ConnectionId(1), 0);
    room.handle_hello(connection, &hello(), Token([1; 16]));
    // With another key, so that the stranger keeps the things that are saved under this one.
    let mut witness = sitting::seat().with_key(parlor_protocol::PlayerKey([2; 16]));
    witness.handle_connect();
    let mut sitting = Sitting::new(room, witness, voxel::saves(heading[0].into()));
    sitting.run(4);
    for piece in pieces {
        let packet = match piece.split_first() {
            Some((&COMMAND, body)) => {
                let message = ClientMessage::Command {
                    epoch: EPOCH,
                    before: 0,
                    body: body.to_vec(),
                };
                Some(Packet::new(Lane::Ordered, encode(&message)))
            }
            Some((&INTENT, bytes)) => {
                newest += 1;
                Some(intent(bytes, newest))
            }
            Some((&GREETING, bytes)) => {
                if let Ok(hello) = Hello::decode(bytes) {
                    (connection.0, newest) = (connection.0 + 1, 0);
                    let token = Token([connection.0 as u8; 16]);
                    sitting.room.handle_hello(connection, &hello, token);
                }
                continue;
            }
            _ => tape::packet(piece),
        };
        match packet {
            Some(packet) => sitting.room.handle_packet(connection, &packet),
            None => sitting.run(1),
        }
    }
    sitting.run(2);
    sitting.adjourn();
}

fn intent(bytes: &[u8], newest: u32) -> Packet {
    let pairs = bytes.as_chunks().0.iter();
    let words = Vec::from_iter(pairs.map(|pair| i64::from(i16::from_le_bytes(*pair))));
    let inputs = Inputs {
        epoch: EPOCH,
        newest,
        intents: vec![Intent::read(Words::new(&words))],
        ..Inputs::default()
    };
    Packet::new(Lane::Latest, Up::Inputs(inputs).encode())
}

parlor_fuzz::target!();
