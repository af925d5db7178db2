//! Prediction on a slow link, and what each client is sent in a crowd.

use super::party::Party;
use crate::Blobs;
use crate::blob::{Blob, radius};
use crate::pellets::{Pellets, TILE, TILES, middle_of};
use crate::standings::Standings;
use glam::Vec2;
use parlor_play::{Catalogue, Conditions, Entry, Game, state_hash};
use parlor_protocol::{Buttons, Setup};

/// A round trip of 200 ms, with jitter and loss.
const POOR: Conditions = Conditions {
    delay_ms: 100,
    jitter_ms: 30,
    loss: 0.05,
    duplication: 0.01,
};

fn tiles_held(party: &mut Party, client: usize) -> Vec<usize> {
    let regions = party.rehearsal.seat(client).regions();
    let held = (0..TILES).filter(|tile| regions.get(*tile as u64).is_some());
    held.collect()
}

#[test]
fn on_a_poor_link_a_blob_answers_at_once_and_is_seldom_corrected() {
    let mut party = Party::of(r#"{"bots": 0, "mass": 300, "burrs": false}"#, &["Ada"]);
    party.rehearsal.conditions = POOR;
    party.rehearsal.run(20);
    let (start, told) = (party.shown(0), party.blob(0));
    let inward = -start.normalize();
    party.hold(0, inward * 300.0, Buttons::PRIMARY);
    party.rehearsal.run(3);
    assert!((party.shown(0) - start).dot(inward) > 30.0);
    assert_eq!(party.blob(0).cells, told.cells);

    for tick in 0..600 {
        let aim = Vec2::from_angle(tick as f32 * 0.01).rotate(inward) * 300.0;
        let split = Buttons::PRIMARY.when(tick % 400 == 50);
        party.hold(0, aim, split.with(Buttons::SECONDARY.when(tick % 90 == 0)));
        party.rehearsal.run(1);
    }
    let tally = party.rehearsal.seat(0).tally();
    assert!(tally.corrections * 20 < tally.snapshots, "{tally:?}");
    party.hold(0, Vec2::ZERO, Buttons::NONE);
    party.until(900, |party| party.blob(0).living().count() == 1);
    party.until(60, |party| {
        party.shown(0).distance(party.blob(0).centre()) < 0.01
    });
}

#[test]
fn when_eaten_prediction_snaps_and_the_new_surroundings_come_along() {
    let mut party = Party::of(
        r#"{"bots": 0, "mass": 80, "burrs": false}"#,
        &["Ada", "Ben"],
    );
    party.rehearsal.conditions = POOR;
    party.first_eats_second();
    let grave = party.blob(1).centre();
    party.until(100, |party| party.blob(1).mass() > 0);
    let cradle = party.blob(1).centre();
    assert!(cradle.distance(grave) > 400.0);
    assert_eq!(party.shown(1), cradle);
    let beneath = |tile: &usize| (middle_of(*tile) - cradle).abs().max_element() <= TILE / 2.0;
    party.until(10, |party| tiles_held(party, 1).iter().any(beneath));
}

#[test]
fn among_200_players_a_client_holds_only_nearby_pellets_and_blobs_and_the_whole_leaderboard() {
    let mut party = Party::of(r#"{"bots": 199}"#, &["Ada"]);
    party.join("Ben", true);
    party.rehearsal.run(90);
    for client in 0..2 {
        let (blob, held) = (party.blob(client), tiles_held(&mut party, client));
        for tile in 0..TILES {
            let gap = ((middle_of(tile) - blob.centre()).abs() - TILE / 2.0).max(Vec2::ZERO);
            match held.contains(&tile) {
                true => assert!(gap.length() < blob.sight() + 400.0),
                false => assert!(gap.length() > blob.sight()),
            }
        }
        let mut pellets = Pellets::new(0);
        pellets.follow(party.rehearsal.seat(client).regions());
        let count: u32 = pellets.tiles.iter().map(|tile| tile.count_ones()).sum();
        assert!((200..1300).contains(&count), "{count} of 12,544");
    }
    let world = party.rehearsal.seat(0).world().unwrap();
    assert!((2..40).contains(&world.all::<Blob>().count()));
    let standings: Standings = world.get(0).unwrap();
    assert_eq!((standings.players, standings.leaders().len()), (200, 10));
    let rank = party.blob(0).rank;
    assert!(rank > 10);
    let scores = &party.draw(0).hud.scores;
    assert_eq!(scores.len(), 11);
    assert_eq!(scores[10].name, format!("{rank}. Ada"));
}

#[test]
fn a_tile_changes_at_most_five_times_a_second_and_shows_what_was_eaten() {
    let mut party = Party::of(r#"{"bots": 35}"#, &["Ada"]);
    party.rehearsal.run(60);
    let versions = |party: &mut Party| {
        let regions = party.rehearsal.seat(0).regions();
        let held = (0..TILES as u64).filter_map(|key| regions.get(key));
        held.map(|(version, _)| version).collect::<Vec<_>>()
    };
    let before = versions(&mut party);
    party.rehearsal.run(30);
    let changes = versions(&mut party).into_iter().zip(before);
    let changes = Vec::from_iter(changes.map(|(after, before)| after - before));
    assert!(changes.iter().all(|count| *count <= 5), "{changes:?}");
    assert!(changes.iter().sum::<u32>() > 0);

    let setup = Setup {
        seed: 3,
        options: Vec::new(),
    };
    let (mut level, blob) = (Blobs::level(&setup).unwrap(), party.blob(0));
    let seat = party.rehearsal.seat(0);
    Blobs::follow(&mut level, seat.world().unwrap(), seat.regions());
    let there = |reach: f32| {
        let sites = level.pellets.sites(blob.centre(), reach);
        sites.filter(|site| level.pellets.has(*site)).count()
    };
    assert_eq!(there(radius(blob.mass())), 0);
    assert!(there(blob.sight()) > 30);
}

#[test]
fn a_client_holds_every_blob_that_has_a_cell_in_its_sight() {
    let mut party = Party::open(r#"{"bots": 35, "mass": 400}"#).unwrap();
    party.join("Ada", true);
    let watcher = party.spectate();
    let mut level = Blobs::level(&Setup::default()).unwrap();
    for _ in 0..10 {
        party.rehearsal.run(20);
        let all = party.rehearsal.seat(watcher);
        Blobs::follow(&mut level, all.world().unwrap(), all.regions());
        let own = party.blob(0);
        let world = party.rehearsal.seat(0).world().unwrap();
        let mut seen = level.crowd.around(own.centre(), own.sight());
        assert!(seen.all(|cell| world.get::<Blob>(cell.seat.0.into()).is_some()));
        assert!(world.all::<Blob>().count() < 36);
    }
}

#[test]
fn the_same_seed_plays_the_same_game() {
    let catalogue = Catalogue::new(&[Entry::of::<Blobs>()]);
    let [first, again, other] = [1, 1, 2].map(|seed| state_hash(&catalogue, "blobs", seed, 40));
    assert!(first == again && first != other);
}
