//! Both framings, and every decoder of a message. What is read must read the same when it is written.

#![no_main]

use parlor_fuzz::sitting::{KEY, STAGES, Sitting};
use parlor_fuzz::{samples, tape};
use parlor_protocol::framing::{SocketReader, StreamReader, socket_frames, stream_frame};
use parlor_protocol::{
    Bulk, ClientMessage, Destination, Down, Enquiry, Exchange, Frame, Hello, Lane, ModelId, Name,
    Packet, Pass, PlayerId, PlayerKey, RoomCode, ServerMessage, Splicer, Up, decode, encode,
};
use serde::{Serialize, de::DeserializeOwned};
use std::fmt::Debug;

fn seeds() -> Vec<Vec<u8>> {
    let hello = Hello::new(Destination::Public(None), Name::new("Zoë"));
    let mut packets = samples::from_a_client();
    packets.extend([
        Packet::new(Lane::Ordered, hello.encode()),
        Packet::new(Lane::Ordered, KEY.to_stored().into_bytes()),
        Packet::new(Lane::Ordered, encode(&ServerMessage::More)),
        Packet::from(&Enquiry::Find(RoomCode::from_random(1))),
        Packet::from(&Pass("secret".to_owned())),
    ]);
    for stage in 0..STAGES.len() {
        let mut sitting = Sitting::of_bot(stage);
        sitting.run(8);
        let both = sitting.sent.iter().chain(&sitting.heard);
        packets.extend(both.filter_map(|piece| tape::packet(piece)));
    }
    let forms = |packet: &Packet| {
        let frames = Vec::from_iter(socket_frames(packet));
        [
            packet.bytes.clone(),
            stream_frame(&packet.bytes),
            tape::join(&frames),
        ]
    };
    packets.iter().flat_map(forms).collect()
}

fn run(input: &[u8]) {
    let (mut stream, mut socket) = (StreamReader::default(), SocketReader::new(1 << 10));
    let (mut exchange, mut splicer) = (Exchange::avatar(vec![0; 9]), Splicer::default());
    for piece in tape::pieces(input) {
        stream.push(piece);
        let mut packets = Vec::from_iter(std::iter::from_fn(|| stream.pop().ok()?));
        packets.extend(socket.read(piece).ok().flatten());
        for packet in &packets {
            assert!(packet.bytes.len() <= packet.lane.limit());
        }
        read(piece);
        let _ = exchange.hear(Packet::new(Lane::Ordered, piece.to_vec()));
        if let Some(frame) = read_as::<Frame>(piece) {
            splicer.push(frame);
            while splicer.pop().is_some() {}
        }
    }
}

fn read(bytes: &[u8]) {
    read_as::<ClientMessage>(bytes);
    read_as::<ServerMessage>(bytes);
    read_as::<Bulk>(bytes);
    if let Ok(hello) = Hello::decode(bytes) {
        assert_eq!(Hello::decode(&hello.encode()), Ok(hello));
    }
    if let Some(Ok(enquiry)) = Enquiry::decode(bytes) {
        let written = Packet::from(&enquiry).bytes;
        assert_eq!(Enquiry::decode(&written), Some(Ok(enquiry)));
    }
    let _ = (
        Pass::decode(bytes),
        Down::classify(bytes),
        Up::decode(bytes),
    );
    if let Ok(text) = str::from_utf8(bytes) {
        let _ = (text.parse::<RoomCode>(), text.parse::<ModelId>());
        let _ = (text.parse::<PlayerId>(), PlayerKey::from_stored(text));
    }
}

fn read_as<T: Serialize + DeserializeOwned + PartialEq + Debug>(bytes: &[u8]) -> Option<T> {
    let message = decode(bytes).ok()?;
    assert_eq!(decode(&encode(&message)).as_ref(), Ok(&message));
    Some(message)
}

parlor_fuzz::target!();
