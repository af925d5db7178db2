//! All that a server can send, into a real seat that predicts from it, and draws it if asked to.

#![no_main]

use glam::Vec2;
use parlor_fuzz::sitting::{self, STAGES, Sitting, VIEWPOINTS};
use parlor_fuzz::{samples, tape};
use parlor_play::{ConnectionId, Controls, Walk};
use parlor_protocol::{Destination, Hello, Name, TICK_SECONDS, Token};
use parlor_scene::Scene;

const MAX_PIECES: usize = 128;

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for stage in 0..STAGES.len() {
        let mut sitting = Sitting::of_bot(stage);
        sitting.run(8);
        let other = ConnectionId(1);
        let hello = Hello::new(Destination::Public(None), Name::new("Other"));
        sitting.room.handle_hello(other, &hello, Token([1; 16]));
        for packet in &samples::from_a_client()[..10] {
            sitting.room.handle_packet(other, packet);
        }
        sitting.run(4);
        for first in [stage as u8 % 3, u8::MAX] {
            seeds.push(tape::join(&[&[vec![first]], &sitting.heard[..]].concat()));
        }
    }
    seeds
}

fn run(input: &[u8]) {
    // With any other first byte nothing is drawn, which is far quicker.
    let viewpoint = (input.first()).and_then(|first| VIEWPOINTS.get(usize::from(*first)));
    let (mut seat, mut scene, mut now) = (sitting::seat(), Scene::default(), 0.0);
    for piece in tape::pieces(input).skip(1).take(MAX_PIECES) {
        if let Some(packet) = tape::packet(piece) {
            match seat.handle_packet(now, &packet) {
                Ok(()) => continue,
                Err(_) => return,
            }
        }
        now += f64::from(TICK_SECONDS);
        seat.hold(Controls {
            walk: Walk::Ahead(Vec2::Y),
            ..Controls::default()
        });
        seat.advance(now, true);
        let _ = (seat.rig(), seat.shown_rigs(), seat.fade());
        let _ = seat.landing(Vec2::ONE);
        if let Some(viewpoint) = viewpoint {
            sitting::draw(&mut seat, *viewpoint, &mut scene);
        }
    }
}

parlor_fuzz::target!();
