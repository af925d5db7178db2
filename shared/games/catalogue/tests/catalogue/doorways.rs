//! The lobby, with the games that it leads to.

use glam::Vec2;
use parlor_catalogue::catalogue;
use parlor_play::{Controls, Rehearsal, Viewer, Viewpoint, Walk};
use parlor_protocol::Setup;
use parlor_scene::{Label, Scene};

fn labels(party: &mut Rehearsal, client: usize) -> Vec<Label> {
    let (viewer, mut scene) = (
        Viewer {
            viewpoint: Viewpoint::FirstPerson,
            aspect: 1.0,
        },
        Scene::default(),
    );
    party.seat(client).draw(viewer, &mut scene);
    scene.labels
}

#[test]
fn the_doorway_under_each_games_name_takes_one_person_there_under_the_same_code_and_they_can_return()
 {
    let catalogue = catalogue();
    let mut party = Rehearsal::new(&catalogue, catalogue.entrance(), Setup::default()).unwrap();
    let [walker, friend] = ["", ""].map(|name| party.join(name, false));
    party.run(5);
    let held = party.seat(walker).held();
    for game in catalogue
        .entries()
        .iter()
        .map(|entry| entry.info)
        .filter(|game| game.name != "lobby")
    {
        let sign = labels(&mut party, walker)
            .into_iter()
            .find(|label| label.text == game.title)
            .unwrap();
        let arrived = (0..200).any(|_| {
            let way = sign.place.minus(party.seat(walker).rig().unwrap().origin);
            party.seat(walker).hold(Controls {
                walk: Walk::Across(Vec2::new(way.x, -1.0)),
                ..Controls::default()
            });
            party.run(1);
            party.seat(walker).game() == Some(game)
        });
        assert!(arrived, "{}", game.name);
        party.run(5);
        assert!(
            labels(&mut party, friend)
                .iter()
                .any(|label| label.text == format!("{} · 1 playing", game.title))
        );
        party.seat(walker).travel("lobby");
        party.run(30);
        assert_eq!(
            (
                party.seat(walker).game().unwrap().name,
                party.seat(walker).held()
            ),
            ("lobby", held)
        );
    }
}
