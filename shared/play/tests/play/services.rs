//! Which of a service's servers a seat dials.

use parlor_play::{Ending, Seat};
use parlor_protocol::{
    Destination, Lane, Name, Packet, Referral, ServerMessage, Whereabouts, encode,
};

fn server(host: Option<&str>, port: u16) -> Whereabouts {
    Whereabouts {
        host: host.map(str::to_owned),
        port,
        secure: false,
        prefix: String::new(),
        udp_port: port,
        hash: Vec::new(),
    }
}

fn seat() -> Seat {
    Seat::new(
        crate::yard::catalogue(),
        Destination::Public(None),
        Name::default(),
    )
}

fn tell(seat: &mut Seat, message: ServerMessage) -> Result<(), Ending> {
    seat.handle_packet(0.0, &Packet::new(Lane::Ordered, encode(&message)))
}

fn refer(seat: &mut Seat, to: Whereabouts, pass: Option<&str>) {
    let pass = pass.map(str::to_owned);
    let told = tell(seat, ServerMessage::Referral(Referral { to, pass }));
    assert_eq!(told, Err(Ending::Referred));
}

#[test]
fn a_round_reaches_every_server_though_each_names_them_in_another_order() {
    let (mut seat, mut ports, mut dialled) = (seat(), [1, 2, 3], Vec::new());
    for _ in 0..5 {
        ports.rotate_left(1);
        let named = ports.map(|port| server(None, port)).into();
        tell(&mut seat, ServerMessage::Servers(named)).unwrap();
        seat.choose_server();
        dialled.push(seat.server().map(|referral| referral.to.port));
    }
    assert_eq!(dialled, [Some(2), Some(3), Some(1), None, Some(2)]);
}

#[test]
fn a_server_with_no_host_is_beside_the_one_that_named_it() {
    let mut seat = seat();
    refer(&mut seat, server(Some("two.example"), 1), None);
    refer(&mut seat, server(None, 2), None);
    assert_eq!(seat.server().unwrap().to, server(Some("two.example"), 2));
}

#[test]
fn the_next_seat_starts_at_the_same_server_unless_that_took_a_pass() {
    for (pass, port) in [(None, Some(1)), (Some("for a minute"), None)] {
        let mut first = seat();
        refer(&mut first, server(None, 1), pass);
        let next = seat().with_servers_of(&first);
        assert_eq!(next.server().map(|referral| referral.to.port), port);
    }
}
