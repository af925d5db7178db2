//! What the view has its player hear.

use super::party::Party;
use crate::view::cues;
use glam::Vec2;
use parlor_protocol::Buttons;
use parlor_scene::Sound;

/// What two clients hear in this many ticks.
fn listen(party: &mut Party, ticks: u32) -> [Vec<Sound>; 2] {
    let mut heard = [Vec::new(), Vec::new()];
    for _ in 0..ticks {
        party.rehearsal.run(1);
        for (client, heard) in heard.iter_mut().enumerate() {
            heard.extend(&party.draw(client).sounds);
        }
    }
    heard
}

fn captions(sounds: &[Sound]) -> Vec<&'static str> {
    let all = sounds.iter().map(|sound| sound.cue.caption);
    all.filter(|text| !text.is_empty()).collect()
}

#[test]
fn a_meal_and_the_return_after_it_are_heard_once_by_each() {
    let options = r#"{"bots": 0, "mass": 80, "burrs": false}"#;
    let mut party = Party::of(options, &["Ada", "Ben"]);
    party.first_eats_second();
    let [eater, eaten] = listen(&mut party, 90);
    assert_eq!(captions(&eater), ["You eat a blob"]);
    assert_eq!(captions(&eaten), ["You are eaten", "You are back in"]);
}

#[test]
fn an_ejection_a_split_and_a_merge_are_each_heard_once_by_the_player_and_by_a_neighbour() {
    let options = r#"{"bots": 0, "mass": 100, "burrs": false}"#;
    let mut party = Party::of(options, &["Ada", "Ben"]);
    party.until(2400, |party| {
        let way = party.shown(1) - party.shown(0);
        party.hold(0, way.clamp_length_max(300.0), Buttons::NONE);
        way.length() < 350.0
    });
    let away = (party.shown(0) - party.shown(1)).normalize().perp();
    party.hold(0, away, Buttons::NONE);
    listen(&mut party, 10);
    let count = |heard: [Vec<Sound>; 2], cue: parlor_scene::Cue| {
        heard.map(|heard| {
            heard
                .iter()
                .filter(|sound| sound.cue.tones == cue.tones)
                .count()
        })
    };
    for (buttons, cue) in [
        (Buttons::SECONDARY, cues::EJECT),
        (Buttons::PRIMARY, cues::SPLIT),
    ] {
        party.hold(0, away, buttons);
        party.hold(0, Vec2::ZERO, Buttons::NONE);
        assert_eq!(count(listen(&mut party, 15), cue), [1, 1], "{buttons:?}");
    }
    let mut merges = [0, 0];
    party.until(200, |party| {
        let heard = count(listen(party, 10), cues::MERGE);
        merges = [0, 1].map(|client| merges[client] + heard[client]);
        merges[1] > 0
    });
    assert_eq!(merges, [1, 1]);
}
