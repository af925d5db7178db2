//! One of each message that a bot's play does not give rise to, to seed from.

use crate::sitting::KEY;
use parlor_protocol::{
    ClientMessage, Decree, Earshot, Frame, Gesture, Heed, Lane, Line, Look, ModelId, Name, Packet,
    Password, SeatId, Showing, Up, Voice, encode,
};

/// What a client sends to talk, to show itself, to rule a room and to leave it.
pub fn from_a_client() -> Vec<Packet> {
    let (other, model) = (SeatId(0), ModelId::of(b""));
    let gestures = [
        Gesture::Say(Line::new("Good evening")),
        Gesture::Emote(1),
        Gesture::Dress(Look {
            figure: 2,
            colours: [1, 3],
            model: Some(model),
        }),
        Gesture::Heed(Heed {
            earshot: Earshot::Party,
            pictures: true,
            muted: vec![SeatId(5)],
            blocked: vec![SeatId(6)],
        }),
        Gesture::Fetch(model),
        Gesture::Share(Some(Showing::Wall)),
        Gesture::Watched(other, 1),
        Gesture::Lost(other),
    ];
    let decrees = [
        Decree::Mute(SeatId(2), true),
        Decree::Lock(false),
        Decree::Password(Password::new("sesame")),
        Decree::Ban(SeatId(2)),
        Decree::Pardon(KEY.id()),
        Decree::NewCode,
    ];
    let voice = Voice {
        number: 1,
        level: 70,
        earlier: vec![1; 4],
        frame: vec![2; 4],
    };
    let frame = Frame {
        number: 1,
        key: true,
        bytes: vec![3; 4],
    };
    let ordered = |message: ClientMessage| Packet::new(Lane::Ordered, encode(&message));
    let mut packets = Vec::from_iter(gestures.map(ClientMessage::Gesture).map(ordered));
    packets.push(Packet::new(Lane::Latest, Up::Voice(voice).encode()));
    packets.push(Packet::new(Lane::Bulk, encode(&frame)));
    packets.extend(decrees.map(ClientMessage::Decree).map(ordered));
    let moves = [
        ClientMessage::Rename(Name::new("Zoë")),
        ClientMessage::Call("arena".to_owned()),
        ClientMessage::Travel("lobby".to_owned()),
        ClientMessage::StepOut,
    ];
    packets.extend(moves.map(ordered));
    packets
}
